from support import MIB, READS, SYNTHETIC, WRITES, Case, native, perf_csv

STREAM = (
    "Number of Threads counted = {}\nFunction    Best Rate MB/s  Avg time\nCopy:  30000.0  1\nTriad: 40000.0  1\n{}\n"
)


def steady(rate, ipc=None, cycles=3e9, samples=30, **others):
    cores = {"cycles": [cycles] * samples, "instructions": [cycles * ipc] * samples} if ipc else {}
    return native([rate] * samples, **cores, **{name: [value] * samples for name, value in others.items()})


class Peak(Case):
    def peak(self, text):
        return self.summary(steady(10), "--peak", text)

    def test_numbers_and_memory_types(self):
        for text, rate in (
            ("76.8GB/s", 76.8e9),
            ("50 GiB/s", 50 * 2**30),
            ("DDR4-3200x8", 204.8e9),
            ("ddr5-4800x2", 76.8e9),
            ("LPDDR5-6400x4", 51.2e9),
            ("LPDDR5X-8000x128bit", 128e9),
        ):
            self.means(self.peak(text), {"utilisation": 10e9 / rate})
        for text in ("76.8", "10Gb/s", "DDR4-3200", "-5GB/s"):
            self.refused("76.8GB/s", "summary", "log", "--peak", text)

    def test_reports_and_logs_say_which_figure_is_taken(self):
        mlc = (
            "Intel(R) Memory Latency Checker - v3.9\nMeasuring Peak Injection Memory Bandwidths\n"
            "ALL Reads        :\t50000.0\t\n3:1 Reads-Writes :\t52000.0\n"
        )
        loaded = "Memory Latency Checker - v3\nMeasuring Loaded Latencies\n 00000 300.0 18000.0\n 00002 200.0 19000.0\n"
        for text, rate, source in (
            (STREAM.format(8, ""), 40e9, "Triad"),
            (mlc, 52e9, "3:1"),
            (mlc[mlc.index("ALL") :], 52e9, "3:1"),
            (loaded, 19e9, "loaded"),
            (native([20] * 99 + [90]), 20e9, "p95"),
        ):
            peak = self.peak(self.write(text, "peak"))["peak"]
            self.assertEqual(peak["value"], rate)
            self.assertIn(source, peak["source"])
        self.refused("peak: this MLC", "summary", "log", "--peak", self.write("Memory Latency Checker - v3\n", "peak"))

    def test_doubts(self):
        self.warned(self.peak(self.write(STREAM.format(1, ""), "peak")), "doubtful-peak", "one thread")
        self.warned(self.peak(self.write(STREAM.format(8, "Failed Validation"), "peak")), "doubtful-peak", "validation")
        small = "Memory per array = 7.6 MiB\n" + STREAM.format(8, "")
        self.warned(self.peak(self.write(small, "peak")), "doubtful-peak", "cache")
        self.warned(self.peak("8GB/s"), "doubtful-peak", "passes the peak")
        self.warned(self.summary(steady(11, 0.3), "--peak", "DDR3-1600x2"), "doubtful-peak", "hold no memory")


