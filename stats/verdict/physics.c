#include "stats/verdict/physics.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

// Once a counter is left out, another may stand in for it, and be as wrong.
#define MOST_ROUNDS 8
// Zeros between a slow counter's updates are briefer.
#define DEAD_SECONDS 3
#define DEAD_SAMPLES 3
// B/s. Printed in coarser steps, the traffic of a program that stays in its caches can round to 0.
#define FINE_STEP 2e7
// B/s. With this much traffic, every socket that has memory both reads and writes some.
#define BUSY_MEMORY 1e9
// Bytes. Printed to two decimals of a larger unit, the traffic of a quiet socket can round to 0.
#define FINE_UNIT 1e8

enum { METRIC, CHECK, LOW, HIGH, OTHER, BLAME, REASON, COLUMNS };

static void *load_rules(G_GNUC_UNUSED void *unused) {
    return builtin_table("physics.tsv", COLUMNS);
}

static const GPtrArray *rules(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_rules, NULL);
}

static double bound(char **rule, int column) {
    return g_ascii_strtod(rule[column], NULL);
}

// Returns whether any value was there to leave out.
static bool leave_out(const Metric *metric, const char *roles, const bool *marked) {
    bool changed = false, has_role = false;
    FOR_EACH (Term, counter, metric->counters)
        has_role |= text_is_one_of(counter->name, roles);
    FOR_EACH (Term, counter, metric->counters) {
        for (size_t p = 0; (!has_role || text_is_one_of(counter->name, roles)) && p < counter->parts->len;
             p++) {
            Series *series = g_array_index(counter->parts, Part, p).series;
            for (size_t i = 0; i < series->count; i++) {
                changed |= marked[series->first + i] && !isnan(series->values[i]);
                series->values[i] = marked[series->first + i] ? NAN : series->values[i];
            }
        }
    }
    return changed;
}

static void warn_impossible(Run *run, char **rule, const Metric *metric, size_t count, size_t first) {
    Phrase value = quantity(metric_curve(metric)->values[first], metric->unit);
    Phrase opening = phrase("%s is impossible", metric->name), where = phrase(", at %s", value.text);
    if (metric->samples > 1) {
        opening = phrase("%s is impossible in %zu of %zu samples", metric->name, count, metric->samples);
        where = phrase(", as at %s in sample %zu", value.text, first + 1);
    }
    // A tool's own figure and the raw counts that stand in for it have one fault.
    FOR_EACH (Warning, warning, run->warnings)
        if (g_str_has_prefix(warning->text, opening.text))
            return;
    warnings_add(run->warnings, WARN_IMPOSSIBLE_VALUE,
                 "%s%s: %s. The counts there are left as gaps; a counter wrapped, or another tool reset it",
                 opening.text, where.text, rule[REASON]);
}

static bool drop_impossible(Run *run, char **rule, const Metric *metric) {
    double low = bound(rule, LOW), high = bound(rule, HIGH);
    // Most logs are sound, and their curves need not be kept.
    if (!stream_leaves_range(metric_stream(metric), low, high))
        return false;
    const Curve *curve = metric_curve(metric);
    g_autofree bool *marked = g_new0(bool, curve->count);
    size_t count = 0, first = 0;
    for (size_t i = curve->count; i-- > 0;) {
        marked[i] = curve->values[i] < low || curve->values[i] > high;
        count += marked[i];
        first = marked[i] ? i : first;
    }
    if (!leave_out(metric, rule[BLAME], marked))
        return false;
    warn_impossible(run, rule, metric, count, first);
    return true;
}

static bool rounds_to_zero(const Metric *metric) {
    FOR_EACH (Term, counter, metric->counters) {
        Part part = g_array_index(counter->parts, Part, 0);
        const Event *event = part.series->event;
        if (counter->dimension.bytes &&
            event->step * part.factor > FINE_STEP * to_seconds(track_step(event->track)))
            return true;
    }
    return false;
}

// A program that logs its own traffic may have none for a while. A memory controller always has some.
static bool may_die_midway(const Metric *metric) {
    return g_str_equal(metric->unit, "B/s") && !g_str_equal(metric_track(metric)->format, "native");
}

