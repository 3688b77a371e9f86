"""Logs and flags that could give a wrong number with no sign of it."""
import csv
import io
import random
import time

from support import SANITISED, Case, native, perf_block, perf_csv


def likwid(counts, metrics, threads=1, calls=1, indent=""):
    """One region. Each row is a label and a figure for each thread; a count's label includes its counter."""
    cpus = "".join(f" HWThread {cpu} |" for cpu in range(threads))
    lines = ["Region work, Group 1: MEM_DP", "| Region Info |" + cpus, "| call count |" + f" {calls} |" * threads]
    for heading, rows in ("Event | Counter", counts), ("Metric", metrics):
        lines.append(f"| {heading} |{cpus}")
        lines += ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "".join(indent + line + "\n" for line in lines)


class Totals(Case):
    def test_a_gap_is_no_zero(self):
        rows = perf_csv((t, 1000, "msec", "task-clock") for t in range(1, 6)).splitlines(keepends=True)
        for gap in 1, 3:
            rows[gap] = f"{gap + 1}.000000000,<not counted>,msec,task-clock,0,0.00,,\n"
        metrics = "--metric", "cpu_time", "--metric", "x=cpu_time/duration"
        result = self.json("table", self.write("".join(rows)), *metrics)
        self.means(result["cells"][0], {"cpu_time": 5, "x": 1})
        self.warned(result, "scaled-total", "3.00 s of 5.00 s")

    def test_a_merged_log_is_not_scaled_beyond_its_own_span(self):
        self.write(native([1] * 10, start="2026-03-02T09:00:00Z"), "long")
        self.write("# start: 2026-03-02T09:00:02Z\ntime [s],instructions\n1,100\n2,100\n", "short")
        self.means(self.json("table", "long+short", "--metric", "instructions")["cells"][0], {"instructions": 200})

    def test_a_cgroup_within_another_counts_once(self):
        for counts, total in ({"a": 10, "a/b/c": 6, "ab": 1}, 11), ({"/": 20, "a": 10}, 20):
            log = "".join(f"1.000000000,{n},,instructions,{name},1000000000,100.00,,\n" for name, n in counts.items())
            result = self.json("table", self.write(log), "--metric", "instructions")
            self.means(result["cells"][0], {"instructions": total})

    def test_a_repeated_event_takes_the_count_of_its_partners_group(self):
        rows = ("branch-misses", 1e6, 40), ("instructions", 1e9, 40), ("cycles", 2e9, 60), ("instructions", 3e9, 60)
        log = "".join(f"{t}.000000000,{n:.0f},,{e},{s}0000000,{s}.00,,\n" for t in range(1, 40) for e, n, s in rows)
        self.means(self.summary(log), {"ipc": 1.5, "branch_mpki": 1})
        self.call("export", "log", "--as", "native", "-o", "copy")
        self.means(self.summary(self.folder / "copy"), {"ipc": 1.5, "branch_mpki": 1})


