// An axis: its range, its ticks and its title.
#pragma once

#include "ingest/base/stamp.h"
#include "plot/canvas/scene.h"

typedef struct {
    double value;
    Phrase label;
} Tick;

typedef struct {
    // Set by the chart.
    const char *quantity; // borrowed
    const char *unit;     // a base unit's name, or "%"
    double low, high;     // in base units
    bool exact;           // keep the range, rather than widen it to whole ticks
    bool whole_numbers;
    bool is_time;    // seconds along a run, ticked in a clock's steps
    GTimeZone *zone; // with `is_time`: show the wall clock, on which 0 is `origin`
    Nanos origin;
    GArray *wanted; // double: ticks to use if their labels fit; may be NULL. Owned.
    // Set by axis_choose_ticks().
    GArray *ticks;
    Phrase unit_text;
} Axis;

void axis_clear(Axis *axis);
// Widens the range to hold `value`, which may be NAN.
void axis_include(Axis *axis, double value);
// Chooses 3 to 8 ticks whose labels fit along `length` points.
void axis_choose_ticks(Axis *axis, Scene *scene, double length, bool horizontal);
// "Bandwidth (GB/s)".
char *axis_title(const Axis *axis);
double axis_widest_label(const Axis *axis, Scene *scene);
// From 0 at `low` to 1 at `high`; limited to a little beyond, since cairo's coordinates wrap.
double axis_place(const Axis *axis, double value);
