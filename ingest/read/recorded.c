#include "ingest/read/recorded.h"

#include "ingest/base/text.h"
#include "ingest/read/lines.h"

#include <stdlib.h>

char *recorded_file(const char *folder, const char *name) {
    static const char *const endings[] = {"", ".gz", ".zst"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(folder, "/", name, endings[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool has_note(const char *folder) {
    g_autofree char *note = recorded_file(folder, RECORDING_NOTE);
    return note != NULL;
}

bool recorded_is_aside(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *above = g_build_filename(folder, "..", NULL);
    return text_is_one_of(name, RECORDING_FAILURES "|" RECORDING_SIMULATIONS) && has_note(above);
}

// The note stands above the folders of the levels.
static char *folder_above(const char *path, bool in_level) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(folder);
    if (strchr(name, '='))
        return folder_above(folder, true);
    return in_level && has_note(folder) ? g_steal_pointer(&folder) : NULL;
}

char *recorded_folder(const char *log) {
    return folder_above(log, false);
}

bool recorded_owns(const char *path) {
    g_autofree char *whole = realpath(path, NULL);
    if (!whole)
        return false;
    g_autofree char *folder = g_path_get_dirname(whole);
    g_autofree char *name = g_path_get_basename(whole);
    g_autofree char *recording = strstr(name, OUTPUT_SUFFIX) ? recorded_folder(whole) : NULL;
    if (recording || recorded_is_aside(folder))
        return true;
    g_autoptr(GPtrArray) configurations = recorded_lines(
        folder, g_str_has_prefix(name, RECORDING_NOTE) ? RECORDING_NOTE : "", NOTE_CONFIGURATION);
    return configurations->len > 0;
}

static void add_lines(const char *path, const char *key, GPtrArray *found) {
    g_autoptr(Lines) lines = path ? lines_open(path, NULL, NULL) : NULL;
    g_autoptr(GError) failure = NULL;
    for (Line line; lines && lines_next(lines, &line, &failure);)
        if (g_str_has_prefix(line.text, key))
            g_ptr_array_add(found, text_printable(g_strchomp(line.text + strlen(key))));
}

GPtrArray *recorded_lines(const char *folder, const char *file, const char *key) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = recorded_file(folder, file);
    add_lines(path, key, found);
    return found;
}

GPtrArray *recorded_failures(const char *folder, const char *key) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *failures = g_build_filename(folder, RECORDING_FAILURES, NULL);
    g_autoptr(GDir) listing = g_dir_open(failures, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path =
            strstr(name, RECORDING_REASON) ? g_build_filename(failures, name, NULL) : NULL;
        add_lines(path, key, found);
    }
    return found;
}
