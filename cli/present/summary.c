#include "cli/present/findings.h"

#include "cli/present/json.h"
#include "cli/present/verdict.h"
#include "ingest/base/builtin.h"
#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"
#include "stats/run/analysis.h"

#define MOST_EPISODES 4
#define MOST_BUSIEST 3
#define MOST_COLUMNS 15

static Phrase sparkline(const Outline *outline) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    Phrase line = {""};
    for (size_t i = 0; outline->step_count > 2 && i < outline->step_count; i++) {
        double share = outline->steps[i];
        g_strlcat(line.text, isnan(share) ? " " : bars[(int)CLAMP(8 * share, 0, 7)], sizeof line.text);
    }
    return line;
}

// The parts of each metric, which follow the whole machine's figures, go by their means.
static GPtrArray *busiest_parts_first(const GPtrArray *shown) {
    GPtrArray *sorted = g_ptr_array_copy((GPtrArray *)shown, NULL, NULL);
    for (guint from = 0, to = 1; from < sorted->len; from = to++) {
        const char *name = ((Metric *)sorted->pdata[from])->name, *at = strchr(name, '@');
        while (at && to < sorted->len &&
               strncmp(((Metric *)sorted->pdata[to])->name, name, (size_t)(at - name) + 1) == 0)
            to++;
        g_autoptr(GPtrArray) parts = array_slice(sorted, from, to);
        sort_busiest_first(parts);
        memcpy(sorted->pdata + from, parts->pdata, parts->len * sizeof(void *));
    }
    return sorted;
}

static void lay_out_metrics(Document *document, const Analysis *analysis, bool sorted) {
    static const Column columns[] = {{"run", false, FOR_PROGRAMS},
                                     {"metric", false, FOR_ALL},
                                     {"scope", false, FOR_ALL},
                                     {"unit", false, FOR_PROGRAMS},
                                     {"mean", true, FOR_ALL},
                                     {"min", true, FOR_ALL},
                                     {"p50", true, FOR_ALL},
                                     {"p95", true, FOR_ALL},
                                     {"max", true, FOR_ALL},
                                     {"total", true, FOR_ALL},
                                     {"over time", false, FOR_SCREENS},
                                     {"from", false, FOR_SCREENS},
                                     {0}};
    if (analysis->shown->len == 0)
        return;
    Table *table = document_table(document, "metrics", columns);
    g_autoptr(GPtrArray) sources = run_sources(analysis->run);
    g_autoptr(GPtrArray) metrics =
        sorted ? busiest_parts_first(analysis->shown) : g_ptr_array_ref(analysis->shown);
    g_autofree Outline *outlines = outlines_of(metrics);
    for (guint place = 0; place < metrics->len; place++) {
        const Metric *metric = metrics->pdata[place];
        Outline outline = outlines[place];
        Spread spread = outline.spread;
        table_text(table, analysis->run->name);
        table_text(table, metric->name);
        table_text(table, metric->scope);
        table_text(table, base_unit(metric->unit));
        double figures[] = {metric->mean, spread.min, spread.p50, spread.p95, spread.max};
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
            table_quantity(table, figures[i], metric->unit);
        table_quantity(table, metric->per_run ? NAN : metric->total,
                       metric->total_unit ? metric->total_unit : "1");
        table_text(table, sparkline(&outline).text);
        g_autofree char *source =
            sources->len > 1 && metric_track(metric) ? g_path_get_basename(metric_track(metric)->path) : NULL;
        table_text(table, source);
    }
}

static void lay_out_balance(Document *document, const Balance *balance, const char *parts) {
    if (!balance->busiest)
        return;
    g_autofree char *idle = balance->active < balance->count
                                ? g_strdup_printf(" (of %zu listed; the rest show none)", balance->count)
                                : g_strdup("");
    if (balance->active == 1)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "Of %zu %s listed, only %s shows traffic.",
                     balance->count, parts, balance->busiest);
    else if (balance->uneven)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "Traffic is uneven across %zu %s%s: %s carries %s of it, %.1f× an even share.",
                     balance->active, parts, idle, balance->busiest, quantity(balance->share, "%").text,
                     balance->over_mean);
    else
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "Traffic is spread across %zu %s%s; the busiest carries %s of it.", balance->active,
                     parts, idle, quantity(balance->share, "%").text);
}

