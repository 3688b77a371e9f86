from datetime import datetime, timedelta

from support import FIXTURES, Case

NAMES = "Date,Time,EXEC,FREQ,L3MPI,READ,WRITE,INST,ACYC,TIME(ticks),C0res%,"
HEADING = "System," * 11 + "\n" + NAMES


def row(stamp, seconds=1.0):
    """12 GB/s and IPC 0.5, on 8 CPUs that are half busy and tick at 2.5 GHz."""
    amounts = ",".join(f"{rate * seconds:.2f}" for rate in (9, 3, 5000, 10000, 2500))
    return f"\n{stamp:%Y-%m-%d,%H:%M:%S}.{stamp.microsecond // 1000:03},0.25,0.50,0.01,{amounts},50.00,"


def log(lengths=(1,) * 8, start=datetime(2026, 3, 2, 9, 0, 0, 500000)):
    ends = [start + timedelta(seconds=sum(lengths[: i + 1])) for i in range(len(lengths))]
    return HEADING + "".join(row(end, length) for end, length in zip(ends, lengths))


class Csv(Case):
    def test_amounts_are_divided_by_ticks(self):
        run = self.summary(log([1, 2, 5, 1, 1, 2]))
        self.means(run, {"bandwidth": 12e9, "ipc": 0.5, "cpu": 4, "duration": 12})
        self.near(run["metrics"]["bandwidth"]["max"], 12e9)
        self.assertEqual(run["start"], "2026-03-02T09:00:00.500+00:00")
        self.codes(run)

    def test_a_line_between_the_rows_of_the_heading_loses_no_socket(self):
        labels = "System," * 11 + "Socket 0,Socket 0,Socket 1,Socket 1,\n"
        rows = [line + "6.00,2.00,3.00,1.00," for line in log().split("\n")[2:]]
        for between in ("", "Experiment 4\n", "Experiment 4" + "," * 15 + "\n", "Socket 0: 2 memory controllers\n"):
            with self.subTest(between=between):
                text = labels + between + NAMES + "READ,WRITE,READ,WRITE,\n" + "\n".join(rows)
                run = self.summary(text, "--by", "socket")
                self.means(run, {"bandwidth": 12e9, "bandwidth@socket0": 8e9, "bandwidth@socket1": 4e9})

    def test_as_people_save_it(self):
        clean = log()
        lines = clean.split("\n")
        forms = [
            clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            clean.replace(",", "\t"),
            clean.lower(),
            clean.replace(",", ";").replace(".", ","),
            "Experiment 4\n\n" + clean + "\n,,,,\n\n",
            clean.replace("2026-03-02", "02.03.2026"),
            clean.encode("utf-16"),
            clean.encode("utf-8-sig"),
            "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in lines),
            "\n".join(",".join(reversed(line.split(","))) for line in lines) + "\n",
            "\n".join(lines[1:]),
        ]
        for form in forms:
            with self.subTest(form=form[:200]):
                run = self.summary(form)
                self.means(run, {"bandwidth": 12e9, "duration": 8})
                self.assertEqual(run["start"], "2026-03-02T09:00:00.500+00:00")

    def test_an_ambiguous_date_is_not_guessed(self):
        run = self.summary(log().replace("2026-03-02", "02/03/2026"))
        self.assertEqual((run["start"], run["duration_s"]), (None, 8))
        self.warned(run, "unknown-date", "--start")

    def test_old_release_counts_in_powers_of_two_and_has_sparse_labels(self):
        path = FIXTURES / "pcm-two-sockets.csv"
        self.means(
            self.summary(path, "--by", "socket"),
            {
                "bandwidth": 4 * 2**30,
                "bandwidth@socket1": 2**30,
                "cpu": 1.5,
                "cpu@socket1": 0.5,
                "power.package": 50,
                "power.package@socket1": 20,
            },
        )
        self.means(self.summary(path, "--pcm-units", "decimal"), {"bandwidth": 4e9})

    def test_a_layout_that_fits_both_units_says_which_is_taken(self):
        text = "System;;;;;;\nDate;Time;EXEC;L3MPI;READ;WRITE;TIME(ticks);" + "".join(
            f"\n{{0}};10:00:0{i}.500;1;1;3;1;2.5e+03;" for i in range(5)
        )
        for date, unit in (("2016-01-07", 2**30), ("2018-01-07", 1e9)):
            run = self.summary(text.format(date))
            self.means(run, {"bandwidth": 4 * unit})
            self.warned(run, "assumed-unit", "--pcm-units")
        self.refused("--strict", "summary", "log", "--strict")

    def test_a_stamp_that_is_one_second_early(self):
        for slipped in ("09:00:01.003", "09:00:04.003", "09:00:08.003"):
            early = f"09:00:{int(slipped[6:8]) - 1:02}.003"
            run = self.summary(log(start=datetime(2026, 3, 2, 9, 0, 0, 3000)).replace(slipped, early))
            self.means(run, {"bandwidth": 12e9, "duration": 8})
            self.assertEqual(run["start"], "2026-03-02T09:00:00.003+00:00")

    def test_midnight_and_daylight_saving(self):
        self.means(self.summary(log(start=datetime(2025, 12, 31, 23, 59, 56, 500000))), {"duration": 8})
        autumn = log(start=datetime(2026, 10, 25, 2, 59, 56, 500000)).replace(",03:00:", ",02:00:")
        spring = log(start=datetime(2026, 3, 29, 1, 59, 56, 500000)).replace(",02:00:", ",03:00:")
        for text in (autumn, spring):
            self.means(self.summary(text, "--tz", "Europe/Berlin"), {"bandwidth": 12e9, "duration": 8})
            self.warned(self.summary(text), "clock-change", "--tz")
        self.codes(self.summary(spring, "--tz", "Europe/Berlin"))

    def test_a_cut_row_is_dropped(self):
        for cut in (3, 30, len(row(datetime.now())) - 12):
            run = self.summary(log()[:-cut])
            self.assertEqual(run["samples"], 7)
            self.warned(run, "dropped-row", "log:10:")

    def test_a_damaged_row_leaves_a_gap(self):
        lines = log().split("\n")
        for damaged in (lines[5][:40], lines[5].replace("10000.00", "1.76e+13"), lines[5][:40] + lines[5]):
            run = self.summary("\n".join(lines[:5] + [damaged] + lines[6:]))
            self.means(run, {"bandwidth": 12e9, "duration": 8})
            self.assertEqual(run["gaps"], [{"start_s": 3, "end_s": 4}])

    def test_odd_cells_and_glued_text_cost_no_traffic(self):
        run = self.summary(log().replace("0.25,0.50,0.01", "-1.00,-nan,inf", 1) + "DEBUG: caught signal, going on\n")
        self.assertEqual(run["samples"], 8)
        self.codes(run)

    def test_an_appended_run_sticks_to_the_last_row(self):
        runs = self.runs_in(log() + log([1, 1, 1], datetime(2026, 3, 2, 10)))
        self.assertEqual([run["samples"] for run in runs], [8, 3])

    def test_one_row_needs_a_tick_rate(self):
        self.assertIsNone(self.summary(log([4]))["duration_s"])
        self.means(self.summary(log([4]), "--tick-rate", "2.5GHz"), {"bandwidth": 12e9, "duration": 4})
        self.means(self.summary("Nominal core frequency: 2500000000 Hz\n" + log([4])), {"duration": 4})

    def test_joined_heading_rows_without_ticks(self):
        text = "System - Date,System - Time,System - READ,System - WRITE\n" + "".join(
            f"2026-03-02,09:00:{5 * i:02}.100,15.00,5.00\n" for i in range(4)
        )
        self.means(self.summary(text), {"bandwidth": 4e9, "duration": 20})

    def test_top_down_columns(self):
        text = "System," * 6 + "\nDate,Time,EXEC,IPC,Backend_Bound(%),Buffer_Cache_Memory_bound(%)\n"
        text += "".join(f"2026-03-02,09:00:0{i}.000,1,1.2,70,55\n" for i in range(3))
        self.means(self.summary(text), {"backend_bound": 0.7, "memory_bound": 0.55})

    def test_rounding_that_swamps_the_signal(self):
        self.warned(self.summary(log([0.004] * 100)), "coarse-rounding", "2.50 GB/s")

    def test_a_heading_without_stamps_is_named(self):
        self.refused("Time column", "summary", self.write("EXEC,READ,TIME(ticks)\n1,2,3\n"))

    def test_explain_tells_time_from_cycles(self):
        text = " ".join(self.call("explain", "bandwidth", self.write(log())).stdout.split())
        self.assertIn("7.2e+10 B / 8 s", text)
        self.assertRegex(text, r"TIME\(ticks\) is wall-clock time.*ACYC is not.*would make 32 s")


