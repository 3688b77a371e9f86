from support import FIXTURES, MIB, READS, WRITES, Case, perf_block, perf_csv


def traffic(stamps, mebibytes=100):
    return [(stamp, f"{mebibytes:.2f}", "MiB", event) for stamp in stamps for event in (READS, WRITES)]


class Layouts(Case):
    def test_any_separator(self):
        for separator in (",", ";", "\t", "!", "|", " ", "::", ", "):
            with self.subTest(separator=separator):
                run = self.summary(perf_csv(traffic([1, 2, 3, 4]), separator))
                self.means(run, {"bandwidth": 200 * MIB, "duration": 4})
                self.codes(run)

    def test_layouts_of_every_age_agree(self):
        forms = [
            "{t},{v},,{e}",
            "{t},{v},,{e},5,100.00",
            "   {t},{v},,{e},5,100.00,,,,",
            "  {t}   {v}      {e}   ",
            '{{"interval" : {t}, "counter-value" : "{v}.000000", "unit" : "", "event" : "{e}"}}',
            '"{t}","{v}","","{e}","5","100"',
        ]
        for form in forms:
            with self.subTest(form=form):
                text = "".join(
                    form.format(t=f"{t}.000000000", v=v, e=e) + "\n"
                    for t in (1, 2)
                    for v, e in ((4000, "cycles"), (1000 * t, "instructions"))
                )
                self.means(self.summary(text), {"ipc": 3000 / 8000, "duration": 2})

    def test_locales_in_text(self):
        for clock, count, elapsed in (
            ("1,500.00", "40,817", "2.000000000"),
            ("1.500,00", "40.817", "2,000000000"),
            ("1\u202f500,00", "40\u202f817", "2,000000000"),
            ("1\u2019500.00", "40\u2019817", "2.000000000"),
        ):
            text = perf_block([f"{clock} msec task-clock", f"{count}      page-faults"], 2)
            run = self.summary(text.replace("2.000000000", elapsed), "--events")
            self.means(run, {"cpu": 0.75})
            self.assertEqual(run["events"]["page-faults"]["total"], 40817)

    def test_decimal_comma_adds_fields(self):
        rows = "{0}.000000000,250,50,msec,task-clock,7,100,00,0,CPUs utilized\n{0}.000000000,S0,2,31,,cs,7,100,00,,\n"
        run = self.summary("".join(rows.format(t) for t in (1, 2, 3)), "--events")
        self.assertEqual((run["events"]["task-clock"]["total"], run["events"]["cs"]["total"]), (751.5, 93))
        repeated = self.summary(
            "180,77,msec,task-clock,1,21%,7,100,00,1,CPUs utilized\n"
            "200000000,ns,duration_time,1,05%,7,100,00,1,G/sec\n"
        )
        self.means(repeated, {"cpu": 180.77 / 200})
        self.warned(repeated, "perf-repeat", "6.3")

    def test_commas_in_an_event_name(self):
        rows = [
            (t, 1000, "", f"uncore_imc_{c}/umask={mask},event=4/")
            for t in (1, 2, 3)
            for c in (0, 1)
            for mask in ("0x03", "0xC")
        ]
        self.means(self.summary(perf_csv(rows)), {"bandwidth.read": 128000, "bandwidth": 256000})

    def test_scope_prefixes(self):
        for first, second, level, name in (
            ("CPU0", "CPU1", "core", "core1"),
            ("S0,8", "S1,8", "socket", "socket1"),
            ("S0-D0-C0,2", "S1-D0-C3,2", "core", "socket1.core3"),
            ("S0-D0,4", "S1-D0,4", "socket", "socket1"),
            ("S0-D0-L3-ID0,4", "S1-D0-L3-ID1,4", "socket", "socket1"),
            ("a-1", "my app-22", "process", "my app-22"),
        ):
            csv = "".join(
                f"1.000000000,{scope},{value},,{event},9,100.00,,\n"
                for scope, count in ((first, 100), (second, 500))
                for value, event in ((1000, "cycles"), (count, "instructions"))
            )
            for text in (csv, csv.replace(",9,100.00,,", "").replace(",", "    ")):
                with self.subTest(text=text):
                    self.means(self.summary(text, "--by", level), {"ipc": 0.3, "ipc@" + name: 0.5})

    def test_a_sockets_counter_under_one_cpu(self):
        text = "".join(f"1.000000000,CPU{cpu},{mib},MiB,{READS},9,100.00,,\n" for cpu, mib in ((0, 1), (16, 3)))
        self.means(self.summary(text, "--by", "socket"), {"bandwidth.read": 4 * MIB, "bandwidth.read@socket1": 3 * MIB})

    def test_a_sockets_counter_under_one_node(self):
        rows = ((0, "1.00"), (1, "<not counted>"), (2, "3.00"))
        text = "".join(f"1.000000000,N{node},1,{mib},MiB,{READS},9,100.00,,\n" for node, mib in rows)
        run = self.summary(text, "--by", "socket")
        self.means(run, {"bandwidth.read": 4 * MIB, "bandwidth.read@socket1": 3 * MIB})
        self.codes(run, "one-interval")

    def test_cgroups(self):
        rows = [
            f"{n}      {event}    {group}"
            for group in ("web/a", "db")
            for n, event in ((1000, "cycles"), (len(group) * 100, "instructions"))
        ]
        run = self.summary(perf_block(rows, subject="'system wide'"), "--by", "process")
        self.means(run, {"ipc": 0.35, "ipc@web/a": 0.5, "ipc@db": 0.2})

    def test_invalid_json_and_threads_that_come_and_go(self):
        run = self.summary(FIXTURES / "perf-threads.jsonl", "--by", "process")
        self.means(run, {"cpu": 0.5, 'cpu@my "worker", a-41': 0.25, "cpu@io-42": 0.25})

    def test_metric_only(self):
        run = self.summary(FIXTURES / "perf-metric-only.txt", "--by", "socket")
        self.means(run, {"bandwidth.read": 4e9, "memory_bound@socket0": 0.4, "ipc@socket1": 1.5})
        for text in (
            "time,insn per cycle,GHz,\n1.000000000,0.50,3.1,\n2.000000000,1.50,3.1,\n",
            '{"interval" : 1.0, "insn per cycle" : "0.50"}{"interval" : 2.0, "insn per cycle" : "1.50"}\n',
        ):
            run = self.summary(text)
            self.means(run, {"ipc": 1, "duration": 2})
            self.warned(run, "mean-of-ratios")

    def test_metric_only_has_a_column_per_controller(self):
        rows = ["MB/s  memory_bandwidth_total " * 3, "CPU0   10.0   0.0   20.0", "CPU8   1.0   2.0   3.0"]
        self.means(self.summary(perf_block(rows, subject="'system wide'")), {"bandwidth": 36e6})

    def test_top_down_shares_printed_without_counts(self):
        rows = [
            "9,000      cycles",
            "  TopdownL1      #     61.5 %  tma_backend_bound",
            "        #     8.5 %  tma_frontend_bound    (50.00%)",
        ]
        self.means(self.summary(perf_block(rows)), {"backend_bound": 0.615, "frontend_bound": 0.085})

    def test_shares_as_each_vendor_labels_them(self):
        for label in ("40.0 %  backend_bound", "40.0 percent of slots  backend_bound", "0.40 Backend_Bound"):
            self.means(self.summary(perf_block([f"9,000      cycles   #   {label}"])), {"backend_bound": 0.4})
        rows = ["9,000      cycles   #  35.0 %slots  backend_bound_by_memory", "  #  -0.1 %  tma_frontend_bound"]
        self.means(self.summary(perf_block(rows)), {"memory_bound": 0.35, "frontend_bound": 0})

    def test_a_share_without_a_value_is_no_heading(self):
        rows = ["9,000      cycles", "      #      nan %  tma_retiring", "4,500      instructions"]
        self.means(self.summary(perf_block(rows, 2)), {"ipc": 0.5, "duration": 2})

    def test_digits_grouped_by_plain_blanks(self):
        rows = ["CPU0     4 000 000      cycles", "CPU0       1 000      instructions"]
        self.means(self.summary(perf_block(rows)), {"ipc": 1 / 4000})
        self.means(self.summary(perf_block(["1 500,00 msec task-clock"])), {"cpu": 1.5})
        rows = ["S0     8 400,000,000,000,000      cycles", "S0     8 200,000,000,000,000      instructions"]
        self.means(self.summary(perf_block(rows, 1000)), {"ipc": 0.5})

    def test_an_excerpt_without_its_title(self):
        text = "   500.000000  task-clock-msecs\n   3,000  l2_rqsts.miss\n\n   2.000000000  seconds time elapsed\n"
        run = self.summary(text, "--events")
        self.means(run, {"cpu": 0.25})
        self.assertEqual(run["events"]["l2_rqsts.miss"]["total"], 3000)

    def test_old_and_odd_text(self):
        rows = [
            "500.000000      task-clock (msec)",
            "2000 cycles    [83.33%]",
            "10.00 Joules",
            "power/energy-pkg/",
            "1,000      instructions   # \033[32m0.50\033[0m  insn per cycle",
        ]
        self.means(self.summary(perf_block(rows, 2)), {"cpu": 0.25, "ipc": 0.5, "power.package": 5})
        self.means(self.summary(perf_block(["3,000,000,000      task-clock:u"], 2)), {"cpu": 1.5})


