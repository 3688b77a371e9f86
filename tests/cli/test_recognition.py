"""Telling which tool wrote a file, and reading what its owner has trimmed."""

import random

from support import FIXTURES, Case, figures_of, native, perf_block, perf_csv

PROGRAM_TABLE = "stage,time [s],repeats\nload,1.5,20\n" + "solving\n" * 700
COUNTS = perf_block(["4,000,000,000      cycles", "1,000,000,000      instructions"], 2)


def fixture(name):
    return (FIXTURES / name).read_text()


def nodes(*rates):
    return "".join(
        f"|-- NODE 0 Mem Read (MB/s) : {rate:8.2f} --||-- NODE 1 Mem Read (MB/s) :   100.00 --|\n"
        "|-- NODE 0 Mem Write(MB/s) :    50.00 --||-- NODE 1 Mem Write(MB/s) :    50.00 --|\n"
        for rate in rates
    )


class Recognition(Case):
    def test_a_programs_table_yields_to_the_tool_after_it(self):
        for name in "likwid-boxes.txt", "pcm-memory-text.txt", "pcm-text.txt", "vtune-summary.txt":
            with self.subTest(name=name):
                clean = [figures_of(run) for run in self.runs_in(fixture(name))]
                text = PROGRAM_TABLE + fixture(name)
                self.assertEqual([figures_of(run) for run in self.runs_in(text)], clean)
                self.assertEqual([figures_of(run) for run in self.json("summary", "-", input=text)["runs"]], clean)

    def test_prose_is_no_heading(self):
        notes = "Mind the insn per cycle\n" + COUNTS + "It gains in insn per cycle\n- 1.75 insn per cycle - then\n"
        run = self.summary(notes, "--events")
        self.assertEqual(set(run["events"]), {"cycles", "instructions"})
        prose = 'Find " Core (SKT) | EXEC | IPC" first,\nthen "Instructions retired:", and TIME(ticks), too.\n'
        self.refused("no counter log", "summary", self.write(prose))

    def test_tables_with_a_row_per_core_are_one_sample_a_time(self):
        rows = "".join(f"2026-03-04 10:00:0{s},{core},0.5,900\n" for s in (1, 2) for core in (0, 1))
        run = self.summary("Time,Core,IPC,LLC[KB]\n" + rows)
        self.assertEqual((run["samples"], run["metrics"]["llc.occupancy"]["mean"]), (1, 1800 * 1024))
        run = self.summary("time,core,load,traffic [MB/s]\n" + rows, "--by", "device")
        self.assertEqual((run["samples"], run["metrics"]["traffic@1"]["mean"]), (2, 900e6))

    def test_two_tools_in_one_file_both_count(self):
        for text in nodes(800, 1800) + COUNTS, COUNTS + nodes(800, 1800):
            run = self.summary(text, "--interval", "1s")
            self.means(run, {"bandwidth": 1.5e9, "ipc": 0.25})
            self.warned(run, "several-tools", "same run")
        self.means(self.summary(text, "--input-format", "perf"), {"bandwidth": None, "ipc": 0.25})
        self.means(self.summary(text, "--input-format", "pcm-memory-text"), {"bandwidth": 1.5e9, "ipc": None})
        self.refused("choose from .*perf", "summary", "log", "--input-format", "sar")

    def test_runs_that_do_not_pair_stay_apart(self):
        runs = self.runs_in(nodes(800) + COUNTS + COUNTS.replace("4,000", "2,000"))
        self.assertEqual([run["sources"][0]["format"] for run in runs], ["pcm-memory-text", "perf", "perf"])

    def test_a_tool_that_measures_goes_before_one_that_does_not(self):
        run = self.summary(fixture("strace.txt") + COUNTS)
        self.means(run, {"ipc": 0.25})
        self.warned(run, "several-tools", "strace output, which is left out")

    def test_a_program_may_log_its_traffic_under_perf(self):
        self.means(self.summary(native([4, 8]) + COUNTS), {"bandwidth": 6e9, "ipc": 0.25})


