"""LIKWID's regions and ranks, the charts that break a run down, and tables for a paper's column."""
import csv
import re
import subprocess

from support import EXAMPLES, SYNTHETIC, Case, native, perf_block

REGIONS = [SYNTHETIC / "regions.csv", "--factor", r"threads=threads: (\d+)"]


def region(name, seconds, megabytes, columns=("HWThread 0", "HWThread 1"), cycles=1000):
    """Two threads of these lengths. The first has counted its socket's traffic."""
    cpus = ",".join(columns)
    return (
        f"TABLE,Region {name},Group 1 Raw,MEM,1\nEvent,Counter,{cpus}\nINSTR_RETIRED_ANY,FIXC0,300,300\n"
        f"CPU_CLK_UNHALTED_CORE,FIXC1,{cycles},{cycles}\nTABLE,Region {name},Group 1 Metric,MEM,2\nMetric,{cpus}\n"
        f"Runtime (RDTSC) [s],{seconds[0]},{seconds[1]}\nMemory bandwidth [MBytes/s],{megabytes / seconds[0]},0\n"
    )


class Likwid(Case):
    def test_ranks_on_two_hosts(self):
        text = (
            "Region: solve\nGroup: 1\n| Event | Counter | a1:0:0 | a2:1:0 |\n| Region calls | CTR | 1 | 1 |\n"
            "| INSTR_RETIRED_ANY | FIXC0 | 100 | 500 |\n| CPU_CLK_UNHALTED_CORE | FIXC1 | 400 | 400 |\n\n"
            "| Metric | a1:0:0 | a2:1:0 |\n| Runtime (RDTSC) [s] | 2.0 | 2.0 |\n"
            "| Memory bandwidth [MBytes/s] | 3000 | 5000 |\n"
        )
        run = self.summary(text, "--by", "core")
        self.means(run, {"bandwidth": 8e9, "ipc": 0.75, "ipc@core1": 1.25})
        self.assertEqual(run["levels"], {"region": "solve"})
        self.warned(run, "counter-meaning", "2 hosts")

    def test_every_region_takes_what_its_invocation_printed(self):
        text = "".join(f"n: {n}\nscore {n}0\n" + region("a", (n, n), 1) + region("b", (2, 2), n) for n in (1, 3))
        cells = self.json("table", self.write(text), "--factor", r"n=n: (\d)", "--value", r"s=score (\d+)")["cells"]
        found = {(cell["levels"]["region"], cell["levels"]["n"], cell["metrics"]["s"]["mean"]) for cell in cells}
        self.assertEqual(found, {("a", "1", 10), ("b", "1", 10), ("a", "3", 30), ("b", "3", 30)})

    def test_regions_add_up(self):
        text = region("a", (1, 1), 100) + region("b", (3, 3), 700) + region("c", (9, 9), 1)
        self.means(self.summary(text, "--where", "region=a,b", "--join"), {"duration": 4, "bandwidth": 200e6})

    def test_rates_are_as_printed_and_totals_as_counted(self):
        text = region("a", (1, 4), 60, cycles=10**9) + "DP [MFLOP/s],40,10\nEnergy [J],50,0\n"
        self.call("export", self.write(text), "--as", "native", "-o", "again.csv")
        names = ["bandwidth", "memory.total", "Memory bandwidth", "flops", "intensity", "power.package", "ipc"]
        flags = [word for name in names for word in ("--metric", name)]
        for log in ("log", "again.csv"):
            run = self.summary(self.folder / log, *flags)
            self.means(run, {"bandwidth": 60e6, "Memory bandwidth": 60e6, "flops": 50e6, "power.package": 50})
            self.means(run, {"intensity": 50 / 60, "ipc": 3e-7})
            for name, total in zip(names, (60e6, 60e6, 60e6, 80e6, None, 50)):
                if total:
                    self.near(run["metrics"][name]["total"], total)
        self.warned(self.summary(text), "counter-meaning", "only while one of its threads")
        self.assertIn("counted for only 25% of the run", self.call("explain", "bandwidth", "log").stdout)

    def test_each_socket_counts_for_its_own_time(self):
        text = (
            "Group 1: MEM\n| Event | Counter | Core 0 | Core 1 | Core 2 |\n| CAS_COUNT_RD | MBOX0C0 | 100 | 0 | 600 |\n"
            "| CAS_COUNT_WR | MBOX0C1 | 100 | 0 | 200 |\n"
            "| Metric | Core 0 | Core 1 | Core 2 |\n| Runtime (RDTSC) [s] | 1 | 4 | 2 |\n"
        )
        run = self.summary(text, "--by", "socket")
        self.means(run, {"bandwidth": 600 * 64, "bandwidth@socket0": 200 * 64, "bandwidth@socket1": 400 * 64})
        self.near(run["metrics"]["bandwidth"]["total"], 1000 * 64)

    def test_regions_of_unequal_threads_add_up(self):
        run = self.summary(region("a", (1, 4), 60) + region("b", (2, 2), 30), "--join")
        self.means(run, {"duration": 6, "bandwidth": (60e6 * 4 + 15e6 * 2) / 6})
        self.near(run["metrics"]["bandwidth"]["total"], 90e6)
        self.assertNotIn("different events", str(run["warnings"]))

    def test_repeats_with_unequal_threads_are_warned_of_once(self):
        log = self.write("".join(region("a", (1, longest), 60) for longest in (1, 1.6, 1.7)))
        warnings = self.call("table", log).stderr
        self.assertEqual(warnings.count("only while one of its threads"), 1)
        self.assertNotIn("different events", warnings)

    def test_a_thread_that_never_entered_a_region(self):
        run = self.summary(region("a", (2, 0), 60))
        self.means(run, {"bandwidth": 30e6})
        self.assertNotIn("only while", str(run["warnings"]))

    def test_a_markers_own_counts_give_no_verdict(self):
        run = self.summary(region("a", (1e-7, 1e-7), 0.01, cycles=9000), "--peak", "100GB/s")
        self.assertEqual([run["verdict"][key] for key in ("kind", "bottleneck")], ["unknown", "unknown"])
        self.warned(run, "counter-meaning", "too short")


