"""`record --diagnose`, with the real valgrind, on a machine that is made to hide its counters."""
import json
import os
import platform
import re
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BWLENS, ROOT, SANITISED, Case, perf_csv

SPEEDS = {"latency_s": 1e-7, "cache_bytes": 8 << 20, "clock_hz": 3e9, "flops": 1e11}
KERNELS = [{"name": "read", "threads": 1, "bandwidth": 1e10}]
PEAK = {"peak": {"value": 4e10, "source": "measured by bwlens peak"}, "kernels": KERNELS, **SPEEDS}
BOUND = ("bandwidth-bound", "latency-bound", "memory-bound")


class Guest(Case):
    def guest(self, *programs):
        """With `programs`, the PATH has only those."""
        refusal = 'case "$*" in *cycles* | *" -a "*) exit 1;; esac'
        self.write(f'#!/bin/sh\n{refusal}\nexec {shutil.which("perf")} "$@"\n', "bin/perf")
        (self.folder / "bin/perf").chmod(0o755)
        for name in programs:
            os.symlink(shutil.which(name), self.folder / "bin" / name)
        self.write(json.dumps(PEAK), "peak.json")
        return {"PATH": f"{self.folder}/bin" + ("" if programs else ":" + os.environ["PATH"])}

    def build_app(self):
        subprocess.run(["cc", "-O2", "-o", self.folder / "app", Path(__file__).with_name("workload.c")], check=True)

    def diagnose(self, *arguments, folder="out", env=None, **options):
        flags = ["--diagnose", "--peak", "peak.json", "--warmup", 0, "-n", 2, "-o", folder]
        return self.call("record", *flags, *arguments, env=env or self.guest(), **options)

    def verdict(self, label, folder="out"):
        return self.json("summary", folder, "--where", f"command={label}")["runs"][0]["verdict"]


@unittest.skipIf(SANITISED, "the sanitisers slow the kernels that measure the machine")
class RealPrograms(Guest):
    def test_programs_of_known_nature(self):
        self.build_app()
        commands = [f"{name}=./app {name}" for name in ("stream", "chase", "compute")]
        commands += ["asleep=sleep 0.2", "kernel=dd if=/dev/zero of=/dev/null bs=1M count=4000"]
        flags = ["--diagnose", "--warmup", 0, "-n", 2, "-o", "out"]
        # It measures the machine and simulates three programs, which takes 40 s on a quiet machine.
        text = self.call("record", *flags, *commands, env=self.guest(), timeout=600).stdout
        self.assertEqual(text.count("\nVerdict"), 5)
        self.assertIn("by simulation", text)
        for name, kinds in ("stream", BOUND), ("chase", ["latency-bound"]), ("compute", ["not-memory-bound"]):
            with self.subTest(program=name):
                verdict = self.verdict(name)
                self.assertIn(verdict["kind"], kinds, verdict)
                self.assertEqual(verdict["basis"], "simulated")
        self.assertEqual(self.verdict("stream")["simulation"]["functions"][0]["name"], "stream")
        self.assertIn("chase", " ".join(self.verdict("chase")["evidence"]))
        self.assertEqual([self.verdict(name)["bottleneck"] for name in ("asleep", "kernel")], ["waiting", "kernel"])
        self.assertGreater(json.loads((self.folder / "out/peak.json").read_text())["latency_s"], 2e-8)

    def test_the_readmes_line_works_as_typed(self):
        line = re.search(r"## On your own program\n.*?\$ (bwlens .*?)\n", (ROOT / "README.md").read_text(), re.S)[1]
        self.write("#!/bin/sh\nsleep 0.1\n", "app")
        (self.folder / "app").chmod(0o755)
        environment = {**os.environ, "PATH": f"{Path(BWLENS).parent}:{os.environ['PATH']}"}
        done = subprocess.run(["sh", "-ec", line], cwd=self.folder, env=environment, check=True, capture_output=True)
        self.assertRegex(done.stdout.decode(), "Verdict of 5 runs: .*waiting")


