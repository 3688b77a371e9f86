#include "ingest/formats/table/turns.h"

#include <gsl/gsl_statistics_double.h>

#define MOST_STEPS_WEIGHED 200

// The median time from one of its rows to the next; 0 if it has only one.
static Nanos own_step(const Series *series, const Nanos *edges) {
    double steps[MOST_STEPS_WEIGHED];
    size_t count = 0, last = SIZE_MAX;
    for (size_t i = series->first; i < series_end(series) && count < MOST_STEPS_WEIGHED; i++) {
        if (isnan(series_at(series, i)))
            continue;
        if (last != SIZE_MAX)
            steps[count++] = (double)(edges[i + 1] - edges[last + 1]);
        last = i;
    }
    return count ? llround(gsl_stats_select(steps, 1, count, (count - 1) / 2)) : 0;
}

static void bridge(Series *series, const Nanos *edges) {
    Nanos step = own_step(series, edges);
    size_t last = series->first;
    for (size_t i = series->first + 1; step && i < series_end(series); i++) {
        double value = series_at(series, i);
        if (isnan(value))
            continue;
        Nanos end = edges[i + 1], start = edges[last + 1];
        if (end - start > step + step / 2)
            start = end - step;
        for (size_t j = i - 1; j > last && (edges[j] + edges[j + 1]) / 2 > start; j--)
            series->values[j - series->first] = value;
        last = i;
    }
}

void track_bridge_turns(Track *track) {
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            bridge(series, track_edges(track));
}
