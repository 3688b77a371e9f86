"""bench.py BWLENS PYTHON FOLDER: times whole processes, and prints the tables of docs/performance.md.

PYTHON must have polars and matplotlib. The logs, about 6 GB, are written to FOLDER once and kept.
"""
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import logs
import monitor_logs
import other_logs
import peak
import record
import shapes

Writer = Callable[[Path, float], float | None]
ROUNDS = 9
SUMMARY = ["summary", "--peak", "140GB/s"]
PEER = str(Path(__file__).with_name("peer.py"))


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    cores: float

    def __str__(self) -> str:
        return f"{self.seconds * 1e3:,.0f} ms, {self.mebibytes:,.0f} MiB, {self.cores:.1f} cores"


def run_once(command: list[str]) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_maxrss / 1024, (usage.ru_utime + usage.ru_stime) / seconds)


def race(name: str, ours: list[str], other: list[str]) -> None:
    """The two take turns, so that a change in the machine's load hits both. A first round fills the caches."""
    rounds = [(run_once(ours), run_once(other)) for _ in range(ROUNDS + 1)][1:]
    own, theirs = (
        Cost(
            statistics.median(cost.seconds for cost in side),
            max(cost.mebibytes for cost in side),
            statistics.median(cost.cores for cost in side),
        )
        for side in zip(*rounds)
    )
    print(f"| {name} | {own} | {theirs} | {own.seconds / theirs.seconds:.3g} |", flush=True)


def prepare(bwlens: str, folder: Path, write: Writer, scale: float) -> str:
    """Writes the log unless it is there, and checks that the answer being timed is right."""
    path = folder / f"{write.__name__}-x{scale}"
    note = Path(f"{path}.truth")
    if not note.exists():
        random.seed(1)
        note.write_text(json.dumps(write(path, scale)))
    truth = json.loads(note.read_text())
    if truth:
        done = subprocess.run([bwlens, "summary", str(path), "--format", "json"], capture_output=True, check=True)
        mean = json.loads(done.stdout)["runs"][0]["metrics"]["bandwidth"]["mean"]
        if abs(mean / truth - 1) > 1e-3:
            sys.exit(f"{path}: bandwidth is {mean}, and should be {truth}")
    return str(path)


def against_scripts(bwlens: str, python: str, folder: Path) -> None:
    figure = str(folder / "figure.pdf")
    print("| Job | bwlens | Script | Ratio |\n|---|--:|--:|--:|")
    for name, write in (
        ("perf CSV", logs.perf),
        ("pcm CSV", logs.pcm),
        ("`perf stat -j`", logs.json),
        ("a native log", logs.native),
    ):
        log = prepare(bwlens, folder, write, 1)
        race(f"`summary`, 200 MB of {name}", [bwlens, *SUMMARY, log], [python, PEER, write.__name__, log])
    table = prepare(bwlens, folder, monitor_logs.table, 1)
    for job in "summary", "incidents":
        script = str(Path(PEER).with_name("peer_table.py"))
        race(f"`{job}`, a table of a day of 200 series", [bwlens, job, table], [python, script, job, table])
    for write in logs.perf, logs.pcm:
        log = prepare(bwlens, folder, write, 0.01)
        race(
            f"2 MB of {write.__name__} CSV to a PDF",
            [bwlens, "plot", "timeline", log, "-o", figure],
            [python, PEER, write.__name__, log, figure],
        )
    sweep = prepare(bwlens, folder, shapes.sweep, 1)
    marks = ["--mark", "insert=insert start", "--mark", "find=find start", "--mark", "=find end", "--trim", "3s"]
    race(
        "66 runs to a line figure of two panels",
        [bwlens, "plot", "line", sweep + "/{system}.txt", "--factor", r"threads=--threads (\d+)", *marks]
        + ["--x", "threads", "--series", "system", "--panel", "phase", "--wide", "-o", figure],
        [python, str(Path(PEER).with_name("peer_lines.py")), sweep, figure],
    )


