#include "stats/experiment/study.h"

#include "ingest/model/wall_clock.h"
#include "ingest/read/match_number.h"
#include "stats/experiment/consensus.h"
#include "stats/experiment/plan.h"
#include "stats/experiment/row.h"

#include <malloc.h>

// The analysis makes and frees many arrays as long as the log. glibc would hand each back to the kernel, and
// fault the next in anew. While logs are read, its default is better: a growing series moves without a copy.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

// What a wave leaves lies scattered among what it freed, which would else add up.
static void give_back_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

// A metric that was asked for, and why the first run could not give it.
typedef struct {
    const char *name;
    bool given;
    GError *reason;
} Requirement;

static void requirement_clear(void *data) {
    g_clear_error(&((Requirement *)data)->reason);
}

static GArray *requirements_of(const Query *query) {
    GArray *requirements = g_array_new(false, false, sizeof(Requirement));
    g_array_set_clear_func(requirements, requirement_clear);
    FOR_EACH (char, name, query->names)
        g_array_append_val(requirements, ((Requirement){name}));
    for (size_t i = 0; query->extra && i < query->extra->len; i++)
        g_array_append_val(requirements, ((Requirement){query->extra->pdata[i]}));
    return requirements;
}

static bool add_wave(Study *study, Loader *loader, GArray *requirements, GError **error) {
    const LoadOptions *load = &study->plan.load;
    gssize room = load->read.room ? *load->read.room : 0;
    g_autoptr(GPtrArray) runs = loader_next(loader, error);
    keep_freed_memory();
    if (study->plan.progress)
        study->plan.progress("analysing log", loader->next - 1, loader->inputs->inputs->len);
    g_autoptr(GPtrArray) tasks =
        runs ? tasks_run(&study->plan, runs, loader->filter, study->warnings, error) : NULL;
    if (!tasks)
        return false;
    FOR_EACH (Task, task, tasks) {
        for (size_t i = 0; i < requirements->len; i++) {
            Requirement *needed = &g_array_index(requirements, Requirement, i);
            needed->given = needed->given || analysis_require(task->analysis, needed->name,
                                                              needed->reason ? NULL : &needed->reason);
        }
        if (load->in_waves) {
            row_detach(task->row);
        } else {
            g_ptr_array_add(study->analyses, g_steal_pointer(&task->analysis));
            task->run = NULL;
        }
        g_ptr_array_add(study->results->rows, g_steal_pointer(&task->row));
    }
    if (load->in_waves && load->read.room)
        *load->read.room = room;
    results_group(study->results, loader_next_batch(loader));
    if (load->in_waves && loader_next_batch(loader) != SIZE_MAX)
        give_back_memory();
    return true;
}

static bool only_failures_are_left(const Study *study) {
    return study->results->rows->len == 0 && shortfall_of(study->results->losses).runs[LOSS_FAILED] > 0;
}

static bool check_any_rows(const Study *study, GError **error) {
    if (study->results->rows->len)
        return true;
    if (only_failures_are_left(study))
        return FAIL(error, "every run failed");
    FOR_EACH (Warning, warning, study->warnings)
        if (warning_is(warning, WARN_NO_MATCH) || warning_is(warning, WARN_SHORT_PHASE))
            return FAIL(error, "no run is left: %s", warning->text);
    return FAIL(error, "no run meets all the conditions of --where; leave one out");
}

static bool check_strictly(const Study *study, GError **error) {
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    FOR_EACH (Warning, warning, warnings) {
        if (!warning_is_strict(warning))
            continue;
        g_autofree char *message = warning_message(warning);
        return FAIL(error, "%s (an error under --strict)", message);
    }
    return true;
}

static void level_peak_clear(void *data) {
    g_free(((LevelPeak *)data)->level);
    peak_clear(&((LevelPeak *)data)->peak);
}