class Trimmed(Case):
    def test_pcm_without_its_date_even_past_midnight(self):
        times = "23:59:59.000", "23:59:59.500", "00:00:00.000", "00:00:00.500"
        run = self.summary("Time,EXEC,READ,WRITE\n" + "".join(f"{time},0.4,3,1\n" for time in times))
        self.means(run, {"bandwidth": 8e9, "duration": 2})
        self.assertIsNone(run["start"])

    def test_pcm_memory_cut_down_to_some_lines(self):
        self.means(self.summary(nodes(800, 1800, 2800)), {"bandwidth": 2e9, "duration": 3})
        totals = "".join(f"|-- System Memory Throughput(MB/s): {rate}.00 --|\n" for rate in (1000, 3000))
        self.means(self.summary(totals), {"bandwidth": 2e9})
        self.warned(self.summary(nodes(800, 1800)[:-82]), "dropped-row")

    def test_a_prefix_on_every_line(self):
        prefixes = "0: ", "[1,0]<stderr>:", "web-1  | ", "> ", "Jun  1 10:00:00 ", "2026-03-04T10:00:01.12Z node7: "
        samples = perf_csv([(second, 10**9, "", "unc_m_cas_count.all") for second in range(1, 60)])
        for text in COUNTS, samples, *map(fixture, ("pcm-text.txt", "pcm-memory-text.txt", "likwid-boxes.txt")):
            clean = [run["metrics"] for run in self.runs_in(text)]
            for prefix in prefixes:
                with self.subTest(prefix=prefix, text=text[:80]):
                    runs = self.runs_in("".join(prefix + line for line in text.splitlines(True)))
                    self.assertEqual([run["metrics"] for run in runs], clean)

    def test_the_lines_of_other_ranks_are_not_mixed_in(self):
        lines = zip(nodes(800, 1800, 400).splitlines(True), nodes(5, 5, 5).splitlines(True))
        run = self.summary("".join(f"0: {own}1: {other}" for own, other in lines), "--interval", "1s")
        self.means(run, {"bandwidth": 1.2e9, "duration": 3})
        self.warned(run, "dropped-row", "only the lines that begin with '0:'")

    def test_a_label_of_the_programs_own_is_no_prefix(self):
        self.means(self.summary("Total: 12 cycles\nMean: 3 cycles\n" + COUNTS), {"ipc": 0.25})

    def test_output_that_is_glued_before_a_row(self):
        glued = nodes(800, 1800).replace("|-- NODE 0 Mem R", ".|-- NODE 0 Mem R")
        self.means(self.summary(glued), {"bandwidth": 1.5e9})
        text = fixture("pcm-text.txt")
        self.assertIn("\n SKT   0", text)
        self.assertEqual(
            self.summary(text.replace("\n SKT   0", "\nstep 5 SKT   0"))["metrics"], self.summary(text)["metrics"]
        )

    def test_pcm_memory_cut_down_to_its_sums_or_its_channels(self):
        sums = "|-- NODE 0 Memory (MB/s):  900.00 --||-- NODE 1 Memory (MB/s):  100.00 --|\n"
        channels = (
            "|-- Mem Ch  0: Reads (MB/s):  700.00 --||-- Mem Ch  0: Reads (MB/s):  60.00 --|\n"
            "|--            Writes(MB/s):  200.00 --||--            Writes(MB/s):  40.00 --|\n"
        )
        for text in sums, channels:
            run = self.summary(text * 3, "--interval", "1s")
            self.means(run, {"bandwidth": 1e9, "duration": 3})
        self.codes(run, "assumed-scope")

    def test_stream_with_a_stray_key(self):
        self.write("qFunction    Best Rate MB/s  Avg time\nCopy: 40000.0 1 1 1\n", "stream")
        self.near(self.summary(native([1]), "--peak", "stream")["peak"]["value"], 4e10)


