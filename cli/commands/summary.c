#include "cli/present/summary.h"
#include "cli/commands/commands.h"
#include "cli/present/summary_json.h"
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "stats/math/spread.h"

// In a paper or an issue, many runs are one table.
static Document *as_one_table(const Options *options, const Document *each, Study *study) {
    g_autoptr(Document) overview = document_new();
    if (!options->flags.table && lay_out_overview(overview, study_summaries(study), study->results)) {
        if (options->flags.events)
            g_ptr_array_extend_and_steal(overview, document_of_joined_tables(each, "events"));
        return g_steal_pointer(&overview);
    }
    return document_of_joined_tables(each, options->flags.table ? options->flags.table : "metrics");
}

static int run_summary(Options *options, GError **error) {
    options->plan.query.judges = true;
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
    FOR_EACH (Summary, summary, summaries) {
        const Run *run = summary->analysis->run;
        if (run->label)
            document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s (%s)", run->name, run->label);
        else
            document_add(document, ELEMENT_HEADING, TONE_PLAIN, "%s", run->name);
        lay_out_run_facts(document, summary);
        lay_out_verdict(document, summary);
        lay_out_summary(document, summary, options->flags.events, false);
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
