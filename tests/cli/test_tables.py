"""Plain tables, a program's own log, and windows. Every log is synthetic."""
import random
from datetime import datetime, timedelta, timezone
from statistics import mean

from support import Case, native

START = datetime(2026, 3, 22, 10, 0, 0, tzinfo=timezone.utc)


def at(second):
    return START + timedelta(seconds=second)


def table(values, stamp=lambda time: f"{time:%F %T}", heading="timestamp,qps", step=10):
    return heading + "\n" + "".join(f"{stamp(at(step * (i + 1)))},{value}\n" for i, value in enumerate(values))


class Tables(Case):
    def test_a_column_is_a_reading_however_the_time_is_written(self):
        for heading, stamp in (
            ("timestamp,qps", lambda time: time.isoformat()),
            ("Time,qps", lambda time: f"{time:%F %T}"),
            ("ts,qps", lambda time: int(time.timestamp())),
            ("time,qps", lambda time: int(time.timestamp() * 1000)),
            ("time,qps", lambda time: int(time.timestamp()) * 10**9),
            ("date,time,qps", lambda time: f"{time:%F},{time:%T}"),
            ("when,qps", lambda time: f"{time:%d/%m/%Y %T}"),
            ("when,qps", lambda time: f"{time:%m/%d/%Y %I:%M:%S %p}"),
        ):
            with self.subTest(stamp=stamp(START)):
                run = self.summary(table((6, 8, 10), stamp, heading))
                self.means(run, {"qps": 8, "duration": 30})
                self.assertEqual(run["start"], START.isoformat())

    def test_as_a_spreadsheet_saves_it(self):
        clean = table((6.5, 8, 9.5))
        for text in (
            clean.replace(",", ";").replace(".", ","),
            clean.replace(",", "\t"),
            table((6.5, 8, 10.5, 7)).rstrip(),
            "\ufeffLoad test\r\n\r\n" + clean.replace("\n", "\r\n,\r\n"),
            "".join('"' + line.replace(",", '","') + '"\n' for line in clean.splitlines()),
        ):
            with self.subTest(log=text):
                self.means(self.summary(text), {"qps": 8})

    def test_units_and_elapsed_time(self):
        run = self.summary("elapsed_ms,p99 [ms],sent [MB/s]\n500,10,2\n1000,30,4\n")
        self.means(run, {"p99": 0.02, "sent": 3e6, "duration": 1})
        self.near(run["metrics"]["sent"]["total"], 3e6)

    def test_a_long_table_of_names_and_values(self):
        rows = "".join(f"{at(t):%F %T},{name},{value}\n" for t in (1, 2, 3) for name, value in (("qps", t), ("p99", 7)))
        self.means(self.summary("time,metric,value\n" + rows), {"qps": 2, "p99": 7})

    def test_a_host_that_joins_late(self):
        rows = [(1, "a", 10), (2, "a", 10), (3, "a", 10), (3, "b", 30), (4, "a", 10), (4, "b", 30)]
        text = "time,host,qps\n" + "".join(f"{at(second):%F %T},{host},{qps}\n" for second, host, qps in rows)
        self.means(self.summary(text), {"qps": 15})

    def test_hosts_with_stamps_of_their_own(self):
        rows = "".join(f"{at(10 * i):%F %T},a,100\n{at(10 * i + 3):%F %T},b,300\n" for i in range(100))
        self.means(self.summary("time,host,qps\n" + rows), {"qps": 200}, 0.01)

    def test_hosts_that_answer_in_any_order(self):
        noise, hosts = random.Random(2), (("a", 100), ("b", 300), ("c", 500))
        rows = sorted((10 * i + noise.random() / 10, host, qps) for i in range(100) for host, qps in hosts)
        text = "time,host,qps\n" + "".join(f"{at(second):%F %T.%f},{host},{qps}\n" for second, host, qps in rows)
        self.means(self.summary(text, "--metric", "qps", "--metric", "qps@b"), {"qps": 300, "qps@b": 300})

    def test_metrics_with_stamps_of_their_own_have_no_gaps_between(self):
        rows = "".join(f"{at(10 * i + 2):%F %T},qps,100\n{at(10 * i):%F %T},p99,7\n" for i in range(100))
        self.assertLessEqual(len(self.summary("time,metric,value\n" + rows)["gaps"]), 1)

    def test_a_row_of_totals_is_the_whole(self):
        parts = ("/a", 30), ("/b", 10), ("Aggregated", 40)
        rows = "".join(f"{at(t):%F %T},{name},{qps}\n" for t in range(5) for name, qps in parts)
        self.means(self.summary("Timestamp,Name,qps\n" + rows), {"qps": 40})

    def test_a_zone_in_a_stamp_or_a_heading(self):
        pacific = table((6, 8), lambda time: f"{time - timedelta(hours=8):%F %T} PST")
        for text in pacific, table((6, 8), heading="Time (UTC),qps"):
            self.assertEqual(datetime.fromisoformat(self.summary(text, "--tz", "+09:00")["start"]), START)

    def test_a_spreadsheets_heading_of_seconds(self):
        self.means(self.summary("Time (s),qps,latency (ms)\n10,100,5\n20,100,5\n"), {"qps": 100, "latency": 0.005})

    def test_a_row_for_each_request(self):
        noise, time, rows, waits = random.Random(1), START.timestamp(), [], []
        for i in range(600):
            time += noise.expovariate(50 if i < 500 else 1)
            waits.append(200 if i < 500 else 20)
            rows.append((int(1000 * time), waits[-1], noise.choice(("home", "login"))))
        jmeter = "timeStamp,elapsed,label\n" + "".join(f"{ms},{wait},{page}\n" for ms, wait, page in rows)
        self.means(self.summary(jmeter), {"elapsed": mean(waits)})
        k6 = "".join(f"reqs,{ms // 1000},1,{page}\ntook,{ms // 1000},{wait},{page}\n" for ms, wait, page in rows)
        self.means(self.summary("metric_name,timestamp,metric_value,name\n" + k6), {"took": mean(waits)})

    def test_an_empty_cell_is_no_zero(self):
        self.means(self.summary(table((6, "", "n/a", 10))), {"qps": 8})

    def test_columns_serve_comparisons_and_gates(self):
        for group, level in ("old", 100), ("new", 80):
            for run in range(3):
                self.write(table([level + run] * 4), f"{group}/{run}.csv")
        self.call("compare", "old", "new", "--metric", "qps", "--fail-if", "qps<-10%", status=1)
        self.near(self.json("table", "new", "--metric", "qps")["cells"][0]["metrics"]["qps"]["mean"], 81)

    def test_what_is_ambiguous_gets_its_cause(self):
        self.refused("time", "summary", self.write("qps,p99\n1,2\n3,4\n"))
        run = self.summary("timestamp,qps\n03/04/2026 10:00:00,1\n03/04/2026 10:00:10,2\n")
        self.warned(run, "unknown-date", "day and month could swap.*--start")
        self.refused("numbers of days", "summary", self.write("timestamp,qps\n46103.4167,1\n46103.4174,2\n"))
        formatted = table(("1,1.1K req/s,5 ms", "2,900 req/s,6 ms"), heading="timestamp,users,qps,p99")
        self.warned(self.summary(formatted),  "bad-cell", "left out: qps, p99")
        self.refused("go back", "summary", self.write("time,qps\n5,1\n9,2\n2,3\n"))


