"""The bottleneck, the top-down tree, the budget of cycles, and the everyday metrics."""
from support import FIXTURES, Case, native, perf_block, perf_csv

LEVEL_ONE = {"retiring": 15, "bad_speculation": 3, "frontend_bound": 7, "backend_bound": 75}


def block(counts=(), shares=(), user=None, system=0, subject="'./toy'"):
    """Ten seconds of 3e10 cycles."""
    rows = [f"{count:,.0f}      {name}" for name, count in {"cycles": 3e10, **dict(counts)}.items()]
    rows += [f"                   #  {share:.1f} %  tma_{name}" for name, share in dict(shares).items()]
    footer = f"  {user:.9f} seconds user\n  {system:.9f} seconds sys\n" if user is not None else ""
    return perf_block(rows, 10, subject) + footer


def likwid(group, events, metrics, threads=2):
    def table(heading, rows):
        cpus = "".join(f" HWThread {i} |" for i in range(threads))
        return f"| {heading} |{cpus}\n" + "".join(f"| {name} | {' | '.join(map(str, row))} |\n" for name, row in rows)

    metrics = {"Runtime (RDTSC) [s]": [2] * threads, **metrics}
    counts = table("Event | Counter", [(f"{name} | PMC0", row) for name, row in events.items()])
    return f"Group 1: {group}\n{counts}\n{table('Metric', metrics.items())}"


class Judged(Case):
    def named(self, log, *flags):
        verdict = self.summary(log, *flags)["verdict"]
        self.assertLessEqual(len(verdict["next"]), 2)
        return verdict["kind"], verdict["bottleneck"], verdict["basis"]

    def shares(self, log, expected, *flags):
        found = {node["metric"]: node["share"] for node in self.summary(log, *flags)["verdict"]["topdown"]}
        for name, share in expected.items():
            with self.subTest(node=name):
                self.near(found.get(name), share, 1e-6)


class Time(Judged):
    def test_a_sleeping_process_is_waiting_whatever_its_ipc(self):
        log = block({"cycles": 6e9, "instructions": 2e9}, user=1.5, system=0.5)
        self.assertEqual(self.named(log), ("not-memory-bound", "waiting", "measured"))

    def test_samples_give_the_answer_of_totals(self):
        rows = []
        for second in range(1, 41):
            busy = 1 if second <= 10 else 0.001
            rows += [(second, 1000 * busy, "msec", "task-clock"), (second, int(3e9 * busy), "", "cycles")]
            rows += [(second, int(1e9 * busy * (1 if second <= 10 else 3)), "", "instructions")]
        self.assertEqual(self.named(perf_csv(rows)), ("not-memory-bound", "waiting", "measured"))

    def test_a_quiet_machine_is_no_waiting_process(self):
        log = "time [s],cpu [ratio],cycles,instructions\n1,0.3,9e8,3e9\n"
        self.assertEqual(self.named("# bwlens log 1\n# covers: system\n" + log)[1], "instructions")

    def test_kernel(self):
        log = block({"instructions": 1e10}, user=2, system=7.5)
        self.assertEqual(self.named(log), ("unknown", "kernel", "measured"))
        self.means(self.summary(log), {"cpu.user": 0.2, "cpu.system": 0.75})

    def test_one_clock_tick_does_not_show_the_kernel(self):
        log = perf_block(["4.00 msec task-clock"], 0.004) + "  0.000 seconds user\n  0.004 seconds sys\n"
        self.assertEqual(self.named(log)[1], "unknown")


