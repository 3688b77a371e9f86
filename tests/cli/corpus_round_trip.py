"""The native round trip on real logs: those under $BWLENS_CORPUS, which the project does not carry."""
import os
from pathlib import Path

from support import Case, figures_of


class RoundTrip(Case):
    def test_metrics_survive(self):
        corpus, tried = Path(os.environ["BWLENS_CORPUS"]).resolve(), 0
        for path in sorted(path for folder in ("perf", "pcm", "other") for path in (corpus / folder).iterdir()):
            if self.call("summary", path, status=(0, 2)).returncode:
                continue
            self.call("export", path, "--as", "native", "-o", "copy")
            tried += 1
            for level in ("socket", "channel", "core", "process"):
                with self.subTest(log=path.name, by=level):
                    self.assert_alike(*(self.json("summary", log, "--by", level)["runs"] for log in (path, "copy")))
        self.assertGreater(tried, 0)
        print(f"{tried} logs exported and read again")

    def assert_alike(self, before, after):
        self.assertEqual([list(run["metrics"]) for run in after], [list(run["metrics"]) for run in before])
        for old, new in zip(before, after):
            for name, figures in figures_of(old).items():
                for key, value in figures.items():
                    if isinstance(value, float):
                        self.near(new["metrics"][name][key], value)
                    else:
                        self.assertEqual(new["metrics"][name][key], value)
