#include "cli/present/runs.h"
#include "cli/commands/commands.h"
#include "ingest/base/text.h"

int check_odd_gate(const GPtrArray *groups, GError **error) {
    int status = EXIT_DONE;
    FOR_EACH (Repeats, repeats, groups) {
        size_t judged = 0;
        for (size_t i = 0; i < repeats->analyses->len; i++) {
            judged += isnan(repeats->oddness[i].value) ? 0 : 1;
            if (!is_odd(&repeats->oddness[i]))
                continue;
            fprintf(stderr, "bwlens: gate: %s is odd\n", repeats_run(repeats, i)->run->name);
            status = EXIT_GATE;
        }
        if (judged >= 3)
            continue;
        (void)FAIL(error,
                   "--fail-on-odd cannot be judged: it takes at least 3 runs that give %s, and there are "
                   "%zu; collect five or more",
                   repeats->lead, judged);
        return EXIT_FAULT;
    }
    return status;
}

static int run_runs(Options *options, GError **error) {
    g_autoptr(Study) study = study_open(options, options->arguments, true, error);
    if (!study)
        return EXIT_FAULT;
    Repeats *repeats = study_repeats(study)->pdata[0];
    g_autoptr(Warnings) warnings = study_warnings(study, repeats->warnings);
    if (options->format == FORMAT_JSON) {
        if (study->analyses->len < 3)
            warnings_add(
                warnings, WARN_TOO_FEW_RUNS,
                "it takes at least 3 runs to find an odd one, and 2 for an interval; collect five or more");
        present_json(json_of_repeats(repeats), warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_runs_answer(document, repeats);
        lay_out_runs(document, repeats);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    return options->flags.fail_on_odd ? check_odd_gate(study->repeats, error) : EXIT_DONE;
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
