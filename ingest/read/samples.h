// Makes a track's samples of rows that each say when they ended: in any order, and perhaps several to a
// sample, one for each process or device.
#pragma once

#include "ingest/read/stamps.h"

typedef struct {
    Import *import;
    Stamps stamps;
    GArray *ends;        // Nanos, by sample
    GArray *notes;       // what is known of a few of them
    GHashTable *by_time; // NULL until a row is out of order
    size_t current;      // the sample of the last row
    Nanos latest;
    bool shuffled;
    bool may_count_each; // its rows may be occurrences; see Track
    bool of_lines;       // they are those of a program, which writes one whenever something happens
    bool closed;         // the next row begins a sample
} Samples;

void samples_begin(Samples *samples, Import *import);
void samples_clear(Samples *samples);

// The sample of a row that ends at `time`; give 0 where the log has no times. `seen` belongs to the row's
// process or device, and starts at 0: when that comes again, a new sample begins. With NULL, each row is one.
size_t samples_add_row(Samples *samples, Nanos time, size_t *seen);
// Says when the current sample began.
void samples_note_start(Samples *samples, Nanos time);
// Warns of a damaged row. Processes and devices that its sample lacks are then missing there, and not idle.
void samples_drop_row(Samples *samples, const char *cause);
// Gives the import's track its times, and the run its start.
void samples_finish(Samples *samples);
