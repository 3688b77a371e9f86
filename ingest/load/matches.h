// Gives what the extractors found in a file to the runs that it describes.
#pragma once

#include "ingest/model/run.h"
#include "ingest/read/extract.h"

// The matches stand in the runs' own file, around their rows.
void matches_apply(const GArray *matches, const char *path, const GPtrArray *runs);
// They stand in another file, such as the program's output.
void matches_apply_beside(const GArray *matches, const char *path, const GPtrArray *runs);
// Warns of each factor and value that the run did not get.
void matches_check(const GPtrArray *extractors, Run *run);
