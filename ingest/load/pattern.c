#include "ingest/load/pattern.h"

// A field never begins or ends within a number: "t{threads}*" must not take the 1 of t16.
#define WHOLE "(?:(?<![0-9])|(?![0-9]))"

static size_t name_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || (guchar)text[length] >= 0x80 ||
           (text[length] && strchr("_-.", text[length])))
        length++;
    return g_ascii_isdigit(*text) ? 0 : length;
}

static void add_field(Pattern *pattern, GString *expression, const char *name) {
    guint earlier = 0;
    if (g_ptr_array_find_with_equal_func(pattern->groups, name, g_str_equal, &earlier)) {
        g_string_append_printf(expression, "\\g{%u}", earlier + 1);
        return;
    }
    g_string_append_printf(expression, WHOLE "(%s)" WHOLE, g_str_equal(name, "N") ? "[0-9]+" : "[^/]+?");
    g_ptr_array_add(pattern->groups, g_strdup(name));
}

// Returns how many bytes of `at` it took.
static size_t translate(Pattern *pattern, const char *at, bool lazy, GString *glob, GString *expression) {
    size_t name = *at == '{' ? name_length(at + 1) : 0, length = 1;
    if (name && at[name + 1] == '}') {
        g_autofree char *factor = g_strndup(at + 1, name);
        add_field(pattern, expression, factor);
        g_string_append_c(glob, '*');
        return name + 2;
    }
    const char *close = *at == '[' && at[1] ? strchr(at + 2, ']') : NULL;
    if (*at == '*') {
        g_string_append(expression, lazy ? "([^/]*?)" : "([^/]*)");
        g_ptr_array_add(pattern->groups, g_strdup(""));
    } else if (*at == '?') {
        g_string_append(expression, "[^/]");
    } else if (close) {
        close += close[-1] == ':' && close[1] == ']'; // as in [[:digit:]]
        length = (size_t)(close - at) + 1;
        g_string_append_printf(expression, "[%s%.*s", at[1] == '!' ? "^" : "",
                               (int)length - 1 - (at[1] == '!'), at + 1 + (at[1] == '!'));
    } else if (*at == '/') {
        g_string_append(expression, at[1] == '/' ? "" : at[1] ? "/+" : "/*");
    } else {
        length += *at == '\\' && at[1];
        g_string_append_printf(expression, "\\x%02x", (guchar)at[length - 1]);
    }
    g_string_append_len(glob, at, (gssize)length);
    return length;
}

Pattern *pattern_new(const char *text) {
    g_autoptr(Pattern) pattern = g_new0(Pattern, 1);
    g_autoptr(GString) expression = g_string_new("^");
    GString *glob = g_string_new("");
    pattern->groups = g_ptr_array_new_with_free_func(g_free);
    // {N} is the first number that fits. Other fields are as short as can be, so a '*' takes all that it can.
    for (const char *at = text; *at;)
        at += translate(pattern, at, strstr(text, "{N}") != NULL, glob, expression);
    pattern->glob = g_string_free(glob, false);
    pattern->expression = g_regex_new(g_string_append(expression, "$")->str, G_REGEX_RAW, 0, NULL);
    return pattern->expression ? g_steal_pointer(&pattern) : NULL;
}

void pattern_free(Pattern *pattern) {
    if (pattern->expression)
        g_regex_unref(pattern->expression);
    g_ptr_array_unref(pattern->groups);
    g_free(pattern->glob);
    g_free(pattern);
}

bool pattern_match(const Pattern *pattern, const char *path, Levels *levels, GPtrArray *wildcards) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern->expression, path, 0, &match))
        return false;
    for (guint i = 0; i < pattern->groups->len; i++) {
        const char *factor = pattern->groups->pdata[i];
        g_autofree char *text = g_match_info_fetch(match, (int)i + 1);
        if (*factor)
            levels_set(levels, factor, text);
        else
            g_ptr_array_add(wildcards, g_steal_pointer(&text));
    }
    return true;
}

bool folder_is_level(const char *name) {
    size_t length = name_length(name);
    return length > 0 && name[length] == '=' && name[length + 1];
}

void folder_levels(const char *folder, Levels *levels) {
    g_auto(GStrv) steps = g_strsplit(folder, "/", -1);
    for (char **step = steps; *step; step++) {
        if (!folder_is_level(*step))
            continue;
        char *sign = strchr(*step, '=');
        // A slash in a level is written %2F, as by Spark. A '%' that begins no such code is itself.
        g_autofree char *level = g_uri_unescape_string(sign + 1, NULL);
        *sign = '\0';
        levels_set(levels, *step, level ? level : sign + 1);
    }
}
