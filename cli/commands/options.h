// The command line's options, checked and converted.
#pragma once

#include "cli/commands/flags.h"
#include "ingest/load.h"
#include "plot/canvas/style.h"
#include "stats/experiment/envelope.h"
#include "stats/run/prepare.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_LATEX, FORMAT_JSON } OutputFormat;

struct Options {
    Flags flags;
    char *command_line; // quoted for a shell
    char **arguments;   // never NULL
    OutputFormat format;
    Catalog *catalog;
    Query query;
    LoadOptions load;
    Window window;
    Style style;
    Band band;
    gssize room;           // for ReadOptions
    GPtrArray *peak_files; // the counter logs that --peak names
};

// `argv` begins at the command's name. Prints the help if that is asked for.
Options *options_parse(const Command *command, char **argv, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
// Chooses "NAME", or defines and chooses "NAME=FORMULA".
bool options_read_metric(Options *options, const char *text, GError **error);
// Adds a metric to those chosen, unless it is there.
void options_choose_metric(Options *options, const char *name);
// The index of `text` among `choices` ("a|b"), or -1 with `error` set. NULL is the first.
int options_pick(const char *flag, const char *text, const char *choices, GError **error);