class Tree(Judged):
    def test_the_largest_flagged_node_of_each_level(self):
        memory = {**LEVEL_ONE, "memory_bound": 62, "core_bound": 13}
        for shares, kind, bottleneck in (
            ({**LEVEL_ONE, "frontend_bound": 70, "backend_bound": 12}, "not-memory-bound", "front-end"),
            ({**LEVEL_ONE, "bad_speculation": 60, "backend_bound": 18}, "not-memory-bound", "branches"),
            ({**LEVEL_ONE, "retiring": 75, "backend_bound": 15}, "not-memory-bound", "instructions"),
            ({"retiring": 60, "bad_speculation": 8, "frontend_bound": 14, "backend_bound": 18}, None, "instructions"),
            ({**LEVEL_ONE, "memory_bound": 5, "core_bound": 70}, "not-memory-bound", "core"),
            ({**LEVEL_ONE, "memory_bound": 25, "core_bound": 50}, "memory-bound", "core"),
            (memory, "memory-bound", "memory"),
            ({**memory, "l1_bound": 9, "l2_bound": 6, "dram_bound": 9}, "memory-bound", "cache"),
            ({**memory, "store_bound": 40, "dram_bound": 12}, "memory-bound", "stores"),
            ({**memory, "dram_bound": 50, "mem_bandwidth": 19, "mem_latency": 11}, "memory-bound", "dram-latency"),
            ({**memory, "dram_bound": 50, "mem_bandwidth": 70, "mem_latency": 11}, "memory-bound", "dram-bandwidth"),
            ({**memory, "dram_bound": 5, "mem_bandwidth": 70}, "memory-bound", "memory"),
            ({"dram_bound": 15}, "memory-bound", "dram"),
        ):
            with self.subTest(shares=shares):
                found = self.named(block({"instructions": 2.4e10}, shares))
                self.assertEqual(found, (kind or "not-memory-bound", bottleneck, "measured"))

    def test_level_one_alone_leaves_the_kind_a_guess(self):
        self.assertEqual(self.named(block({"instructions": 2.4e10}, LEVEL_ONE)), ("memory-bound", "back-end", "clue"))

    def test_shares_that_cannot_be_decide_nothing(self):
        for shares, ipc, code, bottleneck in (
            ({**LEVEL_ONE, "frontend_bound": 140}, 0.8, "impossible-share", "back-end"),
            ({**LEVEL_ONE, "frontend_bound": 80}, 1.5, "impossible-share", "unknown"),
            ({**LEVEL_ONE, "retiring": 55, "backend_bound": 35, "memory_bound": 80}, 1.5, "inconsistent", "back-end"),
            ({**LEVEL_ONE, "retiring": 1, "bad_speculation": 87, "backend_bound": 5}, 2, "inconsistent", "unknown"),
            (dict.fromkeys(LEVEL_ONE, 0), 1.5, "impossible-share", "unknown"),
        ):
            with self.subTest(shares=shares):
                run = self.summary(block({"instructions": ipc * 3e10}, shares))
                self.warned(run, code)
                self.assertEqual((run["verdict"]["bottleneck"], run["verdict"]["basis"]), (bottleneck, "clue"))

    def test_generic_stall_events_are_only_a_clue(self):
        def stalled(front, back):
            stalls = {"stalled-cycles-frontend": front * 3e10, "stalled-cycles-backend": back * 3e10}
            return self.named(block({"instructions": 2.4e10, **stalls}))

        self.assertEqual(stalled(0.6, 0.05), ("not-memory-bound", "front-end", "clue"))
        # On Sandy Bridge, the first event includes the second, and a tight loop gives this.
        self.assertEqual(stalled(0.65, 0.18), ("not-memory-bound", "unknown", "clue"))
        self.assertEqual(stalled(0.8, 0.65), ("memory-bound", "memory", "clue"))

    def test_skylake_from_raw_events(self):
        stalls = {"mem_any": 18, "l1d_miss": 15, "l2_miss": 13.5, "l3_miss": 12}
        counts = {f"cycle_activity.stalls_{name}": count * 1e9 for name, count in stalls.items()}
        counts.update({"idq_uops_not_delivered.core": 6e9, "uops_issued.any": 27e9, "int_misc.recovery_cycles": 1.5e8})
        counts.update({"uops_retired.retire_slots": 24e9})
        expected = {"retiring": 0.2, "frontend_bound": 0.05, "bad_speculation": 0.03, "backend_bound": 0.72}
        # Loads stall 60% of the cycles, of the 80% that retire little: three quarters of the back end's share.
        expected.update(memory_bound=0.54, core_bound=0.18, l1_bound=0.1, l2_bound=0.05, l3_bound=0.05, dram_bound=0.4)
        self.shares(block(counts), expected)
        self.warned(self.summary(block(counts)), "counter-meaning", "4 slots a cycle")
        # With both threads of a core busy, each has half of its slots.
        self.shares(block({**counts, "cpu_clk_unhalted.thread_any": 3e10}), {"retiring": 0.4})

    def test_stalls_for_a_fill_buffer_are_drams(self):
        stalls = {"mem_any": 21, "l1d_miss": 20, "l2_miss": 8, "l3_miss": 6}
        counts = {f"cycle_activity.stalls_{name}": count * 1e9 for name, count in stalls.items()}
        counts.update({f"mem_load_retired.{name}": 1e9 for name in ("l2_hit", "fb_hit", "l1_miss")})
        counts["l1d_pend_miss.fb_full_periods"] = 6e9
        # Of the 40% between L1's misses and L2's, 2 hits against 6 full buffers leave a quarter to L2.
        self.shares(block(counts), {"l2_bound": 0.1, "dram_bound": 0.5})

    def test_stalls_of_one_core_type_are_over_its_own_cycles(self):
        counts = {"cpu_core/cycles/": 1e9, "cpu_atom/cycles/": 3e9, "cpu_core/memory_activity.stalls_l3_miss/": 4e8}
        log = perf_block([f"{count:,.0f}      {event}" for event, count in counts.items()])
        self.means(self.summary(log, "--metric", "dram_bound"), {"dram_bound": 0.4})

    def test_other_cpus_from_raw_events(self):
        zen = {"ex_ret_ops": 36e9, "de_src_op_disp.all": 45e9, "de_no_dispatch_per_slot.backend_stalls": 108e9}
        self.shares(block(zen), {"retiring": 0.2, "bad_speculation": 0.05, "backend_bound": 0.6})
        parts = {"retiring": 2, "bad_speculation": 1, "fe_bound": 3, "be_bound": 4}
        atom = {f"topdown_{name}.all": part * 15e9 for name, part in parts.items()}
        self.shares(block(atom), {"retiring": 0.2, "frontend_bound": 0.3, "backend_bound": 0.4})
        broadwell = {"mem_load_uops_retired.l3_hit": 7e6, "mem_load_uops_retired.l3_miss": 3e6}
        self.shares(block({**broadwell, "cycle_activity.stalls_l2_miss": 12e9}), {"l3_bound": 0.1, "dram_bound": 0.3})

    def test_neoverse_prints_shares_of_the_parent(self):
        rows = [
            "9,000  cycles  # 60.0 percent of slots  backend_bound", "  # 50.0 percent of cycles  backend_mem_bound"
        ]
        self.shares(perf_block(rows), {"memory_bound": 0.3, "core_bound": 0.3})

    def test_the_table_of_old_topdown(self):
        rows = ["Retiring  Bad Speculation  Frontend Bound  Backend Bound  Fetch Latency  Memory Bound  Core Bound"]
        rows += ["25.0%  5.0%  10.0%  60.0%  4.0%  15.0%  45.0%"]
        self.shares(perf_block(rows), {"bad_speculation": 0.05, "memory_bound": 0.15, "core_bound": 0.45})

    def test_a_hybrid_gives_the_shares_of_the_type_that_did_the_work(self):
        def log(core_running):
            atom = f"1,000,000,000  cpu_atom/cycles/   ({100 - core_running:.2f}%)"
            rows = [atom, f"1,000,000,000  cpu_core/cycles/   ({core_running:.2f}%)"]
            rows += [" TopdownL1 (cpu_atom)   #  10.0 %  tma_backend_bound", "    #  50.0 %  tma_frontend_bound"]
            rows += [" TopdownL1 (cpu_core)   #  60.0 %  tma_backend_bound", "    #   5.0 %  tma_frontend_bound"]
            return perf_block(rows)

        self.shares(log(99), {"backend_bound": 0.6, "frontend_bound": 0.05})
        self.assertNotIn("hybrid-cpu", str(self.summary(log(99))["warnings"]))
        self.shares(log(20), {"backend_bound": 0.1, "frontend_bound": 0.5})
        self.warned(self.summary(log(20)), "hybrid-cpu", "cpu_atom alone")

    def test_vtune_as_csv(self):
        rows = {"Elapsed Time": 2, "Back-End Bound": 70, "Memory Bound": 60, "DRAM Bound": 50, "Memory Bandwidth": 45}
        log = "Hierarchy Level,Metric Name,Metric Value\n" + "".join(f"1,{name},{x}\n" for name, x in rows.items())
        self.assertEqual(self.named(log), ("memory-bound", "dram-bandwidth", "measured"))
        self.means(self.summary(log), {"bandwidth": None})

    def test_likwid(self):
        shares = {"Front End [%]": 5, "Bad Speculation [%]": 5, "Retiring [%]": 20, "Back End [%]": 70}
        metrics = {name: [share] for name, share in {**shares, "L2 Memory bound": 55}.items()}
        self.shares(likwid("TMA", {"TOPDOWN_X": [1]}, metrics, 1), {"bad_speculation": 0.05, "memory_bound": 0.55})

    def test_each_phase_has_its_own(self):
        heading = "time [s],ipc [ratio],frontend_bound [%],backend_bound [%],memory_bound [%]\n"
        rows = [f"{i + 1},{'1.5,60,10,5' if i < 20 else '0.4,5,80,70'}\n" for i in range(60)]
        run = self.summary("# bwlens log 1\n" + heading + "".join(rows))
        self.assertEqual([phase["bottleneck"] for phase in run["phases"]], ["front-end", "memory"])
        self.assertEqual(run["verdict"]["bottleneck"], "memory")

    def test_the_path_is_marked_and_csv_still_gives_the_metrics(self):
        self.write(block(shares={**LEVEL_ONE, "memory_bound": 62, "dram_bound": 50}))
        marked = [line.split() for line in self.call("summary", "log").stdout.splitlines() if "◀" in line]
        self.assertEqual([words[words[0] in "├└"] for words in marked], ["backend_bound", "memory_bound", "dram_bound"])
        self.assertTrue(self.call("summary", "log", "--format", "csv").stdout.startswith("run,metric,scope"))