class Formulas(Case):
    def test_passes_fill_one_formula(self):
        self.write(perf_block(["4000  instructions"], 2), "a")
        self.write(perf_block(["100  branch-misses"], 2.5), "b")
        self.call("export", "a+b", "--as", "native", "-o", "both.csv")
        for logs in ("a+b", "both.csv"):
            run = self.json("summary", logs, "--metric", "branch_mpki", "--metric", "r=instructions/time")["runs"][0]
            self.means(run, {"branch_mpki": 25, "r": 2000})
            self.warned(run, "separate-passes")

    def test_a_factor_and_a_peak_per_level(self):
        for ranks in (2, 4):
            self.write(native([12, 12]), f"r{ranks}")
        line = "table", "r{ranks}", "--metric", "each=bandwidth/ranks", "--metric", "utilisation"
        result = self.json(*line, "--peak", "48GB/s", "--peak", "ranks=2=24GB/s", "--peak", "8=1GB/s")
        for cell, each, share in zip(result["cells"], (6e9, 3e9), (0.5, 0.25)):
            self.means(cell, {"each": each, "utilisation": share})
        self.warned(result, "doubtful-peak", "no run has the level 8")

    def test_a_plain_name_on_a_hybrid_cpu(self):
        rows = [
            "300  cpu_core/L1-dcache-loads/", "100  cpu_atom/L1-dcache-loads/", "8  cpu_core/odd/", "2  cpu_atom/odd/"
        ]
        run = self.summary(perf_block(rows, subject="'system wide'"), "--metric", "r=L1-dcache-loads/odd")
        self.means(run, {"r": 40})

    def test_a_row_per_run(self):
        for command in ("summary", "table"):
            rows = list(
                csv.DictReader(self.call(command, *REGIONS, "--table", "runs", "--format", "csv").stdout.splitlines())
            )
            self.assertEqual((len(rows), rows[4]["region"], rows[4]["threads"]), (16, "triad", "2"))
            self.near(float(rows[4]["intensity"]), 0.083, 0.001)


