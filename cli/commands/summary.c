#include "cli/present/summary.h"
#include "cli/commands/commands.h"
#include "cli/present/run_rows.h"
#include "cli/present/summary_json.h"
#include "cli/present/verdict.h"
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "stats/math/spread.h"

// In a paper or an issue, many runs are one table.
static Document *as_one_table(const Options *options, const Document *each, Study *study) {
    g_autoptr(Document) overview = document_new();
    if (!options->flags.table && lay_out_overview(overview, study_summaries(study), study->results, false)) {
        if (options->flags.events)
            g_ptr_array_extend_and_steal(overview, document_of_joined_tables(each, "events"));
        return g_steal_pointer(&overview);
    }
    return document_of_joined_tables(each, options->flags.table ? options->flags.table : "metrics");
}

static bool are_agreeing_repeats(const Summary *one, const Summary *other) {
    const Run *run = one->analysis->run, *next = other->analysis->run;
    g_autofree char *levels = levels_key(run->levels);
    g_autofree char *next_levels = levels_key(next->levels);
    const Verdict *verdict = &one->conclusion.verdict, *next_verdict = &other->conclusion.verdict;
    return g_str_equal(levels, next_levels) && g_strcmp0(run->command, next->command) == 0 &&
           g_str_equal(run_first_track(run)->format, run_first_track(next)->format) &&
           verdicts_agree(verdict, next_verdict) &&
           g_str_equal(verdict_basis(verdict), verdict_basis(next_verdict));
}

static int compare_leads(const void *a, const void *b) {
    const Metric *left = (*(Summary *const *)a)->analysis->primary,
                 *right = (*(Summary *const *)b)->analysis->primary;
    double one = left ? metric_value(left) : 0, other = right ? metric_value(right) : 0;
    return (one > other) - (one < other);
}

// The median one, by the leading metric.
static const Summary *typical_of(const GPtrArray *summaries) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)summaries, NULL, NULL);
    g_ptr_array_sort(sorted, compare_leads);
    return sorted->pdata[(sorted->len - 1) / 2];
}

static void lay_out_heading(Document *document, const char *opening, const Summary *summary) {
    const Run *run = summary->analysis->run;
    if (run->label)
        document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s%s (%s)", opening, run->name, run->label);
    else
        document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s%s", opening, run->name);
    lay_out_run_facts(document, summary);
}

// Runs that agree share one verdict. Unless their tables are asked for, one run's stand for all.
static void lay_out_repeats(Document *document, const GPtrArray *summaries, const Options *options,
                            const Results *results) {
    const Flags *flags = &options->flags;
    const Summary *typical = typical_of(summaries);
    if (summaries->len == 1) {
        lay_out_heading(document, "", typical);
        lay_out_verdict(document, typical, 1);
        lay_out_summary(document, typical, flags->events, false);
        return;
    }
    const Summary *first = summaries->pdata[0], *last = summaries->pdata[summaries->len - 1];
    document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s %s %s", first->analysis->run->name,
                 summaries->len > 2 ? "to" : "and", last->analysis->run->name);
    lay_out_verdict(document, typical, summaries->len);
    bool in_full = options->format != FORMAT_TEXT || flags->events || flags->by;
    if (!in_full && lay_out_overview(document, summaries, results, true)) {
        lay_out_heading(document, "A typical run: ", typical);
        lay_out_summary(document, typical, false, false);
        return;
    }
    FOR_EACH (Summary, summary, summaries) {
        lay_out_heading(document, "", summary);
        lay_out_summary(document, summary, flags->events, false);
    }
}

static int run_summary(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_IN_FULL;
    options->plan.query.each_run = true;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_EACH, error);
    if (!study)
        return EXIT_FAULT;
    GPtrArray *summaries = study_summaries(study);
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    if (options->format == FORMAT_JSON) {
        json_t *runs = json_array();
        FOR_EACH (Summary, summary, summaries)
            json_array_append_new(runs, json_of_summary(summary, options->flags.events, study->warnings));
        present_json(json_pack("{so}", "runs", runs), warnings);
        return EXIT_DONE;
    }
    g_autoptr(Document) document = document_new();
    if (options->flags.table && text_equal(options->flags.table, "runs")) {
        lay_out_run_rows(document, study->results);
        return present_document(options, document, warnings, error) ? EXIT_DONE : EXIT_FAULT;
    }
    for (size_t first = 0, end = 0; first < summaries->len; first = end) {
        end = first + 1;
        // With --table, each run gives its own, the tree too.
        while (!options->flags.table && end < summaries->len &&
               are_agreeing_repeats(summaries->pdata[first], summaries->pdata[end]))
            end++;
        lay_out_repeats(document, &(GPtrArray){summaries->pdata + first, (guint)(end - first)}, options,
                        study->results);
    }
    g_autoptr(Document) joined =
        summaries->len > 1 && (options->format == FORMAT_LATEX || options->format == FORMAT_MARKDOWN)
            ? as_one_table(options, document, study)
            : NULL;
    return present_document(options, joined && joined->len ? joined : document, warnings, error) ? EXIT_DONE
                                                                                                 : EXIT_FAULT;
}

const Command summary_command = {
    "summary",
    "LOG...",
    "What happened in each run: verdict, metrics, phases and doubts about the data",
    "  bwlens summary run.csv --peak DDR4-3200x8\n"
    "  bwlens summary run.csv --steady --by socket --format json\n"
    "  bwlens summary perf.csv+pcm.csv --from 13 --to 21\n"
    "  bwlens summary run.csv --metric 'bandwidth=my_event*64B/time'\n",
    TAKES_FORMAT | TAKES_EVENTS,
    run_summary};
