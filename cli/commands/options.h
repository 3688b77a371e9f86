// The command line's options, checked and converted.
#pragma once

#include "plot/mapping/chart.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_LATEX, FORMAT_JSON } OutputFormat;

// Which options a command takes, beyond those for reading logs.
enum {
    TAKES_FORMAT = 1,
    TAKES_EVENTS = 2,
    TAKES_ODD = 4,
    TAKES_PAIRS = 8,
    TAKES_GATES = 16,
    TAKES_FIGURE = 32,
    TAKES_OUTPUT = 64,
    TAKES_FORM = 128,
    TAKES_ROWS = 256,
    TAKES_BASELINE = 512,
    TAKES_X = 1024,
    TAKES_SPEEDUP = 2048,
    TAKES_PANELS = 4096,
    TAKES_SERIES = 8192,
    TAKES_RECORDING = 16384,
    TAKES_VECTORS = 32768,
};

typedef struct Options Options;

typedef struct {
    const char *name, *arguments, *summary, *examples;
    unsigned takes;
    // Returns the exit status; with 2, `error` is set.
    int (*run)(Options *options, GError **error);
    const char *only; // which of the options for reading logs it takes, parted by '|'; NULL for all
} Command;

// What flags say that the plan and the style have no place for. The texts are borrowed, and NULL if not
// given.
typedef struct {
    char *table, *by, *tz, *tick_rate, *pcm_units, *style, *size, *output, *form;
    char *columns, *period, *until, *vectors, *prepare, *cleanup, **sets;
    char **factors, **values, **marks, **labels, **rows;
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
