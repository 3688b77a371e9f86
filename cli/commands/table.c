#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/commands/tabulation.h"
#include "cli/present/findings.h"
#include "ingest/base/text.h"

static int run_table(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_NAMED;
    g_auto(Tabulation) table = {0};
    if (!tabulate(&table, options, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(table.study, table.pivot->warnings);
    if (options->format == FORMAT_JSON)
        return gating_present(&table.gating, options, json_of_pivot(table.pivot, NULL, NULL), NULL, warnings,
                              error);
    g_autoptr(Document) document = document_new();
    if (options->flags.table && text_equal(options->flags.table, "runs"))
        lay_out_run_rows(document, table.study->results);
    lay_out_pivot(document, table.pivot, table.keys, table.across);
    return gating_present(&table.gating, options, NULL, document, warnings, error);
}

const Command table_command = {
    "table", "LOG...", "A whole experiment as one table: rows by columns, with intervals and ratios",
    "  bwlens table '{system}/t{threads}-*.csv' --rows threads --cols system\n"
    "  bwlens table out/ --value 'score=score (\\d+)' --cols system --rows size --baseline system=old\n"
    "  bwlens table @table2.args --format latex\n",
    run_table};