class Memory(Case):
    def test_cells_are_rates_and_channels_may_be_empty_or_left_out(self):
        run = self.summary(FIXTURES / "pcm-memory.csv", "--by", "channel")
        self.means(run, {"bandwidth": 800e6, "duration": 6, "bandwidth@socket0.channel1": 200e6})
        self.codes(run, "shifted-row", "scaled-total")

    def test_other_memories_are_kept_out_of_dram(self):
        self.means(
            self.summary(FIXTURES / "pcm-memory-text.txt", "--by", "channel"),
            {"bandwidth": 1350e6, "bandwidth.pmm": 50e6, "bandwidth@socket1.channel0": 150e6, "duration": 2},
        )

    def test_the_systems_dram_total_includes_hbm(self):
        text = ",,SKT0,SKT0,SKT0,SKT0,System,System,System,System,System\nDate,Time,Mem Read (MB/s),Mem Write (MB/s),"
        text += "HBM Read (MB/s),HBM Write (MB/s),DRAMRead,DRAMWrite,Read,Write,Memory\n"
        text += "".join(f"2026-03-02,09:00:0{i}.000,30,10,500,100,530,110,530,110,640\n" for i in range(3))
        self.means(self.summary(text), {"bandwidth": 40e6, "bandwidth.hbm": 600e6})
        run = self.summary(FIXTURES / "pcm-memory-hbm.txt", "--by", "channel")
        self.means(run, {"bandwidth": 40e6, "bandwidth.hbm": 600e6, "bandwidth@socket1.channel2": 40e6})

    def test_a_cxl_port_is_no_channel(self):
        rows = ["CXL Port Monitoring", ".mem    0  Reads (MB/s):  70.00", "   Writes(MB/s):  20.00"]
        text = (FIXTURES / "pcm-memory-text.txt").read_text()
        at = text.index("|--                 System Read")
        run = self.summary(text[:at] + "".join(f"|-- {row} --|\n" for row in rows) + text[at:], "--by", "channel")
        self.means(run, {"bandwidth": 1350e6, "bandwidth.cxl": 90e6, "bandwidth@socket0.channel1": 400e6})

    def test_text_without_times_assumes_a_second_and_says_so(self):
        text = (FIXTURES / "pcm-memory-text.txt").read_text().replace("Time elapsed", "") * 3
        self.warned(self.summary(text), "assumed-interval", "--interval")
        run = self.summary(text.replace("\n|", "\n \r|"), "--interval", "5")
        self.means(run, {"duration": 15, "bandwidth": 1350e6})
        self.codes(run)

    def test_whole_second_stamps_on_faster_rows(self):
        text = ";;System;System;System\nDate;Time;Read;Write;Memory\n" + "".join(
            f"2019-1-5;9:3:{i // 4};30.00;10.00;40.00\n" for i in range(41)
        )
        run = self.summary(text)
        self.means(run, {"bandwidth": 40e6, "duration": 41 / 4})
        self.warned(run, "assumed-interval")


class Text(Case):
    def test_suffixes_stand_apart_and_ticks_give_the_length(self):
        self.means(
            self.summary(FIXTURES / "pcm-text.txt", "--by", "socket"),
            {
                "bandwidth": 6e9,
                "bandwidth@socket1": 2e9,
                "ipc": 0.75,
                "llc_mpki": 20 / 4.5,
                "cpu": 1.5,
                "power.package": 50,
                "duration": 2,
            },
        )

    def test_layouts_of_other_releases(self):
        text = (FIXTURES / "pcm-text.txt").read_text()
        own_line = text.replace("; C0 (active,non-halted) core residency:", ";\n C0 (active,non-halted):")
        self.means(self.summary(own_line.replace("MEM (GB)->", "")), {"bandwidth": 6e9, "cpu": 1.5})
        energy = " SKT    0 package consumed 30.00 Joules\n SKT    1 package consumed 10.00 Joules\n"
        energy += " TOTAL:  40.00 Joules\n SKT    0 DIMMs consumed 8.00 Joules\n"
        self.means(self.summary(text[: text.index("MEM")] + energy), {"power.package": 20, "power.dram": 4})
