#include "cli/present/findings.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/metrics/counted.h"

#define MOST_PARTS_LISTED 48

static Phrase with_unit(double value, const Term *term) {
    const char *unit = dimension_name(term->dimension);
    return phrase("%.7g%s%s", value, g_str_equal(unit, "1") ? "" : " ", g_str_equal(unit, "1") ? "" : unit);
}

static int precedence(const Term *term) {
    return !term_is_operator(term) || term_is_extreme(term) ? 2 : term->kind >= TERM_MULTIPLY;
}

static void append_numbers(GString *text, const Metric *metric, const Term *term, int least) {
    static const char *const signs[] = {" + ", " − ", " × ", " / "};
    if (precedence(term) == 2) {
        g_string_append(text, with_unit(metric_term_value(metric, term), term).text);
        if (term->kind == TERM_STATISTIC)
            g_string_append_printf(text, " (the %s over time)", term->name);
        if (term_is_extreme(term))
            g_string_append_printf(text, " (the %s%s)", term->kind == TERM_MIN ? "lesser" : "greater",
                                   term->per_run ? "" : " in each sample");
        return;
    }
    g_string_append(text, precedence(term) < least ? "(" : "");
    append_numbers(text, metric, term->left, precedence(term));
    g_string_append(text, signs[term->kind - TERM_ADD]);
    append_numbers(text, metric, term->right, precedence(term) + 1);
    g_string_append(text, precedence(term) < least ? ")" : "");
}

static char *numbers_of(const Metric *metric, const Term *step) {
    GString *text = g_string_new("");
    append_numbers(text, metric, step->left, 0);
    return g_string_free(text, false);
}

static Phrase conversion(const Term *counter, const Part *part) {
    const Event *event = part->series->event;
    const char *unit = dimension_name(counter->dimension);
    bool rate_as_amount = event->unit.kind == KIND_RATE && counter->degree == 1;
    if (part->factor == 1 && !rate_as_amount)
        return (Phrase){""};
    return phrase("× %.10g%s%s%s", part->factor, g_str_equal(unit, "1") ? "" : " ",
                  g_str_equal(unit, "1") ? "" : unit, rate_as_amount ? "/s × time" : "");
}

static void lay_out_columns(Document *document, const Analysis *analysis, const Metric *metric) {
    static const Column columns[] = {{"run", false, FOR_PROGRAMS},   {"term", false, FOR_ALL},
                                     {"column", false, FOR_ALL},     {"scope", false, FOR_ALL},
                                     {"taken as", false, FOR_ALL},   {"value", true, FOR_ALL},
                                     {"unit", false, FOR_ALL},       {"conversion", false, FOR_PEOPLE},
                                     {"factor", true, FOR_PROGRAMS}, {0}};
    if (metric->counters->len == 0)
        return;
    Table *table = document_table(document, "columns", columns);
    size_t unlisted = 0;
    FOR_EACH (Term, counter, metric->counters) {
        unlisted += counter->parts->len - MIN(counter->parts->len, MOST_PARTS_LISTED);
        for (size_t i = 0; i < MIN(counter->parts->len, MOST_PARTS_LISTED); i++) {
            const Part *part = &g_array_index(counter->parts, Part, i);
            const Event *event = part->series->event;
            double value = metric_printed_value(metric, part->series);
            table_text(table, analysis->run->name);
            table_text(table, counter->name);
            table_text(table, event->name);
            table_text(table,
                       part->series->scope.kind == SCOPE_SYSTEM ? "whole log" : part->series->scope.name);
            table_text(table, phrase("%s%s", event->unit.kind == KIND_AMOUNT ? "sum" : "mean over time",
                                     event->derived ? ", derived" : "")
                                  .text);
            table_number(table, value, phrase("%.10g", value));
            table_text(table, event->unit_name);
            table_text(table, conversion(counter, part).text);
            table_number(table, part->factor, (Phrase){""});
        }
    }
    if (unlisted)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                     "%zu more columns are added likewise; --format json lists them all.", unlisted);
}

static void note_scope(const Metric *metric, GPtrArray *notes) {
    bool traffic = false, per_process = false, bus = false;
    FOR_EACH (Term, counter, metric->counters) {
        const Series *series = g_array_index(counter->parts, Part, 0).series;
        traffic |= counter->by_role && counter->dimension.bytes;
        bus |= g_str_equal(counter->name, "bus.transactions");
        per_process |= series->scope.kind == SCOPE_PROCESS;
    }
    if (traffic && g_str_equal(metric->scope, "system"))
        SAY(notes,
            "Memory controllers count the traffic of every process and device, not only the program's.");
    if (g_str_equal(metric->scope, "unstated"))
        SAY(notes, "The log does not say whether it watched one process or the whole system.");
    if (per_process && g_str_equal(metric->scope, "all listed"))
        SAY(notes, "The counts of all listed processes are added before dividing; --by process gives each "
                   "one's own figure. Print a figure with its scope.");
    if (bus)
        SAY(notes, "The transactions are those of all agents on the bus, so a process's figure is the "
                   "traffic while it ran, not the traffic that it caused.");
}

