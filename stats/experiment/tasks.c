#include "stats/experiment/plan.h"

#include "ingest/base/parallel.h"
#include "ingest/model/loss.h"
#include "ingest/model/splice.h"
#include "ingest/read/match_number.h"
#include "stats/verdict/physics.h"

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

static bool do_tasks(const GPtrArray *tasks, GFunc step, const StudyPlan *plan, GError **error) {
    parallel_each(tasks, step, plan);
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
    if (plan->takes_units)
        values_take_units(task->run);
    if (!prepare_run(task->run, &plan->query, &plan->window, &task->error) || !plan->by_phase)
        return;
    if (levels_get(task->run->levels, FACTOR_PHASE)) {
        if (task->run->marks->len > 1)
            warnings_add(task->run->warnings, WARN_UNUSED_FLAG,
                         "the run is not split by its marks, since it has a factor called phase already; "
                         "rename that factor");
        return;
    }
    if (plan->window.named && plan->window.named->len) {
        task->phases = split_by_windows(task->run, &plan->window, &task->error);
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
static GPtrArray *choose_parts(const StudyPlan *plan, GPtrArray *runs, Filter *filter, Warnings *warnings,
                               GError **error) {
    g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func(task_free);
    for (size_t i = 0; i < runs->len; i++)
        if (plan->keeps_failed || !run_failure(runs->pdata[i]))
            add_task(wholes, &runs->pdata[i]);
    if (!do_tasks(wholes, split, plan, error))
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
            warnings_gather(warnings, task->run->warnings, task->run->name);
        if (task->run && task->phases && task->phases->len == 0)
            warnings_add(warnings, WARN_NO_MATCH, "%s has no marked phase, and is left out", task->run->name);
    }
    return parts;
}

GPtrArray *tasks_run(const StudyPlan *plan, GPtrArray *runs, Filter *filter, Warnings *warnings,
                     GError **error) {
    g_autoptr(GPtrArray) tasks = choose_parts(plan, runs, filter, warnings, error);
    return tasks && do_tasks(tasks, analyse, plan, error) ? g_steal_pointer(&tasks) : NULL;
}
