#include "ingest/metrics/resolve.h"

#include "ingest/base/text.h"
#include "ingest/metrics/counters.h"
#include "ingest/metrics/sources.h"
#include "ingest/model/stream.h"
#include "ingest/model/system_metrics.h"

#include <gsl/gsl_statistics_double.h>

#define RECORDED "recorded."

struct Resolver {
    Run *run;
    const Catalog *catalog;
    double peak, ceiling;
    GPtrArray *sources;           // per track, best first
    const GPtrArray *value_names; // when selecting: those that the text may give; may be NULL
    bool has_modifiers;
    bool selecting; // mark what any formula could use, and do not stop at the first that fits
};

// The state of one attempt to bind a name.
typedef struct {
    Resolver *resolver;
    const char *wanted; // as the user would write it
    const char *scope;
    bool scope_in_formula;
    const Track *only;
    unsigned privilege;
    const Definition *open[MAX_FORMULA_DEPTH];
    int depth, terms;
    bool by_user;    // in a user's formula, events go before roles
    bool falls_back; // on a built-in formula, where the log cannot fill the user's
} Binding;

static bool misses_most(const Track *track, const Run *run) {
    return track_end(track) - track_edges(track)[0] < (run_end(run) - run_begin(run)) / 2;
}

// Counters go before monitors, and those of the whole machine before those of some processes.
static int rank_of(const Track *track) {
    return track->holds == HOLDS_COUNTS ? 0 : 1 + (track->coverage == COVERS_PROCESS);
}

// The finer log goes first, unless it misses most of the run.
static int compare_worth(const void *a, const void *b, void *run) {
    const Track *left = sources_track(*(Sources *const *)a), *right = sources_track(*(Sources *const *)b);
    if (misses_most(left, run) != misses_most(right, run))
        return misses_most(left, run) ? 1 : -1;
    if (rank_of(left) != rank_of(right))
        return rank_of(left) - rank_of(right);
    if (track_step(left) != track_step(right))
        return track_step(left) < track_step(right) ? -1 : 1;
    return strcmp(left->path, right->path);
}

static Resolver *new_empty(const Catalog *catalog, double peak) {
    Resolver *resolver = g_new(Resolver, 1);
    *resolver = (Resolver){.catalog = catalog,
                           .peak = peak,
                           .sources = g_ptr_array_new_with_free_func((GDestroyNotify)sources_free)};
    return resolver;
}

static void add_track(Resolver *resolver, Track *track) {
    g_ptr_array_add(resolver->sources, sources_new(track, resolver->selecting));
    FOR_EACH (Event, event, track->events)
        resolver->has_modifiers |= event->meaning.privilege != PRIVILEGE_ALL;
}

Resolver *resolver_new(Run *run, const Catalog *catalog, double peak) {
    Resolver *resolver = new_empty(catalog, peak);
    resolver->run = run;
    FOR_EACH (Track, track, run->tracks)
        add_track(resolver, track);
    g_ptr_array_sort_with_data(resolver->sources, compare_worth, run);
    return resolver;
}

void resolver_set_ceiling(Resolver *resolver, double flops) {
    resolver->ceiling = flops;
}

Resolver *resolver_for_selecting(Run *run, Track *track, const Catalog *catalog,
                                 const GPtrArray *value_names) {
    Resolver *resolver = new_empty(catalog, 1);
    resolver->run = run;
    resolver->value_names = value_names;
    resolver->ceiling = 1;
    resolver->selecting = true;
    add_track(resolver, track);
    return resolver;
}

void resolver_free(Resolver *resolver) {
    g_ptr_array_unref(resolver->sources);
    g_free(resolver);
}

Run *resolver_run(const Resolver *resolver) {
    return resolver->run;
}

const Catalog *resolver_catalog(const Resolver *resolver) {
    return resolver->catalog;
}

