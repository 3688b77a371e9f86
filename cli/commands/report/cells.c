#include "cli/commands/report/page.h"

#include "cli/commands/tabulation.h"
#include "cli/present/findings.h"
#include "cli/present/gates.h"
#include "ingest/base/text.h"

// With more, a sentence for each would bury the page.
#define MOST_GROUPS_TOLD 8
#define MOST_BAR_SERIES 6
#define MOST_FIGURES 6

static bool is_taken(const Mapping *mapping, const Factor *factor) {
    return g_strcmp0(mapping->x, factor->name) == 0 || g_strcmp0(mapping->series, factor->name) == 0 ||
           g_strcmp0(mapping->panel, factor->name) == 0;
}

static bool makes_a_line(const Factor *factor) {
    return factor->numeric && factor->levels->len > 2;
}

static bool lies_better_along_x(const Factor *factor, const Factor *other) {
    if (makes_a_line(factor) != makes_a_line(other))
        return makes_a_line(factor);
    return factor->levels->len > other->levels->len;
}

// The factor with the fewest levels makes the series.
static const Factor *best_free(const Results *results, const Mapping *mapping, bool for_x) {
    const Factor *best = NULL;
    FOR_EACH (Factor, factor, results->factors) {
        if (!factor->varies || is_taken(mapping, factor))
            continue;
        if (!best || (for_x ? lies_better_along_x(factor, best) : factor->levels->len < best->levels->len))
            best = factor;
    }
    return best;
}

static Mapping choose_mapping(const Page *page, const char *baseline) {
    const Flags *flags = &page->options->flags;
    const Results *results = page->study->results;
    Mapping mapping = page->options->mapping;
    mapping.baseline = baseline;
    Factor *wanted = flags->columns ? results_find_factor(results, flags->columns) : NULL;
    const char *level = NULL;
    if (!wanted && baseline)
        results_baseline(results, baseline, &wanted, &level, NULL);
    if (!mapping.series && wanted && !is_taken(&mapping, wanted) && wanted->levels->len <= MOST_SERIES)
        mapping.series = wanted->name;
    const Factor *next = mapping.x ? NULL : best_free(results, &mapping, true);
    if (!mapping.x)
        mapping.x = next ? next->name : mapping.series;
    next = mapping.series ? NULL : best_free(results, &mapping, false);
    const Factor *x = results_find_factor(results, mapping.x ? mapping.x : "");
    if (next && next->levels->len <= (x && makes_a_line(x) ? MOST_SERIES : MOST_BAR_SERIES))
        mapping.series = next->name;
    next = mapping.panel ? NULL : best_free(results, &mapping, false);
    mapping.panel = next ? next->name : mapping.panel;
    return mapping;
}

static void add_figures(Page *page, const Pivot *pivot, Mapping mapping) {
    const Factor *x = results_find_factor(pivot->results, mapping.x ? mapping.x : ""),
                 *left = best_free(pivot->results, &mapping, false);
    if (left) {
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN,
                     "Too many factors vary for one figure; keep one level of %s with --where.", left->name);
        return;
    }
    for (size_t m = 0, drawn = 0; m < pivot->featured && drawn < MOST_FIGURES; m++) {
        mapping.metric = pivot_metric(pivot, m)->name;
        if (m == 0 || !strchr(mapping.metric, '@'))
            drawn += page_add_figure(page, !x || makes_a_line(x) ? &line_chart : &bar_chart, mapping);
    }
}

// NULL if the logs fit no table. `keys` and `across` as choose_table_factors() gives them.
static Pivot *make_pivot(Page *page, const Mapping *mapping, GPtrArray *keys, Factor **across) {
    const Flags *flags = &page->options->flags;
    const Results *results = page->study->results;
    const char *columns = flags->columns || flags->rows || g_strcmp0(mapping->series, mapping->x) == 0
                              ? flags->columns
                              : mapping->series;
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && g_strcmp0(factor->name, columns) != 0)
            g_ptr_array_add(rest, factor->name);
    g_ptr_array_add(rest, NULL);
    return choose_table_factors(results, flags->rows ? flags->rows : (char **)rest->pdata, columns, keys,
                                across, &page->error)
               ? pivot_new(results,
                           &(PivotPlan){.keys = keys, .across = *across, .baseline = mapping->baseline},
                           &page->error)
               : NULL;
}

bool page_check_baseline(Page *page, const char *baseline) {
    return baseline || !gating_has_changes(page->gating) ||
           FAIL(&page->error, "a gate in percent needs a baseline; give --baseline FACTOR=LEVEL");
}

