// Between a run's own time and the wall clock. A run that is laid together from parts skips the time between
// them.
#pragma once

#include "ingest/base/stamp.h"
#include "ingest/model/run.h"

// A log that tells only the time of day is put on this day, and its date is never shown.
#define UNDATED_MIDNIGHT (2 * DAY)
#define DATED_FROM (300 * DAY)
static inline bool run_has_date(const Run *run) {
    return run->zone && run->start >= DATED_FROM;
}

// False if that part of the run has no clock.
bool run_wall_time(const Run *run, Nanos time, Nanos *utc);
// Whether it was laid together from parts, so that its own time is not the wall clock's.
bool run_skips_time(const Run *run);
// Whether people are given its times on the wall clock: on request, or because it lasts over an hour.
bool run_shows_clock(const Run *run, bool asked);
// A stretch of the run for people: "14:05:00 to 14:06:30" or "2.5 to 3.1 s".
Phrase run_span(const Run *run, Nanos from, Nanos to);
// One time of the run, with the digits that a stretch of this `length` needs.
Phrase run_moment(const Run *run, Nanos time, Nanos length);
// ISO 8601; empty where the run has no date.
Phrase run_stamp(const Run *run, Nanos time);
// The run must have a clock. A time between two parts is taken as the start of the later one.
Nanos run_time_at(const Run *run, Nanos utc);
// Says that from `time` on, the run goes on with what `source` holds from its own time `from` to `to`.
void run_resume(Run *run, Nanos time, const Run *source, Nanos from, Nanos to);

// In a native log, each of a run's resumptions is a fact.
void resumptions_to_facts(const Run *run, Facts *facts);
void resumptions_from_facts(Run *run);
