#include "plot/mapping/keys.h"

#include "ingest/base/text.h"

// More numeric levels than this take their colours from a ramp.
#define MOST_DISTINCT 7
// The ramp ends in a yellow that is too pale for a line.
#define RAMP_END 0.88

Key key_named(const char *title, const char *name) {
    return (Key){.title = title, .name = name, .hue = NO_PLACE, .shade = NAN};
}

static bool has_ramp(const Factor *factor) {
    return factor->numeric && factor->levels->len > MOST_DISTINCT;
}

// Among very many levels, few of which are shown, two would share a colour.
static size_t hue_of(const Factor *factor, const char *level) {
    GHashTable *places =
        g_hash_table_size(factor->hues) > MOST_SERIES && !has_ramp(factor) ? factor->ranks : factor->hues;
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places, level));
}

// A number says too little without its factor's name.
static const char *heading_of(Figure *figure, const Query *query, const Factor *factor) {
    return factor->numeric ? axis_name(figure, query, factor->name) : NULL;
}

Key key_of_levels(Figure *figure, const Query *query, const GPtrArray *factors, const Levels *levels) {
    const Factor *first = factors->pdata[0];
    const char *level = levels_get(levels, first->name);
    Key key = {.title = query_label(query, level),
               .heading = figure ? heading_of(figure, query, first) : NULL,
               .factor = first->name,
               .name = level,
               .hue = hue_of(first, level),
               .shade = NAN};
    if (has_ramp(first))
        key.shade = (double)key.hue / (g_hash_table_size(first->hues) - 1);
    g_autoptr(GString) title = g_string_new("");
    for (size_t i = 1; i < factors->len; i++) {
        const Factor *factor = factors->pdata[i];
        level = levels_get(levels, factor->name);
        key.pattern = key.pattern * factor->levels->len + hue_of(factor, level);
        text_list_add(title, ", ",
                      factors->len > 2 ? level_title(figure, query, factor, level)
                                       : query_label(query, level));
    }
    if (factors->len > 1)
        key.pattern_title = figure_text(figure, "%s", title->str);
    if (factors->len == 2)
        key.pattern_heading = heading_of(figure, query, factors->pdata[1]);
    return key;
}

// A level may be written alone, after its factor, or by its label.
static bool names(const char *text, const Query *query, const char *factor, const char *name) {
    if (factor && g_str_has_prefix(text, factor) && text[strlen(factor)] == '=' &&
        level_is(name, text + strlen(factor) + 1))
        return true;
    return level_is(name, text) || g_str_equal(text, query_label(query, name));
}

static bool read_colour(const char *text, guint32 *rgb) {
    const char *sign = strrchr(text, '=');
    PangoColor colour;
    if (!sign || sign == text || !pango_color_parse(&colour, sign + 1))
        return false;
    *rgb = (guint32)(colour.red >> 8 << 16 | colour.green >> 8 << 8 | colour.blue >> 8);
    return true;
}

bool check_colours(const Style *style, GError **error) {
    guint32 rgb = 0;
    for (char **text = style->colours; text && *text; text++)
        if (!read_colour(*text, &rgb))
            return FAIL(error, "--colour '%s' cannot be read; write it like 'ours=#d62728' or 'ours=crimson'",
                        *text);
    return true;
}

bool colour_is_chosen(const Style *style, const Query *query, const char *factor, const char *name,
                      guint32 *rgb) {
    bool chosen = false;
    for (char **text = style->colours; name && text && *text; text++) {
        const char *sign = strrchr(*text, '=');
        g_autofree char *subject = g_strndup(*text, sign ? (size_t)(sign - *text) : 0);
        if (names(subject, query, factor, name))
            chosen |= read_colour(*text, rgb);
    }
    return chosen;
}

guint32 key_colour(const Key *key, const Style *style, const Query *query) {
    guint32 rgb = isnan(key->shade) ? colour_for_series(key->hue) : colour_for_level(RAMP_END * key->shade);
    colour_is_chosen(style, query, key->factor, key->name, &rgb);
    return rgb;
}

bool is_hidden(const Style *style, const Query *query, const char *factor, const char *name) {
    for (char **text = style->hidden; text && *text; text++)
        if (names(*text, query, factor, name))
            return true;
    return false;
}

bool levels_are_hidden(const Style *style, const Query *query, const Levels *levels) {
    FOR_EACH (FactorLevel, entry, levels->list)
        if (is_hidden(style, query, entry->factor, entry->level))
            return true;
    return false;
}

const char *axis_name(Figure *figure, const Query *query, const char *name) {
    if (query_label(query, name) == name &&
        text_is_one_of(name, "cpu|gpu|ipc|isa|llc|ram|rss|qps|tps|numa|smt|dram")) {
        g_autofree char *capitals = g_ascii_strup(name, -1);
        return figure_text(figure, "%s", capitals);
    }
    // A word without a vowel is short for something, and its capitals are the user's to choose.
    bool plain_word = strpbrk(name, "aeiouy") && strlen(name) > 2 && !name[strspn(name, G_CSET_a_2_z " ")];
    if (query_label(query, name) != name || !plain_word)
        return query_label(query, name);
    return figure_text(figure, "%c%s", g_ascii_toupper(*name), name + 1);
}

const char *shared_quantity(const char *unit) {
    static const char *const labels[][2] = {{"B/s", "Bandwidth"}, {"%", "Share"},  {"s", "Time"},
                                            {"W", "Power"},       {"B", "Volume"}, {"J", "Energy"},
                                            {"1/s", "Rate"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(unit, labels[i][0]))
            return labels[i][1];
    return "Value";
}

const char *level_title(Figure *figure, const Query *query, const Factor *factor, const char *level) {
    if (query_label(query, level) != level || !factor->numeric)
        return query_label(query, level);
    return figure_text(figure, "%s = %s", axis_name(figure, query, factor->name), level);
}
