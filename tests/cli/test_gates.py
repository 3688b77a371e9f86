"""What stops a gate from passing, how each format says so, and the gates of `record` and `trend`."""
import csv
import os
import random
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

from support import BWLENS, ROOT, Case, perf_block


def totals(seconds, count=1000, start=None, **factors):
    text = "# bwlens log 2\n" + "".join(f"# factor: {name}={level}\n" for name, level in factors.items())
    clock = "" if start is None else f"# start: 2026-03-02T{start // 60:02}:{start % 60:02}:00Z\n"
    return f"{text}{clock}time [s],page-faults\n{seconds},{count}\n"


class Groups(Case):
    def side(self, name, lengths, starts=None):
        runs = zip(lengths, starts or [None] * len(lengths))
        return f"{name}=" + self.write("".join(totals(seconds, start=start) for seconds, start in runs), name + ".csv")

    def test_every_format_states_the_result(self):
        sides = self.side("a", [10, 10.1, 9.9, 10.05]), self.side("b", [12, 12.1, 11.9, 12.2])
        for command in (["compare"], ["table", "--baseline", "group=a"]):
            line = [*command, *sides, "--pass-if", "duration<5%", "--format"]
            for form in ("text", "latex"):
                self.assertIn("pass if duration<5%: fail", self.call(*line, form, status=1).stdout)
            markdown = self.call(*line, "markdown", status=1).stdout
            self.assertRegex(markdown, r"^\*\*A gate fails.\*\*\n\n(\|.*\n){2}\| pass if duration&lt;5% \| fail \|")
            rows = csv.DictReader(self.call(*line, "csv", status=1).stdout.splitlines())
            self.assertEqual({row["pass if duration<5%"] for row in rows}, {"fail"})

    def test_the_same_logs_on_both_sides_do_not_pass(self):
        sides = self.side("a", [10, 10.1, 9.9, 10.05]), self.side("b", [10, 10.1, 9.9, 10.05])
        done = self.call("compare", *sides, "--pass-if", "duration<5%", "--format", "markdown", status=1)
        self.assertIn("the same logs", done.stdout)
        result = self.json("compare", *sides, "--fail-if", "duration>5%")
        self.assertEqual(result["gates"][0]["result"], "inconclusive")
        self.codes(result, "identical-logs", "inconclusive")

    def test_equal_exact_counts_do_pass(self):
        text = "count 500\n" + perf_block(["5  page-faults"])
        sides = [f"{name}={self.write(text, name)}" for name in "ab"]
        self.call("compare", *sides, "--value", r"c [misses]=count (\d+)", "--exact", "--pass-if", "c<1%")

    def test_an_undecided_gate_says_what_would_decide_it(self):
        # The logarithms have an sd of 0.0816, and the limit lies 0.0488 away: 2 × (2.8 × 0.0816 / 0.0488)² is 44.
        sides = self.side("a", [9.05, 10, 10, 11.05]), self.side("b", [10, 11.05, 9.05, 10])
        done = self.call("compare", *sides, "--pass-if", "duration<5%", status=1)
        self.assertRegex(done.stderr, "about 4[4-7] runs a side would decide it.*cpu_time.*simulated.instructions")

    def test_a_change_between_blocks_is_doubted(self):
        lengths = [10, 10.1, 9.9, 10.05], [12.1, 11.9, 12.2, 12]
        for starts, codes in ((([0, 1, 2, 3], [4, 5, 6, 7]), ["not-interleaved"]), (([0, 2, 4, 6], [1, 3, 5, 7]), [])):
            self.codes(self.json("compare", *map(self.side, "ab", lengths, starts)), *codes)

    def test_a_limit_in_a_values_own_unit(self):
        for name, rate in (("a", 41), ("b", 42)):
            self.write(f"rate {rate}\n" + perf_block([f"{rate}  page-faults"]), name)
        for limit, status in (("30", 0), ("90", 1)):
            self.call(
                "runs", "a", "b", "--value", r"r [GFLOP/s]=rate (\d+)", "--pass-if", f"r>{limit}GFLOP/s", status=status
            )

    def test_odd_runs_are_judged_for_the_whole_table(self):
        draw = random.Random(1)
        healthy = "".join(totals(draw.lognormvariate(0, 0.04), cell=cell) for cell in range(100) for _ in range(8))
        result = self.json("table", self.write(healthy), "--fail-on-odd")
        self.assertGreater(sum(len(cell["odd_runs"]) for cell in result["cells"]), 0)
        self.call("table", self.write(healthy + totals(3, cell=7)), "--fail-on-odd", status=1)

    def test_a_sweep_claims_no_more_than_its_intervals(self):
        noisy = "".join(totals(s, threads=t) for t, lengths in ((1, (10, 15, 7)), (2, (9, 5, 14))) for s in lengths)
        text = " ".join(self.call("scaling", self.write(noisy)).stdout.split("\n\n")[0].split())
        self.assertIn("no clear speed-up", text)
        self.assertNotIn("efficiency", text)
        point = list(csv.DictReader(self.call("scaling", "log", "--format", "csv").stdout.splitlines()))[1]
        self.assertLess(float(point["speedup_low"]), 1)
        self.near(float(point["efficiency_high"]), float(point["speedup_high"]) / 2)