class Budget(Judged):
    def test_each_cause(self):
        few = {"LLC-load-misses": 1e6, "branch-misses": 1e6, "L1-dcache-load-misses": 1e7}
        for counts, kind, bottleneck in (
            ({"instructions": 6e9, **few, "LLC-load-misses": 6e7}, "memory-bound", "dram"),
            ({"instructions": 4e10, **few, "LLC-load-misses": 2e8}, "memory-bound", "dram"),
            ({"instructions": 2e10, **few, "branch-misses": 1e9}, "not-memory-bound", "branches"),
            ({"instructions": 2e10, "branch-misses": 1.2e9}, "not-memory-bound", "branches"),
            ({"instructions": 2e10, **few, "L1-dcache-load-misses": 1e9}, "not-memory-bound", "cache"),
            ({"instructions": 3e9, **few}, "not-memory-bound", "core"),
            ({"instructions": 3e9, "L1-dcache-load-misses": 1e6}, "not-memory-bound", "unknown"),
            ({"instructions": 3e9, "LLC-load-misses": 0}, "memory-bound", "memory"),
            ({"instructions": 1e11, **few}, "not-memory-bound", "instructions"),
        ):
            with self.subTest(counts=counts):
                self.assertEqual(self.named(block(counts)), (kind, bottleneck, "clue"))

    def test_what_is_ruled_out_is_said(self):
        verdict = self.summary(block({"instructions": 2e10, "LLC-load-misses": 2e6, "branch-misses": 1e9}))["verdict"]
        self.assertEqual(verdict["budget"], {"dram_cost": 0.02, "branch_cost": 0.5})
        self.assertRegex(" ".join(verdict["evidence"]), r"ruled out.*last-level misses \(at most 2.0%\)")

    def test_a_bus_with_room_makes_it_latency(self):
        log = native([5] * 9, cycles=[3e9] * 9, instructions=[6e8] * 9, llc_misses=[9e6] * 9)
        self.assertEqual(self.named(log, "--peak", "100GB/s"), ("latency-bound", "dram-latency", "clue"))


