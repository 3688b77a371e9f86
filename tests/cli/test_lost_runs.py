"""Runs that failed, are missing or are cut short: no gate passes beside them, and no figure counts a crash."""
import gzip
import shutil
import subprocess
import time

from support import BWLENS, Case, perf_block, perf_csv

GATE = "--pass-if", "duration<5%"


def totals(seconds, before=""):
    return before + perf_block([f"{seconds * 1000:.2f} msec task-clock"], seconds, "'./app'")


def intervals(seconds):
    stamps = [*range(1, int(seconds)), seconds]
    return perf_csv((t, n, "", event) for t in stamps for n, event in ((2000000, "cycles"), (1000000, "instructions")))


class Groups(Case):
    def setUp(self):
        super().setUp()
        self.fill(totals)

    def fill(self, log):
        for side, offset in ("old", 0), ("new", 0.005):
            for run in range(1, 6):
                self.write(log(10 + 0.01 * run + offset), f"{side}/run{run}.txt")

    def counts(self, *flags, status=0):
        group = self.json("compare", "old", "new", *flags, status=status)["groups"][1]
        return group["metrics"]["duration"]["n"], group["failed_runs"], group["missing_runs"], group["partial_runs"]

    def test_whole_runs_pass_beside_notes(self):
        self.write("These are the new runs.\n", "new/README.txt")
        self.write("", "new/run1.err")
        self.assertEqual(self.counts(*GATE), (5, 0, 0, 0))

    def test_a_crash_in_any_wording_is_not_counted(self):
        for line in (
            "./app: Segmentation fault",
            "./app: Aborted",
            "./app: Killed",
            "Illegal instruction (core dumped)",
            "bench.sh: line 3:  4711 Bus error               (core dumped) ./app",
            "Command terminated by signal 11",
            "Loading data... ./app: Segmentation fault",
            "." * 1000 + "./app: Aborted",
            "2026-03-01T10:00:00.123Z ./app: Segmentation fault",
            "./app: error while loading shared libraries: libm.so.6: cannot open shared object file",
            "mpirun noticed that process rank 0 with PID 0 on node n1 exited on signal 11 (Segmentation fault).",
            "srun: error: n1: task 0: Killed",
        ):
            with self.subTest(line=line):
                self.write(totals(0.5, line + "\n"), "new/run2.txt")
                self.assertEqual(self.counts(*GATE, status=1), (4, 1, 0, 0))
                self.call("runs", "new", "--fail-on-odd", status=1)
                self.warned(self.json("summary", "new/run2.txt"), "failed-runs", "run2.txt")

    def test_a_programs_own_words_are_no_crash(self):
        words = "status: Aborted\nThe third try: Aborted\nKilled 3 monsters\nsleep: Interrupt\n"
        self.write(totals(10.02, words), "new/run2.txt")
        self.assertEqual(self.counts(*GATE), (5, 0, 0, 0))

    def test_a_crash_belongs_to_its_own_run_of_a_file(self):
        crash = "./app: Segmentation fault\n"
        for log in totals(10) + totals(1, crash) + totals(12), intervals(10) + intervals(3) + crash + intervals(12):
            duration = self.json("runs", self.write(log))["metrics"]["duration"]
            self.assertEqual((duration["n"], duration["mean"]), (2, 11))

    def test_a_group_of_crashes_is_no_speed_up(self):
        for run in range(1, 6):
            self.write(totals(0.5 + run / 100, "./app: Segmentation fault\n"), f"new/run{run}.txt")
        self.refused("every run of group=new failed", "compare", "old", "new")
        self.refused("every run of group=new failed", "table", "old", "new", "--pass-if", "duration<20s")
        self.call("runs", "new", "--pass-if", "duration<20s", status=1)
        self.call("report", "new/run1.txt", "-o", "crash.html")

    def test_a_crash_survives_an_export(self):
        self.write(totals(0.5, "./app: Segmentation fault\n"), "crash.txt")
        self.call("export", "crash.txt", "--as", "native", "-o", "new/run6.txt")
        self.assertEqual(self.counts(*GATE, status=1), (5, 1, 0, 0))

    def test_logs_without_counts(self):
        for text in "", "\n", "# started on Mon Jun  1 10:00:00 2026\n\n", "Error: no permission to count\n":
            with self.subTest(text=text):
                self.write(text, "new/run3.txt")
                self.assertEqual(self.counts(*GATE, status=1), (4, 0, 1, 0))
        self.warned(self.json("compare", "old", "new", "--fail-if", "duration>5%"), "inconclusive", "run3.txt")

    def test_a_log_that_is_cut_anywhere_within_a_row(self):
        self.fill(intervals)
        whole = intervals(10.02)
        start = whole.index("5.000000000,1000000")
        for length in range(start + 1, whole.index("\n", start), 3):
            with self.subTest(end=whole[start:length]):
                self.write(whole[:length], "new/run2.txt")
                self.assertEqual(self.counts(*GATE, status=1), (4, 0, 0, 1))

    def test_a_file_of_runs_that_ends_with_a_title(self):
        self.write(totals(10.02) + " Performance counter stats for './app':\n\n", "new/run2.txt")
        self.assertEqual(self.counts(*GATE, status=1)[3], 1)

    def test_an_empty_log_that_is_compressed(self):
        (self.folder / "new/run6.txt.gz").write_bytes(gzip.compress(b""))
        self.assertEqual(self.counts(*GATE, status=1), (5, 0, 1, 0))

    def test_a_value_whose_unit_changes(self):
        flags = "compare", "old", "new", "--value", r"lat=took ([\d.]+)", "--metric", "lat", "--pass-if", "lat<5%"
        for before, after, ratio in (
            ("900 ns/op", "1.8 us/op", 2),
            ("900 usecs", "1.8 msecs", 2),
            ("900 (milliseconds)", "1.8 (seconds)", 2),
            ("900 Mbits/sec", "1.8 Gbits/sec", 2),
            ("50s", "1m40s", 2),
        ):
            with self.subTest(after=after):
                for side, text in ("old", before), ("new", after):
                    for run in range(1, 6):
                        self.write(totals(10 + run, f"took {text}\n"), f"{side}/run{run}.txt")
                old, new = (group["metrics"]["lat"]["mean"] for group in self.json(*flags[:-2])["groups"])
                self.near(new / old, ratio)
        for run in range(1, 6):
            self.write(totals(10 + run, f"took 1.{run} MB\n"), f"new/run{run}.txt")
        self.refused("one unit", *flags)

    def test_a_program_that_was_stopped(self):
        self.write(totals(4, "./app: Interrupt\n"), "new/run2.txt")
        self.assertEqual(self.counts(*GATE, status=1), (4, 0, 0, 1))

    def test_a_run_that_lacks_the_gated_value(self):
        self.fill(lambda seconds: totals(seconds, f"score {seconds}\n"))
        flags = "compare", "old", "new", "--value", r"score=score (\S+)", "--pass-if", "score<5%"
        self.call(*flags)
        self.write(totals(10.02), "new/run2.txt")
        self.assertIn("1 of the runs that it needs lacks", self.call(*flags, status=1).stderr)

    def test_a_log_without_its_partner(self):
        for run in range(1, 5):
            self.write(f"score {100 + run}\n", f"text/run{run}.out")
        flags = "--value", r"score=score (\d+)", "--pass-if", "score>50"
        self.call("runs", "new/run[1-4].txt+text/run*.out", *flags)
        self.call("runs", "new/run*.txt+text/run*.out", *flags, status=1)


