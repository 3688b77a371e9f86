#!/usr/bin/env python3
"""Writes the logs in synthetic/. No machine produced them: they only have the shape of real ones."""
import itertools
import random
from datetime import datetime, timedelta
from pathlib import Path
from typing import Callable

FOLDER = Path(__file__).parent / "synthetic"
LABEL = "# SYNTHETIC: written by synthesise.py, not measured\n"
START = datetime(2026, 3, 2, 9, 0, 0)
TICK_RATE = 2600e6
CHANNEL_SHARES = (0.31, 0.29, 0.21, 0.19)

# Bytes, cycles and instructions a second.
Load = tuple[float, float, float]


def solver(time: float) -> Load:
    """Idle, reads its input, saturates the bus, computes, idle."""
    phases = [
        (2, (0.05e9, 0.02e9, 0.01e9)),
        (7, (14e9, 6e9, 3.6e9)),
        (17, (64e9, 24e9, 9.6e9)),
        (22, (6e9, 24e9, 58e9)),
    ]
    return next((load for until, load in phases if time < until), phases[0][1])


def mean_load(load: Callable[[float], Load], start: float, end: float) -> list[float]:
    points = [load(start + (end - start) * (i + 0.5) / 20) for i in range(20)]
    return [sum(values) / len(points) for values in zip(*points)]


def perf_intervals(load: Callable[[float], Load], seconds: float, step: float, begin: float = 0) -> str:
    text = LABEL + f"# started on {(START + timedelta(seconds=int(begin))).ctime()}\n\n"
    now = 0.0
    while now < seconds:
        length = min(step * random.uniform(1.001, 1.004), seconds - now + 1e-6)
        traffic, cycles, instructions = (x * length for x in mean_load(load, begin + now, begin + now + length))
        now += length
        tail = f"{int(length * 1e9)},100.00,,\n"
        traffic *= random.gauss(1, 0.015)
        for kind, share in (("read", 0.72), ("write", 0.28)):
            for channel, part in enumerate(CHANNEL_SHARES):
                mebibytes = traffic * share * part * random.gauss(1, 0.03) / 2**20
                text += f"{now:16.9f},{mebibytes:.2f},MiB,uncore_imc_{channel}/cas_count_{kind}/,{tail}"
        text += f"{now:16.9f},{int(cycles)},,cycles,{tail}"
        text += f"{now:16.9f},{int(instructions * random.gauss(1, 0.02))},,instructions,{tail}"
    return text


def pcm_rows(load: Callable[[float], Load], seconds: float, step: float) -> str:
    names = "Date,Time,EXEC,IPC,FREQ,READ,WRITE,INST,ACYC,TIME(ticks),Proc Energy (Joules),"
    text = LABEL + "System," * names.count(",") + "\n" + names
    for row in range(round(seconds / step)):
        traffic, cycles, instructions = (x * step for x in mean_load(load, row * step, (row + 1) * step))
        traffic *= random.gauss(1, 0.01)
        stamp = (START + timedelta(seconds=(row + 1) * step)).strftime("%Y-%m-%d,%H:%M:%S.%f")[:-3]
        ticks = TICK_RATE * step
        cells = (
            instructions / ticks / 10,
            instructions / cycles,
            cycles / ticks / 10,
            traffic * 0.72 / 1e9,
            traffic * 0.28 / 1e9,
            instructions / 1e6,
            cycles / 1e6,
            ticks / 1e6,
            25 * step + cycles / 3e8,
        )
        text += f"\n{stamp}," + "".join(f"{cell:.2f}," for cell in cells)
    return text


def perf_totals(command: str, traffic: float, seconds: float) -> str:
    rows = [
        (f"{traffic * 0.72 / 2**20:,.2f}", "MiB", "uncore_imc/cas_count_read/"),
        (f"{traffic * 0.28 / 2**20:,.2f}", "MiB", "uncore_imc/cas_count_write/"),
    ]
    return (
        f"{LABEL}# {command}\n\n Performance counter stats for 'system wide':\n\n"
        + "".join(f"{value:>18} {unit:<4} {event}\n" for value, unit, event in rows)
        + f"\n{seconds:18.9f} seconds time elapsed\n\n"
    )


def repeats(command: str, traffic: float, seconds: float, count: int) -> str:
    return "".join(
        perf_totals(command, traffic * random.gauss(1, 0.004), seconds * random.gauss(1, 0.012)) for _ in range(count)
    )


