// The table of flags, and the help that it prints.
#pragma once

#include "ingest/base/base.h"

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

// As typed.
typedef struct {
    char *format, *table, *by, *from, *to, *bin, *tz, *interval, *tick_rate, *pcm_units, *encoding;
    char *style, *size, *title, *xlabel, *ylabel, *ylim, *font, *dpi, *band, *output, *form;
    char *input_format, *trim, *columns, *baseline, *x, *speedup, *series, *panel, *grid, *xlim, *top;
    char *runs, *warmup, *period, *until, *seed, *vectors, *prepare, *cleanup, **sets;
    char **factors, **values, **marks, **where, **pool, **labels, **rows, **hlines, **peaks;
    char **metrics, **definitions, **starts, **fail_if, **pass_if, **arguments;
    gboolean help, events, steady, merge, join, drop_odd, fail_on_odd, strict, binary, wide, grey, clock;
    gboolean force, paired, exact, log_x, log_y, free_x, free_y, dry_run, diagnose, append, unpaired;
} Flags;

bool flags_parse(const Command *command, char **argv, Flags *flags, GError **error);
void flags_clear(Flags *flags);

// Whether the argument is a flag whose value is the next one.
bool flag_takes_value(const char *argument);

// The first of `names`, which are parted by '|', that was given and is not among `allowed`; or NULL.
const char *flags_given_beyond(const Flags *flags, const char *names, const char *allowed);

// Adds to `words` the flags given, of those that these TAKES_ bits allow, but for the names in `except`.
void flags_spell(const Flags *flags, unsigned takes, const char *except, GPtrArray *words);
