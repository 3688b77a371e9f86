#include "stats/verdict/verdict.h"

#include "ingest/base/builtin.h"
#include "stats/verdict/physics.h"

// Whether the cores wait for memory.
typedef enum { STALLS_UNKNOWN, STALLS_FEW, STALLS_MANY } Stalls;

const char *verdict_name(VerdictKind kind) {
    static const char *const names[VERDICT_KINDS] = {"bandwidth-bound",  "latency-bound", "memory-bound",
                                                     "not-memory-bound", "below-peak",    "idle",
                                                     "unknown"};
    return names[kind];
}

const char *verdict_basis(const Verdict *verdict) {
    if (verdict->ground == BY_SIMULATION)
        return "simulated";
    bool nothing_known = verdict->kind == VERDICT_UNKNOWN && verdict->ground == BY_NOTHING;
    return nothing_known || verdict->kind_is_clue || verdict->ground == BY_CLUES ? "clue" : "measured";
}

static double threshold_of(const char *metric) {
    return topdown_node(topdown_node_of(metric))->threshold;
}

static Bottleneck judge_time(const Readings *readings) {
    if (readings->cpus < threshold("waiting.cpus"))
        return BOTTLENECK_WAITING;
    double kernel_share = readings->system_cpus / (readings->user_cpus + readings->system_cpus);
    return kernel_share > threshold("kernel.share") ? BOTTLENECK_KERNEL : BOTTLENECK_UNKNOWN;
}

static bool bus_is_full(const Readings *readings) {
    // A figure that is exactly on the threshold must not fall under it by the rounding of a mean.
    const double rounding = 1e-9;
    return readings->utilisation + rounding >= readings->saturation ||
           readings->bus + rounding >= threshold("saturated.bus");
}

// Each node is held against its own threshold, and the nearest to memory_bound decides.
static Stalls measured_stalls(const Topdown *topdown) {
    int memory = topdown_node_of("memory_bound"), dram = topdown_node_of("dram_bound");
    if (topdown->refused[memory])
        return STALLS_UNKNOWN;
    if (!isnan(topdown->shares[memory]))
        return topdown_is_flagged(topdown, memory) ? STALLS_MANY : STALLS_FEW;
    if (topdown_share(topdown, "backend_bound") <= threshold_of("memory_bound"))
        return topdown->refused[dram] ? STALLS_UNKNOWN : STALLS_FEW;
    double parts = 0;
    for (int node = 0; node < topdown_node_count(); node++)
        if (topdown_node(node)->parent == memory)
            parts += fmax(topdown_share(topdown, topdown_node(node)->metric), 0);
    if (parts > threshold_of("memory_bound") || topdown_is_within(topdown->end, dram) ||
        topdown_is_flagged(topdown, dram))
        return STALLS_MANY;
    return isnan(topdown_share(topdown, "dram_bound")) ? STALLS_UNKNOWN : STALLS_FEW;
}

// On Sandy and Ivy Bridge, the front end's event counts every cycle that issues nothing, for any reason. So
// it names the front end only beside misses of instructions, or where nothing else stalls.
static bool shows_front_end(const Readings *readings) {
    return readings->budget.costs[CAUSE_FETCH] >= threshold("budget.ruled_out") ||
           readings->backend_stalls < threshold("budget.ruled_out");
}

static bool seems_front_end(const Readings *readings) {
    return readings->backend_stalls < threshold_of("backend_bound") &&
           readings->frontend_stalls > threshold("generic.frontend");
}

static Stalls guessed_stalls(const Readings *readings) {
    const Budget *budget = &readings->budget;
    double misses = budget->costs[CAUSE_DRAM], branches = budget->costs[CAUSE_BRANCHES];
    if (budget_dram_ceiling(budget) < threshold("budget.named"))
        return STALLS_FEW;
    if (misses >= threshold("budget.certain") && !(readings->ipc >= threshold("budget.certain_ipc")))
        return STALLS_MANY;
    if (isnan(readings->ipc))
        return STALLS_UNKNOWN;
    if (readings->ipc >= threshold("stalled.ipc") || seems_front_end(readings))
        return STALLS_FEW;
    // Mispredictions may explain a low IPC better than misses can.
    double to_beat = isnan(misses) ? threshold("budget.mispredictions") : misses;
    return branches > to_beat ? STALLS_FEW : STALLS_MANY;
}

// Of the misses that stay on the chip, the kind that could cost the most.
static Bottleneck guess_from_near_misses(const Readings *readings) {
    const double *costs = readings->budget.costs;
    double data = fmax(costs[CAUSE_CACHE], costs[CAUSE_TLB]), most = fmax(data, costs[CAUSE_FETCH]);
    bool explains = readings->ipc < threshold("stalled.ipc") && most >= threshold("budget.explains");
    bool certain =
        readings->ipc < threshold("budget.certain_ipc") && most >= threshold("budget.certain_near");
    if (!explains && !certain)
        return BOTTLENECK_UNKNOWN;
    return most == data ? BOTTLENECK_CACHE : BOTTLENECK_FRONT_END;
}