def store_run(system: str, threads: int) -> str:
    """A key-value store under perf stat -I 1000, with its own lines between the rows."""
    per_thread, bytes_per_op = {"chained": (7e9, 190), "flat": (11e9, 110)}[system]
    rate = random.gauss(1, 0.015) / ((per_thread * threads) ** -3 + 62e9**-3) ** (1 / 3)
    script = [0.4e9, "loading keys", *[0.6 * rate] * 6, "lookups begin", *[rate] * 6, "lookups end", 0.4e9]
    text, second = LABEL, 0
    for item in script:
        if isinstance(item, str):
            text += item + "\n"
            continue
        second += 1
        text += f"{second:16.9f},{int(item / 64 * random.gauss(1, 0.01))},,unc_m_cas_count.all,1000000000,100.00,,\n"
    return text + f"throughput: {rate / bytes_per_op / 1e6:.1f} Mops\n"


def suite(gains: tuple[float, ...]) -> str:
    """Five benchmarks, five times each, as appended totals."""
    lengths = {"bfs": 12.0, "pagerank": 31.0, "spmv": 8.5, "stencil": 19.0, "hash-join": 14.0}
    return "".join(
        repeats(f"./bench {name}", 30e9 * seconds * gain**2, seconds * gain, 5)
        for (name, seconds), gain in zip(lengths.items(), gains)
    )


def history() -> str:
    """Forty builds, three runs each. Build 9 met a busy machine, and build 24 is slower for good."""
    text = LABEL
    for build in range(1, 41):
        seconds = 8.0 * random.gauss(1, 0.008) * (1.05 if build >= 24 else 1) * (1.09 if build == 9 else 1)
        for _ in range(3):
            text += f"# bwlens log 2\n# factor: build={build}\ntime [s],instructions\n"
            text += f"{seconds * random.gauss(1, 0.002):.4f},31000000000\n"
    return text


def top_down() -> str:
    shares = {"retiring": 14, "frontend_bound": 6, "bad_speculation": 4, "backend_bound": 76, "core_bound": 12}
    shares.update(memory_bound=64, l3_bound=7, dram_bound=52, mem_bandwidth=9, mem_latency=57)
    lines = [" Performance counter stats for './lookup':", "", "    72,000,000,000      TOPDOWN.SLOTS"]
    lines += [f"{'#':>45} {share:8.1f} %  tma_{name}" for name, share in shares.items()]
    return LABEL + "\n".join(lines) + "\n\n       4.000000000 seconds time elapsed\n"


def regions() -> str:
    """LIKWID's marker regions. Each kernel has its GB, its FLOP/B, and the GB/s that one thread moves."""
    kernels = {"triad": (90, 0.083, 11), "spmv": (70, 0.17, 7), "stencil": (60, 0.55, 6), "dgemm": (6, 14, 2.1)}
    text = LABEL
    for threads in (1, 2, 4, 8):
        text += f"threads: {threads}\n"
        cpus = ",".join(f"HWThread {cpu}" for cpu in range(threads))
        for name, (gigabytes, intensity, alone) in kernels.items():
            rate = alone * threads / (1 + (alone * threads / 63) ** 4) ** 0.25
            text += (
                f"TABLE,Region {name},Group 1 Raw,MEM_DP,1\nEvent,Counter,{cpus}\n"
                f"INSTR_RETIRED_ANY,FIXC0{f',{gigabytes * 10**8 // threads}' * threads}\n"
                f"TABLE,Region {name},Group 1 Metric,MEM_DP,3\nMetric,{cpus}\n"
                f"Runtime (RDTSC) [s]{f',{gigabytes / rate:.4f}' * threads}\n"
                f"DP [MFLOP/s]{f',{1000 * rate * intensity / threads:.1f}' * threads}\n"
                f"Memory bandwidth [MBytes/s],{1000 * rate:.1f}{',0' * (threads - 1)}\n"
            )
    return text


