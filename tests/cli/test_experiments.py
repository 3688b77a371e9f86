"""Describing an experiment: factors, values and marks, on synthetic logs whose answers follow from their making."""

import csv
import gzip
import io

from support import FIXTURES, Case, native, perf_block, perf_csv


def intervals(*items):
    """perf stat -I 1000: a number is a second at that many GB/s, and a text is a line of the program's."""
    text, second = "", 0
    for item in items:
        second += not isinstance(item, str)
        text += (
            item + "\n"
            if isinstance(item, str)
            else perf_csv([(second, item * 10**9 // 64, "", "unc_m_cas_count.all")])
        )
    return text


class Experiment(Case):
    def cells(self, *arguments, metric="bandwidth", key="mean"):
        self.result = self.json("table", *arguments)
        return {
            ",".join(cell["levels"].values()): cell["metrics"].get(metric, {}).get(key) for cell in self.result["cells"]
        }

    def rates(self, *arguments):
        return {levels: round(mean / 1e9, 6) for levels, mean in self.cells(*arguments).items()}

    def logs(self, **rates):
        for name, rate in rates.items():
            self.write(native([rate] * 4), name.replace("__", "/") + ".csv")


class Paths(Experiment):
    def test_fields_are_factors_and_stars_are_repeats(self):
        self.logs(old__t16_a=3, old__t16_b=5, old__t2_a=1, new__t2_a=2)
        self.assertEqual(
            list(self.rates("{system}/t{threads}_*.csv").items()), [("new,2", 2), ("old,2", 1), ("old,16", 4)]
        )
        self.assertEqual(
            self.result["factors"],
            [
                {"name": "system", "numeric": False, "levels": ["new", "old"]},
                {"name": "threads", "numeric": True, "levels": ["2", "16"]},
            ],
        )

    def test_a_field_is_as_short_as_it_can_be_but_never_half_a_number(self):
        self.logs(t16_x_r_r_1=1)
        self.assertEqual(list(self.rates("t{threads}*")), ["16"])
        self.assertEqual(list(self.rates("{bench}_r_*")), ["t16_x"])
        self.assertEqual(list(self.rates("*_{last}.csv")), ["1"])

    def test_a_name_that_stands_twice_matches_the_same_text(self):
        self.logs(a__a=1, a__b=9, b__b=2)
        self.assertEqual(self.rates("{bench}/{bench}.csv"), {"a": 1, "b": 2})

    def test_sizes_sort_as_numbers_and_stay_text(self):
        self.logs(s1GiB=4, s4K=2, s064B=1, s1M=3)
        self.assertEqual(list(self.rates("s{size}.csv")), ["064B", "4K", "1M", "1GiB"])

    def test_folders_named_like_levels_are_entered(self):
        self.write(native([1] * 4), "out/threads=8/kind=a%2Fb/run1.csv")
        self.write(native([3] * 4), "out/threads=10/kind=50%/run1.csv")
        self.write("notes", "out/README")
        self.assertEqual(self.rates("out"), {"8,a/b": 1, "10,50%": 3})
        self.codes(self.result)
        self.assertEqual(self.rates("out/threads=8", "out/threads=10"), {"8,a/b": 1, "10,50%": 3})
        self.refused("threads varies", "runs", "out/*/*/run1.csv")
        self.refused("threads varies", "runs", *sorted(self.folder.glob("out/*/*/run1.csv")))

    def test_labels_and_folders_are_groups_and_plain_files_are_repeats(self):
        self.logs(z__1=1, a__1=3)
        self.assertEqual(list(self.rates("z", "a").items()), [("z", 1), ("a", 3)])
        self.assertEqual(self.rates("one=z", "one=a"), {"one": 2})
        self.assertEqual(self.rates("z/1.csv", "a/1.csv"), {"": 2})

    def test_a_real_name_wins_over_braces_and_the_at_sign(self):
        self.write(native([1] * 4), "{a}.csv")
        self.write(native([2] * 4), "@b.csv")
        self.assertEqual(self.rates("{a}.csv", "@b.csv"), {"": 1.5})

    def test_where_orders_and_opens_nothing_else(self):
        self.logs(s4K=1, s64K=2, s1M=3)
        self.write(gzip.compress(b"x" * 999)[:20], "s2M.csv")
        self.assertEqual(list(self.rates("s{size}.csv", "--where", "size=64K,4096")), ["64K", "4K"])
        self.assertEqual(list(self.rates("s{size}.csv", "--where", "size<=1M", "--where", "size!=4K")), ["64K", "1M"])

    def test_different_things_are_not_averaged_unless_pooled(self):
        self.logs(a_1=1, b_1=3, a_2=5, b_2=7)
        for command in (("table", "--rows", "n"), ("runs",), ("compare",)):
            self.refused("varies .*--rows.*--where.*--pool", *command, "{system}_{n}.csv")
        self.assertEqual(self.rates("{system}_{n}.csv", "--rows", "n", "--pool", "system"), {"1": 2, "2": 6})
        result = self.json("compare", "{system}_{n}.csv", "--pool", "n", "--baseline", "system=b")
        self.near(result["comparisons"][0]["metrics"]["bandwidth"]["ratio"], (5 / 21) ** 0.5)

    def test_join_lays_parts_end_to_end(self):
        self.write(native([10] * 3), "x_1.csv")
        self.write(native([2]), "x_2.csv")
        self.assertEqual(self.rates("{bench}_*.csv", "--join"), {"x": 8})
        self.assertEqual(self.cells("{bench}_*.csv", "--join", metric="duration"), {"x": 4})

    def test_many_files_give_whole_cells(self):
        for run in range(420):
            self.write(native([run % 3 + 1 + run // 3 % 2] * 2), f"{run}-{run % 3}.csv")
        self.assertEqual(self.cells("*-{k}.csv", key="n"), {"0": 140, "1": 140, "2": 140})
        self.assertEqual(self.rates("*-{k}.csv"), {"0": 1.5, "1": 2.5, "2": 3.5})

    def test_bad_input_is_named_with_what_there_is(self):
        self.logs(out__a_1=1, out__b_1=3)
        logs = "out/{system}_{n}.csv"
        self.refused("no file matches; out holds a_1.csv, b_1.csv", "table", "out/t{n}.csv")
        for flag, text in (("--rows", "sys"), ("--cols", "sys"), ("--pool", "sys"), ("--where", "sys=a")):
            self.refused("no factor 'sys'; choose from system, n", "table", logs, flag, text)
        for flag in ("--where", "--baseline"):
            self.refused("system has no level 'c'; its levels are a, b", "table", logs, flag, "system=c")
        self.refused(r"--value 'a=\(x'", "table", logs, "--value", "a=(x")
        self.refused("has no group", "table", logs, "--factor", "a=x")
        self.refused("has that name", "table", logs, "--value", "duration=(x)")
        self.warned(self.json("table", logs, "--label", "zz=Z"), "unused-label", "zz")

    def test_recipe(self):
        self.logs(a=1, b=2)
        self.write("\ufeff# a figure\r\ntable\r\n{name}.csv\r\n\r\n--metric 'twice=2 * bandwidth'\r\n@more\r\n", "args")
        self.write("--where\nname=b\n", "more")
        self.near(self.json("@args")["cells"][0]["metrics"]["twice"]["mean"], 4e9)
        self.refused("one of the inputs", "export", "{name}.csv", "@more", "--as", "csv", "-o", "more")
        self.refused("names itself", "table", "@" + self.write("@loop\n", "loop"))


class Text(Experiment):
    VALUE = ("--value", r"score=score (\S+)", "--factor", r"threads=-t (\d+)")

    def scores(self, *runs):
        self.write("".join(runs))
        return self.cells("log", *self.VALUE, metric="score")

    def test_lines_before_or_after_their_rows(self):
        runs = [("toy -t 1\n", intervals(1, 1), "score 10\n"), ("toy -t 2\n", intervals(2, 2), "score 20\n")]
        for order in (1, -1):
            self.assertEqual(self.scores(*(line for run in runs for line in run[::order])), {"1": 10, "2": 20})
            self.codes(self.result)

    def test_the_title_of_perf_and_gzip(self):
        text = "".join(f"score {n}0\n" + perf_block([f"{n}00 cycles"], subject=f"'toy -t {n}'") for n in (1, 2))
        self.write(gzip.compress(text.encode()), "log.gz")
        self.assertEqual(self.cells("log.gz", *self.VALUE, metric="score"), {"1": 10, "2": 20})

    def test_a_run_without_a_match_shifts_no_other(self):
        runs = [intervals(n, f"-t {n}", n) for n in (1, 2, 3)]
        self.assertEqual(self.scores("score 1\n", runs[0], runs[1], "score 3\n", runs[2]), {"1": 1, "2": None, "3": 3})
        self.warned(self.result, "no-match", "score")
        self.assertEqual(self.scores(runs[0], "score 1\n", runs[1], runs[2], "score 3\n"), {"1": 1, "2": None, "3": 3})
        self.warned(self.result, "ambiguous-match", "follow")

    def test_an_interrupted_last_run_shifts_no_other(self):
        whole = intervals(1, 1, 1, "threads 1") + intervals(2, 2, 2, "threads 2")
        flags = "--factor", r"threads=threads (\d)", "--where", "threads=1,2"
        self.assertEqual(self.rates(self.write(whole + intervals(4, 4)), *flags), {"1": 1, "2": 2})
        self.warned(self.result, "ambiguous-match", "seems cut short")
        self.rates(self.write(whole + intervals(4, 4, 4)), *flags)
        self.warned(self.result, "ambiguous-match", "every match is off by one")

    def test_clock_times_minutes_and_numbers_with_a_tail(self):
        for text, unit, expected in (
            ("1:23.45", "", 83.45),
            ("1:02:03", " [ms]", 3723),
            ("1.5m", " [ms]", 90),
            ("5m", "", None),
            ("1_000", "", None),
            ("0x10", "", None),
        ):
            self.write(intervals(1, 1, f"took {text}"))
            with self.subTest(text=text):
                value = self.cells("log", "--value", f"took{unit}=took (.*)", metric="took")[""]
                self.near(value, expected) if expected else self.assertIsNone(value)

    def test_matches_that_disagree(self):
        runs = intervals(1, "-t 1", "score 1", "score 2", 1), intervals(2, "-t 2", "score 5", "score 5.0", 2)
        self.assertEqual(self.scores(*runs), {"1": None, "2": 5})
        self.warned(self.result, "ambiguous-match", "disagree")
        self.refused("disagree", "table", "log", *self.VALUE, "--strict")

    def test_units_and_spellings(self):
        self.write(intervals(1, "a 2.5 b 1,234.5 c 4.47k d 220MB e 12. f 7ms", 1))
        values = ["a [ms]=a (\\S+)", "b [Mops]=b (\\S+)", "c=c (\\S+)", "d=d (\\S+)", "e=e (\\S+)", "f [B]=f (\\S+)"]
        run = self.summary(self.folder / "log", *(word for value in values for word in ("--value", value)))
        self.means(run, {"a": 0.0025, "b": 1234.5, "c": 4470, "d": 220e6, "e": 12, "f": None})
        self.assertEqual([run["metrics"][name]["unit"] for name in "abcd"], ["s", "Mops", "1", "B"])

    def test_the_other_side_may_be_text(self):
        for name, rate in (("a-1", 1), ("a-2", 2), ("a-4", 4), ("b-1", 8)):
            self.write(native([rate] * 2), name + ".csv")
        for name, score in (("a-1", 10), ("a-3", 99), ("a-4", 40), ("b-1", 20), ("c-1", 99)):
            self.write(f"score {score}\n", name + ".txt")
        flags = "--value", r"score [1/s]=score (\d+)", "--metric", "cost=bandwidth/score"
        self.assertEqual(self.cells("{system}-*.csv+{system}-*.txt", *flags, metric="cost"), {"a": 1e8, "b": 4e8})
        self.assertEqual(self.result["cells"][0]["metrics"]["cost"]["unit"], "B")
        for lone in ("a-2.csv", "a-3.txt", "c-1.txt"):
            self.warned(self.result, "no-partner", lone)

    def test_an_output_beside_its_log(self):
        self.write(native([1] * 2), "out/n=1/run1.csv")
        self.write("score 7\n", "out/n=1/run1.output")
        self.assertEqual(self.cells("out", "--value", r"score=score (\d+)", metric="score"), {"1": 7})
        self.codes(self.result)

    def test_every_format_has_text_around_its_rows(self):
        for fixture in sorted(FIXTURES.iterdir()):
            with self.subTest(fixture=fixture.name):
                name = self.write(b"score 7\n" + fixture.read_bytes())
                runs = self.json("summary", name, "--value", r"score=score (\d+)")["runs"]
                self.assertEqual(runs[0]["metrics"]["score"]["mean"], 7)

    def test_a_group_that_leaves_out_a_part_of_its_number(self):
        for text, unit, expected in (
            ("1.5e-03", "", 0.0015),
            ("4.4k", "", 4400),
            ("81.6 us", "ms", 81.6e-6),
            ("81.6ms", "ms", 0.0816),
            ("1.20GB", "", 1.2),
            ("12 Mops", "Mops", 12),
            ("3.5, and more", "", 3.5),
            ("7 msgs", "", 7),
            ("1,234", "", None),
        ):
            with self.subTest(text=text):
                log = self.write(f"got {text}\n" + native([1]))
                result = self.json("table", log, "--value", (f"v [{unit}]" if unit else "v") + r"=got ([\d.]+)")
                if expected is None:
                    self.warned(result, "ambiguous-match", "leaves out a number's further digits")
                else:
                    self.near(result["cells"][0]["metrics"]["v"]["mean"], expected)
                    self.codes(result)

    def test_bytes_under_a_heading_that_says_per_second(self):
        log = self.write("Transfer/sec: 1.20GB\n" + native([1]))
        result = self.json("table", log, "--value", r"rate [MB/s]=sec: (\S+)")
        self.near(result["cells"][0]["metrics"]["rate"]["mean"], 1.2e9)

    def test_a_formula_keeps_a_unit_that_no_dimension_tells(self):
        log = self.write("got 50\n" + native([1]))
        for formula, unit in (("bandwidth/v", "B/s per Mops"), ("2*v", "Mops"), ("v/v", "1")):
            result = self.json("table", log, "--value", r"v [Mops]=got (\d+)", "--metric", "m=" + formula)
            self.assertEqual(result["cells"][0]["metrics"]["m"]["unit"], unit)
        self.warned(
            self.json("table", log, "--metric", "gb=bandwidth/1e9"), "counter-meaning", "still taken to be in B/s"
        )


class Marks(Experiment):
    MARKS = ("--mark", "load=loading", "--mark", "find=finding", "--mark", "=done")
    LOG = intervals(50, "loading", 50, 9, 2, 2, 9, "finding", 50, 1, 4, 1, "done", 50, 50)

    def test_the_sample_with_the_line_is_of_no_phase(self):
        self.write(self.LOG)
        self.assertEqual(list(self.rates("log", *self.MARKS).items()), [("load", 5.5), ("find", 2)])
        self.assertEqual(self.rates("log", *self.MARKS, "--trim", "1s"), {"load": 2, "find": 4})
        self.assertEqual(self.rates("log", *self.MARKS, "--trim", "1.5"), {"load": 2})
        self.warned(self.result, "short-phase", "find")
        phases = self.summary(self.folder / "log", *self.MARKS)["phases"]
        self.assertEqual(
            [(p["name"], p["start_s"], p["end_s"]) for p in phases if p["name"]], [("load", 2, 6), ("find", 7, 10)]
        )

    def test_a_phase_that_recurs_is_one_row(self):
        self.write(intervals("loading", 50, 1, "finding", 50, 7, "loading", 50, 4, 4))
        self.assertEqual(self.rates("log", *self.MARKS), {"load": 3, "find": 7})
        self.assertEqual(self.cells("log", *self.MARKS, metric="duration"), {"load": 3, "find": 1})

    def test_between_the_rows_of_other_formats(self):
        rates = [50, "loading", 50, 2, 4, "done", 50]
        rows = iter(range(1, 9))
        csv_log = "Date,Time,Read,Write,Memory\n" + "".join(
            f"{x}\n" if isinstance(x, str) else f"2026-03-02,09:00:0{next(rows)}.500,{x}000,0,{x}000\n" for x in rates
        )
        box = "|-- System Read Throughput(MB/s): {0}000 --|\n|-- System Write Throughput(MB/s): 0 --|\n"
        box += "|-- System Memory Throughput(MB/s): {0}000 --|\n"
        text_log = "".join(f"{x}\n" if isinstance(x, str) else box.format(x) for x in rates)
        for log in (csv_log, text_log):
            self.assertEqual(self.rates(self.write(log), *self.MARKS), {"load": 3})

    def test_trim_without_marks_and_a_native_log_s_own(self):
        self.write("time [s],memory.total [GB],mark\n1,9,a\n2,1,\n3,3,b\n4,7,\n")
        self.assertEqual(self.rates("log", "--trim", "1"), {"": 2})
        self.assertEqual(self.rates("log", "--rows", "phase"), {"a": 5, "b": 5})
        self.refused("leaves nothing", "table", "log", "--trim", "2")

    def test_export_keeps_factors_values_and_marks(self):
        self.write(self.LOG + "score 12\n", '=a,"b.log')
        flags = "{system}.log", *self.MARKS, "--value", r"score [ms]=score (\d+)", "--trim", "0.5"
        self.call("export", *flags, "--as", "native", "-o", "both.csv")
        self.assertEqual(self.json("table", "both.csv", "--rows", "phase")["cells"][0]["levels"]["system"], '=a,"b')
        self.assertEqual(list(self.rates("both.csv", "--rows", "phase").values()), [round(13 / 3, 6), 2.5])
        self.assertEqual(set(self.cells("both.csv", metric="score").values()), {0.012})
        rows = list(csv.DictReader(io.StringIO(self.call("export", *flags[:-2], "--as", "csv").stdout)))
        self.assertEqual({row["system"] for row in rows}, {"'=a,\"b"})
        self.assertEqual([float(r["value"]) for r in rows if r["phase"] == "find"], [1e9, 4e9, 1e9])
        self.assertEqual([(r["value"], r["unit"]) for r in rows if r["metric"] == "score"], [("0.012", "s")])

    def test_format_2_opens(self):
        log = FIXTURES / "native-2.csv"
        self.assertEqual(self.rates(log, "--rows", "phase"), {'new, "tuned",4K,load': 4, 'new, "tuned",4K,solve': 8})
        self.means(self.summary(log), {"requests": 5000, "latency": 0.0025})


class Formulas(Experiment):
    LOG = "time [s],a_0,a_1,b,time.cpu [s]\n1,1,10,20,1\n2,2,20,0,1\n3,3,30,20,1\n4,4,40,0,4\nops 5\n"

    def value(self, formula):
        flags = "--value", r"ops=ops (\d+)", "--metric", "x=" + formula
        return self.cells(self.write(self.LOG), *flags, metric="x")[""]

    def test_functions_and_a_run_s_own_figures(self):
        for formula, expected in {
            'sum("A_*")': 110,
            'sum("a_*")/time': 27.5,
            "max(a_1,b)": 110,
            "min(a_1, b, a_0 * 100)": 30,
            "max(b - a_1, 0)": 10,
            "p95(cpu)": 4,
            "median(cpu)/min(cpu)": 1,
            "b/p50(cpu)": 40,
            "b/ops": 8,
            "ops/b/time": 5 / 40 / 4,
            "ops/duration": 1.25,
            "b*duration": 160,
            "duration - 1s": 3,
            "max(ops, 7)": 7,
        }.items():
            with self.subTest(formula=formula):
                self.near(self.value(formula), expected)

    def test_refusals(self):
        log = self.write(self.LOG)
        self.refused("no function", "table", log, "--metric", "x=log(b)")
        self.refused("an event that matches", "table", log, "--metric", 'x=sum("z*")')
        self.refused("another unit", "table", log, "--metric", 'x=sum("*")')

    def test_the_last_definition_that_a_log_can_fill(self):
        self.write("time [s],p,q\n1,1,2\n", "both.csv")
        self.write("time [s],p\n1,3\n", "one.csv")
        self.write(native([4]), "usual.csv")
        flags = "--metric", "bandwidth=p*1GB/time", "--metric", "bandwidth=q*1GB/time"
        self.assertEqual(self.rates("{way}.csv", *flags), {"both": 2, "one": 3, "usual": 4})
        self.warned(self.result, "counter-meaning", "built-in")
        self.refused("needs typo", "table", "usual.csv", "--metric", "bandwidth=typo/time")


class Table(Experiment):
    LOGS = "{system}-{bench}-*.csv", "--rows", "bench", "--cols", "system", "--metric", "bandwidth"

    def setUp(self):
        super().setUp()
        runs = {"old-a&b": (10, 11, 12), "new-a&b": (20, 23, 24), "old-c_1": (5, 5.1, 5.3), "new-c_1": (5, 5.2, 5.3)}
        for name, rates in {**runs, "new-d": (1, 2)}.items():
            for run, rate in enumerate(rates):
                self.write(native([rate] * 2), f"{name}-{run}.csv")

    def text(self, form, *flags):
        return self.call("table", *self.LOGS, "--baseline", "system=old", "--format", form, *flags).stdout

    def test_against_scipy(self):
        result = self.json("table", *self.LOGS, "--baseline", "system=old")
        first, second, alone = (cell["metrics"]["bandwidth"] for cell in result["cells"][:3])
        for value, expected in zip(
            [
                *first["ci95"],
                first["ratio"],
                *first["ratio_ci95"],
                first["p"],
                first["p_adjusted"],
                second["p_adjusted"],
            ],
            [1.7162188e10, 2.7504478e10, 2.0298551, 1.6425755, 2.508446, 0.00075331952, 0.001506639, 0.80253377],
        ):
            self.near(value, expected, 1e-6)
        self.assertEqual([first["significant"], second["significant"], alone["ratio"]], [True, False, None])
        self.warned(result, "missing-cell", "no baseline")
        (mean,) = result["geomeans"]
        self.assertEqual((mean["levels"], mean["metrics"]["bandwidth"]["n"]), ({"system": "new"}, 2))
        self.near(mean["metrics"]["bandwidth"]["ratio"], (20 * 23 * 24 / 1320 * 5.2 / 5.1) ** (1 / 6))

    def test_each_format(self):
        self.assertRegex(self.text("text"), r"a&b +22\.3 ± 5\.2 +11\.0 ± 2\.5 +2\.03\* \[1\.64, 2\.51\]")
        self.assertRegex(self.text("text"), r"Geometric mean of 2 +1\.43 ")
        self.assertIn("| a&amp;b | 22.3 ± 5.2 |", self.text("markdown"))
        self.assertIn("| Bandwidth (GB/s): Ours |", self.text("markdown", "--label", "new=Ours"))
        latex = self.text("latex", "--label", "bandwidth=DRAM 100%")
        self.assertEqual(latex.count(r"\begin{tabular}"), 1)
        for part in (r"\multicolumn{2}{c}{DRAM 100\% (GB/s)}", r"a\&b & 22.3 $\pm$ 5.2", r"c\_1 & ", "2.03$^{*}$"):
            self.assertIn(part, latex)
        rows = list(csv.DictReader(io.StringIO(self.text("csv"))))
        self.assertEqual(
            [(r["system"], r["bench"], r["n"]) for r in rows][1:3], [("new", "c_1", "3"), ("new", "d", "2")]
        )
        self.near(float(rows[0]["mean"]), 67e9 / 3)
        self.assertIn("new,bandwidth,2,1.429", self.text("csv", "--table", "geomeans"))

    def test_names_that_clash_wide_intervals_and_flags_that_do_nothing(self):
        for level in 1, 2:
            for run, rate in enumerate((1, 2, 30)):
                self.write(native([rate * level] * 2), f"n{level}-{run}.csv")
        logs = "n{n}-*.csv"
        self.assertRegex(self.call("table", logs, "--format", "csv").stdout, "^factor.n,metric,unit,n,")
        # SciPy gives 11 ± 40.89.
        self.assertIn("11 [0, 52]", self.call("table", logs).stdout)
        self.assertRegex(self.call("summary", logs, "--format", "markdown").stdout, r"\| n2-0.csv \| 2 \|")
        result = self.json("table", logs, "--where", "n=1", "--label", "2=Two", "--label", "3=Three")
        self.warned(result, "unused-label", "called 3;")
        self.warned(self.json("table", logs, "--baseline", "n=1", "--baseline=n=2"), "unused-flag", "--baseline")
        self.refused("leave out --pool n", "table", logs, "--pool", "n", "--cols", "n")

    def test_summary_of_many_runs_is_one_table(self):
        for form, sign in (("latex", r"\toprule"), ("markdown", "| --- | --- |")):
            for flags in ((), ("--table", "metrics")):
                text = self.call("summary", "new-d-*.csv", "--format", form, *flags).stdout
                self.assertEqual((text.count(sign), "new-d-0.csv" in text, "new-d-1.csv" in text), (1, True, True))


class Sweeps(Experiment):
    def test_any_factor_metric_and_a_speed_up_from_a_value(self):
        for fill, rate, ops in ((10, 1, 100), (50, 4, 300), (90, 9, 305)):
            self.write(intervals(rate, f"ops {ops}", rate), f"fill{fill}.txt")
        logs = "fill{fill}.txt", "--value", r"ops=ops (\d+)"
        result = self.json("scaling", *logs)
        self.assertEqual((result["factor"], result["saturates_at"], result["fixed_time"]), ("fill", None, True))
        self.assertNotIn("thread", self.call("scaling", *logs).stdout)
        for flags, knee in ((("--metric", "ops"), 50), (("--speedup", "ops"), None)):
            result = self.json("scaling", *logs, *flags)
            self.assertEqual(([p["speedup"] for p in result["points"]], result["saturates_at"]), ([1, 3, 3.05], knee))
            self.codes(result)

    def test_a_time_per_operation_and_trimmed_runs(self):
        for threads in 1, 2, 4:
            self.write(intervals(*[threads] * (24 // threads), f"{800 // threads} ns/op"), f"t{threads}.csv")
        for flags, speedup in (
            (["--value", r"cost [ns/op]=(\d+) ns/op", "--metric", "cost"], 4),
            ([], 4),
            (["--trim", "2s"], None),
        ):
            self.assertEqual(self.json("scaling", "t{threads}.csv", *flags)["points"][2]["speedup"], speedup)
        self.refused("--trim", "table", "t{threads}.csv", "--trim", "2s", "--pass-if", "duration<21s")
