// Writing a result to a file, so that a failure leaves the old one whole and no input is ever replaced.
#pragma once

#include "cli/commands/options.h"

#include <stdio.h>

typedef void (*Writer)(FILE *out, void *data);

// Fails where output_write() would refuse, so that no long work is lost.
bool output_check(const Options *options, const char *path, GError **error);
// To standard output if `path` is NULL or "-".
bool output_write(const Options *options, const char *path, Writer writer, void *data, GError **error);
// Fails if standard output could not take everything. A reader that has gone away is no failure.
bool output_flush(GError **error);
