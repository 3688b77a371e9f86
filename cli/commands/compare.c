#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/comparison.h"

static int run_compare(Options *options, GError **error) {

    options->plan.query.verdicts = VERDICTS_NAMED;
    g_autoptr(GArray) gates = gates_read(options, true, error);
    g_autoptr(Study) study =
        gates ? options_open_study(options, options->arguments, VIEW_GROUPS, error) : NULL;
    g_autoptr(Comparison) comparison =
        study ? comparison_new(study->results, options->flags.baseline, error) : NULL;
    if (!comparison)
        return EXIT_FAULT;
    if (comparison->groups->len < 2) {
        (void)FAIL(error, "compare takes two groups or more, as in: compare before=old/ after=new/");
        return EXIT_FAULT;
    }
    g_autoptr(GArray) checks = gates_on_comparison(gates, comparison, error);
    if (!checks)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, comparison->warnings);
    gates_warn(checks, warnings);
    if (study->analyses->len == g_strv_length(options->arguments) && study->analyses->len > 3 &&
        !options->flags.exact)
        warnings_add(
            warnings, WARN_TOO_FEW_RUNS,
            "each argument is a group of one run; to pool repeats, quote the glob, as in before='old*.csv'");
    if (options->format == FORMAT_JSON) {
        present_json(gates_add_json(json_of_comparison(comparison), options, checks, comparison->groups),
                     warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_comparison_answer(document, comparison);
        lay_out_comparison(document, comparison);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    return gates_status(options, checks, comparison->groups, error);
}

const Command compare_command = {
    "compare",
    "GROUP GROUP...",
    "Did the change help? Each group of runs against the first",
    "  bwlens compare before=old/ after=new/\n"
    "  bwlens compare 'base-*.csv' 'new-*.csv' --metric duration --format markdown\n"
    "  bwlens compare main/ branch/ --paired --pass-if 'duration<5%'\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_GATES | TAKES_PAIRS | TAKES_BASELINE,
    run_compare};
