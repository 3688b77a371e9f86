// The command line's options, checked and converted.
#pragma once

#include "cli/commands/flags.h"
#include "plot/canvas/style.h"
#include "stats/experiment/envelope.h"
#include "stats/experiment/study.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_LATEX, FORMAT_JSON } OutputFormat;

struct Options {
    Flags flags;
    char *command_line;       // quoted for a shell
    char **arguments;         // never NULL
    const GPtrArray *recipes; // the paths of @FILEs
    OutputFormat format;
    Catalog *catalog;
    StudyPlan plan;
    GPtrArray *extractors;
    Style style;
    Band band;
    Warnings *warnings; // from before the logs are read
    gssize room;        // for ReadOptions
};

// `argv` begins at the command's name. Prints the help if that is asked for.
Options *options_parse(const Command *command, char **argv, const GPtrArray *recipes, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
// Chooses "NAME", or defines and chooses "NAME=FORMULA".
bool options_read_metric(Options *options, const char *text, GError **error);
// Adds a metric to those chosen, unless it is there.
void options_choose_metric(Options *options, const char *name);
// The index of `text` among `choices` ("a|b"), or -1 with `error` set. NULL is the first.
int options_pick(const char *flag, const char *text, const char *choices, GError **error);

// Completes the plan, and opens the study of these logs.
Study *options_open_study(Options *options, char **logs, View view, GError **error);
