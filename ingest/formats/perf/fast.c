#include "ingest/formats/perf/fast.h"

#include "ingest/base/base.h"
#include "ingest/base/number.h"

#define LONGEST_STAMP 40
#define LONGEST_VALUE 32
// Room for a stamp and a value, so that no comparison reads past the buffer.
#define LOOK_AHEAD 96
#define JSON '{'
#define JSON_STAMP "{\"interval\" : "
#define JSON_VALUE "\"counter-value\" : \""
#define JSON_RUN_TIME "\"event-runtime\" : "
#define JSON_RUNNING ", \"pcnt-running\" : "

// After lines that are no usual rows, another thread looks this far along the order for the next one.
#define MOST_MISSES 8
// It looks for a chunk's first rows among this many.
#define MOST_SEARCHED 4096

// Beside one event, perf changes between labels such as K/sec and M/sec.
#define MOST_TAILS 4

// The text around a row's value.
typedef struct {
    char separator; // 0 in the text layout, and '{' in JSON
    char *before, *after;
    size_t before_length, after_length;
} Spelling;

// Apart from its slot, whose memory changes with every row, since other threads read this.
struct RowPattern {
    Slot *slot;
    Spelling spelling; // never changes once it is known
    // What has ended its rows, without the figures, where the general parser found nothing in that to record.
    char *tails[MOST_TAILS];
    gint tail_count;  // it is not known until it has one
    RowPattern *next; // whose row came next; may be NULL
};

typedef struct {
    RowPlace place;
    RowPattern *pattern;
    double value, running;
    double run_time; // NAN in the text layout, and where the row before has the same stamp
    Nanos stamp;
    size_t stamp_length;
} PerfRecord;

