// Keys are the factors by which a command tells cells apart: those that flags name, or else likely ones.
#pragma once

#include "stats/experiment/results.h"

// `flag` is the one that named it, for the message that lists what there is.
Factor *results_factor(const Results *results, const char *flag, const char *name, GError **error);
// The first factor that varies and is not among `taken`, which may be NULL; or NULL.
Factor *results_next_varying(const Results *results, const GPtrArray *taken);
// Fails if another factor varies among cells that have the same levels of these, which would be averaging
// different things. `remedy` is how the command could show it, such as "add it to --rows".
bool results_check_apart(const Results *results, const GPtrArray *factors, const char *remedy,
                         GError **error);

// The same for one factor, which may be NULL.
bool results_differ_only_in(const Results *results, const Factor *factor, const char *remedy, GError **error);
// The factor of a view along one: the one named, or the arguments' groups, or the first that varies. It is
// NULL if there is none. Fails if another varies too.
bool results_along(const Results *results, const char *flag, const char *name, Factor **factor,
                   GError **error);
// Reads "FACTOR=LEVEL", or a level alone if only one factor has it.
bool results_baseline(const Results *results, const char *text, Factor **factor, const char **level,
                      GError **error);
