import gzip
import json
import os
import random
import resource
import stat
import subprocess
import unittest

from support import BWLENS, EXAMPLES, FIXTURES, SANITISED, SYNTHETIC, Case, native, perf_csv, refuse_constant


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def samples():
    # In a folder, a program's log counts only beside another.
    yield from (path.read_bytes() for path in sorted(FIXTURES.iterdir()) if path.suffix != ".log")
    for path in (
        SYNTHETIC / "perf.csv",
        SYNTHETIC / "pcm.csv",
        SYNTHETIC / "before.txt",
        EXAMPLES / "streamer" / "run1.csv",
    ):
        yield b"".join(path.read_bytes().splitlines(keepends=True)[:24])


class BadInput(Case):
    def survives(self, variants):
        """Returns the runs read."""
        variants = list(variants)
        return [run for at in range(0, len(variants), 40) for run in self.survives_as_folder(variants[at : at + 40])]

    def survives_as_folder(self, variants):
        """A folder is one call, which passes over what is no log and stops at other faults."""
        runs = []
        pending = {self.write(content, f"set/{i}") for i, content in enumerate(variants)}
        while pending:
            done = self.call("summary", "set", "--format", "json", status=(0, 2))
            if done.returncode == 0:
                runs = json.loads(done.stdout, parse_constant=refuse_constant)["runs"]
                break
            self.assertEqual(len(done.stderr.splitlines()), 1)
            culprit = done.stderr.split(":")[1].strip()
            if culprit == "set":
                break
            pending.remove(culprit)
            (self.folder / culprit).unlink()
        for name in pending:
            (self.folder / name).unlink()
        return runs

    def test_cut_at_any_byte(self):
        for content in samples():
            self.assertTrue(self.survives(content[:end] for end in range(len(content), -1, -7 if SANITISED else -1)))

    def test_damaged_in_the_middle(self):
        noise = random.Random(1)
        for content in samples():
            places = [noise.randrange(len(content)) for _ in range(40)]
            damaged = (
                content[:at] + noise.randbytes(noise.randrange(4)) + content[at + noise.randrange(30) :]
                for at in places
            )
            self.assertTrue(self.survives(damaged))

    def test_a_cut_never_changes_a_rate_unannounced(self):
        for name in ("perf.csv", "pcm.csv"):
            lines = (SYNTHETIC / name).read_text().splitlines(keepends=True)
            head, last = "".join(lines[:32]), lines[32]
            allowed = [self.summary(text)["metrics"] for text in (head, head + last)]
            for end in range(1, len(last)):
                self.assertIn(self.summary(head + last[:end])["metrics"], allowed)

    def test_damage_never_changes_a_rate_unannounced(self):
        noise = random.Random(2)
        counts = {"instructions": 3000, "cycles": 2000}
        rows = [(t, count, "", event) for t in range(1, 9) for event, count in counts.items()]
        for text, metric, mean in (perf_csv(rows), "ipc", 1.5), (native([12] * 8), "bandwidth", 12e9):
            for _ in range(60):
                at = noise.randrange(text.index("\n") + 1, len(text))
                run = self.runs_in(text[:at] + noise.choice(("?!", "\0", "\n", "x y")) + text[at:])[0]
                if not run["warnings"]:
                    self.near(run["metrics"][metric]["mean"], mean)

    def test_a_doubled_log_is_noticed(self):
        for path in (SYNTHETIC / "perf.csv", SYNTHETIC / "pcm.csv", EXAMPLES / "streamer" / "run1.csv"):
            self.warned(self.json("summary", self.write(path.read_text() * 2)), "repeated-run")

    def test_finds_of_the_fuzzer(self):
        finds = sorted((FIXTURES.parent / "fuzz" / "finds").iterdir())
        self.assertTrue(finds)
        self.survives(path.read_bytes() for path in finds)

    def test_what_is_no_log(self):
        for content, pattern in (
            ("", "empty"),
            ("a,b\n1,2\n", "perf stat, Intel PCM"),
            (b"PK\3\4\0\0", "zip archive"),
            (b"\xfd7zXZ\0\0", "not plain text"),
            ("Triad: 5 1 1 1\n", "--peak"),
            ("# started on Mon Mar  2 09:00:00 2026\n", "no readable rows"),
        ):
            self.refused("log: .*" + pattern, "summary", self.write(content))
        self.refused("no such file", "summary", "absent")

    def test_gzip(self):
        packed = gzip.compress(native(range(1, 2000)).encode())
        self.means(self.summary(packed), {"bandwidth": 1000e9})
        self.refused("cut short", "summary", self.write(packed[:-9]))
        self.refused("checksum", "summary", self.write(packed[:-8] + bytes([packed[-8] ^ 1]) + packed[-7:]))


