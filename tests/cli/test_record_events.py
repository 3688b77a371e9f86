"""The events that `record` picks on made-up machines. The names expected are those of the kernel's and perf's lists."""
from machines import MadeUpMachine
from support import READS, WRITES

INTEL_CORE = ["cpu/events/cpu-cycles"]
SERVER = [*INTEL_CORE, "uncore_imc_0/events/cas_count_read", "uncore_imc_0/format/umask"]
SKYLAKE = ("GenuineIntel", 6, 85)


class Choice(MadeUpMachine):
    def test_a_brief_command_waits_for_a_slow_perf(self):
        self.call("record", "-n", 2, "-o", "out", "app=true", env=self.machine(SKYLAKE, SERVER, SLOW_START="0.1"))
        self.assertEqual(len(list(self.folder.glob("out/*/run*.csv"))), 2)

    def test_each_kind_of_machine(self):
        free_running = ["cpu_core/events/topdown-mem-bound", "uncore_imc_free_running_0/events/data_read"]
        zen = ["cpu/events/cpu-cycles", "amd_df/format/umask"]
        cmn = ["arm_cmn_0/events/hnf_mc_reqs", "armv8_pmuv3_0/events/ll_cache_miss_rd"]
        for cpu, devices, wanted, unwanted in (
            (SKYLAKE, [*SERVER, "power/events/energy-pkg"], [READS, WRITES, "energy-pkg", "stalls_l3"], "topdown"),
            (("GenuineIntel", 6, 143), [*SERVER, "cpu/events/topdown-mem-bound"], [READS, "{slots,"], "sch0"),
            (
                ("GenuineIntel", 6, 173),
                [*SERVER, "uncore_imc_0/events/cas_count_read_sch1", "cpu/events/topdown-mem-bound"],
                ["read_sch0", "read_sch1", "write_sch0", "write_sch1"],
                READS,
            ),
            (("GenuineIntel", 6, 175), SERVER, ["event=0x5,umask=0xcf", "event=0x6,umask=0xf0", "mem_bound_st"], READS),
            (("GenuineIntel", 6, 151), free_running, ["free_running/data_read/", "free_running/data_write/"], "cas"),
            (("GenuineIntel", 6, 158), [*INTEL_CORE, "uncore_imc/events/data_reads"], ["imc/data_writes/"], "cas"),
            (("AuthenticAMD", 23, 49), zen, ["controller_7", "ls_refills_from_sys"], "umc"),
            (("AuthenticAMD", 25, 1), zen, ["controller_0", "ls_any_fills_from_sys"], "umc"),
            (("AuthenticAMD", 25, 17), [*zen, "amd_umc_0/format/rdwrmask"], ["umc_cas_cmd.wr", "ex_no_ret"], "dram_"),
            (None, cmn, ["hnf_mc_reqs,hnf_mc_retries", "ll_cache_miss_rd"], "stall_backend_mem"),
            (None, [*cmn, "armv8_pmuv3_0/events/stall_backend_mem"], ["stall_backend_mem,ll_cache"], "membound"),
        ):
            with self.subTest(cpu=cpu, wanted=wanted):
                plan = self.plan(cpu, devices)
                self.codes(plan)
                self.assertEqual([name for name in (*wanted, "cycles,instructions") if name not in plan["events"]], [])
                self.assertNotIn(unwanted, plan["events"])
                self.assertIn("perf stat -a ", plan["perf_line"])
                self.assertEqual((plan["governor"], plan["perf"]), ("performance", "6.12"))

    def test_zen_4_without_its_driver_does_not_take_zen_3s_events(self):
        plan = self.plan(("AuthenticAMD", 25, 17), ["cpu/events/cpu-cycles", "amd_df/format/umask"])
        self.assertNotIn("dram_channel", plan["events"])
        self.warned(plan, "not-recorded", "modprobe amd_uncore")

    def test_a_guest(self):
        plan = self.plan(SKYLAKE, ["software/type"], flags="fpu hypervisor", UNSUPPORTED="cycles|instructions")
        self.assertEqual(plan["events"], "task-clock,context-switches,page-faults")
        self.assertNotIn(" -a ", plan["perf_line"])
        self.warned(plan, "not-recorded", "no memory controller; measure on the host")
        self.warned(plan, "not-recorded", "turn on its virtual PMU")

    def test_a_user_who_may_count_only_a_process(self):
        plan = self.plan(SKYLAKE, SERVER, paranoid=2, REFUSED=" -a ", MODIFIER=":u")
        self.assertRegex(plan["events"], "^task-clock,page-faults,cycles,instructions,cycle_activity")
        self.warned(plan, "not-recorded", r"traffic.*paranoid is 2\); run bwlens as root")
        self.warned(plan, "not-recorded", "the kernel's share")

    def test_a_perf_that_is_older_than_the_cpu(self):
        plan = self.plan(("AuthenticAMD", 26, 2), [*INTEL_CORE, "amd_umc_0/format/rdwrmask"], REFUSED="umc_cas|ex_no")
        self.warned(plan, "not-recorded", r"AMD Zen 4 or later \(Not on this machine.\); try a newer perf")
        self.assertRegex(plan["events"], "^amd_umc/event=0xa,rdwrmask=0x1/.*cycles.*cache-misses")
        plan = self.plan(("AuthenticAMD", 23, 49), [*INTEL_CORE, "amd_df/format/umask"], REFUSED="dram_chan|ls_ref")
        self.assertRegex(plan["events"], "amd_df/event=0x1c7,umask=0x38/.*cache-misses")

    def core_events(self, cpu, devices=INTEL_CORE, **details):
        return self.plan(cpu, devices, **details)["events"].split("instructions,")[1]

    def test_every_intel_core_gets_stall_events(self):
        hybrid, icelake = ["cpu_core/events/topdown-mem-bound"], ["cpu/events/topdown-be-bound"]
        for model, devices, wanted in (
            (0x3F, INTEL_CORE, "stalls_ldm_pending"),
            (0x4F, INTEL_CORE, "stalls_mem_any.*mem_load_uops_retired.l3_miss"),
            (0x9E, INTEL_CORE, "stalls_mem_any,cycle_activity.stalls_l3_miss"),
            (0x6A, icelake, "{slots,.*be-bound},.*stalls_l3_miss.*all_data_rd,cmask=4"),
            (0x97, hybrid, "{cpu_core/slots/.*mem-bound/},memory_activity.stalls_l3_miss"),
            (0xBD, hybrid, "memory_stalls.mem,memory_stalls.l1"),
            (0xDD, INTEL_CORE, "llc_miss_localmem.*topdown_be_bound"),
        ):
            with self.subTest(model=hex(model)):
                self.assertRegex(self.core_events(("GenuineIntel", 6, model), devices), wanted)

    def test_no_more_events_than_there_are_counters(self):
        smt, watchdog = "sys/devices/system/cpu/smt/active", "proc/sys/kernel/nmi_watchdog"
        for files, count in ({smt: "1"}, 4), ({smt: "1", watchdog: "1"}, 3), ({smt: "0", watchdog: "1"}, 7):
            events = self.core_events(SKYLAKE, files=files)
            self.assertEqual((len(events.split(",")), "uops_issued" in events), (count, count == 7))

    def test_zen_1_is_not_taken_for_zen_2(self):
        self.assertRegex(self.core_events(("AuthenticAMD", 23, 1)), "^cache-misses")

    def test_a_recording_knows_its_slots_a_cycle(self):
        for family, model, slots in (25, 17, 6), (26, 2, 8):
            env = self.machine(("AuthenticAMD", family, model), INTEL_CORE)
            self.call("record", "-n", 1, "-o", family, "true", env=env)
            run = self.json("summary", family)["runs"][0]
            self.near(run["metrics"]["backend_bound"]["mean"], 100 / (slots * 1000))
            self.assertNotIn("assumed", str(run["warnings"]))

    def test_meteor_lake_takes_the_exact_events_or_warns(self):
        machine = ("GenuineIntel", 6, 0xAA), ["uncore_imc_free_running_0/events/data_read", *INTEL_CORE]
        self.assertRegex(self.plan(*machine)["events"], "^unc_m_rd_data,unc_m_wr_data,")
        self.warned(self.plan(*machine, REFUSED="unc_m_"), "not-recorded", "twice too high")

    def test_arm(self):
        core = "armv8_pmuv3_0/events/ll_cache_miss_rd"
        plan = self.plan(None, [core, "arm_dmc620_10008c000/events/clkdiv2_rdwr"], UNSUPPORTED="^cycles")
        self.assertRegex(plan["events"], "^arm_dmc620/clkdiv2_rdwr/.*cpu-cycles,instructions,stall_backend")
        for files, advice in (
            ({}, "modprobe arm-cmn"),
            ({"sys/class/dmi/id/product_name": "c7g.2xlarge"}, "this virtual machine"),
            ({"proc/cpuinfo": "CPU implementer\t: 0x61"}, "Apple"),
        ):
            plan = self.plan(None, [core], files=files)
            self.warned(plan, "not-recorded", advice)
            self.assertNotIn("intel_uncore", str(plan["warnings"]))

    def test_length_and_scope_are_records_own(self):
        # The stand-in's clock reads a whole number of CPUs, and its duration_time 1 µs.
        env = self.machine(SKYLAKE, [], UNSUPPORTED="cycles")
        for interval in "0", "100ms":
            self.call("record", "-n", 1, "--interval", interval, "-o", interval, "sleep 0.3", env=env)
            run = self.json("summary", interval)["runs"][0]
            self.assertTrue(0.3 <= run["duration_s"] < 5)
            self.assertEqual(run["metrics"]["cpu"]["scope"], "process")

    def test_with_no_permission_the_times_are_recorded_and_the_verdict_says_why(self):
        env = self.machine(SKYLAKE, SERVER, paranoid=3, REFUSED="stat")
        table = self.json("record", "-n", 2, "-o", "out", "sleep 0.1", env=env)
        self.warned(table, "not-recorded", "only the duration and the CPU time")
        self.assertTrue(0.1 <= table["cells"][0]["metrics"]["duration"]["mean"] < 5)
        self.call("record", "-n", 1, "-o", "busy", "awk 'BEGIN { for (i = 0; i < 3000000; i++) x += i }'", env=env)
        advice = " ".join(self.call("summary", "busy/command=awk/run1.csv").stdout.split())
        self.assertIn("paranoid is 3); run bwlens as root", advice)
        self.assertNotIn("perf stat", advice)

    def test_what_is_picked_gives_traffic(self):
        for number, (cpu, devices, counts) in enumerate(
            (
                (SKYLAKE, SERVER, 2),
                (("GenuineIntel", 6, 173), SERVER, 4),
                (("AuthenticAMD", 25, 17), ["amd_umc_0/format/rdwrmask"], 2),
            )
        ):
            table = self.json("record", "-n", 1, "-o", f"out{number}", "true", env=self.machine(cpu, devices))
            metrics = table["cells"][0]["metrics"]
            self.near(metrics["bandwidth"]["mean"] * metrics["duration"]["mean"], counts * 1000 * 64)
