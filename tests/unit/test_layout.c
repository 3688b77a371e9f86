// Every chart, in every preset, with awkward input: checked on the layout, not on pixels.
#include "plot/charts/registry.h"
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

// Whether all of `b` lies beyond one of the sides of `a`, which may be tilted.
static bool lies_beyond(const Item *a, const Item *b, double line) {
    double turn = a->angle * G_PI / 180, along[2] = {INFINITY, -INFINITY}, down[2] = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        Point point = item_point(b, corner % 2 ? b->length : 0, corner > 1 ? line : 0);
        double x = point.x - a->origin.x, y = point.y - a->origin.y, u = x * cos(turn) - y * sin(turn),
               v = x * sin(turn) + y * cos(turn);
        along[0] = fmin(along[0], u);
        along[1] = fmax(along[1], u);
        down[0] = fmin(down[0], v);
        down[1] = fmax(down[1], v);
    }
    return along[1] < SLACK || along[0] > a->length - SLACK || down[1] < SLACK || down[0] > line - SLACK;
}

// A text may touch a line with the blank above its capitals, or under its baseline.
static bool strikes_through(const Item *path, const Item *text, double line) {
    double turn = text->angle * G_PI / 180;
    const Point *points = &g_array_index(path->points, Point, 0);
    for (size_t i = 1; i < path->points->len; i++) {
        Point from = points[i - 1], to = points[i];
        int steps = isnan(from.x + to.x) ? -1 : (int)hypot(to.x - from.x, to.y - from.y) + 1;
        for (int step = 0; step <= steps; step++) {
            double x = from.x + (to.x - from.x) * step / steps - text->origin.x;
            double y = from.y + (to.y - from.y) * step / steps - text->origin.y;
            double along = x * cos(turn) - y * sin(turn), down = x * sin(turn) + y * cos(turn);
            if (along > 0.5 && along < text->length - 0.5 && down > 0.25 * line && down < 0.75 * line)
                return true;
        }
    }
    return false;
}

// A text that stands on a white box of its own is safe from the lines before it.
static void check_lines(const Scene *scene, size_t index) {
    const Item *text = &g_array_index(scene->items, Item, index);
    const Ink *ground = index ? &text[-1].ink : NULL;
    bool on_white = ground && text[-1].points && ground->fill.alpha == 1 && ground->fill.rgb == WHITE;
    for (size_t i = on_white ? index : 0; i < scene->items->len; i++) {
        const Item *path = &g_array_index(scene->items, Item, i);
        bool is_line = path->points && path->ink.stroke.alpha > 0 && path->clip.width == 0;
        if (is_line && strikes_through(path, text, scene->line))
            g_error("a line strikes through '%s'", text->text);
    }
}

static void check_items(const Scene *scene) {
    for (size_t i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (item->points) {
            g_assert_true(item->ink.stroke.alpha == 0 || item->ink.width >= 0.25);
            continue;
        }
        for (int corner = 0; corner < 4; corner++) {
            Point point = item_point(item, corner % 2 ? item->length : 0, corner > 1 ? scene->line : 0);
            if (point.x < -SLACK || point.y < -SLACK || point.x > scene->width + SLACK ||
                point.y > scene->height + SLACK)
                g_error("'%s' leaves the page", item->text);
        }
        check_lines(scene, i);
        for (size_t j = 0; j < i; j++) {
            const Item *other = &g_array_index(scene->items, Item, j);
            if (other->text && !lies_beyond(item, other, scene->line) &&
                !lies_beyond(other, item, scene->line))
                g_error("'%s' overlaps '%s'", item->text, other->text);
        }
    }
}

static size_t decimals_in(const char *label) {
    return strchr(label, '.') ? strlen(strchr(label, '.')) : 0;
}

