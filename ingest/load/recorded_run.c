#include "ingest/load/recorded_run.h"

#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/model/merge.h"
#include "ingest/read/recorded.h"

// A last sample under this share of the one before joins it, since its few counts would give a wild rate.
#define SHORTEST_LAST_SAMPLE 0.2
// Fewer preemptions are an interrupt or two, and no rival.
#define LEAST_PREEMPTIONS 4

static void join_last_sample(Track *track) {
    size_t last = track_length(track) - 1;
    FOR_EACH (Event, event, track->events) {
        FOR_EACH (Series, series, event->series) {
            if (series->count == 0 || series_end(series) <= last)
                continue;
            if (series->first == last) {
                series->first--;
                continue;
            }
            double value = series->values[--series->count];
            if (event->unit.kind == KIND_AMOUNT && !isnan(value))
                series->values[series->count - 1] += value;
        }
    }
    g_array_set_size(track->edges, track->edges->len - 1);
    g_array_set_size(track->sample_lines, MIN(track->sample_lines->len, (guint)last));
}

// perf goes on for a moment after the command has ended.
static void fit_to_length(Track *track, Nanos length) {
    for (size_t count = track_length(track); count > 1; count--) {
        const Nanos *last = track_edges(track) + count - 1;
        if ((double)(length - last[0]) > SHORTEST_LAST_SAMPLE * (double)(last[0] - last[-1]))
            break;
        join_last_sample(track);
    }
    if (track_length(track) == 1)
        track_edges(track)[0] = 0;
    track_edges(track)[track_length(track)] = length;
    track->timed = true;
    g_free(track->timing);
    track->timing =
        g_strdup("The run's length is what bwlens record measured, and its last sample ends there.");
}

static const Series *cpu_clock(const Track *track) {
    FOR_EACH (Event, event, track->events)
        if (meaning_has_role(&event->meaning, "time.cpu") && event->series->len == 1 &&
            series_has_data(event->series->pdata[0]))
            return event->series->pdata[0];
    return NULL;
}

// The kernel gives only the whole, which is shared out as the CPU clock ran; without one, evenly.
static void add_cpu_time(Track *track, const char *name, double seconds) {
    if (!(seconds >= 0))
        return;
    const Series *clock = track->coverage == COVERS_PROCESS ? cpu_clock(track) : NULL;
    size_t count = track_length(track);
    g_autofree double *weights = g_new(double, count);
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = clock ? fmax(series_at(clock, i), 0)
                           : to_seconds(track_edges(track)[i + 1] - track_edges(track)[i]);
        all += weights[i];
    }
    Event *event = counter_event(track, name, "s");
    event->derived = true;
    Scope scope = track->coverage == COVERS_PROCESS ? scope_system() : scope_process("process");
    Series *series = event_series(event, &scope);
    for (size_t i = 0; i < count; i++)
        series_set(series, i, all > 0 ? seconds * weights[i] / all : seconds / (double)count);
}

// A program that sleeps gives its CPU up; one on a busy machine has it taken away.
static void note_busy_machine(Run *run) {
    const Facts *facts = run->facts;
    double preempted = facts_number(facts, FACT_PREEMPTED);
    double cpus = (facts_number(facts, FACT_USER) + facts_number(facts, FACT_SYSTEM)) / run_seconds(run);
    if (preempted >= LEAST_PREEMPTIONS && preempted > facts_number(facts, FACT_YIELDED) &&
        cpus < threshold("busy.cpus"))
        warnings_add(
            run->warnings, WARN_BUSY_MACHINE,
            "the machine was busy, and the program got only about %.0f%% of a CPU, so its duration is too "
            "long; record on a quiet machine, or compare with --metric cpu_time",
            fmax(10 * round(10 * cpus), 5));
}

// "NAME [UNIT]=NUMBER". One that --value has found goes first.
static void add_values(Run *run) {
    FOR_EACH (Fact, fact, run->facts) {
        const char *sign = g_str_equal(fact->key, FACT_VALUE) ? strrchr(fact->value, '=') : NULL;
        double number = NAN;
        if (!sign || !number_parse(sign + 1, '.', &number))
            continue;
        g_autofree char *label = g_strndup(fact->value, (size_t)(sign - fact->value));
        g_autofree char *unit = NULL;
        g_autofree char *name = unit_split(label, &unit);
        if (*name && !run_value(run, name))
            run_set_value(run, name, unit, number);
    }
}

