#include "ingest/load/losses.h"

#include "ingest/base/text.h"
#include "ingest/load/pattern.h"
#include "ingest/read/recorded.h"

#define MOST_FAILURES 1e9
#define RECORDED_CAUSE "failed while it was recorded, and the folder '" RECORDING_FAILURES "' says why"

LossFinder loss_finder_new(GPtrArray *list) {
    return (LossFinder){list, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void loss_finder_clear(LossFinder *finder) {
    g_hash_table_unref(finder->recorded);
}

static bool is_lost(const Facts *facts, const char *configuration) {
    FOR_EACH (Fact, fact, facts)
        if (g_str_equal(fact->key, FACT_LOST) && g_str_equal(fact->value, configuration))
            return true;
    return false;
}

// Any other configuration has runs of its own to tell of its failures, if it is asked for.
static void note_recorded(LossFinder *finder, const Run *run, const char *configuration, size_t count) {
    bool own = g_strcmp0(configuration, facts_text(run->facts, FACT_CONFIGURATION)) == 0;
    if (!own && !is_lost(run->facts, configuration))
        return;
    const char *recording = facts_text(run->facts, FACT_RECORDING);
    g_autofree char *key = g_strconcat(configuration, "\n", recording, NULL);
    Loss *loss = g_hash_table_lookup(finder->recorded, key);
    if (!loss) {
        loss = loss_add(finder->list, LOSS_FAILED, configuration, RECORDED_CAUSE, run->levels);
        if (!own)
            folder_levels(configuration, loss->levels);
        g_hash_table_insert(finder->recorded, g_steal_pointer(&key), loss);
    }
    // Logs from before more rounds were added know of fewer.
    loss->count = MAX(loss->count, count);
}

void losses_from_run(LossFinder *finder, const Run *run) {
    if (run_failure(run))
        loss_add(finder->list, LOSS_FAILED, run->name, run_failure(run), run->levels);
    else if (run_incompleteness(run))
        loss_add(finder->list, LOSS_PARTIAL, run->name, run_incompleteness(run), run->levels);
    FOR_EACH (Fact, fact, run->facts) {
        double count = 0;
        const char *configuration = g_str_equal(fact->key, FACT_FAILED) ? fact_split(fact, &count) : NULL;
        if (configuration && count >= 1 && count < MOST_FAILURES)
            note_recorded(finder, run, configuration, (size_t)count);
    }
}

// Of "A+B", the side that holds the logs may be either.
static bool gave_runs(const Input *input) {
    FOR_EACH (GPtrArray, side, input->parts)
        FOR_EACH (LogFile, file, side)
            if (file->content == CONTENT_LOG)
                return true;
    return false;
}

// ".txt" of "run1.txt" and of "run1.txt.gz".
static const char *ending_of(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    name[strlen(name) - pack_suffix_length(name)] = '\0';
    return strchr(name, '.') ? text_intern(strrchr(name, '.')) : "";
}

// A recording that kept no run has no log to tell of its failures.
static void note_fruitless(LossFinder *finder, const Input *input, const char *folder, Filter *filter) {
    g_autoptr(GPtrArray) failures = recorded_failures(folder, NOTE_CONFIGURATION);
    g_autoptr(GPtrArray) configurations = recorded_lines(folder, RECORDING_NOTE, NOTE_CONFIGURATION);
    FOR_EACH (char, configuration, configurations) {
        g_autoptr(Levels) levels = levels_copy(input->levels);
        folder_levels(configuration, levels);
        if (!filter_admits(filter, levels, false))
            continue;
        size_t count = 0;
        FOR_EACH (char, failed, failures)
            count += g_str_equal(failed, configuration);
        g_autofree char *path = g_build_filename(folder, configuration, NULL);
        if (count)
            loss_add(finder->list, LOSS_FAILED, path, RECORDED_CAUSE, levels)->count = count;
        else
            loss_add(finder->list, LOSS_MISSING, path, "has no runs", levels);
    }
}

// A folder may hold notes too. A lost run's file is named like the logs, or is empty and ends as they do.
void losses_from_inputs(LossFinder *finder, const Inputs *inputs, Filter *filter) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) endings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) accounted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (GPtrArray, side, inputs->files) {
        FOR_EACH (LogFile, file, side) {
            g_autofree char *base = g_path_get_basename(file->path);
            if (file->content == CONTENT_LOG || g_str_has_prefix(base, RECORDING_NOTE))
                g_hash_table_add(accounted, g_path_get_dirname(file->path));
            if (file->content != CONTENT_LOG)
                continue;
            g_hash_table_add(names, name_without_numbers(file->path));
            g_hash_table_add(endings, (char *)ending_of(file->path));
        }
    }
    FOR_EACH (Input, input, inputs->inputs) {
        const LogFile *file = ((GPtrArray *)input->parts->pdata[0])->pdata[0];
        if (gave_runs(input) || file->beside_levels)
            continue;
        g_autofree char *name = name_without_numbers(file->path);
        g_autofree char *folder = g_path_get_dirname(file->path);
        // In a folder such as build=9, a compiler's messages may be all that is left.
        g_autofree char *level = g_path_get_basename(folder);
        bool ends_alike =
            file->content == CONTENT_NONE && g_hash_table_contains(endings, ending_of(file->path));
        if (g_str_has_prefix(name, RECORDING_NOTE))
            note_fruitless(finder, input, folder, filter);
        else if (ends_alike || file->searched || g_hash_table_contains(names, name))
            loss_add(finder->list, LOSS_MISSING, file->path, "holds no counts", input->levels);
        else if (folder_is_level(level) && g_hash_table_add(accounted, g_strdup(folder)))
            loss_add(finder->list, LOSS_MISSING, folder, "holds no logs", input->levels);
    }
}
