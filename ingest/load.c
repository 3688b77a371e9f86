#include "ingest/load.h"

#include "ingest/arguments.h"
#include "ingest/base/text.h"
#include "ingest/formats/file.h"
#include "ingest/model/merge.h"
#include "ingest/model/names.h"

// Each thread reserves address space of its own, which a ulimit counts.
#define MOST_THREADS 8

// One file to read, and where its runs go.
typedef struct {
    char *path;
    char *pick; // the number or label of the runs to keep, or NULL for all
    bool listed;
    size_t argument, part;
    GPtrArray *runs;
    GError *error;
} Job;

static void job_free(void *data) {
    Job *job = data;
    if (job->runs)
        g_ptr_array_unref(job->runs);
    g_clear_error(&job->error);
    g_free(job->path);
    g_free(job->pick);
    g_free(job);
}

static void group_free(void *data) {
    Group *group = data;
    g_ptr_array_unref(group->runs);
    g_free(group->name);
    g_free(group);
}

void loaded_free(Loaded *loaded) {
    g_ptr_array_unref(loaded->groups);
    g_ptr_array_unref(loaded->files);
    g_ptr_array_unref(loaded->warnings);
    g_free(loaded);
}

static bool plan_jobs(const char *log, size_t argument, GPtrArray *jobs, GError **error) {
    g_auto(GStrv) parts = argument_split_parts(log);
    for (size_t part = 0; parts[part]; part++) {
        Job model = {.argument = argument, .part = part};
        g_autofree char *pick = NULL;
        g_autoptr(GPtrArray) files = argument_files(parts[part], &pick, &model.listed, error);
        if (!files)
            return false;
        FOR_EACH (char, path, files) {
            model.path = g_strdup(path);
            model.pick = g_strdup(pick);
            g_ptr_array_add(jobs, g_memdup2(&model, sizeof model));
        }
    }
    return true;
}

static bool is_picked(const Run *run, const char *pick) {
    g_autofree char *region = g_strconcat("region ", pick, ",", NULL);
    return g_str_equal(phrase("%zu", MAX(run->number, 1)).text, pick) ||
           (run->label && !g_ascii_isdigit(*pick) &&
            (g_str_equal(run->label, pick) || g_str_has_prefix(run->label, region)));
}

static void run_job(void *data, void *options) {
    Job *job = data;
    job->runs = import_file(job->path, options, &job->error);
    if (!job->runs || !job->pick)
        return;
    g_autoptr(GPtrArray) all = job->runs;
    job->runs = run_list_new();
    for (size_t i = 0; i < all->len; i++)
        if (is_picked(all->pdata[i], job->pick))
            g_ptr_array_add(job->runs, g_steal_pointer(&all->pdata[i]));
    if (job->runs->len == 0)
        (void)FAIL(&job->error,
                   "%s: there is no run #%s; the file holds %u, and '#' takes one's number, label or region",
                   job->path, job->pick, all->len);
}

static void run_jobs(const GPtrArray *jobs, const ReadOptions *options) {
    int threads = (int)MIN(MIN(g_get_num_processors(), MOST_THREADS), jobs->len);
    GThreadPool *pool = threads > 1 ? g_thread_pool_new(run_job, (void *)options, threads, true, NULL) : NULL;
    FOR_EACH (Job, job, jobs) {
        if (pool)
            g_thread_pool_push(pool, job, NULL);
        else
            run_job(job, (void *)options);
    }
    if (pool)
        g_thread_pool_free(pool, false, true);
}

// A folder may hold notes and figures beside its logs.
static bool check_jobs(const GPtrArray *jobs, Loaded *loaded, GPtrArray *all_runs, GError **error) {
    FOR_EACH (Job, job, jobs) {
        if (job->error && !(job->listed && job->error->code == FAULT_NOT_A_LOG)) {
            g_propagate_error(error, g_steal_pointer(&job->error));
            return false;
        }
        if (job->error) {
            warnings_add(loaded->warnings, WARN_SKIPPED_FILE,
                         "%s is passed over: it is empty, or not a counter log", job->path);
            continue;
        }
        g_ptr_array_add(loaded->files, g_strdup(job->path));
        g_ptr_array_extend(all_runs, job->runs, NULL, NULL);
    }
    return true;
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
        if (name ? !is_named(run, name) : run->zone && runs->len > 1)
            continue;
        run_set_start(run, stamp_to_utc(stamp, zone, NULL), own ? own : zone);
        FOR_EACH (Track, track, run->tracks)
            track->start_slack = 0;
        used = true;
    }
    return used || FAIL(error, "--start %s: %s; write --start LOG=TIME with one of the logs", option,
                        name ? "no log has that name" : "every log has a clock of its own");
}

