// Stacked bars: the series of a long table, laid on top of each other.
#pragma once

#include "plot/mapping/traces.h"

// Marks for them.
extern const Marks stacked_marks;

// Gives each entry its base, and the drawing its shares. With `as_shares`, each bar is 100%. Parts that are
// too many to tell apart become one, "other".
bool stack_entries(LongTable *table, bool as_shares, GError **error);
