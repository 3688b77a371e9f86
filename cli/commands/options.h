// The command line's options, checked and converted.
#pragma once

#include "plot/mapping/chart.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_LATEX, FORMAT_JSON } OutputFormat;

typedef struct Options Options;

typedef struct {
    const char *name, *arguments, *summary, *examples;

    // Returns the exit status; with 2, `error` is set.
    int (*run)(Options *options, GError **error);

} Command;

// What flags say that the plan and the style have no place for. The texts are borrowed, and NULL if not
// given.
typedef struct {
    char *table, *by, *tz, *tick_rate, *pcm_units, *style, *size, *form;
    char *output, *printed_to; // -o: of a command that makes a file, and of one that prints
    char *columns, *period, *until, *vectors, *prepare, *cleanup, **sets;
    char **factors, **values, **marks, **windows, **labels, **rows;
    char **metrics, **definitions, **fail_if, **pass_if;
    size_t runs, warmup, seed;
    bool help, events, drop_odd, fail_on_odd, binary, wide, force, dry_run, diagnose, append;
} Flags;

// One flag as it was typed, in the form that GLib fills.
typedef struct {
    gboolean on;
    char *text, **texts;
} Typed;

struct Options {
    Flags flags;
    GArray *typed;            // per row of the table of flags; it owns their texts
    char *command_line;       // quoted for a shell
    char **arguments;         // never NULL
    const GPtrArray *recipes; // the paths of @FILEs
    GPtrArray *inputs;        // the paths that studies have read
    bool sweeps;              // the command has a speed-up and an efficiency to gate
    OutputFormat format;
    Catalog *catalog;
    StudyPlan plan;
    GPtrArray *extractors;
    Style style;
    Mapping mapping;
    Warnings *warnings; // from before the logs are read
    gssize room;        // for ReadOptions
};

Options *options_new(void);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
// Chooses "NAME", or defines and chooses "NAME=FORMULA".
bool options_read_metric(Options *options, const char *text, GError **error);
// The index of `text` among `choices` ("a|b"), or -1 with `error` set. NULL is the first.
int options_pick(const char *flag, const char *text, const char *choices, GError **error);

// Whether a flag gives a factor its place in a table or a figure.
bool options_lay_out_factors(const Options *options);
// Completes the plan, and opens the study of these logs.
Study *options_open_study(Options *options, char **logs, View view, GError **error);
