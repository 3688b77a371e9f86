// The runs of a recording. A run gets its place only once it has ended well, with its facts at the end of its
// log.
#pragma once

#include "collect/child.h"
#include "collect/configurations.h"
#include "collect/machine.h"
#include "collect/perf.h"
#include "ingest/base/warnings.h"
#include "ingest/model/facts.h"

// One run of a configuration: its --prepare, its command under perf or Callgrind, and its --cleanup.

typedef struct {
    const Configuration *configuration;
    char **words;             // what is executed for its command
    long round;               // 0 for a run that is not kept
    const Counting *counting; // NULL if perf does not watch
    Nanos interval;
    const char *log;      // perf's
    const char *output;   // gets what the command prints; and what a step that fails has printed
    const Ticker *ticker; // may be NULL
} Attempt;

// If the run fails, `fault` gets a new clause, such as "ended with status 3", and that is no error.
bool attempt_run(const Attempt *attempt, Ending *ending, char **fault, GError **error);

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

// The best events that this machine has and this user may count.

// Tries the rows of data/collect.tsv with perf. `missing` is told what is left out, and what would help.
// The caller frees the events.
Counting events_choose(const Machine *machine, Warnings *missing);
