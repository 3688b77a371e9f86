"""Odd runs, steady states, gates, pairs and histories. Expected intervals and p-values are SciPy's."""

import math
import random
import subprocess

from support import Case, native

OLD = [10.0, 10.2, 9.9, 10.1, 9.8]


def timed(seconds, first_minute=None, every=1, **counts):
    """A run of totals for each length, which start `every` minutes apart."""
    text = ""
    for i, length in enumerate(seconds):
        text += "# bwlens log 1\n"
        if first_minute is not None:
            text += f"# start: 2026-05-04T10:{first_minute + every * i:02}:00Z\n"
        text += ",".join(["time [s]", "memory.total [GB]", *counts]) + "\n"
        text += ",".join(map(str, [length, 100, *(values[i] for values in counts.values())])) + "\n"
    return text


def noisy(rates, seed):
    rng = random.Random(seed)
    return native([rate * rng.gauss(1, 0.01) for rate in rates])


class OddRuns(Case):
    def judge(self, *runs):
        return self.json("runs", self.write("".join(noisy(rates, seed) for seed, rates in enumerate(runs))))

    def window(self, odd):
        runs = self.judge(*[[10] * 100] * 4, odd)["runs"]
        self.assertEqual([run["odd"] for run in runs], [False] * 4 + [True])
        return [(reason["from_s"], reason["to_s"]) for reason in runs[4]["reasons"] if reason["kind"] == "shape"]

    def test_a_dip_that_fills_most_of_the_run_is_the_part_named(self):
        self.assertEqual(self.window([10] * 20 + [7] * 60 + [10] * 20), [(20, 80)])

    def test_a_slowdown_that_lengthens_the_run_is_placed(self):
        self.assertEqual(self.window([10] * 50 + [5] * 16 + [10] * 42), [(50, 66)])

    def test_a_run_that_is_low_throughout_has_no_window(self):
        self.assertEqual(self.window([8] * 100), [])

    def test_two_odd_of_five(self):
        runs = self.judge(*([rate] * 50 for rate in (10, 8, 10.1, 8.1, 9.9)))["runs"]
        self.assertEqual([run["odd"] for run in runs], [False, True, False, True, False])

    def test_two_modes(self):
        result = self.judge(*([rate] * 50 for rate in (10, 8, 10.1, 8.1, 9.9, 7.9)))
        self.assertRegex(result["remarks"][0], "two modes: 3 near 8.0. GB/s and 3 near (10.0|9.9.) GB/s")
        self.warned(self.json("table", "log"), "two-modes")
        self.assertNotIn("modes", str(self.judge(*([rate] * 50 for rate in (8, 8.4, 8.8, 9.2, 9.6, 10)))))


class Steady(Case):
    def kept(self, rates):
        run = self.summary(noisy(rates, 1), "--steady")
        return run["from_s"], run["from_s"] + run["duration_s"], [warning["code"] for warning in run["warnings"]]

    def test_a_burst_is_not_the_run(self):
        self.assertEqual(self.kept([5] * 39 + [10] * 4 + [5] * 17), (0, 60, []))

    def test_set_up_warm_up_and_tail_go(self):
        start, end, codes = self.kept([0.5] * 20 + [10 - 3 * math.exp(-i / 20) for i in range(170)] + [2] * 10)
        # From 56 s on, it is within 5% of its final level.
        self.assertTrue(45 <= start <= 85, start)
        self.assertEqual((end, codes), (190, []))

    def test_a_ramp_has_no_steady_state(self):
        for rates in [10 + i / 10 for i in range(100)], [20 - i / 20 for i in range(300)], range(1, 41):
            self.assertEqual(self.kept(rates)[2], ["no-steady-part"])

    def test_a_brief_tail_hides_no_step(self):
        phases = self.summary(native([10] * 6 + [199] * 28 + [234] * 12 + [62, 14]))["phases"]
        self.assertEqual([round(phase["mean"] / 1e9) for phase in phases], [10, 199, 234, 38])


