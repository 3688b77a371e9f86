#include "stats/time/incidents.h"

#include "ingest/model/wall_clock.h"

#define MOST_SIGHTINGS 5000
// Weak excursions make an incident too, if so much weight coincides; and so does a weaker one of many
// samples.
#define LEAST_SUPPORT 0.7
#define MANY_SAMPLES 20
// Of two stretches, one that is this many times as long has a story of its own.
#define FAR_LONGER 30
// A briefer gap is a hiccup of the tool.
#define SILENT_SAMPLES 5

// One series' excursion, on the run's clock.
typedef struct {
    const Signal *signal;
    const Excursion *excursion;
    Nanos from, to, step;
    double weight;  // its own
    double support; // that of all that coincide with it
    bool taken;
} Sighting;

static void incident_free(void *data) {
    Incident *incident = data;
    g_array_unref(incident->movers);
    g_array_unref(incident->messages);
    g_ptr_array_unref(incident->suspects);
    g_ptr_array_unref(incident->sharers);
    g_free(incident);
}

static void routine_free(void *data) {
    g_ptr_array_unref(((Routine *)data)->signals);
    g_free(data);
}

PostMortem *post_mortem_new(void) {
    PostMortem empty = {g_array_new(false, false, sizeof(Silence)),
                        g_ptr_array_new_with_free_func(incident_free),
                        g_ptr_array_new_with_free_func(routine_free),
                        g_ptr_array_new_with_free_func((GDestroyNotify)signal_free), .smallest_seen = NAN};
    return g_memdup2(&empty, sizeof empty);
}

void post_mortem_free(PostMortem *post_mortem) {
    g_array_unref(post_mortem->silences);
    g_ptr_array_unref(post_mortem->incidents);
    g_ptr_array_unref(post_mortem->routines);
    g_ptr_array_unref(post_mortem->signals);
    g_free(post_mortem);
}

static Incident *add_incident(PostMortem *post_mortem, Analysis *analysis, Nanos from, Nanos to) {
    Incident incident = {analysis,
                         from,
                         to,
                         .movers = g_array_new(false, false, sizeof(Mover)),
                         .messages = g_array_new(false, false, sizeof(Message)),
                         .suspects = g_ptr_array_new(),
                         .sharers = g_ptr_array_new()};
    g_ptr_array_add(post_mortem->incidents, g_memdup2(&incident, sizeof incident));
    return post_mortem->incidents->pdata[post_mortem->incidents->len - 1];
}

static int compare_weights(const void *a, const void *b) {
    return compare_numbers(((const Sighting *)b)->weight, ((const Sighting *)a)->weight);
}

static int compare_supports(const void *a, const void *b) {
    return compare_numbers(((const Sighting *)b)->support, ((const Sighting *)a)->support);
}

// By a root, so that many series that move together outweigh one that spikes; and less if the series often
// does this.
static double weight_of(const Signal *signal, const Excursion *excursion) {
    const Excursion *all = (const Excursion *)(void *)signal->excursions->data;
    size_t peers = 0;
    while (peers < signal->excursions->len && all[peers].strength >= 0.7 * excursion->strength)
        peers++;
    double weight = (sqrt(excursion->strength) - 1) / sqrt((double)peers);
    return signal->kind == SIGNAL_RAW && !signal->is_symptom ? weight / 4 : weight;
}

static GArray *list_sightings(const GPtrArray *signals, bool only_symptoms) {
    GArray *sightings = g_array_new(false, false, sizeof(Sighting));
    FOR_EACH (Signal, signal, signals) {
        const Sequence *sequence = &signal->sequence;
        for (size_t i = 0; (signal->is_symptom || !only_symptoms) && i < signal->excursions->len; i++) {
            const Excursion *excursion = &g_array_index(signal->excursions, Excursion, i);
            Sighting sighting = {signal, excursion, sequence->starts[excursion->samples.from],
                                 sequence->ends[excursion->samples.to - 1]};
            sighting.step = sequence->ends[excursion->samples.from] - sighting.from;
            sighting.weight = weight_of(signal, excursion);
            g_array_append_val(sightings, sighting);
        }
    }
    g_array_sort(sightings, compare_weights);
    return g_array_set_size(sightings, MIN(sightings->len, MOST_SIGHTINGS));
}

// The time that two share, give or take a sample; it may be negative.
static double overlap_of(const Sighting *one, const Sighting *other) {
    return (double)(MIN(one->to, other->to) - MAX(one->from, other->from) + MAX(one->step, other->step));
}

static double length_of(const Sighting *sighting) {
    return (double)(sighting->to - sighting->from + sighting->step);
}

// 1 for the same stretch, and 0 for none in common.
static double likeness(const Sighting *one, const Sighting *other) {
    // All that last share their end, so only their onsets can make them alike.
    if (one->excursion->lasts && other->excursion->lasts)
        return llabs(one->from - other->from) <= 3 * MAX(one->step, other->step);
    double overlap = overlap_of(one, other);
    return overlap > 0 ? fmin(overlap / fmax(length_of(one), length_of(other)), 1) : 0;
}

