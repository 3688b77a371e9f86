#include "ingest/formats/perf/row.h"

#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/metrics/counters.h"

void perf_row_init(PerfRow *row) {
    row->stamped = row->summary = row->has_fraction = row->has_spread = row->closed = row->old_clock = false;
    row->scope[0] = row->unit[0] = row->event[0] = row->cgroup[0] = row->metric[0] = '\0';
    row->stamp = 0;
    row->names_share = false;
    row->state = VALUE_COUNTED;
    row->value = row->running = row->run_time = row->metric_value = row->cpus_utilised = NAN;
}

const char *perf_scan_stamp(const char *text, Nanos *stamp) {
    while (*text == ' ')
        text++;
    const char *at = text;
    Nanos digits = 0;
    for (; g_ascii_isdigit(*at) && at - text < 8; at++)
        digits = digits * 10 + (*at - '0');
    if (at == text || *at++ != '.')
        return NULL;
    for (int i = 0; i < 9; i++, at++) {
        if (!g_ascii_isdigit(*at))
            return NULL;
        digits = digits * 10 + (*at - '0');
    }
    *stamp = digits;
    return g_ascii_isdigit(*at) ? NULL : at;
}

bool perf_read_value(const char *text, bool grouped, PerfRow *row) {
    row->value = NAN;
    if (*text == '<') {
        bool unsupported = text_is_one_of(text, "<not supported>|<not_supported>");
        row->state = unsupported ? VALUE_NOT_SUPPORTED : VALUE_NOT_COUNTED;
        return unsupported || text_is_one_of(text, "<not counted>|<not_counted>");
    }
    if (!g_ascii_isdigit(*text) && *text != '-')
        return false;
    char mark = number_proven_mark(text);
    row->state = VALUE_COUNTED;
    row->has_fraction = mark && strchr(text, mark);
    if (mark)
        return number_parse(text, mark, &row->value);
    return grouped ? number_parse_grouped(text, &row->value) : number_parse_ungrouped(text, &row->value);
}

bool perf_is_unit(const char *text) {
    if (strlen(text) > 16 || (*text && !g_ascii_isalpha(*text) && *text != '%'))
        return false;
    for (; *text; text++)
        if (!g_ascii_isalpha(*text) && !strchr("%/", *text))
            return false;
    return true;
}

bool perf_is_event_name(const char *text) {
    // Old perf prints r53003c as "raw 0x53003c".
    if (g_str_has_prefix(text, "raw 0x"))
        return g_ascii_isxdigit(text[6]) && !strchr(text + 6, ' ');
    if (text_is_one_of(text, "inf|infinity|nan"))
        return false;
    const char *pmu = strstr(text, " [");
    size_t length = pmu ? (size_t)(pmu - text) : strlen(text);
    double number;
    const char *end = number_scan(text, &number);
    if (length == 0 || (strchr(text, '/') && !g_ascii_isalpha(*text)) || strlen(text) > 255 ||
        !g_ascii_isalnum(*text) || (end && (*end == '\0' || strchr("%,.", *end))))
        return false;
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(text[i]) && !strchr("_-./:=,@+*", text[i]))
            return false;
    return text[length - 1] != ':' &&
           (!pmu || (g_str_has_suffix(pmu, "]") && g_utf8_validate(pmu, -1, NULL)));
}

// What follows the unit of a share, such as "%", "%slots" or "percent of cycles"; NULL if the label has none.
static const char *after_percent(const char *label) {
    const char *base = text_after(label, "percent of");
    if (!base)
        base = text_after(label, "% of");
    label = text_skip_blanks(label);
    if (!base && *label != '%')
        return NULL;
    const char *word = base ? base : label;
    // A name may follow a plain "%" directly.
    if (!base && !text_after(label, "%slots") && !text_after(label, "%ops"))
        return text_skip_blanks(label + 1);
    return text_skip_blanks(word + strcspn(word, " "));
}

static bool names_share(const char *name) {
    if (!strchr(name, '_') && !text_equal(name, "retiring"))
        return false;
    Meaning meaning = meaning_of(name);
    bool is_share = meaning.rule && role_is_share(meaning.rule->role);
    meaning_clear(&meaning);
    return is_share;
}

void perf_note_metric(PerfRow *row, const char *value, const char *label) {
    const char *point = strpbrk(value, ".,");
    double cpus = NAN;
    // JSON has six decimals, and the others three; a decimal comma cuts them off in CSV.
    if (point && text_has(label, "CPUs") && text_has(label, "utilized") &&
        number_parse_ungrouped(value, &cpus) && cpus * pow(10, (double)strlen(point + 1)) >= 100)
        row->cpus_utilised = cpus;
    const char *percent = after_percent(label), *name = percent ? percent : text_skip_blanks(label);
    g_strlcpy(row->metric, name, MIN(sizeof row->metric, strcspn(name, " ") + 1));
    double share = NAN;
    row->names_share = names_share(row->metric);
    if (row->names_share && number_parse_ungrouped(value, &share) && (percent || share <= 1))
        // Older releases print a fraction. A share near nothing can come out just under it.
        row->metric_value =
            share < 0 && share > -0.02 * (percent ? 100 : 1) ? 0 : share * (percent ? 1 : 100);
    else
        row->metric[0] = '\0';
}

Scope perf_scope(const char *text) {
    int socket = 0, die = 0, index = 0, cache_level = 0;
    const char *rest = NULL, *last = NULL;
    if (*text == '\0')
        return scope_system();
    if ((rest = text_index(text, "CPU", &index)) && *rest == '\0')
        return scope_core(-1, index);
    if ((rest = text_index(text, "N", &index)) && *rest == '\0')
        return scope_part(SCOPE_GROUP, -1, phrase("node%d", index).text);
    if (*text != 'S' || !(rest = text_index(text, "S", &socket)))
        return scope_process(text);
    if (*rest == '\0')
        return scope_socket(socket);
    if ((last = text_index(rest, "-D", &die)))
        rest = last;
    Phrase within = die ? phrase("die%d.", die) : (Phrase){""};
    if (*rest == '\0')
        return scope_part(SCOPE_GROUP, socket, phrase("die%d", die).text);
    if (text_index(rest, "-CLS", &index))
        return scope_part(SCOPE_GROUP, socket, phrase("%scluster%d", within.text, index).text);
    if (text_index(rest, "-C", &index))
        return scope_part(SCOPE_CORE, socket, phrase("%score%d", within.text, index).text);
    if ((last = text_index(rest, "-L", &cache_level)) && text_index(last, "-ID", &index))
        return scope_part(SCOPE_GROUP, socket, phrase("%scache%d", within.text, index).text);
    return scope_process(text);
}
