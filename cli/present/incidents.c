#include "cli/present/findings.h"

#include "cli/present/verdict.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"

#define MOST_MESSAGES 3
#define MOST_NAMED 4

static const char *path_of(const Message *message) {
    return track_path_at(metric_track(message->signal->metric), message->first);
}

// Such as "host=node1"; empty for the only recording.
static char *place_of(const Analysis *analysis) {
    g_autoptr(Levels) levels = levels_copy(analysis->run->levels);
    levels_set(levels, FACTOR_GROUP, NULL);
    return levels_describe(levels);
}

static Phrase length_of(Nanos length) {
    double seconds = to_seconds(length);
    if (seconds >= 7200)
        return phrase("%.3g h", seconds / 3600);
    if (seconds >= 120)
        return phrase("%.3g min", seconds / 60);
    return seconds >= 1 ? phrase("%.3g s", seconds) : quantity_time(length);
}

static Phrase level_of(const Mover *mover, double value) {
    return quantity(value, mover->signal->metric->unit);
}

static void say_change(GString *text, const Incident *incident, const Mover *mover) {
    g_string_append_printf(text, " %s %s from %s to %s", mover->signal->metric->name,
                           mover->value > mover->usual ? "rose" : "fell", level_of(mover, mover->usual).text,
                           level_of(mover, mover->value).text);
    Nanos length = incident->to - incident->from;
    if (!incident->name && mover->onset - incident->from > length / 5)
        g_string_append_printf(text, " at %s",
                               run_moment(incident->analysis->run, mover->onset, length).text);
    g_string_append_c(text, '.');
}

static void say_suspects(GString *text, const Incident *incident) {
    for (guint i = 0; i < incident->suspects->len; i++) {
        const Mover *mover = incident->suspects->pdata[i];
        const char *process = mover->signal->process, *name = mover->signal->metric->name;
        g_string_append_printf(text, " %s suspect is %s%s, whose %.*s rose to %s", i ? "Another" : "The",
                               g_ascii_isdigit(*process) ? "process " : "", process, (int)strcspn(name, "@"),
                               name, level_of(mover, mover->value).text);
        if (mover->signal->appears)
            g_string_append_printf(
                text, "; %s first lists it at %s", mover_source(mover),
                run_moment(incident->analysis->run, mover->signal->appears, incident->to - incident->from)
                    .text);
        g_string_append_c(text, '.');
    }
}

char *incident_sentence(const Incident *incident) {
    const Verdict *verdict = &incident->judged.verdict;
    g_autofree char *place = place_of(incident->analysis);
    GString *text = g_string_new(incident->name);
    g_string_append_printf(text, "%s%s (%s%s)%s%s", incident->name ? ", " : "",
                           run_span(incident->analysis->run, incident->from, incident->to).text,
                           length_of(incident->to - incident->from).text,
                           incident->ongoing ? ", to the end of the log" : "", *place ? " on " : "", place);
    for (guint i = 0; i < MIN(incident->sharers->len, MOST_NAMED); i++) {
        g_autofree char *other = place_of(incident->sharers->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? "; " : ", and also on ", other);
    }
    if (incident->sharers->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more", incident->sharers->len - MOST_NAMED);
    g_string_append_c(text, ':');
    const Mover *lead = incident->victim;
    for (guint i = 0; !lead && i < incident->movers->len; i++)
        if (g_array_index(incident->movers, Mover, i).is_told)
            lead = &g_array_index(incident->movers, Mover, i);
    if (lead)
        say_change(text, incident, lead);
    else if (!incident->has_samples)
        g_string_append(text, " no log has a sample of this time.");
    else
        g_string_append(text, incident->messages->len ? " only the log's lines changed."
                                                      : " no series differs from the time before.");
    const char *limit = bottleneck_words(verdict->bottleneck)->limit;
    if (limit)
        g_string_append_printf(text, " The limit %s %s (%s).",
                               verdict->ground >= BY_SIMULATION ? "seems to be" : "was", limit,
                               bottleneck_name(verdict->bottleneck));
    say_suspects(text, incident);
    return g_string_free(text, false);
}

static void lay_out_story(Document *document, const Incident *incident, size_t number) {
    static const Column columns[] = {{"incident", true, FOR_PROGRAMS}, {"from_s", true, FOR_PROGRAMS},
                                     {"to_s", true, FOR_PROGRAMS},     {"since", true, FOR_ALL},
                                     {"series", false, FOR_ALL},       {"unit", false, FOR_PROGRAMS},
                                     {"usual", true, FOR_ALL},         {"during", true, FOR_ALL},
                                     {"from", false, FOR_ALL},         {0}};
    const Run *run = incident->analysis->run;
    g_autoptr(GPtrArray) story = incident_story(incident);
    Table *table = story->len ? document_table(document, "incidents", columns) : NULL;
    FOR_EACH (Mover, mover, story) {
        const Metric *metric = mover->signal->metric;
        table_count(table, number);
        table_number(table, to_seconds(incident->from), (Phrase){""});
        table_number(table, to_seconds(incident->to), (Phrase){""});
        table_number(table, to_seconds(mover->onset),
                     run_moment(run, mover->onset, incident->to - incident->from));
        table_text(table, metric->name);
        table_text(table, base_unit(metric->unit));
        table_quantity(table, mover->usual, metric->unit);
        table_quantity(table, mover->value, metric->unit);
        table_text(table, mover_source(mover));
    }
    for (size_t i = 0; i < MIN(incident->messages->len, MOST_MESSAGES); i++) {
        const Message *message = &g_array_index(incident->messages, Message, i);
        g_autofree char *file = g_path_get_basename(path_of(message));
        long usual = lround(message->usual);
        Phrase against = usual ? phrase("where %ld %s usual", usual, usual == 1 ? "is" : "are")
                               : phrase("which is %s", message->usual < 1e-6 ? "new" : "rare");
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s has %zu line%s like \"%s\", %s.", file,
                     message->count, plural(message->count), message->signal->metric->name, against.text);
    }
}