class NothingIsDropped(Case):
    def test_a_pcm_heading_over_two_columns(self):
        sample = (
            " Core (SKT) | EXEC | IPC\n TOTAL  *  0.25  0.50\n"
            " Instructions retired: 8000 M ; Active cycles: 16 G ; Time (TSC): 2000 Mticks\n"
            "MEM (GB)->|  READ |  WRITE | PMM RD | PMM WR | CPU energy | {}\n SKT   0  3.00 1.00 6.00 2.00 90.00 {}\n"
        )
        for heading, cells in ("LLCRDMISSLAT (ns) UncFREQ (Ghz)", "120.00 2.00"), ("Unc(Ghz) COR IO |", "2.2 2.5"):
            run = self.summary(sample.format(heading, cells) * 2, "--interval", "1s")
            self.means(run, {"bandwidth": 4e9, "bandwidth.pmm": 8e9, "power.package": 90})

    def test_hbm_channels_that_wake_on_one_socket_and_sleep_on_the_other(self):
        socket = "Mem Read (MB/s),Mem Write (MB/s),Memory (MB/s),{}HBM Read (MB/s), HBM Write (MB/s), HBM (MB/s),"
        text = ",," + "SKT0," * 6 + "SKT1," * 8 + "System,System,System\n"
        text += "Date,Time," + socket.format("") + socket.format("EDC_Ch0Read,EDC_Ch0Write,") + "Read,Write,Memory\n"
        idle, busy = "8,2,10,0,0,0,", "8,2,10,400,100,400,100,500,"
        for second, cells in enumerate((idle + busy, busy + idle)):
            text += f"2026-06-01,10:00:0{second}.000,{cells}416,104,520\n"
        text += f"2026-06-01,10:00:02.000,{busy}{busy}816,204,1020\n"
        run = self.summary(text, "--by", "socket")
        self.means(run, {"bandwidth": 2e7, "bandwidth.hbm": 2e9 / 3, "bandwidth.hbm@socket0": 1e9 / 3})

    def test_metric_only_labels_with_units(self):
        labels = "widgets  x_rate", "per_instr  cpi", "MB/s  memory_bandwidth_total", "percent of slots  backend_bound"
        heading = "#           time " + "".join(f"{label:>20} " for label in labels) + "\n"
        rows = "".join(f"{second:16.9f}   7.0   2.0   9000.0   40.0\n" for second in (1, 2, 3))
        run = self.summary(heading + rows)
        self.means(run, {"ipc": 0.5, "bandwidth": 9e9, "backend_bound": 0.4, "duration": 3})
        self.warned(self.summary(heading + rows + "     4.000000000   2.0   9000.0   40.0\n"), "dropped-row")
        self.means(self.summary("time,DRAM_BW_Use,\n1.000000000,12.5,\n2.000000000,12.5,\n"), {"bandwidth": 12.5e9})

    def test_metric_only_columns_that_stand_alone(self):
        for label, cell, expected in (
            ("%  umc_data_bus_utilization", 80, {"bus_utilisation": 0.8}),
            ("%slots  backend_bound_by_memory", 40, {"memory_bound": 0.4}),
            ("tma_info_thread_ipc", 0.5, {"ipc": 0.5}),
            ("MiB  nps1_die_to_dram", 1024, {"bandwidth": 2**30}),
            ("per cycle  ipc,MPKI  ll_cache_read_mpki", "0.5,12", {"llc_mpki": 12}),
        ):
            self.means(self.summary(f" time,{label},\n1.000000000,{cell},\n2.000000000,{cell},\n"), expected)

    def test_a_peak_that_ends_within_a_number(self):
        log = self.write(native([30, 30]))
        self.refused("ends within a number", "summary", log, "--strict", "--peak", self.write("ALL Reads : 35176", "a"))
        self.call("summary", log, "--strict", "--peak", self.write("ALL Reads : 351762.1", "b"))

    def test_default_topdown_rows(self):
        row = "{0}.000000000,2000,,cycles,9,100.00,,\n{0}.000000000,,9,100.00,,,{1},%  tma_backend_bound\n"
        self.means(self.summary(row.format(1, 20.0) + row.format(2, 60.0), "--strict"), {"backend_bound": 0.4})

    def test_footers_clocks_and_separators(self):
        footer = "  0.25 seconds user\n  0.70 seconds sys | next\n"
        self.means(self.summary(perf_block(["900      cycles:u"]) + footer), {"cpu": 0.95})
        self.means(self.summary(perf_block(["900      cycles:u"]) + footer[:20]), {"cpu": None})
        self.means(self.summary(perf_block(["400.00 msec task-clock:u"]) + footer), {"cpu": 0.4})
        slashed = "812,50/msec/task-clock/9/100,00//\n2000//cpu/cycles//9/100,00//\n3000//instructions/9/100,00//\n"
        self.means(self.summary(slashed, "--interval", "1s"), {"cpu": 0.8125, "ipc": 1.5})
        clock = "9000.00,msec,task-clock,9,100.00,{},CPUs utilized\n"
        self.means(self.summary(clock.format("1.500")), {"duration": 6})
        self.means(self.summary(clock.format("0.002")), {"duration": None})

    def test_a_counter_without_a_value_makes_no_zero(self):
        text = "Event,Counter,Core 0\nPWR_DRAM_ENERGY,PWR3,-\nMetric,Core 0\nRuntime (RDTSC) [s],2\nEnergy [J],30\n"
        self.means(self.summary(text + "Energy DRAM [J],0\n"), {"power.package": 15, "power.dram": None})
        self.means(self.summary("events: Ir I2mr D2mr\nsummary: 0\ntotals: 2000 1 3\n"), {"llc_mpki": 2})

    def test_a_log_that_ends_within_a_number(self):
        vtune = "Elapsed Time: 2.0s\n  Retiring: 20.0% of Pipeline Slots\n  Memory Bound: 4"
        self.means(self.summary(vtune), {"memory_bound": None})
        for text in vtune, "events: Ir ILmr\nsummary: 2000 1", "Process,Hardware Event Count:INST_RETIRED.ANY\na,12":
            self.refused("within a number", "summary", self.write(text), "--strict")

    def test_a_log_that_ends_within_its_first_interval(self):
        self.codes(self.summary(perf_csv([(1.001, 5, "", "cycles")])), "one-interval")
        self.codes(self.summary(perf_csv([(0.731, 5, "", "cycles")])))

    def test_json_names_each_damaged_log(self):
        for run in 1, 2, 3:
            self.write(native([run, 2, 3]) + "4,oops,1\n5,1,1\n", f"logs/r{run}.csv")
        messages = [w["message"] for w in self.json("runs", "logs")["warnings"] if w["code"] == "bad-cell"]
        self.assertEqual([message.split(":")[0] for message in messages], [f"logs/r{run}.csv" for run in (1, 2, 3)])


