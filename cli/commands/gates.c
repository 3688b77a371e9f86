#include "cli/commands/gates.h"

// A gate only adds its metric to those measured. It never changes which one is primary, and so which runs are
// odd.
static void plan_metric(Options *options, const Gate *gate) {
    Query *query = &options->plan.query;
    const Definition *definition = catalog_find(options->catalog, gate->metric);
    if (!definition && gate_is_of_speed(gate) && options->sweeps)
        return;
    g_ptr_array_add(query->extra, g_strdup(gate->metric));
    if (gate->relative)
        g_ptr_array_add(query->gated, g_strdup(definition ? definition->name : gate->metric));
}

static bool limits_a_share(const Catalog *catalog, const char *text, bool must_hold) {
    Gate gate = {0};
    bool is_limit = gate_parse(text, must_hold, false, &gate, NULL);
    const Definition *definition = is_limit ? catalog_find(catalog, gate.metric) : NULL;
    is_limit = is_limit && (definition ? g_str_equal(definition->unit, "%") : gate_is_of_speed(&gate));
    gate_clear(&gate);
    return is_limit;
}

bool gating_has_changes(const Gating *gating) {
    for (size_t i = 0; i < gating->gates->len; i++)
        if (g_array_index(gating->gates, Gate, i).relative)
            return true;
    return false;
}

bool gating_read(Gating *gating, Options *options, Percent percent, GError **error) {
    gating_clear(gating);
    GArray *gates = gating->gates = g_array_new(false, true, sizeof(Gate));
    g_array_set_clear_func(gates, gate_clear);
    g_ptr_array_set_size(options->plan.query.extra, 0);
    g_ptr_array_set_size(options->plan.query.gated, 0);
    for (int must_hold = 0; must_hold < 2; must_hold++) {
        for (char **text = must_hold ? options->flags.pass_if : options->flags.fail_if; text && *text;
             text++) {
            g_array_set_size(gates, gates->len + 1);
            Gate *gate = &g_array_index(gates, Gate, gates->len - 1);
            bool is_change = percent == PERCENT_IS_CHANGE;
            if (percent == PERCENT_AS_FITS)
                is_change = !limits_a_share(options->catalog, *text, must_hold);
            if (!gate_parse(*text, must_hold, is_change, gate, error))
                return false;
            plan_metric(options, gate);
        }
    }
    return true;
}

bool gating_take_as_changes(Gating *gating, GError **error) {
    for (size_t i = 0; i < gating->gates->len; i++) {
        Gate *gate = &g_array_index(gating->gates, Gate, i), old = *gate;
        bool read = gate_parse(old.text, old.must_hold, true, gate, error);
        gate_clear(&old);
        if (!read)
            return false;
    }
    return true;
}

void gating_clear(Gating *gating) {
    g_clear_pointer(&gating->gates, g_array_unref);
    g_clear_pointer(&gating->results.checks, g_array_unref);
    odd_check_clear(&gating->results.odd);
}

static bool take_checks(Gating *gating, GArray *checks, const Options *options, const Pivot *pivot) {
    gating->results.checks = checks;
    if (options->flags.fail_on_odd)
        gating->results.odd = odd_check(pivot->results);
    return checks != NULL;
}

bool gating_check_cells(Gating *gating, const Options *options, const Pivot *pivot, GError **error) {
    return take_checks(gating, gates_on_cells(gating->gates, pivot, error), options, pivot);
}

bool gating_check_sweeps(Gating *gating, const Options *options, const Sweeps *sweeps, GError **error) {
    return take_checks(gating, gates_on_sweeps(gating->gates, sweeps, error), options, sweeps->pivot);
}

bool gating_check_histories(Gating *gating, const Options *options, const Trend *trend, GError **error) {
    return take_checks(gating, gates_on_histories(gating->gates, trend, error), options, trend->pivot);
}

