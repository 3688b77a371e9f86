// How busy the cores were, as far as a log can show that they were idle.
#pragma once

#include "stats/run/analysis.h"

// Cycles a second: of the busiest CPU in each sample, where the log has CPUs, and else of all together. Empty
// where few cycles would prove nothing. The analysis owns it.
const Activity *analysis_activity(Analysis *analysis);
// Without samples where the log cannot show it.
Curve activity_curve(const Activity *activity);
// NAN likewise.
double activity_mean(const Activity *activity, Nanos from, Nanos to);