// Times of day are so wide that a panel with others beside it may have room for only two.
static void check_ticks(const Axis *axis, bool narrow) {
    if (axis->categories)
        return;
    if (axis->ticks->len < (axis->whole_numbers || (axis->zone && narrow) ? 2 : 3))
        g_error("'%s' has only %u ticks, from %s", axis->quantity, axis->ticks->len,
                g_array_index(axis->ticks, Tick, 0).label.text);
    g_assert_cmpuint(axis->ticks->len, <=, 8);
    for (size_t i = 1; i < axis->ticks->len; i++) {
        const char *label = g_array_index(axis->ticks, Tick, i).label.text,
                   *before = g_array_index(axis->ticks, Tick, i - 1).label.text;
        g_assert_cmpstr(label, !=, before);
        if (!axis->log && decimals_in(label) != decimals_in(before))
            g_error("%s has the ticks %s and %s", axis->quantity, before, label);
        g_assert_false(*before == '-' || g_str_equal(before, "−0"));
    }
}

// A grid of panels, or a slide's fixed height, may be too small for an input.
static void check(const Chart *chart, Study *study, Mapping mapping, const Style *style) {
    g_auto(Drawing) drawing = {0};
    g_autoptr(GError) error = NULL;
    if (!chart_draw(chart, study, &mapping, style, &drawing, &error)) {
        if (error->code != FAULT_LAYOUT ||
            (style->height == 0 && !((mapping.panel || style->legend) && style->width < 300)))
            g_error("%s: %s", chart->name, error->message);
        return;
    }
    const Figure *figure = drawing.figure;
    g_assert_cmpfloat(figure->scene->width, ==, style->width);
    g_assert_cmpfloat(figure->scene->height, <=, style->highest);
    g_assert_nonnull(strstr(figure->caption->str, "n = "));
    check_items(figure->scene);
    FOR_EACH (Panel, panel, figure->panels) {
        const Panel *above = figure_panel_at(figure, 0, panel->column),
                    *beside = figure_panel_at(figure, panel->row, 0);
        g_assert_true(panel->area.x == above->area.x && panel->area.width == above->area.width);
        g_assert_true(panel->area.y == beside->area.y && panel->area.height == beside->area.height);
        check_ticks(&panel->x, figure->columns > 1);
        if (panel->rows)
            continue;
        check_ticks(&panel->y, figure->columns > 1);
        g_assert_true(chart == &trend_chart || chart == &box_chart ||
                      (style->log_y ? panel->y.low > 0 : panel->y.low == 0));
        g_assert_true(style->free_y ||
                      (panel->y.high == beside->y.high && panel->labels_y == (panel == beside)));
    }
}

