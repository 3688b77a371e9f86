#include "cli/commands/record/record.h"

#include "cli/commands/commands.h"
#include "cli/present/progress.h"
#include "collect/interrupts.h"
#include "ingest/base/text.h"

#include <gsl/gsl_randist.h>

#define FEWEST_ROUNDS 5

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)

static void show_progress(const Rounds *rounds, long round, size_t done, gint64 began) {
    size_t all = (size_t)(rounds->count + rounds->warmups) * rounds->configurations->len;
    double left =
        (double)(g_get_monotonic_time() - began) / 1e6 / (double)MAX(done, 1) * (double)(all - done);
    const char *bound = rounds->precision > 0 || rounds->until_decided ? "at most " : "";
    Phrase time = progress_time(left);
    g_autofree char *text =
        g_strdup_printf("run %zu of %s%zu%s%s", done + 1, bound, all, round > 0 ? "" : " (warm-up)",
                        done ? phrase(", %s%s left", *bound ? bound : "about ", time.text).text : "");
    progress_show(text);
}

// Sets `met` if every cell may stop. After the last round, warns of those that fell short.
static bool check_precision(const Rounds *rounds, const Recording *recording, Options *options, bool last,
                            bool *met, GError **error) {
    g_autoptr(Study) study =
        options_open_study(options, (char *[]){(char *)recording->folder, NULL}, VIEW_CELLS, error);
    if (!study)
        return false;
    *met = true;
    FOR_EACH (Cell, cell, study->results->cells) {
        const Aggregate *primary = cell_aggregate(cell, cell->primary);
        bool may_stop = primary && runs_may_stop(primary->values, primary->count, rounds->precision);
        *met &= may_stop;
        double reached = primary ? estimate_precision(&primary->estimate) : NAN;
        if (last && !(reached <= rounds->precision))
            warnings_add(options->warnings, WARN_NOT_NARROW,
                         "%s%safter %ld round%s, the interval of %s is %s, not ±%g%%; raise -n, or quieten "
                         "the machine",
                         cell->title, *cell->title ? ": " : "", rounds->count, plural((size_t)rounds->count),
                         cell->primary,
                         isnan(reached) ? "unknown" : phrase("±%s", quantity(reached, "%").text).text,
                         100 * rounds->precision);
    }
    return true;
}

// A --metric that the logs do not give shows after one round, not after all.
static bool check_first_round(const Recording *recording, Options *options, GError **error) {
    g_autoptr(GError) failure = NULL;
    // The counts of a simulation come last of all.
    if (options->flags.diagnose)
        return true;
    g_autoptr(Study) study =
        options_open_study(options, (char *[]){(char *)recording->folder, NULL}, VIEW_CELLS, &failure);
    return study || FAIL(error, "stopped after the first round, which is kept in %s: %s", recording->folder,
                         failure->message);
}

static bool run_one(Recording *recording, const Configuration *configuration, long round, size_t order,
                    GError **error) {
    g_autofree char *complaint = NULL;
    if ((recording->interrupt = interrupts_take()))
        return true;
    size_t left_before = recording->left_running;
    bool done = recording_run(recording, configuration, round, order, &complaint, error);
    g_autoptr(Warnings) warnings = warnings_new();
    if (complaint)
        warnings_add(warnings, WARN_FAILED_RUNS, "%s", complaint);
    if (left_before == 0 && recording->left_running)
        warnings_add(warnings, WARN_NOT_RECORDED,
                     "%s left processes running, which are not waited for and may disturb the next runs; end "
                     "the command with 'wait'",
                     configuration->folder);
    warnings_print(warnings);
    return done;
}

// Sets `met` if no more rounds are needed.
static bool review_round(const Rounds *rounds, const Recording *recording, Options *options, long round,
                         bool *met, GError **error) {
    bool narrow = true, settled = true;
    if (round == 1 && recording->kept == rounds->configurations->len &&
        !check_first_round(recording, options, error))
        return false;
    if (rounds->precision > 0 &&
        !check_precision(rounds, recording, options, round == rounds->count, &narrow, error))
        return false;
    // After a failed run no gate can pass, so a few rounds are enough to show what fails.
    if (rounds->until_decided && recording->failed)
        settled = round >= FEWEST_ROUNDS;
    else if (rounds->until_decided && !outcome_is_settled(options, &settled, error))
        return false;
    *met = (rounds->precision > 0 || rounds->until_decided) && narrow && settled;
    return true;
}

bool rounds_run(const Rounds *rounds, Recording *recording, Options *options, GError **error) {
    g_autoptr(gsl_rng) random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, (unsigned long)(rounds->seed + rounds->before));
    g_autoptr(GPtrArray) turns = g_ptr_array_new();
    g_ptr_array_extend(turns, rounds->configurations, NULL, NULL);
    gint64 began = g_get_monotonic_time();
    size_t done = 0;
    bool met = false;
    for (long round = 1 - rounds->warmups; round <= rounds->count && !met; round++) {
        gsl_ran_shuffle(random, turns->pdata, turns->len, sizeof(void *));
        for (size_t turn = 0; turn < turns->len; turn++) {
            show_progress(rounds, round, done++, began);
            if (!run_one(recording, turns->pdata[turn], round > 0 ? rounds->before + round : 0, turn + 1,
                         error))
                return false;
            if (recording->interrupt)
                return true;
        }
        if (round > 0 && recording->kept && !review_round(rounds, recording, options, round, &met, error))
            return false;
    }
    return true;
}
