"""For any experiment, every command gives the same ratios, intervals, gate results and warnings."""
import gzip
import html
import math
import os
import random
import re
import statistics

from support import Case

SEEDS = range(12)


def one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def run_text(threads, seconds, second, traffic):
    start = f"# start: 2026-03-02T09:{second // 60:02}:{second % 60:02}Z\n"
    columns, amounts = ("memory.read [GB],memory.write [GB]", "30,10") if traffic else ("instructions", "1000")
    return f"# bwlens log 2\n# factor: threads={threads}\n{start}time [s],{columns}\n{seconds:.6f},{amounts}\n"


class Agreement(Case):
    def experiment(self, seed):
        """Writes a log per run, and returns the lengths by threads, and flags."""
        draw = random.Random(seed)
        groups, runs, in_turns = draw.choice((2, 3, 9, 12)), draw.choice((4, 6, 14)), draw.random() < 0.5
        lengths = {}
        for group in range(1, groups + 1):
            level, traffic = draw.choice((10, 10, 10.4, 11, 6)), draw.random() < 0.7
            for run in range(runs):
                seconds = round(level * draw.lognormvariate(0, 0.02) * (1.6 if draw.random() < 0.05 else 1), 6)
                second = 19 * (run * groups + group if in_turns else group * runs + run)
                self.write(run_text(group, seconds, second, traffic), f"{seed}/g{group:02}-{run:02}.csv")
                lengths.setdefault(str(group), []).append(seconds)
        gate = draw.choice((["--fail-if", "duration>3%"], ["--pass-if", "duration<12%"]))
        return lengths, [flag for flag in ("--drop-odd", "--paired") if draw.random() < 0.4], gate

    def table(self, logs, *flags, **options):
        result = self.json("table", logs, "--baseline", "threads=1", *flags, status=(0, 1), **options)
        figures = [cell["metrics"]["duration"] for cell in result["cells"][1:]]
        return [[figure["ratio"], *figure["ratio_ci95"]] for figure in figures], result

    def same(self, found, expected):
        self.assertEqual(len(found), len(expected))
        for one, other in zip(sum(found, []), sum(expected, [])):
            self.near(one, other)

    def test_every_command(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                lengths, flags, gate = self.experiment(seed)
                logs = [f"{seed}/", *flags]
                ratios, table = self.table(*logs, *gate)
                if "--drop-odd" not in flags:
                    means = [statistics.geometric_mean(values) for values in lengths.values()]
                    self.same([[ratio[0]] for ratio in ratios], [[mean / means[0]] for mean in means[1:]])

                compare = self.json("compare", *logs, *gate, status=(0, 1))
                changes = [entry["metrics"]["duration"] for entry in compare["comparisons"]]
                self.same([[change["ratio"], *change["ci95"]] for change in changes], ratios)
                self.assertEqual(
                    [change["significant"] for change in changes],
                    [cell["metrics"]["duration"]["significant"] for cell in table["cells"][1:]],
                )
                self.assertEqual(compare["gates"], table["gates"])
                self.assertEqual(compare["warnings"], table["warnings"])

                scaling = self.json("scaling", *logs, "--metric", "duration")
                ends = [[point["speedup"], *point["speedup_ci95"][::-1]] for point in scaling["points"][1:]]
                chosen, plain = self.table(*logs, "--metric", "duration")
                self.same([[1 / end for end in point] for point in ends], chosen)
                self.assertEqual([w for w in scaling["warnings"] if w["code"] != "fixed-time"], plain["warnings"])

                bars = self.json("plot", "bar", *logs, "--metric", "duration", "--baseline", "threads=1", "-o", "a.svg")
                figures = [cell["metrics"]["duration"] for cell in bars["cells"][1:]]
                self.same([[figure["ratio"], *figure["ratio_ci95"]] for figure in figures], chosen)
                self.assertEqual(bars["warnings"], plain["warnings"])

                status = self.call("table", *logs, *gate, "--baseline", "threads=1", status=(0, 1)).returncode
                self.call("compare", *logs, *gate, status=status)
                self.call("report", *logs, *gate, "--baseline", "threads=1", "-o", "a.html", status=status)
                page = html.unescape((self.folder / "a.html").read_text())
                self.assertEqual([cell for cell in table["gates"][0]["cells"] if cell["text"] not in page], [])

    def test_every_form_of_the_logs(self):
        def words(result):
            # An export gives its runs other names.
            return [re.sub(r"\(.*\)|\S*\.csv\S*", "", warning["message"]) for warning in result["warnings"]]

        for seed in SEEDS:
            with self.subTest(seed=seed):
                _, flags, gate = self.experiment(seed)
                ratios, plain = self.table(f"{seed}/", *flags, *gate)
                self.call("export", f"{seed}/", "--as", "native", "-o", f"all{seed}.csv")
                for path in (self.folder / str(seed)).iterdir():
                    self.write(gzip.compress(path.read_bytes()), f"packed{seed}/{path.name}.gz")
                for logs, options in (
                    (f"{seed}/", {"preexec_fn": one_core}), (f"packed{seed}/", {}), (f"all{seed}.csv", {})
                ):
                    other_ratios, other = self.table(logs, *flags, *gate, **options)
                    self.same(other_ratios, ratios)
                    self.assertEqual(other["gates"][0]["result"], plain["gates"][0]["result"])
                    self.assertEqual(words(other), words(plain))

    def test_waves_of_files_with_unlike_metrics(self):
        for group in range(32):
            for run, seconds in enumerate((10, 10.1, 9.9, 10.2, 22)):
                text = run_text(group + 1, seconds + group / 1000, 0, group >= 14)
                self.write(text.replace("30,10", f"{3 * seconds},{seconds}"), f"threads={group + 1}/{run}.csv")
        for options in ({}, {"preexec_fn": one_core}):
            cells = self.json("table", ".", "--drop-odd", **options)["cells"]
            self.near(cells[13]["metrics"]["duration"]["mean"], 10.063)

    def test_gates_are_one_family_however_many_groups(self):
        # Alone, Welch's p is 0.017. Among the eight tests of nine groups, Holm's makes that 0.14.
        noise = [math.exp(0.02 * step) for step in (-2, -1, 0, 1, 2)]
        for group in range(9):
            for run, factor in enumerate(noise):
                seconds = 10 * factor * math.exp(0.06 if group == 1 else group / 1e4)
                self.write(f"time [s],instructions\n{seconds},1000\n", f"g{group}/{run}.csv")
        for count, status in ((2, 1), (8, 0), (9, 0)):
            groups = [f"g{group}=g{group}/" for group in range(count)]
            for command in (["compare"], ["table", "--baseline", "group=g0"], ["report", "-o", "a.html"]):
                self.call(*command, *groups, "--fail-if", "duration>3%", status=status)
