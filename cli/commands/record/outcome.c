#include "cli/commands/record/outcome.h"

#include "cli/commands/commands.h"
#include "cli/present/verdict.h"
#include "collect/configurations.h"
#include "stats/experiment/consensus.h"

static void choose_rows(Flags *flags, bool several_commands) {
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    for (char **set = flags->sets; set && *set; set++) {
        g_autofree char *name = g_strndup(*set, strcspn(*set, "="));
        g_strv_builder_add(rows, name);
    }
    if (!flags->sets)
        g_strv_builder_add(rows, FACTOR_COMMAND);
    else if (several_commands)
        flags->columns = g_strdup(FACTOR_COMMAND);
    flags->rows = g_strv_builder_end(rows);
}

// The first command, unless every run of it failed, or of all the others.
static bool choose_baseline(Options *options, GError **error) {
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_CELLS, error);
    const Factor *commands = study ? results_factor(study->results, "", FACTOR_COMMAND, NULL) : NULL;
    if (commands && commands->varies)
        options->flags.baseline = g_strconcat(FACTOR_COMMAND "=", commands->levels->pdata[0], NULL);
    return study != NULL;
}

static bool print_verdicts(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_IN_FULL;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_EXPERIMENT, error);
    if (!study)
        return false;
    g_autoptr(Document) document = document_new();
    FOR_EACH (Cell, cell, study->results->cells) {
        if (study->results->cells->len > 1)
            document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s", cell->title);
        lay_out_verdict(document, study_typical_summary(study, cell), consensus_of(cell).agreeing);
    }
    // The table has given the warnings.
    g_autoptr(Warnings) none = warnings_new();
    putchar('\n');
    return present_document(options, document, none, error);
}

static int print_all(Options *options, bool several_commands, GError **error) {
    Flags *flags = &options->flags;
    choose_rows(flags, several_commands);
    if (several_commands && !flags->baseline && !choose_baseline(options, error))
        return EXIT_FAULT;
    int status = table_command.run(options, error);
    bool in_words = (options->format == FORMAT_TEXT || options->format == FORMAT_MARKDOWN) && !flags->table;
    if (status != EXIT_FAULT && flags->diagnose && in_words && !print_verdicts(options, error))
        return EXIT_FAULT;
    return status;
}

int outcome_print(Options *options, GError **error) {
    static const char *const asides[] = {"user_time", "system_time", "max_rss"};
    GPtrArray list = {.pdata = (void **)asides, .len = G_N_ELEMENTS(asides)};
    char *folder[] = {options->flags.output, NULL}, **commands = options->arguments;
    options->arguments = folder;
    options->plan.query.asides = options->plan.query.names->len ? NULL : &list;
    int status = print_all(options, commands[1] != NULL, error);
    options->plan.query.asides = NULL;
    options->arguments = commands;
    return status;
}
