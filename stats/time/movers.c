// What differs in an incident's stretch: the series that moved and when, the new lines, and the suspects.
#include "stats/time/incidents.h"

#include "ingest/base/text.h"

// A series moved if it is this many times as far from its usual level as its noise takes it.
#define MOVED 1.2
#define CLEAR_SCORE 3
#define MOST_TOLD 6
#define MOST_SUSPECTS 3
#define FEWEST_USUAL 100
// A message must be this many times as frequent as usual.
#define MORE_FREQUENT 3

const char *mover_path(const Mover *mover) {
    return track_path_at(metric_track(mover->signal->metric), mover->onset);
}

const char *mover_source(const Mover *mover) {
    const char *path = mover_path(mover);
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

// The samples that the stretch holds; at least one, if any touches it.
static Slice samples_within(const Sequence *sequence, Nanos from, Nanos to) {
    Slice within = {sequence_index(sequence, from), sequence_index(sequence, to)};
    if (within.from < within.to)
        return within;
    if (within.from > 0 && sequence->ends[within.from - 1] > from)
        return (Slice){within.from - 1, within.from};
    if (within.from < sequence->count && sequence->starts[within.from] < to)
        within.to++;
    return within;
}

// What comes before, or else what follows.
static Slice usual_samples(const Sequence *sequence, Slice within) {
    size_t wanted = MAX(2 * (within.to - within.from), FEWEST_USUAL);
    Slice before = {within.from - MIN(within.from, wanted), within.from};
    Slice after = {within.to, MIN(within.to + wanted, sequence->count)};
    return before.to - before.from < 5 && after.to - after.from > before.to - before.from ? after : before;
}

static double distance_from(const float *values, Slice samples, double level) {
    double sum = 0;
    for (size_t i = samples.from; i < samples.to; i++)
        sum += (values[i] - level) * (values[i] - level);
    return sqrt(sum / (double)(samples.to - samples.from));
}

// A cause may have begun before the incident did.
static Nanos onset_of(const Sequence *sequence, Slice within, double usual) {
    size_t lead = within.to - within.from + 2;
    double mean = floats_mean(sequence->values, within.from, within.to);
    double depth =
        floats_quantile(sequence->values, within.from, within.to, mean > usual ? 0.6 : 0.4) - usual;
    if (fabs(depth) < fabs(mean - usual))
        depth = mean - usual;
    Slice near = {within.from - MIN(within.from / 2, lead), within.to};
    Slice moved = depth != 0 ? deepest_slice(sequence->values, near, usual, 0, depth) : within;
    return sequence->starts[moved.to > within.from ? moved.from : within.from];
}

// How far the series is from its usual level, by its spread there. Without a floor under that, a nearly
// constant series would win. Returns whether that is more than its noise.
static bool score_mover(Mover *mover, Slice within, Slice around) {
    const Signal *signal = mover->signal;
    const float *values = signal->sequence.values;
    double usual = mover->usual = floats_median(values, around.from, around.to);
    double floor = 0.04 * fabs(usual) + 0.02 * signal->range;
    double least = fmax(signal->floors.least / CLEAR_SCORE, signal->floors.grain / 2);
    double spread = fmax(hypot(distance_from(values, around, usual), floor), least);
    double distance = distance_from(values, within, usual);
    // A spike within a long stretch counts for more than its share of the time.
    float low = 0, high = floats_extremes(values, within.from, within.to, &low);
    mover->score = cbrt(distance * distance * fmax(high - usual, usual - low)) / spread;
    double quartiles = floats_quantile(values, around.from, around.to, 0.75) -
                       floats_quantile(values, around.from, around.to, 0.25);
    return distance > MOVED * fmax(fmax(quartiles / 1.35, least), floor / 10);
}

// A window may be chosen in the middle of the trouble. Returns where that began, or else the window does.
static size_t start_of_trouble(const Signal *signal, Slice within) {
    size_t start = within.from;
    for (size_t i = 0; i < signal->excursions->len; i++) {
        const Excursion *excursion = &g_array_index(signal->excursions, Excursion, i);
        if (excursion->strength >= STRONG && 2 * excursion->samples.to > within.from + within.to)
            start = MIN(start, excursion->samples.from);
    }
    return start;
}

static void add_mover(Incident *incident, const Signal *signal, Slice within, const Excursion *found) {
    const Sequence *sequence = &signal->sequence;
    Slice around = usual_samples(sequence, within);
    if (around.from == around.to)
        return;
    Mover mover = {signal};
    bool moved = score_mover(&mover, within, around);
    size_t start = incident->name && mover.score < MOVED ? start_of_trouble(signal, within) : within.from;
    if (start < within.from) {
        moved = score_mover(&mover, within, usual_samples(sequence, (Slice){start, within.to}));
        // What changed with the window comes first.
        mover.score = fmin(mover.score, CLEAR_SCORE);
    }
    if (!moved && !found && !signal->is_symptom)
        return;
    // On a slope, the time before is a poor measure, and the search has a better one.
    if (found)
        mover.score = fmax(mover.score, 1.5 * found->strength);
    mover.onset = start < within.from ? sequence->starts[start] : onset_of(sequence, within, mover.usual);
    // A window's figures are of all of it, as its user expects.
    if (!incident->name)
        within.from = MAX(within.from, sequence_index(sequence, mover.onset));
    Nanos from = sequence->starts[within.from], to = sequence->ends[within.to - 1];
    mover.value = metric_mean(signal->metric, from, to);
    if (signal->has_cycle)
        mover.usual += mover.value - floats_mean(sequence->values, within.from, within.to);
    // What rounding leaves of zero.
    if (signal->has_cycle && fabs(mover.usual) < 1e-5 * signal->range)
        mover.usual = 0;
    if (signal->kind == SIGNAL_RAW)
        mover.score /= 2;
    mover.score = isnan(mover.score) ? 0 : mover.score;
    g_array_append_val(incident->movers, mover);
}

static void add_message(Incident *incident, const Signal *signal, Slice within) {
    const Metric *metric = signal->metric;
    const Sequence *sequence = &signal->sequence;
    // A line is written when the work that it tells of has ended.
    within.to = MIN(within.to + 1, sequence->count);
    Nanos from = sequence->starts[within.from], to = sequence->ends[within.to - 1];
    double seconds = to_seconds(to - from), count = metric_mean(metric, from, to) * seconds;
    double elsewhere = metric->measured - seconds;
    Message message = {signal, isnan(count) ? 0 : (size_t)lround(count),
                       elsewhere > 0 ? fmax(metric->mean * metric->measured - count, 0) / elsewhere * seconds
                                     : NAN};
    // A rare line that happens to fall in the stretch is no news.
    if (!(count > 0.5 && count >= MORE_FREQUENT * message.usual && (count > 2.5 || message.usual < 0.02)))
        return;
    while (within.from + 1 < within.to &&
           metric_mean(metric, sequence->starts[within.from], sequence->ends[within.from]) == 0)
        within.from++;
    message.first = sequence->starts[within.from];
    g_array_append_val(incident->messages, message);
}

static int compare_scores(const void *a, const void *b) {
    return compare_numbers(((const Mover *)b)->score, ((const Mover *)a)->score);
}

static double surprise_of(const Message *message) {
    return (double)message->count * log((double)message->count / (message->usual + 0.05));
}

static int compare_surprises(const void *a, const void *b) {
    return compare_numbers(surprise_of(b), surprise_of(a));
}

static bool is_clear(const Mover *mover) {
    return mover->score >= CLEAR_SCORE && fabs(mover->value - mover->usual) >= mover->signal->floors.least;
}

static bool rose(const Mover *mover) {
    return mover->value > mover->usual;
}

// A program's own figure that moved, a wait that grew, or a process that got less of something.
static bool shows_suffering(const Mover *mover) {
    const Signal *signal = mover->signal;
    if (signal->is_symptom || !is_clear(mover))
        return signal->is_symptom && mover->score >= MOVED;
    if (signal->kind == SIGNAL_OWN || signal->shows == SHOWS_WAIT)
        return signal->kind == SIGNAL_OWN || rose(mover);
    return signal->process && !rose(mover) &&
           (signal->shows == SHOWS_USE || g_str_has_prefix(signal->metric->name, "ipc@"));
}

static bool is_of(const Mover *mover, const char *process) {
    return g_strcmp0(mover->signal->process, process) == 0;
}

// A process that lost some of what it had is a victim, even if its queue then takes more memory.
static bool is_suspect(const Incident *incident, const Mover *mover) {
    const char *process = mover->signal->process;
    if (!process || mover->signal->shows != SHOWS_USE || !rose(mover) || !is_clear(mover))
        return false;
    bool others_suffer = incident->messages->len > 0;
    FOR_EACH (Mover, known, incident->suspects)
        if (is_of(known, process))
            return false;
    for (size_t i = 0; i < incident->movers->len; i++) {
        const Mover *other = &g_array_index(incident->movers, Mover, i);
        if (is_of(other, process) && other->signal->shows == SHOWS_USE && shows_suffering(other))
            return false;
        // The sum of all processes' waits may be this one's own.
        bool is_sum = !other->signal->process && g_str_equal(other->signal->metric->name, "cpu.queued");
        others_suffer |= !is_of(other, process) && !is_sum && shows_suffering(other);
    }
    return others_suffer;
}

static int rank_as_victim(const Mover *mover) {
    if (!shows_suffering(mover))
        return 0;
    return mover->signal->is_symptom           ? 4
           : mover->signal->kind == SIGNAL_OWN ? 3
           : mover->signal->process            ? 2
                                               : 1;
}

static void assign_roles(Incident *incident) {
    for (size_t i = 0; i < incident->movers->len; i++) {
        Mover *mover = &g_array_index(incident->movers, Mover, i);
        if (incident->suspects->len < MOST_SUSPECTS && is_suspect(incident, mover))
            g_ptr_array_add(incident->suspects, mover);
    }
    for (size_t i = 0; i < incident->movers->len; i++) {
        const Mover *mover = &g_array_index(incident->movers, Mover, i);
        bool is_suspects =
            incident->suspects->len && is_of(mover, ((Mover *)incident->suspects->pdata[0])->signal->process);
        if (!is_suspects && rank_as_victim(mover) > (incident->victim ? rank_as_victim(incident->victim) : 0))
            incident->victim = mover;
    }
}

// As a disk's writes and the process that makes them do, or one quantity from two tools.
static bool say_the_same(const Mover *one, const Mover *other) {
    const char *name = one->signal->metric->name, *other_name = other->signal->metric->name;
    size_t length = strcspn(name, "@");
    if (g_str_has_prefix(name, "bandwidth") && one->signal->kind == SIGNAL_METRIC)
        return rose(one) == rose(other) && g_str_has_prefix(other_name, "bandwidth");
    return rose(one) == rose(other) && length == strcspn(other_name, "@") &&
           strncmp(name, other_name, length) == 0;
}

// A process's own series stands for the sum that it is part of. Returns how many more are told.
static size_t tell(Incident *incident, const Mover *mover) {
    if (!mover)
        return 0;
    Mover *chosen = (Mover *)mover;
    for (size_t i = 0; i < incident->movers->len; i++) {
        Mover *other = &g_array_index(incident->movers, Mover, i);
        if (!say_the_same(other, mover))
            continue;
        if (other->is_told)
            return 0;
        bool is_most_of_it = fabs(other->value - other->usual) >= fabs(mover->value - mover->usual) / 2;
        if (other->signal->process && !chosen->signal->process && !mover->signal->is_symptom && is_most_of_it)
            chosen = other;
    }
    chosen->is_told = true;
    return 1;
}

static void choose_told(Incident *incident) {
    Mover *all = (Mover *)(void *)incident->movers->data;
    const Mover *earliest = NULL;
    size_t count = incident->movers->len, told = tell(incident, incident->victim);
    FOR_EACH (Mover, suspect, incident->suspects)
        told += tell(incident, suspect);
    for (size_t i = 0; i < count; i++) {
        const Signal *signal = all[i].signal;
        if ((!is_clear(&all[i]) || signal->kind == SIGNAL_RAW) && !signal->is_symptom)
            continue;
        if (told + 1 < MOST_TOLD)
            told += tell(incident, &all[i]);
        if (!earliest || all[i].onset < earliest->onset)
            earliest = &all[i];
    }
    tell(incident, earliest);
    // Where none is clear, a tool's other columns are the last resort.
    for (int raw = 0; raw < 2 && told == 0; raw++)
        for (size_t i = 0; i < count && told < 2; i++)
            told += (all[i].signal->kind == SIGNAL_RAW) == raw ? tell(incident, &all[i]) : 0;
}

void incident_explain(Incident *incident, const GPtrArray *signals, GHashTable *members) {
    FOR_EACH (Signal, signal, signals) {
        Slice within = samples_within(&signal->sequence, incident->from, incident->to);
        const Excursion *found = members ? g_hash_table_lookup(members, signal) : NULL;
        if (within.from == within.to)
            continue;
        incident->has_samples = true;
        bool is_total = signal->kind == SIGNAL_LINES && g_str_equal(signal->metric->name, EVENT_LINES);
        if (signal->kind != SIGNAL_LINES || signal->is_symptom || (is_total && found))
            add_mover(incident, signal, within, found);
        else if (!is_total)
            add_message(incident, signal, within);
    }
    g_array_sort(incident->movers, compare_scores);
    g_array_sort(incident->messages, compare_surprises);
    assign_roles(incident);
    choose_told(incident);
    incident->judged = phase_between(incident->analysis, incident->from, incident->to);
}

static int compare_onsets(const void *a, const void *b) {
    return compare_numbers((double)(*(Mover *const *)a)->onset, (double)(*(Mover *const *)b)->onset);
}

GPtrArray *incident_story(const Incident *incident) {
    GPtrArray *story = g_ptr_array_new();
    for (size_t i = 0; i < incident->movers->len; i++)
        if (g_array_index(incident->movers, Mover, i).is_told)
            g_ptr_array_add(story, &g_array_index(incident->movers, Mover, i));
    g_ptr_array_sort(story, compare_onsets);
    return story;
}
