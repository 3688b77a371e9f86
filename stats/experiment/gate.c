#include "stats/experiment/gate.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "stats/experiment/fairness.h"

#define UNJUDGED "the gate cannot be judged"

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

static bool unit_suits(const char *given, const char *unit) {
    Unit own = unit_parse(given), wanted = unit_parse(unit);
    if (!*given)
        return g_str_equal(unit, "1") || !wanted.known;
    if (own.known && wanted.known)
        return own.kind == wanted.kind && dimension_equal(own.dimension, wanted.dimension);
    bool is_prefix = own.known && own.kind == KIND_AMOUNT && dimension_equal(own.dimension, (Dimension){0});
    return is_prefix || text_equal(given, unit);
}

static bool check_unit(const Gate *gate, const char *unit, GError **error) {
    if (gate->relative || unit_suits(gate->unit, unit))
        return true;
    bool plain = g_str_equal(unit, "1");
    return FAIL(
        error,
        "%s '%s' cannot be read: %s is %s%s; give the limit so, or as a change in %% against a baseline",
        flag_of(gate), gate->text, gate->metric, plain ? "a plain number" : "in ", plain ? "" : unit);
}

static GateResult decide(const GateCheck *check) {
    const Gate *gate = check->gate;
    bool holds = gate->below ? check->high < check->limit : check->low > check->limit;
    bool fails = gate->below ? check->low >= check->limit : check->high <= check->limit;
    bool clears = gate->must_hold ? holds : fails, trips = gate->must_hold ? fails : holds;
    // Harm is proved by a significant change whose estimate passes the limit.
    if (gate->relative && !gate->must_hold)
        trips = change_is_significant(&check->change) &&
                (gate->below ? check->value < check->limit : check->value > check->limit);
    if (trips)
        return GATE_FAIL;
    return clears && !gate_is_barred(check) ? GATE_PASS : GATE_INCONCLUSIVE;
}

static GateCheck new_check(const Gate *gate, const Cell *cell, Change change) {
    GateCheck check = {
        .gate = gate, .cell = cell, .change = change, .limit = gate->limit, .shortfall = cell->shortfall};
    if (change.other) {
        check.lacking = change.other->lacking;
        check.unit = change.other->unit;
    }
    // A program's own GFLOP/s are kept as it printed them.
    Unit own = unit_parse(change.other ? change.other->unit : "");
    if (!gate->relative && own.dimension.flops)
        check.limit /= own.scale;
    return check;
}

// The ratio of its change, times `level`.
static void take_ratio(GateCheck *check, double level) {
    const Contrast *contrast = &check->change.contrast;
    check->value = level * contrast->ratio;
    check->low = level * contrast->low;
    check->high = level * contrast->high;
    check->distance = log(check->value / check->limit);
    check->error = contrast->error;
    check->df = contrast->df;
}

static void take_mean(GateCheck *check, bool exact) {
    Estimate estimate = check->change.other ? check->change.other->estimate : estimate_of(NULL, 0);
    bool certain = exact && estimate.n == 1;
    check->value = estimate.mean;
    check->low = certain ? estimate.mean : estimate_floor(&estimate);
    check->high = certain ? estimate.mean : estimate.high;
    check->distance = check->value - check->limit;
    check->error = certain ? 0 : estimate.sd / sqrt((double)estimate.n);
    check->df = (double)estimate.n - 1;
}

// A length that --to has set says nothing of the program.
static bool check_length(const Gate *gate, const Cell *cell, const char *whose, GError **error) {
    return !cell->cut_short || !g_str_equal(gate->metric, "duration") ||
           FAIL(error,
                "the gate on duration cannot be judged, since --trim or --to sets the %s end; leave that out",
                whose);
}

static bool add_check(GArray *checks, GateCheck check, GError **error) {
    if (check.unit && !check_unit(check.gate, check.unit, error))
        return false;
    check.result = decide(&check);
    g_array_append_val(checks, check);
    return check_length(check.gate, check.cell, "runs'", error);
}

static void add_missing(GArray *checks, const Gate *gate, const Cell *cell, const Factor *factor) {
    GateCheck check = {.gate = gate,
                       .cell = cell,
                       .value = NAN,
                       .low = NAN,
                       .high = NAN,
                       .limit = gate->limit,
                       .result = GATE_INCONCLUSIVE,
                       .unmatched = factor->name};
    g_array_append_val(checks, check);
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
            add_missing(checks, gate, cell, pivot->baseline);
}

static bool check_cell(GArray *checks, const Gate *gate, const Pivot *pivot, size_t index, GError **error) {
    Cell *cell = pivot_cell(pivot, index);
    const Cell *baseline = gate->relative ? pivot->baselines[index] : NULL;
    const Query *query = pivot->results->query;
    size_t metric = pivot_find_metric(pivot, gate->metric);
    GateCheck check = new_check(gate, cell,
                                metric == SIZE_MAX ? change_between(NULL, cell, gate->metric, query)
                                                   : *pivot_change(pivot, index, metric));
    if (gate->relative)
        take_ratio(&check, 1);
    else
        take_mean(&check, query->exact);
    const Aggregate *before = check.change.baseline, *after = check.change.other;
    if (baseline && before && after && !g_str_equal(before->unit, after->unit))
        return FAIL(error,
                    UNJUDGED ", since %s is in '%s' on one side and in '%s' on the other; give it one unit",
                    gate->metric, before->unit, after->unit);
    if (baseline) {
        shortfall_join(&check.shortfall, &baseline->shortfall);
        check.lacking += check.change.baseline ? check.change.baseline->lacking : 0;
        check.identical = cells_are_identical(baseline, cell);
    }
    return (!baseline || check_length(gate, baseline, "baseline's", error)) &&
           add_check(checks, check, error);
}

