#include "stats/experiment/study.h"

#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "ingest/model/splice.h"
#include "stats/experiment/comparability.h"
#include "stats/experiment/consensus.h"
#include "stats/experiment/failures.h"
#include "stats/experiment/peak_source.h"
#include "stats/run/checks.h"

#include <malloc.h>

// The analysis makes and frees many arrays as long as the log. glibc would hand each back to the kernel, and
// fault the next in anew. While logs are read, its default is better: a growing series moves without a copy.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

// A run on its way to a row. Each step is done for many at once, on all cores.
typedef struct {
    Run *run;
    GPtrArray *phases; // NULL unless it is split
    Analysis *analysis;
    Row *row;
    GError *error;
} Task;

static void task_free(void *data) {
    Task *task = data;
    if (task->row)
        row_free(task->row);
    if (task->analysis)
        analysis_free(task->analysis);
    if (task->phases)
        g_ptr_array_unref(task->phases);
    run_free(task->run);
    g_clear_error(&task->error);
    g_free(task);
}

static void add_task(GPtrArray *tasks, void **run) {
    g_ptr_array_add(tasks, g_memdup2(&(Task){.run = g_steal_pointer(run)}, sizeof(Task)));
}

static bool do_tasks(const GPtrArray *tasks, GFunc step, const Study *study, GError **error) {
    parallel_each(tasks, step, &study->plan);
    FOR_EACH (Task, task, tasks) {
        if (!task->error)
            continue;
        g_propagate_error(error, g_steal_pointer(&task->error));
        return false;
    }
    return true;
}

static void split(void *data, void *context) {
    const StudyPlan *plan = context;
    Task *task = data;
    if (!prepare_run(task->run, &plan->query, &plan->window, &task->error) || !plan->by_phase)
        return;
    if (levels_get(task->run->levels, FACTOR_PHASE)) {
        if (task->run->marks->len > 1)
            warnings_add(
                task->run->warnings, WARN_UNUSED_FLAG,
                "the run is not split by its marks, since it has a factor called phase already; rename that");
        return;
    }
    task->phases = run_split_phases(task->run);
    FOR_EACH (Run, phase, task->phases)
        phase->cropped |= plan->window.trim > 0;
}

static void analyse(void *data, void *context) {
    const StudyPlan *plan = context;
    Task *task = data;
    if (!prepare_part(task->run, &plan->query, &plan->window, &task->error))
        return;
    task->analysis = analysis_new(task->run, &plan->query);
    check_run(task->analysis);
    FOR_EACH (char, name, plan->query.names)
        if (!analysis_metric(task->analysis, name))
            warnings_add(task->analysis->warnings, WARN_MISSING_METRIC, "this run does not give %s", name);
    task->row = row_new(task->analysis);
    if (plan->query.verdicts != VERDICTS_NONE && plan->odd_runs != ODD_UNSOUGHT)
        row_judge(task->row);
}

// The runs, or their phases, that --where keeps. Empties `runs`.
static GPtrArray *choose_parts(Study *study, GPtrArray *runs, Filter *filter, GError **error) {
    g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func(task_free);
    for (size_t i = 0; i < runs->len; i++)
        add_task(wholes, &runs->pdata[i]);
    if (!do_tasks(wholes, split, study, error))
        return NULL;
    GPtrArray *parts = g_ptr_array_new_with_free_func(task_free);
    FOR_EACH (Task, task, wholes) {
        if (!task->phases && filter_admits(filter, task->run->levels, true))
            add_task(parts, (void **)&task->run);
        for (size_t i = 0; task->phases && i < task->phases->len; i++)
            if (filter_admits(filter, ((Run *)task->phases->pdata[i])->levels, true))
                add_task(parts, &task->phases->pdata[i]);
        // Why a run is left out is worth knowing only if it has no level to be left out by.
        if (task->run &&
            (task->phases ? task->phases->len == 0 : filter_admits(filter, task->run->levels, false)))
            warnings_gather(study->warnings, task->run->warnings, task->run->name);
        if (task->run && task->phases && task->phases->len == 0)
            warnings_add(study->warnings, WARN_NO_MATCH, "%s has no marked phase, and is left out",
                         task->run->name);
    }
    return parts;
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
    g_autoptr(GPtrArray) tasks = runs ? choose_parts(study, runs, loader->filter, error) : NULL;
    if (study->plan.progress)
        study->plan.progress("analysing log", loader->next - 1, loader->inputs->inputs->len);
    if (!tasks || !do_tasks(tasks, analyse, study, error))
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
    return true;
}

