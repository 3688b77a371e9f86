"""Large synthetic logs of perf and pcm, and native ones. Each writer returns the true mean bandwidth."""

import random
import subprocess
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

CORES = 64
CHANNELS = 12
BLOCK = "EXEC,IPC,FREQ,AFREQ,CFREQ,L3MISS,L2MISS,L3HIT,L2HIT,L3MPI,L2MPI".split(",")


def level(index: int, count: int) -> float:
    """Bytes a second: three phases with noise."""
    return (20e9, 110e9, 60e9)[3 * index // count] * random.uniform(0.9, 1.1)


def perf(path: Path, scale: float) -> float:
    """perf stat -a -x, -I 10 with a row per memory channel; 200 MB at scale 1."""
    intervals, now, moved = int(105_000 * scale), 0.0, 0.0
    with path.open("w") as out:
        out.write("# started on Mon Mar  2 09:00:00 2026\n\n")
        for i in range(intervals):
            length = random.uniform(0.0100, 0.0104)
            now += length
            stamp, ns, rate = f"{now:16.9f}", int(length * 1e9), level(i, intervals)
            for channel in range(CHANNELS):
                for kind, share in (("read", 0.7), ("write", 0.3)):
                    mib = round(rate * share * length / CHANNELS / 2**20 * random.uniform(0.97, 1.03), 2)
                    moved += mib * 2**20
                    out.write(f"{stamp},{mib:.2f},MiB,uncore_imc_{channel}/cas_count_{kind}/,{ns},100.00,,\n")
            cycles, ipc = int(2.6e9 * CORES * length), random.uniform(0.5, 0.9)
            out.write(f"{stamp},{cycles},,cycles,{ns * CORES},100.00,,\n")
            out.write(f"{stamp},{int(cycles * ipc)},,instructions,{ns * CORES},100.00,{ipc:.2f},insn per cycle\n")
    return moved / now


def pcm_block() -> str:
    return ",".join(f"{random.uniform(0.1, 2):.2f}" for _ in BLOCK)


def pcm(path: Path, scale: float) -> float:
    """pcm 0.1 -csv on 64 CPUs, which makes 1,174 columns; 200 MB at scale 1."""
    system = BLOCK + "READ,WRITE,INST,ACYC,TIME(ticks),PhysIPC,PhysIPC%,INSTnom,INSTnom%".split(",")
    core = BLOCK + "C0res%,C1res%,C6res%,TEMP,INST,ACYC,TIME(ticks)".split(",")
    groups = ["System"] * (2 + len(system)) + [f"Core{c} (Socket 0)" for c in range(CORES) for _ in core]
    pool = [f"{pcm_block()},{random.uniform(50, 99):.2f},1.00,0.00,45,180.00,260.00" for _ in range(4096)]
    rows, start, now, moved = int(32_000 * scale), datetime(2026, 3, 2, 9), 0.0, 0.0
    with path.open("w") as out:
        out.write(",".join(groups) + ",\n" + ",".join(["Date", "Time"] + system + core * CORES) + ",")
        for i in range(rows):
            length = random.uniform(0.100, 0.104)
            now += length
            read, write = (round(level(i, rows) * share * length / 1e9, 2) for share in (0.7, 0.3))
            moved += (read + write) * 1e9
            stamp = (start + timedelta(seconds=now)).strftime("%Y-%m-%d,%H:%M:%S.%f")[:-3]
            ticks = 2600 * length
            cores = "".join(f"{cells},{ticks:.2f}," for cells in random.choices(pool, k=CORES))
            out.write(
                f"\n{stamp},{pcm_block()},{read:.2f},{write:.2f},{ticks * CORES * 0.7:.2f},"
                f"{ticks * CORES:.2f},{ticks:.2f},1.40,35.00,1.40,35.00,{cores}"
            )
    return moved / now


def traffic(samples: int, seconds: float) -> Iterator[tuple[float, float, float]]:
    """Each sample's end, and the bytes that it read and wrote."""
    for i in range(samples):
        moved = level(i, samples) * seconds
        yield (i + 1) * seconds, 0.7 * moved, 0.3 * moved


def perf_rows(path: Path, intervals: int, layout: str) -> float:
    """Four events every 10 ms, in a layout with the fields stamp, value, unit and event."""
    moved = 0.0
    with path.open("w") as out:
        out.write("# started on Mon Mar  2 09:00:00 2026\n\n")
        for stamp, read, write in traffic(intervals, 0.01):
            moved += read + write
            for value, unit, event in (
                (read / 2**20, "MiB", "uncore_imc/cas_count_read/"),
                (write / 2**20, "MiB", "uncore_imc/cas_count_write/"),
                (random.randrange(10**9, 2 * 10**9), "", "cycles"),
                (random.randrange(10**9, 2 * 10**9), "", "instructions"),
            ):
                grouped = f"{value:,.2f}" if unit else f"{value:,}"
                out.write(layout.format(stamp=stamp, value=value, grouped=grouped, unit=unit, event=event))
    return moved / (intervals * 0.01)


def json(path: Path, scale: float) -> float:
    """perf stat -j -I 10; 200 MB at scale 1."""
    layout = (
        '{{"interval" : {stamp:.9f}, "counter-value" : "{value:f}", "unit" : "{unit}", "event" : "{event}", '
        '"event-runtime" : 10000000, "pcnt-running" : 100.00, "metric-value" : 0.000000, "metric-unit" : ""}}\n'
    )
    return perf_rows(path, int(235_000 * scale), layout)


def text(path: Path, scale: float) -> float:
    """perf stat -I 10 in its text layout; 200 MB at scale 1."""
    return perf_rows(path, int(660_000 * scale), "{stamp:16.9f} {grouped:>18} {unit:4} {event:33}\n")


def converted(path: Path, scale: float, command: list[str]) -> float:
    """The perf CSV log, passed through a filter."""
    plain = path.with_name(path.name + ".plain")
    mean = perf(plain, scale)
    with plain.open("rb") as source, path.open("wb") as out:
        subprocess.run(command, stdin=source, stdout=out, check=True)
    plain.unlink()
    return mean


def gzip(path: Path, scale: float) -> float:
    return converted(path, scale, ["gzip"])


def zstd(path: Path, scale: float) -> float:
    return converted(path, scale, ["zstd", "-q"])


def utf16(path: Path, scale: float) -> float:
    """As PowerShell saves what is redirected; 200 MB at scale 1."""
    return converted(path, scale / 2, ["iconv", "-f", "UTF-8", "-t", "UTF-16"])


def native(path: Path, scale: float) -> float:
    """A row every millisecond; 200 MB at scale 1."""
    rows, moved = int(4_200_000 * scale), 0.0
    with path.open("w") as out:
        out.write("# bwlens log 1\ntime [s],memory.read [B],memory.write [B],instructions,cycles\n")
        for stamp, read, write in traffic(rows, 0.001):
            moved += read + write
            out.write(f"{stamp:.3f},{read:.0f},{write:.0f},{random.randrange(10**8, 2 * 10**8)},166000000\n")
    return moved / (rows * 0.001)
