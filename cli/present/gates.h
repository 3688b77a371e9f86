// The results of gates, in words and in JSON.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/gate.h"
#include "stats/experiment/odd_gate.h"

typedef struct {
    GArray *checks; // GateCheck
    OddCheck odd;   // zeroed without --fail-on-odd
} GateResults;

static inline bool has_gates(const GateResults *gates) {
    return gates->checks->len || gates->odd.odd;
}

// What was found, against the limit; and for one that is undecided, what would decide it.
char *gate_sentence(const GateCheck *check);
// Why it could not be judged at all, as "cause; what to do"; or NULL.
char *gate_obstacle(const GateCheck *check);
GateResult odd_result(const OddCheck *check);
char *odd_sentence(const OddCheck *check);
// For one that has a cell with too few runs.
char *scarcity_sentence(const OddCheck *check);
// The outcome in a line, and each finding in a table or else in a list.
void lay_out_gates(Document *document, const GateResults *gates, bool as_table);
// A column for each gate, since CSV has room for one table only.
void add_gate_columns(Table *table, const GateResults *gates);
json_t *json_of_gates(const GateResults *all);
