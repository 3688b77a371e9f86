#include "ingest/model/levels.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

#define FEW_FACTORS 16

static void factor_level_free(void *data) {
    FactorLevel *entry = data;
    g_free(entry->factor);
    g_free(entry->level);
    g_free(entry);
}

Levels *levels_new(void) {
    Levels *levels = g_atomic_rc_box_new0(Levels);
    levels->list = g_ptr_array_new_with_free_func(factor_level_free);
    return levels;
}

Levels *levels_ref(Levels *levels) {
    return g_atomic_rc_box_acquire(levels);
}

static void levels_clear(void *data) {
    Levels *levels = data;
    g_clear_pointer(&levels->by_factor, g_hash_table_unref);
    g_ptr_array_unref(levels->list);
}

void levels_unref(Levels *levels) {
    g_atomic_rc_box_release_full(levels, levels_clear);
}

Levels *levels_copy(const Levels *levels) {
    Levels *copy = levels_new();
    levels_fill(copy, levels);
    return copy;
}

static FactorLevel *find(const Levels *levels, const char *factor) {
    if (levels->by_factor)
        return g_hash_table_lookup(levels->by_factor, factor);
    FOR_EACH (FactorLevel, entry, levels->list)
        if (g_str_equal(entry->factor, factor))
            return entry;
    return NULL;
}

const char *levels_get(const Levels *levels, const char *factor) {
    const FactorLevel *entry = find(levels, factor);
    return entry ? entry->level : NULL;
}

// Takes `factor`.
static FactorLevel *add_factor(Levels *levels, char *factor) {
    FactorLevel *added = g_new0(FactorLevel, 1);
    added->factor = factor;
    g_ptr_array_add(levels->list, added);
    if (levels->by_factor) {
        g_hash_table_insert(levels->by_factor, factor, added);
    } else if (levels->list->len > FEW_FACTORS) {
        levels->by_factor = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (FactorLevel, entry, levels->list)
            g_hash_table_insert(levels->by_factor, entry->factor, entry);
    }
    return added;
}

void levels_set(Levels *levels, const char *factor, const char *level) {
    g_autofree char *name = text_printable(factor);
    FactorLevel *entry = find(levels, name);
    if (!level) {
        if (levels->by_factor)
            g_hash_table_remove(levels->by_factor, name);
        g_ptr_array_remove(levels->list, entry);
        return;
    }
    char *printable = text_printable(level);
    if (!entry)
        entry = add_factor(levels, g_steal_pointer(&name));
    g_free(entry->level);
    entry->level = printable;
}

void levels_fill(Levels *into, const Levels *from) {
    FOR_EACH (FactorLevel, entry, from->list) {
        if (find(into, entry->factor))
            continue;
        FactorLevel *added = add_factor(into, g_strdup(entry->factor));
        added->level = g_strdup(entry->level);
        added->in_thousands = entry->in_thousands;
    }
}

char *levels_key(const Levels *levels) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (FactorLevel, entry, levels->list)
        SAY(pairs, "%s\t%s", entry->factor, entry->level);
    text_sort_naturally(pairs);
    g_ptr_array_add(pairs, NULL);
    return g_strjoinv("\n", (char **)pairs->pdata);
}

char *levels_describe(const Levels *levels) {
    GString *text = g_string_new("");
    FOR_EACH (FactorLevel, entry, levels->list)
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", entry->factor, entry->level);
    return g_string_free(text, false);
}

// A power of two, or three times one, as the sizes of caches are.
static bool is_round_size(double number) {
    int exponent = 0;
    double mantissa = frexp(fabs(number), &exponent);
    return mantissa == 0.5 || mantissa == 0.75;
}

bool level_number_among(const char *level, bool in_thousands, double *number) {
    static const char letters[] = "KMGT";
    const char *suffix = number_scan(level, number);
    if (!suffix)
        return false;
    suffix = text_skip_blanks(suffix);
    const char *letter = *suffix ? strchr(letters, g_ascii_toupper(*suffix)) : NULL;
    if (letter) {
        bool counts_things = !suffix[1] && (in_thousands || !is_round_size(*number));
        *number *= pow(counts_things ? 1000 : 1024, (double)(letter - letters + 1));
    }
    return fabs(*number) < 1e30 &&
           (letter ? text_is_one_of(suffix + 1, "|B|i|iB") : text_is_one_of(suffix, "|B"));
}

bool level_number(const char *level, double *number) {
    return level_number_among(level, false, number);
}

bool levels_number(const Levels *levels, const char *factor, double *number) {
    const FactorLevel *entry = find(levels, factor);
    return entry && level_number_among(entry->level, entry->in_thousands, number);
}

void spellings_add(Spellings *spellings, const char *level) {
    double number = 0;
    const char *suffix = number_scan(level, &number);
    if (!suffix)
        return;
    if (*suffix) {
        spellings->suffixed++;
        spellings->thousands += !suffix[1] && !is_round_size(number);
        return;
    }
    const char *point = strchr(level, '.');
    if (!point)
        return;
    size_t decimals = strlen(point + 1);
    spellings->one_decimal |= decimals == 1;
    spellings->trailing_zero |= decimals > 1 && point[decimals] == '0';
    spellings->leading_zero |= decimals > 1 && point[1] == '0';
}

bool spellings_count_thousands(const Spellings *spellings) {
    return spellings->thousands > 0 && 3 * spellings->thousands >= spellings->suffixed;
}

bool spellings_are_versions(const Spellings *spellings) {
    return spellings->one_decimal && spellings->trailing_zero && !spellings->leading_zero;
}

int level_compare(const char *a, const char *b) {
    double left = 0, right = 0;
    bool left_numeric = level_number(a, &left), right_numeric = level_number(b, &right);
    if (left_numeric != right_numeric)
        return left_numeric ? -1 : 1;
    return left_numeric && left != right ? (left > right) - (left < right) : strverscmp(a, b);
}