class Verdict(Case):
    def test_each_rule(self):
        for text, peak, kind in (
            (steady(70, 2), "100GB/s", "bandwidth-bound"),
            (steady(69, 0.4), "100GB/s", "latency-bound"),
            (steady(62, 2), "DDR4-3200x4", "bandwidth-bound"),
            (steady(70, 0.4), None, "memory-bound"),
            (steady(5, 2), "100GB/s", "not-memory-bound"),
            (steady(5), "100GB/s", "below-peak"),
            (steady(5, 0.4, llc_misses=1e5), None, "not-memory-bound"),
            (steady(1, 0.4, cycles=1e8), "100GB/s", "idle"),
            (steady(70), None, "unknown"),
        ):
            with self.subTest(kind=kind):
                verdict = self.summary(text, *(["--peak", peak] if peak else []))["verdict"]
                self.assertEqual(verdict["kind"], kind)
                self.assertRegex(verdict["evidence"][0], r"\d")
                collects = any(step.startswith(("To count", "To judge")) for step in verdict["next"])
                self.assertEqual(collects, kind in ("memory-bound", "unknown"))

    def test_reads_alone_cannot_show_that_the_bus_has_room(self):
        self.assertEqual(
            self.summary("time [s],memory.read [GB/s]\n1,40\n", "--peak", "100GB/s")["verdict"]["kind"], "unknown"
        )

    def test_a_high_ipc_does_not_rule_out_a_full_bus(self):
        self.assertIn("--peak", self.summary(steady(90, 1.1))["verdict"]["next"][0])

    def test_a_guest_without_counters(self):
        self.assertIn("virtual machine", self.summary(SYNTHETIC / "guest.txt")["verdict"]["next"][0])

    def test_one_full_socket(self):
        run = self.summary(
            "time [s],memory.total@socket0 [GB/s],memory.total@socket1 [GB/s]\n1,1,45\n", "--peak", "100GB/s"
        )
        self.assertEqual((run["verdict"]["kind"], run["traffic"]["sockets"]["busiest"]), ("bandwidth-bound", "socket1"))


class Timeline(Case):
    RATES = [1] * 50 + [80] * 30 + [40] * 120

    def test_phases_and_time_at_each_level(self):
        run = self.summary(native(self.RATES, start="2026-03-02T23:59:00Z"), "--peak", "100GB/s")
        self.assertEqual(
            [(p["start_s"], p["mean"], p["verdict"]) for p in run["phases"]],
            [(0, 1e9, "below-peak"), (50, 80e9, "bandwidth-bound"), (80, 40e9, "below-peak")],
        )
        self.assertEqual(run["phases"][2]["start"], "2026-03-03T00:00:20+00:00")
        self.assertEqual((run["verdict"]["kind"], run["verdict"]["share"]), ("bandwidth-bound", 0.15))
        self.assertEqual(run["traffic"]["time_at"], {"low": 0.25, "medium": 0.6, "high": 0.15})
        self.assertEqual(run["traffic"]["read_share"], 0.75)

    def test_a_spike_is_listed_and_is_no_phase(self):
        run = self.summary(native([10] * 40 + [45] + [10] * 40))
        self.assertEqual(
            (len(run["phases"]), run["spikes"]), (1, [{"start_s": 40, "end_s": 41, "value": 45e9, "usual": 10e9}])
        )

    def test_steady(self):
        text = native([1] * 5 + [50] * 10 + [2] * 5)
        self.warned(self.summary(text), "not-steady", "50.0 GB/s")
        self.means(self.summary(text, "--steady"), {"bandwidth": 50e9, "duration": 10})

    def test_crop_and_bin(self):
        text = native([10, 20, 30, 40], start="2026-03-02T23:59:58+09:00")
        for window in (
            ["--from", "1.5", "--to", "3000ms"],
            ["--from", "23:59:59.5", "--to", "00:00:01"],
            ["--from", "2026-03-02T14:59:59.5Z", "--to", "3"],
        ):
            self.means(self.summary(text, *window), {"bandwidth": 40e9 / 1.5, "duration": 1.5})
        binned = self.summary(text, "--bin", "2")["metrics"]["bandwidth"]
        self.assertEqual((binned["min"], binned["max"], binned["total"]), (15e9, 35e9, 100e9))
        self.refused("own step of 1.00 s", "summary", "log", "--bin", "100ms")
        self.refused("nothing lies between", "summary", "log", "--from", "9")

    def test_crops_that_may_not_do_what_was_meant(self):
        self.warned(self.summary(native([0.1] * 50 + [100] * 2 + [0.1] * 50), "--steady"), "no-steady-part", "under 5%")
        self.warned(self.summary(native([1, 2], start="2026-03-02T09:00:00Z"), "--from", "1:30"), "cropped", "7.5 h")
        self.write("time [s],cycles\n2,500\n", "totals")
        self.warned(self.json("summary", "log+totals", "--to", "1"), "cropped", "spread evenly")

    def test_one_sample_that_outweighs_the_rest(self):
        text = "time [s],memory.read [GB/s]\n" + "".join(f"{end},5\n" for end in (1, 2, 3, 4, 35, 36))
        self.warned(self.summary(text), "uneven-spacing", "31.0 s")

    def test_sampling_doubts(self):
        ends = [sum((1, 2, 5)[i % 3] for i in range(n + 1)) for n in range(90)]
        self.warned(
            self.summary("time [ms],memory.read [GB/s]\n" + "".join(f"{end},5\n" for end in ends)),
            "uneven-spacing",
            "1.00 to 5.00 ms",
        )
        self.warned(self.summary(SYNTHETIC / "fast-rows.csv"), "stair-steps", "every 10.0 ms")


