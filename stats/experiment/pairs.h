// Which runs of two cells were taken together, for --paired.
#pragma once

#include "stats/experiment/cell.h"

// For each row of `other`, the index of its partner in `baseline`, or SIZE_MAX. NULL if they cannot be
// paired. Runs pair up in order. But a missing run must not shift the rest, so files of the same names go
// together.
size_t *pair_rows(const Cell *baseline, const Cell *other);
// Warns of runs without a partner. False if the cells cannot be paired at all.
bool pairs_check(const Cell *baseline, const Cell *other, Warnings *warnings);
// Whether their ratio is taken in pairs: on request, or because they took turns in the rounds of one
// recording.
bool cells_are_paired(const Cell *baseline, const Cell *other, const Query *query);
