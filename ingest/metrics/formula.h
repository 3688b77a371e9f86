// The tree of a formula. Parsing gives names; resolve.h binds them to a log's series.
#pragma once

#include "ingest/model/run.h"

typedef enum {
    TERM_NUMBER,
    TERM_NAME,    // not bound yet
    TERM_METRIC,  // `left` is its formula
    TERM_COUNTER, // the sum of `parts`, or their mean for a ratio or level
    TERM_TIME,
    TERM_PEAK,
    TERM_SUM,       // of the events that match `name`; not bound yet
    TERM_VALUE,     // one of the run's
    TERM_STATISTIC, // of `left` over time: the percentile `number`, or the mean if that is NAN
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_MIN,
    TERM_MAX,
} TermKind;

typedef struct {
    Series *series;
    double factor; // base units per printed unit
} Part;

typedef struct Term Term;
struct Term {
    TermKind kind;
    char *name;
    char *scope; // of a counter, where the formula names one; else NULL
    double number;
    Term *left, *right;
    GArray *parts;
    bool summed;         // the parts are the events that match `name`
    bool by_role;        // the parts were chosen by data/counters.tsv, not named
    bool as_rate;        // of a counter: the formula uses it per second, and not as an amount
    const char *formula; // of a metric, as written
    const char *caveat;  // of a metric
    Dimension dimension;
    int degree;   // 1 if it grows with the length of the run, as an amount does; 0 for a rate or ratio
    int untimed;  // the power in which it depends on a length that the log lacks
    bool per_run; // it is one number for the run, and has no curve
    bool uses_duration;
    bool has_own_unit; // a user's formula under a built-in name, which does not give that metric's unit
    char *unfilled;    // of a built-in formula that stands in for the user's: why that could not be used
    size_t slot;       // during evaluation, the column of a counter, a minimum or a maximum
};

// Event names hold '-' and '/', so the parser takes the longest name that this accepts.
typedef bool (*NameTest)(const char *name, void *data);

Term *formula_parse(const char *text, NameTest is_known, void *data, GError **error);
void term_free(Term *term);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Term, term_free)
static inline bool term_is_operator(const Term *term) {
    return term->kind >= TERM_ADD;
}
static inline bool term_is_extreme(const Term *term) {
    return term->kind == TERM_MIN || term->kind == TERM_MAX;
}
// A counter's first event, whose kind of unit and track the others share.
static inline const Event *term_event(const Term *counter) {
    return g_array_index(counter->parts, Part, 0).series->event;
}

// Adds every term of this kind under `term` to `found`, left to right.
void term_collect(Term *term, TermKind kind, GPtrArray *found);
