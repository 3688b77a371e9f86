#include "collect/folder.h"

#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/read/recorded.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

static bool make_room(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 || fail_to_write(folder, errno, error);
}

static bool write_text(const char *path, const char *mode, const char *text, GError **error) {
    if (!make_room(path, error))
        return false;
    FILE *out = fopen(path, mode);
    bool written = out && fputs(text, out) >= 0;
    return (out && fclose(out) == 0 && written) || fail_to_write(path, errno, error);
}

bool file_write_new(const char *path, const char *text, GError **error) {
    return write_text(path, "wxe", text, error);
}

bool file_append(const char *path, const char *text, GError **error) {
    return write_text(path, "ae", text, error);
}

bool file_move(const char *from, const char *to, GError **error) {
    return make_room(to, error) &&
           (rename(from, to) == 0 || errno == ENOENT || fail_to_write(to, errno, error));
}

void folder_remove(const char *path) {
    g_autoptr(GDir) listing = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        folder_remove(inner);
    }
    remove(path);
}

static bool holds_only(const char *folder, const char *pattern) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (!g_regex_match_simple(pattern, name, G_REGEX_RAW, 0))
            return false;
    return listing || !g_file_test(folder, G_FILE_TEST_EXISTS);
}

static bool is_recording(const char *folder) {
    g_autoptr(GPtrArray) configurations = recorded_lines(folder, RECORDING_NOTE, NOTE_CONFIGURATION);
    return configurations->len > 0;
}

// Every file in it must be one that `record` wrote.
static void clear_if_fruitless(const char *folder) {
    g_autofree char *failures = g_build_filename(folder, RECORDING_FAILURES, NULL);
    if (!is_recording(folder) || !holds_only(failures, "^\\d+\\.(reason|output|perf)$") ||
        !holds_only(folder,
                    "^(" RECORDING_NOTE "|" RECORDING_PEAK "|" RECORDING_FAILURES "|\\.running\\.\\w+)$"))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        folder_remove(path);
    }
}

bool folder_lock(const char *folder, int *lock, GError **error) {
    // What keeps the folder from being made or opened is told by the step that writes to it.
    g_mkdir_with_parents(folder, 0777);
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0 || flock(*lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    return FAIL(error,
                "another bwlens record is writing to %s; wait until it ends, or give -o another folder",
                folder);
}

bool folder_begin(const char *folder, const char *note, GError **error) {
    clear_if_fruitless(folder);
    if (!holds_only(folder, "^$"))
        return FAIL(error,
                    "%s exists, and a recording is never written over anything; give -o a new folder%s",
                    folder, is_recording(folder) ? ", or add rounds to this one with --append" : "");
    g_autofree char *path = g_build_filename(folder, RECORDING_NOTE, NULL);
    return file_write_new(path, note, error);
}

static bool check_same(const char *folder, const char *note, const char *key, GError **error) {
    g_autoptr(GPtrArray) old = recorded_lines(folder, RECORDING_NOTE, key);
    g_auto(GStrv) lines = g_strsplit(note, "\n", -1);
    size_t count = 0;
    bool same = true;
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key))
            same &= count < old->len && g_str_equal(old->pdata[count++], g_strchomp(*line + strlen(key)));
    return (same && count == old->len) ||
           FAIL(error,
                "--append: the '%s' lines of %s/" RECORDING_NOTE
                " differ from this recording's, so the runs would be no "
                "repeats; give the same commands and --set on the same machine, or record into a new folder",
                key, folder);
}

// What a command line gives for the flag, in a form that is equal for equal settings.
static char *setting_of(const char *command_line, const char *flag) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    size_t length = strlen(flag);
    g_shell_parse_argv(command_line, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        if (g_str_equal(*word, flag) && word[1])
            g_ptr_array_add(values, *++word);
        else if (g_str_has_prefix(*word, flag) && (*word)[length] == '=')
            g_ptr_array_add(values, *word + length + 1);
    }
    if (g_str_equal(flag, "--interval")) {
        Nanos interval = DEFAULT_INTERVAL;
        FOR_EACH (char, value, values)
            duration_parse(value, &interval);
        return g_strdup_printf("%" G_GINT64_FORMAT "ms", interval / 1000000);
    }
    text_sort_naturally(values);
    g_ptr_array_add(values, NULL);
    return g_strjoinv("' and '", (char **)values->pdata);
}

static bool check_same_flags(const char *folder, const char *note, GError **error) {
    static const char *const flags[] = {"--interval", "--prepare", "--cleanup", "--value"};
    g_autoptr(GPtrArray) old_lines = recorded_lines(folder, RECORDING_NOTE, NOTE_COMMAND_LINE);
    const char *line = strstr(note, "\n" NOTE_COMMAND_LINE);
    for (size_t i = 0; line && old_lines->len && i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *before = setting_of(old_lines->pdata[0], flags[i]);
        g_autofree char *now = setting_of(line, flags[i]);
        if (g_str_equal(before, now))
            continue;
        g_autofree char *old = *before ? g_strdup_printf("with %s '%s'", flags[i], before)
                                       : g_strconcat("without ", flags[i], NULL);
        return FAIL(error,
                    "--append: %s was recorded %s, so these runs would be no repeats of its own; "
                    "give the same, or record into a new folder",
                    folder, old);
    }
    return true;
}

// The highest number among the files that are named PREFIX and a number.
static int highest_number(const char *folder, const char *prefix) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int highest = 0, number = 0;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (text_index(name, prefix, &number))
            highest = MAX(highest, number);
    return highest;
}

static long last_round(const char *folder) {
    g_autoptr(GPtrArray) configurations = recorded_lines(folder, RECORDING_NOTE, NOTE_CONFIGURATION);
    g_autoptr(GPtrArray) failed_rounds = recorded_failures(folder, NOTE_ROUND);
    int last = 0, round = 0;
    FOR_EACH (char, configuration, configurations) {
        g_autofree char *runs = g_build_filename(folder, configuration, NULL);
        round = highest_number(runs, "run");
        last = MAX(last, round);
    }
    FOR_EACH (char, text, failed_rounds)
        if (text_index(text, "", &round))
            last = MAX(last, round);
    return last;
}

bool folder_resume(const char *folder, const char *note, Past *past, GError **error) {
    static const char *const keys[] = {NOTE_CONFIGURATION, NOTE_COMMAND, "cpu: ", "events: "};
    g_autoptr(GPtrArray) names = recorded_lines(folder, RECORDING_NOTE, NOTE_RECORDING);
    if (names->len == 0)
        return FAIL(error, "--append: %s holds %s; leave out --append, and give -o a new folder", folder,
                    is_recording(folder)
                        ? "a recording of an earlier format, whose runs were timed another way"
                        : "no recording");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!check_same(folder, note, keys[i], error))
            return false;
    if (!check_same_flags(folder, note, error))
        return false;
    g_autofree char *failures = g_build_filename(folder, RECORDING_FAILURES, NULL);
    *past = (Past){.name = g_strdup(names->pdata[0]),
                   .rounds = last_round(folder),
                   .failed = (size_t)highest_number(failures, "")};
    return true;
}
