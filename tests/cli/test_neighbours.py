import re

from support import FIXTURES, SYNTHETIC, Case, native


class Likwid(Case):
    def test_timeline_adds_traffic_over_cpus_and_keeps_ipc_a_ratio_of_sums(self):
        # Per second, CPU 0 runs 2e9 cycles at CPI 2, and CPU 1 runs 1e9 at CPI 0.5.
        self.means(self.summary(FIXTURES / "likwid-timeline.txt"), {"bandwidth": 6e9, "ipc": 1, "duration": 4})

    def test_rows_without_their_heading(self):
        self.refused("# GID", "summary", self.write("1 2 1 0.5 0.5 3000.0\n"))

    def test_zeros_after_a_wrapped_counter_are_missing(self):
        text = "# GID|MetricsCount|CpuCount|Total runtime [s]|CPI|Memory bandwidth [MBytes/s]\n" + "".join(
            f"1 2 1 {i + 1}.0 1.0 {rate}\n" for i, rate in enumerate([50, 70, 7e10, 0, 0])
        )
        self.means(self.summary(text), {"bandwidth": 60e6})

    def test_regions_stay_apart_and_cache_traffic_is_not_dram(self):
        pack, solve = self.runs_in(FIXTURES / "likwid-regions.csv")
        self.means(pack, {"bandwidth": 5e9, "ipc": 2, "duration": 2})
        self.means(solve, {"bandwidth": None, "ipc": 0.5, "duration": 4})
        self.assertEqual(solve["label"], "region solve, group L3")

    def test_boxed_tables(self):
        self.means(self.summary(FIXTURES / "likwid-boxes.txt"), {"bandwidth": 8e9, "ipc": 1.5, "power.package": 50})

    CUSTOM = (
        "Group 1: Custom\n| Event | Counter | HWThread 0 | HWThread 1 | HWThread 8 |\n"
        "| CAS_COUNT_RD | MBOX0C0 | 100 | 0 | 10 |\n| CAS_COUNT_RD | MBOX1C0 | 200 | 0 | 20 |\n"
        "| INSTR_RETIRED_ANY | FIXC0 | 1 | 2 | 3 |\n| INSTR_RETIRED_ANY | PMC0 | 1 | 2 | 3 |\n"
    )

    def test_an_event_adds_up_over_boxes_but_not_over_a_cores_counters(self):
        run = self.summary(self.CUSTOM, "--interval", "2", "--by", "socket", "--events")
        self.means(run, {"bandwidth.read": 330 * 32, "bandwidth.read@socket1": 30 * 32})
        self.assertEqual(run["events"]["INSTR_RETIRED_ANY"]["total"], 6)

    def test_threads_of_unequal_runtime(self):
        run = self.summary(self.CUSTOM + "| Runtime (RDTSC) [s] | TSC | 1.0 | 4.0 | 1.0 |\n")
        self.warned(run, "counter-meaning", "only while one of its threads")

    def group(self, name, *labels):
        rows = "".join(f"| {label} | 20 |\n" for label in labels)
        return self.summary(
            f"Group 1: {name}\n| Event | Counter | HWThread 0 |\n| INSTR_RETIRED_ANY | FIXC0 | 5 |\n"
            f"| Metric | HWThread 0 |\n| Runtime (RDTSC) [s] | 1.0 |\n{rows}"
        )

    def test_each_architecture_has_its_own_words(self):
        for read, write, metric in (
            ("Memory load", "Memory evict", "bandwidth"),
            ("Memory read", "Memory writeback", "bandwidth"),
            ("DDR Memory read", "DDR Memory writeback", "bandwidth"),
            ("PMM read", "PMM write", "bandwidth.pmm"),
            ("HBM read", "HBM write", "bandwidth.hbm"),
        ):
            self.means(
                self.group("MEM", f"{read} bandwidth [MBytes/s]", f"{write} bandwidth [MBytes/s]"), {metric: 40e6}
            )
        self.means(self.group("TMA", "Front End [%]", "Back End [%]"), {"frontend_bound": 0.2, "backend_bound": 0.2})

    def test_memory_is_not_always_all_of_dram(self):
        labels = [f"Memory {kind}bandwidth [MBytes/s]" for kind in ("read ", "writeback ", "")]
        self.means(self.group("HBM", *labels), {"bandwidth": None, "bandwidth.hbm": 40e6})
        run = self.group("NUMA", "Memory bandwidth [MByte/s]")
        self.means(run, {"bandwidth": None})
        self.warned(run, "unused-counter", "group MEM")
        self.warned(self.group("MEM1", "Memory bandwidth (channels 0-3) [MBytes/s]"), "some-channels")

    def test_a_region_is_picked_by_name(self):
        log = FIXTURES / "likwid-regions.csv"
        self.means(self.json("summary", f"{log}#solve")["runs"][0], {"duration": 4})
        self.refused("no run #sol;", "summary", f"{log}#sol")


