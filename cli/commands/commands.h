// The commands.
#pragma once

#include "cli/commands/present.h"

extern const Command summary_command, runs_command, table_command, compare_command, scaling_command,
    explain_command, plot_command, report_command, export_command;

// Says on standard error which runs are odd, and returns the exit status for --fail-on-odd.
int check_odd_gate(const GPtrArray *groups, GError **error);
