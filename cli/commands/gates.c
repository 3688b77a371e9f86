#include "cli/commands/gates.h"

// A gate's metric is always compared, beside those chosen. Other commands only measure it.
static void plan_metrics(Options *options, const GArray *gates, bool compares) {
    Query *query = &options->plan.query;
    bool chosen = query->names->len > 0;
    for (size_t i = 0; i < gates->len; i++) {
        const char *metric = g_array_index(gates, Gate, i).metric;
        const Definition *definition = catalog_find(options->catalog, metric);
        chosen |= !definition || !definition->listed;
        g_ptr_array_add(query->gated, g_strdup(definition ? definition->name : metric));
        if (!compares)
            g_ptr_array_add(query->extra, g_strdup(metric));
    }
    for (size_t i = 0; compares && chosen && i < gates->len; i++)
        options_choose_metric(options, g_array_index(gates, Gate, i).metric);
}

GArray *gates_read(Options *options, bool compares, GError **error) {
    g_autoptr(GArray) gates = g_array_new(false, true, sizeof(Gate));
    g_array_set_clear_func(gates, gate_clear);
    for (int must_hold = 0; must_hold < 2; must_hold++) {
        for (char **text = must_hold ? options->flags.pass_if : options->flags.fail_if; text && *text;
             text++) {
            g_array_set_size(gates, gates->len + 1);
            if (!gate_parse(*text, must_hold, compares || options->flags.baseline,
                            &g_array_index(gates, Gate, gates->len - 1), error))
                return NULL;
        }
    }
    plan_metrics(options, gates, compares);
    return g_steal_pointer(&gates);
}

void gates_warn(const GArray *checks, Warnings *warnings) {
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        g_autofree char *sentence = gate_sentence(check);
        if (check->result == GATE_INCONCLUSIVE && !check->gate->must_hold &&
            (!isnan(check->low) || check->unmatched))
            warnings_add(warnings, WARN_INCONCLUSIVE,
                         "--fail-if '%s' is inconclusive, and does not trip: %s; collect more runs, or use "
                         "--pass-if, which passes only on proof",
                         check->gate->text, sentence);
    }
}

static size_t count_judged(const Cell *cell) {
    size_t judged = 0;
    for (size_t i = 0; i < cell->rows->len; i++)
        judged += isnan(cell->oddness[i].value) ? 0 : 1;
    return judged;
}

json_t *gates_add_json(json_t *result, const Options *options, const GArray *checks, const GPtrArray *cells) {
    json_t *gates = json_of_gates(checks);
    size_t odd = 0, unjudged = 0;
    FOR_EACH (Cell, cell, cells) {
        odd += cell->odd_count;
        unjudged += count_judged(cell) < 3;
    }
    if (options->flags.fail_on_odd)
        json_array_append_new(gates, json_pack("{ss ss ss}", "gate", "odd", "result",
                                               odd        ? "fail"
                                               : unjudged ? "inconclusive"
                                                          : "pass",
                                               "kind", "fail-on-odd"));
    if (json_array_size(gates))
        json_object_set(result, "gates", gates);
    json_decref(gates);
    return result;
}

static int odd_status(const GPtrArray *cells, GError **error) {
    int status = EXIT_DONE;
    FOR_EACH (Cell, cell, cells) {
        for (size_t i = 0; i < cell->rows->len; i++) {
            if (!is_odd(&cell->oddness[i]))
                continue;
            fprintf(stderr, "bwlens: gate: %s is odd\n", cell_row(cell, i)->name);
            status = EXIT_GATE;
        }
        if (count_judged(cell) >= 3)
            continue;
        (void)FAIL(error,
                   "--fail-on-odd cannot be judged: it takes at least 3 runs that give %s, and there are "
                   "%zu; collect five or more",
                   cell->lead, count_judged(cell));
        return EXIT_FAULT;
    }
    return status;
}

int gates_status(const Options *options, const GArray *checks, const GPtrArray *cells, GError **error) {
    int status = EXIT_DONE;
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        g_autofree char *obstacle = gate_obstacle(check);
        if (obstacle && !check->unmatched && (!check->gate->must_hold || !check->change.other)) {
            (void)FAIL(error, "%s", obstacle);
            return EXIT_FAULT;
        }
    }
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        if (check->result < (check->gate->must_hold ? GATE_INCONCLUSIVE : GATE_FAIL))
            continue;
        g_autofree char *sentence = gate_sentence(check);
        fprintf(stderr, "bwlens: gate: %s\n", sentence);
        status = EXIT_GATE;
    }
    int odd = options->flags.fail_on_odd ? odd_status(cells, error) : EXIT_DONE;
    return MAX(status, odd);
}
