// What a command will ask of a log, so that its importer can leave the other columns alone.
#pragma once

#include "ingest/metrics/catalog.h"
#include "ingest/model/run.h"

typedef struct {
    const Catalog *catalog;
    GPtrArray *names; // metrics and events beyond the catalog's; may be NULL
    ScopeKind by;     // SCOPE_SYSTEM for none
    bool events;      // every event, over all scopes
    bool everything;
    GPtrArray *value_names; // that formulas may use; may be NULL
} Projection;

// Sets `wanted` on the series of a track whose headings are known.
void projection_select(const Projection *projection, Run *run, Track *track);
