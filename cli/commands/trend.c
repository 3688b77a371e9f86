#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/findings.h"

static int run_trend(Options *options, GError **error) {
    g_auto(Gating) gating = {0};
    if (!gating_read(&gating, options, PERCENT_IS_CHANGE, error))
        return EXIT_FAULT;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_CELLS, error);
    g_autoptr(Trend) trend = study ? trend_new(study->results, options->mapping.x, error) : NULL;
    if (!trend || !gating_check_histories(&gating, options, trend, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, trend->pivot->warnings);
    if (options->format == FORMAT_JSON) {
        json_t *result = json_of_pivot(trend->pivot, NULL, NULL);
        json_object_update_new(result, json_of_trend(trend));
        return gating_present(&gating, options, result, NULL, warnings, error);
    }
    g_autoptr(Document) document = document_new();
    lay_out_trend(document, trend);
    return gating_present(&gating, options, NULL, document, warnings, error);
}

const Command trend_command = {"trend", "LOG...",
                               "A history: the builds or dates at which a metric changed for good",
                               "  bwlens trend 'ci/{build}/*.csv' --x build --metric duration\n"
                               "  bwlens trend 'nightly/{bench}-{commit}.txt' --x commit --format markdown\n"
                               "  bwlens trend 'ci/{n}-{commit}/*.csv' --x n --fail-if 'duration>10%'\n",
                               run_trend};
