// The runs of a recording. A run gets its place only once it has ended well, with its facts at the end of its
// log.
#pragma once

#include "collect/attempt.h"
#include "ingest/model/facts.h"

// What has become of one configuration's runs in this session.
typedef struct {
    GPtrArray *logs; // the paths of those that were kept
    size_t failed;
    Nanos user, system, duration; // of those kept, added up
} Tally;

typedef struct {
    const char *folder;
    int lock; // see folder_lock(); -1 for none
    Counting counting;
    Nanos interval;              // 0 for totals
    const GPtrArray *extractors; // of the values that are kept with each run; may be NULL
    Facts *facts;                // that all its runs share
    GHashTable *tallies;         // by Configuration
    size_t kept, failed, left_running;
    size_t failed_before; // in earlier sessions
    int interrupt;        // as in Ending
} Recording;

void recording_init(Recording *recording, const char *folder);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)
Tally *recording_tally(Recording *recording, const Configuration *configuration);

// Rounds count from 1; the runs of round 0 are warm-ups, and are not kept. `order` is its place in the round.
// If the command fails, `complaint` is set to a new sentence, and that is no error.
bool recording_run(Recording *recording, const Configuration *configuration, long round, size_t order,
                   char **complaint, GError **error);
// Adds facts that were learnt later to the logs that this session has kept of the configuration.
bool recording_add_facts(Recording *recording, const Configuration *configuration, const Facts *facts,
                         GError **error);
