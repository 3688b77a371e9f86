// A run's verdict from those of its phases, with the evidence and what to collect next.
#pragma once

#include "stats/verdict/verdict.h"

// A stretch of a run, with its verdict.
typedef struct {
    Nanos start, end;
    const char *name; // its mark's, or NULL
    double mean;      // of the analysis's shape metric
    Readings readings;
    Verdict verdict;
} Phase;

Phase phase_between(Analysis *analysis, Nanos start, Nanos end);

// What it would take to say more.
enum { NEEDS_HOST = 1, NEEDS_TRAFFIC = 2, NEEDS_PEAK = 4, NEEDS_STALLS = 8 };

typedef struct {
    Verdict verdict;
    double share;       // of the busy time, that is of this kind
    Phase cited;        // whose readings are the evidence; it may be the whole run
    bool cites_busiest; // else the longest of its kind
    unsigned needs;
} Conclusion;

Conclusion conclude(Analysis *analysis, const GArray *phases);
// Warns where the phases cast doubt on the peak or on the top-down shares.
void check_phases(Analysis *analysis, const GArray *phases);

// Whether memory limits this phase in another way than the run's verdict says.
static inline bool phase_is_troubled(const Phase *phase, const Conclusion *conclusion) {
    return verdict_blames_memory(phase->verdict.kind) && phase->verdict.kind != conclusion->verdict.kind;
}

// A function that a simulation charges with misses.
typedef struct {
    const char *name;
    double misses, share;
} Function;

// What a verdict in full quotes beside its readings. NAN where the log lacks it.
typedef struct {
    double switch_rate, fault_rate, cpus;
    bool per_cpu;    // the readings' cycles are those of the busiest CPU
    bool of_a_phase; // they are not of the whole run
    size_t troubled; // phases
    // Where traffic is highest: a phase, if there are several, and a sample.
    const Phase *busiest;
    double busiest_traffic, top_traffic;
    Nanos top_start, top_end;
    GArray *functions; // the caller's to free
} Citations;

Citations citations_of(Analysis *analysis, const GArray *phases, const Conclusion *conclusion);
