// The commands.
#pragma once

#include "cli/commands/options.h"
#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/study.h"

// Prints a command's result in the format that was asked for, and its warnings.

enum { EXIT_DONE = 0, EXIT_GATE = 1, EXIT_FAULT = 2 };

// Each takes `result`, and adds "schema" before its keys and "warnings" after them.
json_t *json_of_result(json_t *result, const Warnings *warnings);
int present_json(const Options *options, json_t *result, const Warnings *warnings, GError **error);
void json_write(FILE *out, void *json);
// This and present_json() return the exit status.
int present_document(const Options *options, Document *document, const Warnings *warnings, GError **error);

// Whether it changes what a result means, and so stands in the result itself.
bool warning_is_grave(const Warning *warning);
// Puts those at the top of the document, and in a column of its CSV.
void add_grave_warnings(Document *document, const Warnings *warnings);

// Prints them to standard error.
void warnings_print(const Warnings *warnings);

extern const Command summary_command, runs_command, table_command, compare_command, scaling_command,
    trend_command, incidents_command, explain_command, plot_command, report_command, export_command,
    record_command, peak_command;
