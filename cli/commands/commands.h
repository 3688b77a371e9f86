// The commands.
#pragma once

#include "cli/commands/present.h"

extern const Command summary_command, runs_command, table_command, compare_command, scaling_command,
    trend_command, explain_command, plot_command, report_command, export_command, record_command,
    peak_command;
