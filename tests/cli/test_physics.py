"""Figures that cannot be, and verdicts that must not be hasty."""

from support import READS, ROOT, WRITES, Case, native, perf_block, perf_csv


def samples(**columns):
    """A perf log of one-second samples, from a list of counts for each event."""
    names = {"reads": READS, "writes": WRITES, "misses": "LLC-load-misses"}
    count = len(next(iter(columns.values())))
    return perf_csv(
        (i + 1, int(values[i]), "", names.get(name, name)) for i in range(count) for name, values in columns.items()
    )


class Physics(Case):
    def test_every_built_in_metric_has_a_range(self):
        def names(table):
            return {line.split("\t")[0] for line in (ROOT / "data" / table).read_text().splitlines() if "\t" in line}

        # The first is held against the peak; the others are no measurements.
        parts = "_slots", "_cost", "_hits", "_hit_share"
        measured = {name for name in names("metrics.tsv") if not name.endswith(parts)}
        self.assertEqual(measured - names("physics.tsv"), {"utilisation", "duration", "name"})

    def test_an_impossible_ipc_is_a_gap_in_every_format(self):
        instructions = [1e9, 5e13, 1e9]
        for log in (
            samples(cycles=[2e9] * 3, instructions=instructions),
            native([1] * 3, cycles=[2e9] * 3, instructions=instructions),
            "time [s],ipc\n1,0.5\n2,26900\n3,0.5\n",
        ):
            run = self.summary(log)
            self.means(run, {"ipc": 0.5})
            self.warned(run, "impossible-value", "ipc is impossible in 1 of 3")

    def test_a_wrapped_count_of_flops_is_a_gap(self):
        scalar = "fp_arith_inst_retired.scalar_double"
        run = self.summary(samples(cycles=[2e9] * 3, instructions=[1e9] * 3, **{scalar: [4e8, 2e13, 4e8]}))
        self.means(run, {"flops": 4e8, "ipc": 0.5})
        self.warned(run, "impossible-value", "flops_per_cycle is impossible in 1 of 3")
        self.codes(self.summary(samples(cycles=[2e9] * 3, instructions=[4e9] * 3, flops=[2e9 * 128] * 3)))
        likwid = (
            "Group 1: MEM_DP\n| Event | Counter | Core 0 |\n| INSTR_RETIRED_ANY | FIXC0 | 100000000000 |\n"
            "| CPU_CLK_UNHALTED_CORE | FIXC1 | 200000000000 |\n"
            f"| FP_ARITH_INST_RETIRED_SCALAR_DOUBLE | PMC0 | {2**48} |\n| Metric | Core 0 |\n"
            "| Runtime (RDTSC) [s] | 100 |\n| DP [MFLOP/s] | 2814749.8 |\n| Memory bandwidth [MBytes/s] | 900 |\n"
        )
        run = self.summary(likwid)
        self.means(run, {"flops": None, "intensity": None, "ipc": 0.5, "bandwidth": 9e8})
        self.assertEqual([warning["code"] for warning in run["warnings"]], ["impossible-value"])

    def test_warnings_that_differ_only_in_their_figures_are_said_once(self):
        for n in (1, 2, 3):
            self.write(samples(cycles=[2e9] * 3, instructions=[1e9, n * 5e13, 1e9]), f"n{n}")
        lines = self.call("table", "n{n}").stderr.splitlines()
        self.assertEqual(len(lines), 1, lines)
        self.assertRegex(lines[0], r"n=1: ipc is impossible .*other figures, in n=2; n=3\)")
        self.assertEqual(len(self.json("table", "n{n}")["warnings"]), 3)

    def test_junk_misses_give_no_metric(self):
        run = self.summary(samples(cycles=[2e9] * 2, instructions=[1e9] * 2, misses=[4e9] * 2))
        self.means(run, {"ipc": 0.5, "llc_mpki": None, "bandwidth.estimate": None})

    def test_dead_traffic_does_not_show_that_the_bus_has_room(self):
        busy = {"cycles": [3e9] * 8, "instructions": [1e9] * 8}
        run = self.summary(samples(reads=[0] * 8, writes=[0] * 8, **busy), "--peak", "50GB/s")
        self.means(run, {"bandwidth": None, "bandwidth.read": None})
        self.assertEqual(run["verdict"]["kind"], "memory-bound")
        self.warned(run, "dead-counter", "exactly 0")
        dying = [1e8] * 4 + [0] * 4
        self.means(self.summary(samples(reads=dying, writes=dying, **busy)), {"bandwidth": 12.8e9})

    def test_zeros_that_can_be_true_stay(self):
        self.means(self.summary(samples(reads=[0] * 4, writes=[0] * 4, cycles=[1e6] * 4)), {"bandwidth": 0})
        self.means(self.summary(native([8] * 4 + [0] * 4, cycles=[3e9] * 8)), {"bandwidth": 4e9})

    def test_writes_stuck_at_zero_are_warned_of(self):
        log = samples(reads=[1e8] * 4, writes=[0] * 4)
        run = self.summary(log)
        self.means(run, {"bandwidth": 6.4e9})
        self.warned(run, "dead-counter", "count of memory.write is exactly 0")
        self.warned(self.summary(log, "--metric", "bandwidth.write"), "dead-counter", "memory.write")
        self.codes(self.summary(samples(reads=[1e8] * 4, writes=[0, 0, 0, 9])))
        self.codes(self.summary(samples(reads=[1e3] * 4, writes=[0] * 4)))
        self.codes(self.summary("time [s],memory.read [MB/s],memory.write [MB/s]\n1,9000,0\n2,9000,0\n"))

    def test_a_socket_stuck_at_zero_is_warned_of_but_not_an_empty_channel(self):
        def log(count):
            return "".join(
                f"{t}.000000000,S{s},1,{count(s, c)},,uncore_imc_{c}/cas_count_{kind}/,9,100.00,,\n"
                for t in (1, 2, 3)
                for s in (0, 1)
                for c in (0, 1)
                for kind in ("read", "write")
            )

        run = self.summary(log(lambda socket, channel: 0 if socket else 10**7))
        self.means(run, {"bandwidth": 4 * 64e7})
        self.warned(run, "dead-counter", "memory.read@socket1, memory.write@socket1 is exactly 0")
        self.codes(self.summary(log(lambda socket, channel: 0 if channel else 10**7)))

    def test_dead_misses_do_not_clear_memory(self):
        run = self.summary(samples(cycles=[3e9] * 2, instructions=[1e9] * 2, misses=[0] * 2))
        self.assertEqual(run["verdict"]["kind"], "memory-bound")

    def test_metrics_are_held_against_each_other(self):
        run = self.summary(samples(reads=[1e6] * 2, writes=[1e6] * 2, misses=[1e8] * 2))
        self.warned(run, "inconsistent", "bandwidth.estimate is 6.40 GB/s, but bandwidth only 128 MB/s")


