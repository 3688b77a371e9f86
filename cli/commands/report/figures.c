#include "cli/commands/report/page.h"

#include "cli/commands/command_line.h"
#include "cli/present/explorer.h"
#include "cli/present/json.h"
#include "ingest/base/text.h"
#include "plot/canvas/render.h"
#include "plot/mapping/samples.h"
#include "stats/run/analysis.h"

// In font sizes. Across a phone, the text is then as large as the page's small print.
#define NARROW_WIDTH 28
// A larger figure is not drawn a second time, but scrolls.
#define MOST_BYTES_TWICE 200000
#define STILL_HEAT_ROWS 16
#define MOST_HEAT_ROWS 1024
#define MOST_PARTS_NAMED 5
// All that there is to know of a figure: `plot` with these options draws it. The page's picture, its print
// and the command under it all come from this.
typedef struct {
    const Chart *chart;
    Options options; // borrows the page's
    char *metrics[2];
    GPtrArray *definitions;
} Description;

static void description_clear(Description *description) {
    g_ptr_array_unref(description->definitions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

// The formulas of the other metrics stay, since this one may use them. `name` may be NULL.
static void choose_only(Description *description, const char *name) {
    Flags *flags = &description->options.flags;
    for (char **text = flags->definitions; text && *text; text++)
        g_ptr_array_add(description->definitions, *text);
    for (char **text = flags->metrics; text && *text; text++)
        if ((*text)[strcspn(*text, "=/")] == '=')
            g_ptr_array_add(description->definitions, *text);
    g_ptr_array_add(description->definitions, NULL);
    flags->definitions = (char **)description->definitions->pdata;
    description->metrics[0] = (char *)name;
    flags->metrics = description->metrics;
}

static void describe(Description *description, const Page *page, const Chart *chart, Mapping mapping) {
    *description = (Description){chart, *page->options, .definitions = g_ptr_array_new()};
    Options *options = &description->options;
    Flags *flags = &options->flags;
    mapping.band = options->mapping.band;
    options->mapping = mapping;
    options->style = page->style;
    flags->output = NULL;
    if (mapping.metric || mapping.without_parts)
        flags->by = NULL;
    if (!mapping.baseline && chart != &compare_chart && chart != &scaling_chart)
        options->plan.query.paired = false;
    if (mapping.metric)
        choose_only(description, mapping.metric);
    if (options->plan.load.one_recording) {
        options->plan.load.merge = chart != &incidents_chart;
        options->plan.load.join |= chart != &incidents_chart &&
                                   ((Analysis *)page->study->analyses->pdata[0])->run->joined_paths->len;
    }
}

static bool draw(const Page *page, const Description *description, const Style *style, Drawing *drawing,
                 GError **error) {
    return chart_draw(description->chart, page->study, &description->options.mapping, style, drawing, error);
}

// A chart that these logs cannot give is left out in silence, unlike one that does not fit.
static void note_missing(Page *page, GError *reason) {
    const Flags *flags = &page->options->flags;
    if (reason->code != FAULT_LAYOUT)
        return;
    warnings_add(page->figure_warnings, WARN_FIGURE_ROOM, "a chart is left out: %s", reason->message);
    if ((flags->size || page->options->style.ylim) && !page->error)
        page->error = g_error_copy(reason);
}

static char *draw_narrow(const Page *page, const Description *description, const char *caption) {
    g_auto(Drawing) drawing = {0};
    Style style = description->options.style;
    style.width = NARROW_WIDTH * style.font_size;
    style.height = 0;
    style.highest = MAX_FIGURE_POINTS;
    return draw(page, description, &style, &drawing, NULL) ? render_svg(drawing.figure->scene, caption, true)
                                                           : NULL;
}

// The inside of a <figure>, or NULL.
static char *draw_still(Page *page, const Description *description) {
    g_auto(Drawing) drawing = {0};
    g_autoptr(GError) reason = NULL;
    if (!draw(page, description, &description->options.style, &drawing, &reason)) {
        note_missing(page, reason);
        return NULL;
    }
    warnings_copy(page->figure_warnings, drawing.figure->scene->warnings);
    g_autofree char *caption = text_printable(drawing.figure->caption->str);
    g_autofree char *escaped = g_markup_escape_text(caption, -1);
    g_autofree char *wide = render_svg(drawing.figure->scene, caption, true);
    g_autofree char *narrow =
        strlen(wide) < MOST_BYTES_TWICE ? draw_narrow(page, description, caption) : NULL;
    return g_strdup_printf(
        "<div class=\"still\"><div class=\"%s\">%s</div>%s%s%s<figcaption>%s</figcaption></div>",
        narrow ? "wide" : "only", wide, narrow ? "<div class=\"narrow\">" : "", narrow ? narrow : "",
        narrow ? "</div>" : "", escaped);
}

// The page is wider than a paper's column, where the same figure may not fit.
static void spell_size(const Page *page, const Description *description, GPtrArray *words) {
    g_auto(Drawing) in_column = {0};
    g_auto(Drawing) on_page = {0};
    if (page->options->flags.size || draw(page, description, &page->options->style, &in_column, NULL) ||
        !draw(page, description, &description->options.style, &on_page, NULL))
        return;
    SAY(words, "--size");
    SAY(words, "%.0fptx%.0fpt", ceil(on_page.figure->scene->width), ceil(on_page.figure->scene->height));
}

static GPtrArray *spell(const Description *description) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    SAY(words, "plot");
    SAY(words, "%s", description->chart->name);
    for (char **argument = description->options.arguments; *argument; argument++)
        SAY(words, "%s", *argument);
    flags_spell(&description->options, phrase("plot %s", description->chart->name).text, words);
    return words;
}

// Takes `data`, which the page's script gets. `still` may be NULL.
static void add_figure(Page *page, json_t *data, const GPtrArray *words, const char *still) {
    json_object_set_new(data, "plot", json_of_sentences(words));
    json_array_append_new(page->charts, data);
    document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "<figure>%s</figure>", still ? still : "");
}

