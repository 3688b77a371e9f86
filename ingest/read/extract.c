#include "ingest/read/extract.h"

#include "ingest/base/text.h"
#include "ingest/base/units.h"

const char *extractor_flag(ExtractKind kind) {
    static const char *const flags[] = {"--factor", "--value", "--mark"};
    return flags[kind];
}

Extractor *extractor_parse(ExtractKind kind, const char *text, GError **error) {
    static const char *const examples[] = {"threads=--threads (\\d+)",
                                           "requests [1/s]=Requests/sec: +([\\d.]+)", "solve=solver starts"};
    const char *sign = strchr(text, '='), *flag = extractor_flag(kind);
    g_autofree char *head = g_strndup(text, sign ? (size_t)(sign - text) : 0);
    if (!sign || !sign[1] || (kind != EXTRACT_MARK && strchr("[", *text_skip_blanks(head))))
        return FAIL_NULL(error, "%s '%s' needs a name and an expression; write it like '%s'", flag, text,
                         examples[kind]);
    g_autoptr(GError) failure = NULL;
    g_autofree char *pattern = g_utf8_make_valid(sign + 1, -1);
    // Compiled to machine code, '([\d.]+) Mops' passes over a run of digits once, and not once for each
    // digit.
    g_autoptr(GRegex) expression = g_regex_new(pattern, G_REGEX_OPTIMIZE, 0, &failure);
    if (!expression)
        return FAIL_NULL(error, "%s '%s': %s; put a \\ before a bracket or sign that is meant as it stands",
                         flag, text, failure->message);
    int time_group = kind == EXTRACT_VALUE ? g_regex_get_string_number(expression, "time") : -1;
    if (kind != EXTRACT_MARK && g_regex_get_capture_count(expression) == (time_group > 0))
        return FAIL_NULL(error, "%s '%s' has no group; put parentheses around the part to take, as in '%s'",
                         flag, text, examples[kind]);
    g_autofree char *printable = text_printable(head);
    Extractor extractor = {
        .kind = kind, .expression = g_steal_pointer(&expression), .literal = required_literal(pattern)};
    extractor.time_group = time_group;
    extractor.pairs = pairs_of(extractor.literal);
    extractor.name =
        kind == EXTRACT_VALUE ? unit_split(printable, &extractor.unit) : g_strdup(g_strstrip(printable));
    return g_memdup2(&extractor, sizeof extractor);
}

void extractor_free(Extractor *extractor) {
    g_regex_unref(extractor->expression);
    g_free(extractor->literal);
    g_free(extractor->name);
    g_free(extractor->unit);
    g_free(extractor);
}

static void match_clear(void *data) {
    g_free(((Match *)data)->text);
    g_free(((Match *)data)->time);
}

GArray *matches_new(void) {
    GArray *matches = g_array_new(false, false, sizeof(Match));
    g_array_set_clear_func(matches, match_clear);
    return matches;
}

// Of alternatives, only one has its group.
static char *first_group(const GMatchInfo *found, int time_group, const char **rest) {
    int start = -1, end = 0, last = 0;
    g_match_info_fetch_pos(found, 0, NULL, &last);
    for (int group = 1; group < g_match_info_get_match_count(found); group++) {
        if (group == time_group || !g_match_info_fetch_pos(found, group, &start, &end) || start < 0)
            continue;
        *rest = end == last ? g_match_info_get_string(found) + end : "";
        return g_strstrip(g_match_info_fetch(found, group));
    }
    return g_strdup("");
}

static void extract(const Extractor *extractor, const char *text, size_t line, GArray *matches,
                    GError **error) {
    g_autoptr(GMatchInfo) found = NULL;
    const char *last = NULL;
    for (bool more = g_regex_match_full(extractor->expression, text, -1, 0, 0, &found, error); more;
         more = g_match_info_next(found, error)) {
        const char *rest = "";
        g_autofree char *group =
            extractor->kind == EXTRACT_MARK ? g_strdup("") : first_group(found, extractor->time_group, &rest);
        if (g_strcmp0(group, last) == 0 || (!*group && extractor->kind != EXTRACT_MARK))
            continue;
        last = group;
        Match match = {extractor, line, g_steal_pointer(&group)};
        if (extractor->time_group > 0 && (match.time = g_match_info_fetch(found, extractor->time_group)))
            g_strstrip(match.time);
        g_strlcpy(match.rest, rest, sizeof match.rest);
        g_array_append_val(matches, match);
    }
}

bool extract_from_line(const GPtrArray *extractors, const char *path, const Line *line, GArray *matches,
                       GError **error) {
    // The matcher must be given valid UTF-8.
    bool plain = !strchr(line->text, '\033') && g_utf8_validate(line->text, -1, NULL);
    g_autofree char *cleaned = plain ? NULL : g_utf8_make_valid(line->text, -1);
    if (cleaned && strchr(cleaned, '\033'))
        text_clean_pasted(cleaned);
    const char *text = cleaned ? cleaned : line->text;
    PairSet pairs = pairs_of(text);
    FOR_EACH (Extractor, extractor, extractors) {
        if (!pairs_include(&pairs, &extractor->pairs) || !strstr(text, extractor->literal))
            continue;
        g_autoptr(GError) failure = NULL;
        extract(extractor, text, line->number, matches, &failure);
        if (failure)
            return FAIL(error,
                        "%s:%zu: the expression '%s' of %s has too many ways to match this line, so the "
                        "search gave up; simplify it, and avoid a repeat within a repeat such as (\\w+ ?)+",
                        path, line->number, g_regex_get_pattern(extractor->expression),
                        extractor_flag(extractor->kind));
        if (matches->len > MAX_MATCHES)
            return FAIL(error,
                        "%s:%zu: with %s %s, the expressions have matched more often than the limit of %d "
                        "times in one file; narrow them to the lines that are meant",
                        path, line->number, extractor_flag(extractor->kind), extractor->name, MAX_MATCHES);
    }
    return true;
}

bool extract_from_file(const GPtrArray *extractors, const char *path, const char *encoding, GArray *matches,
                       GError **error) {
    g_autoptr(Lines) lines = lines_open(path, encoding, error);
    GError *failure = NULL;
    for (Line line = {0}; lines && lines_next(lines, &line, &failure);)
        if (!extract_from_line(extractors, path, &line, matches, error))
            return false;
    if (failure)
        g_propagate_error(error, failure);
    return lines && !failure;
}
