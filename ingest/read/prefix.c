#include "ingest/read/prefix.h"

#define LINES_AHEAD 8
#define LONGEST_PREFIX 160

// As ts, syslog and CI services write it.
#define STAMP                                                                                                \
    "\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ]|[A-Z][a-z]{2} [ \\d]\\d )?\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?"            \
    "(?:Z|[+-]\\d\\d:?\\d\\d)?\\]?:?(?: |$)"
// Those of mpirun, docker compose, srun or grep, and of a quotation.
#define SOURCE                                                                                               \
    "(?|(\\[[\\d,]+\\])(?:<std(?:out|err)>:| |$)|([\\w.-]{1,60}) +\\|(?: |$)|"                               \
    "([\\w./@-]{1,60}:)(?: |$|(?=\\|))|(>)(?: |$))"

static void *compile(void *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_OPTIMIZE, 0, NULL);
}

// Returns the prefix's length, or 0.
static size_t scan(const char *line, size_t length, bool with_source, LinePrefix *prefix) {
    static GOnce stamped = G_ONCE_INIT, sourced = G_ONCE_INIT;
    const GRegex *regex =
        with_source ? g_once(&sourced, compile, "(?:" STAMP ")? *" SOURCE) : g_once(&stamped, compile, STAMP);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    *prefix = (LinePrefix){
        g_regex_match_full(regex, line, (gssize)MIN(length, LONGEST_PREFIX), 0, 0, &match, NULL)};
    if (!prefix->present)
        return 0;
    if (with_source && g_match_info_fetch_pos(match, 1, &start, &end))
        memcpy(prefix->source, line + start, MIN((size_t)(end - start), sizeof prefix->source - 1));
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return (size_t)end;
}

// A program's own "Total: 5" is followed by other words.
static bool recurs(const LinePrefix *prefix, const Lines *lines) {
    const char *end = NULL, *line = lines_ahead(lines, &end);
    size_t alike = 0;
    for (int i = 0; line && line < end && i < LINES_AHEAD; i++) {
        const char *next = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        size_t length = (size_t)(next - line) - 1;
        length -= length && line[length - 1] == '\r';
        LinePrefix own = {0};
        if (length && !scan(line, length, *prefix->source, &own))
            return false;
        alike += own.present && g_str_equal(own.source, prefix->source);
        line = next;
    }
    return alike >= 2;
}

LinePrefix prefix_find(const char *line, const Lines *lines) {
    LinePrefix prefix = {0};
    for (int with_source = 1; with_source >= 0 && strpbrk(line, ":|>]"); with_source--)
        if (scan(line, strlen(line), with_source, &prefix) && recurs(&prefix, lines))
            return prefix;
    return (LinePrefix){0};
}

size_t prefix_length(const LinePrefix *prefix, const char *line, bool *foreign) {
    LinePrefix own = {0};
    size_t length = prefix->present ? scan(line, strlen(line), *prefix->source, &own) : 0;
    *foreign = length && !g_str_equal(own.source, prefix->source);
    return length;
}
