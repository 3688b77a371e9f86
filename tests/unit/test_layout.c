// Every chart, in every preset, with awkward input: checked on the layout, not on pixels.
#include "plot/charts/charts.h"
#include "tests/unit/sample_runs.h"

#define SLACK 0.02

typedef struct {
    const char *label; // a number follows it
    size_t groups, runs, samples;
    double level;
    int channels;
} Case;

static const Case inputs[] = {
    {"run", 2, 5, 200, 4e10, 4},
    {"a label of sixty characters, as people really write them #", 12, 3, 40, 3.3e11, 2},
    {"Пропускная способность Ελληνικά עברית ", 3, 2, 3000, 7e5, 48},
    {"single", 2, 1, 1, 1e9, 2},
};

static bool overlap(Box a, Box b) {
    return a.x + SLACK < b.x + b.width && b.x + SLACK < a.x + a.width && a.y + SLACK < b.y + b.height &&
           b.y + SLACK < a.y + a.height;
}

static void check_items(const Scene *scene) {
    for (size_t i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (item->points) {
            g_assert_true(item->ink.stroke.alpha == 0 || item->ink.width >= 0.25);
            continue;
        }
        Box box = item->box;
        if (box.x < -SLACK || box.y < -SLACK || box.x + box.width > scene->width + SLACK ||
            box.y + box.height > scene->height + SLACK)
            g_error("'%s' leaves the page", item->text);
        for (size_t j = 0; j < i; j++) {
            const Item *other = &g_array_index(scene->items, Item, j);
            if (other->text && overlap(box, other->box))
                g_error("'%s' overlaps '%s'", item->text, other->text);
        }
    }
}

static size_t decimals_in(const char *label) {
    return strchr(label, '.') ? strlen(strchr(label, '.')) : 0;
}

static void check_ticks(const Axis *axis) {
    if (axis->ticks->len < 3)
        g_error("'%s' has only %u ticks, from %s", axis->quantity, axis->ticks->len,
                g_array_index(axis->ticks, Tick, 0).label.text);
    g_assert_cmpuint(axis->ticks->len, <=, 8);
    for (size_t i = 1; i < axis->ticks->len; i++) {
        const char *label = g_array_index(axis->ticks, Tick, i).label.text,
                   *before = g_array_index(axis->ticks, Tick, i - 1).label.text;
        g_assert_cmpstr(label, !=, before);
        g_assert_cmpuint(decimals_in(label), ==, decimals_in(before));
        g_assert_false(*before == '-' || g_str_equal(before, "−0"));
    }
}

// Takes the figure. Only a slide's fixed height may be too low for an input.
static void check(Figure *figure, const Style *style, GError **error) {
    g_autoptr(Figure) owned = figure;
    if (!owned) {
        if (style->height == 0 || !strstr((*error)->message, "needs a height"))
            g_error("%s", (*error)->message);
        g_clear_error(error);
        return;
    }
    g_assert_cmpfloat(figure->scene->width, ==, style->width);
    g_assert_cmpfloat(figure->scene->height, <=, style->highest + 1);
    g_assert_nonnull(strstr(figure->caption->str, "n = "));
    check_items(figure->scene);
    const Panel *first = figure->panels->pdata[0];
    FOR_EACH (Panel, panel, figure->panels) {
        g_assert_true(panel->area.x == first->area.x && panel->area.width == first->area.width);
        check_ticks(&panel->x);
        if (panel->rows)
            continue;
        check_ticks(&panel->y);
        g_assert_cmpfloat(panel->y.low, ==, 0);
    }
}

static void check_charts(const Case *input, const Results *results, const Style *style) {
    GError *error = NULL;
    Cell *first = results->cells->pdata[0];
    g_autoptr(GPtrArray) summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_free);
    FOR_EACH (Cell, group, results->cells) {
        g_ptr_array_add(summaries, summary_new(cell_analysis(group, 0), false));
        if (summaries->len > 1 && summaries->len < results->cells->len)
            continue;
        check(chart_timeline(summaries, false, style, &error), style, &error);
        check(chart_timeline(summaries, true, style, &error), style, &error);
    }
    check(chart_histogram(&(GPtrArray){(void *[]){cell_analysis(first, 0)}, 1}, style, &error), style,
          &error);
    check(chart_heatmap(cell_analysis(first, 0), style, &error), style, &error);
    if (input->samples > 1)
        check(chart_runs(first, style->grey ? BAND_INTERVAL : BAND_RANGE, style, &error), style, &error);
    g_autoptr(Comparison) comparison = comparison_new(results, NULL, NULL);
    check(chart_compare(comparison, style, &error), style, &error);
    g_autoptr(Sweep) sweep = sweep_new(results, "threads", NULL, NULL);
    check(chart_scaling(sweep, style, &error), style, &error);
}

static void test_input(const void *data) {
    static const char *const presets[] = {"ieee", "acm", "usenix", "nature", "slide"};
    static const char *const counts[] = {"1", "2", "4", "6", "8", "12", "16", "24", "32", "48", "64", "128"};
    const Case *input = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Catalog) catalog = catalog_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Query query = {
        catalog, names, LEVEL_SYSTEM, {1.4 * input->level, true, "a test's", "DDR4-3200 × 8", NULL}};
    Selection selection = {(char *[]){"logs", NULL}, GROUPS_AS_NEEDED};
    g_autoptr(GPtrArray) runs = run_list_new();
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify)analysis_free);
    g_autoptr(Results) results = results_new(&query, &selection, ODD_KEPT);
    for (size_t i = 0; i < input->groups * input->runs; i++) {
        size_t group = i / input->runs;
        g_autofree char *name = g_strdup_printf("%s%zu", input->label, i);
        g_autofree char *level = g_strdup_printf("%s%zu", input->label, group);
        Run *run = sample_run((RunSketch){name, input->samples, input->level * (1 + 0.02 * (double)group),
                                          input->channels, .odd = i % input->runs == 2},
                              random);
        run->label = g_strdup(name);
        levels_set(run->levels, "system", level);
        levels_set(run->levels, "threads", counts[group]);
        g_ptr_array_add(runs, run);
        g_ptr_array_add(analyses, analysis_new(run, &query));
        g_ptr_array_add(results->rows, row_new(analyses->pdata[i]));
    }
    results_group(results, SIZE_MAX);
    results_finish(results, NULL);
    for (size_t variant = 0; variant < 2 * G_N_ELEMENTS(presets); variant++) {
        Style style;
        g_assert_true(style_init(&style, presets[variant / 2], variant % 2, NULL, NULL));
        style.grey = style.clock = variant % 3 == 1;
        style.title = variant % 4 == 2 ? input->label : NULL;
        check_charts(input, results, &style);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/layout/usual", &inputs[0], test_input);
    g_test_add_data_func("/layout/twelve-groups-with-long-labels", &inputs[1], test_input);
    g_test_add_data_func("/layout/other-scripts-and-many-rows", &inputs[2], test_input);
    g_test_add_data_func("/layout/one-sample", &inputs[3], test_input);
    return g_test_run();
}