static const char *skip_digits(const char *text) {
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

// Both texts lie in one block.
static void spell(Spelling *spelling, const char *before, const char *value, const char *after,
                  size_t after_length) {
    spelling->before_length = (size_t)(value - before);
    spelling->after_length = after_length;
    spelling->before = allocate_apart(spelling->before_length + after_length);
    spelling->after = spelling->before + spelling->before_length;
    memcpy(spelling->before, before, spelling->before_length);
    memcpy(spelling->after, after, after_length);
}

static void learn_separated(Spelling *spelling, const char *line, const PerfRow *row, const char *separator) {
    Nanos stamp;
    const char *rest = perf_scan_stamp(line, &stamp);
    g_autofree char *after = g_strjoin(separator, "", row->unit, row->event, "", NULL);
    const char *value_end = rest ? strstr(rest, after) : NULL;
    const char *value = value_end ? memrchr(rest, *separator, (size_t)(value_end - rest)) : NULL;
    double number = NAN;
    if (!value || number_scan(++value, &number) != value_end || number != row->value)
        return;
    spell(spelling, rest, value, after, strlen(after));
}

// In the text layout, the blanks before the value vary with its length.
static void learn_padded(Spelling *spelling, const char *line, const PerfRow *row) {
    Nanos stamp;
    const char *rest = perf_scan_stamp(line, &stamp), *event = rest ? strstr(rest, row->event) : NULL;
    const char *value_end = event, *value = NULL;
    while (value_end && value_end > rest && !g_ascii_isdigit(value_end[-1]))
        value_end--;
    double number = NAN;
    if (!event || !(value = memrchr(rest, ' ', (size_t)(value_end - rest))) ||
        number_scan_grouped(value + 1, &number) != value_end || number != row->value)
        return;
    while (value > rest && value[-1] == ' ')
        value--;
    spell(spelling, rest, value + 1, value_end, (size_t)(event - value_end) + strlen(row->event));
}

static const char *scan_stamp(const char *line, char separator, Nanos *stamp) {
    if (separator != JSON)
        return perf_scan_stamp(line, stamp);
    return strncmp(line, JSON_STAMP, strlen(JSON_STAMP)) == 0
               ? perf_scan_stamp(line + strlen(JSON_STAMP), stamp)
               : NULL;
}

static void learn_json(Spelling *spelling, const char *line, const PerfRow *row) {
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
    spell(spelling, rest, value, value_end, (size_t)(run_time - value_end) + strlen(JSON_RUN_TIME));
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
    const char *share = limit - tail >= 8 ? tail + number_count_digits(tail) : tail;
    share = skip_digits(share);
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

static bool is_figure(char byte) {
    return (byte >= '-' && byte <= '9' && byte != '/') || byte == ' ' || byte == '\r';
}

// The end of the line; or NULL unless it ends in one of the pattern's tails.
static const char *pass_tail(const RowPattern *pattern, const char *start) {
    int count = g_atomic_int_get(&pattern->tail_count);
    for (int i = 0; i < count; i++) {
        const char *at = start, *expected = pattern->tails[i];
        for (;; at++) {
            if (*expected && *at == *expected)
                expected++;
            else if (!is_figure(*at))
                break;
        }
        if (*at == '\n' && !*expected)
            return at;
    }
    return NULL;
}

static const char *read_stamp(const ScanState *state, char separator, const char *row, PerfRecord *record,
                              bool *is_new) {
    const PerfRecord *before = (const void *)state->before;
    *is_new = !before || !matches(row, state->line_before, before->stamp_length);
    if (!*is_new) {
        record->stamp = before->stamp;
        record->stamp_length = before->stamp_length;
        return row + before->stamp_length;
    }
    const char *end = scan_stamp(row, separator, &record->stamp);
    record->stamp_length = end ? (size_t)(end - row) : 0;
    return record->stamp_length <= LONGEST_STAMP ? end : NULL;
}

// Returns where the next row begins, or NULL if this one is not spelt so.
static const char *scan_as(const RowPattern *pattern, const ScanState *state, const char *row,
                           const char *end, PerfRecord *record) {
    const Spelling *spelling = &pattern->spelling;
    char separator = spelling->separator;
    bool new_stamp = false;
    if ((size_t)(end - row) < spelling->before_length + spelling->after_length + LOOK_AHEAD)
        return NULL;
    const char *at = read_stamp(state, separator, row, record, &new_stamp);
    if (!at || !matches(at, spelling->before, spelling->before_length))
        return NULL;
    const char *digits = at + spelling->before_length;
    digits += separator ? 0 : strspn(digits, " ");
    at = separator ? number_scan_within(digits, end, &record->value)
                   : number_scan_grouped(digits, &record->value);
    if (!at || at - digits > LONGEST_VALUE || (size_t)(end - at) < spelling->after_length ||
        !matches(at, spelling->after, spelling->after_length))
        return NULL;
    const char *tail = at + spelling->after_length;
    at = separator ? read_running(tail, end, separator, &record->running)
                   : read_padded_tail(tail, &record->running);
    if (at)
        at = pass_tail(pattern, separator ? at : tail);
    record->run_time = NAN;
    if (at && new_stamp && separator)
        number_scan(tail, &record->run_time);
    return at ? at + 1 : NULL;
}

// The plan is the first pattern, and the hint that of the last row.
static const char *scan_row(const void *first, ScanState *state, const char *row, const char *end,
                            RowPlace *place) {
    PerfRecord *record = (void *)place;
    if (state->misses > MOST_MISSES)
        return NULL;
    RowPattern *pattern = (RowPattern *)(state->hint ? state->hint : first);
    for (size_t tries = state->hint ? state->misses + 1 : MOST_SEARCHED; tries > 0; tries--) {
        if (!(pattern = g_atomic_pointer_get(&pattern->next)))
            return NULL;
        const char *next =
            g_atomic_int_get(&pattern->tail_count) ? scan_as(pattern, state, row, end, record) : NULL;
        if (next) {
            state->hint = record->pattern = pattern;
            return next;
        }
        if (pattern == first && !state->hint)
            return NULL;
    }
    return NULL;
}

static void pattern_free(void *data) {
    RowPattern *pattern = data;
    free(pattern->spelling.before);
    for (int i = 0; i < pattern->tail_count; i++)
        free(pattern->tails[i]);
    free(pattern);
}

static RowPattern *pattern_of(FastPath *fast, Import *import, Slot *slot) {
    if (slot->pattern)
        return slot->pattern;
    slot->pattern = allocate_apart(sizeof(RowPattern));
    slot->pattern->slot = slot;
    if (!fast->patterns) {
        fast->patterns = g_ptr_array_new_with_free_func(pattern_free);
        lines_start_scanning(import->lines, (Scanner){scan_row, slot->pattern, sizeof(PerfRecord)});
    }
    g_ptr_array_add(fast->patterns, slot->pattern);
    return slot->pattern;
}

static void learn_spelling(Spelling *spelling, const char *line, const PerfRow *row, const char *separator) {
    spelling->separator = *separator;
    if (strchr(line, JSON)) {
        spelling->separator = JSON;
        learn_json(spelling, line, row);
    } else if (*separator) {
        learn_separated(spelling, line, row, separator);
    } else {
        learn_padded(spelling, line, row);
    }
}

static void learn_tail(RowPattern *pattern, const char *line) {
    const Spelling *spelling = &pattern->spelling;
    size_t length = strlen(line);
    const char *tail = memmem(line, length, spelling->after, spelling->after_length);
    double running = 0;
    if (tail)
        tail += spelling->after_length;
    if (tail && spelling->separator)
        tail = read_running(tail, line + length, spelling->separator, &running);
    if (!tail)
        return;
    char *words = allocate_apart(strlen(tail) + 1);
    for (char *next = words; *tail; tail++)
        if (!is_figure(*tail))
            *next++ = *tail;
    for (int i = 0; i < pattern->tail_count; i++) {
        if (g_str_equal(pattern->tails[i], words)) {
            free(words);
            return;
        }
    }
    pattern->tails[pattern->tail_count] = words;
    g_atomic_int_inc(&pattern->tail_count);
}

void fast_learn(FastPath *fast, Import *import, Slot *slot, const char *line, const PerfRow *row,
                const char *separator) {
    RowPattern *pattern = slot ? pattern_of(fast, import, slot) : NULL;
    if (fast->last && fast->last->next != pattern)
        g_atomic_pointer_set(&fast->last->next, pattern);
    fast->last = pattern;
    if (!slot || !slot->rows || strlen(separator) > 1 || *row->cgroup || row->names_share)
        return;
    if (!pattern->spelling.before)
        learn_spelling(&pattern->spelling, line, row, separator);
    if (pattern->spelling.before && pattern->tail_count < MOST_TAILS)
        learn_tail(pattern, line);
}

void fast_forget(FastPath *fast, Import *import) {
    if (fast->patterns) {
        lines_stop_scanning(import->lines, fast->patterns->pdata[0]);
        g_ptr_array_unref(fast->patterns);
    }
    *fast = (FastPath){0};
}

// Returns whether it took any.
static bool take_walk(FastPath *fast, Block *block) {
    Import *import = block->import;
    RowWalk walk = lines_walk(import->lines, fast->last);
    for (const PerfRecord *record; (record = walk_peek(&walk)); walk_take(&walk)) {
        if (record->pattern != fast->last->next || record->stamp < block_stamp(block))
            break;
        import->line.number++;
        if (record->stamp > block_stamp(block))
            block_begin_interval(block, record->stamp, record->run_time / record->running);
        block_record(block, record->pattern->slot, record->value, record->running);
        fast->last = record->pattern;
    }
    lines_pass(import->lines, &walk);
    return walk.taken > 0;
}

void fast_take_rows(FastPath *fast, Block *block) {
    while (fast->last && take_walk(fast, block))
        continue;
}
