#include "collect/recording.h"

#include "collect/folder.h"
#include "collect/shell.h"
#include "ingest/base/number.h"
#include "ingest/base/stamp.h"
#include "ingest/load/matches.h"
#include "ingest/read/recorded.h"

#include <unistd.h>

#define NATIVE_SIGNATURE "# bwlens log"

static void tally_free(void *data) {
    g_ptr_array_unref(((Tally *)data)->logs);
    g_free(data);
}

void recording_init(Recording *recording, const char *folder) {
    *recording = (Recording){.folder = folder,
                             .lock = -1,
                             .interval = DEFAULT_INTERVAL,
                             .facts = facts_new(),
                             .tallies = g_hash_table_new_full(NULL, NULL, NULL, tally_free)};
}

void recording_clear(Recording *recording) {
    if (recording->lock >= 0)
        close(recording->lock);
    g_free(recording->counting.events);
    g_ptr_array_unref(recording->facts);
    g_hash_table_unref(recording->tallies);
}

Tally *recording_tally(Recording *recording, const Configuration *configuration) {
    Tally *tally = g_hash_table_lookup(recording->tallies, configuration);
    if (!tally) {
        tally = g_new0(Tally, 1);
        tally->logs = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(recording->tallies, (void *)configuration, tally);
    }
    return tally;
}

// Stands in for perf's file where perf may count nothing.
static bool write_times(const char *path, const Ending *ending, GError **error) {
    g_autofree char *log =
        g_strdup_printf(NATIVE_SIGNATURE " 1\ntime [s],task-clock [ms]\n%.6f,%.3f\n",
                        to_seconds(ending->duration), to_seconds(ending->user + ending->system) * 1e3);
    return file_write_new(path, log, error);
}

// What is wrong with perf's log, or NULL.
static char *check_log(const char *log) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(log, &text, NULL, NULL) || !g_str_has_suffix(text, "\n"))
        return g_strdup("has a log that perf did not finish, as on a full disk");
    return strchr(text, ';') ? NULL : g_strdup("ended before perf took a sample; --interval 0 gives totals");
}

static void add_ending(Facts *facts, const Ending *ending) {
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    facts_add(facts, FACT_START, stamp_iso(ending->start, zone).text);
    facts_add_number(facts, FACT_LENGTH, to_seconds(ending->duration));
    facts_add_number(facts, FACT_STATUS, ending->status);
    facts_add_number(facts, FACT_USER, to_seconds(ending->user));
    facts_add_number(facts, FACT_SYSTEM, to_seconds(ending->system));
    facts_add_number(facts, FACT_MAX_RSS, ending->max_rss);
    facts_add_number(facts, FACT_PREEMPTED, (double)ending->preempted);
    facts_add_number(facts, FACT_YIELDED, (double)ending->yielded);
}

// A value that is in doubt is left out, and the table that ends the recording warns of it.
static void add_values(Facts *facts, const GPtrArray *extractors, const char *output) {
    g_autoptr(GArray) matches = matches_new();
    g_autoptr(Run) run = run_new();
    if (!extract_from_file(extractors, output, NULL, matches, NULL))
        return;
    g_autoptr(GPtrArray) runs = array_of(run);
    matches_apply_beside(matches, output, runs);
    FOR_EACH (Value, value, run->values) {
        g_autofree char *text =
            g_strdup_printf("%s [%s]=%s", value->name, value->unit, number_exact(value->number).text);
        if (!isnan(value->number))
            facts_add(facts, FACT_VALUE, text);
    }
    facts_fill(facts, run->facts);
}

static Facts *facts_of_run(const Recording *recording, const Attempt *attempt, size_t order,
                           const Ending *ending) {
    const Configuration *configuration = attempt->configuration;
    Facts *facts = facts_new();
    facts_add(facts, FACT_CONFIGURATION, configuration->folder);
    facts_add(facts, FACT_COMMAND, configuration->command);
    facts_add_number(facts, FACT_PLACE, (double)configuration->place);
    facts_add_number(facts, FACT_ROUND, (double)attempt->round);
    facts_add_number(facts, FACT_ORDER, (double)order);
    add_ending(facts, ending);
    facts_add(facts, FACT_COVERS,
              coverage_name(recording->counting.system_wide ? COVERS_SYSTEM : COVERS_PROCESS));
    if (recording->extractors)
        add_values(facts, recording->extractors, attempt->output);
    g_autofree char *name = g_path_get_basename(attempt->output);
    g_autoptr(GPtrArray) signatures = recorded_lines(recording->folder, name, NATIVE_SIGNATURE);
    if (signatures->len)
        facts_add(facts, FACT_PRINTS_LOG, "yes");
    facts_fill(facts, recording->facts);
    return facts;
}

