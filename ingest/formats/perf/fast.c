#include "ingest/formats/perf/fast.h"

#include "ingest/base/number.h"

#define LONGEST_VALUE 32
// Room for a stamp and a value, so that no comparison reads past the buffer.
#define LOOK_AHEAD 96
#define JSON '{'
#define JSON_STAMP "{\"interval\" : "
#define JSON_VALUE "\"counter-value\" : \""
#define JSON_RUN_TIME "\"event-runtime\" : "
#define JSON_RUNNING ", \"pcnt-running\" : "

static const char *skip_digits(const char *text) {
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

// Whole thousands parted by commas, and perhaps two decimals: forms that no locale reads in another way.
static const char *scan_grouped(const char *text, double *value) {
    const char *at = skip_digits(text);
    if (at == text || (*at == ',' && (at - text > 3 || *text == '0')))
        return NULL;
    while (*at == ',' && skip_digits(at + 1) == at + 4)
        at += 4;
    bool fraction = *at == '.' && skip_digits(at + 1) == at + 3;
    at += fraction ? 3 : 0;
    if (*at != ' ' || at - text > 18)
        return NULL;
    int64_t digits = 0;
    for (; text < at; text++)
        digits = *text < '0' ? digits : digits * 10 + (*text - '0');
    *value = (double)digits / (fraction ? 100 : 1);
    return at;
}

static void learn_separated(Slot *slot, const char *line, const PerfRow *row, const char *separator) {
    Nanos stamp;
    const char *rest = perf_scan_stamp(line, &stamp);
    g_autofree char *after = g_strjoin(separator, "", row->unit, row->event, "", NULL);
    const char *value_end = rest ? strstr(rest, after) : NULL;
    const char *value = value_end ? memrchr(rest, *separator, (size_t)(value_end - rest)) : NULL;
    double number = NAN;
    if (!value || number_scan(++value, &number) != value_end || number != row->value)
        return;
    slot->before_length = (size_t)(value - rest);
    slot->before = g_strndup(rest, slot->before_length);
    slot->after_length = strlen(after);
    slot->after = g_steal_pointer(&after);
}

// In the text layout, the blanks before the value vary with its length.
static void learn_padded(Slot *slot, const char *line, const PerfRow *row) {
    Nanos stamp;
    const char *rest = perf_scan_stamp(line, &stamp), *event = rest ? strstr(rest, row->event) : NULL;
    const char *value_end = event, *value = NULL;
    while (value_end && value_end > rest && !g_ascii_isdigit(value_end[-1]))
        value_end--;
    double number = NAN;
    if (!event || !(value = memrchr(rest, ' ', (size_t)(value_end - rest))) ||
        scan_grouped(value + 1, &number) != value_end || number != row->value)
        return;
    while (value > rest && value[-1] == ' ')
        value--;
    slot->before_length = (size_t)(value - rest) + 1;
    slot->before = g_strndup(rest, slot->before_length);
    slot->after_length = (size_t)(event - value_end) + strlen(row->event);
    slot->after = g_strndup(value_end, slot->after_length);
}

static const char *scan_stamp(const char *line, char separator, Nanos *stamp) {
    if (separator != JSON)
        return perf_scan_stamp(line, stamp);
    return strncmp(line, JSON_STAMP, strlen(JSON_STAMP)) == 0
               ? perf_scan_stamp(line + strlen(JSON_STAMP), stamp)
               : NULL;
}

static void learn_json(Slot *slot, const char *line, const PerfRow *row) {
    Nanos stamp;
    const char *rest = scan_stamp(line, JSON, &stamp), *value = rest ? strstr(rest, JSON_VALUE) : NULL;
    if (!value)
        return;
    value += strlen(JSON_VALUE);
    double number = NAN;
    const char *value_end = number_scan(value, &number);
    const char *run_time = value_end ? strstr(value_end, JSON_RUN_TIME) : NULL;
    // Whatever names the slot must lie in the text that is compared.
    if (!run_time || number != row->value || !g_strstr_len(value_end, run_time - value_end, row->event) ||
        (*row->scope && value - rest == (ptrdiff_t)strlen(", " JSON_VALUE)))
        return;
    slot->before_length = (size_t)(value - rest);
    slot->before = g_strndup(rest, slot->before_length);
    slot->after_length = (size_t)(run_time - value_end) + strlen(JSON_RUN_TIME);
    slot->after = g_strndup(value_end, slot->after_length);
}

void fast_learn(FastPath *fast, Slot *slot, const char *line, const PerfRow *row, const char *separator) {
    if (fast->last)
        fast->last->next = slot;
    fast->last = slot;

    if (!slot || slot->before || !slot->rows || strlen(separator) > 1 || *row->cgroup || *row->metric)
        return;
    slot->separator = *separator;
    if (strchr(line, JSON)) {
        slot->separator = JSON;
        learn_json(slot, line, row);
    } else if (*separator) {
        learn_separated(slot, line, row, separator);
    } else {
        learn_padded(slot, line, row);
    }
}

// Eight bytes at a time, since a call to memcmp costs as much as the comparison. `text` must hold `length`.
static bool matches(const char *text, const char *expected, size_t length) {
    if (length < 8)
        return length == 1 ? *text == *expected : memcmp(text, expected, length) == 0;
    for (size_t at = 0; at + 8 < length; at += 8)
        if (memcmp(text + at, expected + at, 8) != 0)
            return false;
    return memcmp(text + length - 8, expected + length - 8, 8) == 0;
}

// `tail` is "run-time,running%" and what follows. Returns the share's end, or NULL. A share without a point
// means a decimal comma.
static const char *read_running(const char *tail, const char *limit, char separator, double *running) {
    const char *share = skip_digits(tail);
    size_t between = separator == JSON ? strlen(JSON_RUNNING) : 1;
    if (share == tail || (size_t)(limit - share) < between + 6 ||
        (separator == JSON ? !matches(share, JSON_RUNNING, between) : *share != separator))
        return NULL;
    share += between;
    *running = 1;
    if (memcmp(share, "100.00", 6) == 0)
        return share + 6;
    const char *end = *skip_digits(share) == '.' ? number_scan(share, running) : NULL;
    *running = fmax(*running / 100, 0.005);
    return *running <= 1 ? end : NULL;
}

// `tail` follows the event's name: perhaps a comment, and perhaps "(running%)". Returns the line's end, or
// NULL.
static const char *read_padded_tail(const char *tail, double *running) {
    const char *at = tail + strspn(tail, " ");
    *running = 1;
    if (at > tail && *at == '#')
        at += strcspn(at, "([\n\r\"");
    if (at > tail && *at == '(') {
        const char *end = *skip_digits(at + 1) == '.' ? number_scan(at + 1, running) : NULL;
        *running = fmax(*running / 100, 0.005);
        if (!end || end[0] != '%' || end[1] != ')' || *running > 1)
            return NULL;
        at = end + 2;
    }
    at += *at == '\r';
    return *at == '\n' ? at : NULL;
}

// The end of the line; or NULL if it holds a top-down share, which only the general parser records. Each such
// name has "_b", "_l", "_sp" or "ng" in it.
static const char *pass_metric(const char *at) {
    for (; *at != '\n'; at++)
        if (*at == '_' ? strchr("bBl", at[1]) || (at[1] == 's' && at[2] == 'p') : *at == 'g' && at[-1] == 'n')
            return NULL;
    return at;
}

// The same for JSON, where the line must end its object and begin no other.
static const char *pass_json_metric(const char *at) {
    const char *end = pass_metric(at);
    bool closed = end && end[end[-1] == '\r' ? -2 : -1] == '}';
    return closed && !memchr(at, JSON, (size_t)(end - at)) ? end : NULL;
}

// Returns where the next row begins, or NULL if this one is not as expected.
static const char *take_row(FastPath *fast, Block *block, const char *row, const char *end) {
    Slot *slot = fast->last->next;
    if (!slot || !slot->before || (size_t)(end - row) < slot->before_length + slot->after_length + LOOK_AHEAD)
        return NULL;
    const char *at = row + fast->stamp_length;
    Nanos stamp = 0;
    bool same_stamp = fast->stamp_length && matches(row, fast->stamp, fast->stamp_length);
    if (!same_stamp && (!(at = scan_stamp(row, slot->separator, &stamp)) || stamp < block_stamp(block) ||
                        at - row > (ptrdiff_t)sizeof fast->stamp))
        return NULL;
    size_t stamp_length = (size_t)(at - row);
    double value = 0, running = 1;
    if (!matches(at, slot->before, slot->before_length))
        return NULL;
    const char *digits = at + slot->before_length;
    digits += slot->separator ? 0 : strspn(digits, " ");
    if (!(at = slot->separator ? number_scan(digits, &value) : scan_grouped(digits, &value)) ||
        at - digits > LONGEST_VALUE || (size_t)(end - at) < slot->after_length ||
        !matches(at, slot->after, slot->after_length))
        return NULL;
    const char *tail = at + slot->after_length;
    at = slot->separator ? read_running(tail, end, slot->separator, &running)
                         : read_padded_tail(tail, &running);
    if (at)
        at = slot->separator == JSON ? pass_json_metric(at) : pass_metric(slot->separator ? at : tail);
    if (!at)
        return NULL;
    if (!same_stamp) {
        double run_time = NAN;
        if (slot->separator)
            number_scan(tail, &run_time);
        if (stamp > block_stamp(block))
            block_begin_interval(block, stamp, run_time / running);
        fast->stamp_length = stamp_length;
        memcpy(fast->stamp, row, stamp_length);
    }
    block_record(block, slot, value, running);
    fast->last = slot;
    return at + 1;
}

void fast_take_rows(FastPath *fast, Block *block) {
    Import *import = block->import;
    const char *end = NULL, *row = fast->last ? lines_ahead(import->lines, &end) : NULL, *next = NULL;
    if (!row)
        return;
    size_t before = import->line.number;
    fast->stamp_length = 0;
    for (import->line.number++; (next = take_row(fast, block, row, end)); row = next)
        import->line.number++;
    lines_skip(import->lines, row, --import->line.number - before);
}
