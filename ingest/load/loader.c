#include "ingest/load/loader.h"

#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "ingest/load/assemble.h"
#include "ingest/load/matches.h"
#include "ingest/model/merge.h"
#include "ingest/model/names.h"
#include "ingest/model/splice.h"
#include "ingest/model/wall_clock.h"

#include <sys/stat.h>

// A wave is large enough that threads seldom wait for its last file.
#define FILES_PER_THREAD 64
#define BYTES_PER_THREAD ((off_t)64 << 20)

static int compare_batches(const void *a, const void *b) {
    size_t left = (*(Input *const *)a)->batch, right = (*(Input *const *)b)->batch;
    return (left > right) - (left < right);
}

Loader *loader_open(const LoadOptions *options, Filter *filter, Warnings *warnings, GError **error) {
    Inputs *inputs = inputs_find(&options->selection, filter, warnings, error);
    if (!inputs)
        return NULL;
    if (options->in_waves)
        g_ptr_array_sort(inputs->inputs, compare_batches);
    Loader loader = {options,
                     filter,
                     warnings,
                     inputs,
                     .seen = copies_new(),
                     .overlaps = overlaps_new(),
                     .recordings = recordings_new(),
                     .losses = loss_finder_new(inputs->losses)};
    return g_memdup2(&loader, sizeof loader);
}

void loader_free(Loader *loader) {
    if (loader->names)
        g_hash_table_unref(loader->names);
    g_hash_table_unref(loader->seen);
    g_array_unref(loader->overlaps);
    g_hash_table_unref(loader->recordings);
    loss_finder_clear(&loader->losses);
    inputs_free(loader->inputs);
    g_free(loader);
}

size_t loader_next_batch(const Loader *loader) {
    const GPtrArray *inputs = loader->inputs->inputs;
    return loader->next < inputs->len ? ((Input *)inputs->pdata[loader->next])->batch : SIZE_MAX;
}

void loader_list_files(const Loader *loader, GPtrArray *paths) {
    FOR_EACH (GPtrArray, side, loader->inputs->files) {
        FOR_EACH (LogFile, file, side) {
            if (file->content <= CONTENT_LOG || file->searched)
                g_ptr_array_add(paths, g_strdup(file->path));
            if (file->output)
                g_ptr_array_add(paths, g_strdup(file->output));
        }
    }
}

static GPtrArray *next_wave(Loader *loader) {
    const LoadOptions *options = loader->options;
    GPtrArray *wave = g_ptr_array_new();
    size_t threads = parallel_threads();
    off_t bytes = 0;
    while (loader_next_batch(loader) != SIZE_MAX) {
        Input *input = loader->inputs->inputs->pdata[loader->next++];
        struct stat facts;
        g_ptr_array_add(wave, input);
        // --start speaks of all logs at once.
        if (!options->in_waves || options->starts)
            continue;
        FOR_EACH (LogFile, file, (GPtrArray *)input->parts->pdata[0])
            bytes += stat(file->path, &facts) == 0 ? facts.st_size : 0;
        bool full = wave->len >= threads * FILES_PER_THREAD ||
                    (wave->len >= threads && bytes >= (off_t)threads * BYTES_PER_THREAD);
        if (full && !((options->merge || options->join) && loader_next_batch(loader) == input->batch))
            break;
    }
    return wave;
}

// Files that the first wave shows to be no logs have no say in the names.
static GHashTable *name_paths(const Loader *loader, const GPtrArray *first_wave) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (ReadFile, read, first_wave)
        if (read->runs)
            g_ptr_array_add(paths, read->file->path);
    for (size_t i = loader->next; i < loader->inputs->inputs->len; i++)
        FOR_EACH (GPtrArray, part, ((Input *)loader->inputs->inputs->pdata[i])->parts)
            FOR_EACH (LogFile, file, part)
                g_ptr_array_add(paths, file->path);
    return names_of_paths(paths);
}

static bool is_named(const Run *run, const char *name) {
    return g_str_equal(run->name, name) || g_str_equal(run_first_track(run)->path, name) ||
           (g_str_has_suffix(run_first_track(run)->path, name) &&
            run_first_track(run)->path[strlen(run_first_track(run)->path) - strlen(name) - 1] == '/');
}

