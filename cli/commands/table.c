#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/commands/rows.h"
#include "cli/present/pivot_json.h"
#include "cli/present/pivot_table.h"

static int run_table(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_NAMED;
    g_autoptr(GArray) gates = gates_read(options, false, error);
    g_autoptr(Study) study =
        gates ? options_open_study(options, options->arguments, VIEW_CELLS, error) : NULL;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    Factor *across = NULL;
    if (!study || !choose_table_factors(study->results, options->flags.rows, options->flags.columns, keys,
                                        &across, error))
        return EXIT_FAULT;
    g_autoptr(Pivot) pivot =
        pivot_new(study->results, &(PivotPlan){keys, across, NULL, options->flags.baseline}, error);
    g_autoptr(GArray) checks = pivot ? gates_on_cells(gates, study->results, pivot, error) : NULL;
    if (!checks)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, pivot->warnings);
    gates_warn(checks, warnings);
    if (options->format == FORMAT_JSON) {
        present_json(gates_add_json(json_of_pivot(pivot, NULL), options, checks, study->results->cells),
                     warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_pivot(document, pivot, &(GPtrArray){keys->pdata, keys->len - (across != NULL)}, across);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    return gates_status(options, checks, study->results->cells, error);
}

const Command table_command = {
    "table",
    "LOG...",
    "A whole experiment as one table: rows by columns, with intervals and ratios",
    "  bwlens table '{system}/t{threads}-*.csv' --rows threads --cols system\n"
    "  bwlens table out/ --value 'score=score (\\d+)' --cols system --rows size --baseline system=old\n"
    "  bwlens table @table2.args --format latex\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_GATES | TAKES_PAIRS | TAKES_ROWS | TAKES_BASELINE,
    run_table};
