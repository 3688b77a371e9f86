// An axis: its range, its scale and its title. ticks.h chooses its ticks.
#pragma once

#include "ingest/base/stamp.h"
#include "plot/canvas/scene.h"

typedef struct {
    double value;
    Phrase label;
} Tick;

typedef struct {
    // Set by the chart, which keeps what it points to until the figure is finished.
    const char *quantity;
    const char *unit;   // a base unit's name, or "%"
    double low, high;   // in base units
    double least, most; // of the data, without the room around it
    bool exact;         // keep the range, rather than widen it to whole ticks
    bool unit_only;     // in its title, since the panel's own names the quantity
    bool log;
    bool whole_numbers;
    bool binary;      // ticks at powers of two
    bool sizes;       // and labelled as in 4K
    bool is_time;     // seconds along a run, ticked in a clock's steps
    GTimeZone *zone;  // with `is_time`: show the wall clock, on which 0 is `origin`
    GTimeZone *clock; // the same, even if it is not shown; NULL if the run has none
    Nanos origin;
    const GArray *wanted;        // Tick: to use if their labels fit; may be NULL
    const GPtrArray *categories; // names for the places 0, 1 and so on; NULL for numbers
    const GPtrArray *groups;     // for each of those, a name under it that its neighbours may share; or NULL
    bool may_thin;               // they have an order, so not every one need be named

    // Set by the layout.
    double reach; // the size that chooses the prefix, where several axes share a title; else 0
    GArray *ticks;
    Phrase unit_text;
    double divisor;          // from base units to that one
    double tilt, name_width; // of the categories' names: in degrees, and the most that a line may take
    int name_lines;
} Axis;

// With no range yet; or from 0, unless it is logarithmic.
Axis axis_empty(const char *quantity, const char *unit);
Axis axis_from_zero(const char *quantity, const char *unit, bool log);
void axis_clear(Axis *axis);
// Widens the range to hold `value`, unless the axis has no place for it.
void axis_include(Axis *axis, double value);
// The same for what is no data, and so may be cut off without a warning.
void axis_widen(Axis *axis, double value);
// From 0 at `low` to 1 at `high`; limited to a little beyond, since cairo's coordinates wrap.
double axis_place(const Axis *axis, double value);
double axis_value_at(const Axis *axis, double place);
// Widens the range by this share of itself at each end, but never from positive to negative.
void axis_pad(Axis *axis, double share);
// A value in the unit of the laid-out axis, with three digits.
Phrase axis_value_text(const Axis *axis, double value);
// "Bandwidth (GB/s)".
char *axis_title(const Axis *axis);
// A number as the user wrote it, in the axis's own prefix or with a unit: "250" or "250GB/s". False if the
// unit does not suit the axis.
bool axis_read_number(const Axis *axis, const char *number, const char *unit, double *value);

// The same from one text, which may also be one of its names, or a time of day.
bool axis_read_value(const Axis *axis, const char *text, double *value);
// Splits "250GB/s" into a new number and its unit.
char *split_number(const char *text, const char **unit);