static GPtrArray *notes_on(const Analysis *analysis, const Metric *metric) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    const Track *track = metric_track(metric) ? metric_track(metric) : run_first_track(analysis->run);
    g_autoptr(GPtrArray) times = g_ptr_array_new();
    g_autoptr(GPtrArray) peaks = g_ptr_array_new();
    term_collect(metric->term, TERM_TIME, times);
    term_collect(metric->term, TERM_PEAK, peaks);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    term_collect(metric->term, TERM_VALUE, values);
    FOR_EACH (Term, term, values) {
        const Value *value = run_value(analysis->run, term->name);
        if (!value) {
            SAY(notes, "%s is a figure of the whole run, which bwlens record wrote into its log.",
                term->name);
            continue;
        }
        SAY(notes, "%s is a value of the whole run, read from its text as %s%s%s.", value->name,
            number_exact(value->number).text, *value->unit ? " " : "", value->unit);
    }
    if (times->len && track->timing)
        SAY(notes, "%s", track->timing);
    if (metric->timed && metric->measured < 0.9999 * run_seconds(analysis->run))
        SAY(notes,
            "Every counter has a value for only %.7g s of the run's %.7g s, and only that time is used. A "
            "total is scaled to the whole.",
            metric->measured, run_seconds(analysis->run));
    FOR_EACH (Term, counter, metric->counters) {
        double share = counted_share(counter, 0, track_length(term_event(counter)->track));
        if (share < 1)
            SAY(notes, "%s was counted for only %.4g%% of the run. %s", counter->name, 100 * share,
                counter->as_rate ? "Its rate is over that time, and is taken to hold for the whole run."
                                 : "Its amount is what was counted in that time.");
    }
    if (peaks->len)
        SAY(notes, "The machine's peak is %s: %s.%s", quantity(analysis->peak.rate, "B/s").text,
            analysis->peak.source,
            ((Term *)peaks->pdata[0])->number < analysis->peak.rate ? " This scope has an even share of it."
                                                                    : "");
    if (!times->len && !metric->per_run && metric->counters->len > 1 && metric->samples > 1)
        SAY(notes, "The counters are added up over the run first, so this is a ratio of sums, not a mean of "
                   "the samples' ratios.");
    if (g_str_has_prefix(metric->name, "bandwidth.estimate"))
        SAY(notes, "Misses leave out prefetches and write-backs, so the true traffic can be several times "
                   "this estimate.");
    note_scope(metric, notes);
    return notes;
}

void lay_out_explanation(Document *document, const Analysis *analysis, const Metric *metric) {
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    term_collect(metric->term, TERM_METRIC, steps);
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s of %s is %s (scope: %s).", metric->name,
                 analysis->run->name, quantity(metric_value(metric), metric_value_unit(metric)).text,
                 metric->scope);
    FOR_EACH (Term, step, steps) {
        g_autofree char *numbers = numbers_of(metric, step);
        int indent = (int)g_utf8_strlen(step->name, -1);
        document_add(document, ELEMENT_CODE, TONE_PLAIN, "%s = %s", step->name, step->formula);
        document_add(document, ELEMENT_CODE, TONE_PLAIN, "%*s = %s", indent, "", numbers);
        document_add(document, ELEMENT_CODE, TONE_PLAIN, "%*s = %s", indent, "",
                     with_unit(metric_term_value(metric, step), step).text);
    }
    lay_out_columns(document, analysis, metric);
    g_autoptr(GPtrArray) notes = notes_on(analysis, metric);
    document_items(document, notes);
}

json_t *json_of_explanation(const Analysis *analysis, const Metric *metric) {
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) notes = notes_on(analysis, metric);
    json_t *formulas = json_array(), *columns = json_array();
    term_collect(metric->term, TERM_METRIC, steps);
    FOR_EACH (Term, step, steps) {
        g_autofree char *numbers = numbers_of(metric, step);
        json_array_append_new(formulas,
                              json_pack("{so so so so}", "name", json_of_text(step->name), "formula",
                                        json_of_text(step->formula), "numbers", json_of_text(numbers),
                                        "value", json_of_number(metric_term_value(metric, step))));
    }
    FOR_EACH (Term, counter, metric->counters) {
        for (size_t i = 0; i < counter->parts->len; i++) {
            const Part *part = &g_array_index(counter->parts, Part, i);
            const Event *event = part->series->event;
            json_array_append_new(
                columns,
                json_pack("{so so so so so so}", "term", json_of_text(counter->name), "column",
                          json_of_text(event->name), "scope", json_of_text(part->series->scope.name), "unit",
                          json_of_text(event->unit_name), event->unit.kind == KIND_AMOUNT ? "total" : "mean",
                          json_of_number(metric_printed_value(metric, part->series)), "factor",
                          json_of_number(part->factor)));
        }
    }
    return json_pack("{so so so ss so so so so so}", "name", json_of_text(analysis->run->name), "metric",
                     json_of_text(metric->name), "value", json_of_number(metric_value(metric)), "unit",
                     base_unit(metric_value_unit(metric)), "scope", json_of_text(metric->scope), "seconds",
                     json_of_number(metric->timed ? metric->measured : NAN), "steps", formulas, "columns",
                     columns, "notes", json_of_sentences(notes));
}
