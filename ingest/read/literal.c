#include "ingest/read/literal.h"

// Options, verbs, POSIX classes, and escapes that take more than a letter can change what follows them.
static bool is_beyond_us(const char *pattern) {
    for (const char *at = pattern; *at; at++) {
        if (*at == '(' && (at[1] == '*' || (at[1] == '?' && at[2] != ':')))
            return true;
        if (*at == '[' && at[1] && (strchr(":]", at[1]) || g_str_has_prefix(at + 1, "^]")))
            return true;
        if (*at == '\\' && (!*++at || (g_ascii_isalnum(*at) && !strchr("dDsSwWbBhtr", *at))))
            return true;
    }
    return false;
}

// Returns the last letter of the item at `at`, which may be an escape, a class, or a count such as {2,3}.
static const char *end_of_item(const char *at) {
    if (*at == '\\')
        return at + 1;
    if (*at == '{')
        return at + strspn(at + 1, "0123456789, }");
    if (*at != '[')
        return at;
    while (*at != ']' && at[1])
        at += *at == '\\' && at[2] ? 2 : 1;
    return at;
}

static bool is_plain(const char *item) {
    if (*item == '\\')
        return g_ascii_ispunct(item[1]);
    return g_ascii_isprint(*item) && !strchr("^$.|?*+()[]{}", *item);
}

char *required_literal(const char *pattern) {
    g_autoptr(GString) longest = g_string_new("");
    g_autoptr(GString) stretch = g_string_new("");
    int depth = 0;
    for (const char *item = is_beyond_us(pattern) ? "" : pattern; *item; item = end_of_item(item) + 1) {
        const char *last = end_of_item(item);
        depth += (*item == '(') - (*item == ')');
        if (depth == 0 && *item == '|')
            return g_strdup("");
        bool repeated = last[1] && strchr("?*+{", last[1]);
        if (depth == 0 && is_plain(item) && !repeated)
            g_string_append_c(stretch, *last);
        else
            g_string_truncate(stretch, 0);
        if (stretch->len > longest->len)
            g_string_assign(longest, stretch->str);
    }
    return g_strdup(longest->str);
}

PairSet pairs_of(const char *text) {
    PairSet pairs = {0};
    for (const unsigned char *at = (const void *)text; *at && at[1]; at++) {
        unsigned bit = (at[0] * 23U + at[1]) % 256;
        pairs.words[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return pairs;
}
