#include "stats/experiment/gate.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

static const char *flag_of(const Gate *gate) {
    return gate->must_hold ? "--pass-if" : "--fail-if";
}

bool gate_parse(const char *text, bool must_hold, bool with_baseline, Gate *gate, GError **error) {
    const char *sign = strpbrk(text, "<>"),
               *number = sign ? text_skip_blanks(sign + 1 + (sign[1] == '=')) : NULL;
    double limit = 0;
    const char *end = number ? number_scan(number, &limit) : NULL;
    *gate = (Gate){.text = text_printable(text), .must_hold = must_hold};
    if (!end || sign == text || (with_baseline && *text_skip_blanks(end) == '%' && limit <= -100))
        return FAIL(error,
                    "%s '%s' cannot be read; write it like 'bandwidth<-5%%', 'duration>3%%' or "
                    "'duration>8s', in quotes",
                    flag_of(gate), text);
    gate->metric = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    gate->below = *sign == '<';
    gate->unit = g_strstrip(g_strdup(end));
    gate->relative = with_baseline && g_str_equal(gate->unit, "%");
    gate->limit = gate->relative ? 1 + limit / 100 : limit * unit_parse(gate->unit).scale;
    if (!with_baseline && g_str_equal(gate->unit, "%") && strchr("+-", *number))
        return FAIL(error,
                    "%s '%s' is a change, which takes a baseline; use compare, or table with --baseline",
                    flag_of(gate), text);
    if (gate->relative && !must_hold && gate->below && limit > 0 && *number != '+')
        return FAIL(error,
                    "--fail-if '%s' would trip on a small rise too; write <-%g%% for a drop, or <+%g%% if "
                    "that is meant",
                    text, limit, limit);
    return true;
}

void gate_clear(void *data) {
    Gate *gate = data;
    g_free(gate->text);
    g_free(gate->metric);
    g_free(gate->unit);
}

static bool check_unit(const Gate *gate, const Aggregate *aggregate, GError **error) {
    Unit own = unit_parse(gate->unit), wanted = unit_parse(aggregate->unit);
    bool plain = g_str_equal(aggregate->unit, "1") || !wanted.known;
    bool suits =
        !*gate->unit ? plain
        : own.known && wanted.known
            ? own.kind == wanted.kind && dimension_equal(own.dimension, wanted.dimension)
            : text_equal(gate->unit, aggregate->unit) ||
                  (own.known && own.kind == KIND_AMOUNT && dimension_equal(own.dimension, (Dimension){0}));
    return gate->relative || suits ||
           FAIL(error,
                "%s '%s' cannot be read: %s is %s%s; give the limit so, or as a change in %% against a "
                "baseline",
                flag_of(gate), gate->text, aggregate->name,
                g_str_equal(aggregate->unit, "1") ? "a plain number" : "in ",
                g_str_equal(aggregate->unit, "1") ? "" : aggregate->unit);
}

static GateResult decide(const GateCheck *check) {
    const Gate *gate = check->gate;
    bool holds = gate->below ? check->high < gate->limit : check->low > gate->limit,
         fails = gate->below ? check->low >= gate->limit : check->high <= gate->limit;
    if (gate->must_hold)
        return holds ? GATE_PASS : fails ? GATE_FAIL : GATE_INCONCLUSIVE;
    // Harm is proved by a significant change whose estimate passes the limit.
    if (gate->relative)
        holds = change_is_significant(&check->change) &&
                (gate->below ? check->value < gate->limit : check->value > gate->limit);
    return holds ? GATE_FAIL : fails ? GATE_PASS : GATE_INCONCLUSIVE;
}

static bool add_check(GArray *checks, const Gate *gate, const Cell *cell, Change change, const Query *query,
                      GError **error) {
    GateCheck check = {gate, cell, change, change.contrast.ratio, change.contrast.low, change.contrast.high};
    if (change.other && !check_unit(gate, change.other, error))
        return false;
    if (!gate->relative) {
        Estimate estimate = change.other ? change.other->estimate : estimate_of(NULL, 0);
        bool certain = query->exact && estimate.n == 1;
        check.value = estimate.mean;
        check.low = certain ? estimate.mean : estimate_floor(&estimate);
        check.high = certain ? estimate.mean : estimate.high;
    }
    // A length that --to has set says nothing of the program.
    if (cell->cut_short && g_str_equal(gate->metric, "duration"))
        return FAIL(
            error,
            "the gate on duration cannot be judged, since --trim or --to sets the runs' end; leave that out");
    check.result = decide(&check);
    g_array_append_val(checks, check);
    return true;
}

GArray *gates_on_comparison(const GArray *gates, const Comparison *comparison, GError **error) {
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(GateCheck));
    Cell *baseline = comparison->groups->pdata[0];
    for (size_t g = 0; g < gates->len; g++) {
        const Gate *gate = &g_array_index(gates, Gate, g);
        const Aggregate *subject = cell_aggregate(baseline, gate->metric);
        if (gate->relative && baseline->cut_short && g_str_equal(gate->metric, "duration"))
            return FAIL_NULL(error, "the gate on duration cannot be judged, since --trim or --to sets the "
                                    "baseline's end; leave that out");
        for (size_t i = 1; i < comparison->groups->len; i++) {
            Cell *group = comparison->groups->pdata[i];
            const Change *known = subject ? comparison_find(comparison, i, subject->name) : NULL;
            if (!add_check(checks, gate, group,
                           known ? *known : change_between(NULL, group, gate->metric, comparison->query),
                           comparison->query, error))
                return NULL;
        }
    }
    return g_steal_pointer(&checks);
}

// A benchmark that crashed in the new build leaves no cell, and must not pass for that.
static void add_unmatched(GArray *checks, const Gate *gate, const Pivot *pivot) {
    const GPtrArray *cells = pivot->results->cells;
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    for (size_t c = 0; c < cells->len; c++)
        g_hash_table_insert(
            held, pivot->baselines[c],
            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(held, pivot->baselines[c])) + 1));
    FOR_EACH (Cell, cell, cells)
        if (pivot_is_baseline(pivot, cell) &&
            GPOINTER_TO_SIZE(g_hash_table_lookup(held, cell)) + 1 < pivot->baseline->levels->len)
            g_array_append_val(
                checks, ((GateCheck){gate, cell, .value = NAN, .low = NAN, .high = NAN,
                                     .result = GATE_INCONCLUSIVE, .unmatched = pivot->baseline->name}));
}

GArray *gates_on_cells(const GArray *gates, const Results *results, const Pivot *pivot, GError **error) {
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(GateCheck));
    size_t count = results->cells->len;
    for (size_t g = 0; g < gates->len; g++) {
        const Gate *gate = &g_array_index(gates, Gate, g);
        g_autofree Change *changes = g_new(Change, count);
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        for (size_t c = 0; c < count; c++) {
            changes[c] = change_between(pivot ? pivot->baselines[c] : NULL, results->cells->pdata[c],
                                        gate->metric, results->query);
            g_ptr_array_add(family, &changes[c]);
        }
        changes_adjust(family);
        for (size_t c = 0; c < count; c++)
            if (!(pivot && pivot_is_baseline(pivot, results->cells->pdata[c])) &&
                !add_check(checks, gate, results->cells->pdata[c], changes[c], results->query, error))
                return NULL;
        if (pivot && pivot->baseline)
            add_unmatched(checks, gate, pivot);
    }
    return g_steal_pointer(&checks);
}