class ProgramsLog(Case):
    LINES = ["start", "latency=900 ms", "latency=900 ms", "warm", "latency=1.2 s", "latency=1.2 s", "done"]
    LOG = "".join(f"[{at(second):%F %T}] {line}\n" for second, line in enumerate(LINES))

    def test_a_repeated_value_is_a_series_in_one_unit(self):
        latency = self.summary(self.LOG, "--value", r"latency=latency=([\d.]+)")["metrics"]["latency"]
        self.near(latency["min"], 0.9)
        self.near(latency["max"], 1.2)

    def test_each_request_weighs_the_same(self):
        slow = [(100 + i / 100, 100) for i in range(900)]
        lines = [(i, 10) for i in range(100)] + slow
        flags = "--value", r"took=took=(\d+)"
        log = self.write("".join(f"{at(second):%F %T.%f} took={took}\n" for second, took in lines))
        self.call("export", log, *flags, "--as", "native", "-o", "saved.csv")
        for run in self.json("summary", log, *flags)["runs"] + self.json("summary", "saved.csv")["runs"]:
            self.means(run, {"took": 91})
            self.assertEqual(run["metrics"]["took"]["p50"], 100)
        self.means(self.json("summary", log, *flags, "--to", "50")["runs"][0], {"took": 10})

    def test_requests_at_random_have_no_gaps_or_phases(self):
        noise, second, log = random.Random(4), 0, ""
        for _ in range(12000):
            second += noise.expovariate(20)
            log += f"{at(second):%F %T.%f} took={noise.lognormvariate(3, 0.6):.0f}\n"
        text = self.call("summary", self.write(log), "--value", r"took=took=(\d+)").stdout
        self.assertIn("took", text)
        self.assertNotRegex(text, "gap|Phases")

    def test_the_stamps_of_servers(self):
        for spelling in "[%a %b %d %H:%M:%S.%f %Y]", "%a %b %d %H:%M:%S UTC %Y", "[%d/%b/%Y:%H:%M:%S +0000]":
            with self.subTest(spelling=spelling):
                log = "".join(f"{at(second):{spelling}} served\n" for second in range(5))
                self.assertEqual(self.summary(log)["start"], START.isoformat())
        glog = "".join(f"I{at(second):%m%d %T.%f} served\n" for second in range(5))
        self.means(self.summary(glog), {"duration": 5})

    def test_a_year_that_may_come_first(self):
        log = "".join(f"{at(second):%y/%m/%d %T} INFO served\n" for second in range(5))
        self.warned(self.summary(log), "unknown-date", "day and year could swap")
        log += f"{at(86400):%y/%m/%d %T} INFO served\n"
        self.assertEqual(self.summary(log)["start"], START.isoformat())

    def test_a_group_may_give_the_time(self):
        log = "".join(f"[ {10 * (i + 1)}s ] tps: {tps}\n" for i, tps in enumerate((100, 200, 600)))
        self.means(self.summary(log, "--value", r"tps=\[ (?<time>\d+)s \] tps: (\d+)"), {"tps": 300, "duration": 30})

    def test_a_mark_goes_by_its_stamp_into_another_log(self):
        self.write(self.LOG, "app.log")
        self.write(native([1, 1, 1, 5, 5, 5], start=START.isoformat()), "counters.csv")
        flags = "--mark", "warm=warm", "--where", "phase=warm", "--metric", "bandwidth"
        self.near(self.json("table", "counters.csv+app.log", *flags)["cells"][0]["metrics"]["bandwidth"]["mean"], 5e9)