class Time(Case):
    def test_each_interval_has_its_own_length(self):
        run = self.summary(perf_csv(traffic([1, 2, 3]) + traffic([3.25], 25)))
        self.near(run["metrics"]["bandwidth"]["min"], 200 * MIB)
        self.assertEqual(run["interval_s"], {"min": 0.25, "p50": 1, "max": 1})

    def test_a_delay_is_not_counted_time(self):
        run = self.summary(perf_csv(traffic([6, 7, 8, 9])))
        self.means(run, {"bandwidth": 200 * MIB, "duration": 4})
        self.codes(run, "late-start")

    def test_one_interval_from_the_middle_of_a_run(self):
        run = self.summary("300.000000000,CPU0,1000,,uncore_imc/cas_count_read/,500000000,100.00,,\n")
        self.means(run, {"bandwidth.read": 128000})
        self.warned(run, "late-start")

    def test_lost_intervals_are_a_gap(self):
        run = self.summary(perf_csv(traffic([1, 2, 3, 6, 7, 8])))
        self.means(run, {"bandwidth": 200 * MIB, "duration": 8})
        self.assertEqual(run["gaps"], [{"start_s": 3, "end_s": 5}])

    def test_totals_without_a_time_have_no_rates(self):
        text = f"100.00,MiB,{READS},5,100.00,,\n"
        run = self.summary(text)
        self.assertEqual((run["duration_s"], run["metrics"]), (None, {}))
        self.means(self.summary(text, "--interval", "2"), {"bandwidth.read": 50 * MIB})

    def test_a_closing_summary_is_neither_added_nor_a_run(self):
        csv, text = (
            perf_csv([(1, 10, "", "faults"), (2, 30, "", "faults")]),
            "     1.000000000   10      faults\n     2.000000000   30      faults\n",
        )
        for log in (
            csv + "summary,40,,faults,5,100.00,,\n",
            csv + "40,,faults,5,100.00,,\n",
            text + perf_block(["40      faults"], 2),
            text + "    40      faults\n",
        ):
            self.assertEqual(self.summary(log, "--events")["events"]["faults"]["total"], 40)
        self.assertEqual(len(self.runs_in(text + perf_block(["900      faults"], 7))), 2)

    def test_several_runs_in_one_file(self):
        header = "# started on Mon Mar  2 09:00:0{} 2026\n\n"
        runs = self.runs_in(header.format(0) + header.format(5) + perf_csv(traffic([1, 2]) + traffic([1, 2, 3], 50)))
        self.assertEqual(
            [(run["name"], run["samples"], run["start"]) for run in runs],
            [("log#1", 2, "2026-03-02T09:00:05+00:00"), ("log#2", 3, None)],
        )
        totals = "{},,cycles,5,100.00,,\n100,,instructions,5,100.00,,\n"
        for joint in ("", "\n"):
            runs = self.runs_in(totals.format(200) + joint + totals.format(400))
            self.assertEqual([run["metrics"]["ipc"]["mean"] for run in runs], [0.5, 0.25])