class Uprof(Case):
    def test_stamps_go_before_the_preamble(self):
        text = "AMDuProfPcm Report\nSample interval (ms):,1000\n,System (Aggregated),\nTimestamp,Total Mem Bw (GB/s),\n"
        rows = "".join(f"{stamp}:100,5,\n" for stamp in ("23:59:57", "23:59:59", "00:00:01"))
        self.means(self.summary(text + rows), {"duration": 6})

    def test_time_series(self):
        run = self.summary(FIXTURES / "uprof-series.csv", "--by", "socket")
        self.means(run, {"bandwidth": 30e9, "bandwidth@socket1": 4e9, "ipc": (6000 + 400) / 4000, "duration": 1})
        self.assertEqual(run["start"], "2026-03-02T09:00:00.250+00:00")

    def test_cumulative_has_rates_but_no_length(self):
        run = self.summary(FIXTURES / "uprof-cumulative.csv")
        self.means(run, {"bandwidth": 12.5e9, "ipc": 1.5, "duration": None})
        self.assertIsNone(run["metrics"]["bandwidth"]["total"])


class Vtune(Case):
    def test_text_summary(self):
        run = self.summary(FIXTURES / "vtune-summary.txt")
        self.means(run, {"memory_bound": 0.45, "ipc": 0.5, "bandwidth": 32e9, "utilisation": 0.8, "duration": 8})
        self.assertEqual(run["start"], "2026-02-03T10:00:00+00:00")

    def test_the_report_follows_the_progress_line(self):
        text = "vtune: Executing actions 75 % Generating a report        Elapsed Time: 4.000s\n    CPU Time: 6.000s\n"
        self.means(self.summary(text), {"duration": 4, "cpu": 1.5})

    def test_platform_facts_may_come_first(self):
        text = "Collection and Platform Info\nUser Name: a\nSummary\nElapsed Time: 4.0\nCPU Time: 6.0\n"
        self.means(self.summary(text), {"cpu": 1.5})

    def test_one_full_package(self):
        text = "Hierarchy Level,Metric Name,Metric Value\n0,Elapsed Time,10\n"
        text += '0,"DRAM, GB/sec",200,110,95,0\n0,"DRAM Single-Package, GB/sec",100,98,92,95\n'
        self.warned(self.summary(text), "counter-meaning", "92.0%")

    def test_csv_summary(self):
        for separator in ",\t":
            run = self.summary((FIXTURES / "vtune-summary.csv").read_text().replace(",", separator))
            self.means(run, {"memory_bound": 0.12, "cpu": 2, "bandwidth": None})

    def test_timeline(self):
        run = self.summary(FIXTURES / "vtune-timeline.csv")
        self.means(run, {"bandwidth": (8 * 0.5 + 16 * 1.5) / 2 * 1e9})
        self.warned(run, "assumed-unit", "unverified")

    def test_columns_in_thousands_and_millions(self):
        text = (
            "Function,Hardware Event Count:INST_RETIRED.ANY (M),Hardware Event Count:CPU_CLK_UNHALTED.THREAD (K)\n"
            "solve,3,2000\nload,1,6000\n"
        )
        self.means(self.summary(text), {"ipc": 4e6 / 8e6})

    def test_each_figure_names_its_scope(self):
        metrics = self.summary(SYNTHETIC / "hw-events.csv", "--by", "process")["metrics"]
        self.assertEqual(
            [(metrics[name]["scope"], metrics[name]["mean"]) for name in ("bus_utilisation", "bus_utilisation@render")],
            [("all listed", 0.9), ("render", 0.55)],
        )