class Gates(Case):
    def gate(self, new, *flags, status=0, old=OLD):
        self.write(timed(old), "old")
        self.write(timed(new), "new")
        return self.json("compare", "old", "new", *flags, status=status)

    def test_each_result_and_its_exit_status(self):
        same, slower, wild = [10.1, 9.9, 10.0, 10.2, 9.8], [11.0, 11.2, 10.9, 11.1, 10.8], [13, 19, 10.5]
        for new, results, statuses in (
            (same, ["pass", "pass"], [0, 0]),
            (slower, ["fail", "fail"], [1, 1]),
            (wild, ["inconclusive", "inconclusive"], [0, 1]),
        ):
            for gate, result, status in zip(
                (["--fail-if", "duration>5%"], ["--pass-if", "duration<5%"]), results, statuses
            ):
                found = self.gate(new, *gate, status=status)["gates"]
                self.assertEqual([(entry["gate"], entry["result"]) for entry in found], [(gate[1], result)])
        self.warned(self.gate(wild, "--fail-if", "duration>5%"), "inconclusive", "--pass-if")
        self.assertEqual(self.gate([10], "--pass-if", "duration<5%", status=1)["gates"][0]["result"], "inconclusive")

    def test_metrics_that_are_only_shown_do_not_dilute_a_gate(self):
        rng = random.Random(1)
        for name, seconds in ("old", OLD), ("new", [length + 0.35 for length in OLD]):
            counts = {f"count{i}": [rng.randrange(10**9, 2 * 10**9) for _ in OLD] for i in range(20)}
            self.write(timed(seconds, **counts), name)
        flags = "compare", "old", "new", "--metric", "duration", *(f"--metric={name}" for name in counts)
        shown = self.json(*flags)["comparisons"][0]["metrics"]["duration"]
        gated = self.json(*flags, "--fail-if", "duration>2%", status=1)["comparisons"][0]["metrics"]["duration"]
        self.assertFalse(shown["significant"])
        self.assertEqual(gated["p_adjusted"], gated["p"])
        self.assertGreater(shown["detectable"], gated["detectable"] + 0.01)

    def test_absolute_limits(self):
        # The interval is 9.80 to 10.20 s.
        self.write(timed(OLD))
        for flag, gate, result, status in (
            ("--fail-if", "duration>9.7s", "fail", 1),
            ("--fail-if", "duration>9900ms", "inconclusive", 0),
            ("--fail-if", "bandwidth<9GB/s", "pass", 0),
            ("--pass-if", "duration<10.1s", "inconclusive", 1),
            ("--pass-if", "duration<10.3s", "pass", 0),
        ):
            for command in "runs", "table":
                self.assertEqual(self.json(command, "log", flag, gate, status=status)["gates"][0]["result"], result)
        for gate, cause in ("duration>8", "is in s"), ("duration>8GB/s", "is in s"), ("duration>+3%", "baseline"):
            self.refused(cause, "runs", "log", "--fail-if", gate)

    def test_a_table_is_gated_cell_by_cell(self):
        for bench, factor in ("a", 1), ("b", 1.2):
            self.write(timed(OLD), f"{bench}-old")
            self.write(timed([length * factor for length in reversed(OLD)]), f"{bench}-new")
        result = self.json("table", "{bench}-{build}", "--baseline", "build=old", "--pass-if", "duration<5%", status=1)
        cells = result["gates"][0]["cells"]
        self.assertEqual([(cell["levels"]["bench"], cell["result"]) for cell in cells], [("a", "pass"), ("b", "fail")])

    def test_a_benchmark_without_new_runs_does_not_pass(self):
        for name in "old/a", "old/b", "new/a":
            self.write(timed(OLD if "old" in name else OLD[::-1]), name)
        table = "table", "{build}/{bench}", "--baseline", "build=old"
        self.assertEqual(self.json(*table, "--pass-if", "duration<5%", status=1)["gates"][0]["result"], "inconclusive")
        self.warned(self.json(*table, "--fail-if", "duration>5%"), "inconclusive", "no such runs")
        self.call(*table, "--pass-if", "duration<5%", "--where", "bench=a")

    def test_exact_counts(self):
        for name, count in ("old", 1000), ("new", 1030):
            self.write(f"events: Ir\nsummary: {count}\n", name)
        self.refused("--exact", "compare", "old", "new", "--fail-if", "instructions>2%")
        for gate, status in ("instructions>2%", 1), ("instructions>4%", 0):
            self.call("compare", "old", "new", "--exact", "--fail-if", gate, status=status)
        self.call("compare", "old", "old", "--exact", "--pass-if", "instructions<0.1%")
        self.assertIsNone(self.gate([11], "--exact", old=[10])["comparisons"][0]["metrics"]["duration"]["significant"])


