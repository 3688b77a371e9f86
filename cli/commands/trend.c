#include "cli/present/trend.h"
#include "cli/commands/commands.h"
#include "cli/present/pivot_json.h"

static int run_trend(Options *options, GError **error) {
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_CELLS, error);
    g_autoptr(Trend) trend = study ? trend_new(study->results, options->flags.x, error) : NULL;
    if (!trend)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, trend->pivot->warnings);
    if (options->format == FORMAT_JSON) {
        json_t *result = json_of_pivot(trend->pivot, NULL);
        json_object_update_new(result, json_of_trend(trend));
        present_json(result, warnings);
        return EXIT_DONE;
    }
    g_autoptr(Document) document = document_new();
    lay_out_trend(document, trend);
    return present_document(options, document, warnings, error) ? EXIT_DONE : EXIT_FAULT;
}

const Command trend_command = {"trend",
                               "LOG...",
                               "A history: the builds or dates at which a metric changed for good",
                               "  bwlens trend 'ci/{build}/*.csv' --x build --metric duration\n"
                               "  bwlens trend 'nightly/{bench}-{commit}.txt' --x commit --format markdown\n",
                               TAKES_FORMAT | TAKES_ODD | TAKES_X,
                               run_trend};
