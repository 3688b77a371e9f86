import csv
import io
import json

from support import EXAMPLES, FIXTURES, SYNTHETIC, Case, figures_of, native


class Native(Case):
    def test_every_log_survives_the_round_trip(self):
        logs = [[path] for path in sorted([*FIXTURES.iterdir(), *SYNTHETIC.glob("*.csv"), *SYNTHETIC.glob("*.txt")])]
        logs += [
            [f"{SYNTHETIC}/perf.csv+{SYNTHETIC}/pcm.csv", "--from", "1.03", "--bin", "700ms", "--peak", "DDR4-2400x4"],
            [EXAMPLES / "streamer", "--from", "2"],
        ]
        for arguments in logs:
            with self.subTest(log=arguments):
                self.call("export", *arguments, "--as", "native", "-o", "copy")
                before = self.json("summary", *arguments, "--by", "socket")["runs"]
                after = self.json("summary", "copy", "--by", "socket")["runs"]
                self.assertEqual(len(after), len(before))
                for old, new in zip(before, after):
                    self.assertEqual(figures_of(new), figures_of(old))
                    for key in ("start", "samples", "duration_s", "phases", "gaps"):
                        self.assertEqual(new[key], old[key])
                    self.assertEqual(new["verdict"]["kind"], old["verdict"]["kind"])


class Tidy(Case):
    def test_rows(self):
        log = self.write(
            "# start: 2026-03-02T09:00:00+01:00\ntime [s],memory.read@socket1 [GB],@SUM(A1) [B]\n"
            "0.5,2,\n1,,\n3,6,\n".replace("@SUM", "\\@SUM"),
            "=cmd.csv",
        )
        rows = list(csv.reader(io.StringIO(self.call("export", log, "--as", "csv", "--by", "socket").stdout)))
        self.assertEqual(rows[0], ["run", "start_s", "end_s", "wall_clock", "metric", "scope", "unit", "value"])
        self.assertEqual(
            rows[2],
            ["'=cmd.csv", "1", "3", "2026-03-02T08:00:01.000000Z", "bandwidth.read", "system", "B/s", "3000000000"],
        )
        self.assertEqual([row[5] for row in rows[1:]], ["system", "system", "socket1", "socket1"])

    def test_an_event_that_is_chosen_too_stands_once(self):
        log = self.write("time [s],foo\n1,5\n")
        self.assertEqual(self.call("export", log, "--as", "csv", "--metric", "foo", "--events").stdout.count("foo"), 1)

    def test_an_events_rows_add_up_to_its_total(self):
        text = self.call("export", self.write(native([1, 1], 0.5, cycles=[10, 30])), "--as", "csv", "--events").stdout
        self.assertEqual(
            [float(row["value"]) for row in csv.DictReader(io.StringIO(text)) if row["metric"] == "cycles"], [5, 15]
        )


class Trace(Case):
    def test_counters_and_phases(self):
        log = self.write('time [s],memory.read [GB/s],mark\n1,2,"say ""a"""\n3,4,b\n')
        events = json.loads(self.call("export", log, "--as", "trace").stdout)["traceEvents"]
        self.assertEqual(
            [(e["ts"], e["args"]["value"]) for e in events if e["ph"] == "C"], [(0, 2e9), (1e6, 4e9), (3e6, 0)]
        )
        self.assertEqual(
            [(e["name"], e["ts"], e["dur"]) for e in events if e["ph"] == "X"], [('say "a"', 0, 1e6), ("b", 1e6, 2e6)]
        )
