"""`bwlens record` beside hyperfine, on a command that is over in a moment."""
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

COMMAND, RUNS, ROUNDS = "sleep 0.02", "30", 5


def both(bwlens: str, folder: Path) -> tuple[float, float]:
    record = [bwlens, "record", "-n", RUNS, "-o", str(folder / "runs"), "--format", "json", COMMAND]
    table = json.loads(subprocess.check_output(record, stderr=subprocess.DEVNULL))
    hyperfine = ["hyperfine", "-N", "-w", "1", "-r", RUNS, "--export-json", str(folder / "peer.json"), COMMAND]
    subprocess.run(hyperfine, check=True, capture_output=True)
    peer = json.loads((folder / "peer.json").read_text())
    return table["cells"][0]["metrics"]["duration"]["median"], peer["results"][0]["median"]


def side_by_side(bwlens: str) -> None:
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append(both(bwlens, Path(folder)))
    own, peer = (1e3 * statistics.median(column) for column in zip(*rounds))
    print("\n| Command | `record` | `hyperfine -N` | Difference |\n|---|--:|--:|--:|")
    print(f"| `{COMMAND}` | {own:.2f} ms | {peer:.2f} ms | {own - peer:+.2f} ms |")
