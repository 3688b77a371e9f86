"""Lines, bars, scatter plots and grids of panels, read back from their SVG. The logs are synthetic."""

import csv
import re
import xml.etree.ElementTree as ElementTree

from support import Case, native

SVG = "{http://www.w3.org/2000/svg}"
BLUE, VERMILION, SKY = "#0072b2", "#d55e00", "#56b4e9"


class PaperFigures(Case):
    def setUp(self):
        super().setUp()
        for system, slope in (("old", 1), ("new", 2)):
            for size, scale in (("4K", 1), ("1M", 10)):
                for threads in (1, 2, 4, 8):
                    for run, noise in enumerate((0.99, 1, 1.01)):
                        rate = slope * scale * threads * noise
                        self.write(native([rate] * 12, ops=[rate] * 12), f"{system}/{size}/t{threads}-{run}.csv")

    def draw(self, kind, *flags, logs="{system}/{size}/t{threads}-*.csv"):
        self.result = self.json("plot", kind, logs, *flags, "-o", "a.svg")
        self.root = ElementTree.parse(self.folder / "a.svg").getroot()
        self.texts = [text.text for text in self.root.iter(SVG + "text")]

    def paths(self, **attributes):
        """The pieces of each path with these attributes, as lists of points."""
        return [
            [[tuple(map(float, point.split(","))) for point in piece.strip("Z").split()] for piece in d.split("M")[1:]]
            for path in self.root.iter(SVG + "path")
            if all(path.get(name.replace("_", "-")) == value for name, value in attributes.items())
            for d in [path.get("d")]
        ]

    LINES = "--x", "threads", "--series", "system", "--panel", "size", "--wide"

    def test_panels_share_axes_and_one_legend(self):
        self.draw("line", *self.LINES, "--label", "new=<Ours> & co", "--label", "threads=Workers")
        for text in ("<Ours> & co", "old", "Workers", "Bandwidth (GB/s)", "Size = 4K", "Size = 1M", "100"):
            self.assertEqual(self.texts.count(text), 1, text)
        _, small, large = (path[0] for path in self.paths(stroke=BLUE, stroke_width="1"))
        self.near((large[0][1] - large[3][1]) / (small[0][1] - small[3][1]), 10, 0.01)
        self.assertEqual(len(self.result["cells"]), 16)
        self.assertRegex(self.result["caption"], "n = 3 runs; error bars are 95% t intervals")
        self.draw("line", *self.LINES, "--free-y")
        _, small, large = (path[0] for path in self.paths(stroke=BLUE, stroke_width="1"))
        self.near(large[0][1] - large[3][1], small[0][1] - small[3][1], 0.3)

    BARS = "--x", "threads", "--series", "system", "--where", "size=4K"

    def numbers(self, kind, *flags):
        printed = self.call("plot", kind, "{system}/{size}/t{threads}-*.csv", *flags, "--format", "csv").stdout
        return list(csv.DictReader(printed.splitlines()))

    def inks(self):
        return {element.get(name) for element in self.root.iter() for name in ("fill", "stroke")}

    def place_of(self, words):
        text = next(text for text in self.root.iter(SVG + "text") if text.text == words)
        return float(text.get("x")), float(text.get("y"))

    def test_a_level_keeps_its_colour(self):
        for kind in "line", "bar":
            self.draw(kind, *self.BARS, "--colour", "new=crimson", "--color", "old=#123456")
            self.assertLessEqual({"#dc143c", "#123456"}, self.inks())
        self.draw("line", *self.BARS)
        both = self.inks()
        for leaving in ("--hide", "new"), ("--where", "system=old"):
            self.draw("line", *self.BARS, *leaving)
            self.assertEqual(both - self.inks(), {BLUE})
        self.refused("colour", "plot", "line", "{system}/4K/t{threads}-*.csv", "--colour", "new=bleu", "-o", "a.svg")

    def test_the_numbers_that_are_drawn(self):
        rows = self.numbers("line", *self.BARS)
        drawn = {(row["series"], row["x"]): round(float(row["value"]) / 1e9) for row in rows}
        self.assertEqual(drawn, {(s, str(t)): k * t for s, k in (("old", 1), ("new", 2)) for t in (1, 2, 4, 8)})

    def test_what_is_hidden_stays_the_baseline(self):
        rows = self.numbers("bar", *self.BARS, "--baseline", "system=old", "--hide", "old")
        self.assertEqual({(row["series"], round(float(row["value"]), 6)) for row in rows}, {("new", 2)})

    def test_the_legend_moves(self):
        places = {}
        for where in "top", "right", "inside":
            self.draw("line", *self.BARS, "--legend", where)
            places[where] = self.place_of("new")
        self.assertLess(places["top"][1], places["inside"][1])
        self.assertGreater(places["right"][0], self.place_of("8")[0] - 60)
        self.assertLess(places["inside"][0], places["right"][0])
        self.draw("line", *self.BARS, "--legend", "none")
        self.assertNotIn("System", self.texts)

    def test_a_note_and_an_axis_at_the_right(self):
        self.draw("line", *self.BARS, "--note", "<knee>=4,8GB/s", "--metric", "bandwidth", "--right", "duration")
        self.assertLessEqual({"<knee>", "Bandwidth (GB/s)", "Duration (s)"}, set(self.texts))

    def test_bars_that_are_logarithmic_or_cut(self):
        self.draw("bar", "--x", "threads", "--series", "size", "--where", "system=new", "--logy")
        self.assertLessEqual({"1", "10", "100"}, set(self.texts))
        self.draw("bar", *self.BARS, "--ylim", "0:10GB/s")
        self.assertIn("16.0", self.texts)
        self.draw("bar", *self.BARS, "--ylim", "3GB/s:20GB/s")
        self.assertIn("1.00", self.texts)
        self.draw("bar", "--x", "threads", "--stack", "system", "--where", "size=4K", "--ylim", "0:15GB/s")
        self.assertIn("24.0", self.texts)

    def test_a_level_along_x_takes_its_colour(self):
        self.draw("bar", "--x", "system", "--where", "size=4K", "--where", "threads=1", "--colour", "new=#123456")
        self.assertIn("#123456", self.inks())

    def test_a_line_on_the_right_axis_covers_nothing(self):
        self.draw("line", *self.BARS, "--metric", "bandwidth", "--right", "ops")
        lines = [path for path in self.root.iter(SVG + "path") if path.get("stroke-dasharray")]
        fills = [path.get("fill", "none") for path in lines if path.get("d").count(",") == 4]
        self.assertEqual(fills, ["none"] * 3)

    def test_a_hidden_share_of_slots_leaves_the_others_their_colours(self):
        self.write("time [s],retiring [%],frontend_bound [%],backend_bound [%]\n1,50,20,30\n", "slots.csv")
        self.draw("topdown", "--hide", "retiring", logs="slots.csv")
        self.assertEqual({BLUE, VERMILION} & self.inks(), {VERMILION})

    def test_a_cdf_of_runs(self):
        chosen = "--where", "size=4K", "--where", "threads=8"
        rows = self.numbers("cdf", "--series", "system", "--metric", "ops", *chosen)
        steps = {(round(float(row["x"]), 2), round(float(row["value"]), 2)) for row in rows if row["series"] == "old"}
        self.assertLessEqual({(7.92, 0.33), (8, 0.67), (8.08, 1)}, steps)

    def test_a_missing_cell_is_a_gap(self):
        for path in self.folder.glob("new/4K/t4-*"):
            path.unlink()
        self.draw("line", *self.LINES)
        self.assertEqual([len(piece) for piece in self.paths(stroke=BLUE, stroke_width="1")[1]], [2, 1])
        self.assertIn("1 point was not measured", self.result["caption"])

    def test_only_what_was_not_measured_counts_as_a_gap(self):
        self.draw("line", "--x", "threads", "--series", "size", "--panel", "size", "--where", "system=new")
        self.assertNotIn("not measured", self.result["caption"])
        self.write("time [s],ops\n1,5\n", "blind/4K/t1-0.csv")
        self.draw("bar", "--x", "threads", "--series", "system", "--where", "size=4K")
        self.assertEqual(("blind" in self.texts, "old" in self.texts), (False, True))
        self.warned(self.result, "missing-cell", "blind gives nothing")

    def test_an_interval_that_is_cut_off_has_no_cap_there(self):
        def caps(*flags):
            self.draw("bar", "--x", "system", "--where", "size=1M", "--where", "threads=1", *flags)
            lines = [piece for path in self.paths(stroke_width="0.7") for piece in path if len(piece) == 2]
            return sum(start[1] == end[1] and abs(abs(end[0] - start[0]) - 4) < 0.01 for start, end in lines)

        self.assertEqual((caps(), caps("--ylim", "0:20.1")), (4, 3))

    def test_marks_show_in_panels(self):
        for name in "a", "b":
            self.write(native([5] * 20).replace("\n6,", "\nsolve\n6,").replace("\n16,", "\ndone\n16,"), f"{name}.log")
        self.draw("timeline", "--panel", "name", "--mark", "solve=solve", "--mark", "=done", logs="{name}.log")
        self.assertEqual(sum(map(len, self.paths(stroke="#404040"))), 4)

    def test_logarithmic_axes_and_lines(self):
        self.draw("line", *self.LINES, "--logx", "--logy", "--hline", "MLC=250GB/s", "--hline", "DDR=40")
        points = self.paths(stroke=VERMILION, stroke_width="1")[1][0]
        for axis in (0, 1):
            self.near(points[3][axis] - points[2][axis], points[1][axis] - points[0][axis], 0.01)
        self.assertLessEqual({"MLC 250 GB/s", "DDR 40.0 GB/s", "1", "2", "4", "8"}, set(self.texts))
        self.draw("line", "--x", "size", "--series", "system", "--where", "threads=1")
        self.assertLessEqual({"4K", "64K", "1M"}, set(self.texts))

    def test_bars_start_at_zero_and_close_with_a_mean(self):
        self.draw("bar", "--x", "threads", "--series", "system", "--where", "size=4K")
        heights = [bar[0][2][1] - bar[0][0][1] for bar in self.paths(fill=BLUE)[1:]]
        self.assertEqual([round(height / heights[0], 1) for height in heights], [1, 2, 4, 8])
        self.assertEqual(len(self.paths(stroke="#303030")), 5)
        self.draw("bar", "--x", "threads", "--series", "system", "--pool", "size", "--baseline", "system=old")
        self.assertIn("Geomean", self.texts)
        self.near(self.result["geomeans"][0]["metrics"]["bandwidth"]["ratio"], 2)
        ((one, _),) = self.paths(stroke="#000000", stroke_width="0.75")[0]
        bar = self.paths(fill=BLUE)[-1][0]
        self.near((bar[2][1] - bar[0][1]) / (bar[2][1] - one[1]), 2, 0.01)

    def test_metrics_make_rows_and_a_scatter_hides_nothing(self):
        self.draw("line", *self.LINES, "--metric", "bandwidth", "--metric", "ipc=ops/ops", "--grid", "1")
        self.assertEqual([self.texts.count(text) for text in ("IPC", "Size = 4K", "Threads")], [1, 2, 1])
        self.draw("scatter", "--x", "ops", "--series", "system")
        self.assertEqual(len(self.paths(fill=BLUE, fill_opacity="0.35")), 1 + 8)
        self.near(self.result["cells"][0]["metrics"]["ops"]["mean"], 12 * 2)
        self.refused("size varies", "plot", "line", "{system}/{size}/t{threads}-*.csv", *self.LINES[:4], "-o", "a.svg")

    def test_panels_over_time(self):
        for kind, logs in (("timeline", "old/4K/t{threads}-0.csv"), ("runs", "old/4K/t{threads}-*.csv")):
            self.draw(kind, "--panel", "threads", logs=logs)
            self.assertEqual(len([text for text in self.texts if text.startswith("Threads = ")]), 4)
            self.assertEqual(self.texts.count("Time (s)"), 1)
        self.draw("timeline", "--panel", "threads", "--series", "system", logs="{system}/4K/t{threads}-*.csv")
        self.assertEqual(len(self.paths(stroke=BLUE, stroke_width="1")), 1 + 12)

    def test_scaling_draws_the_metric_that_it_is_given(self):
        self.draw("scaling", "--metric", "ops", logs="old/4K/t{workers}-*.csv")
        self.assertLessEqual({"Ops", "Workers"}, set(self.texts))
        self.assertFalse([text for text in self.texts if "Bandwidth" in text])

    def test_a_flag_that_cannot_be_honoured(self):
        for kind, flags in (
            ("bar", ["--logx"]),
            ("line", ["--clock"]),
            ("timeline", ["--baseline", "a=b"]),
            ("histogram", ["--hline", "1"]),
            ("compare", ["--band", "ci"]),
            ("utilisation", ["--peak", "9GB/s", "--metric", "duration"]),
        ):
            self.refused("has no use for|cannot draw", "plot", kind, "old/4K", *flags, "-o", "a.svg")
        self.refused("--hline", "plot", "timeline", "old/4K/t1-0.csv", "--hline", "TDP=95W", "-o", "a.svg")
        self.assertFalse((self.folder / "a.svg").exists())

    def test_nothing_that_was_asked_for_is_dropped_in_silence(self):
        result = self.json("summary", "old/4K/t1-1.csv", "--peak", "10GB/s", "--peak", "4GB/s")
        self.near(result["runs"][0]["metrics"]["utilisation"]["mean"], 0.25)
        self.warned(result, "doubtful-peak", "only the last")
        rows = self.call("export", "old/4K/t1-1.csv", "--as", "csv", "--metric", "bandwidth", "--metric", "duration")
        self.assertEqual(sum(map(float, re.findall(r",duration,log,s,(.*)", rows.stdout))), 12)

    def test_the_caption_names_what_is_pooled(self):
        self.draw("line", "--series", "system", "--pool", "size")
        self.assertIn("against threads", self.result["caption"])
        self.assertIn("The levels of size count as repeats", self.result["caption"])