def outage() -> dict[str, str]:
    """Ten minutes of a server. At 14:05 a job reads its input from disk and then fills the memory bus for 90 s."""
    begin = datetime(2026, 3, 2, 14, 0, 0)
    banner = LABEL + "Linux 6.8.0 (shop) \t2026-03-02 \t_x86_64_\t(16 CPU)\n"
    sar = banner + "\n14:00:00        CPU     %user     %nice   %system   %iowait    %steal     %idle\n"
    pidstat = banner
    pqos = LABEL + "Time,PID,Core,IPC,LLC Misses,LLC[KB],MBL[MB/s],MBR[MB/s]\n"
    api = LABEL
    for second in range(5, 601, 5):
        now = begin + timedelta(seconds=second)
        reading, streaming = 285 < second <= 300, 300 < second <= 390
        # The pid, name, CPUs, KiB/s from disk, IPC, KiB of cache and MiB/s of memory traffic.
        processes = [(812, "api", 5.0, 0.0, *((0.6, 6000, 7000) if streaming else (1.6, 24000, 11000)))]
        if reading or streaming:
            job = (4.0, 0, 0.3, 26000, 52000) if streaming else (0.3, 4e5, 1, 900, 800)
            processes.append((4064, "reindex", *job))
        pidstat += "\n# Time        UID       PID    %usr %system   %wait    %CPU   kB_rd/s   kB_wr/s  Command\n"
        busy = 0.0
        for pid, name, *figures in processes:
            cpus, read, ipc, cache, traffic = (figure * random.gauss(1, 0.02) for figure in figures)
            busy += 100 * cpus / 16
            shares = f"{100 * cpus:7.2f}    0.00    0.00 {100 * cpus:7.2f}"
            pidstat += f"{now:%T}     1000 {pid:9} {shares} {read:9.2f}      0.00  {name}\n"
            pqos += f'{now},"{pid}","0",{ipc:.2f},{traffic * 5 * 2**14:.0f},{cache:.1f},{traffic:.1f},0.0\n'
        sar += f"{now:%T}        all {busy:9.2f}      0.00      0.00      0.00      0.00 {100 - busy:9.2f}\n"
        served, p99 = (figure * random.gauss(1, 0.03) for figure in ((3100, 41) if streaming else (5200, 9)))
        api += f"{now} INFO served={served:.0f} p99={p99:.1f} ms\n"
        if streaming:
            api += f"{now} WARN request {random.randrange(10**6)} timed out\n"
    return {"outage/sar.txt": sar, "outage/pidstat.txt": pidstat, "outage/pqos.csv": pqos, "outage/api.log": api}


def main() -> None:
    random.seed(7)
    files = {
        # perf began 0.6 s after the whole second that its heading gives.
        "perf.csv": perf_intervals(solver, 23, 0.2, begin=0.6),
        "pcm.csv": pcm_rows(solver, 24, 0.25),
        "before.txt": repeats("untiled", 620e9, 10.2, 6),
        "after.txt": repeats("tiled", 350e9, 7.4, 6),
        "stream.log": LABEL + "Number of Threads counted = 10\n"
        "Function    Best Rate MB/s  Avg time     Min time     Max time\n"
        "Copy:           66100.0     0.024400     0.024206     0.024600\n"
        "Triad:          68400.0     0.035300     0.035088     0.035500\nSolution Validates\n",
        "guest.txt": LABEL + " Performance counter stats for './server':\n\n"
        "         29,941.20 msec task-clock\n   <not supported>      cycles\n   <not supported>      instructions\n\n"
        "      30.001000000 seconds time elapsed\n",
        "topdown.txt": top_down(),
        "hw-events.csv": LABEL + "Process,Hardware Event Count:BUS_TRANS_ANY.ALL_AGENTS,"
        "Hardware Event Count:CPU_CLK_UNHALTED.BUS\nrender,110000000,400000000\nkernel,790000000,1600000000\n",
        "fast-rows.csv": LABEL
        + "time [ms],memory.read [GB/s]\n"
        + "".join(f"{row + 1},{8 + (row // 10 * 7 % 5) / 4}\n" for row in range(200)),
    }
    for threads, rate in ((1, 11e9), (2, 21.6e9), (4, 41e9), (8, 61e9), (16, 63e9)):
        files[f"threads-{threads}.txt"] = repeats(f"{threads} threads", 620e9, 620e9 / rate, 3)
    for system, threads, run in itertools.product(("chained", "flat"), (1, 2, 4, 8, 16), (1, 2, 3)):
        files[f"store/{system}/t{threads}-{run}.txt"] = store_run(system, threads)
    files["suite-plain.txt"] = suite((1, 1, 1, 1, 1))
    files["suite-prefetch.txt"] = suite((0.82, 0.91, 0.74, 1.0, 0.66))
    files["suite-tiled.txt"] = suite((0.97, 0.72, 0.88, 0.55, 1.06))
    random.seed(1)
    files["builds.csv"] = history()
    files["regions.csv"] = regions()
    files.update(outage())
    for name, text in files.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(text)


if __name__ == "__main__":
    main()
