#include "cli/commands/report/answer.h"

#include "cli/present/verdict.h"
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "stats/experiment/consensus.h"
#include "stats/experiment/sweep.h"
#include "stats/math/history.h"

// With more, the sentences would push the figures off the screen.
#define MOST_TOLD 6
#define MOST_CHANGES_TOLD 3
// A factor with more levels is a suite of programs, and no choice between alternatives.
#define MOST_RIVALS 4

// The first is the headline. `cell` may be SIZE_MAX.
static void tell(Document *document, size_t cell, const char *sentence) {
    bool first = true;
    FOR_EACH (Element, element, document)
        first &= element->tone != TONE_ANSWER;
    document_add(document, first ? ELEMENT_NOTE : ELEMENT_ITEM, first ? TONE_ANSWER : TONE_PLAIN, "%s",
                 sentence);
    if (cell != SIZE_MAX)
        document_point_to(document, cell);
}

static Phrase interval_of(const Contrast *contrast) {
    if (isnan(contrast->low))
        return (Phrase){"no interval"};
    return phrase("95%% interval %s to %s", quantity_change(contrast->low).text,
                  quantity_change(contrast->high).text);
}

static void tell_means(Document *document, const Pivot *pivot) {
    for (size_t i = 0, told = 0; i < pivot->means->len && told < MOST_TOLD; i++) {
        const GeometricMean *mean = &g_array_index(pivot->means, GeometricMean, i);
        if (mean->metric >= pivot->featured || isnan(mean->contrast.ratio))
            continue;
        g_autofree char *sentence = g_strdup_printf(
            "%s against %s: %s changes by %s, as a geometric mean of %zu (%s).", mean->level,
            pivot->baseline_level, pivot_metric(pivot, mean->metric)->name,
            quantity_change(mean->contrast.ratio).text, mean->n, interval_of(&mean->contrast).text);
        tell(document, SIZE_MAX, sentence);
        told++;
    }
}

// A change that its test does not bear out is not named.
static double size_of_change(const Change *change) {
    bool counts = change->baseline && (change_is_significant(change) || !change_is_tested(change));
    return counts ? fabs(log(change->contrast.ratio)) : NAN;
}

static void tell_largest_changes(Document *document, const Pivot *pivot) {
    double last = INFINITY;
    for (int told = 0; told < MOST_CHANGES_TOLD; told++) {
        size_t best = SIZE_MAX;
        double largest = 0;
        for (size_t c = 0; c < pivot_cell_count(pivot); c++) {
            double size = size_of_change(pivot_change(pivot, c, 0));
            best = size > largest && size < last ? c : best;
            largest = best == c ? size : largest;
        }
        if (best == SIZE_MAX)
            return;
        const Contrast *contrast = &pivot_change(pivot, best, 0)->contrast;
        g_autofree char *sentence =
            g_strdup_printf("The %s change in %s is at %s: %s (%s).", told ? "next" : "largest",
                            pivot_metric(pivot, 0)->name, pivot_cell(pivot, best)->title,
                            quantity_change(contrast->ratio).text, interval_of(contrast).text);
        tell(document, best, sentence);
        last = largest;
    }
}

static const SweepPoint *told_point(const Sweep *sweep) {
    return sweep->knee ? sweep->knee : sweep_last(sweep);
}

static const char *course_of(const Sweep *sweep) {
    bool is_time = aggregate_is_time(sweep->judged);
    if (sweep->knee && sweep_only_worsens(sweep))
        return "is best at the first point,";
    if (sweep->knee)
        return is_time ? "stops falling at" : "stops growing at";
    if (!sweep_still_improves(sweep))
        return "levels off only just before";
    return is_time ? "still falls up to" : "still grows up to";
}

// The most traffic or time matters most.
static int highest_first(const void *a, const void *b) {
    double left = told_point(*(Sweep *const *)a)->value.mean;
    double right = told_point(*(Sweep *const *)b)->value.mean;
    return (left < right) - (left > right);
}