static bool read_peaks(Study *study, GError **error) {
    StudyPlan *plan = &study->plan;
    const char *common = NULL;
    size_t count = 0;
    for (char **text = plan->peaks; text && *text; text++) {
        const char *value = peak_after_level(*text);
        if (value == *text) {
            common = value;
            count++;
            continue;
        }
        LevelPeak own = {.peak.rate = NAN};
        if (!peak_read(value, &plan->load.read, &own.peak, study->files, error))
            return false;
        own.level = g_strndup(*text, (size_t)(value - *text) - 1);
        g_array_append_val(plan->query.level_peaks, own);
    }
    if (count > 1)
        warnings_add(study->warnings, WARN_DOUBTFUL_PEAK,
                     "--peak is given %zu times, and only the last, %s, is used; --peak LEVEL=PEAK gives "
                     "some runs their own, and --hline draws further lines",
                     count, common);
    return !common || peak_read(common, &plan->load.read, &plan->query.peak, study->files, error);
}

static bool fill(Study *study, GError **error) {
    StudyPlan *plan = &study->plan;
    g_autoptr(Filter) filter = filter_new(plan->where, error);
    if (!filter || !read_peaks(study, error))
        return false;
    if (filter_names(filter, FACTOR_PHASE) || selection_pools(&plan->load.selection, FACTOR_PHASE))
        plan->by_phase = true;
    plan->window.by_marks |= plan->by_phase;
    study->results->by_phase = plan->by_phase;
    g_autoptr(Loader) loader = loader_open(&plan->load, filter, study->warnings, error);
    if (!loader)
        return false;
    g_autoptr(GArray) requirements = requirements_of(&plan->query);
    while (loader_next_batch(loader) != SIZE_MAX)
        if (!add_wave(study, loader, requirements, error))
            return false;
    study->passed_over = loader->passed_over;
    loader_list_files(loader, study->files);
    g_ptr_array_unref(study->results->losses);
    study->results->losses = g_ptr_array_ref(loader->inputs->losses);
    if (!filter_check(filter, error) || !check_any_rows(study, error) ||
        !check_pooled(plan, study->results, error))
        return false;
    for (size_t i = 0; i < requirements->len; i++)
        if (!g_array_index(requirements, Requirement, i).given)
            return FAIL(error, "%s", g_array_index(requirements, Requirement, i).reason->message);
    losses_warn(study->results->losses, !plan->keeps_failed, study->warnings);
    results_finish(study->results, filter);
    check_level_peaks(study->results, filter, study->warnings);
    check_labels(plan, study->results, filter, study->warnings);
    if (plan->odd_runs != ODD_UNSOUGHT)
        check_comparable(study->results->rows, &plan->query, study->warnings);
    return !plan->strict || check_strictly(study, error);
}

static void free_with_run(void *data) {
    Run *run = ((Analysis *)data)->run;
    analysis_free(data);
    run_free(run);
}

Study *study_new(const StudyPlan *plan) {
    Study *study = g_new(Study, 1);
    *study = (Study){.plan = *plan,
                     .analyses = g_ptr_array_new_with_free_func(free_with_run),
                     .files = g_ptr_array_new_with_free_func(g_free),
                     .warnings = warnings_new()};
    study->plan.query.peak = (Peak){.rate = NAN};
    study->plan.query.level_peaks = g_array_new(false, false, sizeof(LevelPeak));
    g_array_set_clear_func(study->plan.query.level_peaks, level_peak_clear);
    study->results = results_new(&study->plan.query, &study->plan.load.selection, plan->odd_runs);
    return study;
}

// As where one run prints "latency: 901 ms", and another "latency: 1.21 s".
static bool units_differ(const GPtrArray *rows) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    FOR_EACH (Row, row, rows) {
        FOR_EACH (Measure, measure, row->measures) {
            if (!measure->is_value)
                continue;
            const Row *first = g_hash_table_lookup(firsts, measure->name);
            if (!first)
                g_hash_table_insert(firsts, (char *)measure->name, row);
            else if (scale_left_out(first->facts, measure->name) != scale_left_out(row->facts, measure->name))
                return true;
        }
    }
    return false;
}

