#include "stats/time/signals.h"

#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "stats/math/spread.h"

#define MOST_ROUTINES 3
// Past this, every float is whole.
#define LARGE_COUNT 0x1p24
// Samples; anything longer could have been a phase.
#define LONGEST_SPIKE 5
// Of a share that system.tsv does not know.
#define LEAST_SHARE 0.05
// Under this share of its working level, a series is off.
#define OFF 0.1
#define LATEST_START (600 * SECOND)

void signal_free(Signal *signal) {
    if (signal->owns_metric)
        metric_free(signal->metric);
    g_free(signal->sequence.values);
    g_free(signal->own_times);
    g_array_unref(signal->excursions);
    g_array_unref(signal->periods);
    g_free(signal);
}

static Signal *signal_new(Metric *metric, SignalKind kind, ScopeKind scope) {
    Signal *signal = g_new(Signal, 1);
    *signal = (Signal){metric,
                       kind,
                       scope,
                       .process = scope == SCOPE_PROCESS ? metric->scope : NULL,
                       .smallest_seen = NAN,
                       .excursions = g_array_new(false, false, sizeof(Excursion)),
                       .periods = g_array_new(false, false, sizeof(Period))};
    g_autofree char *stem = g_strndup(metric->name, strcspn(metric->name, "."));
    const SystemMetric *known = kind == SIGNAL_METRIC ? system_metric(metric->name) : NULL;
    if (!known && kind == SIGNAL_METRIC && g_str_equal(stem, "bandwidth"))
        known = system_metric(stem);
    signal->shows = known ? known->shows : SHOWS_OTHER;
    if (known)
        signal->floors.least = known->least;
    else if (kind != SIGNAL_OWN && g_str_equal(metric->unit, "%"))
        signal->floors.least = LEAST_SHARE;
    return signal;
}

// The samples in which a process that comes and goes was there.
static Slice lifetime_of(const Metric *metric) {
    Slice life = {metric->samples, 0};
    FOR_EACH (Term, counter, metric->counters) {
        const Series *series = g_array_index(counter->parts, Part, 0).series;
        if (counter->parts->len > 1 || series->scope.kind != SCOPE_PROCESS ||
            track_edges(series->event->track) != metric->edges)
            return (Slice){0, metric->samples};
        life = (Slice){MIN(life.from, series->first), MAX(life.to, series_end(series))};
    }
    return life.from < life.to ? life : (Slice){0, metric->samples};
}

static void close_gaps(Signal *signal) {
    Sequence *sequence = &signal->sequence;
    Nanos *starts = signal->own_times = g_new(Nanos, 2 * sequence->count), *ends = starts + sequence->count;
    size_t kept = 0;
    for (size_t i = 0; i < sequence->count; i++) {
        starts[kept] = sequence->starts[i];
        ends[kept] = sequence->ends[i];
        sequence->values[kept] = sequence->values[i];
        kept += isfinite(sequence->values[i]) != 0;
    }
    *sequence = (Sequence){sequence->values, starts, ends, kept};
}

// Returns whether all are finite.
WIDE_VECTORS static bool narrow(const double *restrict values, size_t count, float *restrict out) {
    int gaps = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = (float)values[i];
        // Sums of larger values would not fit.
        out[i] = fabsf(out[i]) < 1e30F ? out[i] : NAN;
        gaps |= isnan(out[i]);
    }
    return !gaps;
}

typedef struct {
    float *values;
    size_t first;
    gint has_gaps;
} Narrowing;

static void narrow_block(StreamBlock block, void *data) {
    Narrowing *narrowing = data;
    if (!narrow(block.values, block.count, narrowing->values + (block.first - narrowing->first)))
        g_atomic_int_set(&narrowing->has_gaps, true);
}

static void read_samples(Signal *signal, Slice samples) {
    Stream stream = metric_stream(signal->metric);
    size_t count = samples.to - samples.from;
    float *values = floats_new(count);
    Narrowing narrowing = {values, samples.from};
    stream_visit(&stream, samples.from, samples.to, narrow_block, &narrowing);
    signal->sequence =
        (Sequence){values, stream.edges + samples.from, stream.edges + samples.from + 1, count};
    if (narrowing.has_gaps)
        close_gaps(signal);
}

// One more of a small count is no change to speak of.
static double grain_of(const Signal *signal) {
    const Sequence *sequence = &signal->sequence;
    if (signal->kind == SIGNAL_LINES)
        return 1.5 / to_seconds(sequence_step(sequence));
    for (size_t i = 0; i < sequence->count; i++)
        if (sequence->values[i] != floorf(sequence->values[i]) || sequence->values[i] > LARGE_COUNT)
            return 0;
    return 1;
}

// Whoever starts the monitors starts the program within minutes.
static bool is_early(const Sequence *sequence, size_t sample, size_t parts) {
    return parts * sample < sequence->count && sequence->starts[sample] - sequence->starts[0] <= LATEST_START;
}

