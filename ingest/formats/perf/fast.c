#include "ingest/formats/perf/fast.h"

#include "ingest/base/number.h"

#define LONGEST_VALUE 32
// Room for a stamp and a value, so that no comparison reads past the buffer.
#define LOOK_AHEAD 64

static void learn_text(Slot *slot, const char *line, const PerfRow *row, const char *separator) {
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

void fast_learn(FastPath *fast, Slot *slot, const char *line, const PerfRow *row, const char *separator) {
    if (fast->last)
        fast->last->next = slot;
    fast->last = slot;
    fast->separator = *separator;
    if (slot && !slot->before && slot->rows && strlen(separator) == 1 && !*row->cgroup && !*row->metric)
        learn_text(slot, line, row, separator);
}

static const char *skip_digits(const char *text) {
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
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
    if (share == tail || *share++ != separator || limit - share < 6)
        return NULL;
    *running = 1;
    if (memcmp(share, "100.00", 6) == 0)
        return share + 6;
    const char *end = *skip_digits(share) == '.' ? number_scan(share, running) : NULL;
    *running = fmax(*running / 100, 0.005);
    return *running <= 1 ? end : NULL;
}

// Returns where the next row begins, or NULL if this one is not as expected.
static const char *take_row(FastPath *fast, Block *block, const char *row, const char *end) {
    Slot *slot = fast->last->next;
    if (!slot || !slot->before || (size_t)(end - row) < slot->before_length + slot->after_length + LOOK_AHEAD)
        return NULL;
    const char *at = row + fast->stamp_length;
    Nanos stamp = 0;
    bool same_stamp = fast->stamp_length && matches(row, fast->stamp, fast->stamp_length);
    if (!same_stamp && (!(at = perf_scan_stamp(row, &stamp)) || stamp < block_stamp(block) ||
                        at - row > (ptrdiff_t)sizeof fast->stamp))
        return NULL;
    size_t stamp_length = (size_t)(at - row);
    double value = 0, running = 1;
    if (!matches(at, slot->before, slot->before_length))
        return NULL;
    const char *digits = at + slot->before_length;
    if (!(at = number_scan(digits, &value)) || at - digits > LONGEST_VALUE ||
        !matches(at, slot->after, slot->after_length))
        return NULL;
    const char *tail = at + slot->after_length;
    if (!(at = read_running(tail, end, fast->separator, &running)))
        return NULL;
    while (*at != '\n')
        at++;
    if (!same_stamp) {
        double run_time = NAN;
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
