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
    bool chosen = options->plan.query.names->len > 0;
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

static bool gate_check(const Gate *gate, const Comparison *comparison, GPtrArray *trips, GError **error) {
    Cell *baseline = comparison->groups->pdata[0];
    const Aggregate *subject = cell_aggregate(baseline, gate->metric);
    for (size_t i = 1; i < comparison->groups->len; i++) {
        const Cell *group = comparison->groups->pdata[i];
        const Change *change = subject ? comparison_find(comparison, i, subject->name) : NULL;
        if (g_str_equal(gate->metric, "duration") && (group->cut_short || baseline->cut_short))
            return FAIL(
                error,
                "the gate on duration cannot be judged, since --to sets the runs' end; leave that out");
        if (!change || !change_is_tested(change))
            return FAIL(error, "the gate on %s cannot be judged for %s: %s; %s", gate->metric, group->name,
                        change ? obstacle_clause(change) : "one side lacks the metric",
                        change && isnan(change->contrast.ratio)
                            ? "gate on a metric that is never 0"
                            : "collect five or more runs a side that give it");
        if (gate_trips(gate, change))
            g_ptr_array_add(trips,
                            g_strdup_printf("%s of %s changed by %s, past the limit of %s", subject->name,
                                            group->name, quantity_change(change->contrast.ratio).text,
                                            quantity_change(gate->limit).text));
    }
    return true;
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

    g_autoptr(GArray) gates = read_gates(options, error);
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
    g_autoptr(Warnings) warnings = study_warnings(study, comparison->warnings);
    if (study->analyses->len == g_strv_length(options->arguments) && study->analyses->len > 3)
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
                         ? check_odd_gate(comparison->groups, error)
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
    TAKES_FORMAT | TAKES_ODD | TAKES_ODD_GATE | TAKES_GATES | TAKES_BASELINE,
    run_compare};
