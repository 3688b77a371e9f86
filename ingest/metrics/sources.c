#include "ingest/metrics/sources.h"

#include "ingest/base/text.h"
#include "ingest/metrics/counters.h"
#include "ingest/model/system_metrics.h"

#include <fnmatch.h>

// A series, with the scope that it describes once its event's name is taken into account.
typedef struct {
    Series *series;
    Scope scope;
} Source;

struct Sources {
    Track *track;
    bool headings_only;
    Vendor vendor;
    GHashTable *events_by_folded_name;
    GHashTable *roles, *events; // a role or an Event -> (scope name -> GPtrArray of Source)
    GPtrArray *all, *hybrid_sums;
    GStringChunk *names;
};

static GPtrArray *bucket_of(GHashTable *index, const char *scope) {
    GPtrArray *bucket = g_hash_table_lookup(index, scope);
    if (!bucket)
        g_hash_table_insert(index, g_strdup(scope), bucket = g_ptr_array_new());
    return bucket;
}

static Scope true_scope(const Series *series) {
    const Meaning *meaning = &series->event->meaning;
    if (series->scope.kind > SCOPE_SOCKET)
        return series->scope;
    if (meaning->channel >= 0)
        return scope_channel(series->scope.socket, meaning->channel);
    return meaning->socket >= 0 ? scope_socket(meaning->socket) : series->scope;
}

static bool is_usable(const Sources *sources, const Series *series) {
    return sources->headings_only || series_has_data(series);
}

// Files the series under its own scope and under each that contains it.
static void index_series(Sources *sources, GHashTable *index, Series *series) {
    Source *source = g_new(Source, 1);
    *source = (Source){series, true_scope(series)};
    g_ptr_array_add(sources->all, source);
    g_ptr_array_add(bucket_of(index, "system"), source);
    if (source->scope.kind > SCOPE_SOCKET && source->scope.socket >= 0)
        g_ptr_array_add(bucket_of(index, scope_socket(source->scope.socket).name), source);
    if (!g_str_equal(source->scope.name, "system"))
        g_ptr_array_add(bucket_of(index, source->scope.name), source);
}

static GHashTable *index_for(GHashTable *indexes, const void *key) {
    GHashTable *index = g_hash_table_lookup(indexes, key);
    if (!index) {
        index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(indexes, (void *)key, index);
    }
    return index;
}

static bool fills_its_role(const Sources *sources, const Series *series) {
    const Event *event = series->event;
    if (event_role_factor(event) == 0)
        return false;
    if (event->meaning.rule->intel_only && sources->vendor != VENDOR_ANY && sources->vendor != VENDOR_INTEL)
        return false;
    // A system-wide clock counts idle time too.
    return !meaning_has_role(&event->meaning, "time.cpu") || sources->track->coverage != COVERS_SYSTEM ||
           series->scope.kind == SCOPE_PROCESS;
}

Sources *sources_new(Track *track, bool headings_only) {
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){
        .track = track,
        .headings_only = headings_only,
        .vendor = track_vendor(track),
        .events_by_folded_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .roles = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref),
        .events = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .hybrid_sums = g_ptr_array_new(),
        .all = g_ptr_array_new_with_free_func(g_free),
        .names = g_string_chunk_new(256)};
    FOR_EACH (Event, event, track->events) {
        g_hash_table_insert(sources->events_by_folded_name, g_ascii_strdown(event->name, -1), event);
        if (g_str_equal(event->meaning.pmu, "hybrid"))
            g_ptr_array_add(sources->hybrid_sums, event);
        FOR_EACH (Series, series, event->series)
            if (is_usable(sources, series) && fills_its_role(sources, series))
                index_series(sources, index_for(sources->roles, event->meaning.rule->role), series);
    }
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->events_by_folded_name);
    g_hash_table_unref(sources->roles);
    g_hash_table_unref(sources->events);
    g_ptr_array_unref(sources->all);
    g_ptr_array_unref(sources->hybrid_sums);
    g_string_chunk_free(sources->names);
    g_free(sources);
}

Track *sources_track(const Sources *sources) {
    return sources->track;
}

bool sources_have_role(const Sources *sources, const char *role) {
    return g_hash_table_contains(sources->roles, role);
}

Event *sources_event(Sources *sources, const char *name, bool exactly) {
    if (exactly)
        return g_hash_table_lookup(sources->track->events_by_name, name);
    g_autofree char *folded = g_ascii_strdown(name, -1);
    Event *event = g_hash_table_lookup(sources->events_by_folded_name, folded);
    // On a hybrid CPU, a plain name means the sum over the core types, which the importer has made.
    for (size_t i = 0; !event && i < sources->hybrid_sums->len; i++)
        if (g_str_equal(((Event *)sources->hybrid_sums->pdata[i])->meaning.base, folded))
            event = sources->hybrid_sums->pdata[i];
    return event;
}

