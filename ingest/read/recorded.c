#include "ingest/read/recorded.h"

#include "ingest/base/text.h"

bool recorded_are_failures(const char *folder) {
    g_autofree char *note = g_build_filename(folder, "..", RECORDING_NOTE, NULL);
    return g_str_has_suffix(folder, "/" RECORDING_FAILURES) && g_file_test(note, G_FILE_TEST_IS_REGULAR);
}

// The note stands above the folders of the levels. NULL if there is none.
static char *note_above(const char *path, bool in_level) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(folder);
    if (strchr(name, '='))
        return note_above(folder, true);
    g_autofree char *note = g_build_filename(folder, RECORDING_NOTE, NULL);
    return in_level && g_file_test(note, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&note) : NULL;
}

bool recorded_holds(const char *log) {
    g_autofree char *note = note_above(log, false);
    return note != NULL;
}

GPtrArray *recorded_missing(const char *log) {
    GPtrArray *missing = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *note = note_above(log, false);
    g_autofree char *text = NULL;
    if (!note || !g_file_get_contents(note, &text, NULL, NULL))
        return missing;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, RECORDING_MISSING))
            g_ptr_array_add(missing, text_printable(g_strchomp(*line + strlen(RECORDING_MISSING))));
    return missing;
}
