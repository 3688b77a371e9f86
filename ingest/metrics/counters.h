// What an event's name means, by the table in data/counters.tsv.
#pragma once

#include "ingest/model/run.h"

// Puts the rows of a file like data/counters.tsv before the built-in ones. A file that is not there is no
// fault. Call it before any name is looked up.
bool counters_add_rows(const char *path, GError **error);
Meaning meaning_of(const char *event_name);
bool counter_is_known(const char *event_name);
bool role_exists(const char *name);
// Finds the track's event, or adds it with this unit and the meaning of its name.
Event *counter_event(Track *track, const char *name, const char *unit);