// A series that rises from nothing early in its log, or falls to nothing at the end of one that began so,
// shows its program's start and end. Counters follow a program, so there any such change does.
static bool is_start_or_end(const Signal *signal, const Sequence *sequence, const Excursion *excursion) {
    const float *values = sequence->values;
    size_t count = sequence->count, from = excursion->samples.from, to = excursion->samples.to;
    double step = OFF * fabs(excursion->height);
    bool began_off = fabs(floats_median(values, 0, MIN(from, 3))) < step;
    bool of_counters = metric_track(signal->metric)->holds == HOLDS_COUNTS;
    if (!excursion->lasts)
        return began_off && excursion->height > 0 && 2 * (to - from) > count;
    if (excursion->height > 0)
        return is_early(sequence, from, 10) || (began_off && (of_counters || is_early(sequence, from, 4)));
    bool ends_off = fabs(floats_median(values, from, count)) < step;
    return is_early(sequence, from, 10) || (ends_off && (of_counters || began_off));
}

static void prepare(void *data, G_GNUC_UNUSED void *unused) {
    Signal *signal = data;
    Sequence *sequence = &signal->sequence;
    // A brief process must not cost the memory of the whole log.
    Slice life = lifetime_of(signal->metric);
    signal->appears = life.from ? signal->metric->edges[life.from + 1] : 0;
    size_t margin = 4 * (life.to - life.from) + 30;
    read_samples(signal,
                 (Slice){life.from - MIN(life.from, margin), MIN(life.to + margin, signal->metric->samples)});
    if (sequence->count == 0)
        return;
    float low = 0, high = floats_extremes(sequence->values, 0, sequence->count, &low);
    signal->range = high - low;
    signal->floors.grain = grain_of(signal);
    double least = fmax(fmax(signal->floors.least, signal->floors.grain), 0.05 * signal->range);
    for (Period period;
         high > low && signal->periods->len < MOST_ROUTINES && take_out_routine(sequence, least, &period);)
        g_array_append_val(signal->periods, period);
    signal->has_cycle = high > low && take_out_daily_cycle(sequence);
    size_t first = sequence_index(sequence, signal->metric->edges[life.from]);
    Sequence alive = sequence_part(sequence, first, sequence_index(sequence, signal->metric->edges[life.to]));
    signal->smallest_seen = find_excursions(&alive, signal->floors, signal->excursions);
    for (guint i = signal->excursions->len; i-- > 0;) {
        Excursion *excursion = &g_array_index(signal->excursions, Excursion, i);
        bool is_fall_of_lines = signal->kind == SIGNAL_LINES && excursion->height < 0 &&
                                !g_str_equal(signal->metric->name, EVENT_LINES);
        bool is_void = is_fall_of_lines || is_start_or_end(signal, &alive, excursion);
        excursion->samples.from += first;
        excursion->samples.to += first;
        if (is_void)
            g_array_remove_index(signal->excursions, i);
    }
}

static SignalKind kind_of(const Metric *metric) {
    Holds holds = metric_track(metric)->holds;
    if (holds == HOLDS_LINES)
        return SIGNAL_LINES;
    if (metric_is_builtin(metric) || (holds == HOLDS_READINGS && system_metric(metric->name)))
        return SIGNAL_METRIC;
    return holds == HOLDS_COLUMNS || metric->term->kind == TERM_METRIC ? SIGNAL_OWN : SIGNAL_RAW;
}

static int compare_starts(const void *a, const void *b) {
    return compare_numbers((double)((const Episode *)a)->start, (double)((const Episode *)b)->start);
}

static Episode spike_of(const Signal *signal, const Excursion *excursion) {
    const Sequence *sequence = &signal->sequence;
    const Curve *curve = metric_curve(signal->metric);
    Episode spike = {sequence->starts[excursion->samples.from], sequence->ends[excursion->samples.to - 1]};
    Nanos around = 10 * (spike.end - spike.start);
    Spread within = spread_within(curve, spike.start, spike.end);
    spike.extreme = excursion->height > 0 ? within.max : within.min;
    spike.usual = spread_within(curve, spike.start - around, spike.end + around).p50;
    return spike;
}

GArray *find_spikes(Metric *metric, Period *routine) {
    GArray *spikes = g_array_new(false, false, sizeof(Episode));
    if (!metric || metric->per_run || !metric_track(metric))
        return spikes;
    g_autoptr(Signal) signal = signal_new(metric, kind_of(metric), SCOPE_SYSTEM);
    signal->floors.longest = MAX(LONGEST_SPIKE, metric->samples / 200);
    prepare(signal, NULL);
    if (signal->periods->len)
        *routine = g_array_index(signal->periods, Period, 0);
    for (size_t i = 0; i < signal->excursions->len; i++) {
        const Excursion *excursion = &g_array_index(signal->excursions, Excursion, i);
        size_t length = excursion->samples.to - excursion->samples.from;
        if (excursion->strength < STRONG || length > signal->floors.longest)
            continue;
        Episode spike = spike_of(signal, excursion);
        bool is_known = false;
        for (size_t j = 0; j < spikes->len; j++)
            is_known |= g_array_index(spikes, Episode, j).start < spike.end &&
                        spike.start < g_array_index(spikes, Episode, j).end;
        if (!is_known)
            g_array_append_val(spikes, spike);
    }
    g_array_sort(spikes, compare_starts);
    return spikes;
}