Study *study_open(const StudyPlan *plan, GError **error) {
    if (!*plan->load.selection.arguments)
        return FAIL_NULL(error, "no log is given; 'bwlens --help' has examples");
    gssize room = plan->load.read.room ? *plan->load.read.room : 0;
    g_autoptr(Study) study = study_new(plan);
    g_autoptr(GError) failure = NULL;
    fill(study, &failure);
    // These show only once all is read, and are rare enough to read it all again.
    StudyPlan amended = *plan;
    amended.keeps_failed |= only_failures_are_left(study);
    amended.takes_units |= !failure && units_differ(study->results->rows);
    // A metric that no run gives may be in a monitor's log that lies beside them.
    amended.load.merge |= failure && study->passed_over;
    if (amended.load.merge != plan->load.merge || amended.keeps_failed != plan->keeps_failed ||
        amended.takes_units != plan->takes_units) {
        g_clear_pointer(&study, study_free);
        if (plan->load.read.room)
            *plan->load.read.room = room;
        return study_open(&amended, error);
    }
    if (!failure)
        return g_steal_pointer(&study);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

void study_free(Study *study) {
    g_clear_pointer(&study->post_mortem, post_mortem_free);
    if (study->summaries)
        g_ptr_array_unref(study->summaries);
    results_free(study->results);
    g_ptr_array_unref(study->analyses);
    g_ptr_array_unref(study->files);
    g_ptr_array_unref(study->warnings);
    peak_clear(&study->plan.query.peak);
    g_array_unref(study->plan.query.level_peaks);
    g_free(study);
}

GPtrArray *study_summaries(Study *study) {
    const Window *window = &study->plan.window;
    if (study->summaries)
        return study->summaries;
    study->summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_free);
    FOR_EACH (Analysis, analysis, study->analyses) {
        if (study->plan.progress)
            study->plan.progress("summing up run", study->summaries->len, study->analyses->len);
        g_ptr_array_add(study->summaries,
                        summary_new(analysis, window->steady || window->from || window->to || window->trim ||
                                                  window->by_marks));
    }
    return study->summaries;
}

const PostMortem *study_post_mortem(Study *study, GError **error) {
    const Window *window = &study->plan.window;
    if (study->post_mortem)
        return study->post_mortem;
    g_autoptr(PostMortem) post_mortem = post_mortem_new();
    bool has_windows = window->named && window->named->len;
    FOR_EACH (Analysis, analysis, study->analyses) {
        g_autoptr(GArray) spans = has_windows ? window_spans(analysis->run, window, error) : NULL;
        if (has_windows && !spans)
            return NULL;
        post_mortem_add(post_mortem, analysis, spans);
    }
    post_mortem_finish(post_mortem);
    if (post_mortem->searched == 0)
        return FAIL_NULL(
            error,
            "%s has the 8 samples that it takes to tell what is usual; collect more of them, as with "
            "perf stat -I 1000 or sar 1",
            study->plan.query.names->len ? "no --metric" : "no series");
    if (has_windows && post_mortem->incidents->len == 0) {
        const Run *run = ((Analysis *)study->analyses->pdata[0])->run;
        return FAIL_NULL(error, "no --window lies within the logs, which span %s; check its times and --tz",
                         run_span(run, run_begin(run), run_end(run)).text);
    }
    return study->post_mortem = g_steal_pointer(&post_mortem);
}

Summary *study_typical_summary(Study *study, const Cell *cell) {
    guint index = 0;
    g_ptr_array_find(study->analyses, typical_row(cell)->analysis, &index);
    return study_summaries(study)->pdata[index];
}

Cell *study_only_cell(const Study *study, GError **error) {
    if (!results_differ_only_in(study->results, NULL, "use 'bwlens table' with --rows", error))
        return NULL;
    return study->results->cells->pdata[0];
}

Warnings *study_warnings(const Study *study, const Warnings *own) {
    Warnings *warnings = warnings_new();
    warnings_copy(warnings, study->warnings);
    // The name of the only recording would hide those of its logs.
    if (!own && study->plan.load.one_recording && study->results->rows->len == 1)
        own = ((Row *)study->results->rows->pdata[0])->warnings;
    if (own)
        warnings_copy(warnings, own);
    else
        FOR_EACH (Row, row, study->results->rows)
            warnings_gather(warnings, row->warnings, row->name);
    return warnings;
}
