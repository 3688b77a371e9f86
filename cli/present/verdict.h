// One run's verdict as a reader gets it: the answer, its evidence and tree, what helps, and the next steps.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/run/summary.h"

// "possibly memory-bound; bottleneck: possibly dram".
Phrase verdict_label(const Verdict *verdict);
// The bottleneck's name, with a question mark if it is a guess. Empty if it is unknown.
Phrase bottleneck_label(const Verdict *verdict);
// `runs` is how many runs have this verdict. The figures are those of `summary`.
void lay_out_verdict(Document *document, const Summary *summary, size_t runs);
// Only the kind, the bottleneck and the basis.
json_t *json_of_verdict(const Verdict *verdict);
json_t *json_of_conclusion(const Summary *summary);
