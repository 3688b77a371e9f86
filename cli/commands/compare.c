#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/findings.h"

static int run_compare(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_NAMED;
    g_auto(Gating) gating = {0};
    if (!gating_read(&gating, options, PERCENT_IS_CHANGE, error))
        return EXIT_FAULT;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_GROUPS, error);
    g_autoptr(Pivot) pivot = study ? pivot_of_groups(study->results, options->mapping.baseline, error) : NULL;
    if (!pivot)
        return EXIT_FAULT;
    const GPtrArray *lost = study->results->lost;
    if (pivot_cell_count(pivot) < 2) {
        if (refuse_lost(lost->len ? lost->pdata[0] : NULL, "there is nothing to compare", error))
            (void)FAIL(error, "compare takes two groups or more, as in: compare before=old/ after=new/");
        return EXIT_FAULT;
    }
    if (!gating_check_cells(&gating, options, pivot, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, pivot->warnings);
    size_t runs = study->results->rows->len;
    if (runs == g_strv_length(options->arguments) && runs > 3 && !options->plan.query.exact)
        warnings_add(warnings, WARN_TOO_FEW_RUNS,
                     "each file is taken as a group of its own, with a single run; to pool repeats, quote "
                     "the glob, as in before='old*.csv'");
    if (options->format == FORMAT_JSON)
        return gating_present(&gating, options, json_of_comparison(pivot), NULL, warnings, error);
    g_autoptr(Document) document = document_new();
    lay_out_comparison_answer(document, pivot);
    lay_out_comparison(document, pivot);
    return gating_present(&gating, options, NULL, document, warnings, error);
}

const Command compare_command = {
    "compare", "GROUP GROUP...", "Did the change help? Each group of runs against the first",
    "  bwlens compare before=old/ after=new/\n"
    "  bwlens compare 'base-*.csv' 'new-*.csv' --metric duration --format markdown\n"
    "  bwlens compare main/ branch/ --paired --pass-if 'duration<5%'\n",
    run_compare};
