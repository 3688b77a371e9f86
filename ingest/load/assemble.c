#include "ingest/load/assemble.h"

#include "ingest/base/parallel.h"
#include "ingest/formats/registry.h"
#include "ingest/load/matches.h"
#include "ingest/load/recorded_run.h"
#include "ingest/model/merge.h"

static void read_file_free(void *data) {
    ReadFile *read = data;
    if (read->runs)
        g_ptr_array_unref(read->runs);
    if (read->matches)
        g_array_unref(read->matches);
    if (read->text_log)
        run_free(read->text_log);
    g_clear_error(&read->error);
    g_free(read);
}

static bool is_picked(const Run *run, const char *pick) {
    g_autofree char *region = g_strconcat("region ", pick, ",", NULL);
    return g_str_equal(phrase("%zu", MAX(run->number, 1)).text, pick) ||
           (run->label && !g_ascii_isdigit(*pick) &&
            (g_str_equal(run->label, pick) || g_str_has_prefix(run->label, region)));
}

static void keep_picked(ReadFile *read) {
    g_autoptr(GPtrArray) all = read->runs;
    read->runs = run_list_new();
    for (size_t i = 0; i < all->len; i++)
        if (is_picked(all->pdata[i], read->file->pick))
            g_ptr_array_add(read->runs, g_steal_pointer(&all->pdata[i]));
    if (read->runs->len == 0)
        (void)FAIL(&read->error,
                   "%s: there is no run #%s; the file holds %u, and '#' takes one's number, label or region",
                   read->file->path, read->file->pick, all->len);
}

static void place_run(Run *run, const Input *input) {
    g_autoptr(Levels) own = run->levels;
    run->levels = levels_copy(input->levels);
    FOR_EACH (FactorLevel, entry, own->list) {
        const char *level = levels_get(run->levels, entry->factor);
        if (level && !g_str_equal(level, entry->level) && !g_str_equal(entry->factor, FACTOR_GROUP))
            warnings_add(run->warnings, WARN_AMBIGUOUS_MATCH,
                         "the log gives %s as %s, but its path as %s, which is used", entry->factor,
                         entry->level, level);
    }
    levels_fill(run->levels, own);
    run->argument = input->argument;
    run->batch = input->batch;
}

static bool is_not_picked(const void *pick, const char *region) {
    return !g_str_equal(pick, region);
}

// Unlike a run's number, or its whole label.
static bool picks_region(const char *pick) {
    return pick && !g_ascii_isdigit(*pick) && !g_str_has_prefix(pick, "region ");
}

static void read_file(void *data, void *context) {
    ReadFile *read = data;
    ReadOptions own = *(const ReadOptions *)context;
    const ReadOptions *options = &own;
    if (picks_region(read->file->pick)) {
        own.leaves_out = is_not_picked;
        own.filter = read->file->pick;
    }
    // A region must be whole if text is placed by its rows, or if its run may get another level of region.
    if (own.extractors || read->input->parts->len > 1 || levels_get(read->input->levels, FACTOR_REGION))
        own.leaves_out = NULL;
    const LogFile *file = read->file;
    read->matches = options->extractors ? matches_new() : NULL;
    read->runs = import_file(file->path, options, read->matches, &read->error);
    if (!read->runs && read->error->code != FAULT_EMPTY_LOG && fault_is_no_log(read->error))
        read->text_log = text_log_read(file->path, options, read->matches, &read->has_findings);
    if (!read->runs)
        return;
    FOR_EACH (Run, run, read->runs)
        place_run(run, read->input);
    Run *first = read->runs->pdata[0];
    bool alone = read->input->parts->len == 1;
    g_autofree char *output = file->output || !alone ? g_strdup(file->output) : recorded_run_output(first);
    g_autoptr(GArray) printed = read->matches && output ? matches_new() : NULL;
    if (read->matches)
        matches_apply(read->matches, file->path, read->runs);
    if (printed && extract_from_file(options->extractors, output, options->encoding, printed, &read->error))
        matches_apply_beside(printed, output, read->runs);
    FOR_EACH (Run, run, read->runs) {
        recorded_run_complete(run);
        recorded_run_merge_output(run, alone && read->runs->len == 1 ? output : NULL, options);
    }
    if (file->pick && !read->error)
        keep_picked(read);
}

