"""`peak` on this machine, and under made-up limits."""
import json
import os
import subprocess
import time

from support import MIB, SANITISED, Case, native


class Peak(Case):
    def limits(self, files, groups="0::/job/step\n"):
        self.write(groups, "proc/self/cgroup")
        self.write("MemAvailable:  8000000 kB\n", "proc/meminfo")
        for name, text in files.items():
            self.write(text + "\n", "sys/" + name)
        return {"SYSFS_PATH": str(self.folder / "sys"), "PROC_PATH": str(self.folder / "proc")}

    def test_its_file_is_a_peak(self):
        began = time.monotonic()
        text = self.call("peak", "-o", "peak.json").stdout
        self.assertLess(time.monotonic() - began, 60 if SANITISED else 15)
        self.assertIn("16 for copy and 24 for triad", text)
        result = json.loads((self.folder / "peak.json").read_text())
        rates = {(kernel["name"], kernel["threads"]): kernel["bandwidth"] for kernel in result["kernels"]}
        self.assertEqual({name for name, threads in rates if threads == 1}, {"read", "copy", "triad"})
        self.assertTrue(all(1e7 < rate < 1e13 for rate in rates.values()), rates)
        self.assertEqual((result["peak"]["value"], result["peak"]["theoretical"]), (max(rates.values()), False))
        self.assertTrue(2e-8 < result["latency_s"] < 5e-6 and 2**19 <= result["cache_bytes"] <= 2**28, result)
        self.assertTrue(1e7 < result["flops"] < 1e14 and 1e8 < result["clock_hz"] < 1e10, result)
        self.means(self.summary(native([1, 1]), "--peak", "peak.json"), {"utilisation": 1e9 / max(rates.values())})
        self.refused("peak -o FILE", "summary", "log", "--peak", self.write(text, "peak.txt"))

    def test_it_keeps_to_its_cpu_set_and_to_the_limit_of_a_group_above(self):
        allowed = os.sched_getaffinity(0)
        env = self.limits(
            {
                "fs/cgroup/job/memory.max": str(200 * MIB),
                "fs/cgroup/job/memory.current": str(100 * MIB),
                "fs/cgroup/job/step/memory.max": "max",
            }
        )
        result = self.json(
            "peak", "--vectors", "portable", env=env, preexec_fn=lambda: os.sched_setaffinity(0, {max(allowed)})
        )
        self.assertEqual([kernel["threads"] for kernel in result["kernels"]], [1, 1, 1])
        self.assertTrue(all(30 * MIB < kernel["bytes"] < 100 * MIB for kernel in result["kernels"]))
        self.warned(result, "doubtful-peak", "memory limit left only")
        self.warned(result, "doubtful-peak", "plain stores")
        if len(allowed) > 1:
            self.warned(result, "doubtful-peak", "on 1 of")

    def test_a_quota_and_a_limit_of_version_1(self):
        files = {
            "fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us": "150000",
            "fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us": "100000",
            "fs/cgroup/memory/job/memory.limit_in_bytes": str(64 * MIB),
        }
        result = self.json("peak", env=self.limits(files, "3:cpu,cpuacct:/job\n2:memory:/job\n"))
        self.assertEqual({(kernel["threads"], kernel["bytes"] < 64 * MIB) for kernel in result["kernels"]}, {(1, True)})

    def test_the_cached_files_of_the_groups_below_give_way(self):
        group = "fs/cgroup/memory/job/memory."
        files = {group + "limit_in_bytes": str(100 * MIB), group + "usage_in_bytes": str(99 * MIB)}
        files[group + "stat"] = f"inactive_file 0\ntotal_inactive_file {90 * MIB}"
        result = self.json("peak", env=self.limits(files, "2:memory:/job/step\n"))
        self.assertGreater(result["kernels"][0]["bytes"], 40 * MIB)

    def test_arrays_that_would_fit_in_the_cache_are_refused(self):
        cache = f"devices/system/cpu/cpu{min(os.sched_getaffinity(0))}/cache/index3/size"
        env = self.limits({"fs/cgroup/job/memory.max": str(300 * MIB), cache: "262144K"})
        self.refused("would measure the cache", "peak", env=env)

    def test_a_busy_cpu_is_warned_of(self):
        def pin(cpu=max(os.sched_getaffinity(0))):
            os.sched_setaffinity(0, {cpu})

        rival = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=pin)
        self.addCleanup(rival.wait)
        self.addCleanup(rival.kill)
        env = self.limits({"fs/cgroup/job/memory.max": str(200 * MIB)})
        self.warned(self.json("peak", env=env, preexec_fn=pin), "doubtful-peak", "had its CPU for only")

    def test_an_output_that_would_be_refused_costs_no_measurement(self):
        for path, cause in ("none/peak.json", "cannot be written"), (self.write(native([1, 1])), "counter log"):
            self.assertEqual(self.refused(cause, "peak", "-o", path).stdout, "")

    def test_bad_usage(self):
        self.refused("portable", "peak", "--vectors", "mmx")
        self.refused("-o FILE", "peak", "peak.json")
        self.refused("Unknown option", "peak", "--steady")
