#include "ingest/formats/native/native.h"

#include "ingest/base/number.h"
#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/model/splice.h"
#include "ingest/model/wall_clock.h"
#include "ingest/read/fields.h"

#define VALUES_PER_LINE 1000

// A spreadsheet would start a new cell at a separator, so such a line is written as one quoted cell.
static void write_comment(FILE *out, const char *key, const char *value) {
    g_autofree char *printable = text_printable(value);
    g_autofree char *line = g_strdup_printf("# %s: %s", key, printable);
    fields_write(out, line);
    fputc('\n', out);
}

static void write_time(FILE *out, Nanos time) {
    fprintf(out, "%" G_GINT64_FORMAT ".%09d", time / SECOND, (int)(time % SECOND));
}

static bool has_column(const Series *series) {
    return !series->event->track->sparse || series->scope.kind != SCOPE_PROCESS || series->absent != 0;
}

static char *label_of(const Series *series) {
    GString *label = g_string_new("");
    g_autofree char *scope = scope_spell(&series->scope);
    g_autofree char *unit = g_strdelimit(g_strdup(series->event->unit_name), "[]", ' ');
    native_escape(label, series->event->name);
    g_string_append_c(label, '@');
    native_escape(label, scope);
    g_string_append_printf(label, " [%s]", unit);
    return g_string_free(label, false);
}

// "LABEL=ROW VALUE...", in as many lines as it takes.
static void write_thread(FILE *out, const Series *series) {
    g_autofree char *label = label_of(series);
    for (size_t from = 0; from < series->count; from += VALUES_PER_LINE) {
        g_autoptr(GString) line = g_string_new(label);
        g_string_append_printf(line, "=%zu", series->first + from + 1);
        for (size_t i = from; i < MIN(from + VALUES_PER_LINE, series->count); i++)
            text_list_add(line, " ", isnan(series->values[i]) ? "-" : number_exact(series->values[i]).text);
        write_comment(out, "thread", line->str);
    }
}

static void write_heading(FILE *out, const Track *track, const GPtrArray *columns, bool has_marks) {
    fputs("time [s],start [s]", out);
    FOR_EACH (Series, series, columns) {
        g_autofree char *label = label_of(series);
        fputc(',', out);
        fields_write(out, label);
    }
    fputs(has_marks ? ",mark\n" : "\n", out);
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            if (!has_column(series))
                write_thread(out, series);
    FOR_EACH (Event, event, track->events) {
        if (event->step == 0 && event->running == 1 && !event->derived && !event->unsupported)
            continue;
        g_autofree char *note =
            g_strjoin(" ", number_exact(event->step).text, number_exact(event->running).text,
                      event->derived       ? "derived"
                      : event->unsupported ? "unsupported"
                                           : "printed",
                      event->name, NULL);
        write_comment(out, "event", note);
    }
}

// Writes the last mark that begins before `end`, and moves `next` past it.
static void write_mark(FILE *out, const GArray *marks, size_t *next, Nanos end) {
    g_autoptr(GString) name = g_string_new("");
    for (; *next < marks->len && g_array_index(marks, Mark, *next).time < end; (*next)++)
        native_escape(g_string_truncate(name, 0), g_array_index(marks, Mark, *next).name);
    fputc(',', out);
    fields_write(out, name->str);
}

// `marks` may be NULL.
static void write_track(FILE *out, const Track *track, const GArray *marks) {
    const Nanos *edges = track_edges(track);
    size_t next_mark = 0;
    if (track->holds != HOLDS_COUNTS)
        write_comment(out, "holds", native_holds_name(track->holds));
    if (track->counts_each)
        write_comment(out, "rows", NATIVE_OCCURRENCES);
    if (track->coverage != COVERS_UNSTATED)
        write_comment(out, "covers", coverage_name(track->coverage));
    if (track->start_slack)
        write_comment(out, "start slack", number_exact(to_seconds(track->start_slack)).text);
    if (!track->timed)
        write_comment(out, "length", "unknown");
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            if (has_column(series))
                g_ptr_array_add(columns, series);
    write_heading(out, track, columns, marks != NULL);
    for (size_t i = 0; i < track_length(track) && !ferror(out); i++) {
        write_time(out, edges[i + 1]);
        fputc(',', out);
        if (i == 0)
            write_time(out, edges[0]);
        FOR_EACH (Series, series, columns) {
            fputc(',', out);
            fputs(number_exact(series_at(series, i)).text, out);
        }
        if (marks)
            write_mark(out, marks, &next_mark, edges[i + 1]);
        fputc('\n', out);
    }
}