class Values(Case):
    def test_multiplexed_counts_are_not_scaled_again(self):
        run = self.summary(perf_csv(traffic([1, 2, 3])).replace("100.00,,", "33.00,,"))
        self.means(run, {"bandwidth": 200 * MIB})
        self.warned(run, "multiplexed", "33%")

    def test_missing_is_not_zero_but_sleep_is(self):
        text = "1.000000000,500.00,msec,task-clock,5,100.00,,\n2.000000000,<not counted>,msec,task-clock,0,{},,\n"
        self.means(self.summary(text.format("100.00")), {"cpu": 0.25})
        self.means(self.summary(text.format("0.00")), {"cpu": 0.5})

    def test_an_event_printed_twice_counts_once(self):
        rows = [(t, 1000, "", "umc_cas_cmd.all") for t in (1, 1, 2, 2)]
        self.means(self.summary(perf_csv(rows)), {"bandwidth": 64000})

    def test_hybrid_rows_are_weighted_for_a_process_and_added_for_the_system(self):
        rows = [
            "4,000  cpu_core/cycles/  (75.00%)",
            "2,000  cpu_atom/cycles/  (25.00%)",
            "8,000  cpu_core/instructions/  (75.00%)",
            "1,000  cpu_atom/instructions/  (25.00%)",
        ]
        self.means(self.summary(perf_block(rows)), {"ipc": (6000 + 250) / (3000 + 500)})
        self.means(self.summary(perf_block(rows, subject="'system wide'")), {"ipc": 9000 / 6000})

    def test_modifiers_are_paired(self):
        rows = ["1,000      cycles:u", "500      instructions:u", "9,000      instructions"]
        self.means(self.summary(perf_block(rows)), {"ipc": 0.5})
        self.warned(self.summary(perf_block(rows[::2])), "mixed-privilege")

    def test_a_system_wide_clock_is_not_cpus_busy(self):
        self.means(self.summary(perf_block(["8,000.00 msec cpu-clock"], subject="'system wide'")), {"cpu": None})
        self.means(self.summary(perf_csv([(t, "8001.00", "msec", "cpu-clock") for t in (1, 2, 3)])), {"cpu": None})

    def test_impossible_values_are_gaps(self):
        run = self.summary(perf_csv(traffic([1]) + traffic([2], 2**44) + traffic([3])))
        self.means(run, {"bandwidth": 200 * MIB})
        self.warned(run, "impossible-value", "sample 2")


