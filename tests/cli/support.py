"""What the command-line tests share. Every log that they write is synthetic."""
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BWLENS = os.environ.get("BWLENS", str(ROOT / "build" / "bwlens"))
SANITISED = b"__asan_init" in Path(BWLENS).read_bytes()
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLES = ROOT / "data" / "examples"
SYNTHETIC = EXAMPLES / "synthetic"
OUTAGE = SYNTHETIC / "outage", "--value", r"p99 [ms]=p99=([\d.]+)"
MIB = 2**20
READS, WRITES = "uncore_imc/cas_count_read/", "uncore_imc/cas_count_write/"


def refuse_constant(name):
    raise AssertionError(f"{name} in JSON")


def figures_of(run):
    """Its metrics, without the path of the log that gave each."""
    return {name: {key: value for key, value in own.items() if key != "source"} for name, own in run["metrics"].items()}


def perf_csv(rows, separator=","):
    """Rows of (stamp, value, unit, event), as perf stat -I -x prints them."""
    return "".join(
        separator.join([f"{stamp:.9f}", str(value), unit, event, "1000000000", "100.00", "", ""]) + "\n"
        for stamp, value, unit, event in rows
    )


def perf_block(rows, seconds=1, subject="'./toy'"):
    return (
        f"\n Performance counter stats for {subject}:\n\n"
        + "".join(f"    {row}\n" for row in rows)
        + f"\n       {seconds:.9f} seconds time elapsed\n\n"
    )


def native(rates, step=1, start=None, **others):
    """A native log with these GB/s, three quarters of them reads. `others` are columns of amounts per second."""
    text = f"# start: {start}\n" if start else ""
    text += ",".join(["time [s]", "memory.read [GB/s]", "memory.write [GB/s]", *others]) + "\n"
    for i, rate in enumerate(rates):
        cells = [round((i + 1) * step, 9), rate * 0.75, rate * 0.25, *(values[i] * step for values in others.values())]
        text += ",".join(map(str, cells)) + "\n"
    return text


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content, name="log"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def call(self, *arguments, status=0, env=(), timeout=120, **options):
        options = {"stdout": subprocess.PIPE, "stdin": None if "input" in options else subprocess.DEVNULL, **options}
        done = subprocess.run(
            [BWLENS, *map(str, arguments)],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            timeout=timeout,
            encoding="utf-8",
            env={**os.environ, "TZ": "UTC", "XDG_CONFIG_HOME": str(self.folder / "config"), **dict(env)},
            **options,
        )
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,), done.stderr)
        return done

    def interrupt(self, cue, *arguments, env=()):
        """Presses Ctrl-C once the file `cue` exists. Returns the standard output and the standard error."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        child = subprocess.Popen([BWLENS, *arguments], cwd=self.folder, env={**os.environ, **dict(env)}, **pipes)
        while not (self.folder / cue).exists():
            self.assertIsNone(child.poll())
            time.sleep(0.02)
        child.send_signal(signal.SIGINT)
        printed = child.communicate(timeout=60)
        self.assertEqual(child.returncode, -signal.SIGINT)
        return printed

    def json(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--format", "json", **options).stdout, parse_constant=refuse_constant)

    def runs_in(self, content, *flags):
        return self.json("summary", content if isinstance(content, Path) else self.write(content), *flags)["runs"]

    def summary(self, content, *flags):
        runs = self.runs_in(content, *flags)
        self.assertEqual(len(runs), 1)
        return runs[0]

    def refused(self, pattern, *arguments, **options):
        done = self.call(*arguments, status=2, **options)
        self.assertRegex(done.stderr.splitlines()[-1], "^bwlens: .*(" + pattern + ")")
        return done

    def near(self, value, expected, within=1e-9):
        self.assertIsNotNone(value)
        self.assertAlmostEqual(value, expected, delta=abs(expected) * within)

    def means(self, run, expected, within=1e-9):
        """None means that the metric must be absent."""
        for name, mean in expected.items():
            with self.subTest(metric=name):
                self.assertEqual(name in run["metrics"], mean is not None)
                if mean is not None:
                    self.near(run["metrics"][name]["mean"], mean, within)

    def codes(self, result, *expected):
        """The warnings are exactly these."""
        self.assertEqual({warning["code"] for warning in result["warnings"]}, set(expected), result["warnings"])

    def warned(self, result, code, pattern=""):
        self.assertRegex(
            "\n".join("> " + w["message"] for w in result["warnings"] if w["code"] == code), "> .*" + pattern
        )
