// A change, in words, in a table and as JSON: the same for groups, cells, gates and histories.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/change.h"

// "+1.2% to +8.0%".
Phrase change_range(double low, double high);
// "+4.5% (95% interval +1.2% to +8.0%)", or the size alone where there is no interval.
Phrase change_with_interval(const Contrast *contrast);
// What the change shows, as a sentence that begins with `opening` and the metric's name.
char *change_sentence(const char *opening, const Change *change);
// "higher", "lower", "same", "not shown" or "untested".
const char *change_outcome(const Change *change);
// Why it has no test.
const char *obstacle_clause(const Change *change);

// The columns that table_change() fills. `heading` is that of the interval.
#define CHANGE_COLUMNS(heading)                                                                              \
    {"change", true, FOR_PEOPLE}, {"ratio", true, FOR_PROGRAMS}, {heading, true, FOR_PEOPLE},                \
        {"ratio_low", true, FOR_PROGRAMS}, {                                                                 \
        "ratio_high", true, FOR_PROGRAMS                                                                     \
    }
void table_change(Table *table, const Contrast *contrast);

// `interval` is the key of the ratio's interval: "ci95", unless the object has a mean's.
void json_add_ratio(json_t *object, const Contrast *contrast, const char *interval);
void json_add_change(json_t *object, const Change *change, const char *interval);
