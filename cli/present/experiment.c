#include "cli/present/findings.h"

#include "cli/present/change.h"
#include "cli/present/verdict.h"
#include "ingest/base/text.h"
#include "stats/experiment/highlights.h"

// With more, the sentences would push the figures off the screen.
#define MOST_MEANS_TOLD 6
#define MOST_CHANGES_TOLD 3
#define MOST_METRICS_TOLD 2
#define MOST_REGIONS_TOLD 4

static void tell_means(Document *document, const Pivot *pivot) {
    const Query *query = pivot->results->query;
    for (size_t i = 0, told = 0; i < pivot->means->len && told < MOST_MEANS_TOLD; i++) {
        const GeometricMean *mean = &g_array_index(pivot->means, GeometricMean, i);
        if (mean->metric >= pivot->featured || isnan(mean->contrast.ratio))
            continue;
        document_answer(document, "%s against %s: %s changes by %s, as a geometric mean of %zu.",
                        query_label(query, mean->level), query_label(query, pivot->baseline_level),
                        query_label(query, pivot_metric(pivot, mean->metric)->name),
                        change_with_interval(&mean->contrast).text, mean->n);
        told++;
    }
}

static void tell_largest_changes(Document *document, const Pivot *pivot) {
    g_autoptr(GArray) cells = largest_changes(pivot);
    for (size_t i = 0; i < MIN(cells->len, MOST_CHANGES_TOLD); i++) {
        size_t cell = g_array_index(cells, size_t, i);
        const Change *change = pivot_change(pivot, cell, 0);
        document_answer(document, "The %s change in %s is at %s: %s%s.", i ? "next" : "largest",
                        query_label(pivot->results->query, change->other->name),
                        pivot_cell(pivot, cell)->title, change_with_interval(&change->contrast).text,
                        change_is_tested(change) ? "" : ", with no interval");
        document_point_to(document, cell);
    }
}

static void tell_extremes(Document *document, const Pivot *pivot, size_t metric) {
    Extremes extremes = extremes_of(pivot, metric);
    if (extremes.highest == SIZE_MAX)
        return;
    const Measure *measure = pivot_metric(pivot, metric);
    const char *name = query_label(pivot->results->query, measure->name);
    Phrase high = quantity(extremes.high, measure->unit), low = quantity(extremes.low, measure->unit);
    if (g_str_equal(high.text, low.text)) {
        document_answer(document, "%s is %s in every cell that has it.", name, high.text);
        return;
    }
    document_answer(document, "%s is highest at %s, with %s, and lowest at %s, with %s.", name,
                    pivot_cell(pivot, extremes.highest)->title, high.text,
                    pivot_cell(pivot, extremes.lowest)->title, low.text);
    document_point_into(document, extremes.highest, measure->name);
}

static void tell_bottlenecks(Document *document, const Results *results) {
    size_t unknown = 0;
    g_autoptr(GArray) tallies = tally_bottlenecks(results, &unknown);
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        text_list_add(list, ", ",
                      phrase("'%s' in %zu", bottleneck_label(&tally->verdict).text, tally->cells).text);
    }
    if (unknown)
        g_string_append_printf(list, "; the logs name none for the other %zu", unknown);
    if (tallies->len)
        document_answer(document, "Of the %u cells, the bottleneck is %s.%s", results->cells->len, list->str,
                        strchr(list->str, '?') ? " The ? marks a guess." : "");
}

static void tell_regions(Document *document, const Results *results) {
    g_autoptr(GArray) shares = shares_of_regions(results);
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(shares->len, MOST_REGIONS_TOLD); i++) {
        const TimeShare *own = &g_array_index(shares, TimeShare, i);
        text_list_add(list, ", ", query_label(results->query, own->region));
        g_string_append_printf(list, " (%s)", quantity(own->share, "%").text);
    }
    if (shares->len)
        document_answer(
            document,
            "Of the time in all %u regions, the most is in %s. That holds if none lies within another.",
            shares->len, list->str);
}

static void tell_roofs(Document *document, const Pivot *pivot) {
    size_t metric = pivot_find_metric(pivot, "roof_share");
    Extremes extremes = metric == SIZE_MAX ? (Extremes){SIZE_MAX} : extremes_of(pivot, metric);
    if (extremes.highest == SIZE_MAX)
        return;
    Cell *nearest = pivot_cell(pivot, extremes.highest);
    document_answer(document, "%s is nearest to its roof, with %s of it at %s; %s is farthest, with %s.",
                    nearest->title, quantity(extremes.high, "%").text,
                    quantity(cell_estimate(nearest, "intensity").mean, "FLOP/B").text,
                    pivot_cell(pivot, extremes.lowest)->title, quantity(extremes.low, "%").text);
    document_point_into(document, extremes.highest, "roofline");
}

void lay_out_experiment_answer(Document *document, const Pivot *pivot, const Sweeps *sweeps) {
    tell_means(document, pivot);
    tell_largest_changes(document, pivot);
    tell_roofs(document, pivot);
    tell_regions(document, pivot->results);
    if (sweeps)
        lay_out_courses(document, sweeps);
    for (size_t metric = 0; metric < MIN(pivot->featured, MOST_METRICS_TOLD); metric++)
        tell_extremes(document, pivot, metric);
    tell_bottlenecks(document, pivot->results);
    // Only the user knows what is to be held against what.
    const Factor *factor = NULL;
    const char *level = NULL;
    if (!pivot->baseline && likely_baseline(pivot, &factor, &level))
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "To see what %s changes, add --baseline %s=%s.",
                     factor->name, factor->name, level);
}
