// One HTML page that needs no network: the answer, figures, tables, doubts, inputs and the command.
#include "cli/commands/commands.h"

#include "cli/commands/gates.h"
#include "cli/commands/output.h"
#include "cli/commands/report/page.h"
#include "cli/present/findings.h"
#include "cli/present/verdict.h"
#include "ingest/base/text.h"
#include "stats/experiment/consensus.h"

// Points; across the page, a preset's text then comes out near the size of the body's.
#define PAGE_FIGURE_WIDTH 620

static void report_run(Page *page) {
    Summary *summary = study_summaries(page->study)->pdata[0];
    page->title = g_strdup(run_title(summary->analysis->run));
    lay_out_verdict(page->document, summary, 1);
    lay_out_run_facts(page->document, summary);
    if (summary->spacing.samples > 1) {
        page_add_timeline(page, true);
        page->style.ylim = page->style.ylabel = page->style.xlabel = NULL;
        page_add_heat_map(page);
        page_add_figure(page, &histogram_chart, (Mapping){0});
    }
    page_add_heading(page, "Metrics");
    lay_out_summary(page->document, summary, page->options->flags.events, true);
    page->warnings = study_warnings(page->study, NULL);
}

static void report_repeats(Page *page) {
    Cell *cell = page->study->results->cells->pdata[0];
    const char *command = facts_text(cell_row(cell, 0)->facts, FACT_COMMAND);
    command = command ? command : cell_row(cell, 0)->command;
    page->title = g_strdup_printf("%u repeated runs%s%.80s", cell->rows->len, command ? " of " : "",
                                  command ? command : "");
    lay_out_verdict(page->document, study_typical_summary(page->study, cell), consensus_of(cell).agreeing);
    page_add_heading(page, "The runs");
    lay_out_runs_answer(page->document, cell, page->study->plan.query.median);
    bool sampled = page_add_timeline(page, false);
    page_add_figure(page, sampled ? &runs_chart : &compare_chart, (Mapping){0});
    page_add_heading(page, "Metrics");
    lay_out_runs(page->document, cell, page->study->plan.query.median);
    page->warnings = study_warnings(page->study, cell->warnings);
}

static void report_cell(Page *page) {
    if (!page_check_baseline(page, NULL))
        return;
    Study *study = page->study;
    const PostMortem *post_mortem = study->plan.load.one_recording ? study_post_mortem(study, NULL) : NULL;
    if (post_mortem)
        report_recording(page, post_mortem);
    else
        (study->analyses->len == 1 ? report_run : report_repeats)(page);
    g_autoptr(Pivot) pivot = pivot_of_cells(page->study->results, NULL);
    page_add_gates(page, pivot, NULL);
}

// Plain files are repeats of each other. Labels, folders and globs make groups.
static bool names_groups(char **arguments) {
    if (!arguments[1])
        return strstr(arguments[0], "{N}") != NULL;
    for (char **argument = arguments; *argument; argument++)
        if (!g_file_test(*argument, G_FILE_TEST_IS_REGULAR) &&
            (g_file_test(*argument, G_FILE_TEST_IS_DIR) || strpbrk(*argument, "=*?[")))
            return true;
    return false;
}

static void page_clear(Page *page) {
    g_clear_pointer(&page->warnings, g_ptr_array_unref);
    g_ptr_array_unref(page->figure_warnings);
    g_ptr_array_unref(page->document);
    json_decref(page->charts);
    g_free(page->title);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static int run_report(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    const char *ending = flags->output ? strrchr(flags->output, '.') : NULL;
    if (!flags->output || (ending && text_is_one_of(ending, ".pdf|.svg|.png"))) {
        (void)FAIL(error, "report needs an HTML file to write; give -o FILE.html");
        return EXIT_FAULT;
    }
    options->plan.query.verdicts = VERDICTS_IN_FULL;
    View view = names_groups(options->arguments) ? VIEW_GROUPS : VIEW_REPEATS;
    if (options_lay_out_factors(options))
        view = VIEW_EXPERIMENT;
    g_auto(Gating) gating = {0};
    bool has_baseline = options->mapping.baseline || (view == VIEW_GROUPS && options->arguments[1]);
    // A gate that can only be a change may be meant for a history, which shows once the logs are read.
    if (!gating_read(&gating, options, has_baseline ? PERCENT_IS_CHANGE : PERCENT_AS_FITS, error))
        return EXIT_FAULT;
    g_autoptr(GPtrArray) nodes = chart_uses(&topdown_chart);
    options->plan.query.drawn = nodes;
    gssize room = options->room;
    g_autoptr(Study) study = options_open_study(options, options->arguments, view, error);
    // Standard input cannot be read a second time.
    if (study && view == VIEW_REPEATS && is_recording(study) &&
        !g_strv_contains((const char *const *)options->arguments, "-")) {
        g_clear_pointer(&study, study_free);
        options->room = room;
        study = options_open_study(options, options->arguments, VIEW_RECORDINGS, error);
        options->style.clock |= study && ((Analysis *)study->analyses->pdata[0])->run->zone;
    }
    if (!study)
        return EXIT_FAULT;
    g_auto(Page) page = {options,
                         study,
                         document_new(),
                         options->style,
                         .figure_warnings = warnings_new(),
                         .charts = json_array(),
                         .gating = &gating};
    page.style.title = NULL;
    if (!flags->size) {
        page.style.width = fmax(page.style.width, PAGE_FIGURE_WIDTH);
        page.style.highest = MAX_FIGURE_POINTS;
    }
    (study->results->cells->len == 1 ? report_cell : report_cells)(&page);
    if (page.error) {
        g_propagate_error(error, page.error);
        return EXIT_FAULT;
    }
    warnings_copy(page.warnings, page.figure_warnings);
    gating_warn(&gating, page.warnings);
    add_grave_warnings(page.document, page.warnings);
    page_add_provenance(&page);
    if (!output_write(options, flags->output, page_write, &page, error))
        return EXIT_FAULT;
    warnings_print(page.warnings);
    return gating_status(&gating, error);
}

const Command report_command = {
    "report", "ARG... -o FILE",
    "All of it as one HTML page to explore, which needs no network\n"
    "One log is a run, and several are repeats. Folders, globs or label=LOG are groups; numbers as\nlabels "
    "make a sweep, and factors an experiment.",
    "  bwlens report run.csv --peak stream.log -o run.html\n"
    "  bwlens report before=old/ after=new/ --pass-if 'duration<5%' -o change.html\n"
    "  bwlens report '{system}/t{threads}-*.csv' -o experiment.html\n",
    run_report};
