import csv
import io
import random
import statistics

from support import EXAMPLES, SYNTHETIC, Case, native, perf_block


def curve(seed, samples=300, gain=1):
    noise = random.Random(seed)
    return [gain * (20 if i < 100 else 50) * noise.gauss(1, 0.02) for i in range(samples)]


def totals(durations, command="'./toy'"):
    return "".join(perf_block([f"{1000 + i}      cycles"], seconds, command) for i, seconds in enumerate(durations))


class Runs(Case):
    def five(self, fourth, **columns):
        for i in range(5):
            others = {name: values[i == 3] for name, values in columns.items()}
            self.write(native(fourth if i == 3 else curve(i), 0.1, **others), f"set/run{i + 1}.csv")
        return self.json("runs", "set")

    def test_the_aggregate(self):
        values = [10.0, 10.4, 9.9, 10.1, 10.2]
        result = self.json("runs", self.write(totals(values)))
        figures, half = result["metrics"]["duration"], 2.7764451052 * statistics.stdev(values) / 5**0.5
        self.assertEqual((result["metric"], figures["n"], figures["median"]), ("duration", 5, 10.1))
        self.near(figures["ci95"][1], statistics.mean(values) + half)
        self.assertFalse(any(run["odd"] for run in result["runs"]))

    def test_a_dip_is_placed_with_what_else_moved(self):
        dipped = [rate * (0.5 if 180 <= i < 210 else 1.07) for i, rate in enumerate(curve(3))]
        result = self.five(dipped, cs=([100] * 300, [5000 if 180 <= i < 210 else 100 for i in range(300)]))
        self.assertEqual([run["odd"] for run in result["runs"]], [False, False, False, True, False])
        (reason,) = result["runs"][3]["reasons"]
        self.assertEqual(reason["kind"], "shape")
        self.near(reason["from_s"], 18, 0.03)
        self.near(reason["to_s"], 21, 0.03)
        self.assertRegex(reason["text"], "Also moved: context switches")

    def test_level_and_drop_odd(self):
        self.assertEqual([r["kind"] for r in self.five(curve(3, gain=0.8))["runs"][3]["reasons"]], ["level"])
        dropped = self.json("runs", "set", "--drop-odd")
        self.assertEqual(dropped["metrics"]["bandwidth"]["n"], 4)
        self.warned(dropped, "dropped-odd")
        self.assertIn("run4.csv", self.call("runs", "set", "--fail-on-odd", status=1).stderr)

    def test_a_crashed_run_spoils_no_other(self):
        result = self.five(curve(3, samples=120))
        self.assertEqual([run["odd"] for run in result["runs"]], [False, False, False, True, False])
        self.assertIn("duration", [reason["kind"] for reason in result["runs"][3]["reasons"]])

    def test_the_disturbed_example(self):
        self.assertEqual(
            [run["name"] for run in self.json("runs", EXAMPLES / "streamer")["runs"] if run["odd"]], ["run4.csv"]
        )

    def test_slow_first_run_and_drift(self):
        self.assertIn("first run is the slowest", self.call("runs", self.write(totals([13, 10, 10.1, 9.9, 10]))).stdout)
        self.assertIn("drifts by +", self.call("runs", self.write(totals([10, 10.2, 10.3, 10.5, 10.6, 10.8]))).stdout)

    def test_runs_that_cannot_be_repeats(self):
        self.warned(self.json("runs", self.write(totals([1, 1.01]) + totals([1], "'./other'"))), "not-repeats", "other")
        result = self.json("runs", self.write(totals([1, 1.01]) + perf_block(["5      instructions", "9      cycles"])))
        self.warned(result, "not-repeats", "different events")
        self.warned(result, "missing-metric", "ipc is missing from 2 of 3")

    def test_runs_that_measure_different_things(self):
        rows = ["1000      cycles", "500      instructions"]
        channels = [f"5      uncore_imc_{i}/cas_count_read/" for i in range(4)]
        for one, other, pattern, *flags in (
            (perf_block(rows), perf_block(rows, subject="'system wide'"), "ipc has the scope process"),
            (perf_block(channels), perf_block(channels[:2]), "4 channels in a, but on 2 in b"),
            ("time [s],foo [B]\n1,5\n", "time [s],foo\n1,5\n", "unit B in a", "--metric", "foo"),
            ("# peak: 20 GB/s\n" + native([5]), "# peak: 200 GB/s\n" + native([5]), "peak of 20.0 GB/s"),
        ):
            for command in ("runs", "compare"):
                result = self.json(command, self.write(one, "a"), self.write(other, "b"), *flags)
                self.warned(result, "unlike-runs", pattern)

    def test_every_command_doubts_a_peak_that_is_passed(self):
        logs = self.write(native([20] * 4), "a"), self.write(native([21] * 4), "b")
        for command in (
            ["runs", *logs],
            ["compare", *logs],
            ["explain", "utilisation", "a"],
            ["scaling", "1=a", "2=b"],
        ):
            self.warned(self.json(*command, "--peak", "10GB/s"), "doubtful-peak", "200%")

    def test_too_few_or_constant(self):
        figures = self.json("runs", self.write(totals([2])))["metrics"]["duration"]
        self.assertEqual((figures["mean"], figures["sd"], figures["ci95"]), (2, None, None))
        self.refused("at least 3 runs", "runs", "log", "--fail-on-odd")
        self.assertEqual(self.json("runs", self.write(totals([2] * 4)))["metrics"]["duration"]["ci95"], [2, 2])

    def test_many_files_keep_their_order(self):
        for i in range(120):
            self.write(native(curve(i, 120), 0.1), f"many/r{i}.csv")
        result = self.json("runs", "many")
        self.assertEqual([run["name"] for run in result["runs"]], [f"r{i}.csv" for i in range(120)])
        self.near(result["runs"][77]["value"], statistics.mean(curve(77, 120)) * 1e9)


