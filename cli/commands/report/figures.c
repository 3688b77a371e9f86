#include "cli/commands/report/figures.h"

#include "cli/commands/flags.h"
#include "cli/present/explorer.h"
#include "cli/present/json.h"
#include "ingest/base/text.h"
#include "plot/canvas/render.h"
#include "plot/charts/over_time.h"

// In font sizes. Across a phone, the text is then as large as the page's small print.
#define NARROW_WIDTH 28
// A larger figure is not drawn a second time, but scrolls.
#define MOST_BYTES_TWICE 200000
#define STILL_HEAT_ROWS 16
#define MOST_HEAT_ROWS 1024
#define MOST_PARTS_NAMED 5
// Flags that are for one figure of the page, and not for every plot.
#define PAGE_FLAGS "by|title|band|clock|ylim|xlabel|ylabel|size"

// A chart that these logs cannot give is left out in silence, unlike one that does not fit.
static void note_missing(Page *page, GError *reason) {
    const Flags *flags = &page->options->flags;
    if (reason->code != FAULT_LAYOUT)
        return;
    warnings_add(page->figure_warnings, WARN_FIGURE_ROOM, "a chart is left out: %s", reason->message);
    if ((flags->size || page->options->style.ylim) && !page->error)
        page->error = g_error_copy(reason);
}

static char *draw_narrow(const Page *page, const Chart *chart, const Mapping *mapping, const char *caption) {
    g_auto(Drawing) drawing = {0};
    Style style = page->style;
    style.width = NARROW_WIDTH * style.font_size;
    style.height = 0;
    style.highest = MAX_FIGURE_POINTS;
    return chart_draw(chart, page->study, mapping, &style, &drawing, NULL)
               ? render_svg(drawing.figure->scene, caption, true)
               : NULL;
}

// The inside of a <figure>, or NULL.
static char *draw_still(Page *page, const Chart *chart, Mapping mapping) {
    g_auto(Drawing) drawing = {0};
    g_autoptr(GError) reason = NULL;
    mapping.band = page->options->mapping.band;
    if (!chart_draw(chart, page->study, &mapping, &page->style, &drawing, &reason)) {
        note_missing(page, reason);
        return NULL;
    }
    warnings_copy(page->figure_warnings, drawing.figure->scene->warnings);
    g_autofree char *caption = text_printable(drawing.figure->caption->str);
    g_autofree char *escaped = g_markup_escape_text(caption, -1);
    g_autofree char *wide = render_svg(drawing.figure->scene, caption, true);
    g_autofree char *narrow =
        strlen(wide) < MOST_BYTES_TWICE ? draw_narrow(page, chart, &mapping, caption) : NULL;
    return g_strdup_printf(
        "<div class=\"still\"><div class=\"%s\">%s</div>%s%s%s<figcaption>%s</figcaption></div>",
        narrow ? "wide" : "only", wide, narrow ? "<div class=\"narrow\">" : "", narrow ? narrow : "",
        narrow ? "</div>" : "", escaped);
}