class Simulation(Guest):
    LOOP = "awk 'BEGIN { for (i = 0; i < %d; i++) x += i }'"

    def instructions(self, folder="out"):
        cells = self.json("table", folder, "--metric", "simulated.instructions")["cells"]
        return {cell["levels"]["command"]: cell["metrics"]["simulated.instructions"]["mean"] for cell in cells}

    def test_children_count_once_and_gates_are_exact(self):
        one = self.LOOP % 100000
        self.diagnose(f"one={one}", f"two={one}; ({one}); true", "more=" + self.LOOP % 110000)
        counts = self.instructions()
        self.near(counts["two"] / counts["one"], 2, 0.03)
        compared = ["compare", "out", "--where", "command=one,more", "--exact"]
        self.call(*compared, "--pass-if", "simulated.instructions<12%")
        self.call(*compared, "--pass-if", "simulated.instructions<8%", status=1)
        self.call("export", "out", "--as", "native", "-o", "all.csv")
        self.assertEqual(self.instructions("all.csv"), counts)

    def test_memset_and_memcpy_are_not_counted_byte_by_byte(self):
        self.build_app()
        own = "glibc.malloc.arena_max=1"
        env = {**self.guest(), "GLIBC_TUNABLES": own}
        self.diagnose("copy=./app copy", 'echo=echo "$GLIBC_TUNABLES" >>log', env=env)
        # 32 MiB are written, by stores of 16 to 64 bytes.
        self.assertLess(self.instructions()["copy"], 2**25 / 4)
        self.assertGreater(self.instructions()["copy"], 2**25 / 64)
        seen = (self.folder / "log").read_text().split()
        self.assertEqual(seen[:2], [own, own])
        self.assertIn(own, seen[2].split(":"))

    def test_no_timed_run_is_under_valgrind(self):
        self.diagnose("--prepare", "echo prepare >>log", 'app=echo "$BWLENS_RUN ${LD_PRELOAD:+valgrind}" >>log')
        lines = (self.folder / "log").read_text().split("\n")
        self.assertEqual(lines[:6], ["prepare", "1 ", "prepare", "2 ", "prepare", "0 valgrind"])

    def test_without_valgrind_the_runs_stay_and_the_verdict_says_why(self):
        done = self.diagnose("app=" + self.LOOP % 3000000, env=self.guest("sh", "cat", "true", "awk"))
        self.assertIn("valgrind is not on the PATH", done.stderr)
        self.assertIn("valgrind is not on the PATH", " ".join(self.verdict("app")["evidence"]))
        self.assertEqual(len(self.json("summary", "out")["runs"]), 2)

    def test_a_command_that_fails_under_valgrind(self):
        done = self.diagnose("app=" + self.LOOP % 3000000 + "; exit 0", "bad=[ $BWLENS_RUN != 0 ]")
        self.assertIn("command=bad is not simulated, since under valgrind the command ended with status 1", done.stderr)
        self.assertEqual(self.verdict("app")["basis"], "simulated")

    def test_ctrl_c_during_the_simulation_keeps_the_timed_runs(self):
        command = "app=[ $BWLENS_RUN != 0 ] || { : >began; sleep 100; }; " + self.LOOP % 3000000
        flags = ["--diagnose", "--peak", "peak.json", "--warmup", "0", "-n", "2", "-o", "out"]
        output, errors = self.interrupt("began", "record", *flags, command, env=self.guest())
        self.assertIn("2 finished runs are kept", errors)
        self.assertIn("since the simulation was interrupted", " ".join(output.split()))

    def test_without_the_flag_a_guest_is_told_of_it(self):
        self.call("record", "-n", 1, "-o", "out", "app=" + self.LOOP % 3000000, env=self.guest())
        self.assertIn("bwlens record --diagnose", self.verdict("app")["next"][0])


