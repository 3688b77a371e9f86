"""peer_lines.py FOLDER FIGURE: the two-panel line figure of a sweep, scripted with polars and matplotlib."""
import sys
from pathlib import Path

import matplotlib
import polars as pl

TRIM_SECONDS = 3


def phase_means(path: Path) -> pl.DataFrame:
    line = pl.col("line")
    lines = pl.DataFrame({"line": path.read_text().splitlines()}).with_columns(
        threads=line.str.extract(r"--threads (\d+)").cast(pl.Int64).backward_fill(),
        phase=line.str.extract(r"(insert start|find start|find end|--threads)").forward_fill(),
        time=line.str.extract(r"^ *(\d+\.\d{9})").cast(pl.Float64),
        count=line.str.extract(r"([\d,]+) +unc_m").str.replace_all(",", "").cast(pl.Float64),
    )
    time, cell = pl.col("time"), ["threads", "phase"]
    return (
        lines.drop_nulls("time")
        .filter(time.is_between(time.min().over(cell) + 1 + TRIM_SECONDS, time.max().over(cell) - TRIM_SECONDS))
        .group_by(cell)
        .agg(rate=pl.col("count").mean() * 64 / 1e9)
        .sort("threads")
    )


def main() -> None:
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    _, panels = plt.subplots(1, 2, figsize=(7.16, 2.5), sharey=True, layout="constrained")
    for path in sorted(Path(sys.argv[1]).iterdir()):
        means = phase_means(path)
        for panel, phase in zip(panels, ("insert", "find")):
            points = means.filter(pl.col("phase") == f"{phase} start")
            panel.plot(points["threads"], points["rate"], marker="o", label=path.stem)
            panel.set(title=phase, xlabel="Threads")
    panels[0].set(ylabel="Bandwidth (GB/s)")
    panels[0].legend()
    plt.savefig(sys.argv[2])


if __name__ == "__main__":
    main()