GPtrArray *resolver_scopes(Resolver *resolver, ScopeKind kind, bool traffic_only) {
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Sources, sources, resolver->sources)
        sources_list_scopes(sources, kind, traffic_only, set);
    GPtrArray *scopes = g_ptr_array_new();
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, set);
    for (void *name = NULL; g_hash_table_iter_next(&walk, &name, NULL);)
        g_ptr_array_add(scopes, name);
    text_sort_naturally(scopes);
    return scopes;
}

static bool lack(const Binding *binding, GError **error, const char *what) {
    g_set_error(error, BWLENS_ERROR, FAULT_MISSING_NAME, "%s needs %s, which is lacking", binding->wanted,
                what);
    return false;
}

static bool lack_name(const Binding *binding, GError **error, const char *name) {
    if (binding->depth > 0)
        return lack(binding, error, name);
    g_set_error(error, BWLENS_ERROR, FAULT_MISSING_NAME, "'%s' is no metric, and no event with a value here",
                binding->wanted);
    return false;
}

static bool is_missing(const GError *error) {
    return error->code == FAULT_MISSING_NAME;
}

static void make_counter(const Binding *binding, Term *term, GArray *parts, const char *role) {
    const Event *event = g_array_index(parts, Part, 0).series->event;
    term->kind = TERM_COUNTER;
    term->parts = parts;
    term->scope = binding->scope_in_formula ? g_strdup(binding->scope) : NULL;
    term->by_role = role != NULL;
    term->dimension = role ? role_dimension(role) : event->unit.dimension;
    // A role is an amount even where the log prints it as a rate.
    term->degree = event->unit.kind == KIND_AMOUNT || (role && event->unit.kind == KIND_RATE);
    term->dimension.seconds -= !role && event->unit.kind == KIND_RATE;
    // What is 0 where a process has no row can only be added up.
    const Series *first = g_array_index(parts, Part, 0).series;
    const SystemMetric *known = event->track->holds == HOLDS_READINGS ? system_metric(event->name) : NULL;
    term->summed = known ? known->adds_up
                         : first->absent == 0 && first->scope.kind == SCOPE_PROCESS &&
                               event->track->holds == HOLDS_READINGS;
    term->untimed = !event->track->timed && event->unit.kind == KIND_AMOUNT;
    for (size_t i = 0; binding->resolver->selecting && i < parts->len; i++)
        g_array_index(parts, Part, i).series->wanted = true;
}

typedef enum { AS_ROLE, AS_EXACT_EVENT, AS_EVENT } Lookup;

static bool bind_counter(const Binding *binding, Term *term, Lookup lookup) {
    FOR_EACH (Sources, sources, binding->resolver->sources) {
        if (binding->only && binding->only != sources_track(sources))
            continue;
        GArray *parts = NULL;
        if (lookup == AS_ROLE) {
            parts = sources_of_role(sources, term->name, binding->scope, binding->privilege);
        } else {
            Event *event = sources_event(sources, term->name, lookup == AS_EXACT_EVENT);
            parts = event ? sources_of_event(sources, event, binding->scope) : NULL;
        }
        if (parts) {
            make_counter(binding, term, parts, lookup == AS_ROLE ? term->name : NULL);
            return true;
        }
    }
    return false;
}

// A socket's or a channel's share of the machine's peak.
static bool bind_peak(const Binding *binding, Term *term, GError **error) {
    ScopeKind kind = scope_parse(binding->scope).kind;
    term->kind = TERM_PEAK;
    if (g_str_equal(term->name, "peak.flops")) {
        term->number = binding->resolver->ceiling;
        term->dimension = (Dimension){.flops = 1, .seconds = -1};
        return (term->number > 0 && kind == SCOPE_SYSTEM) ||
               lack(binding, error, "a file of bwlens peak (--peak)");
    }
    term->number = binding->resolver->peak;
    term->dimension = (Dimension){.bytes = 1, .seconds = -1};
    if (isnan(term->number))
        return lack(binding, error, "a peak (--peak)");
    if (kind == SCOPE_SOCKET || kind == SCOPE_CHANNEL) {
        g_autoptr(GPtrArray) scopes = resolver_scopes(binding->resolver, kind, true);
        term->number /= MAX(scopes->len, 1);
    }
    return true;
}