bool refuse_lost(const Loss *loss, const char *consequence, GError **error) {
    if (!loss)
        return true;
    g_autofree char *levels = levels_describe(loss->levels);

    return FAIL(error, "%s: every run of %s %s (%s %s); collect them again, or leave them out with --where",
                consequence, *levels ? levels : loss->name,
                loss->kind == LOSS_FAILED ? "failed" : "is missing", loss->name, loss->cause);
}

GArray *gates_on_cells(const GArray *gates, const Pivot *pivot, GError **error) {
    const GPtrArray *lost = pivot->results->lost;
    if (gates->len && lost->len && !refuse_lost(lost->pdata[0], UNJUDGED, error))
        return NULL;
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(GateCheck));
    for (size_t g = 0; g < gates->len; g++) {
        const Gate *gate = &g_array_index(gates, Gate, g);
        for (size_t c = 0; c < pivot_cell_count(pivot); c++)
            if (!pivot_is_baseline(pivot, pivot_cell(pivot, c)) && !check_cell(checks, gate, pivot, c, error))
                return NULL;
        if (pivot->baseline)
            add_unmatched(checks, gate, pivot);
    }
    return g_steal_pointer(&checks);
}

static bool check_speed(GArray *checks, const Gate *gate, const Sweep *sweep, const SweepPoint *point,
                        GError **error) {
    bool per_worker = text_equal(gate->metric, "efficiency");
    if (!sweep_has_speedup(sweep) || (per_worker && !sweep->counts_workers))
        return FAIL(
            error, "%s '%s' cannot be judged, since this sweep has no %s; run it without the gate to see why",
            flag_of(gate), gate->text, gate->metric);
    const SweepPoint *first = sweep_point(sweep, 0);
    size_t metric = pivot_find_metric(sweep->pivot, sweep->speed ? sweep->speed->name : "duration");
    GateCheck check = new_check(gate, point->cell, *pivot_change(sweep->pivot, point->index, metric));
    check.change.contrast = point->speedup;
    check.unit = per_worker ? "%" : "1";
    check.limit = gate->limit;
    take_ratio(&check, per_worker ? first->x / point->x : 1);
    shortfall_join(&check.shortfall, &first->cell->shortfall);
    return add_check(checks, check, error);
}

static bool check_sweep(GArray *checks, const Gate *gate, const Sweep *sweep, GError **error) {
    size_t first = gate->relative || gate_is_of_speed(gate) ? 1 : 0;
    if (gate_is_of_speed(gate) && !text_equal(gate->metric, "efficiency"))
        first = sweep->points->len - 1;
    for (const SweepPoint *point = sweep_point(sweep, first); point <= sweep_last(sweep); point++) {
        bool judged = gate_is_of_speed(gate) ? check_speed(checks, gate, sweep, point, error)
                                             : check_cell(checks, gate, sweep->pivot, point->index, error);
        if (!judged)
            return false;
    }
    return true;
}

GArray *gates_on_sweeps(const GArray *gates, const Sweeps *sweeps, GError **error) {
    const GPtrArray *lost = sweeps->pivot->results->lost;
    if (gates->len && lost->len && !refuse_lost(lost->pdata[0], UNJUDGED, error))
        return NULL;
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(GateCheck));
    for (size_t g = 0; g < gates->len; g++) {
        const Gate *gate = &g_array_index(gates, Gate, g);
        FOR_EACH (Sweep, sweep, sweeps->lines)
            if (!check_sweep(checks, gate, sweep, error))
                return NULL;
        add_unmatched(checks, gate, sweeps->pivot);
    }
    return g_steal_pointer(&checks);
}

static bool check_newest(GArray *checks, const Gate *gate, const Trend *trend, const GPtrArray *builds,
                         GError **error) {
    Cell *newest = builds->pdata[builds->len - 1];
    // A benchmark that crashed in the newest build leaves no cell.
    if (cell_rank(newest, trend->along) + 1 < trend->along->levels->len) {
        add_missing(checks, gate, newest, trend->along);
        g_array_index(checks, GateCheck, checks->len - 1).against = trend->along->name;
        return true;
    }
    g_autofree double *values = builds_values(builds, gate->metric);
    double level = NAN;
    const Aggregate *aggregate = cell_aggregate(newest, gate->metric);
    Change change = {
        .baseline = aggregate, .other = aggregate, .contrast = history_newest(values, builds->len, &level)};
    change.p_adjusted = change.contrast.p;
    GateCheck check = new_check(gate, newest, change);
    check.against = trend->along->name;
    take_ratio(&check, gate->relative ? 1 : level);
    return add_check(checks, check, error);
}

GArray *gates_on_histories(const GArray *gates, const Trend *trend, GError **error) {
    if (gates->len && !refuse_lost(trend_lost_newest(trend), UNJUDGED, error))
        return NULL;
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(GateCheck));
    for (size_t g = 0; g < gates->len; g++)
        FOR_EACH (GPtrArray, builds, trend->series)
            if (!check_newest(checks, &g_array_index(gates, Gate, g), trend, builds, error))
                return NULL;
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    for (size_t i = 0; i < checks->len; i++) {
        GateCheck *check = &g_array_index(checks, GateCheck, i);
        if (!check->gate->relative || check->unmatched)
            continue;
        g_ptr_array_add(tested, check);
        g_ptr_array_add(family, &check->change);
    }
    changes_adjust(family);
    FOR_EACH (GateCheck, check, tested)
        check->result = decide(check);
    return g_steal_pointer(&checks);
}

bool gate_is_settled(const GateCheck *check) {
    if (check->shortfall.example || check->lacking || check->change.exact)
        return true;
    return check->result != GATE_INCONCLUSIVE && limit_may_stop(check->distance, check->error, check->df);
}
