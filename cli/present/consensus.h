// The verdicts of cells, and where a change has moved the bottleneck.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/consensus.h"

// For a table: "core", "dram?" for a guess, or "core (3 of 5)". Empty if it is unknown.
Phrase consensus_label(const Cell *cell);
// One line, and the runs that differ. Nothing if the verdict is unknown.
void lay_out_consensus(Document *document, const Cell *cell);
// A sentence, or NULL if the bottleneck has not moved.
char *move_sentence(const Cell *baseline, const Cell *cell);
// `baseline` may be NULL.
json_t *json_of_consensus(const Cell *cell, const Cell *baseline);
