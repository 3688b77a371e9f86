#include "ingest/model/levels.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

static void factor_level_free(void *data) {
    FactorLevel *entry = data;
    g_free(entry->factor);
    g_free(entry->level);
    g_free(entry);
}

Levels *levels_new(void) {
    return g_ptr_array_new_with_free_func(factor_level_free);
}

Levels *levels_copy(const Levels *levels) {
    Levels *copy = levels_new();
    levels_fill(copy, levels);
    return copy;
}

static FactorLevel *find(const Levels *levels, const char *factor) {
    FOR_EACH (FactorLevel, entry, levels)
        if (g_str_equal(entry->factor, factor))
            return entry;
    return NULL;
}

const char *levels_get(const Levels *levels, const char *factor) {
    const FactorLevel *entry = find(levels, factor);
    return entry ? entry->level : NULL;
}

void levels_set(Levels *levels, const char *factor, const char *level) {
    g_autofree char *name = text_printable(factor);
    FactorLevel *entry = find(levels, name);
    if (!level) {
        g_ptr_array_remove(levels, entry);
        return;
    }
    char *printable = text_printable(level);
    if (!entry) {
        g_ptr_array_add(levels, entry = g_new0(FactorLevel, 1));
        entry->factor = g_steal_pointer(&name);
    }
    g_free(entry->level);
    entry->level = printable;
}

void levels_fill(Levels *into, const Levels *from) {
    FOR_EACH (FactorLevel, entry, from)
        if (!find(into, entry->factor))
            levels_set(into, entry->factor, entry->level);
}

char *levels_key(const Levels *levels) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (FactorLevel, entry, levels)
        SAY(pairs, "%s\t%s", entry->factor, entry->level);
    text_sort_naturally(pairs);
    g_ptr_array_add(pairs, NULL);
    return g_strjoinv("\n", (char **)pairs->pdata);
}

char *levels_describe(const Levels *levels) {
    GString *text = g_string_new("");
    FOR_EACH (FactorLevel, entry, levels)
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", entry->factor, entry->level);
    return g_string_free(text, false);
}

bool level_number(const char *level, double *number) {
    static const char letters[] = "KMGT";
    const char *suffix = number_scan(level, number);
    if (!suffix)
        return false;
    suffix = text_skip_blanks(suffix);
    const char *letter = *suffix ? strchr(letters, g_ascii_toupper(*suffix)) : NULL;
    if (letter)
        *number *= pow(1024, (double)(letter - letters + 1));
    return fabs(*number) < 1e30 &&
           (letter ? text_is_one_of(suffix + 1, "|B|i|iB") : text_is_one_of(suffix, "|B"));
}

int level_compare(const char *a, const char *b) {
    double left = 0, right = 0;
    bool left_numeric = level_number(a, &left), right_numeric = level_number(b, &right);
    if (left_numeric != right_numeric)
        return left_numeric ? -1 : 1;
    return left_numeric && left != right ? (left > right) - (left < right) : strverscmp(a, b);
}
