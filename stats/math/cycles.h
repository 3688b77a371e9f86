// Takes what recurs out of a sequence, so that it counts as usual: a job on a period, and the daily cycle.
#pragma once

#include "stats/math/sequence.h"

typedef struct {
    Nanos period, length;
    Nanos first; // when the first occurrence began
    size_t count;
} Period;

// Levels the occurrences of one periodic job, but for those that are far larger than the rest. False if there
// is none that moves the values by `least` or more.
bool take_out_routine(Sequence *sequence, double least, Period *period);
// In a sequence of several days, subtracts how far the median day is from its own median at that time of day.
// False if it is too short for that.
bool take_out_daily_cycle(Sequence *sequence);
