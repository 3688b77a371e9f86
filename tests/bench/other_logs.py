"""Large synthetic logs of the other tools, 20 MB each at scale 1. A number returned is the true mean bandwidth."""

import random
from datetime import datetime, timedelta
from pathlib import Path

from logs import CHANNELS, CORES, traffic

START = datetime(2026, 3, 2, 9)


def pcm_text(path: Path, scale: float) -> float:
    """The text of pcm 1 on 64 CPUs."""
    samples, moved = int(6_000 * scale), 0.0
    with path.open("w") as out:
        out.write("Nominal core frequency: 2000000000 Hz\n")
        for _, read, write in traffic(samples, 1):
            moved += read + write
            out.write("\n Core (SKT) | UTIL | IPC  | CFREQ | L3MISS | TEMP\n\n")
            for core in range(CORES):
                ipc, misses = random.uniform(0.5, 0.9), random.randrange(1000, 9999)
                out.write(f"{core:4}    0     1.00   {ipc:.2f}    2.00    {misses} K     50\n")
            out.write(" TOTAL  *     1.00   0.75    2.00     350 M    N/A\n\n")
            out.write(" Instructions retired:   96 G ; Active cycles:  128 G ; Time (TSC): 2000 Mticks\n\n")
            out.write(f"MEM (GB)->|  READ |  WRITE |\n SKT   0 {read / 1e9:8.2f} {write / 1e9:8.2f}\n")
    return moved / samples


def pcm_memory_csv(path: Path, scale: float) -> float:
    """pcm-memory 1 -csv on a socket with 12 channels."""
    samples, moved = int(66_000 * scale), 0.0
    names = [f"Ch{channel}{way}" for channel in range(CHANNELS) for way in ("Read", "Write")]
    names += ["Mem Read (MB/s)", "Mem Write (MB/s)", "Memory (MB/s)"]
    with path.open("w") as out:
        out.write(f",{',SKT0' * len(names)},System,System,System\nDate,Time,{','.join(names)},Read,Write,Memory\n")
        for second, read, write in traffic(samples, 1):
            moved += read + write
            stamp = (START + timedelta(seconds=second)).strftime("%Y-%m-%d,%H:%M:%S.000")
            cells = [read / CHANNELS, write / CHANNELS] * CHANNELS + [read, write, read + write] * 2
            out.write(f"{stamp},{','.join(f'{cell / 1e6:8.2f}' for cell in cells)}\n")
    return moved / samples


def pcm_memory_text(path: Path, scale: float) -> float:
    """The text of pcm-memory 1 on a socket with 12 channels."""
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
    """likwid-perfctr -m -O on 16 CPUs; 4,000 regions at scale 1."""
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


def likwid_timeline(path: Path, scale: float) -> float:
    """likwid-perfctr -t 1s on 16 CPUs, of which the first counts the socket's traffic."""
    samples, moved = int(50_000 * scale), 0.0
    with path.open("w") as out:
        out.write(f"# HWThreads: {'|'.join(map(str, range(16)))}\n")
        out.write("# GID|MetricsCount|CpuCount|Total runtime [s]|Runtime (RDTSC) [s]|CPI|")
        out.write("Memory read bandwidth [MBytes/s]|Memory write bandwidth [MBytes/s]\n")
        for second, read, write in traffic(samples, 1):
            moved += read + write
            cpi = " ".join(f"{random.uniform(1, 2):.7f}" for _ in range(16))
            idle = " 0" * 15
            out.write(f"1 4 16 {second:.6f}{' 1.000000' * 16} {cpi} {read / 1e6:.3f}{idle} {write / 1e6:.3f}{idle}\n")
    return moved / samples


def uprof(path: Path, scale: float) -> float:
    """AMDuProfPcm -m memory,ipc on 64 cores."""
    samples, moved = int(15_500 * scale), 0.0
    with path.open("w") as out:
        out.write("AMDuProfPcm Report\nSample interval (ms):,1000\nProfile Time: 2026/03/02 09:00:00:000\n")
        out.write(f"CORE METRICS{',,,' * CORES}DF METRICS\n")
        out.write("".join(f"Core-{core},,," for core in range(CORES)) + "System (Aggregated),,,\n")
        out.write("Utilization (%),Eff Freq,IPC (Sys + User)," * CORES)
        out.write("Total Mem Bw (GB/s),Total Mem RdBw (GB/s),Total Mem WrBw (GB/s),\n")
        for _, read, write in traffic(samples, 1):
            moved += read + write
            out.writelines(f"100.00,3000.00,{random.uniform(0.5, 0.9):.2f}," for _ in range(CORES))
            out.write(f"{(read + write) / 1e9:.2f},{read / 1e9:.2f},{write / 1e9:.2f},\n")
    return moved / samples


def vtune_timeline(path: Path, scale: float) -> float:
    samples, moved = int(500_000 * scale), 0.0
    with path.open("w") as out:
        out.write("timeBin,Bin Start Time,Bin End Time,Read Bandwidth:Self,Write Bandwidth:Self\n")
        for i, (end, read, write) in enumerate(traffic(samples, 1)):
            moved += read + write
            out.write(f"{i},{end - 1:.1f},{end:.1f},{read / 1e9:.4f},{write / 1e9:.4f}\n")
    return moved / samples


def vtune_events(path: Path, scale: float) -> None:
    """A row for each function."""
    with path.open("w") as out:
        out.write("Function,Hardware Event Count:INST_RETIRED.ANY,Hardware Event Count:CPU_CLK_UNHALTED.THREAD\n")
        for i in range(int(570_000 * scale)):
            out.write(f"function{i},{random.randrange(10**8, 10**9)},{random.randrange(10**8, 10**9)}\n")


def perfmon(path: Path, scale: float) -> None:
    """typeperf with each of 64 processors; every cell is quoted."""
    names = [rf"\\HOST\Processor({cpu})\% Processor Time" for cpu in ["_Total", *range(CORES)]]
    with path.open("w") as out:
        out.write('"(PDH-CSV 4.0) (Coordinated Universal Time)(0)","' + '","'.join(names) + '"\n')
        for second in range(int(25_000 * scale)):
            stamp = (START + timedelta(seconds=second)).strftime("%m/%d/%Y %H:%M:%S.000")
            out.write(f'"{stamp}"' + "".join(f',"{random.uniform(10, 99):.6f}"' for _ in names) + "\n")


def cachegrind(path: Path, scale: float) -> None:
    """Its output file, with counts for each line of source."""
    lines = int(770_000 * scale)
    with path.open("w") as out:
        out.write("desc: LL cache: 8388608 B, 64 B, 16-way associative\ncmd: ./synthetic\n")
        out.write("events: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw\nfl=synthetic.c\n")
        for line in range(lines):
            out.write(f"fn=function{line}\n" * (line % 50 == 0) + f"{line % 5000} 900 1 1 300 9 3 0 0 0\n")
        out.write(f"summary: {' '.join(str(count * lines) for count in (900, 1, 1, 300, 9, 3, 0, 0, 0))}\n")
