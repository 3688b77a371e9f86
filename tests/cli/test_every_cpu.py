"""For every CPU that `record` knows, the events that it picks must let the analysis name each kind of program.

The counts are synthetic. They follow from one model of each program, and not from bwlens's formulas.
"""
import re
from typing import NamedTuple

from machines import MadeUpMachine
from support import ROOT, perf_block

CYCLES = 3e9


class Program(NamedTuple):
    """Shares of the slots, shares of the cycles that stall for loads, and events per cycle."""

    retiring: float
    speculation: float
    front_end: float
    back_end: float
    stalls: float = 0.02
    dram_stalls: float = 0.002
    dram_misses: float = 1e-5
    l1_misses: float = 5e-4
    mispredictions: float = 2e-4
    fetch_misses: float = 2e-4


MEMORY = ("memory", "dram", "dram-latency", "dram-bandwidth")
PROGRAMS = {
    "chase": (Program(0.05, 0.01, 0.02, 0.92, 0.88, 0.8, 0.003, 0.004), MEMORY),
    # Loads that wait for a fill buffer stall with no miss of the last level under way.
    "stream": (Program(0.13, 0.01, 0.02, 0.84, 0.7, 0.3, 0.02, 0.03), MEMORY),
    "in cache": (Program(0.12, 0.01, 0.02, 0.85, 0.75, l1_misses=0.03), ("cache", "memory", "back-end", "unknown")),
    "branches": (Program(0.2, 0.45, 0.27, 0.08, mispredictions=0.035), ("branches",)),
    "front end": (Program(0.2, 0.03, 0.7, 0.07, fetch_misses=0.04), ("front-end", "unknown")),
    "division": (Program(0.1, 0.01, 0.02, 0.87), ("core", "back-end", "unknown")),
    "arithmetic": (Program(0.9, 0.01, 0.03, 0.06), ("instructions",)),
}
INTEL, AMD = "GenuineIntel", "AuthenticAMD"
CORE, HYBRID, ARM = "cpu/events/cpu-cycles", "cpu_core/events/topdown-mem-bound", "armv8_pmuv3_0/events/"
# The CPU, what its kernel shows, and its slots a cycle.
CPUS = {
    "Sapphire Rapids": ((INTEL, 6, 0x8F), "cpu/events/topdown-mem-bound", 6),
    "Sapphire Rapids, a guest": ((INTEL, 6, 0x8F), CORE, 6),
    "Lunar Lake": ((INTEL, 6, 0xBD), HYBRID, 8),
    "Alder Lake": ((INTEL, 6, 0x97), HYBRID, 6),
    "Ice Lake": ((INTEL, 6, 0x6A), "cpu/events/topdown-be-bound", 5),
    "Ice Lake, a guest": ((INTEL, 6, 0x6A), CORE, 5),
    "Skylake": ((INTEL, 6, 0x55), CORE, 4),
    "Broadwell": ((INTEL, 6, 0x4F), CORE, 4),
    "Haswell": ((INTEL, 6, 0x3F), CORE, 4),
    "Sierra Forest": ((INTEL, 6, 0xAF), CORE, 6),
    "Clearwater Forest": ((INTEL, 6, 0xDD), CORE, 8),
    "Alder Lake N": ((INTEL, 6, 0xBE), CORE, 5),
    "Zen 4": ((AMD, 25, 17), CORE, 6),
    "Zen 3": ((AMD, 25, 1), CORE, 6),
    "Zen 2": ((AMD, 23, 49), CORE, 5),
    "Neoverse V2": (None, ARM + "stall_backend_mem", 8),
    "Neoverse N1": (None, ARM + "ll_cache_miss_rd", 4),
    "Sandy Bridge": ((INTEL, 6, 0x2D), CORE, 4),
}