static void tell_line(Document *document, const Results *results, const Sweep *sweep) {
    const SweepPoint *point = told_point(sweep);
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && factor != sweep->along && levels_get(point->cell->levels, factor->name))
            text_list_add(text, ", ",
                          query_label(results->query, levels_get(point->cell->levels, factor->name)));
    text_list_add(text, ": ", sweep->judged->name);
    g_string_append_printf(text, " %s %s = %s, where it is %s", course_of(sweep),
                           query_label(results->query, sweep->along->name), point->level,
                           quantity(point->value.mean, sweep->judged->unit).text);
    if (sweep->follows_traffic && !isnan(point->utilisation))
        g_string_append_printf(text, ", or %s of the peak", quantity(point->utilisation, "%").text);
    guint index = 0;
    g_ptr_array_find(results->cells, point->cell, &index);
    tell(document, index, g_string_append_c(text, '.')->str);
}

// Each line is a sweep of its own, as `scaling` would judge it.
static void tell_lines(Document *document, const Results *results, const Factor *x) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Cell, cell, results->cells) {
        char *key = cell_key(cell, results->factors, x);
        GPtrArray *line = g_hash_table_lookup(by_key, key);
        if (!line)
            g_ptr_array_add(lines, line = g_ptr_array_new());
        g_hash_table_insert(by_key, key, line);
        g_ptr_array_add(line, cell);
    }
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_free);
    g_autofree Results *parts = g_new(Results, lines->len);
    size_t level = 0;
    for (size_t i = 0; i < lines->len; i++) {
        parts[i] = *results;
        parts[i].cells = lines->pdata[i];
        g_autoptr(Sweep) sweep = sweep_new(&parts[i], x->name, NULL, NULL);
        if (!sweep || !sweep->judged || isnan(told_point(sweep)->value.mean))
            continue;
        level += sweep->knee != NULL;
        g_ptr_array_add(sweeps, g_steal_pointer(&sweep));
    }
    g_ptr_array_sort(sweeps, highest_first);
    if (sweeps->len > MOST_TOLD) {
        Phrase count = level == 0 ? (Phrase){"none"} : phrase("%zu", level);
        g_autofree char *tally = g_strdup_printf(
            "As %s grows, %s of the %u lines level%s off. The %d highest lines are these.",
            query_label(results->query, x->name), count.text, sweeps->len, level < 2 ? "s" : "", MOST_TOLD);
        tell(document, SIZE_MAX, tally);
    }
    for (size_t i = 0; i < MIN(sweeps->len, MOST_TOLD); i++)
        tell_line(document, results, sweeps->pdata[i]);
    if (level)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "A line counts as level from the point after which it gains less than %.0f%%.",
                     100 * threshold("scaling.gain"));
    if (sweeps->len > MOST_TOLD)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "To judge any other line, run 'bwlens scaling' and choose the line with --where.");
}

static void tell_bottlenecks(Document *document, const Pivot *pivot) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree size_t *counts = g_new0(size_t, pivot_cell_count(pivot));
    FOR_EACH (Cell, cell, pivot->results->cells) {
        Verdict verdict = consensus_of(cell).verdict;
        Phrase label = bottleneck_label(&verdict);
        guint index = 0;
        if (*label.text && !g_ptr_array_find(names, text_intern(label.text), &index)) {
            index = names->len;
            g_ptr_array_add(names, (char *)text_intern(label.text));
        }
        counts[index] += *label.text != '\0';
    }
    g_autoptr(GString) list = g_string_new("");
    size_t unknown = pivot_cell_count(pivot);
    for (size_t i = 0; i < names->len; i++) {
        g_string_append_printf(list, "%s'%s' in %zu", i ? ", " : "", (char *)names->pdata[i], counts[i]);
        unknown -= counts[i];
    }
    if (unknown)
        g_string_append_printf(list, "; the logs name none for the other %zu", unknown);
    g_autofree char *sentence =
        g_strdup_printf("Of the %zu cells, the bottleneck is %s.%s", pivot_cell_count(pivot), list->str,
                        strchr(list->str, '?') ? " The ? marks a guess." : "");
    if (names->len)
        tell(document, SIZE_MAX, sentence);
}