void lay_out_incident(Document *document, const Incident *incident, size_t number) {
    g_autofree char *sentence = incident_sentence(incident);
    document_add(document, ELEMENT_NOTE, TONE_ALERT, "%s", sentence);
    lay_out_story(document, incident, number);
}

static char *extent_of(const GPtrArray *analyses) {
    const Run *run = ((Analysis *)analyses->pdata[0])->run;
    size_t logs = 0;
    FOR_EACH (Analysis, analysis, analyses) {
        g_autoptr(GPtrArray) sources = run_sources(analysis->run);
        logs += sources->len + analysis->run->joined_paths->len;
    }
    GString *text = g_string_new("");
    g_string_printf(text, "%zu log%s", logs, plural(logs));
    if (analyses->len > 1)
        g_string_append_printf(text, " of %u recordings, the first", analyses->len);
    g_string_append_printf(text, "%s from %s", analyses->len > 1 ? "" : ",",
                           run_span(run, run_begin(run), run_end(run)).text);
    Phrase stamp = run_stamp(run, run_begin(run) / SECOND * SECOND);
    if (!*stamp.text)
        return g_string_free(text, false);
    const char *offset = stamp.text + strlen(stamp.text) - strlen("+00:00");
    g_string_append_printf(text, " UTC%s", g_str_equal(offset, "+00:00") ? "" : offset);
    if (run_seconds(run) < to_seconds(DAY))
        g_string_append_printf(text, " on %.10s", stamp.text);
    if (run->zone_assumed)
        g_string_append(text, " (that zone is assumed; --tz sets another)");
    return g_string_free(text, false);
}

void lay_out_post_mortem_answer(Document *document, const PostMortem *post_mortem,
                                const GPtrArray *analyses) {
    g_autofree char *extent = extent_of(analyses);
    guint count = post_mortem->incidents->len;
    if (post_mortem->of_windows)
        document_answer(document, "%u window%s in %s.", count, plural(count), extent);
    else if (count)
        document_answer(document, "%u incident%s in %s.", count, plural(count), extent);
    else if (!post_mortem->typical)
        document_answer(document, "No incident in %s.", extent);
    else if (post_mortem->searched == 1)
        document_answer(document,
                        "No incident in %s; a change of %.0f%% in one sample of %s would have been seen.",
                        extent, 100 * post_mortem->smallest_seen, post_mortem->typical->metric->name);
    else
        document_answer(
            document,
            "No incident in %s; of its %zu series, a typical one would have shown a change of %.0f%% in "
            "one sample.",
            extent, post_mortem->searched, 100 * post_mortem->smallest_seen);
}

void lay_out_background(Document *document, const PostMortem *post_mortem) {
    for (guint i = 0; i < MIN(post_mortem->silences->len, MOST_NAMED); i++) {
        const Silence *silence = &g_array_index(post_mortem->silences, Silence, i);
        document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                     "%s has no samples from %s (%s), so nothing is known of that time.", silence->path,
                     run_span(silence->analysis->run, silence->from, silence->to).text,
                     length_of(silence->to - silence->from).text);
    }
    for (guint i = 0; i < MIN(post_mortem->routines->len, MOST_NAMED); i++) {
        const Routine *routine = post_mortem->routines->pdata[i];
        g_autofree char *place = place_of(routine->analysis);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH (Signal, signal, routine->signals)
            g_ptr_array_add(names, signal->metric->name);
        g_autofree char *list = text_join_briefly(names);
        document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                     "A routine%s%s, which counts as usual: every %s for %s, %zu times, in %s.",
                     *place ? " on " : "", place, length_of(routine->period.period).text,
                     length_of(routine->period.length).text, routine->period.count, list);
    }
    if (post_mortem->routines->len > MOST_NAMED)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "--format json has %u more routines.",
                     post_mortem->routines->len - MOST_NAMED);
}