class Histories(Case):
    def setUp(self):
        super().setUp()
        for build in range(1, 9):
            for run in 1, 2:
                self.write(totals(8 + 0.01 * run + 0.003 * (build % 3)), f"ci/build={build}/run{run}.txt")

    def check(self, status):
        for logs in "ci", "ci/build={build}/*.txt":
            self.call("trend", logs, *GATE, status=status)
            self.call("report", logs, *GATE, "-o", "page.html", status=status)

    def test_the_newest_build_left_nothing(self):
        self.check(0)
        (self.folder / "ci/build=9").mkdir()
        self.check(2)
        self.write("", "ci/build=9/run1.txt")
        self.check(2)
        self.write(totals(8.01), "ci/build=9/run2.txt")
        self.check(1)

    def test_the_newest_build_left_only_a_compilers_messages(self):
        self.write("make: *** [app] Error 1\n", "ci/build=9/make.out")
        self.call("trend", "ci", *GATE, status=2)

    def test_the_newest_build_has_no_folders_for_its_benchmarks(self):
        for build in range(1, 9):
            self.write(totals(8 + 0.003 * (build % 3)), f"deep/{build}/sort/run.txt")
        flags = "trend", "deep/{build}/{bench}/*.txt", *GATE
        self.call(*flags)
        (self.folder / "deep/9").mkdir()
        self.call(*flags, status=2)

    def test_an_earlier_build_that_is_lost_stops_nothing(self):
        for run in 1, 2:
            self.write("", f"ci/build=3/run{run}.txt")
        self.check(0)
        self.refused("every run of build=3 is missing", "table", "ci", "--pass-if", "duration<9s")
        self.call("table", "ci", "--pass-if", "duration<9s", "--where", "build!=3")

    def test_report_holds_only_the_newest_build_against_a_limit(self):
        for run in 1, 2:
            self.write(totals(20 + 0.01 * run), f"ci/build=2/run{run}.txt")
        self.call("report", "ci", "--fail-if", "duration>9s", "-o", "page.html")
        (self.folder / "ci/build=2").rename(self.folder / "ci/build=9")
        self.call("report", "ci", "--fail-if", "duration>9s", "-o", "page.html", status=1)