// Without a LOG, the time is for the logs that have no clock; or for the only log.
static bool apply_start(const char *option, const GPtrArray *runs, GTimeZone *zone, GError **error) {
    const char *sign = strrchr(option, '=');
    g_autofree char *name = sign ? g_strndup(option, (size_t)(sign - option)) : NULL;
    Stamp stamp;
    if (!stamp_parse(sign ? sign + 1 : option, DATE_ORDER_UNKNOWN, &stamp))
        return FAIL(error,
                    "--start %s: the time cannot be read; write it like 2026-03-02T09:00:00.250 or with a "
                    "zone, +01:00",
                    option);
    g_autoptr(GTimeZone) own = stamp.zoned ? g_time_zone_new_offset(stamp.utc_offset) : NULL;
    bool used = false;
    FOR_EACH (Run, run, runs) {
        if (name ? !is_named(run, name) : run_has_date(run) && runs->len > 1)
            continue;
        run_set_start(run, stamp_to_utc(stamp, zone, NULL), own ? own : zone);
        run->zone_assumed = false;
        for (guint i = run->warnings->len; i-- > 0;)
            if (warning_is(run->warnings->pdata[i], WARN_UNKNOWN_DATE))
                g_ptr_array_remove_index(run->warnings, i);
        FOR_EACH (Track, track, run->tracks)
            track->start_slack = 0;
        used = true;
    }
    return used || FAIL(error, "--start %s: %s; write --start LOG=TIME with one of the logs", option,
                        name ? "no log has that name" : "every log has a clock of its own");
}

static bool name_and_start(Loader *loader, const GPtrArray *files, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (ReadFile, read, files) {
        if (read->error && !fault_is_no_log(read->error)) {
            g_propagate_error(error, g_steal_pointer(&read->error));
            return false;
        }
        loader->passed_over |= read->is_bystander;
        read->file->content = CONTENT_LOG;
        if (read->runs)
            g_ptr_array_extend(runs, read->runs, NULL, NULL);
        else if (read->error)
            read->file->content = read->error->code == FAULT_EMPTY_LOG ? CONTENT_NONE : CONTENT_OTHER;
        read->file->searched = read->input->parts->len > 1;
    }
    FOR_EACH (Run, run, runs)
        recordings_complete(loader->recordings, run, loader->inputs, loader->filter);
    if (!loader->names)
        loader->names = name_paths(loader, files);
    names_assign(runs, loader->names);
    for (char **start = loader->options->starts; runs->len && start && *start; start++)
        if (!apply_start(*start, runs, loader->options->read.zone, error))
            return false;
    return true;
}

static bool gather_runs(Loader *loader, const GPtrArray *files, GPtrArray *runs, GError **error) {
    for (guint from = 0, to = 0; from < files->len; from = to) {
        const Input *input = ((ReadFile *)files->pdata[from])->input;
        Argument *argument = loader->inputs->arguments->pdata[input->argument];
        while (to < files->len && ((ReadFile *)files->pdata[to])->input == input)
            to++;
        guint before = runs->len;
        g_autoptr(GPtrArray) own = array_slice(files, from, to);
        if (!assemble_runs(own, argument->text, runs, loader->warnings, error))
            return false;
        argument->runs += runs->len - before;
        if (--argument->inputs == 0 && argument->runs == 0)
            return FAIL(error, "%s: no counter log is among these files%s", argument->text,
                        input->parts->len > 1
                            ? " on one side of the '+'; give --value or --factor to read it as text"
                            : "; check the path");
    }
    FOR_EACH (Run, run, runs) {
        const Argument *argument = loader->inputs->arguments->pdata[run->argument];
        if (!argument->label || argument->runs != 1 || argument->inputs)
            continue;
        g_free(run->label);
        run->label = text_printable(argument->label);
    }
    return true;
}

// A link such as "latest" yields to the file that it names, wherever it sorts.
static GPtrArray *keep_wanted(Loader *loader, GPtrArray *runs) {
    g_autofree bool *kept = g_new0(bool, runs->len);
    bool alone = runs->len == 1 && loader->inputs->inputs->len == 1;
    for (int links = 0; links < 2; links++)
        for (size_t i = 0; i < runs->len; i++)
            if (g_file_test(run_first_track(runs->pdata[i])->path, G_FILE_TEST_IS_SYMLINK) == links)
                kept[i] = filter_admits(loader->filter, ((Run *)runs->pdata[i])->levels, false) &&
                          (alone || !copies_check(loader->seen, runs->pdata[i], loader->warnings));
    GPtrArray *wanted = run_list_new();
    for (size_t i = 0; i < runs->len; i++)
        if (kept[i])
            g_ptr_array_add(wanted, g_steal_pointer(&runs->pdata[i]));
    return wanted;
}