static bool move(const char *from, const char *stem, const char *suffix, GError **error) {
    g_autofree char *to = g_strconcat(stem, suffix, NULL);
    return file_move(from, to, error);
}

// The failed ones are numbered, under names that no glob for the others would match.
static bool set_aside(Recording *recording, const Attempt *attempt, const char *fault, char **complaint,
                      GError **error) {
    const char *folder = attempt->configuration->folder;
    g_autofree char *number = g_strdup_printf("%zu", recording->failed_before + ++recording->failed);
    g_autofree char *stem = g_build_filename(recording->folder, RECORDING_FAILURES, number, NULL);
    g_autofree char *reason = g_strconcat(stem, RECORDING_REASON, NULL);
    g_autofree char *name =
        attempt->round ? g_strdup_printf("run%ld", attempt->round) : g_strdup("a warm-up");
    g_autoptr(GString) lines = g_string_new("");
    g_string_printf(lines, "%s of %s %s", name, folder, fault);
    *complaint = g_strdup_printf("%s; see %s" OUTPUT_SUFFIX, lines->str, stem);
    g_string_append_c(lines, '\n');
    // No analysis misses a warm-up.
    if (attempt->round) {
        g_string_append_printf(lines, NOTE_CONFIGURATION "%s\n" NOTE_ROUND "%ld\n", folder, attempt->round);
        recording_tally(recording, attempt->configuration)->failed++;
    }
    return move(attempt->output, stem, OUTPUT_SUFFIX, error) && move(attempt->log, stem, ".perf", error) &&
           file_write_new(reason, lines->str, error);
}

static bool keep(Recording *recording, const Attempt *attempt, size_t order, const Ending *ending,
                 GError **error) {
    g_autofree char *name = g_strdup_printf("run%ld", attempt->round);
    g_autofree char *stem = g_build_filename(recording->folder, attempt->configuration->folder, name, NULL);
    g_autoptr(Facts) facts = facts_of_run(recording, attempt, order, ending);
    g_autofree char *lines = facts_spell(facts);
    if ((!attempt->counting && !write_times(attempt->log, ending, error)) ||
        !file_append(attempt->log, lines, error) || !move(attempt->output, stem, OUTPUT_SUFFIX, error) ||
        !move(attempt->log, stem, ".csv", error))
        return false;
    Tally *tally = recording_tally(recording, attempt->configuration);
    SAY(tally->logs, "%s.csv", stem);
    tally->user += ending->user;
    tally->system += ending->system;
    tally->duration += ending->duration;
    recording->kept++;
    return true;
}

bool recording_run(Recording *recording, const Configuration *configuration, long round, size_t order,
                   char **complaint, GError **error) {
    // Hidden, so that nothing reads a run that is not over, even after a crash.
    g_autofree char *log = g_build_filename(recording->folder, ".running.perf", NULL);
    g_autofree char *output = g_build_filename(recording->folder, ".running" OUTPUT_SUFFIX, NULL);
    g_auto(GStrv) words = shell_words(configuration->command);
    Attempt attempt = {.configuration = configuration,
                       .words = words,
                       .round = round,
                       .counting = recording->counting.events ? &recording->counting : NULL,
                       .interval = recording->interval,
                       .log = log,
                       .output = output};
    Ending ending = {0};
    g_autofree char *fault = NULL;
    unlink(log);
    bool done = attempt_run(&attempt, &ending, &fault, error);
    if (done && !fault && attempt.counting && !ending.interrupt)
        fault = check_log(log);
    if (done && !ending.interrupt && fault)
        done = set_aside(recording, &attempt, fault, complaint, error);
    else if (done && !ending.interrupt && round > 0)
        done = keep(recording, &attempt, order, &ending, error);
    recording->interrupt = ending.interrupt;
    recording->left_running += ending.left_running;
    unlink(log);
    unlink(output);
    return done;
}

bool recording_add_facts(Recording *recording, const Configuration *configuration, const Facts *facts,
                         GError **error) {
    g_autofree char *lines = facts_spell(facts);
    FOR_EACH (char, log, recording_tally(recording, configuration)->logs)
        if (!file_append(log, lines, error))
            return false;
    return true;
}
