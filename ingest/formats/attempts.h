// Several tools can write into one file. Each importer reads it, and their results are joined here.
#pragma once

#include "ingest/formats/registry.h"

typedef struct {
    Claim claim;
    GPtrArray *runs; // NULL if there is an error
    GError *error;
} ImportAttempt;

// Takes the runs, or else the error, out of an array of Reading.
GPtrArray *attempts_join(const GArray *readings, GError **error);
