#include "cli/present/runs.h"
#include "cli/commands/commands.h"
#include "ingest/base/text.h"

int check_odd_gate(const GPtrArray *groups, GError **error) {
    int status = EXIT_DONE;
    FOR_EACH (Cell, cell, groups) {
        size_t judged = 0;
        for (size_t i = 0; i < cell->rows->len; i++) {
            judged += isnan(cell->oddness[i].value) ? 0 : 1;
            if (!is_odd(&cell->oddness[i]))
                continue;
            fprintf(stderr, "bwlens: gate: %s is odd\n", cell_row(cell, i)->name);
            status = EXIT_GATE;
        }
        if (judged >= 3)
            continue;
        (void)FAIL(error,
                   "--fail-on-odd cannot be judged: it takes at least 3 runs that give %s, and there are "
                   "%zu; collect five or more",
                   cell->lead, judged);
        return EXIT_FAULT;
    }
    return status;
}

static int run_runs(Options *options, GError **error) {
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_REPEATS, error);
    Cell *cell = study ? study_only_cell(study, error) : NULL;
    if (!cell)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, cell->warnings);
    if (options->format == FORMAT_JSON) {
        if (study->analyses->len < 3)
            warnings_add(
                warnings, WARN_TOO_FEW_RUNS,
                "it takes at least 3 runs to find an odd one, and 2 for an interval; collect five or more");
        present_json(json_of_runs(cell), warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_runs_answer(document, cell);
        lay_out_runs(document, cell);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    return options->flags.fail_on_odd ? check_odd_gate(study->results->cells, error) : EXIT_DONE;
}

const Command runs_command = {
    "runs",
    "LOG...",
    "Repeated runs: the dependable figure, and which run is odd, where and by how much",
    "  bwlens runs logs/\n"
    "  bwlens runs 'run*.csv' --steady --drop-odd --format latex\n"
    "  bwlens runs appended.txt --metric duration --fail-on-odd\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_ODD_GATE,
    run_runs};
