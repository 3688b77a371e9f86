#include "ingest/formats/likwid/likwid.h"

#include "ingest/base/text.h"
#include "ingest/base/units.h"

// The labels without a unit that are counts, by their last word or by their first words.
#define COUNT_ENDINGS                                                                                        \
    "misses|hits|accesses|refills|requests|stalls|cycles|slots|bubbles|uops|ops|fmas|executed"
#define COUNT_OPENINGS "Number of|Slots Retired|Stall cycles by|Retirement slots used"

static const char *plain_unit(const char *printed) {
    if (text_is_one_of(printed, "MUOPS/s|MIOPS/s|MegaEvents/s"))
        return "M/s";
    if (text_equal(printed, "misses/s"))
        return "1/s";
    return printed;
}

static bool names_count(const char *name) {
    if (text_has(name, " per ") || text_after(name, "Avg"))
        return false;
    const char *blank = strrchr(name, ' ');
    if (blank && text_is_one_of(blank + 1, COUNT_ENDINGS))
        return true;
    g_auto(GStrv) openings = g_strsplit(COUNT_OPENINGS, "|", -1);
    for (char **opening = openings; *opening; opening++)
        if (text_after(name, *opening))
            return true;
    return false;
}

// For a label with no unit in brackets.
static const char *implied_unit(const char *name) {
    const char *blank = strrchr(name, ' '), *last_word = blank ? blank + 1 : name;
    if (text_is_one_of(last_word, "MFLOP/s|MFlops/s|MUOPS/s|MIOPS/s"))
        return text_after(last_word, "MFLOP") ? "MFLOP/s" : "M/s";
    if (text_after(name, "Operational intensity"))
        return "FLOP/B";
    if (text_is_one_of(name, "L2 Heavy Ops|L2 Mispredicts|L2 Fetch latency|L2 Memory bound"))
        return "%";
    return names_count(name) ? "" : "ratio";
}

// Clocks, speeds of links and times are each thread's own, and do not add up.
static bool is_level(const char *name, const char *unit) {
    Unit parsed = unit_parse(unit);
    if (g_str_has_suffix(unit, "Hz") || text_equal(unit, "GT/s") || text_after(name, "Runtime (RDTSC)"))
        return true;
    return !parsed.known && parsed.kind != KIND_RATE;
}

LikwidLabel likwid_label(const char *prefix, const char *text, bool is_count) {
    const char *open = is_count && !g_str_has_suffix(text, "]") ? NULL : strrchr(text, '[');
    const char *close = open ? strchr(open, ']') : NULL;
    // A remark after the unit, as in "DP [MFLOP/s] (AVX assumed)", is what tells such labels apart.
    size_t length = close && !close[1] && open > text ? (size_t)(open - text) : strlen(text);
    g_autofree char *name = g_strchomp(g_strdup_printf("%s%.*s", prefix, (int)length, text));
    g_autofree char *printed = close ? g_strndup(open + 1, (size_t)(close - open - 1)) : NULL;
    const char *unit = printed ? plain_unit(printed) : is_count ? "" : implied_unit(name);
    bool level = is_level(name, unit);
    return (LikwidLabel){.name = text_printable(name),
                         .unit = g_strconcat(level ? "level " : "", unit, NULL),
                         .of_uncore = level && (text_after(name, "Uncore") || text_after(name, "QPI") ||
                                                text_after(name, "UPI") || text_has(name, "BOX"))};
}

void likwid_label_clear(LikwidLabel *label) {
    g_free(label->name);
    g_free(label->unit);
}
