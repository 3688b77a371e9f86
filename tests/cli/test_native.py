from support import EXAMPLES, FIXTURES, Case, native


class Reading(Case):
    def test_rates_are_weighted_by_time(self):
        run = self.summary("time [s],memory.read [GB/s],memory.write [GB/s]\n1,10,2\n4,3,1\n")
        self.means(run, {"bandwidth": (12 + 3 * 4) / 4 * 1e9})
        self.assertEqual([run["metrics"]["bandwidth"][key] for key in ("p50", "p95", "total")], [4e9, 12e9, 24e9])
        self.codes(run)

    def test_spellings_of_one_table(self):
        for text in (
            "time [ms],memory.read [MB]\n500,1.5\n1000,2.5\n",
            "Time (ms);MEMORY.READ (mb)\r\n500;1,5\r\n1000;2,5\r\n",
            "time\u00a0[ms],memory.read\u00a0[MB]\n500,1.5\n1000,2.5\n",
            "My run\n\nmemory.read [kB]\ttime [us]\n1500\t5e5\n\n2500\t1e6\n",
            "time [s],memory.read [B]\ns,B\n0.5,1500000\n1,2500000\n",
            "# start: 2026-03-02T09:00:00Z\ntime,memory.read [MB]\n"
            "2026-03-02T10:00:00.5+01:00,1.5\n2026-03-02T09:00:01Z,2.5\n",
        ):
            with self.subTest(text=text):
                run = self.summary(text)
                self.means(run, {"bandwidth.read": 4e6, "duration": 1, "bandwidth": None})
                self.codes(run)

    def test_a_later_table_whose_heading_is_damaged_is_not_lost_in_silence(self):
        log = self.write(native([1]) + "# run: second\ntmie [s],memory.read [GB]\n1,5\n")
        self.assertIn("its table has no heading", self.call("summary", log).stderr)

    def test_the_whole_is_used_and_never_added_to_its_parts(self):
        text = "time [s],memory.read [B],memory.read@socket0 [B],memory.read@socket0.channel1 [B]\n1,100,60,7\n"
        self.means(self.summary(text, "--by", "socket"), {"bandwidth.read": 100, "bandwidth.read@socket0": 60})

    def test_a_socket_may_be_given_by_its_parts(self):
        heading = "time [s],memory.read@socket0 [B],memory.read@socket0.channel0 [B],memory.read@socket1.channel0 [B]"
        run = self.summary(heading + "\n1,10,4,7\n", "--events")
        self.means(run, {"bandwidth.read": 17})
        self.assertEqual(run["events"]["memory.read"]["total"], 17)

    def test_an_interval_longer_than_the_first_time(self):
        self.means(self.summary("time [ms],memory.read [B]\n500,1\n501,1\n", "--interval", "1"), {"duration": 0.501})

    def test_an_empty_cell_is_missing(self):
        run = self.summary("time [s],memory.read [B],memory.write [B]\n1,8,2\n2,900,\n3,8,2\n")
        self.means(run, {"bandwidth": 10, "bandwidth.read": 916 / 3})

    def test_a_lost_row_does_not_lengthen_the_next(self):
        for damage in ("#DIV/0!,10", '3,"10', "3", "3,1,0"):
            run = self.summary(f"time [s],memory.read [B]\n1,10\n2,10\n{damage}\n4,10\n")
            self.means(run, {"bandwidth.read": 10, "duration": 4})
            self.warned(run, "dropped-row", "log:4:")

    def test_a_cut_number_is_dropped(self):
        self.means(self.summary("time [s],memory.read [B]\n1,5000\n2,50"), {"bandwidth.read": 5000})

    def test_guesses_are_said(self):
        self.warned(self.summary("time [s],memory.read\n1,5\n"), "assumed-unit", "no unit")
        self.warned(self.summary("time,memory.read [B]\n1,5\n"), "assumed-unit", "seconds")
        self.warned(self.summary("time [s],memory.read [Gb/s]\n1,5\n"), "unused-counter", "Gb/s")
        self.warned(self.summary("time [s];memory.read [B]\n1;1,234\n2;5\n"), "bad-cell", "decimal mark")

    def test_unix_times(self):
        run = self.summary("time [s],memory.read [B]\n1772442001,5\n1772442002,7\n")
        self.assertEqual((run["start"], run["duration_s"]), ("2026-03-02T09:00:00+00:00", 2))

    def test_marks_name_phases(self):
        run = self.summary(EXAMPLES / "streamer" / "run1.csv")
        self.assertEqual([phase["name"] for phase in run["phases"]], ["fill", "copy", "scan"])
        self.assertEqual(run["metrics"]["bandwidth"]["scope"], "process")
        self.codes(run)

    def test_encoding_is_named_not_guessed(self):
        name = self.write("time [s],Größe [B]\n1,5\n".encode("cp1252"))
        self.refused("--encoding", "summary", name)
        self.assertIn("Größe", self.json("summary", name, "--encoding", "cp1252", "--events")["runs"][0]["events"])

    def test_a_later_format_is_refused(self):
        self.refused("later bwlens", "summary", self.write("# bwlens log 4\n" + native([1])))

    def test_format_1_opens_whole(self):
        first, second = self.runs_in(FIXTURES / "native-1.csv", "--by", "core", "--events")
        self.means(first, {"bandwidth": 20e9 / 3, "utilisation": 2 / 3, "ipc@core1": 0.5, "duration": 5})
        self.assertEqual((first["start"], first["peak"]["theoretical"]), ("2026-03-02T09:00:00.250+01:00", True))
        self.assertEqual([phase["name"] for phase in first["phases"]], [None, "load", "-solve"])
        self.assertEqual(first["events"]["=odd@name"]["mean"], 7)
        self.codes(first, "assumed-unit", "multiplexed", "scaled-total")
        self.assertEqual((second["duration_s"], second["metrics"]["ipc"]["mean"]), (None, 3))