class Windows(Case):
    def means_by(self, factor, *flags):
        log = self.write(table([10] * 6 + [30] * 6 + [50] * 6))
        cells = self.json("table", log, "--metric", "qps", "--rows", factor, *flags)["cells"]
        return {cell["levels"][factor]: cell["metrics"]["qps"]["mean"] for cell in cells}

    def test_by_hand(self):
        windows = "--window", "calm=0..60", "--window", "busy=10:01:30..10:02:30"
        self.assertEqual(self.means_by("phase", *windows), {"calm": 10, "busy": 40})

    def test_from_a_table_whose_other_columns_are_factors(self):
        rows = "".join(f"{load},{at(60 * i):%F %T},{at(60 * i + 60):%F %T}\n" for i, load in enumerate((1, 2, 4)))
        steps = self.write("load,start,end\n" + rows, "steps.csv")
        self.assertEqual(self.means_by("load", "--window", steps), {"1": 10, "2": 30, "4": 50})


class Phases(Case):
    def edges(self, rates):
        return [phase["start_s"] for phase in self.summary(native(rates))["phases"]]

    def test_ten_plateaus(self):
        rates = [5 * (step + 1) + i % 3 / 10 for step in range(10) for i in range(30)]
        self.assertEqual(self.edges(rates), list(range(0, 300, 30)))

    def test_edges_are_exact_in_a_long_log(self):
        self.assertEqual(self.edges([10] * 12345 + [40] * 20002 + [10] * 17000), [0, 12345, 32347])
