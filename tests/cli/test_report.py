import html
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from support import EXAMPLES, SYNTHETIC, Case, native

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Runs in the page: hovers, drags over the middle of the chart, then resets.
PROBE = """<script>
const canvas = document.querySelector("#panels canvas"), box = canvas.getBoundingClientRect();
const state = () => ({ ...document.getElementById("explorer").dataset });
const fire = (type, share) => canvas.dispatchEvent(new PointerEvent(type, { clientX: box.left + box.width * share }));
const seen = { whole: state() };
fire("pointermove", 0.5);
seen.readout = document.getElementById("readout").textContent;
fire("pointerdown", 0.4); fire("pointermove", 0.6); fire("pointerup", 0.6);
seen.zoomed = state();
document.getElementById("reset").click();
seen.reset = state();
seen.requests = performance.getEntriesByType("resource").length;
document.title = JSON.stringify(seen);
</script>"""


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
    def page(self, *arguments):
        self.call("report", *arguments, "-o", "page.html")
        return (self.folder / "page.html").read_text(encoding="utf-8")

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
            self.assertEqual(Outline(page).links, ["data:,"])

    def test_a_figures_faults_are_told(self):
        report = ("report", SYNTHETIC / "perf.csv", "-o", "page.html")
        self.refused("--size", *report, "--size", "1inx1in")
        self.refused("--ylim junk", *report, "--ylim", "junk")
        self.call(*report, "--ylim", "0:10")
        self.assertIn("--ylim cuts off", (self.folder / "page.html").read_text())

    def test_names_stay_text(self):
        name = "<img src=x onerror=alert(1)>&'.csv"
        self.write("time [s],memory.read [GB/s],mark\n1,2,</script><b>x\n2,3,\n", name)
        for arguments in ([name], [f"</script><b>={name}", f"<!--={name}"]):
            outline = Outline(self.page(*arguments))
            self.assertEqual((outline.tags.count("script"), {"img", "b"} & set(outline.tags)), (2, set()))
            self.assertIn(name, outline.text)

    @unittest.skipUnless(CHROMIUM, "needs Chromium")
    def test_hover_and_zoom_in_a_browser(self):
        page = self.page(self.write(native([5] * 30 + [42] * 40 + [5] * 30)))
        self.write(page.replace("</body>", PROBE + "</body>"), "probe.html")
        done = subprocess.run(
            [
                CHROMIUM,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--enable-logging=stderr",
                f"--user-data-dir={self.folder}/profile",
                *(["--no-sandbox"] * (os.geteuid() == 0)),
                "--dump-dom",
                (self.folder / "probe.html").as_uri(),
            ],
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        self.assertNotIn("CONSOLE", done.stderr)
        seen = json.loads(html.unescape(re.search("<title>(.*)</title>", done.stdout)[1]))
        self.assertIn("Bandwidth: 42 GB/s", seen["readout"])
        self.assertTrue(30 < float(seen["zoomed"]["from"]) < float(seen["zoomed"]["to"]) < 70, seen)
        self.assertEqual((seen["whole"], seen["reset"], seen["requests"]), ({"from": "0", "to": "100"},) * 2 + (0,))