class Experiments(Case):
    def test_a_unit_that_the_expression_leaves_out(self):
        for old, new, ratio in ("900 ms", "1.2 s", 4 / 3), ("900 kops/s", "1.8 Mops/s", 2), ("900MB", "2.7GB", 3):
            self.write(f"got {old}\n" + native([1]), "old")
            self.write(f"got {new}\n" + native([1]), "new")
            result = self.json("compare", "old", "new", "--value", r"v=got ([\d.]+)", "--metric", "v")
            self.near(result["comparisons"][0]["metrics"]["v"]["ratio"], ratio)
            self.warned(result, "ambiguous-match", "each is converted")

    def test_thousands_and_sizes_in_levels(self):
        for name, levels in {"n": {"500k": 5e5, "1M": 1e6}, "size": {"48K": 49152, "1M": 2**20}}.items():
            for level in levels:
                self.write(native([1]), f"{name}/x={level}/run.csv")
            cells = self.json("table", name, "--metric", "y=x")["cells"]
            self.assertEqual({cell["levels"]["x"]: cell["metrics"]["y"]["mean"] for cell in cells}, levels)

    def test_versions_are_told_by_their_spelling(self):
        for level in "1.8", "1.9", "1.10":
            self.write(native([1]), f"out/v={level}/run.csv")
        for condition, kept in ("v>1.8", ["1.9", "1.10"]), ("v>=1.10", ["1.10"]):
            self.assertEqual([c["levels"]["v"] for c in self.json("table", "out", "--where", condition)["cells"]], kept)

    def test_geometric_means_cover_the_same_rows(self):
        for name, rate in {"x-a": 1, "x-b": 2, "x-c": 3, "y-a": 1, "y-b": 50}.items():
            self.write(native([rate]), name + ".csv")
        flags = "--rows", "bench", "--cols", "build", "--baseline", "build=a", "--metric", "bandwidth"
        result = self.json("table", "{bench}-{build}.csv", *flags)
        self.assertEqual([round(mean["metrics"]["bandwidth"]["ratio"], 9) for mean in result["geomeans"]], [2, 3])
        self.warned(result, "missing-cell", "leave out the row of y")

    def test_a_sweep_in_plain_files_is_doubted(self):
        rng = random.Random(3)
        for name, rates in ("near", (10, 11, 12, 13, 14)), ("flat", (10,) * 5):
            for threads, rate in zip((1, 2, 4, 8, 16), rates):
                for run in 1, 2, 3:
                    self.write(native([rate * rng.gauss(1, 0.01)]), f"{name}/t{threads}-{run}.csv")
        for run in range(1, 9):
            self.write(native([run * 2]), f"wide/run{run}.csv")
        self.warned(self.json("runs", "near"), "not-repeats", "'t1' in t1-1.csv")
        self.warned(self.json("runs", "wide"), "not-repeats", "ranges from")
        self.codes(self.json("runs", "flat"))

    def test_joined_parts_keep_their_time_of_day(self):
        self.write(native([1, 1], step=60, start="2026-03-02T00:00:00Z"), "a.csv")
        self.write(native([2, 2], step=60, start="2026-03-02T00:05:00Z"), "b.csv")
        self.call("export", "a.csv", "b.csv", "--join", "--as", "native", "-o", "both.log")
        for logs in ("a.csv", "b.csv", "--join"), ("both.log",):
            text = self.call("export", *logs, "--as", "csv", "--metric", "bandwidth").stdout
            stamps = [row["wall_clock"][11:16] for row in csv.DictReader(io.StringIO(text))]
            self.assertEqual(stamps, ["00:00", "00:01", "00:05", "00:06"])
            self.means(self.json("summary", *logs, "--from", "00:05:00")["runs"][0], {"bandwidth": 2e9})


class Figures(Case):
    def test_phases_that_ran_in_turn_stack_to_their_mean(self):
        self.write("time [s],memory.total [GB/s],mark\n1,60,brief\n10,40,long\n", "t1.csv")
        cells = self.json("plot", "bar", "t{n}.csv", "--x", "n", "--stack", "phase", "-o", "bar.svg")["cells"]
        self.near(cells[0]["metrics"]["bandwidth"]["share"], 60 / 420)
        self.assertNotIn(">100<", (self.folder / "bar.svg").read_text())

    def test_a_hidden_part_leaves_the_others_their_size(self):
        self.write("time [s],memory.total [GB/s],cycles,instructions,mark\n1,60,9,9,brief\n10,40,9,9,long\n", "t1.csv")
        flags = "plot", "bar", "t{n}.csv", "--x", "n", "--stack", "phase"
        rows = self.call(*flags, "--metric", "bandwidth", "--hide", "long", "--format", "csv").stdout.splitlines()
        self.near(float(rows[1].split(",")[7]), 6e9)
        self.refused("ipc is a ratio", *flags, "--metric", "ipc", "-o", "bar.svg")

    def test_a_bare_number_is_not_multiplied_by_the_power_of_the_axis(self):
        for n in 1, 2:
            self.write(f"time [s],instructions\n1,{n * 4000000}\n", f"t{n}.csv")
        for flags in ("--hline", "5e6"), ("--ylim", "0:2e7"):
            self.call("plot", "bar", "t{n}.csv", "--metric", "instructions", *flags, "-o", "bar.svg")
            self.assertIn("×10⁶", (self.folder / "bar.svg").read_text())


