// Turns rows stamped with the wall-clock time at which they ended into a track's samples.
#pragma once

#include "ingest/read/import.h"

typedef struct {
    Nanos stamp;     // on one even scale, whatever daylight saving did
    double ticks;    // the row's own length in any unit, or NAN
    bool after_loss; // a row before it was dropped
    Nanos start;     // from the run's start; set by row_clock_finish()
} ClockRow;

typedef struct {
    Import *import;
    GArray *rows;
    Stamp first;
    Nanos correction; // for changes of daylight saving
    bool has_fractions;
    // A date that cannot be read still shows when the day changes.
    char date[32];
    Nanos midnight;
    bool date_unknown;
    bool has_origin; // the first row's start is known
    Stamp origin;
} RowClock;

typedef enum { CLOCK_NEXT, CLOCK_REPEATED, CLOCK_RESTARTED } ClockStep;

// `clock` must be zeroed, or in use.
void row_clock_begin(RowClock *clock, Import *import);
void row_clock_clear(RowClock *clock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowClock, row_clock_clear)

// For a date and a time in separate cells.
bool row_clock_parse(RowClock *clock, const char *date, const char *time, Stamp *stamp);
// For a time of day alone. The run then has no start.
bool row_clock_parse_undated(RowClock *clock, const char *time, Stamp *stamp);
// Adds the row only if it is CLOCK_NEXT. A repeated row is warned of; after a restart, begin a new run.
ClockStep row_clock_add(RowClock *clock, Stamp stamp, double ticks);
// Ticks a second by the stamps, or NAN. `sure` tells whether the log is long enough to give it within 0.5%.
double row_clock_calibrate(RowClock *clock, bool *sure);
// Sets the track's times and the run's start. With a `tick_rate`, the ticks give the lengths; else the
// stamps.
void row_clock_finish(RowClock *clock, double tick_rate);
