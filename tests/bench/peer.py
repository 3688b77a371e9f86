"""peer.py perf|pcm|json|native LOG [FIGURE]: what a user would script instead of bwlens, with polars and matplotlib.

Prints the mean and the 95th percentile of bandwidth. It knows the layout, and reads only the columns it needs.
"""
import sys
from typing import Any

import numpy as np
import polars as pl

PERF_NAMES = ["t", "value", "unit", "event", "runtime", "pct", "metric", "metric_unit"]
READ, WRITE, TICKS = 13, 14, 17  # pcm columns
MILLION_TICKS_A_SECOND = 2600.0


def read_perf(path: str) -> tuple[Any, Any]:
    rows = pl.scan_csv(
        path,
        skip_rows=2,
        has_header=False,
        new_columns=PERF_NAMES,
        schema_overrides={"t": pl.Float64, "value": pl.Float64},
    )
    mib = (
        rows.filter(pl.col("event").str.contains("cas_count", literal=True))
        .group_by("t")
        .agg(pl.col("value").sum())
        .sort("t")
        .collect()
    )
    return mib["t"].to_numpy(), mib["value"].to_numpy() * 2**20


def read_pcm(path: str) -> tuple[Any, Any]:
    rows = pl.read_csv(path, skip_rows=2, has_header=False, columns=[READ, WRITE, TICKS]).to_numpy()
    return rows[:, 2].cumsum() / MILLION_TICKS_A_SECOND, (rows[:, 0] + rows[:, 1]) * 1e9


def read_json(path: str) -> tuple[Any, Any]:
    with open(path, "rb") as log:
        objects = log.read().split(b"\n", 2)[2]
    rows = pl.read_ndjson(objects, schema={"interval": pl.Float64, "counter-value": pl.String, "event": pl.String})
    traffic = rows.filter(pl.col("event").str.contains("cas_count", literal=True))
    mib = traffic.group_by("interval").agg(pl.col("counter-value").cast(pl.Float64).sum()).sort("interval")
    return mib["interval"].to_numpy(), mib["counter-value"].to_numpy() * 2**20


def read_native(path: str) -> tuple[Any, Any]:
    ends, read, written = pl.read_csv(path, skip_rows=1, columns=[0, 1, 2]).to_numpy().T
    return ends, read + written


def draw(ends: Any, rate: Any, path: str) -> None:
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    _, axes = plt.subplots(figsize=(3.5, 2.2), layout="constrained")
    axes.step(ends, rate / 1e9)
    axes.set(xlabel="Time (s)", ylabel="Bandwidth (GB/s)")
    plt.savefig(path)


def main() -> None:
    layout, path, *figure = sys.argv[1:]
    ends, moved = {"perf": read_perf, "pcm": read_pcm, "json": read_json, "native": read_native}[layout](path)
    rate = moved / np.diff(ends, prepend=0)
    print(moved.sum() / ends[-1], np.percentile(rate, 95))
    if figure:
        draw(ends, rate, figure[0])


if __name__ == "__main__":
    main()
