// What a printed unit means in base units.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    int bytes, joules, seconds, flops;
} Dimension;

typedef enum {
    KIND_AMOUNT, // adds up over time: bytes, events, joules
    KIND_RATE,   // an amount per second
    KIND_RATIO,
    KIND_LEVEL, // temperature, occupancy
} Kind;

typedef struct {
    bool known;
    Kind kind;
    double scale;        // base units per printed unit
    Dimension dimension; // for a rate, that of the amount
} Unit;

// An unknown unit gives a plain count with `known` false.
Unit unit_parse(const char *text);
// The same for the unit of a run's value, where a program's own GFLOP/s stay as it printed them.
Unit unit_parse_as_printed(const char *text);
bool dimension_equal(Dimension a, Dimension b);
// "B/s", "W", "1" and so on. The text is interned.
const char *dimension_name(Dimension dimension);

// "1.5", "200ms", "2 min".
bool duration_parse(const char *text, Nanos *duration);
// A positive number with a rate's unit of the given dimension, such as "76.8GB/s" or "2.6GHz".
bool rate_parse(const char *text, Dimension dimension, double *rate);

// Splits "requests [1/s]". Returns the new name; `unit` gets a new text, empty if there is none.
char *unit_split(const char *text, char **unit);
