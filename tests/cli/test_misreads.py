"""Inputs that a careless reader takes for something else."""
import csv
import gzip
import itertools

from support import MIB, READS, Case, native, perf_block, perf_csv


class Perf(Case):
    def test_old_releases_print_the_mean_of_repeats(self):
        old, new = (
            perf_block([f"250.000000   {clock}   ( +-  1.00% )"], subject="'./toy' (4 runs)")
            for clock in ("task-clock (msec)", "msec task-clock")
        )
        self.warned(self.summary(new), "perf-repeat", "6.1")
        self.codes(self.summary(old))
        self.codes(self.summary(self.call("export", self.write(old), "--as", "native").stdout))

    def test_an_old_raw_event_is_a_count(self):
        for row in "77  raw 0x1b0", "77 raw 0x1b0":
            self.assertIn("raw 0x1b0", self.summary(perf_block(["900  cycles", row]), "--events")["events"])

    def test_user_and_sys_need_no_title(self):
        log = "   9,000,000  cycles\n\n 4.0 seconds time elapsed\n\n 2.5 seconds user\n 0.5 seconds sys\n"
        self.means(self.summary(log), {"cpu": 0.75})

    def test_other_tables_are_no_rows(self):
        for row in "2.5\t\tinf\t3\t0.9\tb\n", "0\tsort\tapp\t0.750000\t40.0\n":
            self.refused("no counter log", "summary", self.write("results\n" + row))

    def test_an_arm_controller_without_its_pmu(self):
        self.means(self.summary(perf_csv([(t, 5e7, "", "clkdiv2_rdwr") for t in (1, 2)])), {"bandwidth": 3.2e9})

    def json_rows(self, count):
        rows = []
        for second, cpu in itertools.product(range(1, count + 1), (0, 1)):
            rows.append(
                f'{{"interval" : {second:.9f}, "cpu" : "{cpu}", "counter-value" : "{second * 10**10 + cpu:f}", '
                '"unit" : "", "event" : "instructions", "event-runtime" : 1000000000, "pcnt-running" : 100.00, '
                '"metric-value" : 0.000000, "metric-unit" : ""}'
            )
        return rows

    def test_long_json_logs_are_read_like_short_ones(self):
        rows = self.json_rows(40)
        together = rows[:30] + [rows[30] + rows[31]] + rows[32:]
        for lines, end in (rows, "\n"), (rows, "\r\n"), (together, "\n"):
            run = self.summary(end.join(lines) + end, "--metric", "instructions")
            self.near(run["metrics"]["instructions"]["total"], 2 * 820 * 10**10 + 40, 1e-13)

    def test_a_cut_object_amid_json_is_dropped(self):
        rows = self.json_rows(40)
        rows[30] = rows[30][:-30]
        self.warned(self.summary("\n".join(rows) + "\n"), "dropped-row")


class Physics(Case):
    def test_kilowatts_of_dram(self):
        for joules, watts in (300, 300), (20000, None):
            self.means(self.summary(perf_block([f"{joules}.00 Joules power/energy-ram/"])), {"power.dram": watts})

    def test_a_socket_at_zero_behind_a_system_total(self):
        sample = "|--  Socket  0  --||--  Socket  1  --|\n"
        for way, rate in ("Read ", 6000), ("Write", 2000):
            sample += f"|-- NODE 0 Mem {way}(MB/s) : {rate}.00 --||-- NODE 1 Mem {way}(MB/s) : 0.00 --|\n"
        for way, rate in ("Read", 6000), ("Write", 2000), ("Memory", 8000):
            sample += f"|-- System {way} Throughput(MB/s): {rate}.00 --|\n"
        self.warned(self.summary("Update every 1 seconds\n" + 3 * sample), "dead-counter", "socket1")

    def test_bytes_over_the_duration(self):
        log = self.write("time [s],instructions\n1,5\n2,5\n5,5\n")
        self.means(self.summary(self.folder / log, "--metric", "bandwidth=30GB/duration"), {"bandwidth": 6e9})
        self.refused("a constant by duration", "summary", log, "--metric", "bandwidth=30GB/time")


