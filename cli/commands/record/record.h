// The parts of `record`.
#pragma once

#include "cli/commands/options.h"
#include "collect/machine.h"
#include "collect/recording.h"

#include <jansson.h>

// The rounds of `record`: each runs every configuration once, in an order of its own.

typedef struct {
    GPtrArray *configurations; // borrowed
    long count, warmups, seed;
    long before;        // the rounds that the recording had already
    double precision;   // of --until, or 0
    bool until_decided; // by the gates
} Rounds;

// Goes on until they are done, precise enough or interrupted. Tells of each run that fails.
bool rounds_run(const Rounds *rounds, Recording *recording, Options *options, GError **error);

// What a recording says of itself: in machine.txt, and under --dry-run.

// Names and values, in order.
json_t *note_describe(const Machine *machine, const char *perf_version, const Recording *recording,
                      const Rounds *rounds);
char *note_spell(json_t *description, const Recording *recording, const GPtrArray *configurations,
                 const char *command_line);

// What `record` prints when it is done.

// The recording's table and, with --diagnose, each configuration's verdict. Returns the exit status.
int outcome_print(const Options *recorded, GError **error);
// Whether the runs so far decide every gate so plainly that no more are needed.
bool outcome_is_settled(const Options *recorded, bool *settled, GError **error);

// What `record --diagnose` adds: it measures the machine, and simulates the cache where there are no
// counters.

// Gives the recording the machine's speeds: from --peak if that file has them, from an earlier session, or
// anew. If they cannot be measured, it warns, and the recording goes on without them.
bool diagnosis_measure(Recording *recording, Options *options, GError **error);
// Runs each configuration under Callgrind, and adds what it counted to the logs; or else why it could not.
bool diagnosis_simulate(Recording *recording, const GPtrArray *configurations, Options *options,
                        GError **error);