// Each group has a level of `system` and of `threads`, and each of its runs one of `copy`.
static Study *sample_study(const Case *input, const Query *query, size_t groups, size_t runs, char **pooled) {
    static const char *const counts[] = {"1", "2", "4", "6", "8", "12", "16", "24", "32", "48", "64", "128"};
    static char *arguments[] = {"logs", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Study *study = study_new(&(StudyPlan){.load.selection = {arguments, GROUPS_AS_NEEDED, .pooled = pooled},
                                          .query = *query,
                                          .odd_runs = ODD_KEPT});
    for (size_t i = 0; i < groups * runs; i++) {
        size_t group = i / runs;
        g_autofree char *name = g_strdup_printf("%s%zu", input->label, i);
        g_autofree char *level = g_strdup_printf("%s%zu", input->label, group);
        Run *run = sample_run((RunSketch){name, input->samples, input->level * (1 + 0.02 * (double)group),
                                          input->channels, .odd = i % runs == 2},
                              random);
        run->label = g_strdup(name);
        levels_set(run->levels, "system", level);
        levels_set(run->levels, "threads", counts[group]);
        levels_set(run->levels, "copy", counts[i % runs]);
        g_ptr_array_add(study->analyses, analysis_new(run, query));
        g_ptr_array_add(study->results->rows, row_new(study->analyses->pdata[i]));
    }
    results_group(study->results, SIZE_MAX);
    results_finish(study->results, NULL);
    return study;
}

typedef struct {
    Study *run, *repeats, *singles, *groups, *crossed;
} Studies;

static void check_charts(const Case *input, const Studies *studies, Style style) {
    Mapping plain = {.band = style.grey ? BAND_INTERVAL : BAND_RANGE}, panels = {.panel = "system"};
    for (int utilisation = 0; utilisation < 2; utilisation++) {
        check(utilisation ? &utilisation_chart : &timeline_chart, studies->run, plain, &style);
        check(utilisation ? &utilisation_chart : &timeline_chart, studies->singles, plain, &style);
    }
    check(&histogram_chart, studies->repeats, plain, &style);
    check(&cdf_chart, studies->groups, (Mapping){.series = "threads"}, &style);
    check(&heatmap_chart, studies->run, plain, &style);
    if (input->samples > 1) {
        check(&runs_chart, studies->repeats, plain, &style);
        check(&runs_chart, studies->groups, panels, &style);
    }
    check(&compare_chart, studies->groups, plain, &style);
    check(&timeline_chart, studies->singles, panels, &style);
    style.free_y = style.title != NULL;
    style.hlines = (char *[]){"Goal=1.5", "Floor=0.5", NULL};
    check(&bar_chart, studies->groups, (Mapping){.x = "system"}, &style);
    check(&bar_chart, studies->crossed, (Mapping){.x = "copy", .series = "threads", .baseline = "threads=1"},
          &style);
    style.annotate = true;
    check(&box_chart, studies->groups, (Mapping){.x = "system", .sort = true}, &style);
    check(&bar_chart, studies->crossed, (Mapping){.x = "copy", .stack = "threads", .share = true}, &style);
    check(&bar_chart, studies->groups, (Mapping){.x = "system"}, &style);
    check(&scatter_chart, studies->crossed, (Mapping){.x = "ipc"}, &style);
    // At the height of the bars' values.
    style.hlines = (char *[]){phrase("Goal=%gB/s", 0.95 * input->level).text, NULL};
    for (style.legend = LEGEND_RIGHT; style.legend <= LEGEND_NONE; style.legend++)
        check(&bar_chart, studies->groups, (Mapping){.x = "threads"}, &style);
    style.legend = LEGEND_TOP;
    style.hlines = NULL;
    style.annotate = false;
    if (input->runs > 1)
        check(&trend_chart, studies->crossed, (Mapping){.x = "copy", .panel = "system"}, &style);
    style.log_x = style.log_y = style.grey;
    check(&scaling_chart, studies->groups, (Mapping){.x = "threads"}, &style);
    check(&line_chart, studies->crossed, (Mapping){.x = "threads", .series = "copy"}, &style);
    check(&line_chart, studies->crossed, (Mapping){.x = "threads", .panel = "copy"}, &style);
    check(&scatter_chart, studies->crossed, (Mapping){.x = "ipc", .panel = "system"}, &style);
}

static void test_input(const void *data) {
    static const char *const presets[] = {"ieee", "acm", "usenix", "nature", "slide"};
    static char *pooled[] = {"copy", NULL};
    const Case *input = data;
    g_autoptr(Catalog) catalog = catalog_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Query query = {
        catalog, names, SCOPE_SYSTEM, {1.4 * input->level, true, "a test's", "DDR4-3200 × 8", NULL}};
    g_autoptr(Study) run = sample_study(input, &query, 1, 1, pooled);
    g_autoptr(Study) repeats = sample_study(input, &query, 1, input->runs, pooled);
    g_autoptr(Study) singles = sample_study(input, &query, input->groups, 1, pooled);
    g_autoptr(Study) groups = sample_study(input, &query, input->groups, input->runs, pooled);
    g_autoptr(Study) crossed = sample_study(input, &query, input->groups, input->runs, NULL);
    for (size_t variant = 0; variant < 2 * G_N_ELEMENTS(presets); variant++) {
        Style style = {.dpi = 300};
        g_assert_true(style_set_size(&style, presets[variant / 2], variant % 2, NULL, NULL));
        style.grey = style.clock = variant % 3 == 1;
        style.title = variant % 4 == 2 ? input->label : NULL;
        check_charts(input, &(Studies){run, repeats, singles, groups, crossed}, style);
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
