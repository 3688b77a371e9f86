// A run's verdict from those of its phases, with the evidence and what to collect next.
#pragma once

#include "stats/run/phases.h"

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