static bool drop_dead(Run *run, char **rule, const Metric *metric, Resolver *resolver) {
    if (!metric->timed || (metric->mean != 0 && !may_die_midway(metric)) || rounds_to_zero(metric))
        return false;
    const Curve *curve = metric_curve(metric);
    g_autoptr(Metric) load = NULL;
    g_autofree bool *marked = g_new0(bool, curve->count);
    Nanos dead = 0;
    for (size_t from = 0, to = 0; from < curve->count; from = to + 1) {
        for (to = from; to < curve->count && (curve->values[to] == 0 || metric->mean == 0);)
            to++;
        Nanos length = curve->edges[to] - curve->edges[from];
        if (metric->mean != 0 && (to - from < DEAD_SAMPLES || length < DEAD_SECONDS * SECOND))
            continue;
        if (!load && !(load = metric_new(resolver, rule[OTHER], NULL, NULL)))
            return false;
        if (!(metric_mean(load, curve->edges[from], curve->edges[to]) >= bound(rule, HIGH)))
            continue;
        memset(marked + from, true, to - from);
        dead += length;
    }
    if (dead == 0 || !leave_out(metric, rule[BLAME], marked))
        return false;
    warnings_add(
        run->warnings, WARN_DEAD_COUNTER,
        "%s is exactly 0 for %s while the cores are busy, so its counters are taken as dead and left "
        "out there; a virtual machine, the firmware or another tool may hold them",
        metric->name, quantity_time(dead).text);
    return true;
}

static bool drop_brief(Run *run, char **rule, const Metric *metric) {
    if (!(metric->length < bound(rule, LOW)))
        return false;
    g_autofree bool *marked = g_new(bool, metric->samples);
    memset(marked, true, metric->samples);
    if (!leave_out(metric, rule[BLAME], marked))
        return false;
    warnings_add(run->warnings, WARN_COUNTER_MEANING, "%s is left out, since the run lasts only %s, and %s",
                 metric->name, quantity(metric->length, "s").text, rule[REASON]);
    return true;
}

static bool apply_rule(Run *run, char **rule, const Metric *metric, Resolver *resolver) {
    if (g_str_equal(rule[CHECK], "gap"))
        return drop_impossible(run, rule, metric);
    if (g_str_equal(rule[CHECK], "brief"))
        return drop_brief(run, rule, metric);
    return drop_dead(run, rule, metric, resolver);
}

// perf's lists for Skylake-X and Cascade Lake give 8_flops the code of 4_flops.
static bool drop_twin_flops(Run *run, Resolver *resolver, const Track *track) {
    if (!g_hash_table_contains(track->events_by_name, "fp_arith_inst_retired.8_flops"))
        return false;
    g_autoptr(Metric) four = metric_new(resolver, "fp_arith_inst_retired.4_flops", track, NULL);
    g_autoptr(Metric) eight = metric_new(resolver, "fp_arith_inst_retired.8_flops", track, NULL);
    if (!four || !eight || !(fabs(eight->mean / four->mean - 1) < 0.002))
        return false;
    g_autofree bool *marked = memset(g_new(bool, eight->samples), true, eight->samples);
    if (!leave_out(eight, "", marked))
        return false;
    warnings_add(run->warnings, WARN_COUNTER_MEANING,
                 "fp_arith_inst_retired.8_flops repeats the count of 4_flops, as it does on Skylake-X and "
                 "Cascade Lake, "
                 "and is left out; count 256b_packed_single and 512b_packed_double in its place");
    return true;
}

static bool clean_once(Run *run, const Catalog *catalog) {
    g_autoptr(Resolver) resolver = resolver_new(run, catalog, NAN);
    bool changed = false;
    FOR_EACH (Track, track, run->tracks) {
        g_autoptr(GHashTable) metrics =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)metric_free);
        FOR_EACH (char *, rule, rules()) {
            if (!text_is_one_of(rule[CHECK], "gap|brief|dead"))
                continue;
            if (!g_hash_table_contains(metrics, rule[METRIC]))
                g_hash_table_insert(metrics, rule[METRIC], metric_new(resolver, rule[METRIC], track, NULL));
            const Metric *metric = g_hash_table_lookup(metrics, rule[METRIC]);
            // A user's formula may be at fault, and not its counters.
            if (!metric || metric->counters->len == 0 || catalog_find(catalog, rule[METRIC])->by_user)
                continue;
            changed |= apply_rule(run, rule, metric, resolver);
        }
        changed |= drop_twin_flops(run, resolver, track);
    }
    return changed;
}

void physics_clean(Run *run, const Catalog *catalog) {
    for (int round = 0; round < MOST_ROUNDS && clean_once(run, catalog);)
        round++;
}

static bool is_out_of_range(char **rule, double mean) {
    return !g_str_equal(rule[CHECK], "brief") && (mean < bound(rule, LOW) || mean > bound(rule, HIGH));
}

static bool is_above_other(char **rule, double mean, double other_mean) {
    return mean > bound(rule, HIGH) * other_mean + bound(rule, LOW);
}

bool physics_allows(const char *metric, double mean) {
    FOR_EACH (char *, rule, rules())
        if (!*rule[OTHER] && g_str_equal(rule[METRIC], metric) && is_out_of_range(rule, mean))
            return false;
    return true;
}

bool physics_allows_pair(const char *metric, double mean, const char *other, double other_mean) {
    FOR_EACH (char *, rule, rules())
        if (g_str_equal(rule[CHECK], "below") && g_str_equal(rule[METRIC], metric) &&
            g_str_equal(rule[OTHER], other) && is_above_other(rule, mean, other_mean))
            return false;
    return true;
}

