// Odd runs by one number: the generalised ESD test on logarithms, with a floor of 5%.
#pragma once

#include "ingest/base/base.h"

#define ALPHA_LEVEL 0.04
#define ALPHA_DURATION 0.01

typedef struct {
    size_t index; // of the value set aside
    double deviate;
} EsdStep;

// Sets aside the farthest value up to `steps` times. Returns how many steps had any spread left.
size_t esd_steps(const double *values, size_t count, size_t steps, EsdStep *out);
double esd_critical(size_t remaining, double alpha);

typedef enum {
    OUTLIER_NO,
    OUTLIER_SUSPECTED, // over 10% from the others, but they are too few to confirm it
    OUTLIER_YES,
} OutlierStatus;

// A NAN value is usual. `others` gets the median of the other values, for each.
void find_outliers(const double *values, size_t count, double alpha, OutlierStatus *statuses, double *others);

// Two levels of like size, the lower first. The counts are 0 if the values show no such thing.
typedef struct {
    size_t counts[2];
    double levels[2];
} Modes;

Modes find_modes(const double *values, size_t count);