@unittest.skipUnless(platform.machine() == "x86_64", "its programs are written for x86-64")
class AwkwardPrograms(Guest):
    """Each spins for 10 million rounds of 3 to 6 instructions, or chases pointers."""

    def record(self, name, env=(), **options):
        source = Path(__file__).with_name("awkward.c")
        subprocess.run(["cc", "-O2", "-static", "-s", "-o", self.folder / "app", source], check=True)
        self.diagnose(f"app=./app {name}", folder=name, env={**self.guest(), **dict(env)}, **options)
        return self.verdict("app", name)

    def spins_once(self, name, times=1, **options):
        self.record(name, **options)
        cell = self.json("table", name, "--metric", "simulated.instructions")["cells"][0]
        self.assertTrue(3e7 <= cell["metrics"]["simulated.instructions"]["mean"] / times <= 7e7, cell["metrics"])

    def test_a_plain_program_takes_only_the_cheap_pass_whatever_valgrind_is_told(self):
        self.spins_once("spin", times=10, env={"VALGRIND_OPTS": "--tool=memcheck --leak-check=full"})
        self.assertEqual([path.name for path in self.folder.glob("spin/simulated/*/*/") if path.is_dir()], ["count"])

    def test_work_before_exec_counts(self):
        self.spins_once("exec")

    def test_work_before_fork_counts_once(self):
        self.spins_once("fork")

    def test_code_that_is_written_through_another_view_runs(self):
        # It spins longer, since the kernel may book a run of one tick as system time.
        self.spins_once("rewrite", times=5)

    def test_a_deep_stack(self):
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        self.spins_once("stack", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, hard)))

    def test_a_program_that_stops_by_the_clock(self):
        verdict = self.record("timed")
        self.assertEqual(verdict["kind"], "unknown")
        self.assertIn("stopped by the clock", " ".join(verdict["evidence"]))

    def test_prefetches_are_counted(self):
        self.record("prefetch")
        log = next(self.folder.glob("prefetch/*/run1.csv")).read_text()
        self.near(float(log.split("simulated.prefetches: ")[1].split()[0]), 2e6, 0.001)


class Rules(Case):
    def verdict(self, threads=1, **counts):
        """A synthetic run of 2 s in user mode."""
        facts = {"length": 2, "covers": "process", "user": 2 * threads, "system": 0, "machine.latency": 1e-7}
        facts.update({"machine.thread_peak": 1e10, "machine.peak": 2.5e10, "machine.clock": 3e9})
        counts = {"instructions": 6e9, "l1_misses": 0, "mispredictions": 0, "write_backs": 0, "cache": 2**23, **counts}
        facts.update({"simulated." + name: count for name, count in counts.items()})
        footer = "".join(f"# bwlens {key}: {value}\n" for key, value in facts.items())
        verdict = self.summary(perf_csv([(2.003, 2000 * threads, "msec", "task-clock")]) + footer)["verdict"]
        self.assertEqual(verdict["basis"], "simulated")
        return verdict

    def test_traffic_is_held_against_what_the_busy_threads_can_move(self):
        stream = {"misses": 1.5e8, "write_backs": 1e8, "unprefetched": 1.5e8 / 32}
        one = self.verdict(**stream)
        self.assertEqual((one["kind"], one["simulation"]["traffic"]), ("bandwidth-bound", 8e9))
        self.assertEqual(self.verdict(2, **stream)["kind"], "memory-bound")
        many = self.verdict(8, **stream)
        self.assertEqual((many["kind"], many["simulation"]["reach"]), ("not-memory-bound", 2.5e10))

    def test_only_irregular_misses_cost_the_latency(self):
        chase = self.verdict(misses=3.2e7, unprefetched=1.3e7)
        self.assertEqual((chase["bottleneck"], chase["simulation"]["irregular_misses"]), ("dram-latency", 1.2e7))
        self.near(chase["simulation"]["ceiling"], 0.6)
        self.assertEqual(self.verdict(misses=3.2e7, unprefetched=1e6)["kind"], "not-memory-bound")
        # A chase with work between its loads: 30% at the measured latency is about half of its real time.
        self.assertEqual(self.verdict(misses=3.2e7, unprefetched=7e6)["kind"], "latency-bound")
        self.assertEqual(self.verdict(misses=3.2e7, unprefetched=5e6)["kind"], "not-memory-bound")

    def test_no_cause_but_memory_is_named(self):
        self.assertEqual(self.verdict(misses=1e3, mispredictions=2e8)["bottleneck"], "unknown")
        sharing = self.verdict(2, misses=1e3, instructions=1e9)
        self.assertEqual((sharing["kind"], sharing["bottleneck"]), ("not-memory-bound", "unknown"))
        self.assertIn("fight over a cache line", " ".join(sharing["evidence"]))

    def test_the_programs_own_prefetches_may_hide_its_misses(self):
        self.assertEqual(self.verdict(misses=3.2e7, unprefetched=1.3e7, prefetches=1.2e7)["kind"], "unknown")
        self.assertEqual(self.verdict(misses=3.2e7, unprefetched=1.3e7, prefetches=1e6)["kind"], "latency-bound")
