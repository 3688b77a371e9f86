#include "cli/commands/study.h"

#include "cli/present/progress.h"
#include "ingest/arguments.h"
#include "ingest/base/text.h"
#include "stats/experiment/comparability.h"
#include "stats/math/spread.h"
#include "stats/run/checks.h"

#include <malloc.h>
#include <stdio.h>

// The p95 of a run that saturates the machine; of the best one, if the file holds several.
static bool peak_from_counters(const Options *options, const char *log, Peak *peak, GError **error) {
    LoadOptions plain = {.read = options->load.read};
    g_autoptr(Loaded) loaded = load((char *[]){(char *)log, NULL}, true, &plain, error);
    if (!loaded)
        return false;
    const Run *best = NULL;
    *peak = (Peak){.rate = 0};
    FOR_EACH (Run, run, ((Group *)loaded->groups->pdata[0])->runs) {
        g_autoptr(Resolver) resolver = resolver_new(run, options->catalog, NAN);
        g_autoptr(Metric) bandwidth = metric_new(resolver, "bandwidth", NULL, NULL);
        double p95 = bandwidth ? spread_of(&bandwidth->curve).p95 : NAN;
        if (p95 > peak->rate)
            best = run;
        peak->rate = fmax(peak->rate, p95);
    }
    if (!best)
        return FAIL(
            error,
            "%s: this log has no bandwidth, so it gives no peak; use a STREAM or MLC report, or a number",
            log);
    *peak = (Peak){peak->rate, false, g_strdup_printf("the p95 of %s", best->name), g_strdup("measured"),
                   warnings_new()};
    warnings_gather(peak->warnings, best->warnings, best->name);
    return true;
}

static bool read_peak(Options *options, GError **error) {
    const char *text = options->flags.peak;
    Peak *peak = &options->query.peak;
    bool is_file = text && g_file_test(text, G_FILE_TEST_IS_REGULAR);
    if (!text || peak->source || (!is_file && peak_from_text(text, peak)))
        return true;
    g_autoptr(GError) failure = NULL;
    if (is_file && peak_from_benchmark(text, options->flags.encoding, peak, &failure))
        return true;
    if (failure && failure->code != FAULT_NOT_A_LOG)
        return FAIL(error, "%s", failure->message);
    g_autofree char *pick = NULL;
    bool listed;
    g_autoptr(GPtrArray) files = argument_files(text, &pick, &listed, NULL);
    if (!files)
        return FAIL(error,
                    "--peak %s is no file, rate or memory type; write it like 76.8GB/s or DDR4-3200x8 (type, "
                    "MT/s and channels)",
                    text);
    g_ptr_array_extend_and_steal(options->peak_files, g_steal_pointer(&files));
    return peak_from_counters(options, text, peak, error);
}

// The analysis makes and frees many arrays as long as the log. glibc would hand each back to the kernel, and
// fault the next in anew. While logs are read, its default is better: a growing series moves without a copy.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

static bool analyse(Study *study, GError **error) {
    Options *options = study->options;
    keep_freed_memory();
    size_t count = 0;
    FOR_EACH (Group, group, study->loaded->groups)
        count += group->runs->len;
    FOR_EACH (Group, group, study->loaded->groups) {
        GPtrArray *members = g_ptr_array_new();
        g_ptr_array_add(study->members, members);
        FOR_EACH (Run, run, group->runs) {
            progress_stage("analysing run", study->analyses->len, count);
            if (!prepare_run(run, &options->query, &options->window, error))
                return false;
            Analysis *analysis = analysis_new(run, &options->query);
            check_run(analysis);
            g_ptr_array_add(study->analyses, analysis);
            g_ptr_array_add(members, analysis);
        }
    }
    FOR_EACH (char, name, options->query.names) {
        if (!analyses_require(study->analyses, name, error))
            return false;
        FOR_EACH (Analysis, analysis, study->analyses)
            if (!analysis_metric(analysis, name))
                warnings_add(analysis->warnings, WARN_MISSING_METRIC, "this run does not give %s", name);
    }
    return true;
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

Study *study_open(Options *options, char **arguments, bool pooled, GError **error) {
    if (!*arguments)
        return FAIL_NULL(error, "no log is given; 'bwlens --help' has examples");
    progress_advance(0);
    Loaded *loaded = read_peak(options, error) ? load(arguments, pooled, &options->load, error) : NULL;
    if (!loaded)
        return NULL;
    g_autoptr(Study) study = g_new(Study, 1);
    *study = (Study){options,
                     loaded,
                     g_ptr_array_new_with_free_func((GDestroyNotify)analysis_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     NULL,
                     NULL};
    return analyse(study, error) && (!options->flags.strict || check_strictly(study, error))
               ? g_steal_pointer(&study)
               : NULL;
}

Study *study_open_sweep(Options *options, char **arguments, GError **error) {
    if (!arguments[0] || arguments[1] || !strstr(arguments[0], "{N}"))
        return study_open(options, arguments, false, error);
    g_auto(GStrv) groups = argument_expand_sweep(arguments[0], error);
    return groups ? study_open(options, groups, false, error) : NULL;
}

void study_free(Study *study) {
    if (study->repeats)
        g_ptr_array_unref(study->repeats);
    if (study->summaries)
        g_ptr_array_unref(study->summaries);
    g_ptr_array_unref(study->members);
    g_ptr_array_unref(study->analyses);
    loaded_free(study->loaded);
    g_free(study);
}

GPtrArray *study_summaries(Study *study) {
    const Window *window = &study->options->window;
    if (study->summaries)
        return study->summaries;
    study->summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_free);
    FOR_EACH (Analysis, analysis, study->analyses) {
        progress_stage("summing up run", study->summaries->len, study->analyses->len);
        g_ptr_array_add(study->summaries,
                        summary_new(analysis, window->steady || window->from || window->to));
    }
    return study->summaries;
}

GPtrArray *study_repeats(Study *study) {
    if (study->repeats)
        return study->repeats;
    study->repeats = g_ptr_array_new_with_free_func((GDestroyNotify)repeats_free);
    check_comparable(study->analyses, study->loaded->warnings);
    const char *lead = repeats_common_lead(study->analyses);
    for (size_t i = 0; i < study->members->len; i++) {
        const Group *group = study->loaded->groups->pdata[i];
        progress_stage("comparing the runs of group", i, study->members->len);
        g_ptr_array_add(study->repeats, repeats_new(group->name, study->members->pdata[i], lead,
                                                    study->options->flags.drop_odd));
    }
    return study->repeats;
}

Warnings *study_warnings(const Study *study, const Warnings *own) {
    Warnings *warnings = warnings_new();
    warnings_copy(warnings, study->loaded->warnings);
    if (own)
        warnings_copy(warnings, own);
    else
        FOR_EACH (Analysis, analysis, study->analyses)
            warnings_gather(warnings, analysis->warnings, analysis->run->name);
    return warnings;
}

void warnings_print(const Warnings *warnings) {
    progress_clear();
    fflush(stdout);
    FOR_EACH (Warning, warning, warnings) {
        g_autofree char *message = warning_message(warning);
        fprintf(stderr, "warning: %s\n", message);
    }
}
