// What a plain table's heading and first rows show of its columns.
#pragma once

#include "ingest/read/fields.h"

typedef struct {
    char separator;
    char **heading;
    size_t width;
    int time, date;      // columns; `date` is -1 unless it stands apart
    double time_scale;   // seconds per unit, where the heading names one; else 0
    bool *is_number;     // by column
    GArray *naming;      // guint: in a long table, the columns that tell the rows of one time apart
    bool names_metrics;  // they name what the one column of numbers holds, and not a device
    bool takes_turns;    // its devices or metrics each have a row now and again, as requests do not
    bool is_ragged;      // the last column's cells differ in length, so a short one is no sign of a cut
    GString *with_units; // the columns that are left out, since units follow their numbers
    bool in_utc;         // the heading of the times says so
} Layout;

// Whether the line is a heading with a column that is named like a time.
bool layout_names_time(const char *line);
// Whether it is a row that begins with a date and a time.
bool layout_is_stamped_row(const char *line);
// `rows` are whole lines. False if they have no clock and numbers under this heading.
bool layout_read(Layout *layout, const char *heading, const char *rows);
void layout_clear(Layout *layout);
