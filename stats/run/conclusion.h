// A run's verdict from those of its phases, with the evidence and what to collect next.
#pragma once

#include "stats/run/phases.h"

// What it would take to say more.
enum { NEEDS_HOST = 1, NEEDS_TRAFFIC = 2, NEEDS_PEAK = 4, NEEDS_STALLS = 8 };

typedef struct {
    VerdictKind kind;
    double share;       // of the busy time
    Phase cited;        // whose readings are the evidence
    bool cites_busiest; // else the longest of its kind
    bool is_clue;       // see verdict_is_clue()
    unsigned needs;
} Conclusion;

// Also warns where the phases cast doubt on the peak.
Conclusion conclude(Analysis *analysis, const GArray *phases);