static void set_start(Run *run) {
    const char *text = facts_text(run->facts, FACT_START);
    Stamp stamp;
    if (!text || !stamp_parse(text, DATE_ORDER_UNKNOWN, &stamp) || !stamp.zoned)
        return;
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset(stamp.utc_offset);
    run_set_start(run, stamp_to_utc(stamp, zone, NULL), zone);
    run_first_track(run)->start_slack = 0;
}

void recorded_run_complete(Run *run) {
    static const char *const used_up[] = {FACT_START,  FACT_LENGTH,    FACT_COVERS,  FACT_COMMAND, FACT_USER,
                                          FACT_SYSTEM, FACT_PREEMPTED, FACT_YIELDED, FACT_VALUE,   FACT_PEAK};
    Facts *facts = run->facts;
    Track *track = run_first_track(run);
    double length = facts_number(facts, FACT_LENGTH);
    if (!(length >= 1e-9 && length <= MAX_RUN_SECONDS))
        return;
    set_start(run);
    fit_to_length(track, to_nanos(length));
    add_cpu_time(track, "user time", facts_number(facts, FACT_USER));
    add_cpu_time(track, "sys time", facts_number(facts, FACT_SYSTEM));
    note_busy_machine(run);
    add_values(run);
    if (facts_number(facts, FACT_PEAK) > 0)
        run->peak = facts_number(facts, FACT_PEAK);
    if (!run->command)
        run->command = g_strdup(facts_text(facts, FACT_COMMAND));
    for (size_t i = 0; i < G_N_ELEMENTS(used_up); i++)
        facts_remove(facts, used_up[i]);
}

char *recorded_run_output(const Run *run) {
    if (!facts_text(run->facts, FACT_LENGTH))
        return NULL;
    const char *path = run_first_track(run)->path;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *stem = g_path_get_basename(path);
    char *ending = strstr(stem, ".csv");
    if (!ending)
        return NULL;
    *ending = '\0';
    g_autofree char *name = g_strconcat(stem, OUTPUT_SUFFIX, NULL);
    return recorded_file(folder, name);
}

// The program's clock began within the run, whatever its stamp's precision or the lack of one suggests.
static void place_within(Run *printed, const Run *run) {
    Nanos latest = run->start + MAX(run_end(run) - run_end(printed), 0);
    Nanos start = printed->zone ? CLAMP(printed->start, run->start, latest) : run->start;
    run_set_start(printed, start, run->zone);
}

void recorded_run_merge_output(Run *run, const char *output, const ReadOptions *options) {
    bool prints_log = facts_text(run->facts, FACT_PRINTS_LOG) != NULL;
    facts_remove(run->facts, FACT_PRINTS_LOG);
    if (!prints_log || !output || !run->zone)
        return;
    ReadOptions native = *options;
    native.format = "native";
    native.extractors = NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) runs = import_file(output, &native, NULL, &failure);
    Run *printed = runs && runs->len == 1 ? runs->pdata[0] : NULL;
    if (!printed || !run_is_timed(printed) ||
        run_seconds(printed) > threshold("printed.longest") * run_seconds(run)) {
        warnings_add(run->warnings, WARN_NOT_MERGED,
                     "the native log that the program printed is not merged, since %s; "
                     "give its .output file as a log of its own",
                     failure   ? failure->message
                     : printed ? "it does not fit within the run"
                               : "it holds several runs");
        return;
    }
    place_within(printed, run);
    printed->name = g_path_get_basename(output);
    printed->argument = run->argument;
    printed->batch = run->batch;
    // It is part of the run, which keeps its one name.
    FOR_EACH (Track, track, printed->tracks) {
        g_free(track->path);
        track->path = g_strdup(run_first_track(run)->path);
        track->start_slack = 0;
    }
    run_absorb(run, printed);
}