class Charts(Case):
    def plot(self, *arguments):
        result = self.json("plot", *arguments, "-o", "a.svg")
        self.svg = (self.folder / "a.svg").read_text()
        self.texts = re.findall(r">([^<]+)</text>", self.svg)
        return result

    def runs(self, *rows):
        """Each row is (factors, seconds)."""
        return self.write("".join(
            "# bwlens log 2\n" + "".join(f"# factor: {factor}\n" for factor in factors.split())
            + f"time [s],instructions\n{seconds},1\n"
            for factors, seconds in rows
        ))

    def test_a_stack_gathers_small_parts(self):
        log = self.runs(*((f"part=p{n}", n) for n in range(1, 10)))
        result = self.plot("bar", log, "--stack", "part", "--share", "--annotate")
        self.near(result["cells"][8]["metrics"]["duration"]["share"], 9 / 45)
        self.assertLessEqual({"other (3)", "p4", "20.0", "13.3"}, set(self.texts))
        self.assertNotIn("p3", self.texts)

    def test_quartiles(self):
        log = self.runs(*(("k=a", seconds) for seconds in (1, 2, 3, 4, 5, 7)))
        result = self.plot("box", log, "--x", "k")
        self.assertEqual(result["cells"][0]["metrics"]["duration"]["quartiles"], [2.25, 4.75])
        self.assertIn("3.5 [2.3, 4.8]", self.call("table", log, "--median").stdout)

    def test_sorted_names_and_several_factors_in_a_series(self):
        log = self.runs(("k=a p=x q=u", 1), ("k=b p=x q=u", 3), ("k=c p=y q=v", 2))
        self.plot("bar", log, "--x", "k", "--series", "p,q", "--sort")
        self.assertEqual([text for text in self.texts if text in "abc"], ["b", "c", "a"])
        self.assertEqual(self.texts[:4], ["x", "y", "u", "v"])

    def test_a_roofline_names_its_points_and_doubts_those_above_it(self):
        line = "roofline", *REGIONS, "--where", "threads=8", "--annotate", "--hline", "Cores=500GFLOP/s", "--peak"
        self.codes(self.plot(*line, "70GB/s"))
        self.assertLessEqual({"triad", "spmv", "stencil", "dgemm", "70.0 GB/s", "Cores 500 GFLOP/s"}, set(self.texts))
        self.warned(self.plot(*line, "55GB/s"), "doubtful-peak", "1 point lies above the roof, such as triad")

    def test_a_heat_map_of_cells(self):
        self.plot("heatmap", self.runs(("a=1 b=x", 1.5), ("a=2 b=y", 9)), "--x", "a", "--y", "b", "--annotate")
        self.assertLessEqual({"x", "y", "1.50", "9.00"}, set(self.texts))

    def test_a_long_name_breaks_where_its_parts_meet(self):
        names = [f"CalcHourglass{ending}" for ending in ("Elements", "Nodes", "Faces")]
        log = self.runs(*((f"p={name} t={t}", t) for name in names for t in (1, 2)))
        self.plot("line", log, "--x", "t", "--panel", "p", "--grid", 3)
        starts = {text for text in self.texts if text.startswith("Calc")}
        self.assertEqual(starts, {"CalcHourglass"})

    def test_top_down_over_time(self):
        names = ("retiring", "bad-spec", "fe-bound", "be-bound")
        columns = {f"topdown-{name}": [share] * 4 for name, share in zip(names, (40, 10, 20, 30))}
        self.assertIn("over time", self.plot("topdown", self.write(native([1] * 4, **columns)))["caption"])
        self.assertLessEqual({"Retiring", "Back-end bound", "100"}, set(self.texts))
        self.refused("no top-down shares", "plot", "topdown", self.write(native([1])), "-o", "a.svg")

    def test_a_level_of_another_panel_is_no_gap(self):
        log = self.runs(("p=a t=8", 1), ("p=a t=16", 2), ("p=b t=10", 1), ("p=b t=1000", 2))
        self.assertNotIn("gap", self.plot("line", log, "--x", "t", "--panel", "p")["caption"])
        self.assertNotIn("16", self.texts)
        self.plot("line", log, "--x", "t", "--panel", "p", "--free-x", "--vline", "Cores=12")
        self.assertLessEqual({"16", "Cores 12"}, set(self.texts))

    def test_the_median_of_few_samples_has_only_their_values(self):
        for run, step in enumerate((1, 1.03, 1.06, 1.09, 1.12)):
            self.write(native([10, 10, 40, 40, 40], step), f"runs/{run}.csv")
        self.plot("runs", "runs")
        (median,) = re.findall(r'<path d="([^"]*,[^"]*,[^"]*,[^"]*)" stroke="#0072b2"', self.svg)
        self.assertEqual(len(set(re.findall(r",([\d.]+)", median))), 2)

    def test_axes(self):
        log = self.runs(("n=1", 6), ("n=1000000", 7), ("n=1000000000000", 9))
        self.codes(self.plot("line", log, "--logx", "--ylim", "6:9"))
        self.assertEqual([text for text in self.texts if "e+" in text], [])
        self.warned(self.plot("line", log, "--ylim", "7:9"), "figure-room")
        self.refused("1e100", "plot", "line", log, "--metric", "x=duration*1e300", "-o", "a.svg")
        self.assertIn("6.00e-12", self.call("table", log, "--metric", "x=duration/1s*1e-12").stdout)


class Latex(Case):
    def test_every_table_fits_its_column(self):
        sides = SYNTHETIC / "before.txt", SYNTHETIC / "after.txt"
        long_name = "A_benchmark_whose_name_goes_on_and_on_ForAVeryLongWayIndeedWithNoBreak"
        commands = (
            ("summary", SYNTHETIC / "perf.csv", "--events"),
            ("summary", EXAMPLES / "streamer"),
            ("runs", EXAMPLES / "streamer"),
            ("compare", f"{long_name}={sides[0]}", sides[1], "--fail-if", "duration>5%"),
            ("scaling", SYNTHETIC / "threads-{N}.txt"),
            ("trend", SYNTHETIC / "builds.csv"),
            ("explain", "bandwidth", SYNTHETIC / "perf.csv"),
            ("table", *REGIONS, "--rows", "region", "--cols", "threads", "--baseline", "threads=1"),
        )
        for flags, points in ((["--style", "ieee"], 252), (["--style", "usenix"], 240.1), (["--wide"], 515.5)):
            tables = "".join(self.call(*command, *flags, "--format", "latex").stdout for command in commands)
            self.write(
                f"\\documentclass{{article}}\\usepackage{{booktabs}}\\textwidth={points}bp\\parindent=0pt\n"
                f"\\begin{{document}}\n{tables}\\end{{document}}\n",
                "paper.tex",
            )
            done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=self.folder, capture_output=True)
            log = done.stdout.decode(errors="replace")
            self.assertEqual(done.returncode, 0, log[-600:])
            self.assertEqual(re.findall(r"Overfull .hbox.*", log), [])