// Marks go with the track whose rows begin where they do.
static const Track *track_for_marks(const Run *run) {
    Nanos last = run->marks->len ? g_array_index(run->marks, Mark, run->marks->len - 1).time : 0;
    FOR_EACH (Track, track, run->tracks)
        for (size_t i = 0; i < track_length(track); i++)
            if (track_edges(track)[i] == last)
                return track;
    return run_first_track(run);
}

static void write_repeats(FILE *out, const Value *value) {
    for (size_t from = 0; from < value->repeats->len; from += VALUES_PER_LINE) {
        g_autoptr(GString) line = g_string_new(value->name);
        for (size_t i = from; i < MIN(from + VALUES_PER_LINE, value->repeats->len); i++)
            text_list_add(line, i == from ? "=" : " ",
                          number_exact(g_array_index(value->repeats, double, i)).text);
        write_comment(out, "values", line->str);
    }
}

static void write_experiment(FILE *out, const Run *run) {
    FOR_EACH (FactorLevel, entry, run->levels->list) {
        g_autofree char *line = g_strconcat(entry->factor, "=", entry->level, NULL);
        write_comment(out, "factor", line);
    }
    FOR_EACH (Value, value, run->values) {
        g_autofree char *line =
            g_strdup_printf("%s [%s]=%s", value->name, value->unit, number_exact(value->number).text);
        write_comment(out, "value", line);
        if (value->repeats)
            write_repeats(out, value);
    }
    // The column of marks cannot end a phase, or begin one within a row.
    for (size_t i = 0, count = run_ends_phases(run) ? run->marks->len : 0; i < count; i++) {
        const Mark *mark = &g_array_index(run->marks, Mark, i);
        g_autofree char *line =
            g_strdup_printf("%s=%s", number_exact(to_seconds(mark->time)).text, mark->name);
        write_comment(out, "mark", line);
    }
}

static int oldest_format_for(const Run *run) {
    int version = run->levels->list->len || run->values->len || run_ends_phases(run) ? 2 : 1;
    FOR_EACH (Track, track, run->tracks)
        version = track->holds != HOLDS_COUNTS ? 3 : MAX(version, 1 + track->sparse);
    FOR_EACH (Value, value, run->values)
        version = value->repeats ? 3 : version;
    return version;
}

static void write_run(FILE *out, const Run *run) {
    bool ends = run_ends_phases(run);
    fprintf(out, "# bwlens log %d\n", oldest_format_for(run));
    write_comment(out, "run", run_title(run));
    write_experiment(out, run);
    g_autoptr(Facts) all_facts = facts_new();
    facts_fill(all_facts, run->facts);
    resumptions_to_facts(run, all_facts);
    g_autofree char *facts = facts_spell(all_facts);
    fputs(facts, out);
    if (run->zone)
        write_comment(out, "start", stamp_iso(run->start, run->zone).text);
    if (run->peak > 0)
        write_comment(
            out, "peak",
            phrase("%s B/s%s", number_exact(run->peak).text, run->peak_theoretical ? " theoretical" : "")
                .text);
    if (run->command)
        write_comment(out, "command", run->command);
    if (run->cropped)
        write_comment(out, "cropped", run->cut_short ? "short" : "yes");
    if (run->repeats)
        write_comment(out, "repeats",
                      phrase("%s%s", run->repeats > 0 ? phrase("%d", run->repeats).text : "unknown",
                             run->repeats_are_means ? " (means)" : "")
                          .text);
    FOR_EACH (Warning, warning, run->warnings) {
        g_autofree char *message = warning_message(warning);
        g_autofree char *line = g_strconcat(warning->code, ": ", message, NULL);
        write_comment(out, "warning", line);
    }
    const Track *marked = run->marks->len && !ends ? track_for_marks(run) : NULL;
    FOR_EACH (Track, track, run->tracks) {
        write_comment(out, "clock", track->format);
        write_track(out, track, track == marked ? run->marks : NULL);
    }
}

void native_write(FILE *out, const GPtrArray *runs) {
    FOR_EACH (Run, run, runs)
        write_run(out, run);
}