def varied_log(seed):
    """Interval rows in one of perf's layouts, with what real logs have: gaps, shares, multiplexing, foreign text."""
    rng = random.Random(seed)
    separator, scopes = rng.choice([",", ";", None, None]), rng.choice([[""], ["CPU0", "CPU1"], ["S0 4", "S1 4"]])
    events = [("", "cycles"), ("", "instructions"), ("msec", "task-clock"), ("MiB", "uncore_imc/cas_count_read/")]
    group, lines = rng.choice(["", ","]) if separator is None else "", []
    for interval in range(1, 61):
        for scope in scopes:
            for unit, event in events:
                size = rng.choice([rng.randrange(1000), rng.randrange(10**8)])
                value = f"{size / 1000:{group}.2f}" if unit else f"{size:{group}}"
                value = "<not counted>" if rng.random() < 0.02 else value
                share = rng.choice([100, 100, rng.uniform(5, 99)])
                metric = rng.choice(
                    [None, ("0.50", "insn per cycle"), (f"{rng.uniform(0, 90):.1f}", "%  tma_memory_bound")]
                )
                metric = metric if event == "instructions" else None
                stamp = f"{interval / 10 + interval * 1e-5:16.9f}"
                if separator:
                    cells = [
                        stamp,
                        *scope.split(),
                        value,
                        unit,
                        event,
                        "100000000",
                        f"{share:.2f}",
                        *(metric or ("", "")),
                    ]
                    lines.append(separator.join(cells))
                else:
                    tail = ("#  " + " ".join(metric) if metric else "") + (f"  ({share:.2f}%)" if share < 100 else "")
                    lines.append(f"{stamp} {scope} {value:>18} {unit:4} {event:28} {tail}")
                if rng.random() < 0.02:
                    lines[-1:] = rng.choice([[], [lines[-1], "step 7 done"], ["done" + lines[-1]], [lines[-1][:-30]]])
    return lines


class FastPath(Case):
    def test_it_gives_what_the_general_parser_gives(self):
        for seed in range(60):
            with self.subTest(seed=seed):
                # Lines that end in a bare carriage return never take the fast path.
                slow, fast = (
                    self.call("export", self.write(end.join(varied_log(seed)) + end), "--as", "native").stdout
                    for end in ("\r", "\r\n" if seed % 5 == 0 else "\n")
                )
                self.assertGreater(slow.count("\n"), 60)
                self.assertEqual(fast, slow)
