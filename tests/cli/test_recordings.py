"""What a recording knows survives compression, a copy and an export; and the released formats still open."""
import os
import shutil
import subprocess

from support import ROOT, Case, native

RELEASED = ROOT / "tests" / "released"
SCORE = ["--value", r"score [ops]=score (\d+)"]


class Whole(Case):
    def forms(self, folder="out"):
        """The recording as it is, and in each way that people pass it on."""
        yield folder
        shutil.copytree(self.folder / folder, self.folder / "packed")
        subprocess.run(["gzip", "-r", "packed"], cwd=self.folder, check=True)
        yield "packed"
        for source in folder, "packed":
            self.call("export", source, "--as", "native", "-o", f"{source}.csv")
            yield f"{source}.csv"

    def test_order_rounds_failures_and_values(self):
        # Each round has its own level, and the second command is 10% above the first within each.
        score = "echo score $((%d * (1 + BWLENS_RUN %% 3) + BWLENS_RUN))"
        commands = ["old=" + score % 10000, "new=[ $BWLENS_RUN != 2 ] && " + score % 11000]
        self.call("record", "-n", 6, "-o", "out", *SCORE, *commands, status=1)
        (self.folder / "flat").mkdir()
        for number, log in enumerate(sorted((self.folder / "out").glob("command=*/*.csv"), reverse=True)):
            shutil.copy(log, self.folder / "flat" / f"{number}.txt")
        for form in (*self.forms(), "flat"):
            with self.subTest(form=form):
                result = self.json("compare", form, "--metric", "score")
                change = result["comparisons"][0]["metrics"]["score"]
                self.assertEqual((result["baseline"], change["significant"]), ("old", True))
                self.near(change["ratio"], 1.1, 1e-3)
                self.warned(result, "failed-runs", "1 run of command=new failed")
                unpaired = self.json("compare", form, "--metric", "score", "--unpaired")
                self.assertFalse(unpaired["comparisons"][0]["metrics"]["score"]["significant"])

    def test_a_configuration_that_always_failed_stops_a_gate_in_every_form(self):
        self.call("record", "-n", 2, "-o", "out", "--set", "n=1,2", "old=: {n}", "new=[ {n} = 1 ]", status=1)
        for form in self.forms():
            self.refused("every run of command=new, n=2 failed", "table", form, "--pass-if", "duration<1000s")
            self.call("table", form, "--where", "n=1", "--pass-if", "duration<1000s")

    def test_a_pattern_keeps_the_order(self):
        self.call("record", "-n", 2, "-o", "out", "old=true", "new=true")
        self.assertEqual(self.json("compare", "out/command={version}/*.csv")["baseline"], "old")

    def test_the_programs_own_log_is_merged(self):
        self.write("# bwlens log 1\n" + native([8, 8, 8], step=0.1), "own")
        self.call("record", "-n", 1, "-o", "out", "app=sleep 0.3; cat own")
        length = self.json("summary", "out/command=app/run1.csv+own")["runs"][0]["duration_s"]
        for form in (*self.forms(), "out/command=app/run1.csv"):
            run = self.json("summary", form)["runs"][0]
            self.near(run["metrics"]["bandwidth"]["mean"], 8e9)
            self.assertEqual((run["duration_s"], run["recorded"]["round"]), (length, 1))

    def test_the_start_is_exact(self):
        self.call("record", "-n", 3, "-o", "out", "app=date -u +%Y-%m-%dT%H:%M:%S.%6N; sleep 0.3")
        for run in self.json("summary", "out")["runs"]:
            printed = (self.folder / run["sources"][0]["path"]).with_suffix(".output").read_text().strip()
            late = (float(printed[17:]) - float(run["start"][17:26].rstrip("+:"))) % 60
            self.assertLess(late, run["duration_s"] - 0.3)

    def test_its_files_are_never_an_output(self):
        self.call("record", "-n", 1, "-o", "out", "true")
        for path in "out/machine.txt", "out/command=true/run1.output":
            before = (self.folder / path).read_text()
            self.refused("never overwritten", "export", "out", "--as", "csv", "-o", path, "--force")
            self.assertEqual((self.folder / path).read_text(), before)
        self.call("report", "out", "-o", "out/report.html")

    def test_the_first_format(self):
        shutil.copytree(RELEASED / "recording-1", self.folder / "out")
        for form in self.forms():
            with self.subTest(form=form):
                result = self.json("compare", form)
                self.assertEqual([group["metrics"]["duration"]["n"] for group in result["groups"]], [3, 2])
                self.assertEqual(result["baseline"], "slow")
                self.warned(result, "failed-runs", "1 run of command=fast")
                self.assertIn("Welch's", self.call("compare", form).stdout)
                self.warned(self.json("compare", form, "--paired"), "unpaired", "1 without a partner")
        self.refused("earlier format", "record", "--append", "-o", "out", "slow=true", "fast=true")

    def test_the_second_format(self):
        shutil.copytree(RELEASED / "recording-2", self.folder / "out")
        for form in self.forms():
            with self.subTest(form=form):
                runs = self.json("summary", form, "--where", "command=slow")["runs"]
                self.assertEqual([run["recorded"]["round"] for run in runs], [1, 2, 3])
                self.assertEqual([run["metrics"]["score"]["mean"] for run in runs], [1, 2, 3])
                self.assertIn("simulated.instructions", runs[0]["metrics"])
                self.assertIn("paired t test", self.call("compare", form).stdout)

    def test_the_first_peak_file(self):
        run = self.summary(native([21, 21]), "--peak", RELEASED / "peak-1.json")
        self.near(run["metrics"]["utilisation"]["mean"], 0.5, 0.01)


