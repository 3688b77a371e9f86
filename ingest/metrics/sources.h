// Chooses the series that make up a role or an event in one scope, counting nothing twice.
#pragma once

#include "ingest/metrics/formula.h"

// An index of one track.
typedef struct Sources Sources;

// With `headings_only`, series count even though no value has been read yet.
Sources *sources_new(Track *track, bool headings_only);
void sources_free(Sources *sources);
Track *sources_track(const Sources *sources);

bool sources_have_role(const Sources *sources, const char *role);
// The event of this name: exactly, or else in any letter case. NULL if there is none.
Event *sources_event(Sources *sources, const char *name, bool exactly);
// Each gives a new array of Part, or NULL: the whole where the log has it, else its parts.
GArray *sources_of_event(Sources *sources, Event *event, const char *scope);
// All events whose names match a glob, in any letter case.
GArray *sources_matching(Sources *sources, const char *pattern, const char *scope);
// `role` may also be a known event, under any PMU and modifier, or "flop.*" for the sum of such roles.
// `privilege` 0 takes whichever level the log has.
GArray *sources_of_role(Sources *sources, const char *role, const char *scope, unsigned privilege);

// Adds the scopes of this kind to `scopes`, a set of names that it borrows from the index.
void sources_list_scopes(Sources *sources, ScopeKind kind, bool traffic_only, GHashTable *scopes);
