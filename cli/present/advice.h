// What to collect when a log cannot answer, for the machine that the log is of.
#pragma once

#include "stats/run/summary.h"

// Sentences, in a new array. One with a command ends in ": " and that command.
GPtrArray *verdict_advice(const Summary *summary);