static void lay_out_episodes(Document *document, const GArray *episodes, const char *noun,
                             const Analysis *analysis) {
    const Metric *metric = analysis->shape;
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(episodes->len, MOST_EPISODES); i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        text_list_add(list, "; ", run_span(analysis->run, episode->start, episode->end).text);
        if (!isnan(episode->extreme))
            g_string_append_printf(list, " (%s against %s)", quantity(episode->extreme, metric->unit).text,
                                   quantity(episode->usual, metric->unit).text);
    }
    if (episodes->len)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%u %s%s in %s: %s%s.", episodes->len, noun,
                     plural(episodes->len), metric->name, list->str,
                     episodes->len > MOST_EPISODES ? "; and more" : "");
}

// For each thing that processes or devices use, those that use the most.
static void lay_out_busiest(Document *document, Analysis *analysis) {
    FOR_EACH (Metric, whole, analysis->shown) {
        const SystemMetric *known = system_metric(whole->name);
        if (!known || known->shows == SHOWS_OTHER || strchr(whole->name, '@') || !(whole->mean > 0))
            continue;
        for (ScopeKind kind = SCOPE_DEVICE; kind <= SCOPE_PROCESS; kind++) {
            g_autoptr(GPtrArray) parts = analysis_per_scope(analysis, whole->name, kind);
            g_autoptr(GString) list = g_string_new("");
            sort_busiest_first(parts);
            for (guint i = 0; parts->len > 1 && i < MIN(parts->len, MOST_BUSIEST); i++) {
                const Metric *part = parts->pdata[i];
                if (!(part->mean > 0))
                    break;
                text_list_add(list, ", ", part->scope);
                g_string_append_printf(list, " (%s)", quantity(part->mean, part->unit).text);
            }
            if (list->len)
                document_add(document, ELEMENT_ITEM, TONE_PLAIN, "Of %u %s, %s is highest in %s.", parts->len,
                             kind == SCOPE_DEVICE ? "devices" : "processes", whole->name, list->str);
        }
    }
}

static void lay_out_observations(Document *document, const Summary *summary) {
    const Analysis *analysis = summary->analysis;
    g_autoptr(Document) items = document_new();
    if (!isnan(analysis->peak.rate))
        document_add(items, ELEMENT_ITEM, TONE_PLAIN, "The peak is %s: %s.",
                     quantity(analysis->peak.rate, "B/s").text, analysis->peak.source);
    if (!isnan(summary->time_low))
        document_add(items, ELEMENT_ITEM, TONE_PLAIN,
                     "%s is low (under %.0f%%) for %.0f%% of the time, medium for %.0f%%, and high "
                     "(%.0f%% or more) for %.0f%%.",
                     summary->sockets.uneven ? "The whole machine's utilisation" : "Utilisation",
                     100 * threshold("utilisation.low"), 100 * summary->time_low, 100 * summary->time_medium,
                     100 * analysis_saturation(analysis), 100 * summary->time_high);
    if (isfinite(summary->read_share))
        document_add(items, ELEMENT_ITEM, TONE_PLAIN, "Reads are %s of the traffic, and writes %s.",
                     quantity(summary->read_share, "%").text,
                     quantity(fmax(1 - summary->read_share, 0), "%").text);
    lay_out_balance(items, &summary->sockets, "sockets");
    // Uneven sockets make their channels uneven too.
    if (!summary->sockets.uneven)
        lay_out_balance(items, &summary->channels, "channels");
    lay_out_episodes(items, summary->spikes, "brief excursion", analysis);
    if (summary->routine.count)
        document_add(items, ELEMENT_ITEM, TONE_PLAIN, "A routine moves %s every %s, %zu times.",
                     analysis->shape->name, quantity_time(summary->routine.period).text,
                     summary->routine.count);
    if (summary->spikes->len || summary->routine.count)
        document_add(items, ELEMENT_ITEM, TONE_PLAIN,
                     "'bwlens incidents' searches every series, and tells what moved first.");
    lay_out_episodes(items, summary->gaps, "gap", analysis);
    if (!run_has_counters(analysis->run) && !analysis->query->by)
        lay_out_busiest(items, summary->analysis);
    g_ptr_array_extend_and_steal(document, g_steal_pointer(&items));
}