bool page_add_figure(Page *page, const Chart *chart, Mapping mapping) {
    g_auto(Description) description;
    describe(&description, page, chart, mapping);
    g_autofree char *still = draw_still(page, &description);
    if (!still)
        return false;
    g_autoptr(GPtrArray) words = spell(&description);
    spell_size(page, &description, words);
    add_figure(page, json_object(), words, still);
    return true;
}

bool page_add_timeline(Page *page, bool with_still) {
    json_t *data = explorer_timeline(page->study, page->style.clock);
    if (!data)
        return false;
    g_auto(Description) description;
    describe(&description, page, &timeline_chart, (Mapping){.without_parts = true});
    g_autofree char *still = with_still ? draw_still(page, &description) : NULL;
    g_autoptr(GPtrArray) words = spell(&description);
    add_figure(page, data, words, still);
    return true;
}

void page_add_recording(Page *page, const PostMortem *post_mortem) {
    g_auto(Description) description;
    describe(&description, page, &timeline_chart, (Mapping){.without_parts = true});
    g_autofree char *still = draw_still(page, &description);
    // The page's script names the metrics that are in view.
    choose_only(&description, NULL);
    g_autoptr(GPtrArray) words = spell(&description);
    add_figure(page, explorer_recording(page->study, post_mortem), words, still);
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
    g_auto(Description) description;
    describe(&description, page, &heatmap_chart, (Mapping){.most_rows = STILL_HEAT_ROWS});
    g_autofree char *still = draw_still(page, &description);
    g_autoptr(GPtrArray) words = spell(&description);
    if (parts->len > STILL_HEAT_ROWS) {
        sort_busiest_first(parts);
        name_busiest(page, parts);
    }
    g_ptr_array_set_size(parts, (int)MIN(parts->len, MOST_HEAT_ROWS));
    add_figure(page, explorer_heat_map(page->study, parts, page->style.clock), words, still);
}
