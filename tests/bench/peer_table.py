"""peer_table.py summary|incidents TABLE: what a user would script for a plain table, with polars and NumPy.

summary prints each column's mean and p95; incidents prints the stretches with the largest z-scores.
"""
import sys

import numpy as np
import polars as pl


def print_incidents(table: pl.DataFrame) -> None:
    values = table.to_numpy()
    scores = np.abs((values - values.mean(axis=0)) / values.std(axis=0)).max(axis=1)
    edges = np.flatnonzero(np.diff(scores > 5))
    print(list(zip(edges[::2], edges[1::2]))[:10])


def main() -> None:
    job, path = sys.argv[1:]
    table = pl.read_csv(path).drop("timestamp")
    if job == "incidents":
        print_incidents(table)
    else:
        print(table.mean(), table.quantile(0.95))


if __name__ == "__main__":
    main()
