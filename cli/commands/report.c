// One HTML page that needs no network: the answer, figures, tables, doubts, inputs and the command.
#include "cli/commands/commands.h"

#include "cli/commands/output.h"
#include "cli/present/comparison.h"
#include "cli/present/explorer.h"
#include "cli/present/runs.h"
#include "cli/present/summary.h"
#include "cli/present/sweep.h"
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "plot/canvas/render.h"
#include "plot/charts/registry.h"

#define MOST_INPUTS_LISTED 200
// Points; across the page, a preset's text then comes out near the size of the body's.
#define PAGE_FIGURE_WIDTH 560

typedef struct {
    const Options *options;
    Study *study;
    Document *document;
    Style style;
    char *title;
    Warnings *warnings, *figure_warnings;
    GError *missing; // why the last chart is NULL
    GError *error;
} Page;

// A chart that these logs cannot give is left out in silence, unlike one that does not fit.
static void note_missing_figure(Page *page) {
    g_autoptr(GError) reason = g_steal_pointer(&page->missing);
    const Flags *flags = &page->options->flags;
    if (!reason || reason->code != FAULT_LAYOUT)
        return;
    warnings_add(page->figure_warnings, WARN_FIGURE_ROOM, "a chart is left out: %s", reason->message);
    if ((flags->size || flags->ylim) && !page->error)
        page->error = g_steal_pointer(&reason);
}

// Returns whether it is there.
static bool add_figure(Page *page, const Chart *chart) {
    g_auto(Drawing) drawing = {0};
    bool drawn = chart_draw(chart, page->study, &(Mapping){.band = page->options->band}, &page->style,
                            &drawing, &page->missing);
    Figure *figure = drawing.figure;
    if (!drawn) {
        note_missing_figure(page);
        return false;
    }
    warnings_copy(page->figure_warnings, figure->scene->warnings);
    g_autofree char *caption = text_printable(figure->caption->str);
    g_autofree char *escaped = g_markup_escape_text(caption, -1);
    g_autofree char *svg = render_svg(figure->scene, caption);
    document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "<figure>%s<figcaption>%s</figcaption></figure>",
                 svg, escaped);
    return true;
}

static void add_explorer(Page *page) {
    g_autofree char *markup = explorer_markup(page->study->analyses);
    if (markup)
        document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "%s", markup);
}

static void add_heading(Page *page, const char *text) {
    document_add(page->document, ELEMENT_HEADING, TONE_PLAIN, "%s", text);
}

static void report_run(Page *page) {
    Study *study = page->study;
    Summary *summary = study_summaries(study)->pdata[0];
    page->title = g_strdup(run_title(summary->analysis->run));
    lay_out_verdict(page->document, summary);
    lay_out_run_facts(page->document, summary);
    if (summary->spacing.samples > 1) {
        add_figure(page, &timeline_chart);
        page->style.ylim = page->style.ylabel = page->style.xlabel = NULL;
        add_explorer(page);
        add_figure(page, &histogram_chart);
        add_figure(page, &heatmap_chart);
    }
    add_heading(page, "Metrics");
    lay_out_summary(page->document, summary, page->options->flags.events);
    page->warnings = study_warnings(study, NULL);
}

static void report_repeats(Page *page) {
    Cell *cell = page->study->results->cells->pdata[0];
    page->title = g_strdup_printf("%u repeated runs", cell->rows->len);
    lay_out_runs_answer(page->document, cell);
    if (!add_figure(page, &runs_chart)) {

        add_figure(page, &compare_chart);
    }
    add_explorer(page);
    add_heading(page, "Metrics");
    lay_out_runs(page->document, cell);
    page->warnings = study_warnings(page->study, cell->warnings);
}

static void report_groups(Page *page) {
    g_autoptr(Comparison) comparison = comparison_new(page->study->results, NULL, &page->error);
    if (!comparison) {
        page->warnings = warnings_new();
        return;
    }
    page->title = g_strdup_printf("%u groups against %s", comparison->groups->len,
                                  ((Cell *)comparison->groups->pdata[0])->name);
    lay_out_comparison_answer(page->document, comparison);
    add_figure(page, &compare_chart);
    add_explorer(page);
    add_heading(page, "Changes");
    lay_out_comparison(page->document, comparison);
    FOR_EACH (Cell, group, comparison->groups) {
        if (group->rows->len < 3)
            continue;
        document_add(page->document, ELEMENT_HEADING, TONE_PLAIN, "The runs of %s", group->name);
        lay_out_runs_answer(page->document, group);
    }
    page->warnings = study_warnings(page->study, comparison->warnings);
}

static bool report_sweep(Page *page) {
    g_autoptr(Sweep) sweep = sweep_new(page->study->results, NULL, NULL, NULL);
    if (!sweep)
        return false;
    page->title = g_strdup("A thread sweep");
    lay_out_sweep_answer(page->document, sweep);
    add_figure(page, &scaling_chart);
    add_explorer(page);
    add_heading(page, "Points");
    lay_out_sweep(page->document, sweep);
    page->warnings = study_warnings(page->study, sweep->warnings);
    return true;
}

