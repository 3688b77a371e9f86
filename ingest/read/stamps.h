// Reads the time of each row of a table or a text, however the log spells it.
#pragma once

#include "ingest/read/import.h"

// Where a sequence of rows has got to. Zeroed, it has had none.
typedef struct {
    bool started;
    Nanos last; // Unix time
    Nanos days; // added to a time of day, for each midnight that has passed
} StampCursor;

// Zeroed but for `import` and `times`, it is ready.
typedef struct {
    Import *import;
    GArray *times;      // Nanos: those given so far, which move once an ambiguous date is settled
    bool in_order;      // time never goes back, so a fall by about an hour is the end of summer time
    bool in_utc;        // the log says so of all its stamps
    bool year_may_lead; // in 26/03/17, as Java's loggers write it
    double scale;       // seconds per unit of a number; 0 if the log does not say
    bool elapsed;       // the times count from the start
    bool zoned;         // the first stamp names its offset
    int utc_offset;     // which is this
    bool has_read;
    DateOrder order;
    char date[40]; // the last one, as written
    Nanos midnight;
    char ambiguous[40];        // the first date, for as long as its day and month could swap
    Nanos block, block_offset; // the last quarter of an hour whose offset from UTC was looked up
} Stamps;

// Takes a date at `text` for the times of day that follow. Returns its end, or NULL.
const char *stamps_take_date(Stamps *stamps, const char *text);
// Reads a time of day at `text`, after a date if there is one. Returns its end, or NULL.
const char *stamps_scan(Stamps *stamps, StampCursor *cursor, const char *text, Nanos *time);
// Unix time in s, ms, µs or ns, by its size; or else elapsed time.
bool stamps_take_number(Stamps *stamps, double number, Nanos *time);
// All of `text` is either of those.
bool stamps_read(Stamps *stamps, StampCursor *cursor, const char *text, Nanos *time);
// Gives the run its start, which is `time` on the scale of the stamps.
void stamps_set_start(const Stamps *stamps, Nanos time);