static bool has_counters(const ReadFile *read) {
    return read->runs && read->runs->len && run_has_counters(read->runs->pdata[0]);
}

// Beside totals, or beside several runs, a program's output holds their results and is no timeline.
static bool stands_beside_samples(const GPtrArray *files, guint index) {
    const ReadFile *text = files->pdata[index];
    guint first = index;
    while (first > 0 && ((ReadFile *)files->pdata[first - 1])->input == text->input)
        first--;
    for (guint i = first; i < files->len && ((ReadFile *)files->pdata[i])->input == text->input; i++) {
        const GPtrArray *runs = ((ReadFile *)files->pdata[i])->runs;
        if (runs && (runs->len != 1 || track_length(run_first_track(runs->pdata[0])) < 2))
            return false;
    }
    return true;
}

static void take_text_log(ReadFile *read) {
    g_clear_error(&read->error);
    read->runs = run_list_new();
    g_ptr_array_add(read->runs, g_steal_pointer(&read->text_log));
    place_run(read->runs->pdata[0], read->input);
    if (read->matches)
        matches_apply_beside(read->matches, read->file->path, read->runs);
}

// In a folder of repeated runs, a monitor's log or a table that lies beside them is no further run.
static void pass_over_bystanders(const GPtrArray *files) {
    g_autoptr(GHashTable) with_counters = g_hash_table_new(NULL, NULL);
    FOR_EACH (ReadFile, read, files)
        if (has_counters(read))
            g_hash_table_add(with_counters, GSIZE_TO_POINTER(read->input->argument));
    FOR_EACH (ReadFile, read, files) {
        if (!read->runs || read->error || has_counters(read) || !read->file->listed ||
            read->input->parts->len > 1 ||
            !g_hash_table_contains(with_counters, GSIZE_TO_POINTER(read->input->argument)))
            continue;
        g_clear_pointer(&read->runs, g_ptr_array_unref);
        read->is_bystander = true;
        g_set_error(&read->error, BWLENS_ERROR, FAULT_UNREAD,
                    "%s has no counters, unlike the other logs; --merge puts it on their clock",
                    read->file->path);
    }
}

static void choose_text_logs(const GPtrArray *files, bool together) {
    for (guint i = 0; i < files->len; i++) {
        ReadFile *read = files->pdata[i];
        if (!read->text_log)
            continue;
        bool is_side = read->input->parts->len > 1;
        // A tool's log that was refused has stamps too, and its fault must be told.
        bool is_plain = read->error->code == FAULT_NOT_A_LOG;
        bool is_named = !read->file->listed && !(is_side && read->matches);
        bool is_meant = read->has_findings || (is_plain && (together || is_named));
        if (is_meant && (!is_side || stands_beside_samples(files, i)))
            take_text_log(read);
    }
}

GPtrArray *read_files(const GPtrArray *inputs, const ReadOptions *options, bool together) {
    GPtrArray *files = g_ptr_array_new_with_free_func(read_file_free);
    FOR_EACH (Input, input, inputs)
        for (size_t part = 0; part < input->parts->len; part++)
            FOR_EACH (LogFile, file, (GPtrArray *)input->parts->pdata[part])
                g_ptr_array_add(files, g_memdup2(&(ReadFile){file, input, part}, sizeof(ReadFile)));
    parallel_each(files, read_file, options);
    choose_text_logs(files, together);
    if (!together)
        pass_over_bystanders(files);
    return files;
}

// The files of one side of the '+'.
typedef struct {
    GPtrArray *files, *runs; // both borrow
} Side;

static void side_clear(void *data) {
    g_ptr_array_unref(((Side *)data)->files);
    g_ptr_array_unref(((Side *)data)->runs);
}

static GArray *sides_of(const GPtrArray *files) {
    GArray *sides = g_array_new(false, false, sizeof(Side));
    g_array_set_clear_func(sides, side_clear);
    FOR_EACH (ReadFile, read, files) {
        if (read->part == sides->len)
            g_array_append_val(sides, ((Side){g_ptr_array_new(), g_ptr_array_new()}));
        g_ptr_array_add(g_array_index(sides, Side, read->part).files, read);
        if (read->runs)
            g_ptr_array_extend(g_array_index(sides, Side, read->part).runs, read->runs, NULL, NULL);
    }
    return sides;
}