// As in compare, the first of the arguments' groups is what a gate holds the others against.
static char *choose_baseline(const Page *page) {
    const char *given = page->options->mapping.baseline;
    const Factor *group = results_find_factor(page->study->results, FACTOR_GROUP);
    return given || !group || !gating_has_changes(page->gating)
               ? g_strdup(given)
               : g_strconcat(FACTOR_GROUP "=", group->levels->pdata[0], NULL);
}

static void add_history(Page *page, const Trend *trend) {
    g_autoptr(GPtrArray) taken = g_ptr_array_copy(trend->twins, NULL, NULL);
    g_ptr_array_add(taken, (Factor *)trend->along);
    const Factor *panel = results_next_varying(page->study->results, taken);
    lay_out_trend(page->document, trend);
    page_add_figure(page, &trend_chart,
                    (Mapping){.x = trend->along->name, .panel = panel ? panel->name : NULL});
}

// --metric would choose the parts of the stack, and the page then is about those metrics.
static void add_topdown(Page *page, Mapping mapping) {
    if (page->study->plan.query.names->len || (mapping.series && mapping.panel))
        return;
    page_add_figure(page, &topdown_chart,
                    (Mapping){.x = mapping.x, .panel = mapping.series ? mapping.series : mapping.panel});
}

static void add_roofline(Page *page, Mapping mapping) {
    const Results *results = page->study->results;
    const Measure *intensity = rows_measure(results->rows, "intensity");
    if (intensity && intensity->shown && ((Row *)results->rows->pdata[0])->peak.rate > 0)
        page_add_figure(page, &roofline_chart,
                        (Mapping){.series = mapping.series, .panel = mapping.series ? NULL : mapping.panel});
}

// The folder that holds all the logs, or the one log. NULL if that says nothing.
static char *name_of_experiment(const Study *study) {
    g_autofree char *common = NULL;
    FOR_EACH (Analysis, analysis, study->analyses) {
        g_autofree char *whole = g_canonicalize_filename(run_first_track(analysis->run)->path, NULL);
        if (!common)
            common = g_strdup(whole);
        while (*common && !(g_str_has_prefix(whole, common) && strchr("/", whole[strlen(common)])))
            *strrchr(common, '/') = '\0';
    }
    return common && *common ? g_path_get_basename(common) : NULL;
}

static void add_experiment(Page *page, const Pivot *pivot, Mapping mapping) {
    const Factor *x = results_find_factor(pivot->results, mapping.x ? mapping.x : "");
    g_autoptr(Sweeps) sweeps = x && makes_a_line(x) ? sweeps_new(pivot->results, x->name, NULL, NULL) : NULL;
    lay_out_experiment_answer(page->document, pivot, sweeps);
    add_figures(page, pivot, mapping);
    add_topdown(page, mapping);
}

static void report_experiment(Page *page) {
    Study *study = page->study;
    g_autofree char *baseline = choose_baseline(page);
    const Factor *builds = baseline ? NULL : likely_history(study->results);
    // It puts the cells in the order of the builds, so it comes before all that counts them.
    g_autoptr(Trend) trend = builds ? trend_new(study->results, builds->name, NULL) : NULL;
    if (trend && !gating_take_as_changes(page->gating, &page->error))
        return;
    if (!trend && !page_check_baseline(page, baseline))
        return;
    Mapping mapping = choose_mapping(page, baseline);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Factor *across = NULL;
    g_autoptr(Pivot) pivot = make_pivot(page, &mapping, keys, &across);
    if (!page_add_gates(page, pivot, trend))
        return;
    FOR_EACH (Factor, factor, keys)
        g_ptr_array_add(names, (char *)query_label(&study->plan.query, factor->name));
    g_autofree char *list = text_join_briefly(names);
    g_autofree char *name = name_of_experiment(study);
    page->title = g_strdup_printf("%s by %s", name ? name : "Results", list);
    if (trend)
        add_history(page, trend);
    else
        add_experiment(page, pivot, mapping);
    add_roofline(page, mapping);
    page_add_heading(page, "Results");
    // A roofline's figures belong in its table, whatever lies across that.
    g_autoptr(GPtrArray) asides = array_of("intensity");
    g_ptr_array_add(asides, "roof_share");
    study->plan.query.asides = rows_measure(study->results->rows, "roof_share") ? asides : NULL;
    lay_out_pivot(page->document, pivot, keys, across);
    study->plan.query.asides = NULL;
    page->warnings = study_warnings(study, trend ? trend->pivot->warnings : pivot->warnings);
}

