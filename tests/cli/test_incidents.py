"""Incidents in seeded synthetic days, whose truth is what was planted in them."""
import csv
import math
import random
from datetime import datetime, timedelta
from xml.etree import ElementTree

from support import OUTAGE, Case, native

START = datetime(2026, 3, 22)
STEP = 60


def day(seed, change=lambda name, row, value: value, rows=1440, columns=8):
    """Noise that lingers, on levels that follow the time of day. `change` may return None for an empty cell."""
    noise = random.Random(seed)
    names = [f"m{i}" for i in range(columns)]
    drift = dict.fromkeys(names, 0)
    text = "timestamp," + ",".join(names) + "\n"
    for row in range(rows):
        cells = []
        for i, name in enumerate(names):
            drift[name] = 0.6 * drift[name] + noise.gauss(0, 0.02)
            value = change(name, row, 100 * (i + 1) * (1 + 0.2 * math.sin(row / 1440 * 2 * math.pi + i) + drift[name]))
            cells.append("" if value is None else f"{value:.2f}")
        text += f"{START + timedelta(seconds=STEP * (row + 1))}," + ",".join(cells) + "\n"
    return text


def planted(names, first, end, factor):
    return lambda name, row, value: value * factor if name in names and first <= row < end else value


class Search(Case):
    def incidents(self, text, *flags):
        return self.json("incidents", self.write(text, "day.csv"), *flags)["incidents"]

    def lies_at(self, incident, first, end):
        self.assertAlmostEqual(incident["from_s"], first * STEP, delta=2 * STEP)
        self.assertAlmostEqual(incident["to_s"], end * STEP, delta=2 * STEP)

    def test_from_one_sample_to_hours(self):
        for seed, (length, factor) in enumerate(((1, 3), (4, 0.3), (30, 1.6), (180, 2), (180, 0.4))):
            with self.subTest(length=length, factor=factor):
                first = 500 + 77 * seed
                found = self.incidents(day(seed, planted({"m3"}, first, first + length, factor)))
                self.assertEqual(len(found), 1)
                self.lies_at(found[0], first, first + length)
                mover = found[0]["series"][0]
                self.assertEqual(mover["name"], "m3")
                self.near(mover["value"] / mover["usual"], factor, 0.25)

    def test_calm_days_get_one_line(self):
        for seed in range(20):
            text = self.call("incidents", self.write(day(seed))).stdout
            self.assertRegex(" ".join(text.split()), r"^No incident in 1 log, .* a change of \d+% in one sample\.$")

    def test_a_change_that_never_ends(self):
        for seed, first in enumerate(range(200, 1440, 200)):
            with self.subTest(first=first):
                (found,) = self.incidents(day(seed, planted({"m2"}, first, 1440, 2)))
                self.assertTrue(found["ongoing"])
                self.lies_at(found, first, 1440)

    def test_the_calm_between_two_dips_is_none(self):
        def dips(name, row, value):
            return value * 0.3 if 33 <= row < 48 or row >= 76 else value

        for seed in range(5):
            with self.subTest(seed=seed):
                found = self.incidents(day(seed, dips, rows=90, columns=1))
                self.assertEqual(sorted(incident["from_s"] for incident in found), [33 * STEP, 76 * STEP])

    def test_errors_that_begin_hours_into_a_log_are_no_start(self):
        (found,) = self.incidents(day(1, lambda name, row, value: value * (row >= 200), columns=1))
        self.lies_at(found, 200, 1440)

    def test_a_window_amid_the_trouble_has_the_calm_for_its_usual(self):
        log = day(1, planted({"m0"}, 600, 900, 10), columns=1)
        (found,) = self.incidents(log, "--window", "late=2026-03-22 14:00..14:10")
        self.near(found["series"][0]["value"] / found["series"][0]["usual"], 10, 0.3)

    def test_a_time_without_samples_is_named(self):
        lines = day(2).splitlines(keepends=True)
        log = self.write("".join(lines[:601] + lines[661:]), "day.csv")
        (gap,) = self.json("incidents", log)["gaps"]
        self.lies_at(gap, 600, 660)
        self.assertIn("no log has a sample", self.call("incidents", log, "--window", "w=10:20..10:30").stdout)

    def test_a_gap_is_no_fall(self):
        self.assertEqual(self.incidents(day(2, lambda name, row, value: None if 600 <= row < 660 else value)), [])

    def test_a_programs_start_and_end_are_none(self):
        noise = random.Random(1)
        work = [noise.gauss(40, 1) for _ in range(500)]
        self.assertEqual(self.incidents(native([0.01] * 20 + work + [0.01] * 9)), [])

    def test_an_hourly_job_is_usual_until_it_differs(self):
        def job(name, row, value, odd=None):
            return value * (9 if row // 60 == odd else 3) if name == "m1" and row % 60 in (10, 11, 12) else value

        result = self.json("incidents", self.write(day(3, job)))
        self.assertEqual(result["incidents"], [])
        self.assertEqual([(r["period_s"], r["series"]) for r in result["routines"]], [(3600, ["m1"])])
        (found,) = self.incidents(day(3, lambda *cell: job(*cell, odd=15)))
        self.lies_at(found, 910, 913)

    def test_a_nightly_peak_is_usual(self):
        def nightly(name, row, value):
            return value * 3 if name == "m0" and 120 <= row % 1440 < 200 else value

        self.assertEqual(self.incidents(day(4, nightly, rows=5 * 1440, columns=2)), [])

    def test_what_moved_first(self):
        cause, effect = planted({"m5"}, 690, 730, 1.8), planted({"m0"}, 700, 730, 5)
        found = self.incidents(day(5, lambda name, row, value: effect(name, row, cause(name, row, value))))
        onsets = {series["name"]: series["onset_s"] for series in found[0]["series"]}
        self.assertEqual((onsets["m5"], onsets["m0"]), (690 * STEP, 700 * STEP))

    def test_metric_names_the_symptom(self):
        one, other = planted({"m1"}, 300, 320, 9), planted({"m2"}, 900, 920, 2)
        text = day(6, lambda name, row, value: one(name, row, other(name, row, value)))
        self.assertEqual(len(self.incidents(text)), 2)
        (found,) = self.incidents(text, "--metric", "m2")
        self.lies_at(found, 900, 920)

    def test_a_window_is_explained_as_given(self):
        (found,) = self.incidents(day(7, planted({"m4"}, 845, 850, 1.3)), "--window", "slow=14:05..14:10")
        self.assertEqual((found["name"], found["from"]), ("slow", "2026-03-22T14:05:00+00:00"))
        self.assertEqual(found["series"][0]["name"], "m4")

    def test_a_cluster(self):
        for host in range(3):
            shared, own = planted({"m1"}, 300, 320, 3), planted({"m2"} if host == 2 else (), 900, 920, 3)
            self.write(day(host, lambda name, row, value: own(name, row, shared(name, row, value))), f"node{host}.csv")
        shared, own = self.json("incidents", "{host}.csv")["incidents"]
        self.assertEqual((len(shared["shared_with"]), own["shared_with"], own["levels"]["host"]), (2, [], "node2"))

    def test_summary_finds_the_same_spike_and_points_here(self):
        log = self.write(day(8, planted({"m0"}, 700, 702, 4), columns=1))
        self.assertRegex(" ".join(self.call("summary", log).stdout.split()), "11:40.*bwlens incidents")


class Story(Case):
    """The synthetic example: at 14:05 the process reindex fills the memory bus for 90 s, and api suffers."""

    def test_when_who_and_why(self):
        (found,) = self.json("incidents", *OUTAGE, "--peak", "DDR4-2400x4")["incidents"]
        self.assertEqual((found["from"][11:19], found["to"][11:19]), ("14:05:00", "14:06:30"))
        self.assertEqual((found["suspects"], found["bottleneck"]), (["reindex-4064"], "dram-bandwidth"))
        self.assertEqual([(line["text"], line["count"]) for line in found["lines"]], [("WARN request # timed out", 18)])
        p99 = next(series for series in found["series"] if series["name"] == "p99")
        self.near(p99["usual"], 0.009, 0.03)
        self.near(p99["value"], 0.041, 0.03)

    def test_no_suspect_where_no_process_fits(self):
        (found,) = self.json("incidents", OUTAGE[0] / "api.log", OUTAGE[0] / "sar.txt", *OUTAGE[1:])["incidents"]
        self.assertEqual(found["suspects"], [])

    def test_markdown_stands_alone(self):
        text = self.call("incidents", *OUTAGE, "--format", "markdown").stdout
        for part in "UTC on 2026-03-02", "| p99 |", "Sources: ", "pidstat.txt":
            self.assertIn(part, text)

    def test_the_figure(self):
        self.call("plot", "incidents", *OUTAGE, "-o", "figure.svg")
        words = [e.text for e in ElementTree.parse(self.folder / "figure.svg").iterfind(".//{*}text")]
        for part in "p99 (api.log)", "bandwidth@4064 (pqos.csv)", "14:06", "First “WARN request # timed out”":
            self.assertIn(part, words)
        rows = csv.DictReader(self.call("plot", "incidents", *OUTAGE, "--format", "csv").stdout.splitlines())
        self.near(max(float(row["value"]) for row in rows if "p99" in ",".join(row.values())), 0.043, 0.05)

    def test_a_calm_log_has_no_figure(self):
        self.refused("no incident", "plot", "incidents", self.write(day(1)), "-o", "figure.svg")


class Pressure(Case):
    def bottleneck(self, heading, row):
        text = "Linux 6.8.0 (toy) \t03/22/26 \t_x86_64_\t(4 CPU)\n\n10:00:00 " + heading + "\n"
        text += "".join(f"10:00:{second:02} {row}\n" for second in range(1, 21))
        return self.json("incidents", self.write(text), "--window", "5..15")["incidents"][0]["bottleneck"]

    def test_why_a_program_waited(self):
        cpu = "CPU %user %iowait %steal %idle"
        for heading, row, expected in (
            ("UID PID %usr %system %wait %CPU Command", "0 71 30.00 0.00 70.00 30.00 api", "cpu-queue"),
            (cpu, "all 30.00 0.00 50.00 20.00", "steal"),
            (cpu, "all 5.00 60.00 0.00 35.00", "disk"),
            ("pswpin/s pswpout/s", "9000.00 9000.00", "swap"),
            (cpu, "all 30.00 0.00 0.00 70.00", "unknown"),
        ):
            self.assertEqual(self.bottleneck(heading, row), expected, row)