static bool check_any_rows(const Study *study, GError **error) {
    if (study->results->rows->len)
        return true;
    FOR_EACH (Warning, warning, study->warnings)
        if (warning_is(warning, WARN_NO_MATCH) || warning_is(warning, WARN_SHORT_PHASE))
            return FAIL(error, "no run is left: %s", warning->text);
    return FAIL(error, "no run meets all the conditions of --where; leave one out");
}

static bool check_pooled(const Study *study, GError **error) {
    g_autoptr(Levels) all = levels_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Row, row, study->results->rows)
        levels_fill(all, row->levels);
    FOR_EACH (FactorLevel, entry, all)
        g_ptr_array_add(names, entry->factor);
    for (char **name = study->plan.load.selection.pooled; name && *name; name++)
        if (!levels_get(all, *name))
            return refuse_factor("--pool", *name, names, error);
    return true;
}

static bool names_something(const Results *results, const char *text) {
    FOR_EACH (Row, row, results->rows) {
        FOR_EACH (FactorLevel, entry, row->levels)
            if (g_str_equal(entry->factor, text) || g_str_equal(entry->level, text))
                return true;
        if (row_measure(row, text) || g_str_equal(row->name, text))
            return true;
    }
    return catalog_find(results->query->catalog, text) != NULL;
}

// The levels in the text of a file that --where keeps closed are unknown.
static bool may_hide_levels(const StudyPlan *plan) {
    const GPtrArray *extractors = plan->where ? plan->load.read.extractors : NULL;
    for (size_t i = 0; extractors && i < extractors->len; i++)
        if (((Extractor *)extractors->pdata[i])->kind == EXTRACT_FACTOR)
            return true;
    return false;
}

// A recipe's labels may be for levels that --where leaves out.
static void check_labels(Study *study, const Filter *filter) {
    GHashTable *labels = study->plan.query.labels;
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_autofree void **texts = labels ? g_hash_table_get_keys_as_array(labels, NULL) : NULL;
    for (void **text = texts; text && *text; text++)
        if (!names_something(study->results, *text) && !filter_has_seen(filter, *text))
            g_ptr_array_add(unused, *text);
    text_sort_naturally(unused);
    g_autofree char *list = text_join_briefly(unused);
    if (unused->len && !may_hide_levels(&study->plan))
        warnings_add(study->warnings, WARN_UNUSED_LABEL,
                     "--label: no level, factor or metric is called %s; 'bwlens table' lists them", list);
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

static bool fill(Study *study, GError **error) {
    StudyPlan *plan = &study->plan;
    g_autoptr(Filter) filter = filter_new(plan->where, error);
    if (!filter ||
        (plan->peak && !peak_read(plan->peak, &plan->load.read, &plan->query.peak, study->files, error)))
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
    loader_list_files(loader, study->files);
    if (!filter_check(filter, error) || !check_any_rows(study, error) || !check_pooled(study, error))
        return false;
    for (size_t i = 0; i < requirements->len; i++)
        if (!g_array_index(requirements, Requirement, i).given)
            return FAIL(error, "%s", g_array_index(requirements, Requirement, i).reason->message);
    failures_note(study->results->rows, study->warnings);
    results_finish(study->results, filter);
    check_labels(study, filter);
    if (plan->odd_runs != ODD_UNSOUGHT)
        check_comparable(study->results->rows, study->warnings);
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
    study->results = results_new(&study->plan.query, &study->plan.load.selection, plan->odd_runs);
    return study;
}

Study *study_open(const StudyPlan *plan, GError **error) {
    if (!*plan->load.selection.arguments)
        return FAIL_NULL(error, "no log is given; 'bwlens --help' has examples");
    g_autoptr(Study) study = study_new(plan);
    return fill(study, error) ? g_steal_pointer(&study) : NULL;
}

void study_free(Study *study) {
    if (study->summaries)
        g_ptr_array_unref(study->summaries);
    results_free(study->results);
    g_ptr_array_unref(study->analyses);
    g_ptr_array_unref(study->files);
    g_ptr_array_unref(study->warnings);
    peak_clear(&study->plan.query.peak);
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

Summary *study_typical_summary(Study *study, const Cell *cell) {
    guint index = 0;
    g_ptr_array_find(study->analyses, typical_row(cell)->analysis, &index);
    return study_summaries(study)->pdata[index];
}

Cell *study_only_cell(const Study *study, GError **error) {
    return results_check_apart(study->results, &(GPtrArray){0}, "use 'bwlens table' with --rows", error)
               ? study->results->cells->pdata[0]
               : NULL;
}

Warnings *study_warnings(const Study *study, const Warnings *own) {
    Warnings *warnings = warnings_new();
    warnings_copy(warnings, study->warnings);
    if (own)
        warnings_copy(warnings, own);
    else
        FOR_EACH (Row, row, study->results->rows)
            warnings_gather(warnings, row->warnings, row->name);
    return warnings;
}