static void tell_extremes(Document *document, const Pivot *pivot, size_t metric) {
    size_t ends[2] = {SIZE_MAX, SIZE_MAX};
    double values[2] = {-INFINITY, INFINITY};
    for (size_t c = 0; c < pivot_cell_count(pivot); c++) {
        const Aggregate *own = pivot_change(pivot, c, metric)->other;
        for (int end = 0; own && end < 2; end++) {
            if (end ? own->estimate.mean >= values[end] : own->estimate.mean <= values[end])
                continue;
            ends[end] = c;
            values[end] = own->estimate.mean;
        }
    }
    if (ends[0] == SIZE_MAX || ends[1] == SIZE_MAX || ends[0] == ends[1])
        return;
    const Measure *measure = pivot_metric(pivot, metric);
    Phrase highest = quantity(values[0], measure->unit), lowest = quantity(values[1], measure->unit);
    bool level = g_str_equal(highest.text, lowest.text);
    g_autofree char *sentence =
        level ? g_strdup_printf("%s is %s in every cell that has it.", measure->name, highest.text)
              : g_strdup_printf("%s is highest at %s, with %s, and lowest at %s, with %s.", measure->name,
                                pivot_cell(pivot, ends[0])->title, highest.text,
                                pivot_cell(pivot, ends[1])->title, lowest.text);
    tell(document, level ? SIZE_MAX : ends[0], sentence);
}

// Only the user knows what is to be held against what. The factor with the fewest names is the likeliest.
static void suggest_baseline(Document *document, const Results *results) {
    const Factor *fewest = NULL;
    FOR_EACH (Factor, factor, results->factors)
        if (!factor->numeric && factor->levels->len > 1 &&
            !text_is_one_of(factor->name, FACTOR_REGION "|" FACTOR_PHASE) &&
            (!fewest || factor->levels->len < fewest->levels->len))
            fewest = factor;
    if (fewest && fewest->levels->len <= MOST_RIVALS)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "To see what %s changes, add --baseline %s=%s.",
                     fewest->name, fewest->name, (char *)fewest->levels->pdata[0]);
}

void lay_out_experiment_answer(Document *document, const Pivot *pivot, const Factor *x) {
    tell_means(document, pivot);
    if (pivot->baseline && pivot->featured)
        tell_largest_changes(document, pivot);
    if (x && x->numeric && x->levels->len > 2)
        tell_lines(document, pivot->results, x);
    for (size_t m = 0; m < MIN(pivot->featured, 2); m++)
        tell_extremes(document, pivot, m);
    tell_bottlenecks(document, pivot);
    if (!pivot->baseline)
        suggest_baseline(document, pivot->results);
}

const Factor *find_history(const Results *results) {
    FOR_EACH (Factor, factor, results->factors)
        if (factor->levels->len >= 2 * HISTORY_LASTING &&
            text_is_one_of(factor->name, "build|commit|revision|rev|sha|date|day|nightly|version|release"))
            return factor;
    return NULL;
}

char *name_of_experiment(const GPtrArray *files) {
    g_autofree char *common = NULL;
    FOR_EACH (char, path, files) {
        g_autofree char *whole = g_canonicalize_filename(path, NULL);
        if (!common)
            common = g_strdup(whole);
        while (*common && !(g_str_has_prefix(whole, common) && strchr("/", whole[strlen(common)])))
            *strrchr(common, '/') = '\0';
    }
    return common && *common ? g_path_get_basename(common) : NULL;
}