class Limits(Case):
    def test_each_limit_is_refused_with_a_message(self):
        within = None if SANITISED else limit(resource.RLIMIT_AS, 2 << 30)
        wide = "time [s]," + ",".join(f"c@p{i} [B]" for i in range(100001)) + "\n"
        for content, pattern in (
            (b"x" * (17 << 20), "16 MiB"),
            (wide, "100000"),
            ("time [h],c [B]\n1,1\n900000,1\n", "3 years"),
        ):
            self.refused(pattern, "summary", self.write(content), preexec_fn=within)

    @unittest.skipIf(SANITISED, "the sanitiser needs more address space")
    def test_more_data_than_memory(self):
        rows = "".join(f"{row}" + ",1" * 1000 + "\n" for row in range(1, 20000))
        log = self.write("time [s]," + ",".join(f"c{i} [B]" for i in range(1000)) + "\n" + rows)
        self.refused("limit on memory", "summary", log, "--events", preexec_fn=limit(resource.RLIMIT_AS, 512 << 20))
        self.call("summary", log, preexec_fn=limit(resource.RLIMIT_AS, 512 << 20))

    def test_ten_thousand_threads(self):
        text = "".join(
            f"{t}.000000000,w-{i},0.10,msec,task-clock,9,100.00,,\n" for t in (1, 2, 3) for i in range(10000)
        )
        self.means(self.summary(text, "--by", "process"), {"cpu": 1, "cpu@w-9999": 1e-4})


class Output(Case):
    def setUp(self):
        super().setUp()
        self.log = self.write(perf_csv([(t, 5 * t, "", "unc_m_cas_count.all") for t in range(1, 9000)]), "in.csv")

    def test_an_input_is_never_overwritten(self):
        os.symlink("in.csv", self.folder / "link.svg")
        self.write(native([5]), "peak.csv")
        self.refused("never overwritten", "export", self.log, "--as", "csv", "-o", "./in.csv")
        self.refused("never overwritten", "plot", "timeline", self.log, "-o", "link.svg")
        self.refused("never overwritten", "report", self.log, "--peak", "peak.csv", "-o", "peak.csv")

    def test_a_failed_write_leaves_the_old_file_whole(self):
        self.write("old", "out")
        self.refused(
            "cannot be written",
            "export",
            self.log,
            "--as",
            "csv",
            "-o",
            "out",
            preexec_fn=limit(resource.RLIMIT_FSIZE, 4096),
        )
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"in.csv", "out"})
        self.assertEqual((self.folder / "out").read_text(), "old")

    def test_a_link_and_a_mode_survive(self):
        (self.folder / self.write("old", "out")).chmod(0o600)
        os.symlink("out", self.folder / "link")
        self.call("export", self.log, "--as", "csv", "-o", "link")
        self.assertTrue((self.folder / "link").is_symlink() and (self.folder / "out").read_text().startswith("run,"))
        self.assertEqual(stat.S_IMODE((self.folder / "out").stat().st_mode), 0o600)

    def test_a_link_to_nothing_yet_survives(self):
        (self.folder / "link").symlink_to("new")
        self.call("export", SYNTHETIC / "perf.csv", "--as", "csv", "-o", "link")
        self.assertRegex((self.folder / "new").read_text(), "^run,")

    def test_standard_output_by_name_is_appended_to(self):
        with open(self.folder / self.write("kept\n", "out"), "a") as out:
            self.call("export", SYNTHETIC / "perf.csv", "--as", "csv", "-o", "/dev/stdout", stdout=out)
        self.assertRegex((self.folder / "out").read_text(), "^kept\nrun,")

    def test_an_interrupted_write_leaves_nothing_behind(self):
        command = [BWLENS, "export", self.write(native([1, 2] * 100_000)), "--as", "trace", "-o", "out"]
        with subprocess.Popen(command, cwd=self.folder) as child:
            while child.poll() is None and len(os.listdir(self.folder)) == 1:
                pass
            child.terminate()
        self.assertEqual([name for name in os.listdir(self.folder) if name.startswith(".")], [])

    def test_a_full_disk(self):
        with open("/dev/full", "w") as full:
            self.refused("standard output", "summary", self.log, stdout=full)

    def test_a_closed_pipe_is_no_fault(self):
        with subprocess.Popen(
            [BWLENS, "export", self.log, "--as", "csv"], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as child:
            child.stdout.close()
            self.assertEqual((child.stderr.read(), child.wait()), (b"", 0))