static void check_range(Analysis *analysis, char **rule, const Metric *metric) {
    if (!is_out_of_range(rule, metric->mean))
        return;
    if (!*rule[REASON])
        warnings_add(
            analysis->warnings, WARN_IMPOSSIBLE_SHARE,
            "%s is %s, which no share can be, so its counters did not cover the same time or scope; do "
            "not quote it",
            metric->name, quantity(metric->mean, "%").text);
    else
        warnings_add(analysis->warnings, WARN_INCONSISTENT,
                     "%s is %s, which is impossible: %s; do not quote it", metric->name,
                     quantity(metric->mean, metric->unit).text, rule[REASON]);
}

static void check_pair(Analysis *analysis, char **rule, const Metric *metric) {
    const Metric *other = analysis_metric(analysis, rule[OTHER]);
    // Traffic of 0 is a dead counter, which has a warning of its own.
    bool usable = other && (other->mean > 0 || g_str_equal(other->unit, "%"));
    if (usable && is_above_other(rule, metric->mean, other->mean))
        warnings_add(analysis->warnings, WARN_INCONSISTENT, "%s is %s, but %s only %s: %s", metric->name,
                     quantity(metric->mean, metric->unit).text, other->name,
                     quantity(other->mean, other->unit).text, rule[REASON]);
}

static bool counts_dram(const Term *counter) {
    return counter->by_role && text_is_one_of(counter->name, "memory.read|memory.write|memory.total");
}

static bool proves_zero(Part part) {
    const Track *track = part.series->event->track;
    if (part.factor > FINE_UNIT || g_str_equal(track->format, "native") ||
        track->coverage == COVERS_SIMULATION)
        return false;
    for (size_t i = 0; i < part.series->count; i++)
        if (part.series->values[i] > 0)
            return false;
    return true;
}

// Sockets are judged whole, since a channel without memory counts 0.
static void list_stuck(GString *list, const Term *counter) {
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (size_t p = 0; p < counter->parts->len; p++) {
        Part part = g_array_index(counter->parts, Part, p);
        if (!proves_zero(part))
            g_hash_table_add(judged, GINT_TO_POINTER(part.series->scope.socket));
    }
    for (size_t p = 0; p < counter->parts->len; p++) {
        int socket = g_array_index(counter->parts, Part, p).series->scope.socket;
        if (!g_hash_table_add(judged, GINT_TO_POINTER(socket)))
            continue;
        text_list_add(list, ", ", counter->name);
        if (socket >= 0)
            g_string_append_printf(list, "@%s", scope_socket(socket).name);
    }
}

static void list_stuck_counters(GString *list, const Metric *traffic) {
    FOR_EACH (Term, counter, traffic->counters)
        if (counts_dram(counter))
            list_stuck(list, counter);
}

// A part of the traffic at 0 is only warned of: the rest is still a lower bound.
static void check_stuck_traffic(Analysis *analysis) {
    bool in_use = false;
    FOR_EACH (Metric, metric, analysis->used)
        FOR_EACH (Term, counter, metric->counters)
            in_use |= counts_dram(counter);
    const Metric *traffic = in_use ? analysis_traffic(analysis) : NULL;
    if (!traffic || !(traffic->mean >= BUSY_MEMORY))
        return;
    g_autoptr(GString) stuck = g_string_new(NULL);
    list_stuck_counters(stuck, traffic);
    // The traffic may come from a total of the whole system, which hides a socket at 0.
    g_autoptr(GPtrArray) sockets = resolver_scopes(analysis->resolver, SCOPE_SOCKET, true);
    for (size_t i = 0; !stuck->len && sockets->len > 1 && i < sockets->len; i++) {
        Phrase name = phrase("%s@%s", traffic->name, (char *)sockets->pdata[i]);
        const Metric *part = analysis_builtin(analysis, name.text);
        if (part && part->mean == 0)
            list_stuck_counters(stuck, part);
    }
    if (stuck->len)
        warnings_add(analysis->warnings, WARN_DEAD_COUNTER,
                     "the count of %s is exactly 0 throughout, though the memory is busy; unless no memory "
                     "is fitted there, the counter is dead, and the true traffic is higher",
                     stuck->str);
}

void physics_check(Analysis *analysis) {
    check_stuck_traffic(analysis);
    FOR_EACH (Metric, metric, analysis->used) {
        size_t length = strcspn(metric->name, "@");
        if (!metric_is_builtin(metric))
            continue;
        FOR_EACH (char *, rule, rules()) {
            if (strncmp(rule[METRIC], metric->name, length) != 0 || rule[METRIC][length])
                continue;
            if (!*rule[OTHER])
                check_range(analysis, rule, metric);
            else if (g_str_equal(rule[CHECK], "below") && !metric->name[length])
                check_pair(analysis, rule, metric);
        }
    }
}
