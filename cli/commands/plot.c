#include "cli/commands/command_line.h"
#include "cli/commands/commands.h"
#include "cli/commands/output.h"
#include "cli/commands/pack.h"
#include "cli/present/findings.h"
#include "ingest/base/text.h"
#include "plot/canvas/render.h"
#include "plot/charts/registry.h"

typedef enum { FILE_PDF, FILE_SVG, FILE_PNG } FileType;

static void write_bytes(FILE *out, void *bytes) {
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), out);
}

static GBytes *render(Figure *figure, FileType type, GError **error) {
    if (type == FILE_PDF)
        return render_pdf(figure->scene, error);
    if (type == FILE_PNG)
        return render_png(figure->scene, figure->style.dpi, error);
    g_autofree char *description = text_printable(figure->caption->str);
    char *svg = render_svg(figure->scene, description, false);
    return g_bytes_new_take(svg, strlen(svg));
}

static void lay_out_numbers(Document *document, const GArray *numbers) {
    static const Column columns[] = {
        {"panel"},       {"series"},      {"quantity"},  {"unit"},       {"name"}, {"x", true},
        {"x_end", true}, {"value", true}, {"low", true}, {"high", true}, {0}};
    Table *table = document_table(document, "drawn", columns);
    table->audience = FOR_PROGRAMS;
    for (size_t i = 0; i < numbers->len; i++) {
        const Drawn *drawn = &g_array_index(numbers, Drawn, i);
        const char *texts[] = {drawn->panel, drawn->series, drawn->quantity, base_unit(drawn->unit),
                               drawn->name};
        double figures[] = {drawn->x, drawn->x_end, drawn->y, drawn->low, drawn->high};
        for (size_t column = 0; column < G_N_ELEMENTS(texts); column++)
            table_text(table, texts[column]);
        for (size_t column = 0; column < G_N_ELEMENTS(figures); column++)
            table_number(table, figures[column], phrase("%g", figures[column]));
    }
}

static bool deliver(const Options *options, const Study *study, const Drawing *drawing, FileType type,
                    GError **error) {
    Figure *figure = drawing->figure;
    const char *path = options->flags.output;
    g_autoptr(GBytes) bytes = path ? render(figure, type, error) : NULL;
    if (path && (!bytes || !output_write(options, path, write_bytes, bytes, error)))
        return false;
    g_autoptr(Warnings) warnings = study_warnings(study, drawing->warnings);
    g_autofree char *caption = text_printable(figure->caption->str);
    warnings_copy(warnings, figure->scene->warnings);
    if (options->format == FORMAT_JSON) {
        json_t *result = json_pack("{so so sf sf}", "path", json_of_text(options->flags.output), "caption",
                                   json_of_text(caption), "width_pt", figure->scene->width, "height_pt",
                                   figure->scene->height);
        if (drawing->pivot || drawing->trend)
            json_object_update_new(result,
                                   json_of_pivot(drawing->trend ? drawing->trend->pivot : drawing->pivot,
                                                 drawing->panel, drawing->shares));
        if (drawing->trend)
            json_object_update_new(result, json_of_trend(drawing->trend));
        return present_json(options, result, warnings, error) == EXIT_DONE;
    }
    g_autoptr(Document) document = document_new();
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Suggested caption: %s", caption);
    if (options->style.lists_samples)
        lay_out_numbers(document, figure->drawn);
    return present_document(options, document, warnings, error) == EXIT_DONE;
}

static const Chart *choose_chart(const Options *options, GError **error) {
    g_autoptr(GString) names = g_string_new("");
    for (const Chart *const *chart = charts; *chart; chart++)
        text_list_add(names, "|", (*chart)->name);
    int index = options_pick(
        "the chart", text_equal(options->arguments[0], "utilization") ? "utilisation" : options->arguments[0],
        names->str, error);
    if (index < 0)
        return NULL;
    const Chart *chart = charts[index];
    bool of_cells = chart == &heatmap_chart && (options->mapping.x || options->mapping.y);
    if (!flags_check_chart(options, of_cells ? "heatmap of cells" : chart->name, error))
        return NULL;
    return of_cells ? &cell_heatmap_chart : chart;
}

static int file_type_of(const char *path, GError **error) {
    g_autofree char *unpacked = g_strndup(path, strlen(path) - pack_suffix_length(path));
    return options_pick("the file type", strrchr(strchr(unpacked, '.') ? unpacked : path, '.'),
                        ".pdf|.svg|.png", error);
}

static int run_plot(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    const Chart *chart = choose_chart(options, error);
    if (!chart)
        return EXIT_FAULT;
    options->style.lists_samples = options->format == FORMAT_CSV || flags->table;
    if (flags->output ? !strchr(flags->output, '.') : !options->style.lists_samples) {
        (void)FAIL(error, "plot needs a file to write; add -o FILE.pdf, .svg or .png");
        return EXIT_FAULT;
    }
    const Style *style = &options->style;
    if (!options->mapping.panel && (style->columns || style->free_x || style->free_y)) {
        (void)FAIL(error, "--grid, --free-x and --free-y are for a grid of panels; add --panel FACTOR");
        return EXIT_FAULT;
    }
    int type = flags->output ? file_type_of(flags->output, error) : FILE_PDF;
    if (type < 0)
        return EXIT_FAULT;
    options->plan.query.verdicts = chart->shows_verdicts ? VERDICTS_IN_FULL : VERDICTS_NONE;
    // Without --by, a heat map may fall back on cores, whose columns are not read unless asked for.
    if (chart == &heatmap_chart && options->plan.query.by == SCOPE_SYSTEM)
        options->plan.load.read.projection.by = SCOPE_CORE;
    g_autoptr(GPtrArray) uses = chart_uses(chart);
    options->plan.query.asides = uses;
    for (const char *const *name = chart->needs; name && *name; name++)
        if (!options_read_metric(options, *name, error))
            return EXIT_FAULT;
    g_autoptr(Study) study = options_open_study(options, options->arguments + 1, chart->view, error);
    g_auto(Drawing) drawing = {0};
    return study && chart_draw(chart, study, &options->mapping, &options->style, &drawing, error) &&
                   deliver(options, study, &drawing, (FileType)type, error)
               ? EXIT_DONE
               : EXIT_FAULT;
}

const Command plot_command = {
    "plot", "KIND ARG... -o FILE",
    "A figure for a paper, as .pdf, .svg or .png\n"
    "KIND is one of these charts.\n"
    "  Of an experiment: line, bar, box, cdf, scatter, roofline, topdown, trend\n"
    "  Of groups:        compare, scaling\n"
    "  Of samples:       timeline, utilisation, histogram, heatmap, runs, incidents\n"
    "With --x and --y, a heatmap is of an experiment too.",
    "  bwlens plot line '{system}/t{threads}-*.csv' --x threads --series system -o sweep.pdf\n"
    "  bwlens plot bar out/ --x bench --series build --baseline build=old --metric duration -o bars.pdf\n"
    "  bwlens plot bar 't{threads}.txt' --metric duration --x threads --stack region --share -o stack.pdf\n"
    "  bwlens plot roofline 'mem_dp/{bench}.txt' --peak peak.json --annotate -o roofline.pdf\n"
    "  bwlens plot timeline run.csv --peak DDR4-3200x8 -o run.pdf\n"
    "  bwlens plot timeline '{bench}.csv' --panel bench --wide -o page.pdf\n"
    "  bwlens plot incidents logs/ -o incident.pdf\n"
    "  bwlens plot runs logs/ --style nature -o runs.svg\n"
    "  bwlens plot compare before=old/ after=new/ --grey -o change.pdf\n",
    run_plot};
