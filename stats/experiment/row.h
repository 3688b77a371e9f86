// A row of the results: one run, or one phase of a run, as a number per metric.
#pragma once

#include "stats/verdict/verdict.h"

// Its texts are interned.
typedef struct {
    const char *name, *label, *unit, *scope;
    const char *title; // for a sentence: its name, or what --label makes of that
    double value;
    size_t channels;  // behind traffic that the log counts channel by channel; else 0
    bool shown, used; // as in Analysis
    bool amount;      // it grows with the length of the run
    bool per_run, is_value;
} Measure;

typedef struct {
    char *name, *command; // as in Run
    char *file;           // its name without the folder, and with the run's number
    Levels *levels;
    Facts *facts;
    size_t argument, batch;
    GPtrArray *measures;
    GHashTable *by_name;
    const char *primary, *shape; // as in Analysis; may be NULL
    double seconds, start;       // its length and its Unix time; NAN if unknown
    bool cropped, cut_short;
    bool partial;   // see loss.h
    bool too_brief; // its counts are mostly those of the counting itself
    int repeats;
    bool repeats_are_means;
    double elapsed_error;
    guint64 events;  // equal for runs that count the same ones
    Peak peak;       // its texts are borrowed from the query
    Verdict verdict; // unknown unless the command names verdicts
    Warnings *warnings;
    Analysis *analysis; // borrowed; NULL once the samples are let go
    Curve curve;        // from then until its cell is judged: a copy of the shape metric's
} Row;

Row *row_new(Analysis *analysis);
void row_free(Row *row);
// Gives it its verdict, and warns of what its phases cast doubt on.
void row_judge(Row *row);
// Lets the analysis be freed.
void row_detach(Row *row);
void row_drop_curve(Row *row);
// NULL if the run lacks it.
const Measure *row_measure(const Row *row, const char *name);
// That of the first row that has it, or NULL.
const Measure *rows_measure(const GPtrArray *rows, const char *name);
// One of no samples if the run lacks it.
Curve row_curve(const Row *row, const char *name);

// Whether runs that are pooled, compared or drawn together measure the same thing.

void check_comparable(const GPtrArray *rows, const Query *query, Warnings *warnings);
