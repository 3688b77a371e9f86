"""Logs that are long enough for other threads to scan them, and for metrics to be worked out in blocks."""
import bisect
import gzip
import itertools
import os
import random

from support import Case

NATIVE_ROWS = 150_000
ONE_CPU = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}


def percentile(rates, lengths, share):
    """The least rate that the curve stays at or under for that share of the time."""
    ordered = sorted(zip(rates, lengths))
    passed = list(itertools.accumulate(length for _, length in ordered))
    return ordered[bisect.bisect_left(passed, share * passed[-1])][0]


class LargeLogs(Case):
    def check(self, metric, amounts, milliseconds, whole_milliseconds=None):
        rates = [amount / length * 1e3 for amount, length in zip(amounts, milliseconds)]
        expected = {
            "mean": sum(amounts) / sum(milliseconds) * 1e3,
            "total": sum(amounts) * (whole_milliseconds or sum(milliseconds)) / sum(milliseconds),
            "min": min(rates),
            "p50": percentile(rates, milliseconds, 0.5),
            "p95": percentile(rates, milliseconds, 0.95),
            "max": max(rates),
        }
        for key, value in expected.items():
            with self.subTest(key=key):
                self.near(metric[key], value)

    def read_every_way(self, text):
        """Returns the run, which must not depend on the threads, the compression or the line ends."""
        self.assertGreater(len(text), 5 << 20)
        run = self.summary(text)
        self.assertEqual(self.json("summary", "log", **ONE_CPU)["runs"], [run])
        self.assertEqual(self.summary(gzip.compress(text.encode(), 1)), run)
        self.assertEqual(self.summary(text.replace("\n", "\r\n")), run)
        return run

    def test_a_native_log_with_unusual_rows_among_the_usual(self):
        chance, now, reads, writes, lengths = random.Random(1), 0, [], [], []
        lines = ["# bwlens log 1", "time [ms],memory.read [B],unused,memory.write [B],mark"]
        for row in range(NATIVE_ROWS):
            length, read, write = chance.randint(1, 3), chance.randrange(10**7, 10**8), chance.randrange(10**6, 10**7)
            now += length
            spelt = chance.choice([f'"{read}"', f" {read} ", f"{read / 1e6}e6"]) if row % 997 == 0 else read
            lost = row % 20_011 == 20_000
            mark = {0: "load", 100_000: "solve"}.get(row, "")
            lines.append(f"{now},{spelt},the same words,{'' if lost else write},{mark}")
            if row % 9973 == 0:
                lines.append(chance.choice(["", "# a comment", "the program's own line"]))
            if not lost:
                reads.append(read), writes.append(write), lengths.append(length)
            if row == 99_999:
                solve = now / 1e3
        run = self.read_every_way("\n".join(lines) + "\n")
        self.check(run["metrics"]["bandwidth"], [read + write for read, write in zip(reads, writes)], lengths, now)
        self.check(run["metrics"]["bandwidth.write"], writes, lengths, now)
        self.assertEqual((run["samples"], len(run["gaps"])), (NATIVE_ROWS, 7))
        self.assertEqual({phase["name"]: phase["start_s"] for phase in run["phases"]}, {"load": 0, "solve": solve})
        before = 100_000 - 4  # rows of the first phase, less its gaps
        self.near(run["phases"][0]["mean"], sum(reads[:before] + writes[:before]) / sum(lengths[:before]) * 1e3)

    def test_a_fault_deep_in_a_log_is_placed(self):
        lines = ["time [ms],memory.read [B],instructions,cycles"]
        lines += [f"{row + 1},{10**7 + row},200000000,100000000" for row in range(200_000)]
        lines[170_000] = "170000,1000"
        lines[180_000] = "180000,1000,9000000000,100000000"
        run = self.summary("\n".join(lines) + "\n")
        self.warned(run, "dropped-row", ":170001")
        self.warned(run, "impossible-value", "ipc is impossible in 1 of .* sample 180000")
        self.near(run["metrics"]["ipc"]["mean"], 2)

    def test_perf_runs_whose_events_change(self):
        chance, text, expected = random.Random(2), "", []
        for events in ("rd", "wr"), ("wr", "rd"):
            text += "# started on Mon Mar  2 09:00:00 2026\n\n"
            counts = [[chance.randrange(10**5, 10**6) for _ in events] for _ in range(45_000)]
            rows = []
            for sample, pair in enumerate(counts, 1):
                for event, count in zip(events, pair):
                    rows.append(f"{sample / 100:16.9f},{count},,unc_m_cas_count.{event},10000000,100.00,,\n")
                rows += ["progress\n"] * (sample % 5003 == 0)
            text += "".join(rows)
            expected.append([64 * pair[events.index("rd")] for pair in counts])
        self.assertGreater(len(text), 10 << 20)
        for run, reads in zip(self.runs_in(text), expected, strict=True):
            self.check(run["metrics"]["bandwidth.read"], reads, [10] * len(reads))

    def test_wide_rows(self):
        chance, reads = random.Random(3), []
        names = ["Date", "Time", *(f"Other{i}" for i in range(300)), "READ", "WRITE", "TIME(ticks)"]
        lines = ["System" + "," * len(names), ",".join(names) + ","]
        for row in range(1, 4001):
            reads.append(chance.randrange(100, 900))
            stamp = f"2026-03-02,{9 + row // 3600:02}:{row // 60 % 60:02}:{row % 60:02}.000"
            lines.append(f"{stamp},{'0.25,' * 300}{reads[-1] / 100},1.00,2600.00,")
        run = self.read_every_way("\n".join(lines) + "\n")
        self.near(run["metrics"]["bandwidth.read"]["total"], sum(reads) * 1e7)
        self.near(run["metrics"]["bandwidth.read"]["max"], max(reads) * 1e7, 1e-3)

    def test_a_region_is_the_same_whether_or_not_the_others_are_read(self):
        text = ""
        for number, region in enumerate(("a", "b", "c"), 1):
            text += f"TABLE,Region {region},Group 1 Raw,MEM,2\nRegion Info,Core 0\nRDTSC Runtime [s],2\n"
            text += f"Event,Counter,Core 0\nINSTR_RETIRED_ANY,FIXC0,5\nCAS_COUNT_RD,MBOX0C0,{number}000\n"
        self.write(text)
        for where in "region=b", "region!=a,c":
            (run,) = self.json("summary", "log", "--where", where)["runs"]
            self.assertEqual((run["name"], run["metrics"]["bandwidth.read"]["mean"]), ("log#2", 64000))
        self.refused("its levels are a, b, c", "summary", "log", "--where", "region=d")
        self.write(text, "region=b/log")
        runs = self.json("summary", "region={region}/log", "--where", "region=b")["runs"]
        self.assertEqual([run["metrics"]["bandwidth.read"]["mean"] for run in runs], [32000, 64000, 96000])