class Merging(Case):
    def setUp(self):
        super().setUp()
        self.write(native([10] * 40 + [60] * 40, 0.25, "2026-03-02T09:00:00+09:00"), "memory")
        self.cores = perf_csv(
            [
                (t, count, "", event)
                for t in range(1, 16)
                for count, event in ((4000, "cycles"), (8000 if t <= 8 else 1000, "instructions"))
            ]
        )
        self.write("# started on Mon Mar  2 09:00:02 2026\n" + self.cores, "cores")

    def test_formulas_work_across_logs(self):
        for logs in (["memory+cores"], ["cores", "memory", "--merge"]):
            (run,) = self.json(
                "summary",
                *logs,
                "--tz",
                "Asia/Tokyo",
                "--from",
                "10",
                "--to",
                "17",
                "--metric",
                "ipc",
                "--metric",
                "per=bandwidth.read*time/instructions",
            )["runs"]
            self.means(run, {"ipc": 0.25, "per": 45e9 / 1000})
            self.warned(run, "start-offset", "known only to a second")

    def test_a_finer_log_that_misses_most_of_the_run(self):
        self.write(native([11] * 20, 0.1, "2026-03-02T09:00:00+09:00", cs=[5] * 20), "fine")
        (run,) = self.json("summary", "fine+memory")["runs"]
        self.means(run, {"bandwidth": 35e9})
        self.warned(self.json("runs", "fine+memory"), "two-sources", "longer log, memory")
        self.warned(
            self.json("explain", "switch_rate", "fine+memory"), "partial-log", "0.00 to 2.00 s, and the run 0.0 to 20"
        )

    def test_logs_that_were_not_recorded_together(self):
        self.refused("--tz", "summary", "memory+cores")
        self.warned(self.json("summary", "memory", "cores", "--merge"), "not-merged")
        self.warned(self.json("summary", "memory", "cores", "--tz", "Asia/Tokyo"), "overlapping-logs", "--merge")

    def test_start_gives_a_log_its_clock(self):
        self.write(self.cores, "cores")
        self.warned(self.json("summary", "memory+cores"), "assumed-start")
        (run,) = self.json("summary", "memory", "cores", "--merge", "--start", "cores=2026-03-02T00:00:10Z")["runs"]
        self.assertEqual(run["duration_s"], 25)

    def test_a_shared_signal_refines_the_offset_and_is_never_added(self):
        # perf really began 2.6 s after the other log, so it sees the rise at 7.4 s.
        rows = [
            (
                t / 2,
                f"{(10 * min(max(7.4 - t / 2 + 0.5, 0), 0.5) + 60 * min(max(t / 2 - 7.4, 0), 0.5)) * 5e8 / MIB:.2f}",
                "MiB",
                event,
            )
            for t in range(1, 31)
            for event in (READS, WRITES)
        ]
        self.write("# started on Mon Mar  2 00:00:02 2026\n" + perf_csv(rows), "perf")
        (run,) = self.json("summary", "perf+memory")["runs"]
        self.warned(run, "start-offset", "moved (59|60).* ms later")
        self.warned(run, "two-sources", "finer log, memory")
        self.means(run, {"bandwidth": 35e9})