class Compare(Case):
    BEFORE, AFTER = [12.1, 12.4, 11.9, 12.2, 12.0], [11.2, 11.5, 11.1, 11.65, 11.3]

    def groups(self, before, after):
        return "a=" + self.write(totals(before), "a"), "b=" + self.write(totals(after), "b")

    def test_welch_on_logarithms(self):
        change = self.json("compare", *self.groups(self.BEFORE, self.AFTER))["comparisons"][0]["metrics"]["duration"]
        self.near(change["ratio"], statistics.geometric_mean(self.AFTER) / statistics.geometric_mean(self.BEFORE))
        self.near(change["p"], 0.00046749068845, 1e-7)
        self.assertTrue(change["significant"])

    def test_no_change_is_not_shown_and_never_the_same(self):
        text = " ".join(self.call("compare", *self.groups(self.BEFORE, [12.3, 11.9, 12.1])).stdout.split())
        self.assertRegex(text, r"no clear change.*would have to be about \d")
        self.assertNotIn("same", text)

    def test_gates(self):
        groups = self.groups(self.BEFORE, self.AFTER)
        for gate, status in (
            ("duration<-5%", 1),
            ("duration<-10%", 0),
            ("duration>1%", 0),
            ("duration<5", 2),
            ("ipc<-1%", 2),
        ):
            self.call("compare", *groups, "--fail-if", gate, status=status)
        self.refused("2 runs a side", "compare", *self.groups([1], [2]), "--fail-if", "duration>1%")
        self.refused("do not vary", "compare", *self.groups([1, 1], [2, 2]), "--fail-if", "duration>1%")

    def test_a_gate_without_its_minus_sign(self):
        self.refused("<-5%", "compare", *self.groups(self.BEFORE, self.AFTER), "--fail-if", "duration<5%")

    def test_a_cropped_duration_is_called_so(self):
        for name, samples in (("a", 100), ("b", 200)):
            self.write("".join(native(curve(seed, samples + seed)) for seed in range(3)), name)
        result = self.json("compare", "a", "b", "--from", "5")
        self.warned(result, "cropped")
        self.assertEqual(result["groups"][0]["metrics"]["duration"]["scope"], "cropped")
        self.refused("--to sets", "compare", "a", "b", "--to", "150", "--fail-if", "duration>5%")

    def test_duration_stands_beside_bandwidth(self):
        result = self.json("compare", SYNTHETIC / "before.txt", SYNTHETIC / "after.txt", "--metric", "bandwidth")
        changes = result["comparisons"][0]["metrics"]
        self.assertEqual(list(changes), ["bandwidth", "duration"])
        self.assertEqual(changes["bandwidth"]["p"], changes["bandwidth"]["p_adjusted"])

    def test_repeat_blocks_say_what_can_be_concluded(self):
        block = (
            " Performance counter stats for 'x' (9 runs):\n\n   5      cycles  ( +- 1.00% )\n\n"
            "   {} +- 0.01 seconds time elapsed  ( +- 1.00% )\n"
        )
        done = self.call("compare", self.write(block.format("1.00"), "a"), self.write(block.format("1.20"), "b"))
        self.assertIn("14.1 standard errors apart", " ".join(done.stdout.split()))
        self.assertIn("last run's in 6.1", done.stderr)

    def test_tables_keep_a_label_as_text(self):
        self.groups(self.BEFORE, self.AFTER)
        groups = ["+1|<b>_50% & \\x=a", "b"]
        rows = list(csv.DictReader(io.StringIO(self.call("compare", *groups, "--format", "csv").stdout)))
        self.assertEqual(rows[0]["group"], "'+1|<b>_50% & \\x")
        self.near(float(rows[1]["mean"]), 11.35)
        self.assertIn(r"+1\|&lt;b&gt;\_50% &amp; \\x", self.call("compare", *groups, "--format", "markdown").stdout)
        latex = self.call("compare", *groups, "--format", "latex").stdout
        self.assertIn(r"+1\textbar{}\textless{}b\textgreater{}\_50\% \& \textbackslash{}x", latex)
        self.assertIn("\\toprule", latex)
        self.assertIn("a-{}-{}-!{}`", self.call("compare", "a---!`=a", "b", "--format", "latex").stdout)


