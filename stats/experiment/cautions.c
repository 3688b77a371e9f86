#include "stats/experiment/pivot.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/experiment/fairness.h"
#include "stats/experiment/pairs.h"

#define MOST_RUNS_NAMED 4

// What is so of many cells is said of the first, and counted.
typedef struct {
    char *first;
    size_t count;
} Tally;

// Takes `sentence`, which may be NULL.
static void tally_add(Tally *tally, char *sentence) {
    tally->count += sentence != NULL;
    if (tally->first)
        g_free(sentence);
    else
        tally->first = sentence;
}

static void tally_tell(Tally *tally, WarningCode code, Warnings *warnings) {
    g_autofree char *first = g_steal_pointer(&tally->first);
    if (tally->count == 1)
        warnings_add(warnings, code, "%s", first);
    if (tally->count > 1)
        warnings_add(warnings, code, "%s. The same holds for %zu other cell%s", first, tally->count - 1,
                     plural(tally->count - 1));
}

// By the unadjusted p, since the family differs between commands.
static bool shows_a_change(const Pivot *pivot, size_t cell) {
    for (size_t m = 0; m < pivot->metrics->len; m++) {
        const Change *change = pivot_change(pivot, cell, m);
        const char *name = pivot_metric(pivot, m)->name;
        bool matters =
            m < pivot->featured || g_str_equal(name, "duration") || query_gates(pivot->results->query, name);
        if (matters && !change->exact && change->contrast.p < SIGNIFICANCE)
            return true;
    }
    return false;
}

static void check_fairness(const Pivot *pivot, Warnings *warnings) {
    Tally drifts = {0}, blocks = {0}, copies = {0};
    for (size_t c = 0; c < pivot->results->cells->len; c++) {
        Cell *cell = pivot->results->cells->pdata[c], *baseline = pivot->baselines[c];
        if (!baseline)
            continue;
        if (cells_are_paired(baseline, cell, pivot->results->query))
            pairs_check(baseline, cell, warnings);
        char *drift = drift_sentence(baseline, cell, "duration");
        if (!drift)
            drift = drift_sentence(baseline, cell, baseline->primary);
        if (!drift && cells_ran_in_blocks(baseline, cell) && shows_a_change(pivot, c))
            tally_add(
                &blocks,
                g_strdup_printf(
                    "%s and %s did not take turns: all runs of one came before all of the other, so "
                    "part of the change may be the machine's; interleave the runs, as 'bwlens record' does",
                    baseline->title, cell->title));
        tally_add(&drifts, drift);
        if (cells_are_identical(baseline, cell))
            tally_add(&copies, g_strdup_printf(
                                   "%s and %s have the same times and values, run for run, so the same logs "
                                   "seem to be on both sides; check the paths",
                                   baseline->title, cell->title));
    }
    tally_tell(&drifts, WARN_DRIFT, warnings);
    tally_tell(&blocks, WARN_NOT_INTERLEAVED, warnings);
    tally_tell(&copies, WARN_IDENTICAL_LOGS, warnings);
}

static void check_metric(const Pivot *pivot, size_t metric, Warnings *warnings) {
    const char *name = pivot_metric(pivot, metric)->name;
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    for (size_t c = 0; c < pivot->results->cells->len; c++) {
        const Change *change = pivot_change(pivot, c, metric);
        const Cell *baseline = pivot->baselines[c], *cell = pivot->results->cells->pdata[c];
        if (!baseline || (!change->baseline && !change->other))
            continue;
        char *title = change->other ? baseline->title : cell->title;
        if (!change->baseline || !change->other) {
            if (!g_ptr_array_find(lacking, title, NULL))
                g_ptr_array_add(lacking, title);
            continue;
        }
        if (!pivot->results->query->exact || isnan(change->contrast.ratio))
            continue;
        if (change->exact && aggregate_is_timed(change->other))
            warnings_add(warnings, WARN_NOT_EXACT,
                         "%s is taken as exact, though a time or a rate varies from run to run", name);
        if (!change->exact && !aggregate_is_timed(change->other))
            warnings_add(
                warnings, WARN_NOT_EXACT,
                "%s varies from run to run, so --exact does not hold for it, and it is tested as usual",
                name);
    }
    g_autofree char *list = text_join_briefly(lacking);
    if (lacking->len)
        warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lack%s it", name, list,
                     lacking->len == 1 ? "s" : "");
}

static void check_odd_runs(const GPtrArray *cells, Warnings *warnings) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    size_t odd = 0;
    FOR_EACH (Cell, cell, cells)
        for (size_t i = 0; !cell->drops_odd && i < cell->rows->len; i++)
            if (is_odd(&cell->oddness[i]) && ++odd <= MOST_RUNS_NAMED)
                g_ptr_array_add(named, cell_row(cell, i)->name);
    g_autofree char *names = text_join_briefly(named);
    if (odd)
        warnings_add(warnings, WARN_ODD_RUNS,
                     "%zu odd run%s in (%s%s); 'bwlens runs' on a run's group says why, and --drop-odd "
                     "leaves them out",
                     odd, odd == 1 ? " stays" : "s stay", names, odd > MOST_RUNS_NAMED ? ", …" : "");
}

static void check_meanings(const Pivot *pivot, Warnings *warnings) {
    const Results *results = pivot->results;
    const Factor *phase = results_find_factor(results, FACTOR_PHASE);
    bool cropped = false;
    FOR_EACH (Cell, cell, results->cells)
        cropped |= cell->cropped;
    for (size_t m = 0; m < pivot->featured; m++) {
        const Measure *measure = pivot->metrics->pdata[m];
        if (cropped && g_str_equal(measure->name, "duration"))
            warnings_add(warnings, WARN_CROPPED, CROPPED_DURATION);
        if (phase && phase->varies && results->by_phase && measure->is_value)
            warnings_add(warnings, WARN_COUNTER_MEANING,
                         "%s is a value of the whole run, and so is the same in each of its phases",
                         measure->name);
    }
}

void cautions_add(const Pivot *pivot, Warnings *warnings) {
    const Results *results = pivot->results;
    Tally modes = {0};
    check_fairness(pivot, warnings);
    for (size_t m = 0; m < pivot->metrics->len; m++)
        if (m < pivot->listed || query_gates(results->query, pivot_metric(pivot, m)->name))
            check_metric(pivot, m, warnings);
    FOR_EACH (Cell, cell, results->cells) {
        warnings_gather(warnings, cell->warnings, *cell->title ? cell->title : NULL);
        tally_add(&modes, cell_modes_sentence(cell));
    }
    tally_tell(&modes, WARN_TWO_MODES, warnings);
    check_meanings(pivot, warnings);
    check_odd_runs(results->cells, warnings);
}
