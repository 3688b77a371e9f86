#include "cli/present/gates.h"

#include "cli/present/change.h"
#include "ingest/base/text.h"

#define MOST_RUNS_ADVISED 2000

static const char *const results[] = {"pass", "inconclusive", "fail"};

char *gate_obstacle(const GateCheck *check) {
    const Change *change = &check->change;
    if (!isnan(check->low))
        return NULL;
    if (check->unmatched && check->against)
        return g_strdup_printf(
            "the gate on %s cannot be judged: the newest build has no runs like those of %s; "
            "collect them, or leave them out with --where",
            check->gate->metric, check->cell->name);
    if (check->against && change->other)
        return g_strdup_printf(
            "the gate on %s cannot be judged for %s: it takes %d earlier builds, and values above 0; "
            "use compare until the history is longer",
            check->gate->metric, check->cell->title, HISTORY_LASTING);
    if (check->unmatched)
        return g_strdup_printf("the gate on %s cannot be judged against %s: another level of %s has no such "
                               "runs; collect them, or leave it out with --where",
                               check->gate->metric, check->cell->name, check->unmatched);
    bool lacking = !change->other || (check->gate->relative && !change->baseline);
    const char *cause = check->gate->relative ? "one side lacks the metric" : "its runs lack the metric";
    if (!lacking)
        cause = check->gate->relative ? obstacle_clause(change) : "it takes at least 2 runs";
    const char *remedy =
        !lacking && isnan(check->value)
            ? "gate on a metric that is never 0, in runs that pair up"
            : "collect five or more runs a side that give it, or add --exact for counts that never vary";
    return g_strdup_printf("the gate on %s cannot be judged%s%s: %s; %s", check->gate->metric,
                           *check->cell->name ? " for " : "", check->cell->name, cause, remedy);
}

static void add_finding(GString *text, const GateCheck *check) {
    const Gate *gate = check->gate;
    const char *subject = check->against ? check->cell->title : check->cell->name;
    g_string_append_printf(text, "%s%s%s", gate->metric, *subject ? " of " : "", subject);
    if (gate->relative)
        g_string_append_printf(text, " changed by %s%s", quantity_change(check->value).text,
                               check->against ? " from the level before it" : "");
    else
        g_string_append_printf(text, " is %s", quantity(check->value, check->unit).text);
    Phrase interval = gate->relative ? change_range(check->low, check->high)
                                     : quantity_range(check->low, check->high, check->unit);
    if (check->high > check->low)
        g_string_append_printf(text, " (95%% interval %s)", interval.text);
}

static void add_way_to_decide(GString *text, const GateCheck *check) {
    const Aggregate *aggregate = check->change.other;
    size_t runs = runs_to_clear(check->distance, check->error, aggregate->estimate.n);
    if (check->against)
        g_string_append(text, ". The builds vary too much to tell; record this one in turns with the one "
                              "before, and compare them");
    else if (runs == 0 || runs > MOST_RUNS_ADVISED)
        g_string_append(text, ". It lies too near the limit for more runs to decide");
    else
        g_string_append_printf(
            text, ". If the change is as large as it seems now, about %zu runs%s would decide it", runs,
            check->gate->relative ? " a side" : "");
    if (g_str_equal(aggregate->name, "duration"))
        g_string_append(
            text,
            ". On a shared machine, cpu_time varies less than duration, and simulated.instructions, from "
            "'record --diagnose', hardly at all");
    else if (g_str_equal(aggregate->name, "cpu_time"))
        g_string_append(text, ". simulated.instructions, from 'record --diagnose', hardly varies at all");
}

static char *shortfall_sentence(const GateCheck *check) {
    const Loss *example = check->shortfall.example;
    GString *text = g_string_new("");
    g_string_printf(text, "the gate on %s cannot pass%s%s, since ", check->gate->metric,
                    *check->cell->name ? " for " : "", check->cell->name);
    g_autofree char *lost = shortfall_describe(&check->shortfall);
    if (example)
        g_string_append_printf(text, "%s (%s %s); mend the cause, and collect the runs again", lost,
                               example->name, example->cause);
    else
        g_string_append_printf(text, "%zu of the runs that it needs %s that metric; check their logs",
                               check->lacking, check->lacking == 1 ? "lacks" : "lack");
    return g_string_free(text, false);
}

char *gate_sentence(const GateCheck *check) {
    const Gate *gate = check->gate;
    if (check->identical)
        return g_strdup_printf(
            "the gate on %s cannot pass, since %s has the same logs as its baseline; check the paths",
            gate->metric, check->cell->name);
    if (gate_is_barred(check) && check->result != GATE_FAIL)
        return shortfall_sentence(check);
    if (isnan(check->low))
        return gate_obstacle(check);
    GString *text = g_string_new("");
    add_finding(text, check);
    const char *side = check->result == GATE_PASS ? "within" : "and may lie on either side of";
    if (check->result == GATE_FAIL)
        side = gate->must_hold && !gate->below ? "short of" : "past";
    Phrase limit = gate->relative ? quantity_change(check->limit) : quantity(check->limit, check->unit);
    g_string_append_printf(text, ", %s the limit of %s", side, limit.text);
    if (check->result == GATE_INCONCLUSIVE)
        add_way_to_decide(text, check);
    return g_string_free(text, false);
}

