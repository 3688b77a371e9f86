// Prints a command's result in the format that was asked for, and its warnings.
#pragma once

#include "cli/commands/options.h"
#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/study.h"

enum { EXIT_DONE = 0, EXIT_GATE = 1, EXIT_FAULT = 2 };

// Takes `result`, and adds "schema" before its keys.
void present_json(json_t *result, const Warnings *warnings);
bool present_document(const Options *options, Document *document, const Warnings *warnings, GError **error);

// Prints them to standard error.
void warnings_print(const Warnings *warnings);
