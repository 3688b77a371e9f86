"""`bwlens peak` beside likwid-bench, on the same CPUs and as much memory."""
import json
import re
import statistics
import subprocess
import time

ROUNDS = 5


def likwid(kernel: str, size: int, threads: int) -> float:
    text = subprocess.check_output(
        ["likwid-bench", "-t", kernel, "-W", f"N:{size // 1000}kB:{threads}"], text=True, stderr=subprocess.DEVNULL
    )
    return float(re.findall(r"MByte/s:\s+(\S+)", text)[0]) * 1e6


def side_by_side(bwlens: str) -> None:
    """The three take turns."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        result = json.loads(subprocess.check_output([bwlens, "peak", "--format", "json"]))
        seconds, last = time.perf_counter() - start, result["kernels"][-1]
        others = [likwid(kernel, last["bytes"], last["threads"]) for kernel in ("load_avx", "copy_mem_avx")]
        rounds.append((seconds, result["peak"]["value"], *others))
    seconds, own, load, copy = (statistics.median(column) for column in zip(*rounds))
    print("\n| `peak` | Takes | `load_avx` | `copy_mem_avx` | Ratio to the better |\n|--:|--:|--:|--:|--:|")
    print(
        f"| {own / 1e9:.1f} GB/s | {seconds:.1f} s | {load / 1e9:.1f} GB/s | {copy / 1e9:.1f} GB/s",
        f"| {own / max(load, copy):.2f} |",
    )