static bool is_alarming(const Sighting *sighting) {
    double strength = sighting->excursion->strength;
    bool is_long = sighting->excursion->samples.to - sighting->excursion->samples.from >= MANY_SAMPLES;
    // A tool's other columns are many, and nothing is known of what a small change in them is.
    if (sighting->signal->kind == SIGNAL_RAW && !sighting->signal->is_symptom)
        return strength >= 2 * STRONG && is_long;
    return strength >= (is_long ? STRONG - 1 : STRONG) || sighting->support >= LEAST_SUPPORT;
}

// Takes the sightings that belong to the same incident as `lead`, and returns the excursion of each signal.
static GHashTable *gather(GArray *sightings, const Sighting *lead) {
    GHashTable *members = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < sightings->len; i++) {
        Sighting *other = &g_array_index(sightings, Sighting, i);
        double overlap = overlap_of(lead, other) + 2 * (double)other->step;
        if (overlap <= 0)
            continue;
        // A much longer one has a story of its own, and so has a much briefer one that does not begin with
        // it.
        bool both_last = lead->excursion->lasts && other->excursion->lasts;
        bool is_longer = length_of(other) > FAR_LONGER * length_of(lead) && !both_last;
        bool is_later = length_of(lead) > FAR_LONGER * length_of(other) &&
                        llabs(other->from - lead->from) > 10 * other->step;
        if (is_longer || is_later)
            continue;
        other->taken = true;
        if (likeness(lead, other) >= 0.25 && other->excursion->strength >= STRONG - 1)
            g_hash_table_insert(members, (void *)other->signal, (void *)other->excursion);
    }
    g_hash_table_insert(members, (void *)lead->signal, (void *)lead->excursion);
    return members;
}

// The sightings that make one incident.
typedef struct {
    Nanos from, to;
    double weight;
    bool lasts;
    GHashTable *members; // the excursion of each signal
} Cluster;

static void cluster_clear(void *data) {
    g_hash_table_unref(((Cluster *)data)->members);
}

// One that touches a weightier one of about its length is a part of that.
static bool join_neighbour(GArray *clusters, const Cluster *next) {
    for (size_t i = 0; i < clusters->len && !next->lasts; i++) {
        Cluster *cluster = &g_array_index(clusters, Cluster, i);
        bool touches = MAX(cluster->from, next->from) <= MIN(cluster->to, next->to);
        if (cluster->lasts || !touches || next->to - next->from > 8 * (cluster->to - cluster->from))
            continue;
        cluster->from = MIN(cluster->from, next->from);
        cluster->to = MAX(cluster->to, next->to);
        return true;
    }
    return false;
}

// Of two that are about as strong, a reader wants the one that lasted before the blip.
static double credit_for_length(const Excursion *excursion) {
    return pow((double)MIN(excursion->samples.to - excursion->samples.from, MANY_SAMPLES), 0.06);
}

static void search(PostMortem *post_mortem, Analysis *analysis, const GPtrArray *signals) {
    g_autoptr(GArray) sightings = list_sightings(signals, analysis->query->names->len > 0);
    if (sightings->len == 0)
        return;
    g_autoptr(GArray) clusters = g_array_new(false, false, sizeof(Cluster));
    g_array_set_clear_func(clusters, cluster_clear);
    Sighting *all = (Sighting *)(void *)sightings->data;
    for (size_t i = 0; i < sightings->len; i++)
        for (size_t j = 0; j < sightings->len; j++)
            if (i == j || all[i].signal != all[j].signal)
                all[i].support += all[j].weight * likeness(&all[i], &all[j]);
    g_array_sort(sightings, compare_supports);
    for (const Sighting *lead = all; lead < all + sightings->len && clusters->len < MAX_INCIDENTS; lead++) {
        if (lead->taken || !is_alarming(lead))
            continue;
        double weight = lead->support * credit_for_length(lead->excursion);
        Cluster cluster = {lead->from, lead->to, weight, lead->excursion->lasts, gather(sightings, lead)};
        if (join_neighbour(clusters, &cluster))
            cluster_clear(&cluster);
        else
            g_array_append_val(clusters, cluster);
    }
    for (size_t i = 0; i < clusters->len; i++) {
        const Cluster *cluster = &g_array_index(clusters, Cluster, i);
        Incident *incident = add_incident(post_mortem, analysis, cluster->from, cluster->to);
        incident->weight = cluster->weight;
        incident->ongoing = cluster->lasts;
        incident_explain(incident, signals, cluster->members);
    }
}

static bool is_same_routine(const Period *one, const Period *other) {
    Nanos apart = llabs(one->first - other->first) % one->period;
    return llabs(one->period - other->period) <= one->period / 50 &&
           MIN(apart, one->period - apart) <= MAX(one->length, other->length) + one->period / 20;
}

