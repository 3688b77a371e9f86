#include "ingest/read/recorded.h"

#include "ingest/base/text.h"

bool recorded_are_failures(const char *folder) {
    g_autofree char *note = g_build_filename(folder, "..", RECORDING_NOTE, NULL);
    return g_str_has_suffix(folder, "/" RECORDING_FAILURES) && g_file_test(note, G_FILE_TEST_IS_REGULAR);
}

// The note stands above the folders of the levels.
static char *folder_above(const char *path, bool in_level) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(folder);
    if (strchr(name, '='))
        return folder_above(folder, true);
    g_autofree char *note = g_build_filename(folder, RECORDING_NOTE, NULL);
    return in_level && g_file_test(note, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&folder) : NULL;
}

char *recorded_folder(const char *log) {
    return folder_above(log, false);
}

GPtrArray *recorded_lines(const char *folder, const char *file, const char *key) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *text = NULL;
    if (!folder || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return found;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key))
            g_ptr_array_add(found, text_printable(g_strchomp(*line + strlen(key))));
    return found;
}
