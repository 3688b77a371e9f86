#include "ingest/recordings.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/pattern.h"
#include "ingest/read/recorded.h"

static void read_order(const char *folder, GHashTable *ranks) {
    g_autoptr(GPtrArray) configurations = recorded_lines(folder, RECORDING_NOTE, RECORDING_CONFIGURATION);
    FOR_EACH (char, configuration, configurations) {
        g_autoptr(Levels) levels = levels_new();
        folder_levels(configuration, levels);
        FOR_EACH (FactorLevel, entry, levels) {
            g_autofree char *key = g_strconcat(entry->factor, "=", entry->level, NULL);
            if (!g_hash_table_contains(ranks, key))
                g_hash_table_insert(ranks, g_steal_pointer(&key),
                                    GUINT_TO_POINTER(g_hash_table_size(ranks) + 1));
        }
    }
}

// A pattern may mean any folder, even one that no run has made.
static bool is_asked_for(const Inputs *inputs, const char *folder) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    FOR_EACH (Argument, argument, inputs->arguments) {
        g_autofree char *above = g_canonicalize_filename(argument->text, NULL);
        if (!g_file_test(argument->text, G_FILE_TEST_EXISTS) ||
            (g_str_has_prefix(whole, above) && strchr("/", whole[strlen(above)])))
            return true;
    }
    return false;
}

static void read_failures(const char *folder, const Inputs *inputs, Filter *filter, char **lost,
                          Warnings *warnings) {
    g_autofree char *failures = g_build_filename(folder, RECORDING_FAILURES, NULL);
    g_autoptr(GDir) listing = g_dir_open(failures, 0, NULL);
    g_autoptr(GPtrArray) failed = g_ptr_array_new_with_free_func(g_free);
    size_t count = 0;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autoptr(GPtrArray) own = recorded_lines(g_str_has_suffix(name, RECORDING_REASON) ? failures : NULL,
                                                  name, RECORDING_CONFIGURATION);
        FOR_EACH (char, configuration, own) {
            g_autofree char *path = g_build_filename(folder, configuration, NULL);
            g_autoptr(Levels) levels = levels_new();
            folder_levels(configuration, levels);
            if (!is_asked_for(inputs, path) || !filter_admits(filter, levels, false))
                continue;
            count++;
            if (!g_ptr_array_find_with_equal_func(failed, configuration, g_str_equal, NULL))
                g_ptr_array_add(failed, g_strdup(configuration));
            if (!*lost && !g_file_test(path, G_FILE_TEST_IS_DIR))
                *lost = g_strdup(configuration);
        }
    }
    text_sort_naturally(failed);
    g_autofree char *list = text_join_briefly(failed);
    if (count)
        warnings_add(warnings, WARN_FAILED_RUNS, "%zu run%s of %s failed, and %s not counted; %s says why",
                     count, plural(count), list, count == 1 ? "is" : "are", failures);
}

Recordings recordings_read(const Inputs *inputs, Filter *filter, Warnings *warnings) {
    Recordings recordings = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (GPtrArray, side, inputs->files) {
        FOR_EACH (LogFile, file, side) {
            char *folder = recorded_folder(file->path);
            if (!folder || !g_hash_table_add(seen, folder))
                continue;
            read_order(folder, recordings.ranks);
            read_failures(folder, inputs, filter, &recordings.lost, warnings);
        }
    }
    return recordings;
}

void recordings_clear(Recordings *recordings) {
    g_clear_pointer(&recordings->ranks, g_hash_table_unref);
    g_free(recordings->lost);
}

int recordings_rank(const Recordings *recordings, const char *factor, const char *level) {
    g_autofree char *key = g_strconcat(factor, "=", level, NULL);
    return recordings->ranks ? GPOINTER_TO_INT(g_hash_table_lookup(recordings->ranks, key)) : 0;
}
