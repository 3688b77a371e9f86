// The metrics that exist: those of data/metrics.tsv, and those that the user defines.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    char *formula;
    const char *caveat;
    char **words; // of a built-in formula: its names and numbers, to see quickly what it needs
    bool by_user;
} Recipe;

typedef struct {
    char *name;
    const char *unit; // for people, "%" for a share; empty if it follows from the formula
    const char *label;
    bool listed;     // given without being asked for
    bool summarised; // the same, but only where runs are shown one by one
    bool yields;     // a user's value, event or formula of this name is taken as the user means it
    bool by_user;
    GArray *recipes; // the first that a log can fill is used
} Definition;

typedef struct {
    GPtrArray *rows;
    GPtrArray *definitions;
    GHashTable *by_name;
    bool overrides; // a built-in metric has a formula of the user's
} Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
// The formula goes before the name's earlier ones. A built-in metric keeps its unit, and others then build on
// the new formula.
bool catalog_define(Catalog *catalog, const char *name, const char *formula, GError **error);
// Takes American spellings too. NULL if there is none.
const Definition *catalog_find(const Catalog *catalog, const char *name);
// Whether the name is a metric's that no value may take.
bool catalog_reserves(const Catalog *catalog, const char *name);
