#include "cli/present/verdict.h"

#define MOST_RUNS_NAMED 3

Phrase consensus_label(const Cell *cell) {
    Consensus consensus = consensus_of(cell);
    Phrase name = bottleneck_label(&consensus.verdict);
    if (!*name.text || consensus.agreeing == consensus.runs)
        return name;
    return phrase("%s (%zu of %zu)", name.text, consensus.agreeing, consensus.runs);
}

void lay_out_consensus(Document *document, const Cell *cell) {
    Consensus consensus = consensus_of(cell);
    const Verdict *verdict = &consensus.verdict;
    if (verdict->kind == VERDICT_UNKNOWN && verdict->bottleneck == BOTTLENECK_UNKNOWN)
        return;
    Phrase whose = consensus.runs == 1 ? (Phrase){""}
                   : consensus.agreeing == consensus.runs
                       ? phrase(" of all %zu runs", consensus.runs)
                       : phrase(" of %zu of the %zu runs", consensus.agreeing, consensus.runs);
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Verdict%s: %s. 'bwlens summary' gives the evidence.",
                 whose.text, verdict_label(verdict).text);
    size_t named = 0;
    FOR_EACH (Row, row, cell->rows)
        if (!verdicts_agree(&row->verdict, verdict) && ++named <= MOST_RUNS_NAMED)
            document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s is %s.", row->name,
                         verdict_label(&row->verdict).text);
}

char *move_sentence(const Cell *baseline, const Cell *cell) {
    Consensus before = consensus_of(baseline), after = consensus_of(cell);
    if (!bottleneck_moved(&before, &after))
        return NULL;
    bool guess = before.verdict.ground == BY_CLUES || after.verdict.ground == BY_CLUES;
    return g_strdup_printf("The bottleneck %s from '%s' in %s to '%s' in %s.",
                           guess ? "seems to move" : "moves", bottleneck_name(before.verdict.bottleneck),
                           baseline->title, bottleneck_name(after.verdict.bottleneck), cell->title);
}

json_t *json_of_consensus(const Cell *cell, const Cell *baseline) {
    Consensus consensus = consensus_of(cell);
    json_t *verdict = json_of_verdict(&consensus.verdict);
    json_object_set_new(verdict, "agreeing", json_integer((json_int_t)consensus.agreeing));
    if (!baseline)
        return verdict;
    Consensus before = consensus_of(baseline);
    bool moved = bottleneck_moved(&before, &consensus);
    json_object_set_new(verdict, "moved_from",
                        json_of_text(moved ? bottleneck_name(before.verdict.bottleneck) : NULL));
    return verdict;
}