// A folder may hold notes and figures beside its logs.
static bool check_files(const Side *side, bool is_text, Warnings *warnings, GError **error) {
    FOR_EACH (ReadFile, read, side->files) {
        if (read->error && (!fault_is_no_log(read->error) || !(is_text || read->file->listed))) {
            g_propagate_error(error, g_steal_pointer(&read->error));
            return false;
        }
        if (!read->error || is_text || read->file->beside_levels)
            continue;
        if (read->error->code == FAULT_UNREAD)
            warnings_add(warnings, WARN_SKIPPED_FILE, "a file is passed over: %s", read->error->message);
        else
            warnings_add(warnings, WARN_SKIPPED_FILE,
                         "%s is passed over: it is empty, an archive, or not a counter log",
                         read->file->path);
    }
    return true;
}

static bool add_text(const Side *text, const Side *logs, const char *argument, GError **error) {
    size_t count = text->files->len;
    if (count > 1 && count != logs->files->len && count != logs->runs->len)
        return FAIL(
            error, "%s: one side has %u runs and another %zu files of text; give both sides the same {names}",
            argument, logs->runs->len, count);
    for (size_t i = 0; i < count; i++) {
        const ReadFile *read = text->files->pdata[i];
        const GPtrArray *runs = logs->runs;
        bool by_file = count == logs->files->len;
        g_autoptr(GPtrArray) one = count > 1 && !by_file ? array_of(logs->runs->pdata[i]) : NULL;
        if (count > 1 && by_file)
            runs = ((ReadFile *)logs->files->pdata[i])->runs;
        else if (one)
            runs = one;
        if (runs)
            matches_apply_beside(read->matches, read->file->path, runs);
    }
    return true;
}

// "A+B" pairs the first run of A with the first of B, and so on.
static bool merge_sides(const GArray *sides, const GPtrArray *files, const char *argument, GPtrArray *runs,
                        GError **error) {
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t side = 0; side < sides->len; side++) {
        if (g_array_index(sides, Side, side).runs->len == 0)
            continue;
        GPtrArray *part = run_list_new();
        g_ptr_array_add(owned, part);
        FOR_EACH (ReadFile, read, files)
            if (read->part == side && read->runs)
                g_ptr_array_extend_and_steal(part, g_steal_pointer(&read->runs));
    }
    guint count = ((GPtrArray *)owned->pdata[0])->len;
    FOR_EACH (GPtrArray, part, owned)
        if (part->len != count)
            return FAIL(error, "%s: one side has %u runs and another %u; pick one with LOG#N, or use --merge",
                        argument, count, part->len);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GPtrArray) together = run_list_new();
        FOR_EACH (GPtrArray, part, owned)
            g_ptr_array_add(together, g_steal_pointer(&part->pdata[i]));
        Run *run = owned->len > 1 ? merge_runs(together, error) : g_ptr_array_steal_index(together, 0);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
    }
    return true;
}

bool assemble_runs(const GPtrArray *files, const char *argument, GPtrArray *runs, Warnings *warnings,
                   GError **error) {
    g_autoptr(GArray) sides = sides_of(files);
    const Side *logs = NULL;
    for (size_t i = sides->len; i-- > 0;)
        logs = g_array_index(sides, Side, i).runs->len ? &g_array_index(sides, Side, i) : logs;
    bool searched = ((ReadFile *)files->pdata[0])->matches != NULL, whole = logs != NULL;
    for (size_t i = 0; i < sides->len; i++) {
        const Side *side = &g_array_index(sides, Side, i);
        bool is_text = searched && side->runs->len == 0 && (logs || i > 0);
        if (!check_files(side, is_text, warnings, error) ||
            (is_text && logs && !add_text(side, logs, argument, error)))
            return false;
        whole &= is_text || side->runs->len > 0;
    }
    return !whole || merge_sides(sides, files, argument, runs, error);
}
