"""The report as a file: what it says without JavaScript. test_explorer.py tries it in a browser."""
import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import unquote

from support import EXAMPLES, SYNTHETIC, Case, native


class Outline(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href") or name.startswith("on")]

    def handle_data(self, data):
        self.text += "" if self.lasttag in ("script", "style") else data


class Report(Case):
    def page(self, *arguments, **options):
        self.call("report", *arguments, "-o", "page.html", **options)
        return (self.folder / "page.html").read_text(encoding="utf-8")

    def answer(self, *arguments):
        page = self.page(*arguments)
        return Outline(page[: page.index("<figure")]).text

    def test_each_page_answers_its_own_question(self):
        regions = SYNTHETIC / "regions.csv", "--factor", r"threads=threads: (\d+)"
        self.assertIn("at build=24, where duration rises", self.answer(SYNTHETIC / "builds.csv"))
        # At eight threads, triad moves 8 × 11 / (1 + (88 / 63)⁴)^¼ = 59.4 GB/s.
        roofline = self.answer(*regions, "--peak", "60GB/s", "--label", "triad=Triad")
        self.assertRegex(roofline, r"Triad[^.]* is nearest to its roof, with 99\.\d% of it at 0.08\d* FLOP/B")
        # At one thread the regions take 90 / 11, 70 / 7, 60 / 6 and 6 / 2.1 s.
        self.assertRegex(self.answer(*regions, "--where", "threads=1"), r"(spmv|stencil) \(32\.2%\).*triad \(26\.4%\)")

    def test_a_sweep_that_dips_has_not_stopped(self):
        for threads, rate in (1, 10), (2, 20), (4, 38), (8, 30), (16, 55), (32, 70):
            self.write(native([rate]), f"t{threads}.csv")
        self.assertIn("still grows up to 32 threads", self.answer("t{threads}.csv"))

    def test_a_low_peak_is_said_beside_the_verdict(self):
        self.assertIn("the peak is too low", self.answer(SYNTHETIC / "perf.csv", "--peak", "50GB/s"))

    def test_the_answer_comes_first_and_nothing_is_fetched(self):
        for arguments, answer in (
            ([SYNTHETIC / "perf.csv", "--peak", "70GB/s"], "Verdict: bandwidth-bound"),
            ([EXAMPLES / "streamer"], "run4.csv, is odd"),
            ([f"a={SYNTHETIC}/before.txt", f"b={SYNTHETIC}/after.txt"], "b is faster than a"),
            ([SYNTHETIC / "threads-{N}.txt"], "stops growing at 8"),
        ):
            page = self.page(*arguments)
            places = [
                page.index(part) for part in (answer, "<figure>", "<table>", "Doubts about", "Inputs", "bwlens report")
            ]
            self.assertEqual(places, sorted(places))
            self.assertEqual({link[:5] for link in Outline(page).links}, {"data:"})

    def test_doubts_stand_beside_the_answer(self):
        for system in ("new", "old"):
            for size, rate in ("small", 4), ("large", 8):
                self.write(native([rate] * 4), f"{system}-{size}.csv")
        page = self.page("{system}-{size}.csv")
        self.assertNotIn("Before you quote", page)
        self.assertRegex(Outline(page).text, "add --baseline (system=new|size=large)")
        self.write(native([4.0001] * 4), "old-small.csv")
        self.assertIn("bandwidth is 4.00 GB/s in every cell", self.page("{system}-small.csv"))
        self.write(native([4] * 4) + "5,junk,1\n6,3,1\n", "old-small.csv")
        page = self.page("{system}-{size}.csv")
        places = [page.index(part) for part in ("is highest at", "read 1 doubt about", "not a plain number", "<figure")]
        self.assertEqual(places, sorted(places))

    def test_a_figures_faults_are_told(self):
        report = ("report", SYNTHETIC / "perf.csv", "-o", "page.html")
        self.refused("--size", *report, "--size", "1inx1in")
        self.refused("--ylim junk", *report, "--ylim", "junk")
        self.call(*report, "--ylim", "0:10")
        self.assertIn("--ylim cuts off", Outline((self.folder / "page.html").read_text()).text)

    def test_names_stay_text(self):
        name = "<img src=x onerror=alert(1)>&'.csv"
        self.write("time [s],memory.read [GB/s],mark\n1,2,</script><b>x\n2,3,\n", name)
        for arguments in ([name], [f"</script><b>={name}", f"<!--={name}"]):
            outline = Outline(self.page(*arguments))
            self.assertEqual((outline.tags.count("script"), {"img", "b"} & set(outline.tags)), (3, set()))
            self.assertIn(name, outline.text)

    def experiment(self):
        """`new` moves twice what `old` does, and run 3 of new with 4 threads is odd."""
        for system, scale in ("old", 1), ("new", 2):
            for threads in 1, 2, 4:
                for run in range(5):
                    rate = scale * threads * (5 if (system, threads, run) == ("new", 4, 3) else 10 + (run - 2) / 100)
                    self.write(native([rate] * 4), f"{system}/t{threads}-{run}.csv")
        return "{system}/t{threads}-*.csv"

    def saved(self, page, name):
        link = re.search(f'download="{name}.csv" href="data:text/csv;charset=utf-8,([^"]*)"', page)[1]
        return list(csv.DictReader(io.StringIO(unquote(link))))

    def test_an_experiment(self):
        flags = "--baseline", "system=old", "--metric", "bandwidth"
        page = self.page(self.experiment(), *flags, "--drop-odd", "--fail-if", "bandwidth>+50%", status=1)
        text = Outline(page).text
        self.assertIn("new against old: bandwidth changes by +100", text)
        self.assertIn("against threads, for each system", text)
        self.assertEqual([gate["result"] for gate in self.saved(page, "gates")], ["fail"] * 3)
        self.assertRegex(text, r"new, threads=4: 1 odd run\s+\S*t4-3.csv is odd")

    def test_cells_with_top_down_shares_get_their_figure(self):
        names = ("retiring", "bad-spec", "fe-bound", "be-bound")
        for system, shares in ("old", (10, 10, 10, 70)), ("new", (70, 10, 10, 10)):
            columns = {f"topdown-{name}": [share] * 4 for name, share in zip(names, shares)}
            self.write(native([1] * 4, **columns), f"{system}/0.csv")
        for arguments in ["{system}/*.csv"], ["old", "new"]:
            page = self.page(*arguments)
            self.assertIn('"plot","topdown"', page)
            self.assertIn("Share of slots", page)
        self.assertNotIn("Share of slots", self.page("{system}/*.csv", "--metric", "bandwidth"))
        self.assertNotIn("Share of slots", self.page(self.experiment()))

    def test_the_highest_of_many_lines_are_told(self):
        for line in range(1, 9):
            for threads in 1, 2, 4, 8:
                self.write(native([line * min(threads, 4 if line > 5 else 8)]), f"k{line}-{threads}.csv")
        text = Outline(self.page("{kernel}-{threads}.csv")).text
        self.assertIn("As threads grows, 3 of the 8 lines level off.", text)
        told = re.findall(r"(k\d): Bandwidth (stops growing at|still grows up to) (\d) threads", text)
        self.assertEqual(told[:2], [("k5", "still grows up to", "8"), ("k4", "still grows up to", "8")])
        self.assertIn(("k7", "stops growing at", "4"), told)

    def test_a_saved_table_is_the_one_that_table_gives(self):
        page = self.page(self.experiment(), "--rows", "threads", "--cols", "system")
        table = self.call("table", "{system}/t{threads}-*.csv", "--rows", "threads", "--cols", "system", "--format=csv")
        name = re.findall(r'download="(\w+).csv"', page)[0]
        self.assertEqual(self.saved(page, name), list(csv.DictReader(io.StringIO(table.stdout))))

    def test_names_make_bars_and_numbers_a_line(self):
        for name in "abc":
            for run in range(2):
                self.write(native([10 + run]), f"{name}-{run}.csv")
        self.assertIn('"plot","bar"', self.page("{bench}-*.csv", "--x", "bench"))
        self.assertIn('"plot","line"', self.page(self.experiment()))

    def test_groups_are_named_and_rows_are_whole(self):
        page = self.page(f"before={SYNTHETIC}/before.txt", f"after={SYNTHETIC}/after.txt")
        self.assertIn("<h1>after against before</h1>", page)
        self.assertEqual({row["group"] for row in self.saved(page, "inputs")}, {"before", "after"})
        self.assertNotIn("<tr><td></td>", page.split("</thead>", 1)[1])

    def groups(self, count):
        for group in range(count):
            for run in range(3):
                self.write(native([10 + group + run / 10] * 20), f"g{group}/{run}.csv")
        return [f"g{group}" for group in range(count)]

    def test_a_gate_holds_many_groups_against_the_first(self):
        page = self.page(*self.groups(10), "--fail-if", "bandwidth>+75%", status=1)
        self.assertEqual([gate["result"] for gate in self.saved(page, "gates")], ["pass"] * 7 + ["fail"] * 2)

    def per_cpu(self, count):
        rows = [
            f"{second}.0,CPU{cpu},{(1000 + (cpu * 37 + second) % 512) * 10**6},,{event},1000000000,100.00,,\n"
            for second in range(1, 61)
            for event in ("cycles", "instructions")
            for cpu in range(count)
        ]
        return self.write("".join(rows), "cpus.csv"), "--by", "core"

    def test_size_grows_no_faster_than_content(self):
        for arguments, count in (self.groups, 160), (self.per_cpu, 512):
            quarter, whole = (len(self.page(*arguments(n))) for n in (count // 4, count))
            self.assertLess(whole, min(4 * quarter, 1.1e6))

    def test_a_suggested_command_is_set_apart(self):
        page = self.page(SYNTHETIC / "before.txt#1")
        self.assertRegex(page, '<code class="command">(perf stat|bwlens record) [^<]*<span>-')
