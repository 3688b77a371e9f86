#include "ingest/load/recordings.h"

#include "ingest/base/text.h"
#include "ingest/load/pattern.h"
#include "ingest/read/recorded.h"

typedef struct {
    GPtrArray *configurations; // in the order given
    Facts *shared;             // by all its runs
} Folder;

static void folder_free(void *data) {
    Folder *folder = data;
    g_ptr_array_unref(folder->configurations);
    g_ptr_array_unref(folder->shared);
    g_free(folder);
}

Recordings *recordings_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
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

static void add_failures(Folder *folder, const char *path, const Inputs *inputs) {
    g_autoptr(GPtrArray) failures = recorded_failures(path, NOTE_CONFIGURATION);
    text_sort_naturally(failures);
    for (size_t first = 0, end = 0; first < failures->len; first = end) {
        const char *configuration = failures->pdata[first];
        while (end < failures->len && g_str_equal(failures->pdata[end], configuration))
            end++;
        g_autofree char *runs = g_build_filename(path, configuration, NULL);
        if (!is_asked_for(inputs, runs))
            continue;
        g_autofree char *count = g_strdup_printf("%zu %s", end - first, configuration);
        facts_add(folder->shared, FACT_FAILED, count);
        if (!g_file_test(runs, G_FILE_TEST_IS_DIR))
            facts_add(folder->shared, FACT_LOST, configuration);
    }
}

// The first format has no name for the recording, so its place stands for one.
static char *name_of(const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, whole, -1);
    return g_strndup(sum, 12);
}

static Folder *read_folder(const char *path, const Inputs *inputs) {
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){.configurations = recorded_lines(path, RECORDING_NOTE, NOTE_CONFIGURATION),
                       .shared = facts_new()};
    g_autofree char *name = name_of(path);
    facts_add(folder->shared, FACT_RECORDING, name);
    g_autoptr(GPtrArray) missing = recorded_lines(path, RECORDING_NOTE, NOTE_MISSING);
    FOR_EACH (char, line, missing)
        facts_add(folder->shared, FACT_MISSING, line);
    add_failures(folder, path, inputs);
    return folder;
}

static void add_place(Run *run, const Folder *folder) {
    g_autofree char *above = g_path_get_dirname(run_first_track(run)->path);
    g_autofree char *name = g_path_get_basename(run_first_track(run)->path);
    int round = 0;
    if (text_index(name, "run", &round))
        facts_add_number(run->facts, FACT_ROUND, round);
    for (size_t i = 0; i < folder->configurations->len; i++) {
        if (!g_str_has_suffix(above, folder->configurations->pdata[i]))
            continue;
        facts_add(run->facts, FACT_CONFIGURATION, folder->configurations->pdata[i]);
        facts_add_number(run->facts, FACT_PLACE, (double)i + 1);
        return;
    }
}

static void take_folder(Recordings *recordings, Run *run, const char *path, const Inputs *inputs) {
    Folder *folder = g_hash_table_lookup(recordings, path);
    if (!folder)
        g_hash_table_insert(recordings, g_strdup(path), folder = read_folder(path, inputs));
    if (!facts_text(run->facts, FACT_CONFIGURATION))
        add_place(run, folder);
    // The folder knows of rounds that were added after the log was written.
    if (facts_text(folder->shared, FACT_FAILED))
        facts_remove(run->facts, FACT_FAILED);
    facts_fill(run->facts, folder->shared);
}

static void drop_unwanted_failures(Facts *facts, Filter *filter) {
    for (guint i = facts->len; i-- > 0;) {
        const Fact *fact = facts->pdata[i];
        double count = 0;
        const char *configuration = g_str_equal(fact->key, FACT_LOST) ? fact->value : NULL;
        if (g_str_equal(fact->key, FACT_FAILED))
            configuration = fact_split(fact, &count);
        if (!configuration)
            continue;
        g_autoptr(Levels) levels = levels_new();
        folder_levels(configuration, levels);
        if (!filter_admits(filter, levels, false))
            g_ptr_array_remove_index(facts, i);
    }
}

static void add_own_levels(Run *run) {
    const char *configuration = facts_text(run->facts, FACT_CONFIGURATION);
    bool has_levels = run->levels->list->len > (levels_get(run->levels, FACTOR_GROUP) != NULL);
    if (configuration && !has_levels && !strstr(run_first_track(run)->path, configuration))
        folder_levels(configuration, run->levels);
}

void recordings_complete(Recordings *recordings, Run *run, const Inputs *inputs, Filter *filter) {
    g_autofree char *path = recorded_folder(run_first_track(run)->path);
    if (path)
        take_folder(recordings, run, path, inputs);
    add_own_levels(run);
    drop_unwanted_failures(run->facts, filter);
}
