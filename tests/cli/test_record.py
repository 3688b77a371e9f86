"""`record` from end to end, with the system's perf and whatever it may count here."""

import os
import pty
import re
import subprocess
from pathlib import Path

from support import BWLENS, EXAMPLES, Case

TWO = ["--set", "n=1,2", "old=echo score {n}0; sleep 0.02", "new=echo score {n}5; sleep 0.12"]
SCORE = ["--value", r"score=score (\d+)"]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Record(Case):
    def files(self, folder="out"):
        top = self.folder / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())

    def cells(self, result, metric):
        return {tuple(cell["levels"].values()): cell["metrics"][metric] for cell in result["cells"]}

    def test_the_tree_needs_no_pattern(self):
        printed = self.call("record", "-n", 3, "-o", "out", *TWO).stdout
        self.assertRegex(printed, r"n +old +new")
        runs = [
            f"command={command}/n={n}/run{run}.{ending}"
            for command in ("new", "old")
            for n in (1, 2)
            for run in (1, 2, 3)
            for ending in ("csv", "output")
        ]
        self.assertEqual(self.files(), [*runs, "machine.txt"])
        self.assertEqual((self.folder / "out/command=new/n=2/run3.output").read_text(), "score 25\n")
        note = (self.folder / "out/machine.txt").read_text()
        self.assertRegex(note, rf"cpu: .+\nkernel: {re.escape(os.uname().release)}\ngovernor: .+\nperf: \d")
        table = self.json("table", "out", "--rows", "n", "--cols", "command", *SCORE)
        # The durations are real, so a run may be odd.
        self.assertLessEqual(
            {warning["code"] for warning in table["warnings"]}, {"odd-runs", "two-modes", "busy-machine"}
        )
        scores = {levels: (score["mean"], score["n"]) for levels, score in self.cells(table, "score").items()}
        self.assertEqual(sorted(scores.values()), [(10, 3), (15, 3), (20, 3), (25, 3)])
        durations = self.cells(self.json("table", "out", "--where", "command=new"), "duration")
        self.assertTrue(all(0.12 <= duration["mean"] < 5 for duration in durations.values()), durations)
        self.assertIn("paired t test", self.call("compare", "out", "--where", "n=1", "--paired").stdout)
        self.call("report", "out", "-o", "out.html")
        self.assertIn("<svg", (self.folder / "out.html").read_text())

    def order(self, *flags):
        folder = f"out{len(list(self.folder.iterdir()))}"
        command = f"echo ${{BWLENS_RUN}}{{x}} >>{folder}.order"
        self.call("record", "-n", 3, "--interval", 0, "--set", "x=a,b,c,d", "-o", folder, command, *flags)
        return (self.folder / f"{folder}.order").read_text().split()

    def test_each_round_has_every_configuration_in_a_seeded_order(self):
        order = self.order()
        rounds = [order[start:][:4] for start in range(0, 16, 4)]
        self.assertEqual([sorted(each) for each in rounds], [[f"{run}{x}" for x in "abcd"] for run in range(4)])
        self.assertGreater(len({"".join(run[1] for run in each) for each in rounds}), 1)
        self.assertEqual(self.order(), order)
        self.assertNotEqual(self.order("--seed", 2), order)
        self.assertEqual(len(self.order("--warmup", 0)), 12)

    def test_a_failed_run_is_kept_apart(self):
        command = "app=echo score $BWLENS_RUN; [ $BWLENS_RUN != 2 ] || exit 7"
        done = self.call("record", "-n", 3, "-o", "out", command, status=1)
        self.assertIn("run2 of command=app ended with status 7; see out/failed/1.output", done.stderr)
        self.assertEqual((self.folder / "out/failed/1.output").read_text(), "score 2\n")
        table = self.json("table", "out", *SCORE)
        self.warned(table, "failed-runs")
        self.assertEqual([(score["n"], score["mean"]) for score in self.cells(table, "score").values()], [(2, 2)])

    def test_the_first_command_is_the_baseline(self):
        commands = ["old=echo score 10$BWLENS_RUN", "new=echo score 20$BWLENS_RUN"]
        self.call("record", "-n", 3, "-o", "out", *commands)
        self.call("compare", "out", *SCORE, "--pass-if", "score<5%", status=1)
        self.assertIn("short of", self.call("compare", "out", *SCORE, "--pass-if", "score>200%", status=1).stderr)

    def test_no_gate_passes_over_a_configuration_that_always_failed(self):
        self.call("record", "-n", 2, "-o", "out", "--set", "n=1,2", "old=: {n}", "new=[ {n} = 1 ]", status=1)
        gate = ["--pass-if", "duration<1000s"]
        self.refused("every run of command=new, n=2 failed", "table", "out", *gate)
        self.refused("every run of command=new, n=2 failed", "table", "out/command=old", "out/command=new", *gate)
        self.warned(self.json("table", "out"), "failed-runs", "2 runs of command=new/n=2 failed")
        for arguments in (["out", "--where", "n=1"], ["out/command=old"]):
            self.assertNotIn("failed", self.call("table", *arguments, *gate).stderr)

    def test_a_metric_that_is_not_there_stops_it_after_one_round(self):
        self.refused("after the first round.*'score'", "record", "-o", "out", "--metric", "score", "true")
        self.assertEqual(self.files(), ["command=true/run1.csv", "command=true/run1.output", "machine.txt"])

    def test_a_label_in_capitals_and_a_misspelt_factor(self):
        commands = ["SLOW=nice true", "N=4 true {n}", "LD_X=true sleep {m}"]
        done = self.call("record", "--dry-run", "--set", "n=1", *commands)
        self.assertEqual(re.findall(r"configuration: command=(\w+)", done.stdout), ["SLOW", "true", "sleep"])
        self.assertIn("no --set gives levels to {m}", done.stderr)

    def test_a_variable_whose_value_is_a_program_too(self):
        done = self.call("record", "--dry-run", "OMP_PROC_BIND=true sleep 1")
        self.assertIn("sh -c 'OMP_PROC_BIND=true sleep 1'", done.stdout)
        self.refused("label or sets a variable", "record", "--dry-run", "PAGER=cat sleep 1")
        self.refused("needs its unit", "record", "--dry-run", "--interval", "100", "true")

    def test_jobs_that_outlive_the_command_are_warned_of(self):
        for folder, ending, times in ("a", "", 1), ("b", " wait", 0):
            done = self.call("record", "-n", 2, "--warmup", 0, "-o", folder, "app=sleep 2 &" + ending)
            self.assertEqual(done.stderr.count("left processes running"), times)

    def test_a_crash_and_a_missing_program_fail_too(self):
        for folder, command, cause in (("a", "kill -KILL $$", "status 137"), ("b", "./none", "did not find")):
            self.assertIn(cause, self.refused("every run failed", "record", "-n", 1, "-o", folder, command).stderr)
            self.assertFalse(list((self.folder / folder).rglob("*.csv")))

    def test_ctrl_c_stops_the_child_and_keeps_the_finished_runs(self):
        command = "app=[ $BWLENS_RUN != 3 ] || { sleep 100 & echo $! >pid.new; mv pid.new pid; wait; }"
        output, errors = self.interrupt("pid", "record", "-o", "out", command)
        self.assertIn("2 finished runs are kept", errors)
        self.assertIn("n = 2", output)
        self.assertFalse(is_running(int((self.folder / "pid").read_text())))
        kept = [f"command=app/run{run}.{ending}" for run in (1, 2) for ending in ("csv", "output")]
        self.assertEqual(self.files(), [*kept, "machine.txt"])

    def test_nothing_is_written_over(self):
        self.write("precious", "out/command=true/run1.csv")
        self.refused("never written over", "record", "-o", "out", "true")
        self.refused("never written over", "record", "-o", "out/command=true/run1.csv", "true")
        self.assertEqual(self.files(), ["command=true/run1.csv"])
        self.assertEqual((self.folder / "out/command=true/run1.csv").read_text(), "precious")

    def test_until(self):
        flags = ["--interval", 0, "--until", "1%", "--metric", "score", *SCORE]
        # Narrow from the third run on, and then confirmed by five more.
        steady = self.json("record", "-o", "a", "-n", 20, *flags, "app=echo score $((10000 + BWLENS_RUN))")
        self.assertEqual([score["n"] for score in self.cells(steady, "score").values()], [8])
        noisy = self.json("record", "-o", "b", "-n", 10, *flags, "app=echo score $((10 + BWLENS_RUN % 2))")
        self.assertEqual([score["n"] for score in self.cells(noisy, "score").values()], [10])
        self.warned(noisy, "not-narrow", "after 10 rounds")

    def test_labels_and_levels_stay_text(self):
        commands = ["OMP_X=4 printenv OMP_X", "echo '{p}'"]
        table = self.json("record", "-n", 1, "-o", "out", "--set", "p=../up,a b,50%", *commands)
        self.assertEqual(
            {(cell["levels"]["command"], cell["levels"]["p"]) for cell in table["cells"]},
            {(command, p) for command in ("printenv", "echo") for p in ("../up", "a b", "50%")},
        )
        self.assertEqual((self.folder / "out/command=printenv/p=a b/run1.output").read_text(), "4\n")

    def test_progress_shows_on_a_terminal(self):
        leader, follower = pty.openpty()
        arguments = [BWLENS, "record", "-n", "2", "-o", "out", "true"]
        subprocess.run(arguments, cwd=self.folder, stdout=follower, stderr=follower, check=True)
        text = os.read(leader, 65536).decode()
        os.close(leader)
        os.close(follower)
        self.assertRegex(text, r"run 1 of 3 \(warm-up\)[^$]*run 3 of 3, about \d+ s left")

    def test_bad_usage(self):
        for pattern, arguments in (
            ("-o DIR", ["true"]),
            ("from 1 to", ["-o", "out", "-n", 0, "true"]),
            ("like 1%", ["-o", "out", "--until", "0.01", "true"]),
            ("whole milliseconds", ["-o", "out", "--interval", "10us", "true"]),
            ("put {n} in a command", ["-o", "out", "--set", "n=1,2", "true"]),
            ("write {n} alone", ["-o", "out", "--set", "n=1,2", "seq ${n}"]),
            ("no level of --set", ["-o", "out", "--set", "n=1,2", "--baseline", "n=3", "seq {n}"]),
            ("listed twice", ["-o", "out", "--set", "n=1,1", "echo {n}"]),
            ("its own label", ["-o", "out", "a=true", "a=false"]),
            ("over 10000", ["-o", "out", *(f"--set={x}=" + ",".join(map(str, range(101))) for x in "ab"), ": {a} {b}"]),
            ("score", ["-o", "out", "--value", "score=(", "true"]),
        ):
            self.refused(pattern, "record", *arguments)
            self.assertFalse((self.folder / "out").exists())
        self.refused("install linux-perf", "record", "-o", "out", "true", env={"PATH": str(self.folder)})

    def test_the_examples_recipe(self):
        plan = self.json("record", "--dry-run", f"@{EXAMPLES}/streamer.args")
        self.assertEqual(plan["configurations"], 1)
