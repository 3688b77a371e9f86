// Where a run stands in an experiment: its level of each factor, as in system=old, threads=8.
#pragma once

#include "ingest/base/base.h"

// The factors that bwlens itself names.
#define FACTOR_GROUP "group"
#define FACTOR_PHASE "phase"
#define FACTOR_REGION "region"

typedef struct {
    char *factor, *level;
} FactorLevel;

typedef struct {
    GPtrArray *list;       // FactorLevel, in the order in which they were set
    GHashTable *by_factor; // NULL while they are few
} Levels;

Levels *levels_new(void);
Levels *levels_ref(Levels *levels);
void levels_unref(Levels *levels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Levels, levels_unref)
Levels *levels_copy(const Levels *levels);
// NULL if the factor has no level here.
const char *levels_get(const Levels *levels, const char *factor);
// Replaces an earlier level. NULL takes the factor out.
void levels_set(Levels *levels, const char *factor, const char *level);
// Sets those that `into` lacks.
void levels_fill(Levels *into, const Levels *from);
// Equal for equal levels, in whatever order they were set.
char *levels_key(const Levels *levels);
// "system=old, threads=8".
char *levels_describe(const Levels *levels);

// A level as a number, with or without a size suffix such as 4K or 1GiB. Suffixes are powers of 1024.
bool level_number(const char *level, double *number);
// As numbers if both are, else so that run2 comes before run10.
int level_compare(const char *a, const char *b);