static GPtrArray *new_words(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

// A formula is defined, but not chosen, since the figure chooses its own metrics.
static void spell_flags(const Options *options, unsigned takes, const char *except, GPtrArray *words) {
    flags_spell(options, takes | TAKES_FIGURE, except, words);
    for (char **metric = options->flags.metrics; text_is_one_of("metric", except) && metric && *metric;
         metric++) {
        if ((*metric)[strcspn(*metric, "=/")] != '=')
            continue;
        SAY(words, "--define");
        SAY(words, "%s", *metric);
    }
}

static json_t *json_of_flags(const Page *page, const char *except) {
    g_autoptr(GPtrArray) words = new_words();
    spell_flags(page->options, 0, except, words);
    return json_of_sentences(words);
}

static json_t *json_of_arguments(const Page *page) {
    return json_of_sentences(
        &(GPtrArray){(void **)page->options->arguments, g_strv_length(page->options->arguments)});
}

// The page is wider than a paper's column, where the same figure may not fit.
static void spell_size(const Page *page, const Chart *chart, const Mapping *mapping, GPtrArray *words) {
    g_auto(Drawing) in_column = {0};
    g_auto(Drawing) on_page = {0};
    if (chart_draw(chart, page->study, mapping, &page->options->style, &in_column, NULL) ||
        !chart_draw(chart, page->study, mapping, &page->style, &on_page, NULL))
        return;
    SAY(words, "--size");
    SAY(words, "%.0fptx%.0fpt", ceil(on_page.figure->scene->width), ceil(on_page.figure->scene->height));
}

// `value` may be NULL.
static void spell_choice(const char *flag, const char *value, GPtrArray *words) {
    if (!value)
        return;
    SAY(words, "--%s", flag);
    SAY(words, "%s", value);
}

bool page_add_figure(Page *page, const Chart *chart, Mapping mapping) {
    g_autofree char *still = draw_still(page, chart, mapping);
    if (!still)
        return false;
    g_autoptr(GPtrArray) words = new_words();
    SAY(words, "plot");
    SAY(words, "%s", chart->name);
    for (char **argument = page->options->arguments; *argument; argument++)
        SAY(words, "%s", *argument);
    unsigned takes = chart->view == VIEW_EACH ? 0 : TAKES_ODD;
    if (chart == &compare_chart || chart == &scaling_chart || mapping.baseline)
        takes |= TAKES_PAIRS;
    if (chart == &line_chart || chart == &bar_chart || chart == &topdown_chart)
        takes |= TAKES_PANELS;
    const char *chosen[][2] = {{"x", mapping.x},
                               {"series", mapping.series},
                               {"panel", mapping.panel},
                               {"baseline", mapping.baseline}};
    for (size_t i = 0; i < G_N_ELEMENTS(chosen); i++)
        spell_choice(chosen[i][0], chosen[i][1], words);
    spell_flags(page->options, takes, mapping.metric ? PAGE_FLAGS "|metric" : PAGE_FLAGS, words);
    spell_choice("metric", mapping.metric, words);
    spell_size(page, chart, &mapping, words);
    json_array_append_new(page->charts, json_pack("{so so so}", "plot", json_of_sentences(words), "series",
                                                  json_of_text(mapping.series), "baseline",
                                                  json_of_text(mapping.baseline)));
    document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "<figure>%s</figure>", still);
    return true;
}

// Takes `data`. `still` may be NULL.
static void add_interactive(Page *page, json_t *data, const char *still) {
    json_object_update_new(data,
                           json_pack("{so so so}", "logs", json_of_arguments(page), "flags",
                                     json_of_flags(page, PAGE_FLAGS "|metric"), "flagsOfRun",
                                     json_of_flags(page, PAGE_FLAGS "|metric|where|pool|label|merge|join")));
    if (page->options->flags.by)
        json_object_set_new(data, "by", json_of_text(page->options->flags.by));
    json_array_append_new(page->charts, data);
    document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "<figure>%s</figure>", still ? still : "");
}

bool page_add_timeline(Page *page, const Chart *chart) {
    json_t *data = explorer_timeline(page->study, page->style.clock);
    if (!data)
        return false;
    g_autofree char *still = chart ? draw_still(page, chart, (Mapping){.without_parts = true}) : NULL;
    add_interactive(page, data, still);
    return true;
}

static void name_busiest(Page *page, const GPtrArray *parts) {
    g_autofree char *title = quantity_of_part(parts->pdata[0]);
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(parts->len, MOST_PARTS_NAMED); i++) {
        const Metric *part = parts->pdata[i];
        text_list_add(list, ", ", part->scope);
        g_string_append_printf(list, " (%s)", quantity(part->mean, part->unit).text);
    }
    document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "%s, the highest of %u: %s.", title, parts->len,
                 list->str);
}

void page_add_heat_map(Page *page) {
    g_autoptr(GPtrArray) parts = metrics_per_part(page->study->analyses->pdata[0]);
    if (!parts || !((Metric *)parts->pdata[0])->timed)
        return;
    g_autofree char *still = draw_still(page, &heatmap_chart, (Mapping){.most_rows = STILL_HEAT_ROWS});
    if (parts->len > STILL_HEAT_ROWS) {
        sort_busiest_first(parts);
        name_busiest(page, parts);
    }
    g_ptr_array_set_size(parts, (int)MIN(parts->len, MOST_HEAT_ROWS));
    add_interactive(page, explorer_heat_map(page->study, parts, page->style.clock), still);
}