typedef struct {
    Analysis *analysis;
    GPtrArray *signals;
    GHashTable *known;  // "track name"
    GHashTable *behind; // the events that the metrics use
} Listing;

// Takes the metric if `owned`.
static bool add_signal(Listing *listing, Metric *metric, ScopeKind scope, bool owned) {
    bool has_curve =
        metric && !metric->per_run && metric->timed && metric->counters->len && metric->samples > 1;
    if (!has_curve ||
        !g_hash_table_add(listing->known,
                          g_strdup_printf("%p %s", (const void *)metric_track(metric), metric->name))) {
        metric_free(owned ? metric : NULL);
        return has_curve;
    }
    Signal *signal = signal_new(metric, kind_of(metric), scope);
    signal->owns_metric = owned;
    signal->is_symptom = !owned && listing->analysis->query->names->len > 0;
    g_ptr_array_add(listing->signals, signal);
    FOR_EACH (Term, counter, metric->counters)
        for (size_t i = 0; signal->kind == SIGNAL_METRIC && i < counter->parts->len; i++)
            g_hash_table_add(listing->behind, g_array_index(counter->parts, Part, i).series->event);
    return true;
}

// The whole, and each part that its events have. One device or process alone is the whole, and names it
// better.
static void add_in_every_scope(Listing *listing, const Track *track, const char *name, Event *event) {
    Resolver *resolver = listing->analysis->resolver;
    Metric *whole = event ? metric_of_event(resolver, event) : metric_new(resolver, name, track, NULL);
    if (!event && (!whole || whole->counters->len == 0 || whole->term->kind != TERM_METRIC)) {
        metric_free(whole);
        return;
    }
    const GPtrArray *parts = event ? event->series : term_event(whole->counters->pdata[0])->series;
    size_t added = 0;
    ScopeKind last = SCOPE_SYSTEM;
    FOR_EACH (Series, series, parts) {
        if (series->scope.kind == SCOPE_SYSTEM || (parts->len == 1 && series->scope.kind < SCOPE_DEVICE))
            continue;
        g_autofree char *scoped = g_strconcat(name, "@", series->scope.name, NULL);
        last = series->scope.kind;
        added += add_signal(listing, metric_new(resolver, scoped, track, NULL), last, true);
    }
    if (added == 1 && parts->len == 1)
        metric_free(whole);
    else
        add_signal(listing, whole, SCOPE_SYSTEM, true);
}

static void add_track(Listing *listing, const Track *track) {
    // These say what `bandwidth` does.
    const char *repeats = "utilisation|bandwidth.estimate";
    bool has_traffic = analysis_traffic(listing->analysis) != NULL;
    FOR_EACH (Definition, definition, listing->analysis->query->catalog->definitions) {
        bool is_wanted = definition->listed || definition->summarised || system_metric(definition->name);
        if (track->holds < HOLDS_COLUMNS && is_wanted &&
            !(has_traffic && text_is_one_of(definition->name, repeats)))
            add_in_every_scope(listing, track, definition->name, NULL);
    }
    FOR_EACH (Event, event, track->events)
        if (!event->derived && !event->unsupported && !g_hash_table_contains(listing->behind, event))
            add_in_every_scope(listing, track, event->name, event);
}

static ScopeKind scope_kind_of(const Metric *metric) {
    if (!strchr(metric->name, '@') || metric->counters->len == 0)
        return SCOPE_SYSTEM;
    const Term *counter = metric->counters->pdata[0];
    return g_array_index(counter->parts, Part, 0).series->scope.kind;
}

// pqos knows a process only by its id, where pidstat and perf write COMMAND-ID.
static void name_processes(const GPtrArray *signals) {
    g_autoptr(GHashTable) names_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Signal, signal, signals)
        if (signal->process && strrchr(signal->process, '-'))
            g_hash_table_insert(names_by_id, strrchr(signal->process, '-') + 1, (char *)signal->process);
    FOR_EACH (Signal, signal, signals)
        if (signal->process && g_hash_table_contains(names_by_id, signal->process))
            signal->process = g_hash_table_lookup(names_by_id, signal->process);
}

GPtrArray *signals_of(Analysis *analysis) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) behind = g_hash_table_new(NULL, NULL);
    Listing listing = {analysis, g_ptr_array_new_with_free_func((GDestroyNotify)signal_free), known, behind};
    FOR_EACH (Metric, metric, analysis->shown)
        if (analysis->query->names->len || (metric->counters->len && kind_of(metric) == SIGNAL_OWN))
            add_signal(&listing, metric, scope_kind_of(metric), false);
    FOR_EACH (Track, track, analysis->run->tracks)
        add_track(&listing, track);
    name_processes(listing.signals);
    parallel_each(listing.signals, prepare, NULL);
    return listing.signals;
}