class Metrics(Judged):
    def test_everyday_rates(self):
        counts = {"instructions": 1e10, "branches": 2e9, "branch-misses": 1e8, "L1-dcache-loads": 4e9}
        counts.update(
            {"L1-dcache-load-misses": 4e8, "LLC-loads": 1e8, "LLC-load-misses": 25e6, "iTLB-load-misses": 1e6}
        )
        counts.update({"dTLB-load-misses": 2e7, "dTLB-store-misses": 1e7, "L1-icache-load-misses": 5e7})
        expected = {"branch_mpki": 10, "branch_miss_ratio": 0.05, "l1d_mpki": 40, "l1d_miss_ratio": 0.1}
        expected.update(llc_miss_ratio=0.25, dtlb_mpki=3, itlb_mpki=0.1, l1i_mpki=5)
        self.means(self.summary(block(counts)), expected)

    def test_a_ratio_takes_only_events_that_belong_together(self):
        self.means(self.summary(block({"LLC-load-misses": 1e6, "cache-references": 1e8})), {"llc_miss_ratio": None})

    def test_flops_count_each_width_once(self):
        parts = {"scalar": 3, "scalar_double": 2, "scalar_single": 1, "128b_packed_double": 1, "4_flops": 2}
        counts = {f"fp_arith_inst_retired.{name}": part * 1e9 for name, part in parts.items()}
        run = self.summary(block({**counts, "unc_m_cas_count.all": 1e9}))
        self.means(run, {"flops": 1.3e9, "intensity": 13 / 64})
        self.assertEqual([run["metrics"][name]["unit"] for name in ("flops", "intensity")], ["FLOP/s", "FLOP/B"])
        self.codes(run)
        self.warned(self.summary(block({"fp_arith_inst_retired.scalar_double": 1e9})), "counter-meaning", "widths")

    def test_likwid_keeps_prefixes_and_adds_threads_up(self):
        metrics = {"DP [MFLOP/s]": [3000, 1000], "AVX DP [MFLOP/s]": [2000, 500], "Packed [MUOPS/s]": [5, 7]}
        metrics.update({"DP [MUOPS/s]": [1, 1], "L1 DTLB load misses": [30, 50], "Uncore Clock [MHz]": [2400, 0]})
        metrics.update({"Memory bandwidth [MBytes/s]": [8000, 0], "Operational intensity": [0.375, 0.125]})
        metrics.update({"CBOX0 Frequency [GHz]": [2, 0], "L2 miss ratio": [0.25, 0.75]})
        log = likwid("MEM_DP", {"INSTR_RETIRED_ANY": [5, 5]}, metrics)
        self.means(self.summary(log), {"flops": 4e9, "intensity": 0.5})
        expected = {"DP": 4e9, "Packed": 12e6, "Operational intensity": 0.5, "Uncore Clock": 2.4e9}
        expected.update({"CBOX0 Frequency": 2e9, "L2 miss ratio": 0.5, "L1 DTLB load misses": 40})
        self.means(self.summary(log, *(f"--metric={name}" for name in expected)), expected)
        self.assertIn("4.00 GFLOP/s", self.call("summary", "log").stdout)

    def test_scripts_keep_their_own_use_of_the_new_names(self):
        log = "rate 12.5\n" + block({"intensity": 40, "ops": 500})
        run = self.summary(log, "--value", r"flops [GFLOP/s]=rate ([\d.]+)", "--metric", "flops", "--metric=intensity")
        self.assertEqual((run["metrics"]["flops"]["mean"], run["metrics"]["flops"]["unit"]), (12.5, "GFLOP/s"))
        self.assertEqual(run["metrics"]["intensity"]["total"], 40)
        self.means(self.summary(log, "--define", "flops=2*ops", "--metric", "rate=flops/time"), {"rate": 100})
        run = self.summary(log, "--value", r"printed [GFLOP/s]=rate ([\d.]+)", "--metric", "flops=printed")
        self.means(run, {"flops": 12.5e9})

    def test_a_native_export_keeps_the_verdict(self):
        for name in ("vtune-summary.txt", "likwid-boxes.txt"):
            self.call("export", FIXTURES / name, "--as", "native", "-o", name)
            copies = self.json("summary", name)["runs"]
            for run, copy in zip(self.runs_in(FIXTURES / name), copies, strict=True):
                self.assertEqual(run["verdict"]["topdown"], copy["verdict"]["topdown"])