// Merges within each batch. A merged run takes the place of its batch's first.
static bool merge_batches(Loader *loader, GPtrArray *runs, GError **error) {
    g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < runs->len; i++) {
        void *number = GSIZE_TO_POINTER(((Run *)runs->pdata[i])->batch);
        if (!g_hash_table_contains(by_number, number)) {
            g_ptr_array_add(batches, run_list_new());
            g_hash_table_insert(by_number, number, batches->pdata[batches->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_number, number), g_steal_pointer(&runs->pdata[i]));
    }
    g_ptr_array_set_size(runs, 0);
    FOR_EACH (GPtrArray, batch, batches) {
        Run *whole = loader->options->one_recording ? merge_recording(batch, error) : NULL;
        if (whole)
            g_ptr_array_add(batch, whole);
        else if (loader->options->one_recording || !merge_overlapping(batch, loader->warnings, error))
            return false;
        for (size_t i = 0; i < batch->len; i++)
            g_ptr_array_add(runs, g_steal_pointer(&batch->pdata[i]));
    }
    return true;
}

// By its label, which an export keeps. Any other factor of that name is the user's own.
static bool is_region(const Run *run) {
    return run->label && g_str_has_prefix(run->label, FACTOR_REGION " ") &&
           levels_get(run->levels, FACTOR_REGION);
}

static void forget_region(Run *run, Filter *filter) {
    levels_set(run->levels, FACTOR_REGION, NULL);
    g_clear_pointer(&run->label, g_free);
    g_clear_pointer(&run->command, g_free);
    filter_waive(filter, FACTOR_REGION);
}

// Lays the runs that have the same levels end to end, in the place of the first.
static GPtrArray *join_runs(const Loader *loader, GPtrArray *runs, GError **error) {
    g_autoptr(GHashTable) wholes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) joined = run_list_new();
    for (size_t i = 0; i < runs->len; i++) {
        Run *part = runs->pdata[i];
        if (!loader->options->regions_apart && is_region(part))
            forget_region(part, loader->filter);
        g_autofree char *levels = levels_key(part->levels);
        g_autofree char *key = g_strdup_printf("%zu\n%s", part->batch, levels);
        Run *whole = g_hash_table_lookup(wholes, key);
        if (!whole) {
            g_hash_table_insert(wholes, g_steal_pointer(&key), part);
            g_ptr_array_add(joined, g_steal_pointer(&runs->pdata[i]));
        } else if (run_append(whole, part, error)) {
            whole->joined++;
        } else {
            return NULL;
        }
    }
    FOR_EACH (Run, run, joined) {
        g_autofree char *first = run->joined ? run->name : NULL;
        if (first)
            run->name = g_strdup_printf("%s and %zu more", first, run->joined);
    }
    return g_steal_pointer(&joined);
}

GPtrArray *loader_next(Loader *loader, GError **error) {
    const LoadOptions *options = loader->options;
    g_autoptr(GPtrArray) wave = next_wave(loader);
    ReadOptions reading = options->read;
    reading.leaves_out = filter_leaves_out_region;
    reading.filter = loader->filter;
    g_autoptr(GPtrArray) files = read_files(wave, &reading, options->merge);
    g_autoptr(GPtrArray) runs = run_list_new();
    if (!name_and_start(loader, files, error) || !gather_runs(loader, files, runs, error))
        return NULL;
    names_assign(runs, loader->names);
    if (options->merge && !merge_batches(loader, runs, error))
        return NULL;
    for (size_t i = 0; !options->merge && i < runs->len; i++)
        overlaps_note(loader->overlaps, runs->pdata[i]);
    if (loader_next_batch(loader) == SIZE_MAX)
        overlaps_tell(loader->overlaps, loader->warnings);
    names_assign(runs, loader->names);
    g_autoptr(GPtrArray) kept = keep_wanted(loader, runs);
    GPtrArray *result = options->join ? join_runs(loader, kept, error) : g_steal_pointer(&kept);
    for (size_t i = 0; result && options->read.extractors && i < result->len; i++)
        matches_check(options->read.extractors, result->pdata[i]);
    for (size_t i = 0; result && i < result->len; i++)
        losses_from_run(&loader->losses, result->pdata[i]);
    if (loader_next_batch(loader) == SIZE_MAX)
        losses_from_inputs(&loader->losses, loader->inputs, loader->filter);
    return result;
}