static bool bind_sum(const Binding *binding, Term *term, GError **error) {
    FOR_EACH (Sources, sources, binding->resolver->sources) {
        g_autoptr(GArray) parts = binding->only && binding->only != sources_track(sources)
                                      ? NULL
                                      : sources_matching(sources, term->name, binding->scope);
        if (!parts)
            continue;
        const Event *first = g_array_index(parts, Part, 0).series->event;
        for (size_t i = 1; i < parts->len && !binding->resolver->selecting; i++) {
            const Event *event = g_array_index(parts, Part, i).series->event;
            if (event->unit.kind != first->unit.kind ||
                !dimension_equal(event->unit.dimension, first->unit.dimension))
                return FAIL(error, "sum(\"%s\") adds %s to %s, which has another unit; narrow the pattern",
                            term->name, event->name, first->name);
        }
        make_counter(binding, term, g_steal_pointer(&parts), NULL);
        term->summed = true;
        return true;
    }
    g_autofree char *what = g_strdup_printf("an event that matches \"%s\"", term->name);
    return lack(binding, error, what);
}

static bool defines_flops(const Binding *binding) {
    return binding->depth > 0 && unit_parse(binding->open[binding->depth - 1]->unit).dimension.flops;
}

static bool bind_value(const Binding *binding, Term *term, const Value *value, GError **error) {
    Unit unit = defines_flops(binding) ? unit_parse(value->unit) : unit_parse_as_printed(value->unit);
    term->kind = TERM_VALUE;
    term->per_run = true;
    term->number = value->number * (unit.known ? unit.scale : 1);
    term->dimension = unit.dimension;
    term->dimension.seconds -= unit.kind == KIND_RATE;
    return !isnan(value->number) || lack(binding, error, "a value that its text gives without doubt");
}

// In a built-in formula, "recorded.KEY" is one of the run's facts. The machine's are constants, and the
// others are figures of the whole run.
static bool bind_fact(const Binding *binding, Term *term, GError **error) {
    const char *key = term->name + strlen(RECORDED);
    bool constant = g_str_has_prefix(key, "machine.");
    term->kind = constant ? TERM_NUMBER : TERM_VALUE;
    term->per_run = !constant;
    // They stand at the end of the log, so they are not known when its columns are chosen.
    term->number = binding->resolver->selecting ? 1 : facts_number(binding->resolver->run->facts, key);
    return !isnan(term->number) ||
           lack(binding, error,
                g_str_has_prefix(key, "simulated.") ? "a simulation by bwlens record --diagnose"
                                                    : "a log of bwlens record");
}

static bool bind_factor(const Binding *binding, Term *term, GError **error) {
    const char *level = levels_get(binding->resolver->run->levels, term->name);
    term->kind = TERM_NUMBER;
    return levels_number(binding->resolver->run->levels, term->name, &term->number) ||
           FAIL(error, "%s uses the factor %s, but its level '%s' is no number", binding->wanted, term->name,
                level);
}

static bool is_known_name(const char *name, void *data) {
    const Resolver *resolver = data;
    const char *scope = NULL;
    g_autofree char *plain = strchr(name, '@') ? metric_name_split(name, &scope) : NULL;
    if (plain && !strchr(scope, '/') && is_known_name(plain, data))
        return true;
    if (text_is_one_of(name, "time|peak|peak.flops") || catalog_find(resolver->catalog, name) ||
        role_exists(name) || run_value(resolver->run, name) || levels_get(resolver->run->levels, name))
        return true;
    if (resolver->value_names &&
        g_ptr_array_find_with_equal_func((GPtrArray *)resolver->value_names, name, g_str_equal, NULL))
        return true;
    FOR_EACH (Sources, sources, resolver->sources)
        if (sources_event(sources, name, false))
            return true;
    return false;
}

static bool bind(Binding *binding, Term *term, GError **error);

