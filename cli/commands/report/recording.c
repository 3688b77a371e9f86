// The report of a post-mortem: its incidents first, and then every series to explore.
#include "cli/commands/report/page.h"

#include "cli/present/explorer.h"
#include "cli/present/findings.h"
#include "cli/present/verdict.h"
#include "ingest/model/wall_clock.h"

#define MOST_UNFOLDED 3

bool is_recording(const Study *study) {
    const Run *first = ((Analysis *)study->analyses->pdata[0])->run;
    if (study->results->cells->len > 1 || track_length(run_first_track(first)) < 2)
        return false;
    if (study->analyses->len == 1)
        return first->tracks->len > 1 || !run_has_counters(first) || study->passed_over ||
               (first->zone && run_seconds(first) > 3600);
    // Repeats of a run are of one kind.
    FOR_EACH (Analysis, analysis, study->analyses) {
        const Track *one = run_first_track(first), *other = run_first_track(analysis->run);
        if (!run_has_counters(analysis->run) && track_events_hash(one) != track_events_hash(other))
            return true;
    }
    return false;
}

static void add_incidents(Page *page, const PostMortem *post_mortem) {
    size_t count = MIN(post_mortem->incidents->len, MOST_INCIDENTS_EXPLORED);
    lay_out_post_mortem_answer(page->document, post_mortem, page->study->analyses);
    for (size_t i = 0; i < count; i++) {
        if (i == MOST_UNFOLDED)
            document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN,
                         "<details><summary>The next %zu by weight</summary>", count - i);
        lay_out_incident(page->document, post_mortem->incidents->pdata[i], i + 1);
        document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN,
                     "<p class=\"tools\" data-incident=\"%zu\"></p>", i);
    }
    if (count > MOST_UNFOLDED)
        document_add(page->document, ELEMENT_MARKUP, TONE_PLAIN, "</details>");
    lay_out_background(page->document, post_mortem);
}

void report_recording(Page *page, const PostMortem *post_mortem) {
    Summary *summary = study_summaries(page->study)->pdata[0];
    char **arguments = page->options->arguments;
    page->title = g_strdup(arguments[1] ? run_title(summary->analysis->run) : arguments[0]);
    // Where nothing went wrong, the question left is the verdict.
    bool is_calm = post_mortem->incidents->len == 0;
    if (is_calm)
        lay_out_verdict(page->document, summary, 1);
    add_incidents(page, post_mortem);
    page_add_heading(page, "Every series");
    page_add_recording(page, post_mortem);
    page->style.ylim = page->style.ylabel = page->style.xlabel = NULL;
    if (!is_calm)
        page_add_figure(page, &incidents_chart, (Mapping){0});
    page_add_heat_map(page);
    page_add_heading(page, "The whole recording");
    if (!is_calm)
        lay_out_verdict(page->document, summary, 1);
    lay_out_run_facts(page->document, summary);
    lay_out_summary(page->document, summary, page->options->flags.events, true);
    page->warnings = study_warnings(page->study, NULL);
}