// "A+B" pairs the first run of A with the first of B, and so on.
static bool join_parts(const GPtrArray *parts, const char *argument, GPtrArray *into, GError **error) {
    GPtrArray *first = parts->pdata[0];
    FOR_EACH (GPtrArray, part, parts) {
        if (part->len == 0)
            return FAIL(error, "%s: no counter log is among these files; check the path", argument);
        if (part->len != first->len)
            return FAIL(error, "%s: one side has %u runs and another %u; pick one with LOG#N, or use --merge",
                        argument, first->len, part->len);
    }
    for (size_t i = 0; i < first->len; i++) {
        g_autoptr(GPtrArray) together = run_list_new();
        FOR_EACH (GPtrArray, part, parts)
            g_ptr_array_add(together, g_steal_pointer(&part->pdata[i]));
        Run *run = parts->len > 1 ? merge_runs(together, error) : g_ptr_array_steal_index(together, 0);
        if (!run)
            return false;
        g_ptr_array_add(into, run);
    }
    return true;
}

// Takes the runs of the jobs from `*next` that belong to this argument.
static bool gather(const GPtrArray *jobs, size_t *next, size_t argument, const char *text, GPtrArray *into,
                   GError **error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (; *next < jobs->len && ((Job *)jobs->pdata[*next])->argument == argument; (*next)++) {
        Job *job = jobs->pdata[*next];
        if (job->part == parts->len)
            g_ptr_array_add(parts, run_list_new());
        if (job->runs)
            g_ptr_array_extend_and_steal(parts->pdata[job->part], g_steal_pointer(&job->runs));
    }
    return join_parts(parts, text, into, error);
}

// The same numbers twice would pass for two runs that agree perfectly.
static void warn_of_copies(const Group *group, Warnings *warnings) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Run, run, group->runs) {
        const Track *track = run_first_track(run);
        GString *print = g_string_new("");
        g_string_printf(print, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %zu", run->start, run_end(run),
                        track_length(track));
        for (size_t i = 0; i < MIN(track->events->len, 64); i++) {
            const Event *event = track->events->pdata[i];
            for (size_t at = 0; event->series->len && at < 8; at++)
                g_string_append_printf(print, " %a",
                                       series_at(event->series->pdata[0], at * track_length(track) / 8));
        }
        const char *twin = g_hash_table_lookup(seen, print->str);
        if (twin)
            warnings_add(warnings, WARN_REPEATED_RUN,
                         "%s has the same times and values as %s, as if one log were given twice", run->name,
                         twin);
        g_hash_table_insert(seen, g_string_free(print, false), run->name);
    }
}

static bool finish_groups(Loaded *loaded, const LoadOptions *options, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (Group, group, loaded->groups) {
        names_assign(group->runs);
        if (options->merge && !merge_overlapping(group->runs, loaded->warnings, error))
            return false;
        g_ptr_array_extend(runs, group->runs, NULL, NULL);
        if (!group->labelled)
            g_ptr_array_add(paths, group->name);
    }
    names_assign(runs);
    g_autoptr(GPtrArray) names = names_shorten(paths);
    size_t next = 0;
    FOR_EACH (Group, group, loaded->groups) {
        g_autofree char *given = group->name;
        group->name = text_printable(group->labelled ? given : names->pdata[next++]);
        if (!options->merge)
            merge_hint(group->runs, loaded->warnings);
        warn_of_copies(group, loaded->warnings);
    }
    return true;
}

Loaded *load(char **arguments, bool pooled, const LoadOptions *options, GError **error) {
    g_autoptr(Loaded) loaded = g_new(Loaded, 1);
    *loaded = (Loaded){g_ptr_array_new_with_free_func(group_free), g_ptr_array_new_with_free_func(g_free),
                       warnings_new()};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; arguments[i]; i++) {
        char *label = NULL;
        const char *log = argument_split_label(arguments[i], &label);
        g_ptr_array_add(labels, label);
        if (!plan_jobs(log, i, jobs, error))
            return NULL;
        if (pooled && i > 0)
            continue;
        Group group = {g_strdup(label ? label : log), label != NULL, run_list_new()};
        g_ptr_array_add(loaded->groups, g_memdup2(&group, sizeof group));
    }
    run_jobs(jobs, &options->read);
    g_autoptr(GPtrArray) all_runs = g_ptr_array_new();
    if (!check_jobs(jobs, loaded, all_runs, error))
        return NULL;
    names_assign(all_runs);
    for (char **start = options->starts; start && *start; start++)
        if (!apply_start(*start, all_runs, options->read.zone, error))
            return NULL;
    for (size_t i = 0, next = 0; arguments[i]; i++) {
        GPtrArray *runs = ((Group *)loaded->groups->pdata[pooled ? 0 : i])->runs;
        size_t before = runs->len;
        if (!gather(jobs, &next, i, arguments[i], runs, error))
            return NULL;
        if (!labels->pdata[i] || runs->len != before + 1)
            continue;
        Run *only = runs->pdata[before];
        g_free(only->label);
        only->label = text_printable(labels->pdata[i]);
    }
    return finish_groups(loaded, options, error) ? g_steal_pointer(&loaded) : NULL;
}
