#include "stats/experiment/cell.h"

#include <gsl/gsl_cdf.h>

#include "ingest/base/quantity.h"

// Repeats whose files fall into groups by a part of their names differ between the groups only by chance.
#define BY_CHANCE 1e-4
#define LEAST_RATIO 1.1
// Usual runs that lie this far apart are in doubt whatever they are called.
#define WIDEST_RATIO 2
#define FEWEST_RUNS 6

static void check_commands(Cell *cell) {
    const Row *first = cell_row(cell, 0);
    bool commands = false, events = false;
    FOR_EACH (Row, row, cell->rows) {
        if (!commands && row->command && first->command &&
            (commands = !g_str_equal(row->command, first->command)))
            warnings_add(cell->warnings, WARN_NOT_REPEATS,
                         "these may not be repeats: %s measured '%.80s', but %s '%.80s'; use compare or "
                         "scaling for different configurations",
                         first->name, first->command, row->name, row->command);
        if (!events && (events = row->events != first->events))
            warnings_add(cell->warnings, WARN_NOT_REPEATS,
                         "these may not be repeats: %s and %s count different events", first->name,
                         row->name);
        if (row->repeats && row->repeats_are_means)
            warnings_add(cell->warnings, WARN_PERF_REPEAT,
                         "a perf stat -r block counts as one run, since it gives only its runs' mean. For a "
                         "test, repeat with separate invocations");
        else if (row->repeats)
            warnings_add(
                cell->warnings, WARN_PERF_REPEAT,
                "a perf stat -r block counts as one run: it hides its runs' values, and its counts are their "
                "mean in most releases, but the last run's in 6.1 and their sum in 6.3. "
                "Its elapsed time is always their mean. For a test, repeat with separate invocations");
    }
}

typedef struct {
    double sum, count;
} Group;

// NAN for a run that is left aside.
static double log_value(const Cell *cell, size_t run) {
    return cell->oddness[run].value > 0 ? log(cell->oddness[run].value) : NAN;
}

// A one-way analysis of variance, of the runs grouped by this word of their files' names.
static bool word_parts_runs(const Cell *cell, const GPtrArray *names, size_t word) {
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    double sum = 0, squares = 0, count = 0;
    for (size_t i = 0; i < names->len; i++) {
        char **words = names->pdata[i];
        double value = log_value(cell, i);
        if (word >= g_strv_length(words) || isnan(value))
            return false;
        Group *group = g_hash_table_lookup(groups, words[word]);
        if (!group)
            g_hash_table_insert(groups, words[word], group = g_new0(Group, 1));
        group->sum += value;
        group->count++;
        sum += value;
        squares += value * value;
        count++;
    }
    double between = -sum * sum / count, lowest = NAN, highest = NAN, levels = g_hash_table_size(groups);
    g_autoptr(GList) all = g_hash_table_get_values(groups);
    for (const GList *link = all; link; link = link->next) {
        const Group *group = link->data;
        between += group->sum * group->sum / group->count;
        lowest = fmin(lowest, group->sum / group->count);
        highest = fmax(highest, group->sum / group->count);
    }
    if (levels < 2 || 2 * levels > count || highest - lowest < log(LEAST_RATIO))
        return false;
    double within = fmax(squares - sum * sum / count - between, 1e-12);
    double ratio = (between / (levels - 1)) / (within / (count - levels));
    return gsl_cdf_fdist_Q(ratio, levels - 1, count - levels) < BY_CHANCE;
}

static bool check_names(Cell *cell) {
    g_autoptr(GRegex) between_words = g_regex_new("[^[:alnum:]]+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    FOR_EACH (Row, row, cell->rows)
        g_ptr_array_add(names, g_regex_split(between_words, row->name, 0));
    char **first = names->pdata[0];
    for (size_t word = 0; first[word]; word++) {
        if (!word_parts_runs(cell, names, word))
            continue;
        warnings_add(
            cell->warnings, WARN_NOT_REPEATS,
            "these may not be repeats: their %s follows the part of their names that is '%s' in %s; "
            "make that part a factor, with a pattern such as 't{threads}-*.csv', and use 'bwlens table'",
            cell->primary, first[word], cell_row(cell, 0)->name);
        return true;
    }
    return false;
}

static void check_spread(Cell *cell) {
    double lowest = NAN, highest = NAN;
    for (size_t i = 0; i < cell->rows->len; i++) {
        double value = is_odd(&cell->oddness[i]) ? NAN : log_value(cell, i);
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
    }
    if (highest - lowest > log(WIDEST_RATIO) && !cell->modes.counts[0])
        warnings_add(
            cell->warnings, WARN_NOT_REPEATS,
            "these may not be repeats: their %s ranges from %s, with no run standing apart; if they are "
            "the points of a sweep, name its factor with a pattern such as 't{threads}-*.csv'",
            cell->primary, quantity_range(exp(lowest), exp(highest), cell->primary_unit).text);
}

static bool is_pooled_on_request(const Cell *cell) {
    FOR_EACH (FactorLevel, entry, cell_row(cell, 0)->levels->list)
        if (!levels_get(cell->levels, entry->factor) && !g_str_equal(entry->factor, FACTOR_GROUP))
            return true;
    return false;
}

void check_kinship(Cell *cell) {
    check_commands(cell);
    bool known = is_pooled_on_request(cell) || facts_text(cell_row(cell, 0)->facts, FACT_RECORDING) ||
                 warnings_have(cell->warnings, WARN_NOT_REPEATS);
    if (!known && cell->rows->len >= FEWEST_RUNS && !check_names(cell))
        check_spread(cell);
}