class ForeignText(Case):
    ROW = "     {}.000000000          1,000      unc_m_cas_count.all\n"

    def test_whole_lines_are_passed_over(self):
        run = self.summary(
            "1000 iterations\n" + self.ROW.format(1) + "step 3,4,5\n0.123456789 s\n" + self.ROW.format(2)
        )
        self.means(run, {"bandwidth": 64000, "duration": 2})
        self.codes(run)

    def test_text_glued_in_front_is_cut_off(self):
        self.assertEqual(self.summary(self.ROW.format(1) + "working..." + self.ROW.format(2))["samples"], 2)

    def test_text_inside_a_row_leaves_a_gap(self):
        for intruder in ("Resize required: pool exhausted\n", "Done\n"):
            broken = self.ROW.format(4).replace("unc_m", intruder + "unc_m")
            run = self.summary("".join(broken if t == 4 else self.ROW.format(t) for t in range(1, 7)), "--events")
            self.means(run, {"bandwidth": 64000, "duration": 6})
            self.assertEqual((run["samples"], list(run["events"])), (5, ["unc_m_cas_count.all"]))
            self.warned(run, "dropped-row", "log:4:")

    def test_a_damaged_first_row_is_reported(self):
        for damage in ("NaN,MiB", "100.00,MiB."):
            self.warned(self.summary(perf_csv(traffic([1, 2, 3])).replace("100.00,MiB", damage, 1)), "dropped-row")

    def test_line_numbers_hold_far_into_a_large_log(self):
        rows = perf_csv(traffic(range(1, 60001))).splitlines(keepends=True)
        rows[110000] = rows[110000].replace("100.00,MiB", "1x0,MiB")
        run = self.summary("".join(rows))
        self.near(run["metrics"]["bandwidth"]["total"], 60000 * 200 * MIB)
        self.warned(run, "dropped-row", "log:110001:")