class Comparisons(Case):
    def duration(self, *arguments):
        return self.json("compare", *arguments, "--metric", "duration")["comparisons"][0]["metrics"]["duration"]

    def test_pairs(self):
        old, new = [10, 12, 9, 11, 13], [10.2, 12.3, 9.15, 11.2, 13.3]
        for side, lengths in ("a", old), ("b", new):
            for i, length in enumerate(lengths):
                self.write(timed([length]), f"{side}/run{i}")
        self.assertFalse(self.duration("a", "b")["significant"])
        paired = self.duration("a", "b", "--paired")
        self.near(paired["p"], 0.00017213573, 1e-6)
        self.near(paired["ci95"][0], 1.016326532, 1e-8)
        # A run that failed must not shift the pairs after it.
        (self.folder / "a" / "run1").unlink()
        self.assertLess(self.duration("a", "b", "--paired")["p"], 0.01)
        self.warned(self.json("compare", "a", "b", "--paired"), "unpaired", "1 without a partner")
        self.refused("same number", "compare", self.write(timed(old), "c"), self.write(timed(new[1:]), "d"), "--paired")

    def test_pairs_where_each_side_lacks_another_run(self):
        for build, ratio, lacking in ("old", 1, 1), ("new", 1.02, 4):
            for seed in {1, 2, 3, 4, 5} - {lacking}:
                for name in f"{build}-{seed}.csv", f"{build}/seed={seed}/x.csv":
                    self.write(timed([10 * seed * ratio]), name)
        for logs in ["{build}-*.csv"], ["{build}/seed={seed}/x.csv", "--pool", "seed"]:
            result = self.json("table", *logs, "--baseline", "build=old", "--paired", "--metric", "duration")
            self.near(result["cells"][0]["metrics"]["duration"]["ratio"], 1.02)
            self.warned(result, "unpaired", "2 without a partner")

    def test_drift_matters_only_without_interleaving(self):
        lengths = [10 * 1.01**i + 0.01 * (i % 3) for i in range(10)]
        self.write(timed(lengths[:5], 0), "a")
        self.write(timed(lengths[5:], 5), "b")
        self.warned(self.json("compare", "a", "b"), "drift", "all of one ran before")
        self.write(timed(lengths[::2], 0, 2), "a")
        self.write(timed(lengths[1::2], 1, 2), "b")
        self.codes(self.json("compare", "a", "b"))

    def test_the_result_without_cold_first_runs(self):
        self.write(timed([14] + OLD), "a")
        self.write(timed([13] + [0.9 * length for length in OLD]), "b")
        change = self.duration("a", "b")
        self.assertEqual((change["significant"], change["without_odd"]["significant"]), (False, True))
        self.near(change["without_odd"]["ratio"], 0.9)
        self.assertIn("Without the odd runs, duration changes by −10.0%", self.call("compare", "a", "b").stdout)

    def test_wording(self):
        self.write(timed(OLD), "a")
        self.write(timed([0.9 * length for length in OLD]), "b")
        self.assertRegex(self.call("compare", "a", "b").stdout, "^b is faster than a")
        self.assertRegex(self.call("compare", "b", "a").stdout, "^a is slower than b")
        self.assertRegex(self.call("runs", self.write(timed([1, 9])), "--metric", "duration").stdout, "interval 0")

    def test_runs_that_share_one_stamp_show_no_order(self):
        for name in ("a", "b"):
            self.write(timed([10, 10.5, 11, 11.5, 12.01], 1, 0), name)
        self.assertNotIn("ran before", self.call("compare", "a", "b").stderr)


class History(Case):
    def builds(self, levels, name=str, clock=False):
        rng = random.Random(2)
        for build, level in enumerate(levels, 1):
            own = level * rng.gauss(1, 0.005)
            self.write(timed([own, own * 1.0001], build if clock else None, 0), f"ci/{name(build)}.csv")

    def changes(self, *flags):
        result = self.json("trend", "ci/{build}.csv", "--metric", "duration", *flags)
        return [(change["levels"]["build"], round(change["ratio"], 1)) for change in result["changes"]]

    def test_a_slope_is_not_passed_off_as_steps(self):
        self.builds([10 * 1.03**build * (0.7 if build >= 20 else 1) for build in range(40)])
        self.warned(self.json("trend", "ci/{build}.csv", "--metric", "duration"), "drift", "single step is −2.*=21")
        self.builds([1 + build for build in range(40)])
        self.warned(self.json("trend", "ci/{build}.csv", "--metric", "duration"), "drift")
        self.builds([10] * 20 + [12] * 20)
        self.codes(self.json("trend", "ci/{build}.csv", "--metric", "duration"))

    def test_lasting_changes_and_blips(self):
        self.builds([10] * 5 + [13] + [10] * 9 + [12] * 10 + [6, 6] + [12] * 8 + [9.6] * 6 + [14])
        self.assertEqual(self.changes(), [("16", 1.2), ("36", 0.8)])
        text = " ".join(self.call("trend", "ci/{build}.csv", "--metric", "duration").stdout.split())
        self.assertIn("does not last: build=6, build=26, build=27", text)
        self.assertIn("Since build=42, duration has been different", text)

    def test_builds_that_vary_more_than_their_runs_are_no_change(self):
        self.builds([10] * 40)
        self.assertEqual(self.changes(), [])

    def test_names_go_by_their_runs_start(self):
        self.builds([10] * 8 + [12] * 8, lambda build: f"c{build * 7 % 17}x", clock=True)
        self.assertEqual(self.changes("--x", "build"), [("c12x", 1.2)])
        result = self.json("plot", "trend", "ci/{build}.csv", "--metric", "duration", "-o", "out.pdf")
        self.assertEqual(result["changes"][0]["levels"], {"build": "c12x"})
        self.assertRegex(
            subprocess.check_output(["pdftotext", self.folder / "out.pdf", "-"], text=True), r"\+(19|20)\.\d%"
        )

    def test_versions_are_no_decimals(self):
        for first in 1, 5:
            for minor in range(first, 20):
                self.write(timed([(10 if minor < 13 else 11) + minor % 2 / 50]), f"{first}/1.{minor}")
            result = self.json("trend", f"{first}/{{version}}", "--metric", "duration")
            self.assertEqual([change["levels"] for change in result["changes"]], [{"version": "1.13"}])

    def test_names_without_a_clock_are_warned_of(self):
        self.builds([10] * 8, lambda build: f"v{build}")
        self.warned(self.json("trend", "ci/{build}.csv"), "assumed-order")
