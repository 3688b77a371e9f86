// [stamp] [scope [n]] value [unit] event [cgroup] [# metric] [( +- x% )] [(y%)]
#include "ingest/base/text.h"
#include "ingest/base/number.h"
#include "ingest/formats/perf/row.h"
#include "ingest/metrics/counters.h"

#define MOST_WORDS 12

// Cuts the spread and the running share off the end.
static void take_percentages(char *line, PerfRow *row) {
    for (size_t length = strlen(g_strchomp(line)); length && strchr(")]", line[length - 1]);
         length = strlen(g_strchomp(line))) {
        char *open = strrchr(line, line[length - 1] == ')' ? '(' : '[');
        char *percent = open ? strchr(open, '%') : NULL;
        if (!percent)
            return;
        *open = *percent = '\0';
        const char *inside = text_skip_blanks(open + 1);
        row->closed = true;
        if (g_str_has_prefix(inside, "+-"))
            row->has_spread = true;
        else if (number_parse_ungrouped(inside, &row->running))
            row->running /= 100;
    }
}

static bool take_metric(char *line, PerfRow *row) {
    char *mark = *line == '#' ? line : strstr(line, " #");
    if (!mark)
        return false;
    char *value = g_strchug(strchr(mark, '#') + 1), *label = value + strcspn(value, " %");
    g_autofree char *number = g_strndup(value, (size_t)(label - value));
    perf_note_metric(row, number, label);
    *mark = '\0';
    row->closed = true;
    return true;
}

// A page turns the narrow blanks of "1 234 567" into plain ones. Columns stand two blanks apart or more.
static void join_digit_groups(char *line) {
    static const char digits[] = "0123456789";
    for (char *at = strstr(line, "  "); at; at = strstr(at, "  ")) {
        at += strspn(at, " ");
        size_t length = strspn(at, digits);
        for (at += length; length >= 1 && length <= 3 && *at == ' '; at += 4) {
            bool fraction =
                strspn(at + 1, digits) == 3 && at[4] && strchr(",.", at[4]) && strspn(at + 5, digits) != 3;
            if (!fraction && (strspn(at + 1, digits) != 3 || at[4] != ' '))
                break;
            *at = '\'';
        }
    }
}

static bool ends_like_thread(const char *word) {
    const char *dash = strrchr(word, '-');
    int pid;
    const char *end = dash ? text_index(dash + 1, "", &pid) : NULL;
    return end && *end == '\0';
}

// Returns the index of the word after the scope.
static size_t take_scope(char **words, size_t count, PerfRow *row) {
    Scope scope = g_ascii_isupper(*words[0]) ? perf_scope(words[0]) : scope_system();
    if (scope.kind != SCOPE_PROCESS && scope.kind != SCOPE_SYSTEM) {
        g_strlcpy(row->scope, words[0], sizeof row->scope);
        // Then comes the number of counters that were added, except for a single CPU or core.
        return count > 2 && g_ascii_isdigit(*words[1]) && perf_read_value(words[2], true, row) ? 2 : 1;
    }
    for (size_t last = 0; last + 1 < count; last++) {
        if (!ends_like_thread(words[last]) || !perf_read_value(words[last + 1], true, row))
            continue;
        for (size_t i = 0; i <= last; i++) {
            g_strlcat(row->scope, i ? " " : "", sizeof row->scope);
            g_strlcat(row->scope, words[i], sizeof row->scope);
        }
        return last + 1;
    }
    return 0;
}

// `words` begins at the value.
static bool take_event(char **words, size_t count, PerfRow *row) {
    size_t at = 1;
    // A unit stands one blank after the value. So does the event in layouts without a unit column.
    bool adjacent = words[1] == words[0] + strlen(words[0]) + 1;
    bool raw = count > 2 && g_str_equal(words[1], "raw") && g_str_has_prefix(words[2], "0x");
    if (!raw && perf_is_unit(words[1]) &&
        (unit_parse(words[1]).known || (adjacent && count > 2 && !counter_is_known(words[1]))))
        g_strlcpy(row->unit, words[at++], sizeof row->unit);
    if (at == count)
        return false;
    g_strlcpy(row->event, words[at++], sizeof row->event);
    if (at < count && g_str_equal(words[at], "(msec)")) {
        g_strlcpy(row->unit, "msec", sizeof row->unit);
        row->old_clock = true;
        at++;
    }
    if (at < count && (raw || *words[at] == '[')) {
        g_strlcat(row->event, " ", sizeof row->event);
        g_strlcat(row->event, words[at++], sizeof row->event);
    }
    if (at < count) {
        if (g_ascii_isdigit(*words[at]))
            return false;
        g_strlcpy(row->cgroup, words[at++], sizeof row->cgroup);
    }
    return at == count && perf_is_event_name(row->event);
}

RowKind perf_parse_text(const char *line, PerfRow *row) {
    char scratch[1024], *words[MOST_WORDS];
    perf_row_init(row);
    const char *rest = perf_scan_stamp(line, &row->stamp);
    row->stamped = rest && *rest == ' ';
    if (g_strlcpy(scratch, row->stamped ? rest : line, sizeof scratch) >= sizeof scratch)
        return ROW_FOREIGN;
    g_strdelimit(scratch, "\t", ' ');
    row->closed = g_str_has_suffix(scratch, " ");
    take_percentages(scratch, row);
    bool has_metric = take_metric(scratch, row);
    char *none = strstr(scratch, "<not ");
    if (none)
        none[4] = '_';
    join_digit_groups(scratch);
    size_t count = text_words(scratch, words, MOST_WORDS);
    if (count > MOST_WORDS)
        return ROW_FOREIGN;
    size_t at = count ? take_scope(words, count, row) : 0;
    if (count >= at + 2 && perf_read_value(words[at], true, row))
        return take_event(words + at, count - at, row) ? ROW_COUNTER : ROW_FOREIGN;
    // A second metric has a line of its own, at most with a scope and the name of its group.
    return has_metric && count <= at + 3 && (count == 0 || *row->scope || !g_ascii_isdigit(*words[0]))
               ? ROW_METRIC
               : ROW_FOREIGN;
}
