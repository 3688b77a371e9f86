// [stamp] [scope [n]] value unit event [cgroup] [spread%] [run-time running%] [metric-value metric-unit]
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/perf/row.h"
#include "ingest/metrics/counters.h"
#include "ingest/read/fields.h"

#define LONGEST_ROW 2047
#define USUAL_SIGNS ",;\t|!:#$%&*+=?@\\^`~/"
#define RARE_SIGNS "\"'()[]"

typedef struct {
    char **at;
    size_t count;
    const char *separator;
    bool split_fractions; // a decimal comma under -x, makes two fields of one number
} RowParts;

static const char *field(const RowParts *fields, size_t index) {
    return index < fields->count ? fields->at[index] : "";
}

static bool is_whole(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static bool read_number(const char *text, double *value) {
    return number_parse(text, '.', value) || number_parse(text, ',', value);
}

static bool is_value(const char *text) {
    PerfRow scratch;
    return perf_read_value(text, false, &scratch);
}

static char **split(const char *line, const char *separator) {
    if (strchr(line, '"') && separator[1] == '\0' && *separator != '"') {
        char **quoted = fields_copy(line, *separator);
        if (*quoted)
            return quoted;
        g_strfreev(quoted);
    }
    g_autofree char *copy = g_strdup(*separator == ' ' ? text_skip_blanks(line) : line);
    char *none = strstr(copy, "<not ");
    if (none)
        none[4] = '_';
    char **fields = g_strsplit(copy, separator, -1);
    for (char **at = fields; *at; at++)
        g_strstrip(*at);
    return fields;
}

// Reads from the event on. Returns whether the run time and the running share are there.
static bool take_tail(RowParts *fields, size_t at, PerfRow *row) {
    g_strlcpy(row->event, field(fields, at++), sizeof row->event);
    // Under -x/, pmu/event/ is three fields, and the third holds its modifiers.
    double number = 0;
    if (g_str_equal(fields->separator, "/") && at + 3 < fields->count && *field(fields, at) &&
        !read_number(field(fields, at), &number) && !g_str_has_suffix(field(fields, at), "%") &&
        !g_ascii_isdigit(*field(fields, at + 1))) {
        for (size_t end = at + 2; at < end; at++) {
            g_strlcat(row->event, "/", sizeof row->event);
            g_strlcat(row->event, field(fields, at), sizeof row->event);
        }
    }
    // The terms of pmu/a=1,b=2/ keep their commas.
    while (strchr(row->event, '/') && strchr(row->event, '/') == strrchr(row->event, '/') &&
           at < fields->count) {
        g_strlcat(row->event, ",", sizeof row->event);
        g_strlcat(row->event, field(fields, at++), sizeof row->event);
    }
    row->closed = at < fields->count;
    if (!g_str_has_suffix(field(fields, at), "%") && !read_number(field(fields, at), &number))
        g_strlcpy(row->cgroup, field(fields, at++), sizeof row->cgroup);
    bool comma = g_str_equal(fields->separator, ",");
    if (comma && strlen(field(fields, at + 1)) == 3 && g_str_has_suffix(field(fields, at + 1), "%") &&
        strlen(field(fields, at)) <= 3) {
        fields->split_fractions = true;
        at++;
    }
    row->has_spread = g_str_has_suffix(field(fields, at), "%");
    at += row->has_spread;
    // The run time is in whole nanoseconds.
    if (!number_parse_grouped(field(fields, at), &row->run_time) || row->run_time != floor(row->run_time) ||
        !read_number(field(fields, at + 1), &row->running)) {
        row->run_time = row->running = NAN;
        return false;
    }
    if (comma && is_whole(field(fields, at + 1)) && is_whole(field(fields, at + 2)) &&
        strlen(field(fields, at + 2)) == 2 && !g_ascii_isalpha(*field(fields, at + 3))) {
        fields->split_fractions = true;
        row->running += g_ascii_strtod(field(fields, at + 2), NULL) / 100;
    }
    row->running /= 100;
    return row->running >= 0 && row->running < 1.1;
}

// Reads the fields before the value. A spreadsheet may have trimmed the stamp's decimals.
static bool take_head(const RowParts *fields, size_t count, PerfRow *row) {
    size_t at = 0;
    double seconds = 0;
    row->summary = count > 0 && text_equal(field(fields, 0), "summary");
    row->stamped =
        count > 0 && read_number(field(fields, 0), &seconds) && seconds > 0 && seconds < MAX_RUN_SECONDS;
    row->stamp = row->stamped ? to_nanos(seconds) : 0;
    at += row->summary || row->stamped;
    if (at == count)
        return true;
    if (count == at + 2 && is_whole(field(fields, at + 1)) &&
        perf_scope(field(fields, at)).kind != SCOPE_PROCESS)
        count--;
    for (size_t first = at; at < count; at++) {
        g_strlcat(row->scope, at > first ? fields->separator : "", sizeof row->scope);
        g_strlcat(row->scope, field(fields, at), sizeof row->scope);
    }
    const char *dash = strrchr(row->scope, '-');
    return *row->scope && (perf_scope(row->scope).kind != SCOPE_PROCESS || (dash && is_whole(dash + 1)));
}

// `last` is the field before the unit.
static bool take_value_and_head(const RowParts *fields, size_t last, PerfRow *row) {
    const char *value = field(fields, last);
    size_t digits = strlen(value);
    Nanos stamp;
    if (fields->split_fractions && last > 0 && is_whole(value) && (digits == 2 || digits == 6) &&
        is_whole(field(fields, last - 1))) {
        // After a scope, the first whole number is the count of counters, not half of the value.
        bool after_scope = last > 1 && !perf_scan_stamp(field(fields, last - 2), &stamp) &&
                           !is_whole(field(fields, last - 2)) &&
                           perf_scope(field(fields, last - 2)).kind < SCOPE_PROCESS &&
                           !g_str_has_prefix(field(fields, last - 2), "CPU");
        g_autofree char *joined = g_strconcat(field(fields, last - 1), ".", value, NULL);
        if (!after_scope)
            return perf_read_value(joined, false, row) && take_head(fields, last - 1, row);
    }
    // A count is whole, so a mark before three digits can only group them.
    return perf_read_value(value, *row->unit == '\0', row) && take_head(fields, last, row);
}

// The first metric of a default group has a run time and a running share, but no count or event.
static bool opens_default_group(const RowParts *fields, size_t at) {
    double share = NAN;
    at += g_str_has_suffix(field(fields, at), "%") ? 1 : 0;
    if (!is_whole(field(fields, at)) || !read_number(field(fields, at + 1), &share) || share > 100)
        return false;
    at += strlen(field(fields, at + 2)) == 2 && is_whole(field(fields, at + 2)) ? 3 : 2;
    return at + 1 < fields->count && !*field(fields, at);
}

static RowKind parse_metric_row(const RowParts *fields, PerfRow *row) {
    size_t first_empty = 0, last = fields->count;
    while (first_empty < fields->count && *field(fields, first_empty))
        first_empty++;
    while (last > 0 && *field(fields, last - 1) == '\0')
        last--;
    if (first_empty + 3 > fields->count || first_empty > 3)
        return ROW_FOREIGN;
    bool bare =
        !*field(fields, first_empty + 1) &&
        (!*field(fields, first_empty + 2) || g_str_has_prefix(field(fields, first_empty + 2), "Topdown"));
    if (!bare && !opens_default_group(fields, first_empty + 1))
        return ROW_FOREIGN;
    perf_row_init(row);
    if (!take_head(fields, first_empty, row))
        return ROW_FOREIGN;
    if (last >= 2)
        perf_note_metric(row, field(fields, last - 2), field(fields, last - 1));
    return ROW_METRIC;
}

static RowKind parse_fields(RowParts *fields, PerfRow *row) {
    if (parse_metric_row(fields, row) == ROW_METRIC)
        return ROW_METRIC;
    Nanos stamp;
    size_t earliest_value = perf_scan_stamp(field(fields, 0), &stamp) != NULL;
    for (size_t event = earliest_value + 1; event < MIN(fields->count, 9); event++) {

        if (!perf_is_event_name(field(fields, event)))
            continue;
        bool has_unit = event >= earliest_value + 2 && perf_is_unit(field(fields, event - 1));
        if (!has_unit && (!is_value(field(fields, event - 1)) || is_value(field(fields, event + 1)) ||
                          !counter_is_known(field(fields, event))))
            continue;
        perf_row_init(row);
        fields->split_fractions = false;
        bool full = take_tail(fields, event, row);
        if (has_unit)
            g_strlcpy(row->unit, field(fields, event - 1), sizeof row->unit);
        if (!perf_is_event_name(row->event))
            continue;
        if (!take_value_and_head(fields, event - 1 - has_unit, row)) {
            if (full)
                return ROW_DAMAGED;
            continue;
        }
        if (fields->count >= 2)
            perf_note_metric(row, field(fields, fields->count - 2), field(fields, fields->count - 1));
        // The old layouts end at the event, and could be any program's output.
        if (full || (isnan(row->running) && has_unit && earliest_value) || counter_is_known(row->event))
            return ROW_COUNTER;
    }
    return ROW_FOREIGN;
}

static bool is_too_long(const char *line) {
    return strnlen(line, LONGEST_ROW + 1) > LONGEST_ROW;
}

RowKind perf_parse_csv(const char *line, const char *separator, PerfRow *row) {
    perf_row_init(row);
    if (is_too_long(line) || !strstr(line, separator))
        return ROW_FOREIGN;
    g_auto(GStrv) parts = split(line, separator);
    RowParts fields = {parts, g_strv_length(parts), separator, false};
    return parse_fields(&fields, row);
}

// A count and a run time each have the separator after them. This spares most of a program's lines the split.
static bool follows_number(const char *line, const char *separator) {
    for (const char *at = strstr(line, separator); at; at = strstr(at + 1, separator)) {
        const char *end = at;
        while (end > line && (g_ascii_isspace(end[-1]) || end[-1] == '"'))
            end--;
        if (end > line && (g_ascii_isdigit(end[-1]) || strchr(".,>", end[-1])))
            return true;
    }
    return false;
}

// Likewise, a row that is parted by blanks needs a run time and a running share.
static bool has_two_numbers(const char *line) {
    size_t numbers = 0;
    for (const char *at = line; *at; at++)
        numbers += g_ascii_isdigit(*at) && (at == line || g_ascii_isspace(at[-1]) || at[-1] == '"');
    return numbers >= 2;
}

// Links and paths hold slashes, and prose holds quotes. So a separator that is not yet known must part a
// whole row, and only a known event shows that a line is a damaged one.
static RowKind try_separator(const char *line, const char *separator, PerfRow *row) {
    RowKind kind = follows_number(line, separator) ? perf_parse_csv(line, separator, row) : ROW_FOREIGN;
    if (kind == ROW_COUNTER && isnan(row->run_time) && (separator[1] || strchr("/" RARE_SIGNS, *separator)))
        return ROW_FOREIGN;
    return kind == ROW_DAMAGED && !counter_is_known(row->event) ? ROW_FOREIGN : kind;
}

static RowKind guess_among(const char *signs, const char *line, char separator[8], PerfRow *row) {
    RowKind best = ROW_FOREIGN;
    int tries = 0;
    for (const char *at = strpbrk(line, signs); at && tries < 3;
         at = strpbrk(at + strspn(at, signs), signs), tries++) {
        // An empty field doubles the separator, so the shortest that fits is the one.
        for (size_t length = 1; length <= MIN(strspn(at, signs), 7); length++) {
            char candidate[8];
            g_strlcpy(candidate, at, length + 1);
            RowKind kind = try_separator(line, candidate, row);
            if (kind == ROW_DAMAGED)
                best = kind;
            if (kind != ROW_COUNTER)
                continue;
            g_strlcpy(separator, candidate, 8);
            return kind;
        }
    }
    return best;
}

RowKind perf_guess_csv(const char *line, char separator[8], PerfRow *row) {
    if (is_too_long(line) || !strpbrk(line, "0123456789<"))
        return ROW_FOREIGN;
    RowKind best = guess_among(USUAL_SIGNS, line, separator, row);
    if (best == ROW_COUNTER || guess_among(RARE_SIGNS, line, separator, row) == ROW_COUNTER)
        return ROW_COUNTER;
    if (!has_two_numbers(line) || perf_parse_csv(line, " ", row) != ROW_COUNTER || isnan(row->run_time))
        return best;
    g_strlcpy(separator, " ", 8);
    return ROW_COUNTER;
}
