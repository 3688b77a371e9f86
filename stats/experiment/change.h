// One cell held against another, in one metric.
#pragma once

#include "stats/experiment/cell.h"

#define SIGNIFICANCE 0.05

typedef struct {
    const Aggregate *baseline, *other; // NULL where a cell lacks the metric
    Contrast contrast;
    double p_adjusted;
    bool paired;
    bool unpaired; // --paired found no pairs
    bool exact;    // by --exact, the ratio is certain
} Change;

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_NOT_POSITIVE,
    OBSTACLE_TOO_FEW,
    OBSTACLE_NO_SPREAD,
    OBSTACLE_UNPAIRED
} Obstacle;

// Not adjusted yet. `baseline` may be NULL.
Change change_between(Cell *baseline, Cell *other, const char *metric, const Query *query);
// The same, with the odd runs of both left out.
Change change_without_odd(Cell *baseline, Cell *other, const char *metric, const Query *query);
// Whether a gate holds the metric against a baseline; and whether anything needs it that need not show it.
bool query_gates(const Query *query, const char *metric);
bool query_needs(const Query *query, const char *metric);
// Holm's correction, of `p_adjusted` and `detectable`, over an array of pointers to Change.
void changes_adjust(const GPtrArray *family);
// Why it has no test.
Obstacle change_obstacle(const Change *change);

static inline bool change_is_tested(const Change *change) {
    return !isnan(change->p_adjusted);
}

static inline bool change_is_significant(const Change *change) {
    return change->p_adjusted < SIGNIFICANCE;
}