class Saved(Case):
    def assert_reads_alike(self, name, change):
        text = (FIXTURES / name).read_text()
        self.assertNotEqual(change(text), text)
        clean, saved = ([(run["start"], run["metrics"]) for run in self.runs_in(log)] for log in (text, change(text)))
        self.assertEqual(saved, clean, name)

    def test_quoted_cells(self):
        for name in ("uprof-series.csv", "uprof-cumulative.csv", "likwid-regions.csv", "vtune-summary.csv"):
            self.assert_reads_alike(name, lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text))

    def test_pasted_from_a_page(self):
        for name in ("likwid-boxes.txt", "likwid-timeline.txt", "uprof-series.csv", "vtune-summary.txt"):
            self.assert_reads_alike(name, lambda text: re.sub(r"(?<!\d) ", "\u00a0", text))

    def test_decimal_commas(self):
        text = "AMDuProfPcm Report\nMetric;System (Aggregated)\nTotal Mem Bw (GB/s);12,5\nIPC (Sys + User);1,234\n"
        run = self.summary(text)
        self.means(run, {"bandwidth": 12.5e9, "ipc": None})
        self.warned(run, "bad-cell", "decimal mark")


class Blind(Case):
    def test_logs_that_cannot_show_memory_pressure_say_so(self):
        for name, reason in (
            ("perfmon.csv", "capacity"),
            ("callgrind.out", "simulated"),
            ("strace.txt", "no evidence"),
        ):
            verdict = self.summary(FIXTURES / name)["verdict"]
            self.assertEqual(verdict["kind"], "unknown")
            self.assertIn(reason, " ".join(verdict["evidence"]))
            self.assertIn("bwlens record", " ".join(verdict["next"]))
            self.call("export", FIXTURES / name, "--as", "native", "-o", "copy")
            self.assertEqual(self.summary(self.folder / "copy")["verdict"], verdict)

    def test_callgrind_follows_its_own_order_and_is_called_simulated(self):
        run = self.summary(FIXTURES / "callgrind.out", "--events")
        self.assertEqual([run["events"][name]["total"] for name in ("Ir", "DLmr", "DLmw")], [50000, 90, 0])
        self.assertEqual((run["metrics"]["llc_mpki"]["mean"], run["metrics"]["llc_mpki"]["scope"]), (2, "simulated"))
        self.codes(run, "simulated")

    def test_the_summary_that_valgrind_prints(self):
        text = (FIXTURES / "valgrind.txt").read_text()
        run = self.summary(text, "--events")
        self.means(run, {"llc_mpki": (100 + 1200 + 700) / 2000})
        self.assertEqual(run["events"]["Dw"]["total"], 200_000)
        self.codes(run, "simulated")
        self.means(self.summary(text[: text.index("==71== LLd")]), {"llc_mpki": None})
        self.assertEqual(len(self.runs_in(text + text.replace("==71", "==72"))), 2)

    def test_perfmon_merges_by_its_own_zone(self):
        other = self.write(native([4] * 5, start="2026-03-02T09:00:00Z"))
        busy = "Processor(_Total)\\% Processor Time"
        (run,) = self.json(
            "summary",
            FIXTURES / "perfmon.csv",
            other,
            "--merge",
            "--from",
            "3",
            "--to",
            "4",
            "--metric",
            busy,
            "--metric",
            "bandwidth",
        )["runs"]
        self.means(run, {busy: 0.4, "bandwidth": 4e9})
