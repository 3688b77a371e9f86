// Binds a metric's name to one tree of formula and series for one run.
#pragma once

#include "ingest/metrics/catalog.h"
#include "ingest/metrics/formula.h"
#include "ingest/model/run.h"

typedef struct Resolver Resolver;

// The run must not change while the resolver lives. `peak` is in B/s, or NAN.
Resolver *resolver_new(Run *run, const Catalog *catalog, double peak);
// FLOP/s, for `peak.flops` in a formula.
void resolver_set_ceiling(Resolver *resolver, double flops);
// For a track of which only the headings are known. Resolving gives no tree, but marks as wanted every series
// that the name could use. `value_names` are those that the run may yet get, or NULL.
Resolver *resolver_for_selecting(Run *run, Track *track, const Catalog *catalog,
                                 const GPtrArray *value_names);
void resolver_free(Resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)
Run *resolver_run(const Resolver *resolver);
const Catalog *resolver_catalog(const Resolver *resolver);

// `name` is a metric, an event or a role. The finest log that gives all of it is used; failing that, several.
// With `track`, only that one is. The error is FAULT_MISSING_NAME where the log merely lacks a counter.
Term *resolve(Resolver *resolver, const char *name, const char *scope, const Track *track, GError **error);
Term *resolve_event(Resolver *resolver, Event *event);
// The run's scopes of this kind, in natural order. The resolver owns the names.
GPtrArray *resolver_scopes(Resolver *resolver, ScopeKind kind, bool traffic_only);

// Splits "bandwidth@socket0". Returns the new name, and points `scope` into `text` or at "system".
char *metric_name_split(const char *text, const char **scope);

// What a command will ask of a log, so that its importer can leave the other columns alone.

typedef struct {
    const Catalog *catalog;
    GPtrArray *names; // metrics and events beyond the catalog's; may be NULL
    ScopeKind by;     // SCOPE_SYSTEM for none
    bool events;      // every event, over all scopes
    bool everything;
    bool chooses;           // only `names` are shown
    GPtrArray *value_names; // that formulas may use; may be NULL
} Projection;

// Sets `wanted` on the series of a track whose headings are known.
void projection_select(const Projection *projection, Run *run, Track *track);
