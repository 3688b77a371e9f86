"""Synthetic inputs that are large in another way than their samples: in runs, threads, events or matches."""

import random
from pathlib import Path

from logs import level, perf


def runs(folder: Path, scale: float) -> None:
    """100 repeats at scale 1, each of 210 samples."""
    folder.mkdir()
    for run in range(int(100 * scale)):
        perf(folder / f"run{run}.csv", 0.002)


def named_rows(path: Path, row: str, count: int) -> None:
    with path.open("w") as out:
        for second in range(1, 51):
            out.writelines(
                f"{second}.000000000,{row.format(i, random.uniform(1, 9))},1000,100.00,,\n" for i in range(count)
            )


def threads(path: Path, scale: float) -> None:
    """perf stat --per-thread: 1,000 threads at scale 1."""
    named_rows(path, "worker-{},{:.2f},msec,task-clock", int(1000 * scale))


def events(path: Path, scale: float) -> None:
    """1,000 events at scale 1."""
    named_rows(path, "{1:.0f},,probe:site{0}", int(1000 * scale))


def tree(folder: Path, scale: float) -> None:
    """500 logs of 600 samples at scale 1: five runs of each of 100 cells."""
    for index in range(int(500 * scale)):
        path = folder / f"system{index // 5 % 4}" / f"t{index // 20 + 1}-{index % 5}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w") as out:
            for i in range(600):
                stamp, mib = f"{(i + 1) / 10:16.9f}", level(i, 600) / 10 / 2**20
                for value, unit, event in (
                    (f"{0.7 * mib:.2f}", "MiB", "uncore_imc/cas_count_read/"),
                    (f"{0.3 * mib:.2f}", "MiB", "uncore_imc/cas_count_write/"),
                    (random.randrange(10**9, 2 * 10**9), "", "cycles"),
                    (random.randrange(10**9, 2 * 10**9), "", "instructions"),
                ):
                    out.write(f"{stamp},{value},{unit},{event},100000000,100.00,,\n")


def sweep(folder: Path, _scale: float) -> None:
    """66 runs in two files of perf's text, with the program's phases between the rows and its command after them."""
    folder.mkdir()
    for system in ("old", "new"):
        with (folder / f"{system}.txt").open("w") as out:
            for threads_used in [1, *range(2, 65, 2)]:
                for second in range(1, 121):
                    count = int(threads_used * random.uniform(4e7, 5e7))
                    out.write(f"{second:16.9f} {count:18,}      unc_m_cas_count.all\n")
                    out.write({5: "insert start\n", 60: "find start\n", 115: "find end\n"}.get(second, ""))
                out.write(f"./table --threads {threads_used}\n")


def churn(path: Path, scale: float) -> None:
    """perf stat --per-thread -I 100: 16 threads alive, each for 2 s. Six minutes at scale 1."""
    with path.open("w") as out:
        for i in range(int(3600 * scale)):
            for lane in range(16):
                head = f"{(i + 1) / 10:16.9f},worker-{1000 + (i + lane) // 20 * 16 + lane}"
                out.write(f"{head},{random.uniform(60, 99):.2f},msec,task-clock,100000000,100.00,,\n")


def three_runs(folder: Path, preamble: str) -> None:
    """Short native logs; {run} in the preamble stands for the number of each."""
    folder.mkdir()
    for run in range(3):
        (folder / f"run{run}.csv").write_text(
            f"# bwlens log 2\n{preamble.format(run=run)}time [s],memory.read [B]\n1,{run + 5}000000\n"
        )


def values(folder: Path, scale: float) -> None:
    """500 results in each run at scale 1, and beside the folder the arguments that find them."""
    count = int(500 * scale)
    three_runs(folder, "".join(f"# k{i} is {random.uniform(1, 9):.3f}\n" for i in range(count)))
    Path(f"{folder}.args").write_text("".join(f"--value k{i}=k{i} is ([\\d.]+)\n" for i in range(count)))


def factors(folder: Path, scale: float) -> None:
    """500 factors in each run at scale 1."""
    three_runs(folder, "".join(f"# factor: f{i}={{run}}\n" for i in range(int(500 * scale))))


def digits(folder: Path, scale: float) -> None:
    """A line of 100,000 digits at scale 1, where a number could begin at each place."""
    three_runs(folder, f"# {'7' * int(100_000 * scale)} keys, 12.5 Mops\n")
