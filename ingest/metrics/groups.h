// perf counts its groups of events in turns, and an event may stand in several. A ratio is right only if its
// counts were taken at the same time.
#pragma once

#include "ingest/metrics/formula.h"

// The name under which an importer keeps an event's count in its next group, as in "cycles #2".
char *group_repeat_name(const char *event, size_t number);
// Binds each of a metric's counters that was counted in several groups to the group of the others.
void groups_match(const GPtrArray *counters);

// On a hybrid CPU, where a role was counted on one core type alone, binds the metric's other roles to that
// type.
void groups_match_core_type(const GPtrArray *counters);

// No formula names such a count, so this marks it as wanted wherever its event is.
void groups_select(Track *track);
