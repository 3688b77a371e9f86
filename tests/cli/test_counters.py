import re

from support import MIB, READS, ROOT, Case, perf_block

# Events of 1,000 counts each in one second, then the bytes a second that they mean: read, write, in all.
FAMILIES = [
    ("unc_m_cas_count.rd unc_m_cas_count.wr unc_m_cas_count.all", 64, 64, 128),
    ("UNC_M_CAS_COUNT_SCH0.RD UNC_M_CAS_COUNT_SCH1.RD unc_m_cas_count_sch0.wr", 128, 64, 192),
    ("uncore_imc/cas_count_read/ uncore_imc_0/cas_count_read/ uncore_imc_1/cas_count_read/", 64, None, None),
    ("uncore_imc/cas_count_read/ unc_m_cas_count.rd imc/event=0x04,umask=0x03/", 64, None, None),
    ("uncore_imc/event=0x5,umask=0xcf/ uncore_imc/event=0x6,umask=0xcf/ uncore_imc/config=0xf005/", 128, 64, 192),
    ("uncore_imc/data_reads/ uncore_imc/data_writes/ uncore_imc/ia_requests/", 64, 64, 128),
    ("uncore_imc_free_running_0/data_total/ uncore_imc_free_running_1/data_total/", None, None, 128),
    ("unc_m_rd_data unc_m_wr_data", 32, 32, 64),
    ("skx_unc_imc0::UNC_M_CAS_COUNT:RD skx_unc_imc1::UNC_M_CAS_COUNT:RD", 128, None, None),
    ("amd_umc/config=0x10a/ amd_umc/config=0x20a/", 64, 64, 128),
    ("unc_arb_trk_requests.all unc_arb_coh_trk_requests.all", None, None, 128),
    ("arb/event=0x81,umask=0x1/ arb/event=0x84,umask=0x1/", None, None, 128),
    ("uncore_imc_free_running_0/uncore_imc_free_running,data_read/", 64, None, None),
    ("dram_channel_data_controller_0 dram_channel_data_controller_1", None, None, 128),
    ("amd_df/event=0x07,umask=0x38/ amd_df/event=0x147,umask=0x38/", None, None, 128),
    (
        "local_processor_read_data_beats_cs0 remote_processor_read_data_beats_cs0 "
        "amd_df/local_socket_inf0_inbound_data_beats_ccm0/",
        128,
        None,
        None,
    ),
    ("amd_df/event=0x1f,umask=0x7fe/ amd_df/event=0x2df,umask=0xbfe/ amd_df/event=0x5f,umask=0x7ff/", 128, 64, 192),
    ("amd_umc_0/event=0x0a,rdwrmask=1/ amd_umc_1/event=0x0a,rdwrmask=2/", 64, 64, 128),
    ("arm_cmn_0/hnf_mc_retries/ arm_cmn_0/hnf_mc_reqs/ arm_cmn_1/hnf_mc_reqs/", None, None, 64),
    ("arm_cmn_0/hnf_mc_retries/", None, None, None),
    ("arm_dmc620_10008c000/clkdiv2_rdwr,mask=1,match=0/ arm_dmc620_10008c400/clkdiv2_rdwr/", None, None, 128),
    ("nvidia_scf_pmu_0/cmem_rd_data/ nvidia_scf_pmu_0/cmem_wr_total_bytes/", 32, 1, 33),
    ("hisi_sccl1_ddrc0/flux_rd/ hisi_sccl3_ddrc0/flux_rd/ hisi_sccl1_ddrc0/flux_wr/", 64, 32, 96),
    ("ali_drw_21000/hif_rd/ ali_drw_21000/hif_wr/ ali_drw_21000/hif_rmw/", 64, 128, 192),
    ("imx8_ddr0/read-cycles/ imx8_ddr0/write-cycles/", 16, 16, 32),
    ("imx8_ddr0/axid-read,axi_mask=0xffff,axi_id=0x0000/", 1, None, None),
    ("imx9_ddr0/eddrtq_pm_rd_beat_filt0,counter=3/ imx9_ddr0/eddrtq_pm_wr_beat_filt,counter=2/", 32, 32, 64),
    ("uncore_imc/cas_count_read/ unc_m_cas_count_sch0.rd unc_m_cas_count_sch1.rd", 128, None, None),
    ("uncore_imc/cas_count_read/ uncore_imc/cas_count_read_sch0/ uncore_imc/cas_count_read_sch1/", 128, None, None),
    ("uncore_imc/event=0x03,umask=0x01/ uncore_imc/event=0x03,umask=0x02/", None, None, None),
    ("unc_m_cas_count_sch0_rd unc_m_cas_count_sch1_rd", 128, None, None),
    ("UNC_M_TOTAL_DATA", None, None, 32),
    ("amd_df/config=0x3807/ amd_df/config=0x100403847/", None, None, 128),
    ("amd_df/config=0x700fe1f/", 64, None, None),
    ("local_socket_write_data_beats_dram_0 remote_socket_write_data_beats_dram_0", None, 128, None),
    ("arm_cmn_0/hnf_mc_reqs,bynodeid=1,nodeid=8/ arm_cmn_0/hnf_mc_reqs,bynodeid=1,nodeid=0/", None, None, 128),
    ("arm_cmn_0/hns_mc_reqs_local_sn/ nest_mcs01_imc/PM_MCS01_128B_RD_DISP_PORT01/", None, None, None),
    ("flux_rd flux_wr", 32, 32, 64),
    ("cmem_rd_data cmem_wr_total_bytes", 32, 1, 33),
    ("nvidia_ucf_pmu_0/mem_bytes_rd,dst_loc_cmem=1/ nvidia_ucf_pmu_0/mem_bytes_rd/", 1, None, None),
    ("uncore_dmc_0/read_txns/ uncore_dmc_1/read_txns/ uncore_dmc_0/write_txns/", 128, 64, 192),
    ("imx8_ddr0/axid-read,axi_mask=0xffff/ imx8_ddr0/axid-read,axi_id=0x70/", 1, None, None),
    ("imx8mn_ddr.read_cycles", 8, None, None),
]