static void lay_out_phases(Document *document, const Summary *summary) {
    const Analysis *analysis = summary->analysis;
    const Run *run = analysis->run;
    const Metric *shape = analysis->shape;
    const Column columns[] = {{"run", false, FOR_PROGRAMS},
                              {"phase", false, FOR_ALL},
                              {"time", true, FOR_PEOPLE},
                              {"start_s", true, FOR_PROGRAMS},
                              {"end_s", true, FOR_PROGRAMS},
                              {"begins at", false, FOR_ALL},
                              {shape ? shape->name : "", true, FOR_PEOPLE},
                              {"mean", true, FOR_PROGRAMS},
                              {"bandwidth", true, FOR_ALL},
                              {"utilisation", true, FOR_ALL},
                              {"ipc", true, FOR_ALL},
                              {"memory_bound", true, FOR_ALL},
                              {"verdict", false, FOR_ALL},
                              {"bottleneck", false, FOR_ALL},
                              {0}};
    // Enough to tell one sample from the next.
    int decimals = (int)fmin(fmax(ceil(-log10(summary->spacing.p50 * 1.05)), 1), 6);
    Prefix unit = quantity_prefix(to_seconds(run_end(run)), "s");
    int own_decimals = MAX(decimals + (int)lround(log10(unit.divisor)), 0);
    Nanos half_digit = to_nanos(pow(10, -decimals) / 2);
    if (summary->phases->len == 1 && !g_array_index(summary->phases, Phase, 0).name)
        return;
    bool has_own_column = !shape || text_is_one_of(shape->name, "bandwidth|utilisation|ipc|memory_bound");
    document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                 "Phases, by %s%s:", run->marks->len || !shape ? "the log's marks" : shape->name,
                 summary->tentative ? "; tentative, with so few samples" : "");
    Table *table = document_table(document, "phases", columns);
    for (size_t i = 0; i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        table_text(table, run->name);
        table_text(table, phase->name ? phase->name : phrase("%zu", i + 1).text);
        table_range(table, to_seconds(phase->start), to_seconds(phase->end),
                    phrase("%.*f to %.*f %s", own_decimals, to_seconds(phase->start) / unit.divisor,
                           own_decimals, to_seconds(phase->end) / unit.divisor, unit.unit.text));
        Nanos utc = 0;
        bool has_clock = run_wall_time(run, phase->start, &utc);
        table_text(table, has_clock ? stamp_time_of_day(utc + half_digit, run->zone, decimals).text : "");
        table_quantity(table, has_own_column ? NAN : phase->mean, shape ? shape->unit : "1");
        table_number(table, phase->mean, (Phrase){""});
        table_quantity(table, phase->readings.machine_bandwidth, "B/s");
        table_quantity(table, phase->readings.machine_utilisation, "%");
        table_quantity(table, phase->readings.ipc, "1");
        table_quantity(table, topdown_share(&phase->readings.topdown, "memory_bound"), "%");
        bool is_mute = phase->verdict.kind == VERDICT_UNKNOWN && !run_has_counters(run);
        table_text(table, is_mute ? "" : verdict_name(phase->verdict.kind));
        table_text(table, bottleneck_label(&phase->verdict).text);
    }
}

static Phrase event_count(double total) {
    if (total == floor(total))
        return phrase("%.0f", total);
    return fabs(total) < 1 ? phrase("%.3g", total) : phrase("%.2f", total);
}

static Phrase event_remark(const Event *event, bool counted) {
    if (event->unsupported)
        return (Phrase){"not supported"};
    if (!counted)
        return (Phrase){"not counted"};
    return event->running < 0.995 ? phrase("ran %.0f%% of the time", 100 * event->running) : (Phrase){""};
}

static void lay_out_events(Document *document, Analysis *analysis) {
    static const Column columns[] = {{"run", false, FOR_PROGRAMS},
                                     {"event", false, FOR_ALL},
                                     {"total", true, FOR_ALL},
                                     {"mean", true, FOR_ALL},
                                     {"unit", false, FOR_ALL},
                                     {"remark", false, FOR_ALL},
                                     {0}};
    Table *table = document_table(document, "events", columns);
    FOR_EACH (Track, track, analysis->run->tracks) {
        FOR_EACH (Event, event, track->events) {
            if (event->derived)
                continue;
            double mean = NAN, total = event_total(analysis, event, &mean);
            table_text(table, analysis->run->name);
            table_text(table, event->name);
            table_number(table, total, event_count(total));
            table_number(table, mean, phrase("%.4g", mean));
            table_text(table, event->unit_name);
            table_text(table, event_remark(event, !isnan(total) || !isnan(mean)).text);
        }
    }
}

