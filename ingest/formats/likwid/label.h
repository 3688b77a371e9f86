// What the label of a LIKWID figure says: its unit, and so whether its threads' figures add up or average.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    char *name;
    char *unit;     // as unit_parse() reads it
    bool of_uncore; // a level that only one CPU of each socket reports
} LikwidLabel;

// `prefix` goes in front of the name. `is_count`: the label is a raw event's.
LikwidLabel likwid_label(const char *prefix, const char *text, bool is_count);
void likwid_label_clear(LikwidLabel *label);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LikwidLabel, likwid_label_clear)