class Experiments(Case):
    def setUp(self):
        super().setUp()
        for version, memory in (("old", 62), ("new", 5)):
            for run in range(3):
                shares = {**LEVEL_ONE, "memory_bound": memory + run}
                self.write(block({"instructions": 2e10 + run}, shares), f"{version}/run{run}.txt")

    def test_repeats_that_agree_get_one_verdict(self):
        text = self.call("summary", "old").stdout
        self.assertEqual((text.count("Verdict"), text.count("◀ bottleneck")), (1, 1))
        self.assertIn("Verdict of 3 runs", text)
        self.assertEqual(self.call("summary", "old", "new").stdout.count("Verdict"), 2)
        self.assertEqual(self.json("runs", "old")["verdict"]["bottleneck"], "memory")

    def test_a_move_is_said(self):
        table = ("table", "{version}/run*.txt", "--baseline", "version=old")
        for command in (("compare", "old", "new"), table):
            self.assertIn("The bottleneck moves from 'memory' in old to 'core' in new", self.call(*command).stdout)
        self.assertEqual(self.json("compare", "old", "new")["groups"][1]["verdict"]["moved_from"], "memory")
        self.assertEqual([cell["verdict"]["bottleneck"] for cell in self.json(*table)["cells"]], ["core", "memory"])
        self.assertNotIn("Bottleneck", self.call(*table, "--format", "latex").stdout)

    def test_a_deeper_log_is_no_move(self):
        for run in range(3):
            shares = {**LEVEL_ONE, "memory_bound": 62, "dram_bound": 50 + run}
            self.write(block({"instructions": 2e10}, shares), f"new/run{run}.txt")
        self.assertIsNone(self.json("compare", "old", "new")["groups"][1]["verdict"]["moved_from"])
