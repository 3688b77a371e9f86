// How far the evidence of a cell, or of a whole study, falls short of whole.
#pragma once

#include "ingest/model/loss.h"

typedef struct {
    size_t runs[LOSS_KINDS];
    const Loss *example; // NULL if nothing is lost
} Shortfall;

void shortfall_add(Shortfall *shortfall, const Loss *loss);
void shortfall_join(Shortfall *shortfall, const Shortfall *other);
Shortfall shortfall_of(const GPtrArray *losses);
// "2 runs failed and 1 is missing", as a new text.
char *shortfall_describe(const Shortfall *shortfall);
// Warns of these losses. Unless the runs are `aggregated`, each run's own warnings say all but the failures.
void losses_warn(const GPtrArray *losses, bool aggregated, Warnings *warnings);
