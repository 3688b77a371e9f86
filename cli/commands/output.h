// Writing a result to a file, so that a failure leaves the old one whole and no input is ever replaced.
#pragma once

#include "cli/commands/options.h"

#include <stdio.h>

typedef void (*Writer)(FILE *out, void *data);

// To the file that -o names, or to standard output without it or with "-". `study` may be NULL.
bool output_write(const Options *options, const Study *study, Writer writer, void *data, GError **error);
// Fails if standard output could not take everything. A reader that has gone away is no failure.
bool output_flush(GError **error);
