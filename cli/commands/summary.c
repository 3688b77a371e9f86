#include "cli/commands/commands.h"
#include "cli/present/findings.h"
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
    const Summary *typical = summary_typical(summaries);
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
        return present_json(options, json_pack("{so}", "runs", runs), warnings, error);
    }
    g_autoptr(Document) document = document_new();
    if (options->flags.table && text_equal(options->flags.table, "runs")) {
        lay_out_run_rows(document, study->results);
        return present_document(options, document, warnings, error);
    }
    for (size_t first = 0, end = 0; first < summaries->len; first = end) {
        end = first + 1;
        // With --table, each run gives its own, the tree too.
        while (!options->flags.table && end < summaries->len &&
               summaries_agree(summaries->pdata[first], summaries->pdata[end]))
            end++;
        g_autoptr(GPtrArray) repeats = array_slice(summaries, first, end);
        lay_out_repeats(document, repeats, options, study->results);
    }
    g_autoptr(Document) joined =
        summaries->len > 1 && (options->format == FORMAT_LATEX || options->format == FORMAT_MARKDOWN)
            ? as_one_table(options, document, study)
            : NULL;
    return present_document(options, joined && joined->len ? joined : document, warnings, error);
}

const Command summary_command = {
    "summary", "LOG...", "What happened in each run: verdict, metrics, phases and doubts about the data",
    "  bwlens summary run.csv --peak DDR4-3200x8\n"
    "  bwlens summary run.csv --steady --by socket --format json\n"
    "  bwlens summary perf.csv+pcm.csv --from 13 --to 21\n"
    "  bwlens summary run.csv --metric 'bandwidth=my_event*64B/time'\n",
    run_summary};