// A --fail-if with no interval could never trip, and must not look as if it had held.
static bool is_refused(const GateCheck *check) {
    bool judged = !isnan(check->low) || check->unmatched || gate_is_barred(check);
    return !judged && (!check->gate->must_hold || !check->change.other);
}

void gating_warn(const Gating *gating, Warnings *warnings) {
    const GArray *checks = gating->results.checks;
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        if (check->result != GATE_INCONCLUSIVE || check->gate->must_hold || is_refused(check))
            continue;
        g_autofree char *sentence = gate_sentence(check);
        warnings_add(warnings, WARN_INCONCLUSIVE,
                     "--fail-if '%s' is inconclusive, so the exit status stays 0: %s. To stop the build in "
                     "such a case, use --pass-if, which passes only on proof",
                     check->gate->text, sentence);
    }
}

static int odd_status(const OddCheck *check, GError **error) {
    FOR_EACH (Row, row, check->odd)
        fprintf(stderr, "bwlens: gate: %s is odd\n", row->name);
    g_autofree char *lost = shortfall_describe(&check->shortfall);
    if (*lost)
        fprintf(stderr, "bwlens: gate: %s\n", lost);
    if (!check->scarce || *lost)
        return odd_result(check) == GATE_FAIL ? EXIT_GATE : EXIT_DONE;
    g_autofree char *sentence = scarcity_sentence(check);
    (void)FAIL(error, "%s", sentence);
    return EXIT_FAULT;
}

int gating_status(const Gating *gating, GError **error) {
    const GArray *checks = gating->results.checks;
    int status = EXIT_DONE;
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        g_autofree char *obstacle = is_refused(check) ? gate_obstacle(check) : NULL;
        if (obstacle) {
            (void)FAIL(error, "%s", obstacle);
            return EXIT_FAULT;
        }
    }
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        if (!gate_blocks(check))
            continue;
        g_autofree char *sentence = gate_sentence(check);
        fprintf(stderr, "bwlens: gate: %s\n", sentence);
        status = EXIT_GATE;
    }
    int odd = gating->results.odd.odd ? odd_status(&gating->results.odd, error) : EXIT_DONE;
    return MAX(status, odd);
}

// Whoever reads a pull request does not see standard error.
static void lay_out_warnings(Document *document, const Warnings *warnings) {
    bool headed = false;
    FOR_EACH (Warning, warning, warnings) {
        if (warning_is(warning, WARN_INCONCLUSIVE) || warning_is_grave(warning))
            continue;
        if (!headed)
            document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Warnings:");
        headed = true;
        g_autofree char *message = warning_message(warning);
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", message);
    }
}

static void add_gates(Document *document, const GateResults *gates, const Options *options) {
    Table *first = document_first_for_programs(document);
    // A history's first table may have no rows to carry the results.
    bool in_columns = options->format == FORMAT_CSV && first &&
                      !(gates->checks->len && g_array_index(gates->checks, GateCheck, 0).against);
    guint place = in_columns ? document->len : 0;
    if (in_columns)
        add_gate_columns(first, gates);
    Document *own = document_new();
    lay_out_gates(own, gates, options->format == FORMAT_MARKDOWN || options->flags.table);
    document_insert(document, place, own);
}

int gating_present(const Gating *gating, const Options *options, json_t *json, Document *document,
                   Warnings *warnings, GError **error) {
    bool gated = has_gates(&gating->results);
    gating_warn(gating, warnings);
    if (json) {
        if (gated)
            json_object_set_new(json, "gates", json_of_gates(&gating->results));
        return present_json(options, json, warnings, error) == EXIT_DONE ? gating_status(gating, error)
                                                                         : EXIT_FAULT;
    }
    if (gated)
        add_gates(document, &gating->results, options);
    if (gated && options->format == FORMAT_MARKDOWN)
        lay_out_warnings(document, warnings);
    return present_document(options, document, warnings, error) == EXIT_DONE ? gating_status(gating, error)
                                                                             : EXIT_FAULT;
}