static void add_part(GArray **parts, Series *series, double factor) {
    if (!*parts)
        *parts = g_array_new(false, false, sizeof(Part));
    g_array_append_val(*parts, ((Part){series, factor}));
}

// A cgroup's scope is its path, and with -A also " on CPU0".
static bool lies_within_another(const char *cgroup, GHashTable *all) {
    const char *cpu = strstr(cgroup, " on ");
    g_autofree char *root = g_strconcat("/", cpu, NULL);
    if (!g_str_equal(cgroup, root) && g_hash_table_contains(all, root))
        return true;
    for (const char *slash = strchr(cgroup + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *above = g_strdup_printf("%.*s%s", (int)(slash - cgroup), cgroup, cpu ? cpu : "");
        if (g_hash_table_contains(all, above))
            return true;
    }
    return false;
}

// A cgroup's counts include those of the cgroups within it.
static void keep_outermost(GPtrArray *candidates) {
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Source, source, candidates)
        if (source->series->absent != 0 && *source->scope.name)
            g_hash_table_add(all, source->scope.name);
    for (guint i = candidates->len; g_hash_table_size(all) > 1 && i-- > 0;)
        if (lies_within_another(((Source *)candidates->pdata[i])->scope.name, all))
            g_ptr_array_remove_index(candidates, i);
}

static void keep_real_devices(GPtrArray *candidates) {
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) real = g_ptr_array_new();
    FOR_EACH (Source, source, candidates)
        g_hash_table_add(all, source->scope.name);
    FOR_EACH (Source, source, candidates)
        if (source->series->event->track->holds != HOLDS_READINGS ||
            !device_repeats_others(source->scope.name, all))
            g_ptr_array_add(real, source);
    if (real->len == 0)
        return;
    g_ptr_array_set_size(candidates, 0);
    g_ptr_array_extend(candidates, real, NULL, NULL);
}

// Keeps the coarsest sources. Where those are sockets, one that has no figure of its own keeps its coarsest
// parts.
static void keep_coarsest(GPtrArray *candidates) {
    g_autoptr(GHashTable) by_socket = g_hash_table_new(NULL, NULL);
    ScopeKind coarsest = SCOPE_PROCESS;
    FOR_EACH (Source, source, candidates) {
        const Source *known = g_hash_table_lookup(by_socket, GINT_TO_POINTER(source->scope.socket));
        if (source->scope.socket >= 0 && (!known || source->scope.kind < known->scope.kind))
            g_hash_table_insert(by_socket, GINT_TO_POINTER(source->scope.socket), source);
        coarsest = MIN(coarsest, source->scope.kind);
    }
    int kept = 0;
    FOR_EACH (Source, source, candidates) {
        const Source *local = coarsest == SCOPE_SOCKET
                                  ? g_hash_table_lookup(by_socket, GINT_TO_POINTER(source->scope.socket))
                                  : NULL;
        if (source->scope.kind == (local ? local->scope.kind : coarsest))
            candidates->pdata[kept++] = source;
    }
    g_ptr_array_set_size(candidates, kept);
    if (coarsest == SCOPE_DEVICE && kept > 1)
        keep_real_devices(candidates);
    if (coarsest == SCOPE_PROCESS)
        keep_outermost(candidates);
}

GArray *sources_of_event(Sources *sources, Event *event, const char *scope) {
    if (!g_hash_table_contains(sources->events, event))
        FOR_EACH (Series, series, event->series)
            if (is_usable(sources, series))
                index_series(sources, index_for(sources->events, event), series);
    GPtrArray *bucket = g_hash_table_lookup(index_for(sources->events, event), scope);
    if (!bucket)
        return NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_copy(bucket, NULL, NULL);
    keep_coarsest(chosen);
    GArray *parts = NULL;
    FOR_EACH (Source, source, chosen)
        add_part(&parts, source->series, event->unit.scale);
    return parts;
}

GArray *sources_matching(Sources *sources, const char *pattern, const char *scope) {
    GArray *parts = NULL;
    FOR_EACH (Event, event, sources->track->events) {
        g_autoptr(GArray) own = !event->derived && fnmatch(pattern, event->name, FNM_CASEFOLD) == 0
                                    ? sources_of_event(sources, event, scope)
                                    : NULL;
        for (size_t i = 0; own && i < own->len; i++)
            add_part(&parts, g_array_index(own, Part, i).series, g_array_index(own, Part, i).factor);
    }
    return parts;
}

// Lower is better. Events that name their channel may be a selection, so they come last; then the table's
// order decides, and then a hybrid CPU's sum goes before its core types.
static long preference(const Source *source) {
    const Meaning *meaning = &source->series->event->meaning;
    return (meaning->channel >= 0) * (long)G_MAXINT16 + meaning->rule->rank * 2L +
           meaning_is_core_type(meaning);
}

static int compare_signs(const void *a, const void *b) {
    return (((const Part *)a)->factor < 0) - (((const Part *)b)->factor < 0);
}

