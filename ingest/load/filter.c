#include "ingest/load/filter.h"

#include "ingest/base/text.h"

typedef struct {
    char *factor, *sign, *text;
    char **levels;    // `text`, parted at commas
    double limit;     // for < and >
    GHashTable *seen; // every level that was offered
    bool waived;
    Spellings spellings; // of the levels that were offered
    bool misjudged; // before they showed versions, a level was judged as a decimal that fares otherwise as a
                    // version
} Condition;

struct Filter {
    GPtrArray *conditions;
    GPtrArray *factors; // every one that was offered
    GHashTable *factor_names;
    GHashTable *levels; // likewise, of all factors
};

static void condition_free(void *data) {
    Condition *condition = data;
    g_hash_table_unref(condition->seen);
    g_strfreev(condition->levels);
    g_free(condition->factor);
    g_free(condition->sign);
    g_free(condition->text);
    g_free(condition);
}

static bool is_range(const Condition *condition) {
    return strpbrk(condition->sign, "<>") != NULL;
}

static bool add_condition(Filter *filter, const char *text, GError **error) {
    size_t name = strcspn(text, "=<>!"), sign = text[name] ? 1 + (text[name + 1] == '=') : 0;
    Condition *condition = g_new(Condition, 1);
    *condition = (Condition){.factor = g_strstrip(g_strndup(text, name)),
                             .sign = g_strndup(text + name, sign),
                             .text = g_strstrip(g_strdup(text + name + sign)),
                             .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    condition->levels = g_strsplit(condition->text, ",", -1);
    for (char **level = condition->levels; *level; level++)
        g_strstrip(*level);
    g_ptr_array_add(filter->conditions, condition);
    return (*condition->factor && *condition->text && text_is_one_of(condition->sign, "=|==|!=|<|<=|>|>=") &&
            (!is_range(condition) || level_number(condition->text, &condition->limit))) ||
           FAIL(error,
                "--where '%s' cannot be read; write it like size=4K,64K, 'system!=old' or 'threads<=32'",
                text);
}

Filter *filter_new(char **conditions, GError **error) {
    g_autoptr(Filter) filter = g_new(Filter, 1);
    *filter = (Filter){g_ptr_array_new_with_free_func(condition_free), g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (char **text = conditions; text && *text; text++)
        if (!add_condition(filter, *text, error))
            return NULL;
    return g_steal_pointer(&filter);
}

void filter_free(Filter *filter) {
    g_ptr_array_unref(filter->conditions);
    g_hash_table_unref(filter->factor_names);
    g_ptr_array_unref(filter->factors);
    g_hash_table_unref(filter->levels);
    g_free(filter);
}

bool level_is(const char *level, const char *text) {
    double own = 0, other = 0;
    // Release 1.10 is not release 1.1.
    bool fractions = strchr(level, '.') && strchr(text, '.');
    return g_str_equal(level, text) ||
           (!fractions && level_number(level, &own) && level_number(text, &other) && own == other);
}

static int place_in(const Condition *condition, const char *level) {
    for (int i = 0; condition->levels[i]; i++)
        if (level_is(level, condition->levels[i]))
            return i;
    return g_str_equal(level, condition->text) ? 0 : -1;
}

static bool order_holds(const Condition *condition, int order) {
    return order == 0 ? condition->sign[1] == '=' : (order < 0) == (*condition->sign == '<');
}

static bool holds_as_version(const Condition *condition, const char *level) {
    return order_holds(condition, strverscmp(level, condition->text));
}

static bool holds(const Condition *condition, const char *level) {
    double number = 0;
    if (!is_range(condition))
        return (place_in(condition, level) >= 0) == (*condition->sign == '=');
    if (!level_number(level, &number))
        return false;
    if (spellings_are_versions(&condition->spellings))
        return holds_as_version(condition, level);
    return order_holds(condition, (number > condition->limit) - (number < condition->limit));
}

void filter_offer(Filter *filter, const Levels *levels) {
    FOR_EACH (Condition, condition, filter->conditions) {
        const char *level = levels_get(levels, condition->factor);
        if (level && g_hash_table_add(condition->seen, g_strdup(level)))
            spellings_add(&condition->spellings, level);
    }
}

bool filter_admits(Filter *filter, const Levels *levels, bool complete) {
    bool admitted = true;
    filter_offer(filter, levels);
    FOR_EACH (Condition, condition, filter->conditions) {
        const char *level = levels_get(levels, condition->factor);
        if (level && is_range(condition) && strchr(level, '.') && g_ascii_isdigit(*level))
            condition->misjudged |= holds(condition, level) != holds_as_version(condition, level);
        admitted &=
            level ? holds(condition, level) : !complete || condition->waived || *condition->sign == '!';
    }
    FOR_EACH (FactorLevel, entry, levels->list) {
        g_hash_table_add(filter->levels, g_strdup(entry->level));
        if (g_hash_table_contains(filter->factor_names, entry->factor))
            continue;
        char *name = g_strdup(entry->factor);
        g_ptr_array_add(filter->factors, name);
        g_hash_table_add(filter->factor_names, name);
    }
    return admitted;
}

bool filter_leaves_out_region(const void *filter, const char *region) {
    FOR_EACH (Condition, condition, ((const Filter *)filter)->conditions)
        if (g_str_equal(condition->factor, FACTOR_REGION) && !is_range(condition) &&
            !holds(condition, region))
            return true;
    return false;
}

void filter_waive(Filter *filter, const char *factor) {
    FOR_EACH (Condition, condition, filter->conditions)
        condition->waived |= g_str_equal(condition->factor, factor);
}

bool refuse_factor(const char *flag, const char *name, const GPtrArray *factors, GError **error) {
    g_autofree char *list = text_join_briefly(factors);
    if (factors->len)
        return FAIL(error, "%s: there is no factor '%s'; choose from %s", flag, name, list);
    return FAIL(error,
                "%s: there is no factor '%s', nor any other; name one with a pattern such as 't{%s}-*.csv', "
                "or with --factor",
                flag, name, name);
}

bool refuse_level(const char *flag, const char *factor, const char *level, const GPtrArray *levels,
                  GError **error) {
    g_autofree char *list = text_join_briefly(levels);
    return FAIL(error, "%s: %s has no level '%s'; its levels are %s", flag, factor, level, list);
}

static int compare_levels(const void *a, const void *b) {
    return level_compare(*(char *const *)a, *(char *const *)b);
}

// NULL if it is offered.
static const char *unknown_level(const Condition *condition, const GPtrArray *levels) {
    if (g_hash_table_contains(condition->seen, condition->text))
        return NULL;
    for (char **text = condition->levels; *text; text++) {
        bool known = false;
        FOR_EACH (char, level, levels)
            known |= is_range(condition) ? holds(condition, level) : level_is(level, *text);
        if (!known)
            return *text;
    }
    return NULL;
}

void filter_list_levels(const Filter *filter, const char *factor, GPtrArray *levels) {
    FOR_EACH (Condition, condition, filter->conditions) {
        if (!g_str_equal(condition->factor, factor))
            continue;
        g_autofree void **seen = g_hash_table_get_keys_as_array(condition->seen, NULL);
        for (void **level = seen; *level; level++)
            g_ptr_array_add(levels, *level);
        return;
    }
}

static bool check_condition(const Filter *filter, const Condition *condition, GError **error) {
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    filter_list_levels(filter, condition->factor, levels);
    g_ptr_array_sort(levels, compare_levels);
    if (levels->len == 0)
        return refuse_factor("--where", condition->factor, filter->factors, error);
    const char *unknown = unknown_level(condition, levels);
    g_autofree char *list = text_join_briefly(levels);
    if (spellings_are_versions(&condition->spellings) && condition->misjudged)
        return FAIL(error,
                    "--where: the levels of %s may be versions or decimals, and %s%s chooses differently for "
                    "each; list the levels that you want from %s, as in %s=A,B",
                    condition->factor, condition->sign, condition->text, list, condition->factor);
    if (unknown && is_range(condition))
        return FAIL(error, "--where: %s has no level that is %s%s; its levels are %s", condition->factor,
                    condition->sign, unknown, list);
    return !unknown || refuse_level("--where", condition->factor, unknown, levels, error);
}

bool filter_check(const Filter *filter, GError **error) {
    // A wrong level keeps files from being opened, and so hides the factors that their text would give.
    for (int offered = 1; offered >= 0; offered--)
        FOR_EACH (Condition, condition, filter->conditions)
            if ((g_hash_table_size(condition->seen) > 0) == offered &&
                !check_condition(filter, condition, error))
                return false;
    return true;
}

bool filter_has_seen(const Filter *filter, const char *level) {
    return g_hash_table_contains(filter->levels, level);
}

bool filter_names(const Filter *filter, const char *factor) {
    FOR_EACH (Condition, condition, filter->conditions)
        if (g_str_equal(condition->factor, factor))
            return true;
    return false;
}

int filter_rank(const Filter *filter, const char *factor, const char *level) {
    FOR_EACH (Condition, condition, filter->conditions)
        if (*condition->sign == '=' && g_str_equal(condition->factor, factor))
            return place_in(condition, level);
    return -1;
}