def counts(**events):
    return perf_block([f"{count}      {name}" for name, count in events.items()])


class Machines(Case):
    def test_other_memories(self):
        for names, metric, size in (
            ("unc_mchbm_cas_count.rd unc_mchbm_cas_count.wr", "hbm", 64),
            ("unc_mchbm_cas_count.all", "hbm", 32),
            ("unc_e_rpq_inserts unc_e_wpq_inserts", "hbm", 128),
            ("UNC_M_PMM_RPQ_INSERTS UNC_M_PMM_WPQ_INSERTS", "pmm", 128),
            ("unc_cxlcm_rxc_pack_buf_inserts.mem_data unc_cxldp_txc_agf_inserts.m2s_data", "cxl", 128),
        ):
            run = self.summary(counts(**dict.fromkeys(names.split(), 1000)))
            self.means(run, {"bandwidth." + metric: 1000 * size, "bandwidth": None})

    def test_an_unsettled_size_gets_a_formula_that_works(self):
        for event in "arm_cmn_0/hns_mc_reqs_local_sn/", "nest_mcs01_imc/PM_MCS01_128B_RD_DISP_PORT01/":
            log = counts(**{event: 1000})
            message = self.summary(log)["warnings"][0]["message"]
            formula = re.search(r"--metric '(.*)'", message)[1]
            self.means(self.summary(log, "--metric", formula), {"bandwidth": 64000})

    def test_amd_controllers_belong_to_the_socket_that_reads_them(self):
        rows = (("CPU0", 0, 4000), ("CPU0", 1, 4000), ("CPU64", 2, 1000), ("CPU64", 3, 1000))
        log = perf_block([f"{cpu}   {count}   amd_umc_{unit}/umc_cas_cmd.all/" for cpu, unit, count in rows])
        self.means(self.summary(log, "--by", "socket"), {"bandwidth@socket0": 512000, "bandwidth@socket1": 128000})

    def test_half_of_a_xeon_6_is_warned_of(self):
        run = self.summary(counts(**{READS: 1000, "uncore_imc_0/cas_count_read_sch1/": 10}))
        self.warned(run, "some-channels", "half")

    def advice(self, *events):
        return " ".join(self.summary(counts(**dict.fromkeys(events, 10**9)), "--peak", "99GB/s")["verdict"]["next"])

    def test_halves_under_unlike_names_are_warned_of(self):
        run = self.summary(perf_block([f"1000      {READS}", "1000      uncore_imc/event=0x6,umask=0xcf/"]))
        self.warned(run, "some-channels", "only sub-channel 0 is used")

    def test_an_unknown_event_of_the_controller_is_named_only_for_want_of_a_known_one(self):
        queue = "1000      unc_m_rpq_inserts"
        self.warned(self.summary(perf_block([queue])), "unused-counter", "unc_m_rpq_inserts may count")
        self.codes(self.summary(perf_block([queue, f"1000      {READS}"])))
        self.codes(self.summary(perf_block([queue]), "--metric", 'bandwidth=sum("unc_m_rpq*")*64/time'))

    def test_power_is_not_told_of_other_vendors_events(self):
        log = self.write(perf_block(["1000      nest_mcs01_imc/PM_MCS01_64B_RD_DISP_PORT01/"]))
        self.assertNotRegex(self.call("summary", log).stdout, "Intel|Zen|Neoverse")

    def test_advice_fits_the_machine(self):
        for event, wanted, unwanted in (
            ("umc_cas_cmd.all", "ex_no_retire", "LLC-load|mem_io|topdown"),
            ("dram_channel_data_controller_0", "mem_io_local", "LLC-load|ex_no_retire"),
            ("arm_cmn_0/hnf_mc_reqs/", "ll_cache_miss_rd", "stall_backend_mem"),
            ("ali_drw_21000/hif_rd_or_wr/", "stall_backend_mem", "N1"),
            ("cpu_core/cycles/", "data_read/", "cas_count|umc_"),
            ("cycles", "bwlens record", "flux_rd|umc_"),
        ):
            with self.subTest(event=event):
                self.assertRegex(self.advice(event), wanted)
                self.assertNotRegex(self.advice(event), unwanted)

    def test_what_is_advised_gives_a_metric_and_is_in_the_manual(self):
        manual = (ROOT / "docs" / "recording.md").read_text()
        rows = [line.split("\t") for line in (ROOT / "data" / "collect.tsv").read_text().splitlines()]
        rows = [row for row in rows if row[0] in ("traffic", "stalls")]
        self.assertGreater(len(rows), 15)
        for row in rows:
            need, events = row[0], row[7]
            names = re.findall(r"[\w.-]+(?:/[^/]*/)?", events)
            given = {name: 1000 - 10 * i for i, name in enumerate(names)}
            run = self.summary(counts(cycles=10**5, instructions=10**5, **given))
            found = {*run["metrics"], *(node["metric"] for node in run["verdict"]["topdown"])}
            self.assertTrue(found & ({"bandwidth"} if need == "traffic" else {"memory_bound", "llc_mpki"}), events)
            self.assertIn(" ".join(f"`{step}`" for step in events.split()), manual)

    def test_rows_of_ones_own(self):
        log = counts(**{"acme_ddr_0/beats/": 1000, "acme_ddr_1/beats/": 500, "flux_rd": 1000})
        self.means(self.summary(log), {"bandwidth": None, "bandwidth.read": 32000})
        rows = "# mine\r\nmemory.total\t16\tarm\tacme_ddr_#\tbeats\r\nmemory.read\t64\t-\t-\tflux_rd\r\n"
        self.write(rows, "config/bwlens/counters.tsv")
        self.means(self.summary(log, "--by", "channel"), {"bandwidth@channel1": 8000, "bandwidth.read": 64000})
        for row, cause in ("memory.total 16 - - x", "tabs"), ("memory.total\t16\t-\t-\t(x", "regular expr"):
            self.write(row, "config/bwlens/counters.tsv")
            self.refused("counters.tsv: .*" + cause, "summary", "log")