static GArray *best_family(const GPtrArray *bucket, unsigned privilege) {
    long best = G_MAXLONG;
    FOR_EACH (Source, source, bucket)
        if (source->series->event->meaning.privilege == privilege)
            best = MIN(best, preference(source));
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH (Source, source, bucket)
        if (source->series->event->meaning.privilege == privilege && preference(source) == best)
            g_ptr_array_add(chosen, source);
    keep_coarsest(chosen);
    GArray *parts = NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Source, source, chosen) {
        const Event *event = source->series->event;
        // One counter can stand under two spellings, as cycles and cycles:D, or imc/ and uncore_imc/.
        const char *pmu = event->meaning.pmu;
        bool names_unit = meaning_is_core_type(&event->meaning) ||
                          (strpbrk(pmu, "0123456789") && source->scope.kind != SCOPE_CHANNEL);
        if (g_hash_table_add(
                taken, g_strjoin("/", names_unit ? pmu : "", event->meaning.base, source->scope.name, NULL)))
            add_part(&parts, source->series, event_role_factor(event));
    }
    // What is taken off a count goes after it, and is nothing on its own.
    if (parts)
        g_array_sort(parts, compare_signs);
    if (parts && g_array_index(parts, Part, 0).factor < 0)
        g_clear_pointer(&parts, g_array_unref);
    return parts;
}

static const GPtrArray *bucket_of_role(Sources *sources, const char *role, const char *scope) {
    GHashTable *index = g_hash_table_lookup(sources->roles, role);
    return index ? g_hash_table_lookup(index, scope) : NULL;
}

static GArray *best_of_bucket(const GPtrArray *bucket, unsigned privilege) {
    if (!bucket)
        return NULL;
    GArray *parts = best_family(bucket, privilege ? privilege : PRIVILEGE_ALL);
    if (parts || privilege == PRIVILEGE_USER || privilege == PRIVILEGE_KERNEL)
        return parts;
    g_autoptr(GArray) user = best_family(bucket, PRIVILEGE_USER);
    g_autoptr(GArray) kernel = best_family(bucket, PRIVILEGE_KERNEL);
    if (user && kernel)
        return g_array_append_vals(g_steal_pointer(&user), kernel->data, kernel->len);
    if (privilege)
        return NULL;
    return user ? g_steal_pointer(&user) : g_steal_pointer(&kernel);
}

static GArray *of_all_roles(Sources *sources, const char *pattern, const char *scope, unsigned privilege) {
    g_autoptr(GPtrArray) roles = g_ptr_array_new();
    GArray *parts = NULL;
    FOR_EACH (Event, event, sources->track->events) {
        const char *role = event->meaning.rule ? event->meaning.rule->role : "";
        if (fnmatch(pattern, role, 0) != 0 ||
            g_ptr_array_find_with_equal_func(roles, role, g_str_equal, NULL))
            continue;
        g_ptr_array_add(roles, (char *)role);
        g_autoptr(GArray) own = best_of_bucket(bucket_of_role(sources, role, scope), privilege);
        for (size_t i = 0; own && i < own->len; i++)
            add_part(&parts, g_array_index(own, Part, i).series, g_array_index(own, Part, i).factor);
    }
    return parts;
}

static GArray *of_base_name(Sources *sources, const char *base, const char *scope, unsigned privilege) {
    FOR_EACH (Event, event, sources->track->events) {
        if (!event->meaning.rule || !g_str_equal(event->meaning.base, base))
            continue;
        const GPtrArray *bucket = bucket_of_role(sources, event->meaning.rule->role, scope);
        g_autoptr(GPtrArray) named = g_ptr_array_new();
        for (size_t i = 0; bucket && i < bucket->len; i++)
            if (g_str_equal(((Source *)bucket->pdata[i])->series->event->meaning.base, base))
                g_ptr_array_add(named, bucket->pdata[i]);
        return best_of_bucket(named, privilege);
    }
    return NULL;
}

GArray *sources_of_role(Sources *sources, const char *role, const char *scope, unsigned privilege) {
    if (role_exists(role))
        return best_of_bucket(bucket_of_role(sources, role, scope), privilege);
    if (g_str_has_suffix(role, ".*"))
        return of_all_roles(sources, role, scope, privilege);
    return of_base_name(sources, role, scope, privilege);
}

void sources_list_scopes(Sources *sources, ScopeKind kind, bool traffic_only, GHashTable *scopes) {
    FOR_EACH (Event, event, sources->track->events) {
        const Rule *rule = event->meaning.rule;
        if (traffic_only && !(rule && text_is_one_of(rule->role, "memory.read|memory.write|memory.total")))
            continue;
        FOR_EACH (Series, series, event->series) {
            Scope scope = true_scope(series);
            if (kind == SCOPE_SOCKET && scope.socket >= 0)
                scope = scope_socket(scope.socket);
            // What the log names counts, read or not, so that the number of sockets never depends on a flag.
            if (scope.kind == kind)
                g_hash_table_add(scopes, g_string_chunk_insert_const(sources->names, scope.name));
        }
    }
}
