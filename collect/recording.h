// A folder of recorded runs. A run gets its place there only once it has ended well.
#pragma once

#include "collect/child.h"
#include "collect/configurations.h"
#include "collect/perf.h"

typedef struct {
    const char *folder;
    Counting counting;
    Nanos interval; // 0 for totals
    size_t kept, failed, left_running;
    int interrupt; // as in Ending
} Recording;

// Makes the folder, which must be new or empty, and writes the note on the machine.
bool recording_begin(const Recording *recording, const char *note, GError **error);
// Rounds count from 1; the runs of the others are warm-ups, and are not kept. If the command fails,
// `complaint` is set to a new sentence, and that is no error.
bool recording_run(Recording *recording, const Configuration *configuration, long round, char **complaint,
                   GError **error);
