// perf's -j output is often invalid JSON (a bare 100,00, unescaped quotes), so its pairs are scanned, not
// parsed.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/perf/row.h"

// A quote closes a string only where the next pair, or the object's end, follows.
static const char *closing_quote(const char *text) {
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(quote + 1, '"')) {
        const char *next = text_skip_blanks(quote + 1);
        if (*next == '\0' || *next == '}' || (*next == '"' && g_ascii_isalpha(next[1])) ||
            (*next == ',' && strchr("\"}", *text_skip_blanks(next + 1))))
            return quote;
    }
    return NULL;
}

bool perf_json_next(const char **cursor, char key[64], char value[256]) {
    const char *open = strchr(*cursor, '"'), *close = open ? strchr(open + 1, '"') : NULL;
    const char *start = close ? text_after(close + 1, ":") : NULL, *end = NULL;
    if (!start)
        return false;
    if (*start == '"') {
        if (!(end = closing_quote(++start)))
            return false;
        *cursor = end + 1;
    } else {
        *cursor = end = start + strcspn(start, "\"}");
        while (end > start && strchr(", ", end[-1]))
            end--;
    }
    g_strlcpy(key, open + 1, MIN(64, (size_t)(close - open)));
    g_strlcpy(value, start, MIN(256, (size_t)(end - start) + 1));
    g_strstrip(value);
    return true;
}

static double read_number(const char *text) {
    double number = NAN;
    return number_parse_ungrouped(text, &number) ? number : NAN;
}

RowKind perf_parse_json(const char *line, PerfRow *row) {
    char key[64], value[256], metric_value[256] = "", metric_unit[256] = "";
    bool has_value = false, damaged = !strchr(line, '}');
    perf_row_init(row);
    for (const char *cursor = line; perf_json_next(&cursor, key, value);) {
        if (g_str_equal(key, "interval")) {
            double seconds = read_number(value);
            row->stamped = seconds > 0 && seconds < MAX_RUN_SECONDS;
            row->stamp = row->stamped ? to_nanos(seconds) : 0;
            damaged |= !row->stamped;
        } else if (g_str_equal(key, "counter-value")) {
            has_value = true;
            damaged |= !perf_read_value(value, false, row);
            row->has_fraction = row->value != floor(row->value);
        } else if (g_str_equal(key, "cpu")) {
            g_snprintf(row->scope, sizeof row->scope, "CPU%.9s", value);
        } else if (text_is_one_of(key, "socket|die|core|node|cache|cluster|thread")) {
            g_strlcpy(row->scope, value, sizeof row->scope);
        }
        if (g_str_equal(key, "unit"))
            g_strlcpy(row->unit, value, sizeof row->unit);
        if (g_str_equal(key, "event"))
            g_strlcpy(row->event, value, sizeof row->event);
        if (g_str_equal(key, "cgroup"))
            g_strlcpy(row->cgroup, value, sizeof row->cgroup);
        if (g_str_equal(key, "event-runtime"))
            row->run_time = read_number(value);
        if (g_str_equal(key, "pcnt-running"))
            row->running = read_number(value) / 100;
        if (g_str_equal(key, "metric-value"))
            g_strlcpy(metric_value, value, sizeof metric_value);
        if (g_str_equal(key, "metric-unit"))
            g_strlcpy(metric_unit, value, sizeof metric_unit);
        row->has_spread |= g_str_equal(key, "variance");
    }
    row->closed = true;
    perf_note_metric(row, metric_value, metric_unit);
    if (!has_value && !*row->event && !strstr(line, "\"counter-value\""))
        return *metric_value || strstr(line, "\"metricgroup\"") ? ROW_METRIC : ROW_FOREIGN;
    return damaged || !has_value || !perf_is_event_name(row->event) || !perf_is_unit(row->unit) ? ROW_DAMAGED
                                                                                                : ROW_COUNTER;
}