static bool bind_recipe(Binding *binding, Term *term, const Recipe *recipe, GError **error) {
    g_autoptr(Term) tree = formula_parse(recipe->formula, is_known_name, binding->resolver, error);
    if (!tree || !bind(binding, tree, error))
        return false;
    if (tree->untimed && tree->degree == 0 && !binding->resolver->selecting)
        return lack(binding, error, "the run's length (--interval)");
    if (term->left)
        return true;
    *term = (Term){.kind = TERM_METRIC,
                   .name = term->name,
                   .left = tree,
                   .formula = recipe->formula,
                   .caveat = recipe->caveat,
                   .dimension = tree->dimension,
                   .degree = tree->degree,
                   .untimed = tree->untimed,
                   .per_run = tree->per_run,
                   .uses_duration = tree->uses_duration};
    tree = NULL;
    return true;
}

// A user's formula for a built-in rate may give the amount, and need not spell out the bytes.
static bool impose_unit(const Binding *binding, const Definition *definition, Term *term, GError **error) {
    Unit unit = unit_parse(definition->unit);
    if (!definition->by_user || !*definition->unit || term->unfilled)
        return true;
    bool per_second = term->degree == 1 || term->dimension.seconds == -1;
    term->has_own_unit =
        definition->yields && (unit.kind == KIND_RATE ? term->degree == 1 || !per_second : per_second);
    if (term->has_own_unit)
        return true;
    if ((unit.kind == KIND_RATE) != per_second)
        return FAIL(error, "the formula for %s must give %s; '%s' does not", definition->name,
                    unit.kind == KIND_RATE ? "an amount or a rate" : "a ratio", term->formula);
    // As in 100GB/duration, which is one figure for the run.
    bool whole_run = term->degree != 0 && term->degree != 1;
    if (whole_run && !term->uses_duration)
        return FAIL(error,
                    "the formula for %s, '%s', would depend on the sampling; divide a count by time, and a "
                    "constant by duration",
                    definition->name, term->formula);
    if (whole_run) {
        term->per_run = true;
        term->untimed = 0;
    }
    term->dimension = unit.dimension;
    term->dimension.seconds -= unit.kind == KIND_RATE;
    term->degree = 0;
    return !term->untimed || lack(binding, error, "the run's length (--interval)");
}

// Most logs lack the counters of most formulas, and this is far quicker than parsing them to find that out.
static bool surely_lacks(const Resolver *resolver, const Recipe *recipe) {
    for (char **word = recipe->words; word && *word; word++) {
        if (!strchr(*word, '.') || catalog_find(resolver->catalog, *word) || !role_exists(*word))
            continue;
        bool found = false;
        FOR_EACH (Sources, sources, resolver->sources)
            found |= sources_have_role(sources, *word);
        if (!found)
            return true;
    }
    return false;
}

static bool bind_metric(Binding *binding, Term *term, const Definition *definition, GError **error) {
    if (binding->depth == MAX_FORMULA_DEPTH)
        return FAIL(error, "metrics nest deeper than the limit of %d; write the formula out",
                    MAX_FORMULA_DEPTH);
    bool outer_by_user = binding->by_user;
    g_autoptr(GError) reason = NULL;
    binding->open[binding->depth++] = definition;

    for (size_t i = 0; i < definition->recipes->len && (!term->left || binding->resolver->selecting); i++) {
        const Recipe *recipe = &g_array_index(definition->recipes, Recipe, i);
        bool stands_in = definition->by_user && !recipe->by_user;
        GError *failure = NULL;
        // A fault in the user's formula is for them to mend, and no reason to use another.
        if (reason && !binding->resolver->selecting &&
            ((definition->by_user && !is_missing(reason)) || (stands_in && !binding->falls_back)))
            break;
        // While columns are chosen, an importer may have a derived series still to add.
        if ((reason || !error) && !binding->resolver->selecting && surely_lacks(binding->resolver, recipe))
            continue;
        binding->by_user = recipe->by_user;
        if (bind_recipe(binding, term, recipe, &failure)) {
            if (stands_in && reason && !term->unfilled)
                term->unfilled = g_strdup(reason->message);
            continue;
        }
        // The first recipe's lack says most, unless a later one has a fault of its own.
        if (!reason || (is_missing(reason) && !is_missing(failure))) {
            g_clear_error(&reason);
            reason = failure;
        } else {
            g_error_free(failure);
        }
    }
    binding->depth--;
    binding->by_user = outer_by_user;
    if (term->left && g_str_equal(definition->name, "duration"))
        term->uses_duration = term->left->uses_duration = true;
    if (term->left)
        return impose_unit(binding, definition, term, error);
    if (reason)
        g_propagate_error(error, g_steal_pointer(&reason));
    return false;
}

