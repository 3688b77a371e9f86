"""The report in a browser, opened as a file: by mouse, by keyboard and on a phone."""

import csv
import random
import re
import shlex
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from browser import CHROMIUM, Browser
from support import EXAMPLES, OUTAGE, SYNTHETIC, Case, native

STEP = [5] * 30 + [42] * 40 + [5] * 30
STAGE, KEY, TOOL = ".stage", ".keys button", ".tools button"
# The left margin of a timeline, and its right one.
LEFT, RIGHT = 50, 10


def luminance(colour):
    return sum(w * int(c) / 255 for w, c in zip((0.2126, 0.7152, 0.0722), re.findall(r"\d+", colour)))


@unittest.skipUnless(CHROMIUM, "needs Chromium")
class Explorer(Case):
    @classmethod
    def setUpClass(cls):
        cls.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(cls.home.cleanup)
        cls.browser = Browser(Path(cls.home.name))
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.faults(), [])

    def open(self, *arguments, **how):
        self.call("report", *arguments, "-o", "page.html")
        self.browser.open(self.folder / "page.html", **how)

    def at(self, time, y=0.3):
        """The point of the first chart that stands for a time."""
        start, end = self.span()
        left, right = (self.browser.place(STAGE, x=x, y=y) for x in (0, 1))
        width = right["x"] - left["x"] - LEFT - RIGHT
        return {"x": left["x"] + LEFT + width * (time - start) / (end - start), "y": left["y"]}

    def span(self):
        return self.browser.each(STAGE, "[+e.dataset.from, +e.dataset.to]")[0]

    def readout(self, chart=0):
        return self.browser.each(".readout")[chart]

    def shown(self):
        return self.browser.each(KEY + "[aria-pressed=true]")

    def plot(self, figure=0):
        """Runs the command that a figure offers, and gives the words of what it draws."""
        words = shlex.split(self.browser.each("figure .command")[figure])
        self.call(*words[1:-1], "figure.svg")
        return words, " ".join(e.text for e in ElementTree.parse(self.folder / "figure.svg").iterfind(".//{*}text"))

    def drawn(self, figure=0):
        """The numbers that a figure's command draws."""
        words = shlex.split(self.browser.each("figure .command")[figure])
        return list(csv.DictReader(self.call(*words[1:-2], "--format", "csv").stdout.splitlines()))

    def repeats(self):
        noise = random.Random(1)
        for run in range(1, 16):
            rates = [(20 if run == 14 and 40 <= t < 55 else 40) + noise.gauss(0, 0.4) for t in range(100)]
            self.write(native(rates), f"runs/run{run}.csv")
        return "runs"

    def test_the_mouse_reads_a_sample_and_zooms(self):
        self.open(self.write(native(STEP)))
        self.assertEqual(self.browser.each("figure:first-of-type svg[viewBox]", "e.checkVisibility()").count(True), 1)
        self.browser.mouse("Moved", self.at(50.7))
        self.assertRegex(self.readout(), r"^50.0 to 51.0 s.*Bandwidth: 42 GB/s.*Read: 31.5 GB/s")
        self.browser.drag(self.at(40), self.at(60))
        self.assertEqual([round(time) for time in self.span()], [40, 60])
        self.assertRegex(" ".join(self.plot()[0]), "^bwlens plot timeline log --xlim (39.9|40.0)")
        self.browser.click(TOOL, "Whole time")
        self.assertEqual(self.span(), [0, 100])
        self.assertNotIn("GB/s", self.readout())
        self.assertEqual(self.browser.value("performance.getEntriesByType('resource').length"), 0)

    def test_the_keyboard_does_as_much(self):
        self.open(self.write(native(STEP)))
        for _ in range(10):
            self.browser.keys(*["Tab"] * (self.browser.value("document.activeElement.className") != "stage"))
        self.browser.keys(*["ArrowRight"] * 31)
        self.assertRegex(self.readout(), "^30.0 to 31.0 s.*Bandwidth: 42 GB/s")
        self.browser.keys("+")
        self.assertEqual(self.span(), [5.5, 55.5])
        self.browser.keys("End")
        self.assertEqual((self.readout()[:15], self.span()), ("99.0 to 100.0 s", [50, 100]))
        self.browser.keys("Escape")
        self.assertEqual(self.span(), [0, 100])

    def test_a_phone(self):
        self.open(SYNTHETIC / "perf.csv", width=390)
        self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), 390)
        scale = "Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b)"
        size = f"e.checkVisibility() ? parseFloat(getComputedStyle(e).fontSize) * {scale} : 99"
        self.assertGreater(min(self.browser.each("figure text", size)), 11)
        self.browser.touch(self.at(10.1))
        self.assertRegex(self.readout(), r"^10.0\d* to 10.2.*Bandwidth: 6\d")
        self.browser.touch(self.at(5), self.at(8), self.at(12))
        self.assertEqual([round(time) for time in self.span()], [5, 12])
        cut = self.browser.each("div.table", "[e.scrollWidth > e.clientWidth + 1, e.previousSibling.checkVisibility()]")
        self.assertIn([True, True], cut)
        self.assertNotIn([True, False], cut)

    def test_the_odd_run_of_fifteen(self):
        self.open(self.repeats())
        self.assertEqual(len(self.shown()), 15)
        colour = self.browser.each(KEY, "e.querySelector('path').getAttribute('stroke')")[13]
        self.assertEqual(self.browser.each(KEY, "e.querySelector('path').getAttribute('stroke')").count(colour), 1)
        self.assertTrue(
            self.browser.each(f".still [stroke='{colour}']") and self.browser.each(f".stage [stroke='{colour}']")
        )
        window = self.browser.each(".window", "e.getBoundingClientRect().toJSON()")[0]
        self.assertTrue(self.at(35)["x"] < window["left"] < self.at(42)["x"] < self.at(53)["x"] < window["right"])
        self.browser.click(TOOL, "run14.csv")
        self.assertRegex(self.readout(), r"^4\d.0 to.*run14.csv, Bandwidth: (19|20)\b")

    def test_the_key_hides_and_singles_out(self):
        self.open(self.repeats())
        lines = len(self.browser.each(".stage path"))
        self.browser.click(KEY, "run2.csv")
        self.assertEqual((len(self.shown()), len(self.browser.each(".stage path"))), (14, lines - 1))
        self.browser.click(KEY, "run14.csv", clickCount=2)
        self.assertEqual(self.shown(), ["run14.csv (odd)"])
        self.assertEqual({row["series"] for row in self.drawn()}, {"run14"})

    def test_a_spike_in_a_long_log(self):
        self.open(self.write(native([99 if i == 123456 else 10 for i in range(200000)], step=0.01)))
        self.browser.mouse("Moved", self.at(1236))
        self.assertRegex(self.readout(), r"99 GB/s at 1234.560? to 1234.570? s")

    def test_the_readout_stays_on_screen_with_six_panels(self):
        metrics = [flag for i in range(1, 7) for flag in ("--metric", f"m{i}=bandwidth*{i}")]
        self.open(self.write(native(STEP)), *metrics, height=600)
        self.browser.mouse("Moved", self.at(50.5, y=0.1))
        self.assertIn("m6: 252 GB/s", self.readout())
        self.assertLessEqual(self.browser.each(".readout", "e.getBoundingClientRect().bottom")[0], 601)
        self.plot()

    def test_the_busiest_cpus_are_named(self):
        rows = [
            f"{t}.0,CPU{cpu},{(cpu * 37 % 160 + 1) * 10**7 if event == 'cycles' else 10**7},,{event},"
            "1000000000,100.00,,\n"
            for t in range(1, 6)
            for event in ("cycles", "instructions")
            for cpu in range(160)
        ]
        self.open(self.write("".join(rows)), "--by", "core")
        self.assertLess(self.browser.value("document.documentElement.scrollHeight"), 3500)
        self.browser.mouse("Moved", self.browser.place(STAGE + " text", "core147", x=3))
        self.assertRegex(self.readout(1), "core147, Cycles.*: 1.6 G")
        self.assertIn("core147", self.plot(1)[1])
        self.browser.click(TOOL, "All 160 rows")
        self.assertEqual(sum(name.startswith("core") for name in self.browser.each(STAGE + " text")), 160)
        self.browser.click("th button", "mean")
        self.assertEqual(self.browser.each("tbody td")[:1], ["duration"])

    def experiment(self, *flags, **how):
        for system, rate in ("old", 10), ("new", 30):
            for threads in 1, 2, 4, 8:
                for run in range(5):
                    odd = (system, threads, run) == ("new", 4, 3)
                    self.write(
                        native([rate * threads * (0.5 if odd else 1) + run / 10] * 9), f"{system}/{threads}-{run}.csv"
                    )
        self.open("{system}/{threads}-*.csv", *flags, **how)

    def test_from_the_headline_to_a_sample_by_each_hand(self):
        def mark():
            label = "e.getAttribute('aria-label').startsWith('new, threads=4') && e.getBoundingClientRect().width"
            find = f"[...document.querySelectorAll('.mark')].find((e) => {label})"
            self.browser.value(find + ".scrollIntoView({block: 'center'})")
            box = self.browser.value(find + ".getBoundingClientRect().toJSON()")
            return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

        for hand in ("mouse", "keys", "finger"):
            with self.subTest(hand=hand):
                self.experiment("--peak", "480GB/s", width=390 if hand == "finger" else 1200)
                self.assertRegex(self.browser.each(".answer")[0], "new: Bandwidth .* 8 threads, .*50.0% of the peak")
                if hand == "mouse":
                    self.browser.mouse("Moved", mark())
                elif hand == "keys":
                    self.browser.value("document.querySelector('.still').focus()")
                    self.browser.keys(*["ArrowRight"] * 3)
                else:
                    self.browser.touch(mark())
                self.assertRegex(self.browser.each(".value")[0], r"new, threads=4: Bandwidth 108 GB/s \(95% interval")
                {"mouse": lambda: self.browser.drag(mark(), mark()), "keys": lambda: self.browser.keys("Enter")}.get(
                    hand, lambda: self.browser.touch(mark())
                )()
                self.assertEqual(self.browser.each(".dots .odd"), ["new/4-3.csv (odd)60.3 GB/s"])
                self.browser.keys("ArrowRight")
                self.assertIn("4-3.csv: 60.3 GB/s", self.readout())

    def test_the_address_keeps_the_view_and_the_command_follows_it(self):
        self.experiment()
        self.browser.click("td button", "108")
        self.browser.value("s = document.querySelectorAll('select')[1]; s.value = '6'; s.onchange()")
        self.browser.value("document.querySelector('.wide .entry').focus()")
        self.browser.keys("Enter")
        since = len(self.browser.events)
        self.browser.send("Page.reload")
        self.browser.wait_for(lambda event: event.get("method") == "Page.loadEventFired", since)
        self.assertEqual(self.shown(), ["new, threads=4", "old, threads=4"])
        self.assertEqual(len(self.browser.each("figure:first-of-type .wide .mark:not(.gone)")), 4)
        self.assertNotIn("new", self.plot()[1])
        self.assertRegex(self.plot(-1)[1], "new.*old")

    def test_a_table_sorts_by_value_and_is_saved_as_shown(self):
        self.experiment("--baseline", "system=old")
        self.browser.click("th button", "new")
        self.browser.download(TOOL, "Save as shown")
        lines = (Path(self.home.name) / "page-cells.csv").read_text().splitlines()
        self.assertEqual([line.split('"')[1] for line in lines[2:]], ["8", "4", "2", "1", "Geometric mean of 4"])
        self.assertIn("(GB/s)", lines[0])

    def test_cells_with_unlike_metrics_and_joined_logs(self):
        for part in (1, 11):
            self.write("time [s],cycles,instructions\n1,10,20\n2,10,30\n", f"a/{part}.csv")
            self.write(native([7, 9]), f"b/{part}.csv")
        self.open("{method}/*.csv", "--join")
        self.browser.value("choice.show(1)")
        self.browser.keys("ArrowRight")
        self.assertIn("Bandwidth: 7 GB/s", self.readout())
        self.assertIn("b/11.csv", self.browser.each("td"))

    def test_a_history_leads_with_its_step(self):
        self.open(SYNTHETIC / "builds.csv")
        self.assertRegex(self.browser.each(".answer")[0], "^1 lasting change in duration")
        self.assertIn("+5.1%", self.plot()[1])

    def test_zooming_and_going_to_keep_what_was_chosen(self):
        self.open(self.repeats())
        self.browser.mouse("Moved", self.at(5))
        self.browser.click(TOOL, "Zoom in")
        self.assertEqual(self.span(), [25, 75])
        self.browser.click(KEY, "run2.csv")
        self.browser.click(TOOL, "run14.csv")
        self.assertEqual(len(self.shown()), 14)

    def test_an_experiment_leads_to_each_cells_samples(self):
        self.experiment()
        self.assertRegex(self.plot()[1], "old.*new|new.*old")
        self.browser.click("details[open] button")
        self.browser.keys("ArrowRight")
        self.assertRegex(self.readout(), r"4-0.csv, Bandwidth: 120 GB/s.*4-3.csv: 60.3 GB/s")
        self.assertEqual([round(float(row["value"]) / 1e9) for row in self.drawn(-1)[::9]], [120, 120, 120, 60, 120])

    def test_the_command_for_print_has_room_for_its_names(self):
        for bench in range(24):
            self.write(native([10 + bench]), f"benchmark{bench}x.csv")
        self.open("{bench}.csv")
        self.assertIn("benchmark23x", self.plot()[1])

    def test_figures_and_tables_are_saved(self):
        self.open(self.repeats())
        saved = Path(self.home.name)
        self.browser.download(TOOL, "Save as SVG")
        self.assertIn(
            "run14.csv (odd)", list(ElementTree.parse(saved / "page-timeline-bandwidth.svg").getroot().itertext())
        )
        self.browser.download("a[download='page-inputs-tidy.csv']", "")
        self.assertEqual((saved / "page-inputs-tidy.csv").read_text().count("native"), 15)

    def test_the_clock(self):
        self.open(self.write(native(STEP, start="2026-03-02T09:00:00+01:00")), "--clock")
        self.assertIn("09:01:00", self.browser.each(STAGE + " text"))
        self.browser.mouse("Moved", self.at(50.5))
        self.assertRegex(self.readout(), "^09:00:50")
        self.assertIn("09:01", self.plot()[1])

    def test_no_tick_is_cut_off(self):
        self.open(self.write(native(STEP, step=100)), width=390)
        edge = self.browser.each(STAGE, "e.getBoundingClientRect().right")[0]
        self.assertIn("10000", self.browser.each(STAGE + " text"))
        self.assertLessEqual(max(self.browser.each(STAGE + " text", "e.getBoundingClientRect().right")), edge + 0.5)

    def test_dark_and_forced_colours(self):
        dark = {"prefers_color_scheme": "dark"}
        for media in dark, {**dark, "forced_colors": "active"}:
            self.open(SYNTHETIC / "perf.csv", **media)
            inks = self.browser.each("figure text", "getComputedStyle(e).fill")
            inks += self.browser.each("figure [stroke='#000000']", "getComputedStyle(e).stroke")
            self.assertGreater(min(map(luminance, inks)), 0.8)
            self.assertLess(
                max(map(luminance, self.browser.each("svg > rect:first-of-type", "getComputedStyle(e).fill"))), 0.2
            )

    def test_tab_goes_through_each_kind_of_page(self):
        place_of = "[...document.querySelectorAll('*')].indexOf"
        stops = "a[href], button, select, input, summary, [tabindex='0']"
        groups = f"a={SYNTHETIC / 'before.txt'}", f"b={SYNTHETIC / 'after.txt'}"
        for kind, logs in {
            "run": [SYNTHETIC / "perf.csv"],
            "repeats": [EXAMPLES / "streamer"],
            "groups": groups,
            "sweep": [SYNTHETIC / "threads-{N}.txt"],
            "experiment": [SYNTHETIC / "store/{system}/t{threads}-*.txt"],
            "history": [SYNTHETIC / "builds.csv"],
            "recording": OUTAGE,
        }.items():
            with self.subTest(page=kind):
                self.open(*logs)
                last = self.browser.each(stops, f"e.checkVisibility() ? {place_of}(e) : 0")
                reached = [0]
                while reached[-1] != max(last):
                    self.browser.keys("Tab")
                    reached.append(self.browser.value(f"{place_of}(document.activeElement)"))
                    self.assertGreater(reached[-1], reached[-2])

    def test_a_ring_is_in_the_figure_that_it_concerns(self):
        self.open(SYNTHETIC / "threads-{threads}.txt")
        rings = self.browser.each("figure", "[...e.querySelectorAll('.wide .named')].map((m) => m.ariaLabel).join()")
        self.assertNotIn("threads=1:", rings[0])
        self.assertRegex(rings[1], "^threads=1: Duration")

    def test_a_zoomed_crop_is_drawn_as_shown(self):
        self.open(self.write(native(STEP)), "--from", 20)
        start, end = self.span()
        self.browser.drag(self.at(start + (end - start) * 15.5 / 80), self.at(start + (end - start) * 44.5 / 80))
        self.assertEqual([float(row["value"]) for row in self.drawn() if row["quantity"] == "bandwidth"], [42e9] * 30)

    def test_hiding_a_level_keeps_the_ratios_and_odd_runs_stay_dropped(self):
        self.experiment("--baseline", "system=old", "--drop-odd")
        before = [row for row in self.drawn() if row["series"] == "new"]
        self.near(float(before[2]["value"]), 3, 0.01)
        self.browser.value("document.querySelector('.wide .entry[data-level$=old]').focus()")
        self.browser.keys("Enter")
        self.assertEqual(self.drawn(), before)

    def test_a_recording_leads_with_its_incident(self):
        self.open(*OUTAGE)
        self.assertRegex(self.browser.each(".answer")[0], "^1 incident in 4 logs")
        self.browser.click("button", "Show this stretch")
        start, end = self.span()
        self.assertTrue(100 < start < 300 and 390 < end < 600, (start, end))
        self.browser.mouse("Moved", self.at(332))
        self.assertRegex(self.readout(), r"p99[^;]*: 4\d(\.\d+)? ms")
        self.assertIn("pqos.csv", self.readout())
        self.assertIn("p99", self.plot()[1])

    def test_any_series_is_found_and_a_drag_tells_what_differs(self):
        self.open(*OUTAGE)
        self.browser.click("input[type=search]")
        self.browser.keys(*"read reindex", "Enter")
        self.assertIn("disk.read@reindex-4064", " ".join(self.plot()[0]))
        self.browser.click(TOOL, "Whole time")
        self.browser.drag(self.at(302), self.at(388))
        self.assertRegex(self.browser.each(".differences")[0], r"p99 (8\.9|9).* → 4\d")

    def test_without_javascript(self):
        self.open(self.repeats(), script=False)
        self.assertEqual(self.browser.each(STAGE), [])
        self.assertEqual(
            self.browser.each(".wide > svg", "e.checkVisibility() && e.textContent.includes('run14')"), [True]
        )
