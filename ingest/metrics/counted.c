#include "ingest/metrics/counted.h"

typedef struct {
    double counted, throughout;
} Amounts;

static bool is_time(const Term *term) {
    return term->kind == TERM_TIME || (term->kind == TERM_METRIC && is_time(term->left));
}

// `power` is that of the time by which the formula multiplies this term: -1 in x / time, and 0 again in
// bandwidth * time.
static void mark_rates(Term *term, int power) {
    if (!term)
        return;
    term->as_rate = term->kind == TERM_COUNTER && term->degree + power <= 0;
    bool product = term->kind == TERM_MULTIPLY, quotient = term->kind == TERM_DIVIDE;
    if ((product || quotient) && is_time(term->right)) {
        mark_rates(term->left, product ? power + 1 : power - 1);
    } else if (product && is_time(term->left)) {
        mark_rates(term->right, power + 1);
    } else {
        mark_rates(term->left, power);
        mark_rates(term->right, quotient ? 0 : power);
    }
}

void counted_mark_rates(Term *term) {
    mark_rates(term, 0);
}

static double share_of_time(const Series *series, size_t sample) {
    const Event *shares = track_counting_shares(series->event->track);
    const Series *own = shares ? g_hash_table_lookup(shares->series_by_scope, series->scope.name) : NULL;
    double share = own ? series_at(own, sample) : NAN;
    return share > 0 ? share : 1;
}

// The threads of a region work side by side, so their counts stay spread over its whole length. But LIKWID's
// FLOP/s are the sum of each thread's own, and those from its counts must agree.
static void add_series(Amounts *sum, const Series *series, double factor, size_t sample) {
    const Event *event = series->event;
    const Nanos *edges = track_edges(event->track) + sample;
    double value = series_at(series, sample) * factor, share = share_of_time(series, sample);
    if (isnan(value))
        return;
    if (event->unit.kind == KIND_RATE) {
        sum->throughout += value * to_seconds(edges[1] - edges[0]);
        sum->counted += value * to_seconds(edges[1] - edges[0]) * share;
    } else if (event->unit.kind == KIND_AMOUNT) {
        sum->counted += value;
        bool flops = event->meaning.rule && role_dimension(event->meaning.rule->role).flops;
        sum->throughout += flops || meaning_is_socket_wide(&event->meaning) ? value / share : value;
    }
}

// Each socket ran for a time of its own, so the machine's figure is taken apart where the log allows.
static void add_part(Amounts *sum, Part part, size_t sample) {
    bool by_socket = false;
    FOR_EACH (Series, series, part.series->event->series) {
        if (part.series->scope.kind != SCOPE_SYSTEM)
            break;
        if (series->scope.kind != SCOPE_SOCKET || isnan(series_at(series, sample)))
            continue;
        add_series(sum, series, part.factor, sample);
        by_socket = true;
    }
    if (!by_socket)
        add_series(sum, part.series, part.factor, sample);
}

double counted_share(const Term *counter, size_t first, size_t end) {
    if (!track_counting_shares(term_event(counter)->track))
        return 1;
    Amounts sum = {0};
    for (size_t sample = first; sample < end; sample++)
        for (size_t i = 0; i < counter->parts->len; i++)
            add_part(&sum, g_array_index(counter->parts, Part, i), sample);
    return sum.counted > 0 && sum.throughout > 0 ? sum.counted / sum.throughout : 1;
}

void counted_correct(const Term *counter, double *column) {
    const Event *event = term_event(counter);
    if (!track_counting_shares(event->track))
        return;
    for (size_t i = 0; i < track_length(event->track); i++) {
        if (counter->as_rate && event->unit.kind == KIND_AMOUNT)
            column[i] /= counted_share(counter, i, i + 1);
        else if (!counter->as_rate && event->unit.kind == KIND_RATE)
            column[i] *= counted_share(counter, i, i + 1);
    }
}
