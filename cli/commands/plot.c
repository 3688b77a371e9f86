#include "cli/commands/commands.h"

#include "cli/commands/output.h"
#include "ingest/base/text.h"
#include "plot/canvas/render.h"
#include "plot/charts/charts.h"
#include "stats/experiment/comparability.h"

typedef enum {
    KIND_TIMELINE,
    KIND_UTILISATION,
    KIND_HISTOGRAM,
    KIND_HEATMAP,
    KIND_RUNS,
    KIND_COMPARE,
    KIND_SCALING
} ChartKind;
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
    char *svg = render_svg(figure->scene, description);
    return g_bytes_new_take(svg, strlen(svg));
}

// Takes `figure`. `own` holds the warnings of what was drawn, or is NULL for the runs' own.
static bool deliver(const Options *options, Study *study, Figure *figure, FileType type, const Warnings *own,
                    GError **error) {
    g_autoptr(Figure) owned = figure;
    g_autoptr(GBytes) bytes = owned ? render(owned, type, error) : NULL;
    if (!bytes || !output_write(options, study, write_bytes, bytes, error))
        return false;
    g_autoptr(Warnings) warnings = study_warnings(study, own);
    g_autofree char *caption = text_printable(figure->caption->str);
    warnings_copy(warnings, figure->scene->warnings);
    if (options->format == FORMAT_JSON) {
        present_json(json_pack("{so so sf sf}", "path", json_of_text(options->flags.output), "caption",
                               json_of_text(caption), "width_pt", figure->scene->width, "height_pt",
                               figure->scene->height),
                     warnings);
        return true;
    }
    g_autoptr(Document) document = document_new();
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Suggested caption: %s", caption);
    return present_document(options, document, warnings, error);
}

static bool draw(const Options *options, Study *study, ChartKind kind, FileType type, GError **error) {
    const Style *style = &options->style;
    if (kind < KIND_HEATMAP)
        check_comparable(study->results->rows, study->warnings);
    if (kind == KIND_TIMELINE || kind == KIND_UTILISATION)
        return deliver(options, study,
                       chart_timeline(study_summaries(study), kind == KIND_UTILISATION, style, error), type,
                       NULL, error);
    if (kind == KIND_HISTOGRAM)
        return deliver(options, study, chart_histogram(study->analyses, style, error), type, NULL, error);
    if (kind == KIND_HEATMAP) {
        if (study->analyses->len > 1)
            return FAIL(error, "a heat map shows one run, and there are %u; pick one, as in LOG#1",
                        study->analyses->len);
        return deliver(options, study, chart_heatmap(study->analyses->pdata[0], style, error), type, NULL,
                       error);
    }

    if (kind == KIND_RUNS) {
        Cell *cell = study_only_cell(study, error);
        return cell && deliver(options, study, chart_runs(cell, options->band, style, error), type,
                               cell->warnings, error);
    }
    if (kind == KIND_COMPARE) {
        g_autoptr(Comparison) comparison = comparison_new(study->results, NULL, error);
        return comparison && deliver(options, study, chart_compare(comparison, style, error), type,
                                     comparison->warnings, error);
    }
    g_autoptr(Sweep) sweep = sweep_new(study->results, NULL, NULL, error);
    return sweep && deliver(options, study, chart_scaling(sweep, style, error), type, sweep->warnings, error);
}

static int run_plot(Options *options, GError **error) {
    const char *name =
                   text_equal(options->arguments[0], "utilization") ? "utilisation" : options->arguments[0],
               *path = options->flags.output;
    int kind =
        options_pick("the chart", name, "timeline|utilisation|histogram|heatmap|runs|compare|scaling", error);
    if (kind < 0)
        return EXIT_FAULT;
    if (!path || !strchr(path, '.')) {
        (void)FAIL(error, "plot needs a file to write; add -o FILE.pdf, .svg or .png");
        return EXIT_FAULT;
    }
    int type = options_pick("the file type", strrchr(path, '.'), ".pdf|.svg|.png", error);
    if (type < 0)
        return EXIT_FAULT;
    if (options->style.clock && (kind == KIND_HISTOGRAM || kind > KIND_HEATMAP)) {
        (void)FAIL(error,
                   "this chart has no wall-clock axis; --clock is for timeline, utilisation and heatmap");
        return EXIT_FAULT;
    }
    options->plan.query.judges = kind == KIND_UTILISATION || kind == KIND_SCALING;
    // Without --by, a heat map may fall back on cores, whose columns are not read unless asked for.
    if (kind == KIND_HEATMAP && options->plan.query.by == LEVEL_SYSTEM)
        options->plan.load.read.projection.by = LEVEL_CORE;
    char **logs = options->arguments + 1;
    g_autoptr(Study) study = options_open_study(options, logs,
                                                kind < KIND_RUNS    ? VIEW_EACH
                                                : kind == KIND_RUNS ? VIEW_REPEATS
                                                                    : VIEW_GROUPS,
                                                error);
    return study && draw(options, study, (ChartKind)kind, (FileType)type, error) ? EXIT_DONE : EXIT_FAULT;
}

const Command plot_command = {
    "plot",
    "KIND ARG... -o FILE",
    "A figure for a paper, as .pdf, .svg or .png\n"
    "KIND is timeline, utilisation, histogram, heatmap or runs, of logs; or compare or scaling, of groups.",
    "  bwlens plot timeline run.csv --peak DDR4-3200x8 -o run.pdf\n"
    "  bwlens plot runs logs/ --style nature -o runs.svg\n"
    "  bwlens plot compare before=old/ after=new/ --grey -o change.pdf\n"
    "  bwlens plot scaling 't{N}.csv' --peak 46GB/s --wide -o sweep.png\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_FIGURE | TAKES_OUTPUT,
    run_plot};