static void add_provenance(Page *page) {
    static const Column columns[] = {{"run", false, FOR_ALL},    {"file", false, FOR_ALL},
                                     {"format", false, FOR_ALL}, {"started", false, FOR_ALL},
                                     {"rows", true, FOR_ALL},    {0}};
    add_heading(page, "Doubts about the data");
    FOR_EACH (Warning, warning, page->warnings) {
        g_autofree char *message = warning_message(warning);
        document_add(page->document, ELEMENT_ITEM, TONE_PLAIN, "%s", message);
    }
    if (page->warnings->len == 0)
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "None: nothing was dropped or assumed.");
    add_heading(page, "Inputs");
    Table *table = document_table(page->document, "inputs", columns);
    for (size_t i = 0; i < MIN(page->study->analyses->len, MOST_INPUTS_LISTED); i++) {
        const Run *run = ((Analysis *)page->study->analyses->pdata[i])->run;
        FOR_EACH (Track, track, run->tracks) {
            table_text(table, run->name);
            table_text(table, track->path);
            table_text(table, track->format);
            table_text(table, run->zone ? stamp_iso(run->start, run->zone).text : "");
            table_count(table, track_length(track));
        }
    }
    if (page->study->analyses->len > MOST_INPUTS_LISTED)
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "And %u more runs.",
                     page->study->analyses->len - MOST_INPUTS_LISTED);
    document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "Made by bwlens " BWLENS_VERSION " with:");
    document_add(page->document, ELEMENT_CODE, TONE_PLAIN, "%s", page->options->command_line);
}

static void write_page(FILE *out, void *data) {
    const Page *page = data;
    const char *own_title = page->options->flags.title;
    g_autofree char *printable = text_printable(own_title ? own_title : page->title);
    g_autofree char *title = g_markup_escape_text(printable, -1);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
            "content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
            "<link rel=\"icon\" "
            "href=\"data:,\">\n<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
            title, builtin_file("report.css"), title);
    render_html(out, page->document);
    fprintf(out, "<script>\n%s</script>\n</body>\n</html>\n", builtin_file("report.js"));
}

// Plain files are repeats of each other. Labels, folders and globs make groups.
static bool names_groups(char **arguments) {
    if (!arguments[1])
        return strstr(arguments[0], "{N}") != NULL;
    for (char **argument = arguments; *argument; argument++)
        if (!g_file_test(*argument, G_FILE_TEST_IS_REGULAR) &&
            (g_file_test(*argument, G_FILE_TEST_IS_DIR) || strpbrk(*argument, "=*?[")))
            return true;
    return false;
}

static int run_report(Options *options, GError **error) {
    const char *ending = options->flags.output ? strrchr(options->flags.output, '.') : NULL;
    if (!options->flags.output || (ending && text_is_one_of(ending, ".pdf|.svg|.png"))) {
        (void)FAIL(error, "report needs an HTML file to write; give -o FILE.html");
        return EXIT_FAULT;
    }
    options->plan.query.judges = true;
    bool grouped = names_groups(options->arguments);
    g_autoptr(Study) study =
        options_open_study(options, options->arguments, grouped ? VIEW_GROUPS : VIEW_REPEATS, error);
    if (!study)
        return EXIT_FAULT;
    g_autoptr(Document) document = document_new();
    g_autoptr(Warnings) figure_warnings = warnings_new();
    Page page = {.options = options,
                 .study = study,
                 .document = document,
                 .style = options->style,
                 .figure_warnings = figure_warnings};
    page.style.title = NULL;
    if (!options->flags.size) {
        page.style.width = fmax(page.style.width, PAGE_FIGURE_WIDTH);
        page.style.highest = MAX_FIGURE_POINTS;
    }
    if (study->results->cells->len == 1 && study->analyses->len == 1)
        report_run(&page);
    else if (study->results->cells->len == 1)
        report_repeats(&page);
    else if (!report_sweep(&page))
        report_groups(&page);
    warnings_copy(page.warnings, figure_warnings);
    add_provenance(&page);
    bool written = !page.error && output_write(options, study, write_page, &page, error);
    if (page.error)
        g_propagate_error(error, page.error);
    if (written)
        warnings_print(page.warnings);
    g_ptr_array_unref(page.warnings);
    g_free(page.title);
    return written ? EXIT_DONE : EXIT_FAULT;
}

const Command report_command = {"report",
                                "ARG... -o FILE",
                                "All of it as one HTML page that needs no network\n"
                                "One log is a run, and several are repeats. Folders, globs or label=LOG are "
                                "groups; numbers as labels make a sweep.",
                                "  bwlens report run.csv --peak stream.log -o run.html\n"
                                "  bwlens report logs/ -o repeats.html\n"
                                "  bwlens report before=old/ after=new/ -o change.html\n",
                                TAKES_EVENTS | TAKES_ODD | TAKES_FIGURE | TAKES_OUTPUT,
                                run_report};