static void report_groups(Page *page) {
    g_autoptr(Pivot) pivot =
        pivot_of_groups(page->study->results, page->options->mapping.baseline, &page->error);
    if (!page_add_gates(page, pivot, NULL))
        return;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t place = 1; place < pivot_cell_count(pivot); place++)
        g_ptr_array_add(others, pivot_cell(pivot, pivot_group(pivot, place))->title);
    g_autofree char *names =
        others->len < 4 ? text_join_briefly(others) : g_strdup_printf("%u groups", others->len);
    page->title = g_strdup_printf("%s against %s", names, pivot_cell(pivot, pivot->reference)->title);
    lay_out_comparison_answer(page->document, pivot);
    page_add_figure(page, &compare_chart, (Mapping){.baseline = page->options->mapping.baseline});
    add_topdown(page, (Mapping){0});
    page_add_heading(page, "Changes");
    lay_out_comparison(page->document, pivot);
    page->warnings = study_warnings(page->study, pivot->warnings);
}

static bool report_sweep(Page *page) {
    g_autoptr(Sweeps) sweeps = sweeps_new(page->study->results, NULL, NULL, NULL);
    if (!sweeps)
        return false;
    page->title = g_strdup_printf("A sweep of %s", ((Sweep *)sweeps->lines->pdata[0])->factor);
    if (gating_check_sweeps(page->gating, page->options, sweeps, &page->error))
        page_show_gates(page);
    lay_out_sweep_answer(page->document, sweeps);
    page_add_figure(page, &scaling_chart, (Mapping){0});
    add_topdown(page, (Mapping){0});
    page_add_heading(page, "Points");
    lay_out_sweeps(page->document, sweeps);
    page->warnings = study_warnings(page->study, sweeps->warnings);
    return true;
}

// What is odd or in doubt in one cell, as sentences.
static GPtrArray *findings_of(const Cell *cell) {
    GPtrArray *findings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < cell->rows->len; i++) {
        g_autoptr(GArray) anomalies = anomalies_of(cell, i);
        for (size_t a = 0; a < anomalies->len; a++) {
            g_autofree char *sentence = anomaly_sentence(&g_array_index(anomalies, Anomaly, a));
            SAY(findings, "%s%s%s", a ? "" : cell_row(cell, i)->name, a ? "" : " is odd. ", sentence);
        }
    }
    if (cell->rows->len > 3) {
        Repeats repeats = repeats_of(cell);
        g_ptr_array_extend_and_steal(findings, remarks_on(cell, &repeats));
    }
    FOR_EACH (Warning, warning, cell->warnings)
        g_ptr_array_add(findings, warning_message(warning));
    return findings;
}

static void add_each_cell(Page *page) {
    const GPtrArray *cells = page->study->results->cells;
    size_t clean = 0, few = 0;
    page_add_heading(page, "Each cell's runs");
    document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "<div id=\"chosen\"></div>");
    page_add_timeline(page, false);
    for (size_t c = 0; c < cells->len; c++) {
        const Cell *cell = cells->pdata[c];
        g_autoptr(GPtrArray) findings = findings_of(cell);
        g_autofree char *title = g_markup_escape_text(cell->title, -1);
        clean += findings->len == 0;
        few += cell->rows->len < 3;
        if (findings->len == 0)
            continue;
        document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN,
                     "<details data-group=\"%zu\"%s><summary>%s: %s</summary>", c,
                     cell->odd_count && cells->len <= MOST_GROUPS_TOLD ? " open" : "", title,
                     (cell->odd_count ? phrase("%zu odd run%s", cell->odd_count, plural(cell->odd_count))
                                      : phrase("%u remark%s", findings->len, plural(findings->len)))
                         .text);
        document_items(page->document, findings);
        document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "</details>");
    }
    if (clean)
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN,
                     "%zu of the %u cells have no odd run and no warning.%s", clean, cells->len,
                     few ? phrase(" %zu %s under three runs, too few to find an odd one.", few,
                                  few == 1 ? "has" : "have")
                               .text
                         : "");
}

void report_cells(Page *page) {
    const Results *results = page->study->results;
    bool laid_out = options_lay_out_factors(page->options);
    Factor *along = NULL;
    // Named factors get the table; groups, and "{N}", keep the pages that answer their one question.
    bool simple =
        !laid_out && results_along(results, "", NULL, &along, NULL) &&
        (!along || g_str_equal(along->name, FACTOR_GROUP) || strstr(page->options->arguments[0], "{N}"));
    bool is_sweep =
        simple && !page->options->mapping.baseline && !gating_has_changes(page->gating) && report_sweep(page);
    if (!is_sweep && simple)
        report_groups(page);
    else if (!is_sweep)
        report_experiment(page);
    if (!page->error)
        add_each_cell(page);
}
