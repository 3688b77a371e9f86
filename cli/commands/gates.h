// What the commands with gates share: reading them, printing their results, and turning those into an exit
// status.
#pragma once

#include "cli/commands/commands.h"
#include "cli/present/gates.h"

typedef struct {
    GArray *gates; // Gate
    GateResults results;
} Gating;

// What a gate's percentage means.
typedef enum {
    PERCENT_IS_LIMIT,
    PERCENT_IS_CHANGE,
    PERCENT_AS_FITS, // a limit for a share such as utilisation, unless it has a sign; else a change
} Percent;

// Reads the flags, and adds the gates' metrics to the plan. `gating` must be zeroed; clear it whether this
// fails or not.
bool gating_read(Gating *gating, Options *options, Percent percent, GError **error);
// Makes each percentage a change, once the logs have shown themselves to be a history.
bool gating_take_as_changes(Gating *gating, GError **error);
bool gating_has_changes(const Gating *gating);
void gating_clear(Gating *gating);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gating, gating_clear)

bool gating_check_cells(Gating *gating, const Options *options, const Pivot *pivot, GError **error);
bool gating_check_sweeps(Gating *gating, const Options *options, const Sweeps *sweeps, GError **error);
bool gating_check_histories(Gating *gating, const Options *options, const Trend *trend, GError **error);
// Warns of each --fail-if that neither trips nor clears.
void gating_warn(const Gating *gating, Warnings *warnings);
// Says on standard error which gates stop the build, and returns the exit status.
int gating_status(const Gating *gating, GError **error);

// Prints a result with its gates and its warnings, and returns the exit status. The result is `json`, which
// it takes; or if that is NULL, `document`.
int gating_present(const Gating *gating, const Options *options, json_t *json, Document *document,
                   Warnings *warnings, GError **error);
