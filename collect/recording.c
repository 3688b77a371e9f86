#include "collect/recording.h"

#include "ingest/arguments.h"
#include "ingest/base/stamp.h"
#include "ingest/read/recorded.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool write_new(const char *path, const char *text, GError **error) {
    FILE *out = fopen(path, "wxe");
    bool written = out && fputs(text, out) >= 0;
    return (out && fclose(out) == 0 && written) || fail_to_write(path, errno, error);
}

bool recording_begin(const Recording *recording, const char *note, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(recording->folder, 0, NULL);
    if (folder ? g_dir_read_name(folder) != NULL : g_file_test(recording->folder, G_FILE_TEST_EXISTS))
        return FAIL(error, "%s exists, and a recording is never written over anything; give -o a new folder",
                    recording->folder);
    g_autofree char *path = g_build_filename(recording->folder, RECORDING_NOTE, NULL);
    return g_mkdir_with_parents(recording->folder, 0777) == 0
               ? write_new(path, note, error)
               : fail_to_write(recording->folder, errno, error);
}

// Stands in for perf's file where perf may count nothing.
static bool write_times(const char *path, const Ending *ending, GError **error) {
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autofree char *log = g_strdup_printf(
        "# bwlens log 1\n# start: %s\n# covers: process\ntime [s],task-clock [ms]\n%.6f,%.3f\n",
        stamp_iso(ending->start, zone).text, to_seconds(ending->duration),
        to_seconds(ending->cpu_time) * 1e3);
    return write_new(path, log, error);
}

// What went wrong, or NULL.
static char *find_fault(const Recording *recording, const Ending *ending, const char *log) {
    g_autofree char *text = NULL;
    if (ending->status < 0)
        return g_strdup("was cut short, or perf could not start it");
    if (ending->status == 127)
        return g_strdup("ended with status 127: the shell did not find a command");
    if (ending->status)
        return g_strdup_printf("ended with status %d", ending->status);
    if (!recording->counting.events)
        return NULL;
    if (!g_file_get_contents(log, &text, NULL, NULL) || !g_str_has_suffix(text, "\n"))
        return g_strdup("has a log that perf did not finish, as on a full disk");
    return strchr(text, ';') ? NULL : g_strdup("ended before perf took a sample; --interval 0 gives totals");
}

static bool move(const char *from, const char *stem, const char *suffix, GError **error) {
    g_autofree char *to = g_strconcat(stem, suffix, NULL);
    g_autofree char *folder = g_path_get_dirname(to);
    return (g_mkdir_with_parents(folder, 0777) == 0 && (rename(from, to) == 0 || errno == ENOENT)) ||
           fail_to_write(to, errno, error);
}

// The failed ones are numbered, under names that no glob for the others would match. `configuration` is NULL
// for a warm-up, which no analysis misses.
static bool set_aside(Recording *recording, const char *configuration, const char *log, const char *output,
                      const char *what, char **complaint, GError **error) {
    g_autofree char *number = g_strdup_printf("%zu", ++recording->failed);
    g_autofree char *stem = g_build_filename(recording->folder, RECORDING_FAILURES, number, NULL);
    g_autofree char *reason = g_strconcat(stem, RECORDING_REASON, NULL);
    g_autofree char *lines =
        g_strconcat(what, "\n", configuration ? RECORDING_CONFIGURATION : NULL, configuration, "\n", NULL);
    *complaint = g_strdup_printf("%s; see %s" OUTPUT_SUFFIX, what, stem);
    return move(output, stem, OUTPUT_SUFFIX, error) && move(log, stem, ".perf", error) &&
           write_new(reason, lines, error);
}

static bool settle(Recording *recording, const Configuration *configuration, long round, const Ending *ending,
                   const char *log, const char *output, char **complaint, GError **error) {
    g_autofree char *fault = find_fault(recording, ending, log);
    g_autofree char *name = round > 0 ? g_strdup_printf("run%ld", round) : g_strdup("a warm-up");
    g_autofree char *what = fault ? g_strdup_printf("%s of %s %s", name, configuration->folder, fault) : NULL;
    g_autofree char *stem = g_build_filename(recording->folder, configuration->folder, name, NULL);
    if (fault || round <= 0)
        return !fault || set_aside(recording, round > 0 ? configuration->folder : NULL, log, output, what,
                                   complaint, error);
    recording->kept++;
    return (recording->counting.events || write_times(log, ending, error)) &&
           move(output, stem, OUTPUT_SUFFIX, error) && move(log, stem, ".csv", error);
}

bool recording_run(Recording *recording, const Configuration *configuration, long round, char **complaint,
                   GError **error) {
    // Hidden, so that nothing reads a run that is not over, even after a crash.
    g_autofree char *log = g_build_filename(recording->folder, ".running.perf", NULL);
    g_autofree char *output = g_build_filename(recording->folder, ".running" OUTPUT_SUFFIX, NULL);
    g_autoptr(GPtrArray) watcher = recording->counting.events
                                       ? perf_words(&recording->counting, recording->interval, log)
                                       : g_ptr_array_new();
    g_autofree char *number = g_strdup_printf("%ld", MAX(round, 0));
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "BWLENS_RUN", number, true);
    Ending ending = {0};
    bool done =
        child_run(watcher, configuration->command, environment, output, &ending, error) &&
        (ending.interrupt || settle(recording, configuration, round, &ending, log, output, complaint, error));
    recording->interrupt = ending.interrupt;
    recording->left_running += ending.left_running;
    unlink(log);
    unlink(output);
    return done;
}
