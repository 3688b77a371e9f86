// Where a run stands in an experiment: its level of each factor, as in system=old, threads=8.
#pragma once

#include "ingest/base/base.h"

// The factors that bwlens itself names.
#define FACTOR_GROUP "group"
#define FACTOR_PHASE "phase"
#define FACTOR_REGION "region"

typedef struct {
    char *factor, *level;
    bool in_thousands; // see spellings_count_thousands()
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

// A level as a number, with or without a suffix. 4K, 48K and 100MiB are sizes, in powers of 1024; 500k is no
// round size, so it counts things, in powers of 1000.
bool level_number(const char *level, double *number);
// The same, where a bare suffix is a power of 1000 if the level's factor counts `in_thousands`.
bool level_number_among(const char *level, bool in_thousands, double *number);
// False if the factor has no level here, or one that is no number.
bool levels_number(const Levels *levels, const char *factor, double *number);

// What the spelling of a factor's levels shows of them all. Zeroed, it has seen none.
typedef struct {
    size_t suffixed, thousands;
    bool one_decimal, trailing_zero, leading_zero;
} Spellings;

void spellings_add(Spellings *spellings, const char *level);
// As 500k and 1M do. One size of 20M among many powers of two does not.
bool spellings_count_thousands(const Spellings *spellings);
// As 1.9 and 1.10 are: nobody writes decimals so.
bool spellings_are_versions(const Spellings *spellings);
// As numbers if both are, else so that run2 comes before run10.
int level_compare(const char *a, const char *b);