static json_t *json_of_movers(const Incident *incident) {
    json_t *series = json_array();
    for (size_t i = 0; i < incident->movers->len; i++) {
        const Mover *mover = &g_array_index(incident->movers, Mover, i);
        const Metric *metric = mover->signal->metric;
        json_array_append_new(
            series, json_pack("{so so so so so so sf so}", "name", json_of_text(metric->name), "source",
                              json_of_text(mover_path(mover)), "unit", json_of_text(base_unit(metric->unit)),
                              "usual", json_of_number(mover->usual), "value", json_of_number(mover->value),
                              "onset", json_of_stamp(incident->analysis->run, mover->onset), "onset_s",
                              to_seconds(mover->onset), "score", json_of_number(mover->score)));
    }
    return series;
}

static json_t *json_of_incident(const Incident *incident) {
    const Run *run = incident->analysis->run;
    json_t *suspects = json_array(), *lines = json_array(), *sharers = json_array();
    FOR_EACH (Mover, mover, incident->suspects)
        json_array_append_new(suspects, json_of_text(mover->signal->process));
    FOR_EACH (Analysis, analysis, incident->sharers)
        json_array_append_new(sharers, json_of_levels(analysis->run->levels));
    for (size_t i = 0; i < incident->messages->len; i++) {
        const Message *message = &g_array_index(incident->messages, Message, i);
        json_array_append_new(lines,
                              json_pack("{so so sI so}", "source", json_of_text(path_of(message)), "text",
                                        json_of_text(message->signal->metric->name), "count",
                                        (json_int_t)message->count, "usual", json_of_number(message->usual)));
    }
    return json_pack("{so so so so so sf sf sb ss so so so}", "name", json_of_text(incident->name), "levels",
                     json_of_levels(run->levels), "shared_with", sharers, "from",
                     json_of_stamp(run, incident->from), "to", json_of_stamp(run, incident->to), "from_s",
                     to_seconds(incident->from), "to_s", to_seconds(incident->to), "ongoing",
                     incident->ongoing, "bottleneck", bottleneck_name(incident->judged.verdict.bottleneck),
                     "suspects", suspects, "series", json_of_movers(incident), "lines", lines);
}

static json_t *json_of_silences(const GArray *silences) {
    json_t *gaps = json_array();
    for (size_t i = 0; i < silences->len; i++) {
        const Silence *silence = &g_array_index(silences, Silence, i);
        const Run *run = silence->analysis->run;
        json_array_append_new(gaps, json_pack("{so so so sf sf}", "source", json_of_text(silence->path),
                                              "from", json_of_stamp(run, silence->from), "to",
                                              json_of_stamp(run, silence->to), "from_s",
                                              to_seconds(silence->from), "to_s", to_seconds(silence->to)));
    }
    return gaps;
}

json_t *json_of_post_mortem(const PostMortem *post_mortem, const GPtrArray *analyses) {
    json_t *incidents = json_array(), *routines = json_array(), *sources = json_array();
    FOR_EACH (Incident, incident, post_mortem->incidents)
        json_array_append_new(incidents, json_of_incident(incident));
    FOR_EACH (Routine, routine, post_mortem->routines) {
        json_t *names = json_array();
        FOR_EACH (Signal, signal, routine->signals)
            json_array_append_new(names, json_of_text(signal->metric->name));
        json_array_append_new(routines, json_pack("{so sf sf sI so}", "levels",
                                                  json_of_levels(routine->analysis->run->levels), "period_s",
                                                  to_seconds(routine->period.period), "length_s",
                                                  to_seconds(routine->period.length), "count",
                                                  (json_int_t)routine->period.count, "series", names));
    }
    FOR_EACH (Analysis, analysis, analyses) {
        json_auto_t *own = json_of_sources(analysis->run);
        json_array_extend(sources, own);
    }
    return json_pack("{so so so so sI so}", "incidents", incidents, "routines", routines, "gaps",
                     json_of_silences(post_mortem->silences), "sources", sources, "searched",
                     (json_int_t)post_mortem->searched, "smallest_seen",
                     json_of_number(post_mortem->smallest_seen));
}
