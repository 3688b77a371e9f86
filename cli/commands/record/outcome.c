#include "cli/commands/record/record.h"

#include "cli/commands/commands.h"
#include "cli/commands/tabulation.h"
#include "cli/present/verdict.h"
#include "collect/configurations.h"
#include "stats/experiment/consensus.h"

// A view of the options in which `table` shows the recording. It borrows all else.
typedef struct {
    Options options;
    char *folder[2], *baseline;
    GStrv rows;
} Showing;

static void showing_clear(Showing *showing) {
    g_free(showing->baseline);
    g_strfreev(showing->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Showing, showing_clear)

static GStrv choose_rows(char **sets) {
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    for (char **set = sets; set && *set; set++) {
        g_autofree char *name = g_strndup(*set, strcspn(*set, "="));
        g_strv_builder_add(rows, name);
    }
    if (!sets)
        g_strv_builder_add(rows, FACTOR_COMMAND);
    return g_strv_builder_end(rows);
}

static bool show_recording(Showing *showing, const Options *recorded, GError **error) {
    Options *options = &showing->options;
    bool several_commands = recorded->arguments[1] != NULL;
    *options = *recorded;
    showing->folder[0] = recorded->flags.output;
    options->arguments = showing->folder;
    options->flags.rows = showing->rows = choose_rows(recorded->flags.sets);
    if (recorded->flags.sets && several_commands)
        options->flags.columns = FACTOR_COMMAND;
    if (!several_commands || options->mapping.baseline)
        return true;
    // The baseline is the first command, unless every run of it failed, or of all the others.
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_CELLS, error);
    const Factor *commands = study ? results_find_factor(study->results, FACTOR_COMMAND) : NULL;
    if (commands && commands->varies)
        options->mapping.baseline = showing->baseline =
            g_strconcat(FACTOR_COMMAND "=", commands->levels->pdata[0], NULL);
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
    return present_document(options, document, none, error) == EXIT_DONE;
}

int outcome_print(const Options *recorded, GError **error) {
    g_autoptr(GPtrArray) asides = array_of("user_time");
    g_ptr_array_add(asides, "system_time");
    g_ptr_array_add(asides, "max_rss");
    g_auto(Showing) showing = {0};
    Options *options = &showing.options;
    if (!show_recording(&showing, recorded, error))
        return EXIT_FAULT;
    options->plan.query.asides = options->plan.query.names->len ? NULL : asides;
    int status = table_command.run(options, error);
    bool in_words =
        (options->format == FORMAT_TEXT || options->format == FORMAT_MARKDOWN) && !options->flags.table;
    if (status != EXIT_FAULT && options->flags.diagnose && in_words && !print_verdicts(options, error))
        return EXIT_FAULT;
    return status;
}

bool outcome_is_settled(const Options *recorded, bool *settled, GError **error) {
    g_auto(Showing) showing = {0};
    g_auto(Tabulation) table = {0};
    if (!show_recording(&showing, recorded, error) || !tabulate(&table, &showing.options, error))
        return false;
    const GArray *checks = table.gating.results.checks;
    *settled = true;
    for (size_t i = 0; i < checks->len; i++)
        *settled &= gate_is_settled(&g_array_index(checks, GateCheck, i));
    return true;
}