class Traffic(Case):
    def test_families(self):
        for names, *sizes in FAMILIES:
            with self.subTest(names=names):
                run = self.summary(counts(**{name: 1000 for name in names.split()}))
                self.means(
                    run,
                    {
                        metric: size and size * 1000
                        for metric, size in zip(("bandwidth.read", "bandwidth.write", "bandwidth"), sizes)
                    },
                )

    def test_the_printed_unit_decides(self):
        rows = [f"10.00 MiB  {READS}", "5,000 Bytes llc_misses.mem_write"]
        self.means(self.summary(perf_block(rows)), {"bandwidth.read": 10 * MIB, "bandwidth.write": 5000})

    def test_doubtful_counters_are_warned_of(self):
        self.warned(self.summary(counts(unc_m_cas_count_rd=5)), "assumed-unit", "unverified")
        self.warned(self.summary(counts(**{"uncore_imc_2/cas_count_read/": 5})), "some-channels")
        for name in ("imc/event=0x04,umask=0x0f/", "arm_dmc620_10008c000/clkdiv2_allocate,mask=0x1f/"):
            run = self.summary(counts(**{name: 5}))
            self.means(run, {"bandwidth": None, "bandwidth.read": None})
            self.warned(run, "unused-counter", "--metric")

    def test_the_verdict_keeps_its_warnings_whichever_metric_is_shown(self):
        log = counts(cycles=10, instructions=5, unc_m_cas_count_rd=5)
        self.warned(self.summary(log, "--metric", "ipc"), "assumed-unit")
        self.refused("--strict", "summary", "log", "--metric", "ipc", "--strict")

    def test_channels_under_one_name(self):
        rows = [f"{count}      unc_m_cas_count.rd" for count in (1000, 1001)]
        self.warned(self.summary(perf_block(rows)), "repeated-event", "channels")
        self.codes(self.summary(perf_block([*rows, "1000000000 ns   duration_time"])))

    def test_a_pmu_in_brackets(self):
        rows = [f"1000      unc_m_cas_count.rd [uncore_imc_{channel}]" for channel in (0, 1)]
        rows += ["400      cycles [cpu]", "100      instructions:u [cpu]"]
        run = self.summary(perf_block(rows), "--by", "channel")
        self.means(run, {"bandwidth.read": 128000, "bandwidth.read@channel1": 64000, "ipc": 0.25})

    def test_all_channels_go_before_a_selection(self):
        run = self.summary(counts(**{"uncore_imc_0/cas_count_read/": 10, "unc_m_cas_count.rd": 40}))
        self.means(run, {"bandwidth.read": 40 * 64})
        self.codes(run)

    def test_parts_that_are_not_counted(self):
        self.warned(self.summary(counts(**{"unc_m_cas_count_sch0.rd": 5})), "some-channels", "half")
        row = "1.000000000,S{},1,{},,unc_m_cas_count.all,{},,\n"
        run = self.summary(row.format(0, 1000, "9,100.00") + row.format(1, "<not counted>", "0,0.00"))
        self.warned(run, "some-channels", "1 of 2")
        self.assertIsNone(run["traffic"]["sockets"])

    def test_core_types_that_do_not_match(self):
        events = {"cpu_core/cycles/": 6, "cpu_atom/cycles/": 4, "cpu_core/instructions/": 12}
        self.warned(self.summary(counts(**events)), "hybrid-cpu", "same core types")
        self.means(
            self.summary(counts(**events), "--metric", "ipc=cpu_core/instructions/ / cpu_core/cycles/"), {"ipc": 2}
        )

    def test_core_types_spell_cycles_differently(self):
        events = {"cpu_core/CPU_CLK_UNHALTED.THREAD/": 2, "cpu_atom/CPU_CLK_UNHALTED.CORE/": 8}
        self.means(
            self.summary(counts(**events, **{"cpu_core/instructions/": 4, "cpu_atom/inst_retired.any/": 1})),
            {"ipc": 0.5},
        )

    def test_one_quiet_core_type_is_no_idle_machine(self):
        events = {"cpu_atom/cycles/": 1000, "cpu_core/cache-references/": 10**9}
        self.assertEqual(self.summary(counts(**events))["verdict"]["kind"], "unknown")
        self.assertEqual(self.summary(counts(**events, **{"cpu_core/cycles/": 1000}))["verdict"]["kind"], "idle")

    def test_top_down_of_one_core_type(self):
        events = {"cpu_core/cycles/": 6, "cpu_atom/cycles/": 4, "cpu_core/topdown-be-bound/": 12}
        self.warned(self.summary(counts(**events)), "hybrid-cpu", "leave out")
        self.codes(self.summary(counts(**{**events, "cpu_atom/cycles/": "<not counted>"})))
        events.update({"cpu_atom/topdown-be-bound/": 3, "cpu_core/topdown-mem-bound/": 6})
        self.warned(self.summary(counts(**events)), "hybrid-cpu", "too low")
        rows = [
            f"  TopdownL1 (cpu_{kind})   #  {share} %  tma_backend_bound"
            for kind, share in (("core", 60), ("atom", 10))
        ]
        run = self.summary(perf_block(["9,000      cycles", *rows]))
        self.means(run, {"backend_bound": 0.6})
        self.warned(run, "hybrid-cpu", "those of cpu_core alone")

    def test_misses_are_only_an_estimate(self):
        self.means(self.summary(counts(**{"LLC-load-misses": 10})), {"bandwidth": None, "bandwidth.estimate": 640})
        self.warned(self.summary(counts(**{"cache-misses": 10})), "counter-meaning", "AMD")
        self.means(self.summary(counts(**{"cache-misses": 10, "umc_cas_cmd.all": 1})), {"bandwidth.estimate": None})