class Verdicts(Case):
    def test_ipc_alone_is_a_clue(self):
        log = samples(cycles=[3e9] * 2, instructions=[1e9] * 2)
        self.assertEqual(self.summary(log)["verdict"]["basis"], "clue")
        self.assertIn("Verdict: possibly memory-bound", self.call("summary", "log").stdout)
        log = samples(cycles=[3e9] * 2, instructions=[1e9] * 2, stall_backend_mem=[2e9] * 2)
        self.assertEqual(self.summary(log)["verdict"]["basis"], "measured")
        self.assertIn("Verdict: memory-bound", self.call("summary", "log").stdout)

    def test_idleness_is_judged_per_cpu(self):
        def kind(cycles):
            rows = (
                f"{s}.000000000,CPU{c},{cycles(s, c)},,cycles,9,100.00,,\n" for s in range(1, 33) for c in range(32)
            )
            return self.summary("".join(rows))["verdict"]["kind"]

        self.assertEqual(kind(lambda second, cpu: 5 * 10**7), "idle")
        # One busy thread, which moves to another CPU every second.
        self.assertEqual(kind(lambda second, cpu: 3 * 10**9 * (cpu == second - 1)), "unknown")

    def test_user_cycles_alone_show_no_idleness(self):
        log = perf_block(["1,000,000      cycles:u"])
        for footer, kind in ("", "unknown"), ("0.9", "unknown"), ("0.001", "idle"):
            text = log + (f"  0.001 seconds user\n  {footer} seconds sys\n" if footer else "")
            self.assertEqual(self.summary(text)["verdict"]["kind"], kind)

    def test_the_troubled_phase_is_named(self):
        rates, instructions = [10] * 40 + [30] * 10 + [10] * 40, [6e9] * 40 + [1e9] * 10 + [6e9] * 40
        self.write(native(rates, cycles=[3e9] * 90, instructions=instructions))
        text = " ".join(self.call("summary", "log", "--peak", "200GB/s").stdout.split())
        self.assertNotIn("Nothing shows", text)
        self.assertIn("Traffic is highest at 40.0 to 50.0 s, with 30.0 GB/s", text)
        self.assertIn("At 40.0 to 50.0 s it is possibly latency-bound", text)