class Growth(Case):
    """Each would take far longer than its bound if its time grew with the square of its size."""

    def quickly(self, *arguments):
        began = os.times().children_user
        result = self.json(*arguments)
        self.assertLess(os.times().children_user - began, 20)
        return result

    def test_many_factors(self):
        head = "# bwlens log 2\n"
        table = "time [s],memory.read [B]\n1,5\n"
        log = "".join(head + "".join(f"# factor: f{i}={run}\n" for i in range(5000)) + table for run in range(3))
        cells = self.quickly("table", self.write(log))["cells"]
        self.assertEqual([cell["levels"]["f4999"] for cell in cells], ["0", "1", "2"])

    def test_many_values(self):
        self.write("".join(f"v{i}: {i}\n" for i in range(9000)) + "time [s],memory.read [B]\n1,5\n")
        self.write("".join(f"--value v{i}=^v{i}: (\\d+)\n" for i in range(9000)), "values")
        metrics = self.quickly("table", "log", "@values")["cells"][0]["metrics"]
        self.assertEqual([metrics[f"v{i}"]["mean"] for i in range(9000)], list(range(9000)))

    def test_a_long_line_of_digits(self):
        self.write("1" * 1_000_000 + " x Mops\n5 Mops\ntime [s],memory.read [B]\n1,5\n")
        run = self.quickly("summary", "log", "--value", r"rate=([\d.]+) Mops")["runs"][0]
        self.assertEqual(run["metrics"]["rate"]["mean"], 5)

    def test_the_limit_on_matches(self):
        self.write("time [s],memory.read [B]\n1,5\n" + "x=1 x=2 x=3 x=4\n" * 500_001)
        self.refused("limit of 2000000 times", "summary", "log", "--value", r"x=x=(\d)")
