"""Made-up machines for `record`: their /sys and /proc, and a stand-in for perf."""
import os
import shutil
from pathlib import Path

from support import Case


class MadeUpMachine(Case):
    def machine(self, cpu, devices, flags="fpu", paranoid=0, files=(), **mock):
        for folder in ("sys", "proc"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        for device in devices:
            self.write("", "sys/bus/event_source/devices/" + device)
        self.write("performance\n", "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
        self.write(f"{paranoid}\n", "proc/sys/kernel/perf_event_paranoid")
        x86 = "vendor_id\t: {}\ncpu family\t: {}\nmodel\t\t: {}\nmodel name\t: Made up\nflags\t\t: " + flags + "\n"
        self.write(x86.format(*cpu) if cpu else "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n", "proc/cpuinfo")
        for name, text in dict(files).items():
            self.write(text + "\n", name)
        self.write(Path(__file__).with_name("mock_perf.py").read_text(), "bin/perf")
        (self.folder / "bin/perf").chmod(0o755)
        trees = {"SYSFS_PATH": str(self.folder / "sys"), "PROC_PATH": str(self.folder / "proc")}
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", **trees, **mock}

    def plan(self, *machine, **details):
        plan = self.json("record", "--dry-run", "touch ran", env=self.machine(*machine, **details))
        self.assertFalse((self.folder / "ran").exists())
        return plan
