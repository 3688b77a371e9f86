"""Slips of the hand, and logs of threads that come and go."""
import gzip
import os
import random
import resource
import subprocess
import tarfile
import unittest

from support import FIXTURES, SANITISED, Case, native, perf_block


def noisy(seed):
    rng = random.Random(seed)
    return perf_block([f"{rng.randrange(10**9, 2 * 10**9)}   {name}" for name in ("cycles", "instructions", "faults")],
                      1 + rng.random())


class Output(Case):
    def test_a_counter_log_is_not_replaced(self):
        self.write(native([1, 2]), "other.csv")
        for path in set(FIXTURES.iterdir()) - {FIXTURES / "program.log"}:
            with self.subTest(fixture=path.name):
                self.write(path.read_bytes(), "first")
                self.refused("is a counter log.*--force", "report", "-o", "first", "other.csv")
                self.assertEqual((self.folder / "first").read_bytes(), path.read_bytes())
        self.call("report", "-o", "first", "other.csv", "--force")
        self.assertIn("<html", (self.folder / "first").read_text())
        self.refused("one of the inputs", "report", "-o", "other.csv", "other.csv", "--force")

    def test_nor_is_one_in_another_encoding_or_a_damaged_one(self):
        log = native([4, 5, 6] * 50)
        wide, cut = log.encode("utf-16-le"), gzip.compress(log.encode())[:80]
        for content, flags in (wide, ["--encoding", "UTF-16LE"]), (cut, []):
            self.write(wide if flags else log, "b")
            self.refused("not overwritten", "report", *flags, "-o", self.write(content, "a"), "b")
            self.assertEqual((self.folder / "a").read_bytes(), content)

    def test_its_own_output_is_replaced(self):
        log = FIXTURES / "pcm-two-sockets.csv"
        for command in (
            ["report", "--events", "-o", "out"],
            ["export", "--as", "csv", "--events", "-o", "out"],
            ["export", "--as", "trace", "--events", "-o", "out"],
            ["export", "--as", "native", "-o", "out"],
            ["export", "--as", "native", "-o", "out"],
        ):
            self.call(*command, log)
        self.refused("counter log", "export", log, "--as", "csv", "-o", "out")
        self.write(noisy(1), "out")
        self.refused("counter log", "export", log, "--as", "native", "-o", "out")

    def test_a_compression_that_is_not_written_is_warned_of(self):
        self.write(native([1, 2]))
        export = "export", "log", "--as", "native", "-o"
        self.assertIn("not compressed, though its name ends in .xz", self.call(*export, "out.csv.xz").stderr)
        self.assertEqual(self.call(*export, "out.xz.gz").stderr, "")

    def test_compressed_output_and_input(self):
        self.write(native([1, 2] * 9000))
        plain = self.call("export", "log", "--as", "native").stdout.encode()
        for name, tool in ("out.gz", "gzip"), ("out.zst", "zstd"):
            self.call("export", "log", "--as", "native", "-o", name)
            self.assertEqual(subprocess.check_output([tool, "-dc", self.folder / name]), plain)
            packed = subprocess.check_output([tool, "-c"], input=plain)
            self.means(self.summary(packed), {"bandwidth": 1.5e9})
            self.refused(tool + " data is cut short", "summary", self.write(packed[:-9], "cut"))
            self.write(native([1, 2] * 9000))