class Stalls(Case):
    def test_top_down(self):
        events = {"topdown-retiring": 20, "topdown-bad-spec": 10, "topdown-fe-bound": 10, "topdown-be-bound": 60}
        self.means(
            self.summary(counts(**events, **{"topdown-mem-bound": 45})),
            {"frontend_bound": 0.1, "backend_bound": 0.6, "memory_bound": 0.45},
        )
        events.update(
            {
                "cycle_activity.stalls_mem_any": 30,
                "exe_activity.bound_on_stores": 10,
                "cycle_activity.stalls_total": 50,
                "exe_activity.1_ports_util": 16,
                "exe_activity.2_ports_util": 20,
            }
        )
        self.means(self.summary(counts(**events)), {"memory_bound": 0.6 * 40 / (50 + 16 + 0.2 * 20 + 10)})

    def test_zen_says_which_width_it_assumes(self):
        text = counts(
            **{
                "ls_not_halted_cyc": 100,
                "de_no_dispatch_per_slot.backend_stalls": 240,
                "ex_no_retire.load_not_complete": 30,
                "ex_no_retire.not_complete": 60,
            }
        )
        run = self.summary(text)
        self.means(run, {"backend_bound": 0.4, "memory_bound": 0.2})
        self.warned(run, "counter-meaning", "Zen 5")
        self.means(self.summary(text, "--metric", "zen_slots=8*cycles"), {"backend_bound": 0.3})

    def test_a_negative_share(self):
        events = {"total-slots": 100, "slots-issued": 90, "fetch-bubbles": 30, "recovery-bubbles": 5}
        run = self.summary(counts(**{f"topdown-{name}": count for name, count in events.items()}))
        self.warned(run, "impossible-share", "backend_bound is -25")

    def test_a_quiet_back_end_speaks_against_the_clue_of_low_ipc(self):
        run = self.summary(counts(cycles=10**9, instructions=10**8, **{"stalled-cycles-backend": 10**8}))
        self.assertIn("is only 10.0%", " ".join(run["verdict"]["evidence"]))

    def test_arm_and_bus(self):
        log = counts(cpu_cycles=100, stall_backend=50, stall_backend_mem=30)
        self.means(self.summary(log), {"backend_bound": 0.5, "memory_bound": 0.3})
        # The system cache lies past the core, so only the misses of the last level can be DRAM's.
        for misses, share, bottleneck in (10**4, 0.003, "cache"), (10**7, 0.3, "dram"):
            stalls = {"stall_backend": 5 * 10**8, "stall_backend_mem": 3 * 10**8}
            log = counts(cpu_cycles=10**9, ll_cache_miss_rd=misses, **stalls)
            run = self.summary(log, "--metric", "dram_bound")
            self.means(run, {"dram_bound": share})
            self.assertEqual(run["verdict"]["bottleneck"], bottleneck)
        twins = counts(**{f"fp_arith_inst_retired.{width}_flops": 10**9 for width in (4, 8)})
        self.means(self.summary(twins), {"flops": 4e9})
        self.means(
            self.summary(counts(**{"umc_data_slot_clks.all": 150, "umc_mem_clk": 100})), {"bus_utilisation": 0.75}
        )


