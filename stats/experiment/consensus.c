#include "stats/experiment/consensus.h"

static bool counts(const Cell *cell, size_t row) {
    return !cell->drops_odd || !is_odd(&cell->oddness[row]);
}

Consensus consensus_of(const Cell *cell) {
    size_t votes[VERDICT_KINDS][BOTTLENECKS] = {0};
    Consensus consensus = {.runs = cell_kept(cell)};
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Verdict *verdict = &cell_row(cell, i)->verdict;
        if (!counts(cell, i) || ++votes[verdict->kind][verdict->bottleneck] <= consensus.agreeing)
            continue;
        consensus.verdict = *verdict;
        consensus.agreeing = votes[verdict->kind][verdict->bottleneck];
    }
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Verdict *verdict = &cell_row(cell, i)->verdict;
        if (!counts(cell, i) || !verdicts_agree(verdict, &consensus.verdict))
            continue;
        consensus.verdict.kind_is_clue |= verdict->kind_is_clue;
        consensus.verdict.ground = MAX(consensus.verdict.ground, verdict->ground);
    }
    return consensus;
}

const Row *typical_row(const Cell *cell) {
    Consensus consensus = consensus_of(cell);
    const Aggregate *primary = g_hash_table_lookup(cell->by_name, cell->primary);
    const Row *typical = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Row *row = cell_row(cell, i);
        double distance = primary ? fabs(primary->values[i] - primary->estimate.median) : NAN;
        if (!verdicts_agree(&row->verdict, &consensus.verdict) || (typical && !(distance < least)))
            continue;
        typical = row;
        least = isnan(distance) ? INFINITY : distance;
    }
    return typical;
}

static bool is_settled(const Consensus *consensus) {
    return consensus->verdict.bottleneck != BOTTLENECK_UNKNOWN && 2 * consensus->agreeing > consensus->runs;
}

bool bottleneck_moved(const Consensus *before, const Consensus *after) {
    Bottleneck from = before->verdict.bottleneck, to = after->verdict.bottleneck;
    return is_settled(before) && is_settled(after) && !bottleneck_is_within(from, to) &&
           !bottleneck_is_within(to, from);
}
