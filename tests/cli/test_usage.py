import os
import pty
import subprocess

from support import BWLENS, SYNTHETIC, Case, native

COMMANDS = ("summary", "runs", "table", "compare", "scaling", "trend", "explain", "plot", "report", "export")
COMMANDS += ("incidents", "record", "peak")


class Arguments(Case):
    def names(self, *arguments, **options):
        return [run["name"] for run in self.json("summary", *arguments, **options)["runs"]]

    def test_runs_are_named_by_the_shortest_end_that_differs(self):
        for rate, name in enumerate(("x/a/log.csv", "x/b/log.csv")):
            self.write(native([rate + 1]), name)
        self.assertEqual(self.names("x/b/log.csv", "x/a/log.csv"), ["b/log.csv", "a/log.csv"])
        self.assertEqual(self.names("x/*/log.csv"), ["a/log.csv", "b/log.csv"])
        self.assertEqual(self.names("-", input=native([1])), ["stdin"])

    def test_a_file_with_a_sign_in_its_name_wins(self):
        self.write(native([1]) + native([2]), "a")
        self.means(self.json("summary", "a#2")["runs"][0], {"bandwidth": 2e9})
        self.refused("no run #3", "summary", "a#3")
        for name in ("a#2", "a+a", "n=a", "a[1]"):
            self.means(self.json("summary", self.write(native([7]), name))["runs"][0], {"bandwidth": 7e9})

    def test_other_files_in_a_folder_are_passed_over_aloud(self):
        self.write(native([1]), "set/1.csv")
        self.write("notes", "set/README")
        self.warned(self.json("summary", "set"), "skipped-file", "README")

    def test_bad_usage(self):
        log = self.write(native([1]))
        for pattern, arguments in (
            ("no command", ["sumary"]),
            ("no log", ["summary"]),
            ("--help", ["summary", log, "--grey"]),
            ("socket, channel", ["summary", log, "--by", "die"]),
            ("two groups", ["compare", log]),
            ("Europe/Berlin", ["summary", log, "--tz", "Mars/Base"]),
            ("N=LOG", ["scaling", log, log]),
            ("sign", ["summary", log, "--tz", "UTC+9"]),
            ("--as", ["export", log]),
            ("length of time", ["summary", log, "--bin", "0"]),
            ("-o", ["report", log]),
        ):
            self.assertEqual(self.refused(pattern, *arguments).stdout, "")


class Formats(Case):
    def test_help_and_version(self):
        self.assertRegex(self.call("--version").stdout, r"^bwlens \d+\.\d+")
        for command in COMMANDS:
            self.assertIn(command, self.call("--help").stdout)
            self.assertIn(f"Examples:\n  bwlens {command}", self.call(command, "--help").stdout)

    def test_every_command_gives_every_table_format(self):
        before, after = SYNTHETIC / "before.txt", SYNTHETIC / "after.txt"
        for arguments in (
            ["summary", before],
            ["runs", before],
            ["compare", before, after],
            ["explain", "bandwidth", before],
            ["scaling", SYNTHETIC / "threads-{N}.txt"],
        ):
            self.assertIn(
                "| --- |" if arguments[0] != "scaling" else "| ---: |",
                self.call(*arguments, "--format", "markdown").stdout,
            )
            self.assertIn("\\bottomrule", self.call(*arguments, "--format", "latex").stdout)
            rows = self.call(*arguments, "--format", "csv").stdout.splitlines()
            self.assertEqual((len({row.count(",") for row in rows}), rows.count(rows[0])), (1, 1))

    def test_table_picks_one(self):
        self.assertTrue(
            self.call("summary", SYNTHETIC / "perf.csv", "--format", "csv", "--table", "phases").stdout.startswith(
                "run,phase,"
            )
        )

    def on_terminal(self, **environment):
        leader, follower = pty.openpty()
        subprocess.run(
            [BWLENS, "summary", self.write(native([1]))],
            cwd=self.folder,
            stdout=follower,
            check=True,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment},
        )
        text = os.read(leader, 65536)
        os.close(leader)
        os.close(follower)
        return text

    def test_colour_only_on_a_terminal(self):
        self.assertIn(b"\033[1m", self.on_terminal())
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.call("summary", self.write(native([1]), "\033[31mred")).stdout)


class Seams(Case):
    def setUp(self):
        super().setUp()
        for system, slope in ("old", 1), ("new", 2):
            for threads in 1, 2, 4:
                for run, factor in enumerate((1, 1.01, 1.02, 1.03, 1.5)):
                    log = f"time [s],memory.total [GB]\n{8 * factor / threads / slope},80\n"
                    self.write(log, f"{system}/t{threads}-{run}.csv")

    def test_the_median_of_runs(self):
        self.assertIn("8.16 s", self.call("runs", "old/t1-*", "--metric", "duration", "--median").stdout)

    def test_each_command_that_prints_can_write(self):
        logs = "old/t{threads}-*.csv"
        for command in ["summary", "old"], ["runs", "old/t1-*"], ["table", logs], ["compare", logs], ["scaling", logs]:
            printed = self.call(*command, "--format", "markdown").stdout
            self.assertEqual(self.call(*command, "-o", "out.md").stdout, "")
            self.assertEqual((self.folder / "out.md").read_text(), printed)

    def test_scaling_takes_gates_and_a_second_factor(self):
        logs = "{system}/t{threads}-*.csv"
        self.assertRegex(self.call("scaling", logs).stdout, "(?s)new.*old|old.*new")
        self.call("scaling", logs, "--fail-if", "duration>5s", status=1)
        self.call("scaling", logs, "--fail-if", "duration>20s")