class Conveniences(Case):
    def test_prepare_and_cleanup_are_untimed_and_take_levels(self):
        steps = ["--prepare", "sleep 0.5; echo score 1; echo +{n} >>log", "--cleanup", "echo -{n} >>log"]
        table = self.json(
            "record", "-n", 1, "-o", "out", "--set", "n=7", *steps, *SCORE, "app=echo score 5 | tee -a log"
        )
        self.assertEqual((self.folder / "log").read_text(), "+7\nscore 5\n-7\n" * 2)
        metrics = table["cells"][0]["metrics"]
        self.assertEqual((metrics["score"]["mean"], metrics["duration"]["mean"] < 0.5), (5, True))
        done = self.refused("every run failed", "record", "-o", "b", "--prepare", "echo no disk; false", "touch ran")
        self.assertIn("its --prepare ended with status 1", done.stderr)
        self.assertEqual((self.folder / "b/failed/1.output").read_text(), "no disk\n")
        self.assertFalse((self.folder / "ran").exists())

    def test_adding_rounds(self):
        commands = ["a=echo score $BWLENS_RUN", "b=[ $((BWLENS_RUN % 2)) = 0 ]"]
        self.call("record", "-n", 3, "-o", "out", *SCORE, *commands, status=1)
        self.refused("with --append", "record", "-o", "out", *commands)
        self.refused("no repeats", "record", "--append", "-o", "out", "a=true", commands[1])
        self.call("record", "--append", "-n", 2, "-o", "out", *SCORE, *commands, status=1)
        runs = self.json("summary", "out", "--where", "command=a")["runs"]
        self.assertEqual([run["metrics"]["score"]["mean"] for run in runs], [1, 2, 3, 4, 5])
        self.assertEqual(len({run["recorded"]["recording"] for run in runs}), 1)
        self.warned(self.json("table", "out"), "failed-runs", "3 runs of command=b")

    def configurations(self, *arguments):
        lines = self.call("record", "--dry-run", *arguments).stdout.splitlines()
        return [line.removeprefix("command: ") for line in lines if line.startswith("command: ")]

    def test_ranges_and_one_substitution(self):
        self.assertEqual(
            self.configurations("--set", "n=1..3,10..0..5", ": {n}"), [f": {n}" for n in (1, 2, 3, 10, 5, 0)]
        )
        self.assertEqual(self.configurations("--set", "a={b}", "--set", "b=1", ": {a} {b}"), [": {b} 1"])
        self.refused("whole numbers", "record", "--dry-run", "--set", "n=0.5..2", ": {n}")
        self.refused("over 10000", "record", "--dry-run", "--set", "n=1..1000000000", ": {n}")

    def test_an_unquoted_command_is_refused_before_anything_runs(self):
        self.refused("record -o DIR 'touch ran-5'", "record", "-o", "out", "--", "touch", "ran-5")
        self.refused("record -o DIR 'ls -l'", "record", "-o", "out", "--", "ls", "-l")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_recording_that_wholly_failed_does_not_block_its_folder(self):
        self.refused("every run failed", "record", "-n", 1, "-o", "out", "false")
        self.codes(self.json("record", "-n", 1, "-o", "out", "true"), "not-recorded")
        self.refused("every run failed", "record", "-n", 1, "-o", "b", "false")
        self.write("mine", "b/failed/notes.txt")
        self.refused("never written over", "record", "-o", "b", "true")

    def test_times_memory_and_a_ratio(self):
        large = "large=dd if=/dev/zero of=/dev/null bs=200M count=2"
        text = self.call("record", "-n", 2, "-o", "out", "small=true", large).stdout
        self.assertRegex(text, "Ratio to small +User time .*System time .*Peak memory")
        run = self.json("summary", "out", "--where", "command=large")["runs"][0]
        self.near(run["metrics"]["max_rss"]["mean"], 200 * 2**20, 0.3)
        self.assertGreater(run["metrics"]["cpu.system"]["mean"], run["metrics"]["cpu.user"]["mean"])

    def test_a_plain_command_has_no_shell_and_nothing_of_perfs(self):
        self.call("record", "-n", 1, "-o", "out", "env", "open=ls /proc/self/fd", "parent=cat /proc/self/stat")
        printed = {path.parent.name[8:]: path.read_text() for path in (self.folder / "out").glob("*/*.output")}
        self.assertIn(f"PATH={os.environ['PATH']}\n", printed["env"])
        self.assertEqual("\nPREFIX=" in printed["env"], "PREFIX" in os.environ)
        self.assertEqual(printed["open"].split(), ["0", "1", "2", "3"])
        process, _, _, _, group = printed["parent"].split()[:5]
        self.assertEqual(process, group)

    def test_a_busy_machine_is_told_from_a_program_that_waits(self):
        def pin(cpu=max(os.sched_getaffinity(0))):
            os.sched_setaffinity(0, {cpu})

        for _ in range(2):
            rival = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=pin)
            self.addCleanup(rival.wait)
            self.addCleanup(rival.kill)
        commands = ["work=awk 'BEGIN { for (i = 0; i < 5000000; i++) x += i }'", "rest=sleep 0.2"]
        self.call("record", "-n", 1, "--warmup", 0, "-o", "out", *commands, preexec_fn=pin)
        rest, work = self.json("summary", "out")["runs"]
        self.warned(work, "busy-machine", "got only about")
        self.assertNotEqual(work["verdict"]["bottleneck"], "waiting")
        self.assertEqual((rest["verdict"]["bottleneck"], rest["warnings"]), ("waiting", []))