class Folders(Case):
    def test_a_copy_counts_once(self):
        for run in 1, 2, 3:
            self.write(noisy(run), f"logs/run{run}.txt")
        self.write(gzip.compress(noisy(1).encode()), "logs/run1.txt.gz")
        self.write(noisy(2), "logs/run2.txt~")
        self.write(noisy(2), "logs/z.txt")
        (self.folder / "logs" / "latest").symlink_to("run3.txt")
        result = self.json("runs", "logs")
        self.assertEqual([run["name"] for run in result["runs"]], ["run1.txt", "run2.txt", "run3.txt"])
        self.warned(result, "repeated-run", "latest .* run3.txt, so it is a copy")

    def test_a_backup_that_differs_and_a_copy_with_few_digits(self):
        for run in 1, 2:
            rows = "".join(f"{second},{run + second / 100:.2f}\n" for second in range(1, 31))
            text = f"# start: 2026-05-04T10:0{run}:00Z\ntime [s],memory.total [GB]\n{rows}"
            self.write(text, f"logs/run{run}.csv")
        self.write(text, "logs/saved.csv")
        self.write(text + "31,9\n", "logs/run2.csv~")
        self.assertEqual([run["name"] for run in self.json("runs", "logs")["runs"]], ["run1.csv", "run2.csv"])

    def test_equal_runs_need_not_be_copies(self):
        for run in 1, 2, 10:
            self.write("events: Ir Dr Dw\nsummary: 1234567 234567 34567\n", f"simulated/run{run}")
            self.write(native([4, 4]), f"steady/run{run}")
            self.write(f"time [s],memory.read@socket0 [B],memory.read@socket1 [B]\n1,0,{run}\n", f"idle/run{run}")
        for folder in "simulated", "steady":
            self.assertEqual(len(self.json("summary", folder)["runs"]), 3)
        self.assertNotIn("repeated-run", str(self.json("runs", "idle")))

    def test_what_is_passed_over_is_named(self):
        self.write(noisy(1), "logs/run1")
        self.write(noisy(2), "logs/older/run2")
        (self.folder / "logs" / "gone").symlink_to("nowhere")
        for argument in "logs", "logs/*":
            result = self.json("summary", argument)
            self.warned(result, "skipped-file", "gone .* leads nowhere")
            self.warned(result, "skipped-folder", "older")

    def test_an_archive_is_refused_by_name(self):
        with tarfile.open(self.folder / "logs.tgz", "w:gz") as archive:
            archive.add(FIXTURES / "pcm-memory-text.txt", "run1")
        self.refused("logs.tgz: this is a tar archive", "summary", "logs.tgz")

    def test_a_peak_from_a_pipe(self):
        self.write(native([1, 2]))
        for text, peak in ("Function  Best Rate MB/s\nTriad: 9000.0 1 1 1\n", 9e9), (native([7, 7]), 7e9):
            self.near(self.json("summary", "log", "--peak", "-", input=text)["runs"][0]["peak"]["value"], peak)
            reading, writing = os.pipe()
            os.write(writing, text.encode())
            os.close(writing)
            result = self.json("summary", "log", "--peak", f"/dev/fd/{reading}", pass_fds=[reading])
            os.close(reading)
            self.near(result["runs"][0]["peak"]["value"], peak)


def churn(intervals):
    """16 threads at half a CPU, each alive for 20 intervals of 100 ms."""
    row = "{:.9f},worker-{},50.00,msec,task-clock,50000000,100.00,,\n"
    return "".join(row.format((i + 1) / 10, i // 20 * 16 + lane) for i in range(intervals) for lane in range(16))


def limit(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


class BriefThreads(Case):
    def test_figures_and_exports(self):
        self.write(churn(1000))
        self.call("export", "log", "--as", "native", "-o", "native")
        self.assertLess((self.folder / "native").stat().st_size, len(churn(1000)) / 2)
        for log in "log", "native":
            run = self.json("summary", log, "--by", "process")["runs"][0]
            self.means(run, {"cpu": 8, "cpu@worker-0": 0.01, "cpu@worker-400": 0.01, "cpu@worker-799": 0.01})
            self.assertEqual(run["metrics"]["cpu@worker-400"]["p95"], 0)
            self.near(run["metrics"]["cpu@worker-400"]["max"], 0.5)
        rows = self.call("export", "log", "--as", "csv", "--metric", "cpu@worker-400").stdout.splitlines()[1:]
        self.assertEqual([float(row.split(",")[-1]) > 0 for row in rows], [False] + [True] * 20 + [False])
        self.refused("damaged", "summary", self.write((self.folder / "native").read_text().replace("=1 50", "=1 x")))

    @unittest.skipIf(SANITISED, "ASan reserves more than any limit")
    def test_an_hour_fits_in_a_gibibyte_and_less_is_exit_2(self):
        self.write(churn(36000))
        for command in ["report", "-o", "out"], ["summary", "--by", "process"], ["export", "--as", "native"]:
            self.call(*command, "log", preexec_fn=limit(1024))
        self.refused("memory", "summary", "log", "--by", "process", "--format", "json", preexec_fn=limit(110))
