"""Large synthetic logs. Those writers that return a number return the true mean bandwidth."""

import gzip
import random
import shutil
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


def packed(path: Path, scale: float) -> float:
    """The perf CSV log, gzipped."""
    plain = path.with_name(path.name + ".plain")
    mean = perf(plain, scale)
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=6) as out:
        shutil.copyfileobj(source, out)
    plain.unlink()
    return mean


def native(path: Path, scale: float) -> float:
    """A row every millisecond; 200 MB at scale 1."""
    rows, moved = int(4_200_000 * scale), 0.0
    with path.open("w") as out:
        out.write("# bwlens log 1\ntime [s],memory.read [B],memory.write [B],instructions,cycles\n")
        for stamp, read, write in traffic(rows, 0.001):
            moved += read + write
            out.write(f"{stamp:.3f},{read:.0f},{write:.0f},{random.randrange(10**8, 2 * 10**8)},166000000\n")
    return moved / (rows * 0.001)


def pcm_memory(path: Path, scale: float) -> float:
    """The text of pcm-memory 1 on a socket with 12 channels; 20 MB at scale 1."""
    samples, moved, rule = int(16_000 * scale), 0.0, "|" + "-" * 39 + "|\n"
    with path.open("w") as out:
        out.write("Update every 1 seconds\n")
        for _, read, write in traffic(samples, 1):
            moved += read + write
            out.write(f"{rule}|--             Socket  0             --|\n{rule}")
            for channel in range(CHANNELS):
                out.write(f"|-- Mem Ch {channel:2}: Reads (MB/s): {read / CHANNELS / 1e6:8.2f} --|\n")
                out.write(f"|--            Writes(MB/s): {write / CHANNELS / 1e6:8.2f} --|\n")
            out.write(f"|-- System Read Throughput(MB/s): {read / 1e6:.2f} --|\n")
            out.write(f"|-- System Write Throughput(MB/s): {write / 1e6:.2f} --|\n")
            out.write(f"|-- System Memory Throughput(MB/s): {(read + write) / 1e6:.2f} --|\n")
    return moved / samples


def likwid(path: Path, scale: float) -> None:
    """likwid-perfctr -m -O on 16 CPUs; 4,000 regions and 20 MB at scale 1."""
    cpus = ",".join(f"HWThread {cpu}" for cpu in range(16))
    events = [("INSTR_RETIRED_ANY", "FIXC0"), ("CPU_CLK_UNHALTED_CORE", "FIXC1")]
    events += [(f"CAS_COUNT_{way}", f"MBOX{c}C{i}") for c in range(CHANNELS) for i, way in enumerate(("RD", "WR"))]
    with path.open("w") as out:
        for region in range(int(4000 * scale)):
            out.write(f"TABLE,Region r{region},Group 1 Raw,MEM,{len(events)}\nRegion Info,{cpus}\n")
            out.write(f"RDTSC Runtime [s]{',1.000000' * 16}\ncall count{',1' * 16}\nEvent,Counter,{cpus}\n")
            for event, counter in events:
                counts = (random.randrange(10**7, 2 * 10**7) for _ in range(16))
                out.write(f"{event},{counter},{','.join(map(str, counts))}\n")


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
