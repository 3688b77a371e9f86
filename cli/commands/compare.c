#include "cli/commands/commands.h"
#include "cli/present/comparison.h"
#include "stats/experiment/gate.h"

static void gate_clear(void *data) {
    g_free(((Gate *)data)->metric);
}

// A gate's metric is always compared, beside those chosen.
static GArray *read_gates(Options *options, GError **error) {
    g_autoptr(GArray) gates = g_array_new(false, false, sizeof(Gate));
    g_array_set_clear_func(gates, gate_clear);
    bool chosen = options->query.names->len > 0;
    for (char **text = options->flags.gates; text && *text; text++) {
        Gate gate;
        if (!gate_parse(*text, &gate, error))
            return NULL;
        g_array_append_val(gates, gate);
        const Definition *definition = catalog_find(options->catalog, gate.metric);
        chosen |= !definition || !definition->listed;
    }
    for (size_t i = 0; chosen && i < gates->len; i++)
        options_choose_metric(options, g_array_index(gates, Gate, i).metric);
    return g_steal_pointer(&gates);
}

static int check_gates(const GArray *gates, const Comparison *comparison, GError **error) {
    g_autoptr(GPtrArray) trips = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < gates->len; i++)
        if (!gate_check(&g_array_index(gates, Gate, i), comparison, trips, error))
            return EXIT_FAULT;
    FOR_EACH (char, trip, trips)
        fprintf(stderr, "bwlens: gate: %s\n", trip);
    return trips->len ? EXIT_GATE : EXIT_DONE;
}

static int run_compare(Options *options, GError **error) {
    if (!options->arguments[1]) {
        (void)FAIL(error, "compare takes two groups or more, as in: compare before=old/ after=new/");
        return EXIT_FAULT;
    }
    g_autoptr(GArray) gates = read_gates(options, error);
    g_autoptr(Study) study = gates ? study_open(options, options->arguments, false, error) : NULL;
    if (!study)
        return EXIT_FAULT;
    g_autoptr(Comparison) comparison = comparison_new(study_repeats(study));
    g_autoptr(Warnings) warnings = study_warnings(study, comparison->warnings);
    if (study->analyses->len == study->members->len && study->members->len > 3)
        warnings_add(
            warnings, WARN_TOO_FEW_RUNS,
            "each argument is a group of one run; to pool repeats, quote the glob, as in before='old*.csv'");
    if (options->format == FORMAT_JSON) {
        present_json(json_of_comparison(comparison), warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_comparison_answer(document, comparison);
        lay_out_comparison(document, comparison);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    int status = check_gates(gates, comparison, error);
    int odd_status = status != EXIT_FAULT && options->flags.fail_on_odd
                         ? check_odd_gate(study->repeats, error)
                         : EXIT_DONE;
    return MAX(status, odd_status);
}

const Command compare_command = {
    "compare",
    "GROUP GROUP...",
    "Did the change help? Each group of runs against the first",
    "  bwlens compare before=old/ after=new/\n"
    "  bwlens compare 'base-*.csv' 'new-*.csv' --metric duration --format markdown\n"
    "  bwlens compare main/ branch/ --fail-if 'bandwidth<-5%' --fail-if 'duration>3%'\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_ODD_GATE | TAKES_GATES,
    run_compare};