def per_cycle(event, p, width):
    near_stalls = p.stalls - p.dram_stalls
    for pattern, value in (
        (r"^(cpu-)?cycles$", 1),
        (r"^instructions|retire_slots|topdown.retiring", p.retiring * width),
        (r"^(cpu_core/)?slots", width),
        (r"topdown.bad.spec", p.speculation * width),
        (r"topdown.fe.bound|not_delivered|from_frontend", p.front_end * width),
        (r"topdown.be.bound|backend_stalls", p.back_end * width),
        (r"topdown-mem-bound", min(p.back_end, p.stalls / (1 - p.retiring) * p.back_end) * width),
        (r"uops_issued", (p.retiring + 0.7 * p.speculation) * width),
        (r"recovery_cycles", 0.3 * p.speculation),
        (r"stalls_l3_miss|memory_stalls.mem|llc_miss|dram_hit", p.dram_stalls),
        (r"stalls_l2_miss|stall_backend_mem$", p.dram_stalls + 0.7 * near_stalls),
        (r"memory_stalls.l[123]", near_stalls / 3),
        (r"stalls_load.(l2|llc)_hit", near_stalls / 2),
        (r"mem_any|ldm_pending|bound_on_loads|mem_bound_stalls|load_not_complete|membound", p.stalls),
        (r"stalls_total|not_complete", 0.95 * (1 - p.retiring)),
        (r"ports_util", 0.04),
        (r"bound_on_stores|resource_stalls.sb", 0.002),
        (r"cycles_with_data_rd", min(1.1 * p.dram_stalls, 1)),
        (r"cmask", p.dram_stalls * (p.dram_misses > 0.01)),
        (r"stall_backend$", p.back_end),
        (r"stall_frontend", p.front_end + p.speculation / 2),
        (r"l3_hit", p.l1_misses - p.dram_misses),
        (r"rmt_dram|io_remote", 0),
        (r"l3_miss|(?<![di])cache.miss|from_sys", p.dram_misses),
        (r"dcache", p.l1_misses),
        (r"icache", p.fetch_misses),
        (r"branch-misses|br_mis", p.mispredictions),
    ):
        if re.search(pattern, event):
            return value
    raise AssertionError(f"the model lacks {event}")


class EveryCpu(MadeUpMachine):
    def events_of(self, cpu, device, smt):
        plan = self.plan(cpu, [device], files={"sys/devices/system/cpu/smt/active": str(smt)})
        events = re.findall(r"[^,/{}]+(?:/[^/]*/)?", plan["events"])
        return [event for event in events if event not in ("task-clock", "context-switches", "page-faults")]

    def run_of(self, events, program, width):
        rows = [f"{per_cycle(event, program, width) * CYCLES:,.0f}      {event}" for event in events]
        log = perf_block(["1,000.00 msec task-clock", *rows])
        return self.summary(log + f"# bwlens machine.slots: {width}\n")

    def test_each_kind_of_program_is_named(self):
        for name, (cpu, device, width) in CPUS.items():
            for events in {tuple(self.events_of(cpu, device, smt)) for smt in (0, 1)}:
                for kind, (program, names) in PROGRAMS.items():
                    with self.subTest(cpu=name, events=len(events), program=kind):
                        run = self.run_of(events, program, width)
                        self.check(run, kind, names, events)

    def check(self, run, kind, names, events):
        verdict, text = run["verdict"], " ".join(events)
        self.assertEqual([w for w in run["warnings"] if "cache-misses" not in w["message"]], [])
        if kind == "branches" and not re.search("branch-misses|br_mis|bad.spec|recovery", text):
            # No counter is left for mispredictions, so this can be no more than a guess.
            self.assertTrue(verdict["basis"] == "clue" or verdict["bottleneck"] == "unknown", verdict)
        else:
            self.assertIn(verdict["bottleneck"], names, verdict["evidence"])
        if names == MEMORY:
            self.assertIn(verdict["kind"], ("memory-bound", "latency-bound"))
        elif kind != "in cache":
            self.assertEqual(verdict["kind"], "not-memory-bound", verdict["evidence"])

    def test_no_row_of_the_table_is_left_out(self):
        rows = [line for line in (ROOT / "data/collect.tsv").read_text().splitlines() if line.startswith("stalls")]
        chosen = {tuple(self.events_of(cpu, device, 0)) for cpu, device, _ in CPUS.values()}
        self.assertEqual(len(chosen), len(rows))
