// The rows that share their levels, and so are repeats: their aggregate, and which of them are odd.
#pragma once

#include "stats/experiment/row.h"
#include "stats/experiment/shortfall.h"
#include "stats/math/inference.h"
#include "stats/math/oddness.h"

typedef struct {
    const char *name, *label, *unit, *scope, *title; // as in Measure
    double *values;                                  // per row; NAN where it lacks the metric or is left out
    size_t count;
    size_t lacking; // the rows that do not give it
    Estimate estimate;
} Aggregate;

typedef struct {
    Levels *levels;
    char *name, *title;  // the levels that tell it from the others: as written, and as labelled
    GPtrArray *rows;     // borrowed
    const char *primary; // the metric that decides odd runs
    const char *primary_unit;
    const char *shape; // the metric whose curves are compared; may be NULL
    Oddness *oddness;  // per row
    size_t odd_count;
    Modes modes; // of the primary metric
    bool drops_odd;
    Shortfall shortfall;
    bool cropped, cut_short; // as in Run, of any of them
    GPtrArray *aggregates;   // of the metrics shown, the primary metric first
    GHashTable *by_name;     // owns every aggregate
    Warnings *warnings;      // the runs' own too
} Cell;

typedef enum { ODD_UNSOUGHT, ODD_KEPT, ODD_DROPPED } OddRuns;

// Takes `levels`. Once it has its rows, finish it.
Cell *cell_new(Levels *levels);
void cell_finish(Cell *cell, const char *primary, OddRuns odd_runs);
void cell_free(Cell *cell);

static inline Row *cell_row(const Cell *cell, size_t index) {
    return cell->rows->pdata[index];
}

// NULL if the study has let its samples go.
static inline Analysis *cell_analysis(const Cell *cell, size_t index) {
    return cell_row(cell, index)->analysis;
}

// How many runs the aggregates are of.
static inline size_t cell_kept(const Cell *cell) {
    return cell->rows->len - (cell->drops_odd ? cell->odd_count : 0);
}

// Whether it rests on a clock, and so varies from run to run.
bool aggregate_is_timed(const Aggregate *aggregate);
// A time, or one per something, as in ns/op: less of it is better.
bool aggregate_is_time(const Aggregate *aggregate);
// Whether the figure rests on the counts of a region that is too short to measure. Answers and charts leave
// it out.
bool cell_is_too_brief(const Cell *cell, const char *metric);
// NULL unless its runs fall into two modes.
char *cell_modes_sentence(const Cell *cell);
// Aggregates the metric if that has not been done. NULL if no run that counts gives it.
const Aggregate *cell_aggregate(Cell *cell, const char *name);
// Of no runs if none gives it.
Estimate cell_estimate(Cell *cell, const char *name);

// Whether the runs of a cell are repeats of each other.

// Adds its doubts to the cell's warnings. The cell's odd runs must have been sought.
void check_kinship(Cell *cell);