class Recordings(Case):
    def setUp(self):
        super().setUp()
        if not shutil.which("perf"):
            self.skipTest("perf is not installed")

    def record(self, *arguments, status=0):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return self.call("record", "-o", "out", "-n", "1", "--warmup", "0", *arguments, status=status)

    def test_a_signal_anywhere_in_a_pipeline(self):
        crash = "sh -c 'kill -SEGV $$'"
        in_subshells = "({} | cat; echo done)", "({} | cat) >/dev/null", "x=$({} | cat)"
        for shape in "{} | cat", "echo | {} | cat; echo done", *in_subshells:
            command = shape.format(crash)
            with self.subTest(command=command):
                self.assertIn("status 139", self.record("new=" + command, status=2).stderr)
        for command in "yes | head -1", "false | cat", "x=$(yes | head -1); test $x = y", "echo 'a|b' # a comment":
            with self.subTest(command=command):
                self.record("new=" + command)
        self.record("new=echo | false", status=2)

    def test_two_at_once_in_one_folder(self):
        flags = "-o", "out", "-n", "1", "--warmup", "0", "wait=touch begun; until [ -e end ]; do sleep 0.05; done"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([BWLENS, "record", *flags], cwd=self.folder, **quiet) as first:
            try:
                while first.poll() is None and not (self.folder / "begun").exists():
                    time.sleep(0.02)
                self.refused("another bwlens record is writing", "record", *flags)
                self.refused("another bwlens record is writing", "record", "--append", *flags)
            finally:
                self.write("", "end")
        self.assertEqual(first.returncode, 0)

    def test_append_takes_only_the_same_settings(self):
        first = "echo got 5", "--value", r"v=got (\d)"
        self.record(*first)
        again = "record", "-o", "out", "-n", "1", "--append"
        self.refused("with --value", *again, "echo got 5")
        self.refused("without --prepare", *again, *first, "--prepare", "true")
        self.refused("with --interval '100ms'", *again, *first, "--interval", "50ms")
        self.assertEqual(self.json(*again, *first, "--interval=0.1s")["cells"][0]["metrics"]["v"]["n"], 2)

    def test_a_range_keeps_its_zeros(self):
        self.record("--set", "n=08..10", "echo {n}")
        self.assertEqual(sorted(path.name for path in self.folder.glob("out/*/n=*")), ["n=08", "n=09", "n=10"])
