#include "cli/present/gates.h"

#include "cli/present/comparison.h"

static const char *const results[] = {"pass", "inconclusive", "fail"};

char *gate_obstacle(const GateCheck *check) {
    const Change *change = &check->change;
    if (!isnan(check->low))
        return NULL;
    if (check->unmatched)
        return g_strdup_printf("the gate on %s cannot be judged against %s: another level of %s has no such "
                               "runs; collect them, or leave it out with --where",
                               check->gate->metric, check->cell->name, check->unmatched);
    bool lacking = !change->other || (check->gate->relative && !change->baseline);
    const char *cause = lacking
                            ? check->gate->relative ? "one side lacks the metric" : "its runs lack the metric"
                        : check->gate->relative ? obstacle_clause(change)
                                                : "it takes at least 2 runs";
    const char *remedy =
        !lacking && isnan(check->value)
            ? "gate on a metric that is never 0, in runs that pair up"
            : "collect five or more runs a side that give it, or add --exact for counts that never vary";
    return g_strdup_printf("the gate on %s cannot be judged%s%s: %s; %s", check->gate->metric,
                           *check->cell->name ? " for " : "", check->cell->name, cause, remedy);
}

char *gate_sentence(const GateCheck *check) {
    const Gate *gate = check->gate;
    if (isnan(check->low))
        return gate_obstacle(check);
    const Aggregate *aggregate = check->change.other;
    GString *text = g_string_new(aggregate->name);
    if (*check->cell->name)
        g_string_append_printf(text, " of %s", check->cell->name);
    if (gate->relative)
        g_string_append_printf(text, " changed by %s", quantity_change(check->value).text);
    else
        g_string_append_printf(text, " is %s", quantity(check->value, aggregate->unit).text);
    if (check->high > check->low)
        g_string_append_printf(
            text, " (95%% interval %s)",
            gate->relative
                ? phrase("%s to %s", quantity_change(check->low).text, quantity_change(check->high).text).text
                : quantity_range(check->low, check->high, aggregate->unit).text);
    g_string_append_printf(
        text, ", %s the limit of %s",
        check->result == GATE_FAIL   ? (gate->must_hold && !gate->below ? "short of" : "past")
        : check->result == GATE_PASS ? "within"
                                     : "and may lie on either side of",
        (gate->relative ? quantity_change(gate->limit) : quantity(gate->limit, aggregate->unit)).text);
    return g_string_free(text, false);
}

void lay_out_gates(Document *document, const GArray *checks) {
    static const Column columns[] = {{"gate"}, {"result"}, {"finding"}, {0}};
    Table *table = document_table(document, "gates", columns);
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        g_autofree char *gate =
            g_strconcat(check->gate->must_hold ? "pass if " : "fail if ", check->gate->text, NULL);
        g_autofree char *sentence = gate_sentence(check);
        table_text(table, gate);
        table_text(table, results[check->result]);
        table_text(table, sentence);
    }
}

json_t *json_of_gates(const GArray *checks) {
    json_t *gates = json_array(), *cells = json_array();
    GateResult worst = GATE_PASS;
    for (size_t i = 0; i < checks->len; i++) {
        const GateCheck *check = &g_array_index(checks, GateCheck, i);
        g_autofree char *sentence = gate_sentence(check);
        worst = MAX(worst, check->result);
        json_array_append_new(
            cells, json_pack("{so ss so so so}", "levels", json_of_levels(check->cell->levels), "result",
                             results[check->result], "value", json_of_number(check->value), "ci95",
                             json_of_range(check->low, check->high), "text", json_of_text(sentence)));
        if (i + 1 < checks->len && check[1].gate == check->gate)
            continue;
        json_array_append_new(gates,
                              json_pack("{so ss ss so}", "gate", json_of_text(check->gate->text), "result",
                                        results[worst], "kind",
                                        check->gate->must_hold ? "pass-if" : "fail-if", "cells", cells));
        cells = json_array();
        worst = GATE_PASS;
    }
    json_decref(cells);
    return gates;
}