class Recording(Case):
    def test_failed_runs_stop_a_pass_and_stand_in_every_output(self):
        crashes = "branch=sleep 0.01; test $((BWLENS_RUN % 2)) = 0"
        self.call("record", "-o", "out", "-n", "8", "main=sleep 0.1", crashes, status=1)
        for form in ("text", "markdown", "latex", "csv", "json"):
            printed = self.call("compare", "out", "--pass-if", "duration<5%", "--format", form, status=1).stdout
            self.assertIn("4 runs of command=branch failed", printed)
            self.assertNotIn("is faster", printed)
        self.call("report", "out", "-o", "a.html")
        self.assertIn("4 runs of command=branch failed", (self.folder / "a.html").read_text().split("<figure")[0])
        self.assertIn("4 runs failed", self.call("plot", "compare", "out", "-o", "a.svg").stdout.replace("\n", " "))

    def test_record_stops_once_its_gates_are_decided(self):
        for name, commands, status in (("a", ("sleep 0.1", "sleep 0.01"), 0), ("b", ("sleep 0.01", "sleep 0.1"), 1)):
            line = "record", "-o", name, "--pass-if", "duration<5%", f"old={commands[0]}", f"new={commands[1]}"
            result = self.json(*line, status=status)
            self.assertIn(result["cells"][0]["metrics"]["duration"]["n"], range(4, 40))
            self.call("compare", name, "--pass-if", "duration<5%", status=status)
        self.refused("cannot be read", "record", "-o", "c", "--pass-if", "duration", "touch ran")
        self.assertFalse((self.folder / "ran").exists())


class Histories(Case):
    def history(self, lengths, counts=None):
        draw = random.Random(2)
        return self.write("".join(
            totals(
                seconds * draw.lognormvariate(0, 0.005), counts[n] if counts else 1, n=n + 1, commit=f"c{n * 7 % 41}x"
            )
            for n, seconds in enumerate(lengths)
        ))

    def test_a_step_from_zero(self):
        log = self.history([1] * 20, [0] * 10 + [1000, 990, 1020, 1005, 995] * 2)
        (change,) = self.json("trend", log, "--x", "n", "--metric", "page-faults")["changes"]
        self.assertEqual([change[key] for key in ("before", "ratio", "suspects")], [0, None, ["11", "11"]])
        self.call("plot", "trend", log, "--x", "n", "--metric", "page-faults", "-o", "a.svg")

    def test_a_number_orders_the_commits_and_a_blip_is_a_suspect(self):
        log = self.history([10] * 12 + [30] + [12] * 12)
        for x, suspects in (("n", ["13", "14"]), ("commit", ["c2x", "c9x"])):
            result = self.json("trend", log, "--x", x)
            self.assertEqual([change["suspects"] for change in result["changes"]], [suspects])
            self.codes(result)
        self.assertIn("c2x to c9x", self.call("trend", log, "--x", "n").stdout)

    def test_the_newest_build_is_held_against_the_level_before_it(self):
        for lengths, status in (([10] * 20 + [13], 1), ([10] * 20 + [13, 13], 1), ([10] * 10 + [13] * 11, 0)):
            for gate in (["--fail-if", "duration>10%"], ["--pass-if", "duration<10%"]):
                result = self.json("trend", self.history(lengths), "--x", "n", *gate, status=status)
                self.assertEqual([step["levels"]["n"] for step in result["recent"]], ["21"] * status)
        self.assertIn(
            ",fail,", self.call("trend", "log", "--pass-if", "duration<12s", "--format", "csv", status=1).stdout
        )
        self.refused("3 earlier builds", "trend", self.history([10, 10]), "--fail-if", "duration>10%")


class Workflow(Case):
    """The manual's workflow, with each of its shell steps run as GitHub would."""

    def step(self, name, status=0, **variables):
        page = (ROOT / "docs" / "gates.md").read_text()
        script = re.search(rf"- name: {name}\n(?: +[a-z].*\n)*? +run: \|\n((?: {{10}}.*\n)+)", page)[1]
        path = f"{self.folder}/bin:{Path(BWLENS).parent}:{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": str(self.folder / "summary"), **variables}
        line = ["bash", "-eo", "pipefail", "-c", textwrap.dedent(script)]
        done = subprocess.run(line, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)

    def program(self, folder, loops):
        self.write(f"#!/bin/sh\nawk 'BEGIN {{ for (i = 0; i < {loops}; i++) x += i }}'\n", f"{folder}/bench")
        (self.folder / folder / "bench").chmod(0o755)

    def test_a_pull_request(self):
        self.write('#!/bin/sh\nwhile [ "$1" != --body-file ]; do shift; done; cp "$2" posted\n', "bin/gh")
        (self.folder / "bin/gh").chmod(0o755)
        self.program("base", 400000)
        for loops, status, outcome in ((50000, 0, "Every gate passes"), (2000000, 1, "A gate fails")):
            shutil.rmtree(self.folder / "runs", ignore_errors=True)
            self.program("head", loops)
            self.step("Measure and gate", status)
            self.step("Post the result", NUMBER="7")
            self.assertIn(outcome, (self.folder / "posted").read_text())

    def test_a_history(self):
        self.program("head", 100000)
        for number in range(1, 6):
            self.step("Add to the history", GITHUB_RUN_NUMBER=str(number), GITHUB_SHA=f"{number}abcdef0123")
        self.step("Add to the history", GITHUB_RUN_NUMBER="2", GITHUB_SHA="2abcdef0123")
        self.program("head", 5000000)
        self.step("Add to the history", GITHUB_RUN_NUMBER="6", GITHUB_SHA="6abcdef0123")
        self.step("Check the history", 1)
        self.assertIn("6abcdef", (self.folder / "summary").read_text())