// Within its own formula, a metric's name means the event.
static const Definition *find_closed(const Binding *binding, const char *name) {
    const Definition *definition = catalog_find(binding->resolver->catalog, name);
    for (int i = 0; i < binding->depth; i++)
        if (binding->open[i] == definition)
            return NULL;
    return definition;
}

// "bandwidth@socket0" within a formula.
static bool bind_scoped(Binding *binding, Term *term, GError **error) {
    Binding inner = *binding;
    g_autofree char *whole = term->name;
    term->name = metric_name_split(whole, &inner.scope);
    inner.scope_in_formula = true;
    g_autoptr(GError) failure = NULL;
    bool bound = bind(&inner, term, &failure);
    binding->terms = inner.terms;
    if (bound || is_missing(failure))
        return bound || lack_name(binding, error, whole);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

// A value of that name goes before the metric, and an event of that name stands in for it.
static bool bind_yielding(Binding *binding, Term *term, const Definition *definition, GError **error) {
    const Value *value = run_value(binding->resolver->run, term->name);
    if (value)
        return bind_value(binding, term, value, error);
    g_autoptr(GError) reason = NULL;
    if (bind_metric(binding, term, definition, error ? &reason : NULL) ||
        bind_counter(binding, term, AS_EVENT))
        return true;
    if (reason)
        g_propagate_error(error, g_steal_pointer(&reason));
    return false;
}

// A plain table's column keeps its name, whatever metric has it too.
static bool bind_column(const Binding *binding, Term *term) {
    FOR_EACH (Sources, sources, binding->resolver->sources) {
        Binding own = *binding;
        own.only = sources_track(sources);
        if (own.only->holds == HOLDS_COLUMNS && (!binding->only || binding->only == own.only) &&
            bind_counter(&own, term, AS_EXACT_EVENT))
            return true;
    }
    return false;
}

static bool bind_name(Binding *binding, Term *term, GError **error) {
    if (g_str_equal(term->name, "time")) {
        *term =
            (Term){.kind = TERM_TIME, .name = term->name, .number = 1, .dimension.seconds = 1, .degree = 1};
        return true;
    }
    if (g_str_equal(term->name, "peak") || g_str_equal(term->name, "peak.flops"))
        return bind_peak(binding, term, error);
    if (!binding->by_user && g_str_has_prefix(term->name, RECORDED))
        return bind_fact(binding, term, error);
    const Definition *definition = find_closed(binding, term->name);
    if (binding->by_user && !(definition && definition->by_user) && bind_column(binding, term))
        return true;
    if (definition && definition->yields && !definition->by_user && binding->by_user)
        return bind_yielding(binding, term, definition, error);
    if (definition)
        return bind_metric(binding, term, definition, error);
    if (binding->by_user) {
        const Value *value = run_value(binding->resolver->run, term->name);
        if (value)
            return bind_value(binding, term, value, error);
        g_autofree char *lower = g_ascii_strdown(term->name, -1);
        if (bind_counter(binding, term, AS_EXACT_EVENT))
            return true;
        definition = find_closed(binding, lower);
        if ((!definition || definition->yields) && bind_counter(binding, term, AS_EVENT))
            return true;
        if (definition)
            return bind_metric(binding, term, definition, error);
    }
    if (strchr(term->name, '@'))
        return bind_scoped(binding, term, error);
    if (bind_counter(binding, term, AS_ROLE))
        return true;
    if (binding->by_user && binding->depth > 0 && levels_get(binding->resolver->run->levels, term->name))
        return bind_factor(binding, term, error);
    if (catalog_find(binding->resolver->catalog, term->name))
        return FAIL(error, "the formula for %s uses itself; give the new metric another name", term->name);
    return lack_name(binding, error, term->name);
}

static bool combine(Term *term, GError **error) {
    const Term *left = term->left, *right = term->right;
    term->per_run = left->per_run || right->per_run;
    term->uses_duration = left->uses_duration || right->uses_duration;
    if (term->kind != TERM_MULTIPLY && term->kind != TERM_DIVIDE) {
        bool left_plain = dimension_equal(left->dimension, (Dimension){0}),
             right_plain = dimension_equal(right->dimension, (Dimension){0});
        // Zero is the same in any unit, as in max(a - b, 0).
        bool left_zero = left->kind == TERM_NUMBER && left->number == 0,
             right_zero = right->kind == TERM_NUMBER && right->number == 0;
        bool unlike = left->degree != right->degree && !left_zero && !right_zero;
        term->per_run |= unlike && term->uses_duration;
        if (unlike && !term->per_run)
            return FAIL(
                error,
                "the formula adds a count to a rate, ratio or constant; divide the count by time first");
        if (!left_plain && !right_plain && !dimension_equal(left->dimension, right->dimension))
            return FAIL(error, "the formula adds %s to %s; give both sides one unit",
                        dimension_name(left->dimension), dimension_name(right->dimension));
        term->dimension = left_plain ? right->dimension : left->dimension;
        term->degree = left_zero ? right->degree : left->degree;
        term->untimed = left->untimed ? left->untimed : right->untimed;
        return true;
    }
    int sign = term->kind == TERM_MULTIPLY ? 1 : -1;
    term->dimension = (Dimension){.bytes = left->dimension.bytes + sign * right->dimension.bytes,
                                  .joules = left->dimension.joules + sign * right->dimension.joules,
                                  .seconds = left->dimension.seconds + sign * right->dimension.seconds,
                                  .flops = left->dimension.flops + sign * right->dimension.flops};
    term->degree = left->degree + sign * right->degree;
    term->untimed = left->untimed + sign * right->untimed;
    return true;
}

static const double *read_numbers(const void *numbers, size_t first, G_GNUC_UNUSED size_t count,
                                  G_GNUC_UNUSED double *room) {
    return (const double *)numbers + first;
}

// Of a value that was printed again and again, without times.
static bool bind_repeats(Binding *binding, Term *term, const Value *value, GError **error) {
    size_t count = value->repeats->len;
    g_autofree double *numbers = g_memdup2(value->repeats->data, count * sizeof(double));
    Value result = *value;
    if (isnan(term->number))
        result.number = gsl_stats_mean(numbers, 1, count);
    else
        stream_percentiles(&(Stream){NULL, count, read_numbers, numbers}, INT64_MIN, INT64_MAX, &term->number,
                           1, &result.number);
    term_free(term->left);
    g_free(term->name);
    *term = (Term){.name = g_strdup(value->name)};
    return bind_value(binding, term, &result, error);
}

static bool bind_statistic(Binding *binding, Term *term, GError **error) {
    const Value *value =
        term->left->kind == TERM_NAME ? run_value(binding->resolver->run, term->left->name) : NULL;
    if (value && value->repeats)
        return bind_repeats(binding, term, value, error);
    if (!bind(binding, term->left, error))
        return false;
    const Term *over = term->left;
    if (over->kind == TERM_VALUE) {
        // It was printed once, or always the same.
        g_autofree Term *only = term->left;
        g_free(term->name);
        *term = *only;
        return true;
    }
    if (over->per_run || over->degree < 0 || over->degree > 1)
        return FAIL(error, "%s() takes something that varies over time, such as a rate or a ratio",
                    term->name);
    // An amount is taken per second, as it is drawn.
    term->dimension = over->dimension;
    term->dimension.seconds -= over->degree;
    term->per_run = true;
    return true;
}

static bool bind_operator(Binding *binding, Term *term, GError **error) {
    bool left = bind(binding, term->left, error);
    // What is lacking on the left may yet come, as a value from the text does.
    if (!left && binding->resolver->selecting && binding->by_user)
        (void)bind(binding, term->right, NULL);
    if (!left || !bind(binding, term->right, error) || !combine(term, error))
        return false;
    if (term->per_run)
        term->degree = term->untimed = 0;
    return true;
}

static bool bind(Binding *binding, Term *term, GError **error) {
    if (++binding->terms > 4 * MAX_FORMULA_TERMS)
        return FAIL(error,
                    "the formula, with the metrics that it uses, passes the limit on terms; simplify it");
    if (term->kind == TERM_NAME)
        return bind_name(binding, term, error);
    if (term->kind == TERM_SUM)
        return bind_sum(binding, term, error);
    if (term->kind == TERM_STATISTIC)
        return bind_statistic(binding, term, error);
    return !term_is_operator(term) || bind_operator(binding, term, error);
}

// Tries one privilege level after another, so that instructions:u is paired with cycles:u.
static Term *resolve_in(Resolver *resolver, const char *name, const char *scope, const Track *track,
                        bool falls_back, GError **error) {
    static const unsigned privileges[] = {PRIVILEGE_ALL, PRIVILEGE_USER, PRIVILEGE_KERNEL, 0};
    g_autofree char *wanted = g_strconcat(name, g_str_equal(scope, "system") ? NULL : "@", scope, NULL);
    for (size_t i = resolver->has_modifiers ? 0 : G_N_ELEMENTS(privileges) - 1; i < G_N_ELEMENTS(privileges);
         i++) {
        Binding binding = {.resolver = resolver,
                           .wanted = wanted,
                           .scope = scope,
                           .only = track,
                           .privilege = privileges[i],
                           .by_user = true,
                           .falls_back = falls_back};
        g_autoptr(Term) term = g_new(Term, 1);
        *term = (Term){.kind = TERM_NAME, .name = g_strdup(name)};
        if (bind(&binding, term, privileges[i] ? NULL : error) && !resolver->selecting)
            return g_steal_pointer(&term);
    }
    return NULL;
}

static Term *resolve_anywhere(Resolver *resolver, const char *name, const char *scope, const Track *track,
                              bool falls_back, GError **error) {
    Term *term = NULL;
    if (!track && resolver->sources->len > 1)
        FOR_EACH (Sources, sources, resolver->sources)
            if ((term = resolve_in(resolver, name, scope, sources_track(sources), falls_back, NULL)))
                return term;
    return resolve_in(resolver, name, scope, track, falls_back, error);
}

Term *resolve(Resolver *resolver, const char *name, const char *scope, const Track *track, GError **error) {
    Term *term = resolve_anywhere(resolver, name, scope, track, false, error);
    if (term || !resolver->catalog->overrides || resolver->selecting)
        return term;
    // One log's figure, or one scope's, must not come from another formula than the run's.
    g_autoptr(Term) whole = track || !g_str_equal(scope, "system")
                                ? resolve_anywhere(resolver, name, "system", NULL, false, NULL)
                                : NULL;
    if (!whole && (term = resolve_anywhere(resolver, name, scope, track, true, NULL)))
        g_clear_error(error);
    return term;
}

Term *resolve_event(Resolver *resolver, Event *event) {
    Binding binding = {.resolver = resolver, .scope = "system", .only = event->track};
    g_autoptr(Term) term = g_new(Term, 1);
    *term = (Term){.kind = TERM_NAME, .name = g_strdup(event->name)};
    return bind_counter(&binding, term, AS_EXACT_EVENT) ? g_steal_pointer(&term) : NULL;
}

char *metric_name_split(const char *text, const char **scope) {
    const char *at = strchr(text, '@');
    *scope = at ? at + 1 : "system";
    return at ? g_strndup(text, (size_t)(at - text)) : g_strdup(text);
}