void lay_out_run_facts(Document *document, const Summary *summary) {
    const Run *run = summary->analysis->run;
    const Spacing *spacing = &summary->spacing;
    g_autoptr(GString) facts = g_string_new("");
    g_autoptr(GPtrArray) sources = run_sources(run);
    FOR_EACH (Track, track, sources)
        text_list_add(facts, " + ", track->format);
    if (spacing->samples > 1)
        g_string_append_printf(facts, ", %zu samples of %s", spacing->samples,
                               quantity(spacing->p50, "s").text);
    else
        g_string_append(facts, ", totals");
    if (run_is_timed(run))
        g_string_append_printf(facts, " over %s", quantity(run_seconds(run), "s").text);
    if (run_begin(run) > 0)
        g_string_append_printf(
            facts, " (%s)", quantity_range(to_seconds(run_begin(run)), to_seconds(run_end(run)), "s").text);
    if (run->zone)
        g_string_append_printf(facts, ", started %s",
                               run_has_date(run) ? stamp_iso(run->start, run->zone).text
                                                 : stamp_time_of_day(run->start, run->zone, 0).text);
    g_autofree char *levels = levels_describe(run->levels);
    if (run->levels->list->len > (levels_get(run->levels, FACTOR_GROUP) != NULL))
        g_string_append_printf(facts, "; %s", levels);
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "%s", facts->str);
}

void lay_out_summary(Document *document, const Summary *summary, bool events, bool busiest_first) {
    lay_out_metrics(document, summary->analysis, busiest_first || !run_has_counters(summary->analysis->run));
    lay_out_observations(document, summary);
    lay_out_phases(document, summary);
    if (events || summary->analysis->shown->len == 0)
        lay_out_events(document, summary->analysis);
}

// Unless metrics are chosen, a row has those that all commands list; a brief one has only the main ones.
static bool gets_column(const Query *query, const Metric *metric, bool brief) {
    const Definition *definition = catalog_find(query->catalog, metric->name);
    if (query->names->len || !definition || !metric_is_builtin(metric))
        return true;
    if (brief)
        return text_is_one_of(metric->name, "bandwidth|utilisation|flops|ipc|memory_bound|cpu|duration");
    return definition->listed;
}

bool lay_out_overview(Document *document, const GPtrArray *summaries, const Results *results, bool brief) {
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) columns = g_array_new(true, false, sizeof(Column));
    g_array_append_val(columns, ((Column){"run"}));
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies)
            g_array_append_val(columns,
                               ((Column){query_label(results->query, factor->name), factor->numeric}));
    g_array_append_val(columns, ((Column){"verdict", false, brief ? FOR_PROGRAMS : FOR_ALL}));
    g_array_append_val(columns, ((Column){"bottleneck", false, brief ? FOR_PROGRAMS : FOR_SCREENS}));
    size_t first_metric = columns->len;
    FOR_EACH (Summary, summary, summaries)
        FOR_EACH (Metric, metric, summary->analysis->shown)
            if (gets_column(results->query, metric, brief) && g_hash_table_add(listed, metric->name))
                g_array_append_val(columns, ((Column){metric->name, true}));
    if (columns->len > MOST_COLUMNS)
        return false;
    Table *table = document_table(document, "runs", &g_array_index(columns, Column, 0));
    FOR_EACH (Summary, summary, summaries) {
        table_text(table, run_title(summary->analysis->run));
        FOR_EACH (Factor, factor, results->factors) {
            const char *level = levels_get(summary->analysis->run->levels, factor->name);
            if (factor->varies)
                table_text(table, level ? query_label(results->query, level) : "–");
        }
        table_text(table, verdict_name(summary->conclusion.verdict.kind));
        table_text(table, bottleneck_label(&summary->conclusion.verdict).text);
        for (size_t i = first_metric; i < columns->len; i++) {
            const Metric *metric = analysis_metric(summary->analysis, g_array_index(columns, Column, i).name);
            table_quantity(table, metric ? metric_value(metric) : NAN,
                           metric ? metric_value_unit(metric) : "1");
        }
    }
    return true;
}
