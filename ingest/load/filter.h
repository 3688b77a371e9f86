// The conditions of --where.
#pragma once

#include "ingest/model/levels.h"

typedef struct Filter Filter;

// Each of `conditions`, which may be NULL, is like "size=4K,64K" or "threads<=32".
Filter *filter_new(char **conditions, GError **error);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)
// Makes these levels known, without judging them.
void filter_offer(Filter *filter, const Levels *levels);
// Unless the levels are `complete`, a factor that they lack may yet come, and excludes nothing.
bool filter_admits(Filter *filter, const Levels *levels, bool complete);
// Whether a list of levels leaves out this region. It changes nothing, so any thread may ask.
bool filter_leaves_out_region(const void *filter, const char *region);
// From now on, runs that lack this factor are admitted, since they have been chosen by it already.
void filter_waive(Filter *filter, const char *factor);
// Fails, listing what there is, if a condition names a factor or level that was never offered.
bool filter_check(const Filter *filter, GError **error);
// Whether any run that was offered had this level.
bool filter_has_seen(const Filter *filter, const char *level);
// Adds the factor's levels that were offered, if a condition names it. They are borrowed.
void filter_list_levels(const Filter *filter, const char *factor, GPtrArray *levels);
bool filter_names(const Filter *filter, const char *factor);
// The level's place in a condition's list, or -1.
int filter_rank(const Filter *filter, const char *factor, const char *level);

// For a flag that names what is not there. Both set `error`, and return false.
bool refuse_factor(const char *flag, const char *name, const GPtrArray *factors, GError **error);
bool refuse_level(const char *flag, const char *factor, const char *level, const GPtrArray *levels,
                  GError **error);
// Whether the user's text means this level: as it is written, or as a number.
bool level_is(const char *level, const char *text);
