#include "collect/settings.h"

#include "ingest/base/text.h"
#include "ingest/load/pattern.h"

static void setting_free(void *data) {
    Setting *setting = data;
    g_free(setting->factor);
    g_ptr_array_unref(setting->levels);
    g_free(setting);
}

static bool is_padded(const char *number) {
    number += *number == '-';
    return number[0] == '0' && number[1];
}

// "1..4", "01..12" or "0..100..25", as in bash. Any other text is one level.
static bool add_levels(GPtrArray *levels, const char *text, size_t most, GError **error) {
    if (!g_regex_match_simple("^-?[\\d.]*\\d\\.\\.-?\\d[\\d.]*$", text, G_REGEX_RAW, 0)) {
        g_ptr_array_add(levels, g_strdup(text));
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(text, "..", 3);
    gint64 first = 0, last = 0, step = 1;
    if (!g_ascii_string_to_signed(parts[0], 10, G_MININT32, G_MAXINT32, &first, NULL) ||
        !g_ascii_string_to_signed(parts[1], 10, G_MININT32, G_MAXINT32, &last, NULL) ||
        (parts[2] && !g_ascii_string_to_signed(parts[2], 10, 1, G_MAXINT32, &step, NULL)))
        return FAIL(error,
                    "--set: the range %s cannot be read; write it in whole numbers, like 1..4 or 0..100..25",
                    text);
    gint64 count = ABS(last - first) / step + 1;
    if (levels->len + (size_t)count > most)
        return FAIL(error,
                    "--set: the range %s makes over %zu configurations; give it a step, as in 0..100..25",
                    text, most);
    bool padded = is_padded(parts[0]) || is_padded(parts[1]);
    int width = padded ? (int)MAX(strlen(parts[0]), strlen(parts[1])) : 1;
    for (gint64 i = 0; i < count; i++)
        SAY(levels, "%0*" G_GINT64_FORMAT, width, first + (last < first ? -i : i) * step);
    return true;
}

static bool read_levels(const char *set, Setting *setting, size_t most, GError **error) {
    g_auto(GStrv) items = g_strsplit(set + strlen(setting->factor) + 1, ",", -1);
    for (char **item = items; *item; item++)
        if (!add_levels(setting->levels, g_strstrip(*item), most, error))
            return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, level, setting->levels)
        if (!*level || !g_hash_table_add(seen, level))
            return FAIL(error,
                        "--set %s has a level that is empty or is listed twice; write it like threads=1,2,4",
                        set);
    return true;
}

GPtrArray *settings_parse(char **sets, size_t most_levels, GError **error) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(setting_free);
    for (; sets && *sets; sets++) {
        if (!folder_is_level(*sets))
            return FAIL_NULL(error, "--set %s cannot be read; write it like threads=1,2,4", *sets);
        Setting *setting = g_new(Setting, 1);
        *setting = (Setting){.factor = g_strndup(*sets, strcspn(*sets, "=")),
                             .levels = g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(settings, setting);
        FOR_EACH (Setting, earlier, settings)
            if (earlier != setting && g_str_equal(earlier->factor, setting->factor))
                return FAIL_NULL(error, "--set %s is given twice; list all its levels in one",
                                 setting->factor);
        if (!read_levels(*sets, setting, most_levels, error))
            return NULL;
    }
    return g_steal_pointer(&settings);
}

char *settings_fill(const char *text, const Levels *levels) {
    if (!text)
        return NULL;
    GString *filled = g_string_new("");
    while (*text) {
        const char *close = *text == '{' ? strchr(text, '}') : NULL;
        g_autofree char *name = close ? g_strndup(text + 1, (size_t)(close - text - 1)) : NULL;
        const char *level = name ? levels_get(levels, name) : NULL;
        if (level) {
            g_string_append(filled, level);
            text = close + 1;
        } else {
            g_string_append_c(filled, *text++);
        }
    }
    return g_string_free(filled, false);
}
