// One run's verdict as a reader gets it: the answer, its evidence and tree, what helps, and the next steps.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/consensus.h"
#include "stats/time/summary.h"
#include "stats/verdict/bottleneck.h"
#include "stats/verdict/verdict.h"

// "possibly memory-bound; bottleneck: possibly dram".
Phrase verdict_label(const Verdict *verdict);
// The bottleneck's name, with a question mark if it is a guess. Empty if it is unknown.
Phrase bottleneck_label(const Verdict *verdict);
// `runs` is how many runs have this verdict. The figures are those of `summary`.
void lay_out_verdict(Document *document, const Summary *summary, size_t runs);
// Only the kind, the bottleneck and the basis.
json_t *json_of_verdict(const Verdict *verdict);
json_t *json_of_conclusion(const Summary *summary);

// Each bottleneck in words.

typedef struct {
    const char *limit; // completes "The limit is"
    const char *help;  // what tends to help; NULL if nothing can be said
    const char *where; // how to find the code at fault; may be NULL
} BottleneckWords;

const BottleneckWords *bottleneck_words(Bottleneck bottleneck);

// The figures behind a verdict, in sentences.

// In a new array.
GPtrArray *verdict_evidence(const Summary *summary);
// Adds those about the bus.
void cite_traffic(const Readings *readings, GPtrArray *evidence);

// A simulated verdict's bounds and functions, in words and as JSON.

// Adds sentences to `evidence`.
void cite_simulation(const Summary *summary, GPtrArray *evidence);
// null if there is none.
json_t *json_of_simulation(const Summary *summary);

// What to do next about a verdict.

// At most two sentences, the most useful first, in a new array.
GPtrArray *verdict_advice(const Summary *summary);

// The verdicts of cells, and where a change has moved the bottleneck.

// For a table: "core", "dram?" for a guess, or "core (3 of 5)". Empty if it is unknown.
Phrase consensus_label(const Cell *cell);
// One line, and the runs that differ. Nothing if the verdict is unknown.
void lay_out_consensus(Document *document, const Cell *cell);
// A sentence, or NULL if the bottleneck has not moved.
char *move_sentence(const Cell *baseline, const Cell *cell);
// `baseline` may be NULL.
json_t *json_of_consensus(const Cell *cell, const Cell *baseline);
