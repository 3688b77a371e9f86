#include "ingest/base/units.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

static const struct {
    const char *names;
    double scale;
    Kind kind;
    Dimension dimension;
    bool takes_prefix;
} units[] = {
    {"|1|count|counts|events", 1, KIND_AMOUNT, {0}, true},
    {"B|byte|bytes", 1, KIND_AMOUNT, {.bytes = 1}, true},
    {"J|joule|joules", 1, KIND_AMOUNT, {.joules = 1}, false},
    {"mJ", 1e-3, KIND_AMOUNT, {.joules = 1}, false},
    {"uJ|µJ", 1e-6, KIND_AMOUNT, {.joules = 1}, false},
    {"W|watt|watts", 1, KIND_RATE, {.joules = 1}, false},
    {"FLOP", 1, KIND_AMOUNT, {.flops = 1}, true},
    {"FLOPS", 1, KIND_RATE, {.flops = 1}, true},
    {"FLOP/B|FLOP/Byte|FLOPs/Byte", 1, KIND_RATIO, {.bytes = -1, .flops = 1}, false},
    {"Hz", 1, KIND_RATE, {0}, true},
    {"s|sec|secs|second|seconds", 1, KIND_AMOUNT, {.seconds = 1}, false},
    {"ms|msec|msecs|millis|millisecond|milliseconds", 1e-3, KIND_AMOUNT, {.seconds = 1}, false},
    {"us|usec|usecs|µs|μs|micros|microsecond|microseconds", 1e-6, KIND_AMOUNT, {.seconds = 1}, false},
    {"ns|nsec|nsecs|nanos|nanosecond|nanoseconds", 1e-9, KIND_AMOUNT, {.seconds = 1}, false},
    {"min|mins|minute|minutes", 60, KIND_AMOUNT, {.seconds = 1}, false},
    {"h|hour|hours", 3600, KIND_AMOUNT, {.seconds = 1}, false},
    {"%", 0.01, KIND_RATIO, {0}, false},
    {"ratio|pti|ptc", 1, KIND_RATIO, {0}, false},
    {"C|°C|V|A|rpm", 1, KIND_LEVEL, {0}, false},
};

static const struct {
    const char *name;
    double scale;
} prefixes[] = {
    {"", 1},    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40},
    {"k", 1e3}, {"M", 1e6},     {"G", 1e9},     {"T", 1e12},
};

static Unit parse_simple(const char *text) {
    for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++) {
        const char *rest = text_after(text, prefixes[p].name);
        for (size_t u = 0; rest && u < G_N_ELEMENTS(units); u++) {
            // "Gb" is bits by convention, while "gb" is only careless.
            bool bits = g_ascii_isupper(text[0]) && strcmp(rest, "b") == 0;
            if ((p == 0 || units[u].takes_prefix) && !bits && text_is_one_of(rest, units[u].names))
                return (Unit){true, units[u].kind, prefixes[p].scale * units[u].scale, units[u].dimension};
        }
    }
    return (Unit){.kind = KIND_AMOUNT, .scale = 1};
}

static Unit parse_rate(const char *text) {
    const char *slash = strrchr(text, '/');
    if (!slash || !text_is_one_of(slash + 1, "s|sec"))
        return parse_simple(text);
    g_autofree char *amount = g_strndup(text, (size_t)(slash - text));
    Unit unit = parse_simple(amount);
    unit.kind = KIND_RATE;
    return unit;
}

Unit unit_parse(const char *text) {
    const char *level = text_after(text, "level");
    Unit unit = parse_rate(level ? level : text);
    if (level) {
        unit.dimension.seconds -= unit.kind == KIND_RATE;
        unit.kind = KIND_LEVEL;
    }
    return unit;
}

Unit unit_parse_as_printed(const char *text) {
    Unit unit = unit_parse(text);
    if (!unit.dimension.flops)
        return unit;
    return (Unit){.kind = strstr(text, "/s") ? KIND_RATE : KIND_AMOUNT, .scale = 1};
}

bool dimension_equal(Dimension a, Dimension b) {
    return a.bytes == b.bytes && a.joules == b.joules && a.seconds == b.seconds && a.flops == b.flops;
}

const char *dimension_name(Dimension dimension) {
    if (dimension_equal(dimension, (Dimension){.joules = 1, .seconds = -1}))
        return "W";
    const char *symbols[] = {"FLOP", "B", "J", "s"};
    int powers[] = {dimension.flops, dimension.bytes, dimension.joules, dimension.seconds};
    g_autoptr(GString) name = g_string_new("");
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
            if (powers[i] * sign > 0)
                text_list_add(name, sign > 0 ? "·" : "/", symbols[i]);
            if (powers[i] * sign > 1)
                g_string_append_printf(name, "^%d", powers[i] * sign);
        }
        if (name->len == 0)
            g_string_append_c(name, '1');
    }
    return text_intern(name->str);
}

bool duration_parse(const char *text, Nanos *duration) {
    double value;
    const char *rest = number_scan(text_skip_blanks(text), &value);
    if (!rest)
        return false;
    Unit unit = unit_parse(*rest ? rest : "s");
    value *= unit.scale;
    if (unit.kind != KIND_AMOUNT || unit.dimension.seconds != 1 || value < 0 || value > MAX_RUN_SECONDS)
        return false;
    *duration = to_nanos(value);
    return true;
}

bool rate_parse(const char *text, Dimension dimension, double *rate) {
    const char *rest = number_scan(text_skip_blanks(text), rate);
    if (!rest)
        return false;
    Unit unit = unit_parse(rest);
    *rate *= unit.scale;
    return unit.known && unit.kind == KIND_RATE && dimension_equal(unit.dimension, dimension) && *rate >= 1 &&
           *rate < 1e18;
}

char *unit_split(const char *text, char **unit) {
    g_autofree char *copy = g_strstrip(g_strdup(text));
    char *open = g_str_has_suffix(copy, "]") ? strrchr(copy, '[') : NULL;
    *unit = open ? g_strstrip(g_strndup(open + 1, strlen(open) - 2)) : g_strdup("");
    return g_strchomp(g_strndup(copy, open ? (size_t)(open - copy) : strlen(copy)));
}
