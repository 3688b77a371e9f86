#include "stats/run/sampling.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/math/spread.h"

#include <gsl/gsl_statistics_double.h>

#define LEAST_SAMPLES 20

typedef struct {
    const Nanos *edges;
    const bool *measured;
} Lengths;

static const double *read_lengths(const void *source, size_t first, size_t count, double *room) {
    const Lengths *lengths = source;
    const Nanos *edges = lengths->edges + first;
    for (size_t i = 0; i < count; i++)
        room[i] = lengths->measured[first + i] ? (double)(edges[i + 1] - edges[i]) : NAN;
    return room;
}

Spacing spacing_of(const Track *track) {
    g_autofree bool *measured = track_measured(track);
    const Nanos *edges = track_edges(track);
    size_t count = 0;
    for (size_t i = 0; i < track_length(track); i++)
        count += measured[i];
    if (!track->timed)
        return (Spacing){count, NAN, NAN, NAN, NAN, NAN};
    // Every sample weighs the same.
    Spread spread =
        spread_of_stream((Stream){NULL, track_length(track), read_lengths, &(Lengths){edges, measured}});
    if (count == 2) {
        size_t first = (size_t)((bool *)rawmemchr(measured, true) - measured);
        spread.p50 = (double)(edges[first + 1] - edges[first]);
    }
    return (Spacing){count,           spread.min / 1e9, spread.p5 / 1e9, spread.p50 / 1e9, spread.p95 / 1e9,
                     spread.max / 1e9};
}

// A counter that is read faster than it is updated shows zeros between its updates.
static bool is_update(const double *values, size_t i) {
    return fabs(values[i] - values[i - 1]) > 1e-9 * fabs(values[i]) && values[i] != 0;
}

Nanos stair_period(const Curve *curve) {
    size_t updates = 0;
    for (size_t i = 1; i < curve->count && updates <= curve->count / 2 + 1; i++)
        updates += is_update(curve->values, i);
    if (updates < 6 || 2 * (updates - 1) > curve->count)
        return 0;
    g_autofree double *holds = g_new(double, updates);
    size_t count = 0, last = 0;
    for (size_t i = 1; i < curve->count; i++) {
        if (!is_update(curve->values, i))
            continue;
        if (last)
            holds[count++] = (double)(curve->edges[i] - curve->edges[last]);
        last = i;
    }
    double period = gsl_stats_median(holds, 1, count),
           step = (double)(curve->edges[curve->count] - curve->edges[0]) / (double)curve->count;
    size_t regular = 0;
    for (size_t i = 0; i < count; i++)
        regular += fabs(holds[i] - period) <= fmin(1.1 * step, 0.3 * period);
    return period >= 1.9 * step && period <= SECOND && (double)regular >= 0.8 * (double)count
               ? llround(period)
               : 0;
}

// 1, 2 or 5 times a power of ten, at least `seconds`.
static Phrase round_interval(double seconds) {
    double power = pow(10, floor(log10(seconds * 0.98))), digit = seconds * 0.98 / power;
    double interval = power * (digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
    return interval < 1 ? phrase("%gms", interval * 1e3) : phrase("%gs", interval);
}

static void note_rounding(Analysis *analysis, const Metric *metric) {
    if (metric->counters->len != 1 || !metric->timed)
        return;
    const Term *counter = metric->counters->pdata[0];
    Part part = g_array_index(counter->parts, Part, 0);
    const Event *event = part.series->event;
    double interval = to_seconds(track_step(event->track)), step = event->step * part.factor / interval,
           level = metric_term_mean(metric, counter);
    double coarse = threshold("rounding.coarse");
    if (!counter->dimension.bytes || !(step > coarse * level) || (level == 0 && step < 1e8))
        return;
    Phrase advice = level > 0
                        ? phrase("every %s or more", round_interval(interval * step / (coarse * level)).text)
                        : (Phrase){"far less often"};
    warnings_add(analysis->warnings, WARN_COARSE_ROUNDING,
                 "%s is printed in steps of %g %s, which at this interval are %s against a mean of %s; "
                 "most of the figure is then rounding error, which averaging cannot undo, so sample %s",
                 event->name, event->step, event->unit_name, quantity(step, "B/s").text,
                 quantity(level, "B/s").text, advice.text);
}

void check_measurement(Analysis *analysis) {
    const Event *least = NULL;
    FOR_EACH (Metric, metric, analysis->used) {
        FOR_EACH (Term, counter, metric->counters) {
            for (size_t i = 0; i < counter->parts->len; i++) {
                const Event *event = g_array_index(counter->parts, Part, i).series->event;
                if (!least || event->running < least->running)
                    least = event;
            }
        }
        if (metric == analysis->primary || text_is_one_of(metric->name, "bandwidth.read|bandwidth.write"))
            note_rounding(analysis, metric);
    }
    if (least && least->running < threshold("multiplex.heavy"))
        warnings_add(
            analysis->warnings, WARN_MULTIPLEXED,
            "%s was multiplexed: it ran %.0f%% of the time and the rest is extrapolated, so brief "
            "changes can be missed; %s",
            least->derived ? least->meaning.base : least->name, least->running * 100,
            facts_text(analysis->run->facts, FACT_RECORDING)
                ? "this CPU has too few counters to count them at once, so trust means over several samples"
                : "count fewer events at once");
}

void check_sampling(Analysis *analysis, const Spacing *spacing) {
    double seconds = run_seconds(analysis->run);
    if (analysis->primary && analysis->primary->columns.counts_each)
        return;
    if (spacing->samples >= 5 && spacing->max > 10 * spacing->p50 && spacing->max > 0.1 * seconds)
        warnings_add(analysis->warnings, WARN_UNEVEN_SPACING,
                     "one sample lasts %s against the usual %s, and so weighs %s of the run; if rows are "
                     "missing there, crop it away with --from and --to",
                     quantity(spacing->max, "s").text, quantity(spacing->p50, "s").text,
                     quantity(spacing->max / seconds, "%").text);
    if (spacing->samples < LEAST_SAMPLES)
        return;
    // With few samples, p5 can be the last one, which the end of the workload cuts short.
    double short_sample = spacing->samples > (size_t)3 * LEAST_SAMPLES ? spacing->p5 : spacing->p50;
    if (spacing->p95 > threshold("spacing.uneven") * short_sample) {
        Phrase steadier = round_interval(5 * (spacing->p95 - short_sample));
        warnings_add(analysis->warnings, WARN_UNEVEN_SPACING,
                     "the samples are uneven: most are %s apart, %s at the median. Each rate uses its own "
                     "sample's length; for even ones, sample every %s or more, or use --bin %s",
                     quantity_range(spacing->p5, spacing->p95, "s").text, quantity(spacing->p50, "s").text,
                     steadier.text, steadier.text);
    }
    Nanos period = analysis->shape ? stair_period(metric_curve(analysis->shape)) : 0;
    if (period)
        warnings_add(analysis->warnings, WARN_STAIR_STEPS,
                     "the rows are %s apart, but %s changes only every %s, so a chart is a staircase; sample "
                     "no faster than that, or use --bin %s",
                     quantity(spacing->p50, "s").text, analysis->shape->name, quantity_time(period).text,
                     round_interval(to_seconds(period)).text);
}
