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
from pathlib import Path
from typing import NamedTuple

import logs
import peak
import record

ROUNDS = 9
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


def prepare(bwlens: str, folder: Path, kind: str, scale: float) -> str:
    """Writes the log unless it is there, and checks that the answer being timed is right."""
    path, note = folder / f"{kind}-x{scale}", folder / f"{kind}-x{scale}.truth"
    if not note.exists():
        random.seed(1)
        note.write_text(json.dumps(getattr(logs, kind)(path, scale)))
    truth = json.loads(note.read_text())
    if truth:
        done = subprocess.run([bwlens, "summary", str(path), "--format", "json"], capture_output=True, check=True)
        mean = json.loads(done.stdout)["runs"][0]["metrics"]["bandwidth"]["mean"]
        if abs(mean / truth - 1) > 1e-3:
            sys.exit(f"{path}: bandwidth is {mean}, and should be {truth}")
    return str(path)


def other_formats(bwlens: str, folder: Path) -> None:
    print("\n| Format | Whole | A tenth of it | Ratio |\n|---|--:|--:|--:|")
    for name, kind, command in (
        ("`perf stat -j`, 200 MB", "json", ["summary"]),
        ("perf's text, 200 MB", "text", ["summary"]),
        ("perf CSV, 200 MB before gzip", "packed", ["summary"]),
        ("A native log, 200 MB", "native", ["summary"]),
        ("pcm-memory's text, 20 MB", "pcm_memory", ["summary"]),
        ("LIKWID's CSV, 20 MB, one region of 4,000", "likwid", ["table", "--where", "region=r7"]),
    ):
        race(name, *([bwlens, *command, prepare(bwlens, folder, kind, scale)] for scale in (1, 0.1)))


def main() -> None:
    bwlens, python, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    summary, figure = [bwlens, "summary", "--peak", "140GB/s"], str(folder / "figure.pdf")
    print("| Job | bwlens | polars | Ratio |\n|---|--:|--:|--:|")
    for kind, name in ("perf", "perf CSV"), ("pcm", "pcm CSV"), ("json", "`perf stat -j`"), ("native", "a native log"):
        log = prepare(bwlens, folder, kind, 1)
        race(f"`summary`, 200 MB of {name}", [*summary, log], [python, PEER, kind, log])
    for kind in ("perf", "pcm"):
        log = prepare(bwlens, folder, kind, 0.01)
        race(
            f"2 MB of {kind} CSV to a PDF",
            [bwlens, "plot", "timeline", log, "-o", figure],
            [python, PEER, kind, log, figure],
        )
    sweep = prepare(bwlens, folder, "sweep", 1)
    marks = ["--mark", "insert=insert start", "--mark", "find=find start", "--mark", "=find end", "--trim", "3s"]
    race(
        "66 runs to a line figure of two panels",
        [bwlens, "plot", "line", sweep + "/{system}.txt", "--factor", r"threads=--threads (\d+)", *marks]
        + ["--x", "threads", "--series", "system", "--panel", "phase", "--wide", "-o", figure],
        [python, str(Path(PEER).with_name("peer_lines.py")), sweep, figure],
    )
    print("\n| Job | Ten times the size | Base size | Ratio |\n|---|--:|--:|--:|")
    for name, kind, command in (
        ("`summary`, 2 GB of perf CSV", "perf", summary),
        ("`summary`, 2 GB of pcm CSV", "pcm", summary),
        ("`runs`, 1,000 files", "runs", [bwlens, "runs"]),
        ("`summary --by process`, 10,000 threads", "threads", [*summary, "--by", "process"]),
        ("`summary --events`, 10,000 events", "events", [*summary, "--events"]),
        ("`table`, 5,000 logs of 600 samples", "tree", [bwlens, "table"]),
        ("`summary --by process`, an hour of brief threads", "churn", [*summary, "--by", "process"]),
        ("`report`, the same", "churn", [bwlens, "report", "-o", str(folder / "report.html")]),
        ("`export --as native`, the same", "churn", [bwlens, "export", "--as", "native"]),
    ):
        pattern = "/{system}/t{threads}-*.csv" if kind == "tree" else ""
        race(name, *([*command, prepare(bwlens, folder, kind, scale) + pattern] for scale in (10, 1)))
    other_formats(bwlens, folder)
    peak.side_by_side(bwlens)
    record.side_by_side(bwlens)


if __name__ == "__main__":
    main()