static bool all_ruled_out(const Budget *budget) {
    return budget_dram_ceiling(budget) < threshold("budget.ruled_out") &&
           budget_rules_out(budget, CAUSE_BRANCHES) && budget_rules_out(budget, CAUSE_CACHE);
}

static Bottleneck guess_bottleneck(const Readings *readings, Stalls stalls) {
    const Budget *budget = &readings->budget;
    if (stalls == STALLS_MANY)
        return isnan(budget->costs[CAUSE_DRAM]) ? BOTTLENECK_MEMORY : BOTTLENECK_DRAM;
    if (readings->ipc >= threshold("retiring.ipc"))
        return BOTTLENECK_INSTRUCTIONS;
    bool slow = readings->ipc < threshold("stalled.ipc");
    double branches = budget->costs[CAUSE_BRANCHES];
    Bottleneck near = guess_from_near_misses(readings);
    if (branches >= threshold(near ? "budget.named" : "budget.ruled_out"))
        return BOTTLENECK_BRANCHES;
    if (seems_front_end(readings) && shows_front_end(readings))
        return BOTTLENECK_FRONT_END;
    if (near)
        return near;
    return slow && all_ruled_out(budget) ? BOTTLENECK_CORE : BOTTLENECK_UNKNOWN;
}

static VerdictKind kind_of(const Readings *readings, Stalls stalls) {
    bool has_room = readings_know_room(readings);
    if (stalls == STALLS_MANY)
        return has_room ? VERDICT_LATENCY_BOUND : VERDICT_MEMORY_BOUND;
    if (stalls == STALLS_FEW)
        return VERDICT_NOT_MEMORY_BOUND;
    return has_room ? VERDICT_BELOW_PEAK : VERDICT_UNKNOWN;
}

bool front_end_may_be_branches(const Readings *readings) {
    const Topdown *topdown = &readings->topdown;
    return topdown->end == topdown_node_of("frontend_bound") &&
           isnan(topdown_share(topdown, "bad_speculation")) && isnan(readings->budget.costs[CAUSE_BRANCHES]);
}

// The end of the tree's path, unless the log's own counts of misses speak against it.
static Bottleneck bottleneck_by_tree(const Readings *readings) {
    const Topdown *topdown = &readings->topdown;
    const double *costs = readings->budget.costs;
    Bottleneck named = topdown_node(topdown->end)->bottleneck;
    if (bottleneck_is_within(named, BOTTLENECK_DRAM) && 3 * costs[CAUSE_DRAM] < threshold("budget.ruled_out"))
        return BOTTLENECK_MEMORY;
    // Without a share for bad speculation, the stalls that follow each misprediction pass for the front end's
    // own.
    bool lacks_speculation = isnan(topdown_share(topdown, "bad_speculation"));
    if (named == BOTTLENECK_FRONT_END && lacks_speculation &&
        costs[CAUSE_BRANCHES] >= topdown->shares[topdown->end] / 2 &&
        costs[CAUSE_BRANCHES] >= threshold("budget.named"))
        return BOTTLENECK_BRANCHES;
    return named;
}

static Verdict judge_cores(const Readings *readings) {
    const Topdown *topdown = &readings->topdown;
    Verdict verdict = {.ground = BY_NOTHING};
    bool contradicted = topdown->end == topdown_node_of("bad_speculation") &&
                        !physics_allows_pair("bad_speculation", topdown->shares[topdown->end], "branch_cost",
                                             readings->budget.costs[CAUSE_BRANCHES]);
    if (topdown->end != NO_NODE && !contradicted) {
        verdict.bottleneck = bottleneck_by_tree(readings);
        verdict.ground = BY_TOPDOWN;
    }
    Stalls stalls = measured_stalls(topdown);
    if (stalls == STALLS_UNKNOWN) {
        bool elsewhere = verdict.ground == BY_TOPDOWN &&
                         !bottleneck_is_within(BOTTLENECK_MEMORY, verdict.bottleneck) &&
                         !bottleneck_is_within(verdict.bottleneck, BOTTLENECK_MEMORY);
        stalls = elsewhere ? STALLS_FEW : guessed_stalls(readings);
        verdict.kind_is_clue = stalls != STALLS_UNKNOWN;
    }
    verdict.kind = kind_of(readings, stalls);
    if (verdict.ground == BY_NOTHING) {
        verdict.bottleneck = guess_bottleneck(readings, stalls);
        // Misses that were measured not to stall the cores are no clue.
        if (!verdict.kind_is_clue && stalls == STALLS_FEW && verdict.bottleneck == BOTTLENECK_CACHE &&
            isnan(topdown_share(topdown, "dram_bound")))
            verdict.bottleneck = BOTTLENECK_UNKNOWN;
        verdict.ground = verdict.bottleneck ? BY_CLUES : BY_NOTHING;
    }
    // The tree can go no deeper, but the misses are enough to explain it.
    if (verdict.bottleneck == BOTTLENECK_BACK_END && verdict.kind_is_clue && stalls == STALLS_MANY &&
        readings->budget.costs[CAUSE_DRAM] >= topdown->shares[topdown->end] / 2) {
        verdict.bottleneck = BOTTLENECK_DRAM;
        verdict.ground = BY_CLUES;
    }
    if (verdict.bottleneck == BOTTLENECK_DRAM && verdict.kind == VERDICT_LATENCY_BOUND)
        verdict.bottleneck = BOTTLENECK_DRAM_LATENCY;
    bool left_the_tree =
        verdict.bottleneck == BOTTLENECK_BRANCHES && topdown->end == topdown_node_of("frontend_bound");
    if (left_the_tree || front_end_may_be_branches(readings))
        verdict.ground = BY_CLUES;
    return verdict;
}

