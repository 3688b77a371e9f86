"""Large synthetic logs of a server: a plain table, and the text of sar and pidstat."""

import random
from pathlib import Path

MIDNIGHT = 1772409600
DAY = 86400
BANNER = "Linux 6.1.0 (synthetic) \t2026-03-02 \t_x86_64_\t(16 CPU)\n"


def write_table(path: Path, rows: int, series: int) -> None:
    """Noise around 100, and five minutes in which the first three series double."""
    cells = [f"{random.gauss(100, 2):.1f}" for _ in range(10007)]
    with path.open("w") as out:
        out.write("timestamp," + ",".join(f"s{i}" for i in range(series)) + "\n")
        for row in range(rows):
            values = random.choices(cells, k=series)
            if 0 <= row - rows // 2 < 300:
                values[:3] = [f"{2 * float(value):.1f}" for value in values[:3]]
            out.write(f"{MIDNIGHT + row + 1},{','.join(values)}\n")


def table(path: Path, scale: float) -> None:
    """A day of 200 series at scale 1, about 100 MB."""
    write_table(path, int(DAY * scale), 200)


def wide_table(path: Path, scale: float) -> None:
    """The same, where the scale is that of the series."""
    write_table(path, DAY, int(200 * scale))


def time_of_day(second: int) -> str:
    return f"{second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}"


def columns(*cells: object) -> str:
    return "".join(f"{cell:10.2f}" if isinstance(cell, float) else f"{cell!s:>10}" for cell in cells)


def sar(path: Path, scale: float) -> None:
    """sar -P ALL 1 on 16 CPUs: 20 MB at scale 1."""
    heading = columns("CPU", "%user", "%nice", "%system", "%iowait", "%steal", "%idle")
    with path.open("w") as out:
        out.write(BANNER)
        for second in range(int(14000 * scale)):
            out.write(f"\n{time_of_day(second)}{heading}\n")
            for cpu in ["all", *range(16)]:
                user = random.uniform(40, 50)
                out.write(f"{time_of_day(second + 1)}{columns(cpu, user, 0.0, 5.0, 0.0, 0.0, 95 - user)}\n")


def pidstat(path: Path, scale: float) -> None:
    """pidstat 1, with 16 processes alive for a minute each: 20 MB at scale 1."""
    heading = columns("UID", "PID", "%usr", "%system", "%guest", "%wait", "%CPU", "CPU")
    with path.open("w") as out:
        out.write(BANNER)
        for second in range(int(12000 * scale)):
            out.write(f"\n{time_of_day(second)}{heading}  Command\n")
            for lane in range(16):
                user, pid = random.uniform(40, 50), 1000 + (second + 4 * lane) // 60 * 16 + lane
                out.write(f"{time_of_day(second + 1)}{columns(0, pid, user, 5.0, 0.0, 1.0, user + 5, lane)}  worker\n")
