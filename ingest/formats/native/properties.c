#include "ingest/formats/native/native.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/peak.h"

// "# event: STEP RUNNING FLAGS NAME" follows the heading, and tells what a column's label cannot.
static void take_event_note(Import *import, const char *note) {
    g_auto(GStrv) fields = g_strsplit(note, " ", 4);
    Event *event =
        g_strv_length(fields) == 4 ? g_hash_table_lookup(import->track->events_by_name, fields[3]) : NULL;
    if (!event)
        return;
    number_scan(fields[0], &event->step);
    number_scan(fields[1], &event->running);
    event->derived = g_str_equal(fields[2], "derived");
    event->unsupported = g_str_equal(fields[2], "unsupported");
}

void native_take_property(Import *import, const char *line) {
    const char *value = NULL;
    Stamp stamp;
    Peak peak = {0};
    if ((value = text_after(line, "start:"))) {
        if (stamp_parse(value, DATE_ORDER_UNKNOWN, &stamp))
            import_set_start(import, stamp);
        else
            import_fail(import,
                        "the start '%.40s' cannot be read; write it like 2026-03-02T09:00:00.250+01:00",
                        value);
    } else if ((value = text_after(line, "peak:"))) {
        if (!peak_from_text(value, &peak))
            import_fail(import, "the peak '%.40s' cannot be read; write it like 76.8 GB/s or DDR4-2400x4",
                        value);
        import->run->peak = peak.rate;
        import->run->peak_theoretical = peak.theoretical;
        peak_clear(&peak);
    } else if ((value = text_after(line, "covers:"))) {
        import->track->coverage = coverage_named(value);
    } else if ((value = text_after(line, "command:")) && !import->run->command) {
        import->run->command = text_printable(value);
    } else if ((value = text_after(line, "warning:")) && strstr(value, ": ")) {
        g_autofree char *code = g_strndup(value, strspn(value, "abcdefghijklmnopqrstuvwxyz-"));
        if (strlen(code) < 32)
            warnings_add_coded(import->run->warnings, code, strstr(value, ": ") + 2);
    } else if ((value = text_after(line, "cropped:"))) {
        import->run->cropped = text_is_one_of(value, "yes|short");
        import->run->cut_short = text_equal(value, "short");
    } else if ((value = text_after(line, "repeats:"))) {
        import->run->repeats = -1;
        import->run->repeats_are_means = text_has(value, "(means)");
        text_index(value, "", &import->run->repeats);
    } else if ((value = text_after(line, "start slack:"))) {
        duration_parse(value, &import->track->start_slack);
    } else if ((value = text_after(line, "event:"))) {
        take_event_note(import, value);
    }
}

static void take_mark(Import *import, const char *time, const char *name) {
    const GArray *marks = import->run->marks;
    Nanos at = 0;
    if (!duration_parse(time, &at) || (marks->len && at < g_array_index(marks, Mark, marks->len - 1).time))
        import_fail(import,
                    "the mark's time '%.40s' cannot be read, or goes back; write it like '# mark: 1.5=solve'",
                    time);
    else
        run_add_mark(import->run, at, name);
}

static void take_value(Import *import, const char *label, const char *digits) {
    g_autofree char *unit = NULL;
    g_autofree char *name = unit_split(label, &unit);
    double number = NAN;
    if (*name && (!*digits || number_parse(digits, '.', &number)))
        run_set_value(import->run, name, unit, number);
    else
        import_fail(import,
                    "the value '%.40s' cannot be read; write it like '# value: requests [1/s]=5300.5'",
                    label);
}

// "LABEL=ROW VALUE...": a thread's values from that row on. In all other rows it did not run.
static void take_thread(Import *import, const char *line) {
    const char *sign = strrchr(line, '=');
    g_autofree char *head = g_strndup(line, sign ? (size_t)(sign - line) : 0);
    g_auto(Label) label = label_parse(head);
    int row = 0;
    const char *at = sign && *label.name ? text_index(sign + 1, "", &row) : NULL;
    Series *series =
        at && row > 0 ? import_series(import, label.name, label.unit, scope_parse(label.scope)) : NULL;
    if (series && series->count && series_end(series) + 1 != (size_t)row)
        at = NULL;
    for (size_t sample = (size_t)row - 1; series && at && *(at = text_skip_blanks(at)); sample++) {
        double value = NAN;
        at = *at == '-' && !g_ascii_isdigit(at[1]) ? at + 1 : number_scan(at, &value);
        series->absent = 0;
        series_set(series, sample, value);
    }
    if (!series || !at)
        import_fail(import,
                    "this line of a thread's values is damaged or out of order; export the log again");
}

Scope native_scope(const Import *import, const char *text) {
    const char *device = import->track->holds == HOLDS_COUNTS ? NULL : text_after(text, "device:");
    return device ? scope_device(device) : scope_parse(text);
}

const char *native_holds_name(Holds holds) {
    static const char *const names[] = {"counts", "readings", "columns", "lines"};
    return names[holds];
}

// "NAME=NUMBER...", after the line of that value.
static void take_repeats(Import *import, const char *line) {
    const char *at = strrchr(line, '=');
    g_autofree char *name = g_strndup(line, at ? (size_t)(at++ - line) : 0);
    Value *value = at ? run_value(import->run, name) : NULL;
    for (double number = 0; value && at && *(at = text_skip_blanks(at)) && (at = number_scan(at, &number));) {
        if (!value->repeats)
            value->repeats = g_array_new(false, false, sizeof(double));
        g_array_append_val(value->repeats, number);
    }
    if (!value || !at)
        import_fail(import, "this line of a value's repeats is damaged; export the log again");
}

bool native_take_format_3(Import *import, const char *line) {
    const char *holds = text_after(line, "holds:"), *repeats = text_after(line, "values:");
    for (Holds kind = 0; holds && kind <= HOLDS_LINES; kind++)
        if (text_equal(holds, native_holds_name(kind)))
            import->track->holds = kind;
    if (repeats)
        take_repeats(import, repeats);
    const char *rows = text_after(line, "rows:");
    bool counts_each = rows && text_equal(rows, NATIVE_OCCURRENCES);
    import->track->counts_each |= counts_each;
    return holds || repeats || counts_each;
}

bool native_take_format_2(Import *import, const char *line) {
    if (text_after(line, "thread:")) {
        take_thread(import, text_after(line, "thread:"));
        return true;
    }
    const char *factor = text_after(line, "factor:"), *value = text_after(line, "value:"),
               *mark = text_after(line, "mark:");
    if (!factor && !value && !mark)
        return false;
    g_auto(GStrv) sides = g_strsplit(factor ? factor : value ? value : mark, "=", 2);
    if (g_strv_length(sides) < 2 || !*g_strstrip(sides[0]))
        import_fail(import,
                    "the line needs a name or time, '=' and what follows, as in '# factor: threads=8'");
    else if (factor)
        levels_set(import->run->levels, sides[0], g_strstrip(sides[1]));
    else if (value)
        take_value(import, sides[0], g_strstrip(sides[1]));
    else
        take_mark(import, sides[0], g_strstrip(sides[1]));
    return true;
}