def every_format(bwlens: str, folder: Path) -> None:
    print("\n| Format | Whole | A tenth of it | Ratio |\n|---|--:|--:|--:|")
    for name, write, command in (
        ("`perf stat -j`, 200 MB", logs.json, SUMMARY),
        ("perf's text, 200 MB", logs.text, SUMMARY),
        ("perf CSV, 200 MB before gzip", logs.gzip, SUMMARY),
        ("perf CSV, 200 MB before zstd", logs.zstd, SUMMARY),
        ("perf CSV, 200 MB of UTF-16", logs.utf16, SUMMARY),
        ("A native log, 200 MB", logs.native, SUMMARY),
        ("sar, 20 MB", monitor_logs.sar, SUMMARY),
        ("pidstat, 20 MB, 3,200 processes", monitor_logs.pidstat, SUMMARY),
        ("`incidents`, the same", monitor_logs.pidstat, ["incidents"]),
        ("`incidents`, a table of 86,400 rows", monitor_logs.table, ["incidents"]),
        ("`incidents`, a table of 200 series", monitor_logs.wide_table, ["incidents"]),
        ("pcm's text, 20 MB", other_logs.pcm_text, SUMMARY),
        ("pcm-memory's CSV, 20 MB", other_logs.pcm_memory_csv, SUMMARY),
        ("pcm-memory's text, 20 MB", other_logs.pcm_memory_text, SUMMARY),
        ("LIKWID's timeline, 20 MB", other_logs.likwid_timeline, SUMMARY),
        ("LIKWID's CSV, 20 MB, all 4,000 regions", other_logs.likwid, ["table"]),
        ("The same, one region", other_logs.likwid, ["table", "--where", "region=r7"]),
        ("uProf, 20 MB", other_logs.uprof, SUMMARY),
        ("VTune's timeline, 20 MB", other_logs.vtune_timeline, SUMMARY),
        ("VTune's events, 20 MB", other_logs.vtune_events, SUMMARY),
        ("perfmon, 20 MB", other_logs.perfmon, SUMMARY),
        ("cachegrind, 20 MB", other_logs.cachegrind, SUMMARY),
    ):
        race(name, *([bwlens, *command, prepare(bwlens, folder, write, scale)] for scale in (1, 0.1)))


def growth(bwlens: str, folder: Path) -> None:
    """In a command, LOG stands for the path of the input."""
    by_process = [*SUMMARY, "LOG", "--by", "process"]
    print("\n| Job | Ten times the size | Base size | Ratio |\n|---|--:|--:|--:|")
    for name, write, command in (
        ("`summary`, 2 GB of perf CSV", logs.perf, [*SUMMARY, "LOG"]),
        ("`summary`, 2 GB of pcm CSV", logs.pcm, [*SUMMARY, "LOG"]),
        ("`runs`, 1,000 files", shapes.runs, ["runs", "LOG"]),
        ("`summary --by process`, 10,000 threads", shapes.threads, by_process),
        ("`summary --events`, 10,000 events", shapes.events, [*SUMMARY, "LOG", "--events"]),
        ("`table`, 5,000 logs of 600 samples", shapes.tree, ["table", "LOG/{system}/t{threads}-*.csv"]),
        ("`table`, 5,000 values in each of three runs", shapes.values, ["table", "LOG", "@LOG.args"]),
        ("`table`, 5,000 factors in each", shapes.factors, ["table", "LOG"]),
        ("`table`, a `--value` on a million digits", shapes.digits, ["table", "LOG", "--value", r"r=([\d.]+) Mops"]),
        ("`summary --by process`, an hour of brief threads", shapes.churn, by_process),
        ("`report`, the same", shapes.churn, ["report", "LOG", "-o", "LOG.html"]),
        ("`export --as native`, the same", shapes.churn, ["export", "LOG", "--as", "native"]),
    ):
        paths = [prepare(bwlens, folder, write, scale) for scale in (10, 1)]
        race(name, *([bwlens, *(word.replace("LOG", path) for word in command)] for path in paths))


def main() -> None:
    bwlens, python, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    against_scripts(bwlens, python, folder)
    every_format(bwlens, folder)
    growth(bwlens, folder)
    peak.side_by_side(bwlens)
    record.side_by_side(bwlens)


if __name__ == "__main__":
    main()