static void add_routine(PostMortem *post_mortem, Analysis *analysis, Signal *signal, const Period *period) {
    FOR_EACH (Routine, routine, post_mortem->routines) {
        if (routine->analysis != analysis || !is_same_routine(&routine->period, period))
            continue;
        if (!g_ptr_array_find(routine->signals, signal, NULL))
            g_ptr_array_add(routine->signals, signal);
        return;
    }
    g_ptr_array_add(post_mortem->routines,
                    g_memdup2(&(Routine){analysis, *period, array_of(signal)}, sizeof(Routine)));
}

static void add_silence(PostMortem *post_mortem, Analysis *analysis, const Track *track) {
    const Nanos *edges = track_edges(track);
    g_autofree bool *measured = track_measured(track);
    Silence longest = {analysis};
    for (size_t i = 0, from = 0; i < track_length(track); i++) {
        if (measured[i])
            from = i + 1;
        else if (edges[i + 1] - edges[from] > longest.to - longest.from)
            longest = (Silence){analysis, track_path_at(track, edges[from]), edges[from], edges[i + 1]};
    }
    if (longest.to - longest.from > SILENT_SAMPLES * track_step(track))
        g_array_append_val(post_mortem->silences, longest);
}

void post_mortem_add(PostMortem *post_mortem, Analysis *analysis, const GArray *windows) {
    GPtrArray *signals = signals_of(analysis);
    post_mortem->of_windows = windows != NULL;
    if (!windows)
        search(post_mortem, analysis, signals);
    for (size_t i = 0; windows && i < windows->len; i++) {
        Span span = g_array_index(windows, Span, i);
        if (span.start >= span.end)
            continue;
        Incident *incident = add_incident(post_mortem, analysis, span.start, span.end);
        incident->name = span.name;
        incident_explain(incident, signals, NULL);
    }
    FOR_EACH (Signal, signal, signals)
        for (size_t i = 0; signal->kind != SIGNAL_RAW && i < signal->periods->len; i++)
            add_routine(post_mortem, analysis, signal, &g_array_index(signal->periods, Period, i));
    g_ptr_array_extend_and_steal(post_mortem->signals, signals);
    g_autoptr(GPtrArray) sources = run_sources(analysis->run);
    FOR_EACH (Track, track, sources)
        if (!track->counts_each && !track->sparse)
            add_silence(post_mortem, analysis, track);
}

static int compare_incidents(const void *a, const void *b) {
    return compare_numbers((*(Incident *const *)b)->weight, (*(Incident *const *)a)->weight);
}

static bool is_shared(const Incident *one, const Incident *other) {
    Nanos start = 0, other_start = 0;
    if (one->analysis == other->analysis || g_ptr_array_find(one->sharers, other->analysis, NULL) ||
        !run_wall_time(one->analysis->run, one->from, &start) ||
        !run_wall_time(other->analysis->run, other->from, &other_start))
        return false;
    Nanos length = one->to - one->from, other_length = other->to - other->from;
    Nanos overlap = MIN(start + length, other_start + other_length) - MAX(start, other_start);
    return 2 * overlap >= MAX(length, other_length);
}

static void join_shared(GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *incident = incidents->pdata[i];
        for (guint j = i + 1; j < incidents->len; j++) {
            const Incident *other = incidents->pdata[j];
            if (!is_shared(incident, other))
                continue;
            incident->weight += other->weight;
            g_ptr_array_add(incident->sharers, other->analysis);
            g_ptr_array_remove_index(incidents, j--);
        }
    }
}

static double share_seen(const Signal *signal) {
    return signal->smallest_seen / fabs(signal->metric->mean);
}

static int compare_shares_seen(const void *a, const void *b) {
    return compare_numbers(share_seen(*(Signal *const *)a), share_seen(*(Signal *const *)b));
}

static void note_sensitivity(PostMortem *post_mortem) {
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    FOR_EACH (Signal, signal, post_mortem->signals) {
        bool only_symptoms = ((Signal *)post_mortem->signals->pdata[0])->is_symptom;
        if (isnan(signal->smallest_seen) || (only_symptoms && !signal->is_symptom))
            continue;
        post_mortem->searched++;
        if (isfinite(share_seen(signal)) && (signal->kind <= SIGNAL_METRIC || signal->is_symptom))
            g_ptr_array_add(told, signal);
    }
    if (told->len == 0)
        return;
    g_ptr_array_sort(told, compare_shares_seen);
    post_mortem->typical = told->pdata[(told->len - 1) / 2];
    post_mortem->smallest_seen = share_seen(post_mortem->typical);
}

void post_mortem_finish(PostMortem *post_mortem) {
    note_sensitivity(post_mortem);
    if (post_mortem->of_windows)
        return;
    g_ptr_array_sort(post_mortem->incidents, compare_incidents);
    join_shared(post_mortem->incidents);
    g_ptr_array_sort(post_mortem->incidents, compare_incidents);
}