class Formulas(Case):
    LOG = perf_block(["600      my-event", "200      box/rd,x=1/", "100      cycles", "4.00 MiB  moved"], 2)

    def test_names_keep_their_dashes_and_slashes(self):
        for formula, value in (
            ("my-event/cycles", 6),
            ("(my-event - box/rd,x=1/)/cycles", 4),
            ("box/rd,x=1//time", 100),
            ('"MY-EVENT" / -cycles * 2 + 1', -11),
            ("moved/time", 2 * MIB),
        ):
            self.means(self.summary(self.LOG, "--metric", "x=" + formula), {"x": value})

    def test_a_redefined_metric_feeds_the_rest(self):
        for formula in ("my-event*64/time", "my-event*64B"):
            run = self.summary(
                self.LOG, "--metric", "bandwidth=" + formula, "--metric", "utilization", "--peak", "24kB/s"
            )
            self.means(run, {"bandwidth": 19200, "utilisation": 0.8})
            self.assertEqual((run["metrics"]["bandwidth"]["unit"], run["verdict"]["kind"]), ("B/s", "bandwidth-bound"))

    def test_rates_and_scopes(self):
        log = "time [s],memory.total@socket0 [GB/s],memory.total@socket1 [GB/s]\n2,30,10\n"
        run = self.summary(log, "--metric", "full=bandwidth/80GB/s", "--metric", "first=bandwidth@socket0/bandwidth")
        self.means(run, {"full": 0.5, "first": 0.75})
        self.assertEqual([figures["unit"] for figures in run["metrics"].values()], ["1", "1"])
        self.assertEqual(run["metrics"]["first"]["scope"], "socket0 and system")
        self.refused("bandwidth@socket7", "summary", "log", "--metric", "x=bandwidth@socket7/2")

    def test_faults_are_named(self):
        log = self.write(self.LOG)
        for metric, pattern in (
            ("ipc", "needs instructions.*offers duration, my-event"),
            ("nope", "'nope' is no metric"),
            ("x=cycles*(2", r"'\)' is missing"),
            ("x=cycles+1", "adds a count"),
            ("x=cycles*cycles", "not a count, a rate"),
            ("x=x", "uses itself"),
            ("x=" + "(" * 99 + "1" + ")" * 99, "limit of 64"),
            ("x=1" + "+1" * 2000, "limit of 1000"),
        ):
            self.refused(pattern, "summary", log, "--metric", metric)