GateResult odd_result(const OddCheck *check) {
    if (check->odd->len || check->shortfall.example)
        return GATE_FAIL;
    return check->scarce ? GATE_INCONCLUSIVE : GATE_PASS;
}

char *scarcity_sentence(const OddCheck *check) {
    return g_strdup_printf(
        "--fail-on-odd cannot be judged: it takes at least 3 runs that give %s, and there are "
        "%zu; collect five or more",
        check->scarce->primary, check->scarce_runs);
}

char *odd_sentence(const OddCheck *check) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Row, row, check->odd)
        g_ptr_array_add(names, row->name);
    g_autofree char *list = text_join_briefly(names);
    if (names->len)
        return g_strdup_printf("%s %s odd", list, names->len == 1 ? "is" : "are");
    if (check->shortfall.example)
        return shortfall_describe(&check->shortfall);
    if (check->scarce)
        return scarcity_sentence(check);
    if (check->excused)
        return g_strdup_printf(
            "%zu run%s odd in %s own cell, but among this many cells that can happen by chance",
            check->excused, check->excused == 1 ? " is" : "s are", check->excused == 1 ? "its" : "their");
    return g_strdup("no run is odd");
}

static char *gate_title(const Gate *gate) {
    return g_strconcat(gate->must_hold ? "pass if " : "fail if ", gate->text, NULL);
}

static void lay_out_gates_answer(Document *document, const GateResults *gates) {
    GateResult worst = gates->odd.odd ? odd_result(&gates->odd) : GATE_PASS;
    bool blocks = worst != GATE_PASS;
    for (size_t i = 0; i < gates->checks->len; i++) {
        const GateCheck *check = &g_array_index(gates->checks, GateCheck, i);
        worst = MAX(worst, check->result);
        blocks |= gate_blocks(check);
    }
    if (worst == GATE_PASS)
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "Every gate passes.");
    else if (worst == GATE_FAIL)
        document_add(document, ELEMENT_NOTE, TONE_ALERT, "A gate fails.");
    else
        document_add(document, ELEMENT_NOTE, TONE_ALERT, "A gate is inconclusive, %s.",
                     blocks ? "and so does not pass" : "but does not trip");
}

// Findings are sentences, which a terminal or a paper's table has no room for.
static void add_gate_row(Document *document, Table *table, const char *title, GateResult result,
                         const char *sentence) {
    table_text(table, title);
    table_text(table, results[result]);
    table_text(table, sentence);
    if (table->audience == FOR_PROGRAMS)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s: %s. %s.", title, results[result], sentence);
}

void lay_out_gates(Document *document, const GateResults *gates, bool as_table) {
    static const Column columns[] = {{"gate"}, {"result"}, {"finding"}, {0}};
    lay_out_gates_answer(document, gates);
    Table *table = document_table(document, "gates", columns);
    table->audience = as_table ? FOR_ALL : FOR_PROGRAMS;
    for (size_t i = 0; i < gates->checks->len; i++) {
        const GateCheck *check = &g_array_index(gates->checks, GateCheck, i);
        g_autofree char *title = gate_title(check->gate);
        g_autofree char *sentence = gate_sentence(check);
        add_gate_row(document, table, title, check->result, sentence);
    }
    g_autofree char *sentence = gates->odd.odd ? odd_sentence(&gates->odd) : NULL;
    if (sentence)
        add_gate_row(document, table, "fail on odd", odd_result(&gates->odd), sentence);
}

void add_gate_columns(Table *table, const GateResults *gates) {
    GateResult worst = GATE_PASS;
    for (size_t i = 0; i < gates->checks->len; i++) {
        const GateCheck *check = &g_array_index(gates->checks, GateCheck, i);
        worst = MAX(worst, check->result);
        if (i + 1 < gates->checks->len && check[1].gate == check->gate)
            continue;
        g_autofree char *title = gate_title(check->gate);
        table_add_constant(table, title, results[worst]);
        worst = GATE_PASS;
    }
    if (gates->odd.odd)
        table_add_constant(table, "fail on odd", results[odd_result(&gates->odd)]);
}

json_t *json_of_gates(const GateResults *all) {
    const GArray *checks = all->checks;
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
    g_autofree char *sentence = all->odd.odd ? odd_sentence(&all->odd) : NULL;
    if (sentence)
        json_array_append_new(gates, json_pack("{ss ss ss so}", "gate", "odd", "result",
                                               results[odd_result(&all->odd)], "kind", "fail-on-odd", "text",
                                               json_of_text(sentence)));
    return gates;
}