class Text(Case):
    def test_letters_are_not_cut(self):
        for city in "Åre", "Ålborg":
            self.write(b"\xff " + (f"site {city}\n" + perf_block(["9 cycles"])).encode(), city)
        table = self.json("table", "Åre", "Ålborg", "--factor", r"site=site (\S+)")
        self.assertEqual({cell["levels"]["site"] for cell in table["cells"]}, {"Åre", "Ålborg"})

    def test_a_search_that_gives_up_is_no_miss(self):
        log = self.write("word " * 60 + "! ok\n" + perf_block(["9 cycles"]))
        self.refused("log:1: .* gave up", "summary", log, "--value", r"v=(\w+ ?)+ ok")

    def test_text_after_gzip_data(self):
        packed = gzip.compress(native([1, 2]).encode())
        self.warned(self.summary(packed + b"3,1,1\n"), "dropped-row", "6 bytes follow")
        self.codes(self.summary(packed + bytes(40)))

    def test_a_long_zstd_window(self):
        content = native([4, 4]).encode()
        # A frame with a window of 2^(10 + 19) bytes, and one raw block.
        frame = b"\x28\xb5\x2f\xfd\0" + bytes([19 << 3]) + (len(content) << 3 | 1).to_bytes(3, "little") + content
        self.means(self.summary(frame), {"bandwidth": 4e9})

    def levels(self, *levels):
        runs = (f"# bwlens log 2\n# factor: v={v}\ntime [s],cycles\n{n + 1},5\n" for n, v in enumerate(levels))
        return self.write("".join(runs))

    def test_ranges_of_versions_and_of_decimals(self):
        for levels, kept in (("2.1", "2.3", "2.10"), ["2.10"]), (("2.15", "2.3", "2.4"), ["2.4"]):
            cells = self.json("table", self.levels(*levels), "--where", "v>2.3")["cells"]
            self.assertEqual([cell["levels"]["v"] for cell in cells], kept)
        self.refused("versions or decimals", "table", self.levels("2.10", "2.1", "2.4"), "--where", "v>2.3")


class Phases(Case):
    def log(self, rates, lines, name="log"):
        rows = (perf_csv([(t, rate, "MiB", READS)]) + lines.get(t, "") for t, rate in enumerate(rates, 1))
        return self.write("".join(rows), name)

    def test_the_tidy_export_adds_up_to_the_table(self):
        rates = [10] * 5 + [200, 500] + [900] * 18 + [10] * 5 + [900] * 11 + [300, 10, 10]
        log = self.log(rates, {4: "go\n", 25: "stop\n", 30: "go\n", 43: "stop\n"})
        marks = "--mark", "work=go", "--mark", "=stop", "--metric", "bandwidth.read"
        for flags in ["--bin", "4s"], ["--trim", "1.5s"], ["--steady"], ["--steady", "--bin", "7s"]:
            with self.subTest(flags=flags):
                rows = csv.DictReader(self.call("export", log, "--as", "csv", *marks, *flags).stdout.splitlines())
                work = [(float(r["value"]), float(r["end_s"]) - float(r["start_s"])) for r in rows if r["phase"]]
                mean = sum(rate * seconds for rate, seconds in work) / sum(seconds for _, seconds in work)
                cell = self.json("table", log, *marks, *flags)["cells"][0]
                self.near(mean, cell["metrics"]["bandwidth.read"]["mean"])

    def test_a_phase_goes_on_into_the_next_part(self):
        parts = self.log([1, 1, 100, 100], {1: "go\n"}, "1.csv"), self.log([400] * 4, {}, "2.csv")
        cell = self.json("table", *parts, "--join", "--mark", "work=go", "--metric", "bandwidth.read")["cells"][0]
        self.near(cell["metrics"]["bandwidth.read"]["mean"], 300 * MIB)
