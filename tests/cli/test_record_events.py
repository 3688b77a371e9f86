"""The events that `record` picks on made-up machines. The names expected are those of the kernel's and perf's lists."""
import os
import shutil
from pathlib import Path

from support import READS, WRITES, Case

INTEL_CORE = ["cpu/events/cpu-cycles"]
SERVER = [*INTEL_CORE, "uncore_imc_0/events/cas_count_read", "uncore_imc_0/format/umask"]
SKYLAKE = ("GenuineIntel", 6, 85)


class Choice(Case):
    def machine(self, cpu, devices, flags="fpu", paranoid=0, **mock):
        for folder in ("sys", "proc"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        for device in devices:
            self.write("", "sys/bus/event_source/devices/" + device)
        self.write("performance\n", "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
        self.write(f"{paranoid}\n", "proc/sys/kernel/perf_event_paranoid")
        x86 = "vendor_id\t: {}\ncpu family\t: {}\nmodel\t\t: {}\nmodel name\t: Made up\nflags\t\t: " + flags + "\n"
        self.write(x86.format(*cpu) if cpu else "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n", "proc/cpuinfo")
        self.write(Path(__file__).with_name("mock_perf.py").read_text(), "bin/perf")
        (self.folder / "bin/perf").chmod(0o755)
        trees = {"SYSFS_PATH": str(self.folder / "sys"), "PROC_PATH": str(self.folder / "proc")}
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", **trees, **mock}

    def plan(self, *machine, **details):
        plan = self.json("record", "--dry-run", "touch ran", env=self.machine(*machine, **details))
        self.assertFalse((self.folder / "ran").exists())
        return plan

    def test_each_kind_of_machine(self):
        free_running = ["cpu_core/events/slots", "uncore_imc_free_running_0/events/data_read"]
        zen = ["cpu/events/cpu-cycles", "amd_df/format/umask"]
        cmn = ["arm_cmn_0/events/hnf_mc_reqs", "armv8_pmuv3_0/events/ll_cache_miss_rd"]
        for cpu, devices, wanted, unwanted in (
            (SKYLAKE, [*SERVER, "power/events/energy-pkg"], [READS, WRITES, "energy-pkg", "longest_lat"], "topdown"),
            (("GenuineIntel", 6, 143), [*SERVER, "cpu/events/topdown-mem-bound"], [READS, "{slots,"], "sch0"),
            (
                ("GenuineIntel", 6, 173),
                [*SERVER, "uncore_imc_0/events/cas_count_read_sch1"],
                ["read_sch0", "read_sch1", "write_sch0", "write_sch1"],
                READS,
            ),
            (("GenuineIntel", 6, 175), SERVER, ["event=0x5,umask=0xcf", "event=0x6,umask=0xf0", "mem_bound_st"], READS),
            (("GenuineIntel", 6, 151), free_running, ["free_running/data_read/", "free_running/data_write/"], "cas"),
            (("GenuineIntel", 6, 158), [*INTEL_CORE, "uncore_imc/events/data_reads"], ["imc/data_writes/"], "cas"),
            (("AuthenticAMD", 23, 49), zen, ["controller_7", "ls_refills_from_sys"], "umc"),
            (("AuthenticAMD", 25, 1), zen, ["controller_0", "ls_any_fills_from_sys"], "umc"),
            (("AuthenticAMD", 25, 17), [*zen, "amd_umc_0/format/rdwrmask"], ["umc_cas_cmd.wr", "ex_no_ret"], "dram_"),
            (None, cmn, ["hnf_mc_reqs,hnf_mc_retries", "ll_cache_miss_rd"], "stall_backend_mem"),
            (None, [*cmn, "armv8_pmuv3_0/events/stall_backend_mem"], ["stall_backend_mem"], "ll_cache"),
        ):
            with self.subTest(cpu=cpu, wanted=wanted):
                plan = self.plan(cpu, devices)
                self.codes(plan)
                self.assertEqual([name for name in (*wanted, "cycles,instructions") if name not in plan["events"]], [])
                self.assertNotIn(unwanted, plan["events"])
                self.assertIn("perf stat -a ", plan["perf_line"])
                self.assertEqual((plan["governor"], plan["perf"]), ("performance", "6.12"))

    def test_zen_4_without_its_driver_does_not_take_zen_3s_events(self):
        plan = self.plan(("AuthenticAMD", 25, 17), ["cpu/events/cpu-cycles", "amd_df/format/umask"])
        self.assertNotIn("dram_channel", plan["events"])
        self.warned(plan, "not-recorded", "modprobe amd_uncore")

    def test_a_guest(self):
        plan = self.plan(SKYLAKE, ["software/type"], flags="fpu hypervisor", UNSUPPORTED="cycles|instructions")
        self.assertEqual(plan["events"], "task-clock,context-switches,page-faults")
        self.assertNotIn(" -a ", plan["perf_line"])
        self.warned(plan, "not-recorded", "no memory controller; measure on the host")
        self.warned(plan, "not-recorded", "turn on its virtual PMU")

    def test_a_user_who_may_count_only_a_process(self):
        plan = self.plan(SKYLAKE, SERVER, paranoid=2, REFUSED=" -a ", MODIFIER=":u")
        self.assertEqual(plan["events"], "task-clock,page-faults,cycles,instructions,longest_lat_cache.miss")
        self.warned(plan, "not-recorded", r"traffic.*paranoid is 2\); run bwlens as root")
        self.warned(plan, "not-recorded", "the kernel's share")

    def test_a_perf_that_is_older_than_the_cpu(self):
        plan = self.plan(("AuthenticAMD", 26, 2), [*INTEL_CORE, "amd_umc_0/format/rdwrmask"], REFUSED="umc_|ex_no")
        self.warned(plan, "not-recorded", r"AMD Zen 4 or later \(Not on this machine.\); try a newer perf")
        self.assertIn("cycles", plan["events"])

    def test_with_no_permission_the_times_are_recorded_and_the_verdict_says_why(self):
        env = self.machine(SKYLAKE, SERVER, paranoid=3, REFUSED="stat")
        table = self.json("record", "-n", 2, "-o", "out", "sleep 0.1", env=env)
        self.warned(table, "not-recorded", "only the duration and the CPU time")
        self.assertTrue(0.1 <= table["cells"][0]["metrics"]["duration"]["mean"] < 5)
        advice = " ".join(self.call("summary", "out/command=sleep/run1.csv").stdout.split())
        self.assertIn("paranoid is 3); run bwlens as root", advice)
        self.assertNotIn("perf stat", advice)

    def test_what_is_picked_gives_traffic(self):
        for number, (cpu, devices, counts) in enumerate(
            (
                (SKYLAKE, SERVER, 2),
                (("GenuineIntel", 6, 173), SERVER, 4),
                (("AuthenticAMD", 25, 17), ["amd_umc_0/format/rdwrmask"], 2),
            )
        ):
            table = self.json("record", "-n", 1, "-o", f"out{number}", "true", env=self.machine(cpu, devices))
            self.near(table["cells"][0]["metrics"]["bandwidth"]["mean"], counts * 1000 * 64 / 0.1)