// Traffic goes first, since Callgrind's prefetcher loses some streams, which then look irregular.
static Verdict judge_simulation(const Simulation *simulation) {
    Verdict verdict = {.ground = BY_SIMULATION, .bottleneck = BOTTLENECK_DRAM_BANDWIDTH};
    double utilisation = simulation->traffic / simulation->reach;
    if (utilisation >= threshold("saturated.achievable")) {
        verdict.kind = VERDICT_BANDWIDTH_BOUND;
    } else if (utilisation >= threshold("simulated.traffic")) {
        verdict.kind = VERDICT_MEMORY_BOUND;
        verdict.bottleneck = BOTTLENECK_DRAM;
    } else if (simulation->unhidden >= threshold("simulated.ceiling")) {
        verdict.kind = VERDICT_LATENCY_BOUND;
        verdict.bottleneck = BOTTLENECK_DRAM_LATENCY;
    } else {
        // Its branch predictor and its clock are too crude to name any other cause.
        verdict.kind = simulation->ceiling >= threshold("simulated.ceiling") ? VERDICT_UNKNOWN
                                                                             : VERDICT_NOT_MEMORY_BOUND;
        verdict.bottleneck = BOTTLENECK_UNKNOWN;
    }
    return verdict;
}

static Verdict judge_machine(const Readings *readings) {
    if (bus_is_full(readings))
        return (Verdict){
            .kind = VERDICT_BANDWIDTH_BOUND, .bottleneck = BOTTLENECK_DRAM_BANDWIDTH, .ground = BY_BUS};
    if (readings->cycle_rate < threshold("idle.cycles") &&
        !(readings->bandwidth >= threshold("idle.traffic")))
        return (Verdict){.kind = VERDICT_IDLE, .bottleneck = BOTTLENECK_IDLE, .ground = BY_TIME};
    Verdict verdict = judge_cores(readings);
    return verdict.ground == BY_NOTHING && readings->simulation.present
               ? judge_simulation(&readings->simulation)
               : verdict;
}

Verdict verdict_of(const Readings *readings) {
    Verdict verdict = judge_machine(readings);
    Bottleneck by_time = judge_time(readings);
    // What a monitor saw tells why a program waited, or stands in where nothing else is known.
    Bottleneck cause = readings->pressure.bottleneck;
    if (cause && by_time == BOTTLENECK_UNKNOWN && verdict.bottleneck == BOTTLENECK_UNKNOWN)
        return (Verdict){verdict.kind, cause, BY_TIME, verdict.kind_is_clue};
    if (by_time == BOTTLENECK_UNKNOWN)
        return verdict;
    // Valgrind sees only what runs in user mode.
    if (verdict.ground == BY_SIMULATION)
        verdict.kind = VERDICT_UNKNOWN;
    verdict.bottleneck = by_time == BOTTLENECK_WAITING && cause ? cause : by_time;
    verdict.ground = BY_TIME;
    if (verdict.kind == VERDICT_BANDWIDTH_BOUND || verdict.kind == VERDICT_IDLE)
        return verdict;
    if (by_time == BOTTLENECK_WAITING) {
        verdict.kind = VERDICT_NOT_MEMORY_BOUND;
        verdict.kind_is_clue = false;
    } else if (verdict.kind_is_clue && verdict_blames_memory(verdict.kind) &&
               isnan(readings->budget.costs[CAUSE_DRAM])) {
        // The kernel's IPC is low for reasons of its own.
        verdict.kind = kind_of(readings, STALLS_UNKNOWN);
        verdict.kind_is_clue = false;
    }
    return verdict;
}