class Perf(Case):
    ROWS = ["6,000,000,000 cycles", "9,000,000,000 instructions"]

    def test_a_share_that_begins_late(self):
        def row(t):
            share = f"{20 if t < 102 else 80}.0,percent of cycles  backend_stalled_cycles" if t > 1 else ","
            return f"{t}.000000000,1000,,instructions,1000,100.00,,\n{t}.000000000,2000,,cycles,1000,100.00,{share}\n"

        self.means(self.summary("".join(map(row, range(1, 202)))), {"backend_bound": 0.5})

    def test_a_system_wide_clock_that_is_read_unevenly(self):
        clock = [2000, 2040, 1955, 2005, 1960, 2040, 2000, 1990]
        self.means(self.summary(perf_csv((t + 1, n, "msec", "task-clock") for t, n in enumerate(clock))), {"cpu": None})
        clock = [1000, 3000, 1000, 3000, 1500, 2500, 1000, 3000]
        self.means(self.summary(perf_csv((t + 1, n, "msec", "task-clock") for t, n in enumerate(clock))), {"cpu": 2})

    def test_any_separator(self):
        for separator in '"', "'", "/", "(":
            with self.subTest(separator=separator):
                rows = [(t, n, "", event) for t in (1, 2, 3) for n, event in ((2000, "cycles"), (3000, "instructions"))]
                self.means(self.summary(perf_csv(rows, separator)), {"ipc": 1.5})

    def test_links_and_paths_are_no_rows(self):
        self.codes(self.summary("See https://example.org/news/2020/01/02/loops.html too.\n" + perf_block(self.ROWS)))
        self.refused("no counter log", "summary", self.write("  700  ???:0x0000000000002000 [???]\n"))

    def test_excerpts_without_titles_stay_apart(self):
        later = ["3,000.00 msec task-clock", "8,000,000,000 cycles\t\t# 2.0 GHz"]
        later += ["", "2.000000000 seconds time elapsed"]
        text = "".join(f"    {line}\n" for line in [*self.ROWS, "", "With threads:", "", *later])
        first, second = self.runs_in(text)
        self.means(first, {"ipc": 1.5, "cpu": None})
        self.means(second, {"ipc": None, "cpu": 1.5})

    def test_too_many_runs_are_refused_at_once(self):
        began = time.monotonic()
        self.refused("limit of 100000", "summary", self.write("# bwlens log 1\ntime [s],instructions\n1,5\n" * 100001))
        self.assertLess(time.monotonic() - began, 100 if SANITISED else 10)


class Likwid(Case):
    def test_flops_from_counts_are_as_likwid_prints_them(self):
        counts = [("FP_ARITH_INST_RETIRED_SCALAR_DOUBLE | PMC0", 1000000000, 4000000000)]
        self.means(self.summary(likwid(counts, [("Runtime (RDTSC) [s]", 1, 4)], threads=2)), {"flops": 2e9})

    def test_an_indented_log_of_an_old_group(self):
        metrics = [("Runtime (RDTSC) [s]", 2), ("DP MFLOP/s", 700)]
        self.means(self.summary(likwid([("INSTR_RETIRED_ANY | FIXC0", 9)], metrics, indent="    ")), {"flops": 7e8})

    def test_a_bandwidth_that_its_own_counts_contradict(self):
        def run(lines, printed):
            metrics = [("Runtime (RDTSC) [s]", 1), ("Memory bandwidth [MBytes/s]", printed)]
            counts = [("CAS_COUNT_RD | MBOX0C0", lines), ("CAS_COUNT_WR | MBOX0C1", lines)]
            return self.summary(likwid(counts, metrics))

        self.codes(run(50000000, 6400))
        self.warned(run(50000000, 12800), "inconsistent", "12.8 GB/s.*6.40 GB/s")
        self.warned(run(1000000000, 128000), "inconsistent", "a memory channel would have moved 128 GB/s")

    def test_energy_of_microseconds_gives_no_power(self):
        metrics = [("Runtime (RDTSC) [s]", 0.00003), ("Energy [J]", 0.015), ("Power [W]", 500)]
        run = self.summary(likwid([("PWR_PKG_ENERGY | PWR0", 0.015)], metrics))
        self.means(run, {"power.package": None})
        self.warned(run, "counter-meaning", "once a millisecond")

    def test_only_brief_calls_are_called_too_short(self):
        counts, metrics = [("CPU_CLK_UNHALTED_CORE | FIXC1", 10**12)], [("Runtime (RDTSC) [s]", 10)]
        self.warned(self.summary(likwid(counts, metrics)), "inconsistent", "100 GHz")
        self.warned(self.summary(likwid(counts, metrics, calls=10**7)), "counter-meaning", "too short")