class Scaling(Case):
    def sweep(self, points):
        for threads, (rate, seconds) in points.items():
            self.write(native([rate] * 4, seconds / 4), f"t{threads}-a.csv")
        return self.json("scaling", "t{N}-*.csv", "--peak", "50GB/s")

    def test_where_it_saturates(self):
        result = self.sweep({1: (10, 84), 2: (20, 42), 4: (40, 21), 16: (42, 20)})
        self.assertEqual(
            [(p["x"], p["speedup"], p["utilisation"]) for p in result["points"]],
            [(1, 1, 0.2), (2, 2, 0.4), (4, 4, 0.8), (16, 4.2, 0.84)],
        )
        self.assertEqual(result["saturates_at"], 4)
        self.assertIn("The limit is the memory bus", " ".join(result["answer"]))

    def test_a_plateau_far_below_the_peak_is_not_blamed_on_the_bus(self):
        self.assertIn("look elsewhere", " ".join(self.sweep({1: (5, 80), 2: (10, 40), 4: (10, 40)})["answer"]))

    def test_set_up_does_not_hide_a_full_bus(self):
        for threads, rate in ((1, 20), (2, 45), (4, 45)):
            self.write(native([1] * 30 + [rate] * (900 // rate)), f"t{threads}.csv")
        answer = " ".join(self.json("scaling", "t{N}.csv", "--peak", "50GB/s")["answer"])
        self.assertRegex(answer, "hides a full bus.*40% of the busy time.*90.0%")

    def test_runs_that_are_cut_short_have_no_speed_up(self):
        self.sweep({1: (10, 80), 2: (20, 40), 4: (40, 20)})
        result = self.json("scaling", "t{N}-*.csv", "--to", "30")
        self.assertEqual([point["speedup"] for point in result["points"]], [None] * 3)
        self.codes(result, "cropped")

    def test_a_crashed_run_is_named_or_left_out_of_n(self):
        for threads in (1, 2):
            for i in range(5):
                samples = 40 if (threads, i) == (2, 3) else 300 // threads + i
                self.write(native(curve(i, samples), 0.1), f"t{threads}-{i}.csv")
        self.warned(self.json("scaling", "t{N}-*.csv"), "odd-runs", "1 odd run stays in .t2-3")
        self.assertEqual([point["n"] for point in self.json("scaling", "t{N}-*.csv", "--drop-odd")["points"]], [5, 4])
        self.assertIn("n = 4 to 5", self.json("plot", "scaling", "t{N}-*.csv", "--drop-odd", "-o", "f.svg")["caption"])

    def test_reads_alone_can_show_a_full_bus_but_no_room(self):
        for threads, rate in ((1, 20), (2, 40), (4, 40)):
            self.write(f"time [s],memory.read [GB/s]\n{80 / rate},{rate}\n", f"t{threads}.csv")
        for peak, words in (("50GB/s", "is the memory bus, which reaches 80.0%"), ("200GB/s", "count writes too")):
            self.assertIn(words, " ".join(self.json("scaling", "t{N}.csv", "--peak", peak)["answer"]))
        self.assertRegex(self.json("plot", "scaling", "t{N}.csv", "-o", "f.svg")["caption"], "^Read bandwidth")

    def test_a_point_without_traffic(self):
        self.write(totals([5]), "t4-a.csv")
        self.warned(self.sweep({1: (10, 20), 2: (20, 10)}), "missing-metric", "1 of 3 points")

    def test_fixed_time_runs_are_called_so(self):
        result = self.sweep({1: (10, 60), 2: (20, 60)})
        self.assertEqual((result["saturates_at"], result["fixed_time"]), (None, True))
        self.warned(result, "fixed-time", "means nothing")
