// What `record` knows of a run beyond its counts, as keys and values. docs/recording.md lists them.
#pragma once

#include "ingest/base/base.h"

// In a log, a fact is a line "# bwlens KEY: VALUE".
#define FACT_PREFIX "# bwlens "

// These are used up when the log is read, since the run's own fields then hold them.
#define FACT_START "start"
#define FACT_LENGTH "length"
#define FACT_COVERS "covers"
#define FACT_COMMAND "command"
#define FACT_USER "user"
#define FACT_SYSTEM "system"
#define FACT_PREEMPTED "preempted"
#define FACT_YIELDED "yielded"
#define FACT_VALUE "value"
#define FACT_PEAK "peak"
#define FACT_RESUMES "resumes" // "SECONDS STAMP"
#define FACT_PRINTS_LOG "prints_log"

#define FACT_RECORDING "recording"
#define FACT_CONFIGURATION "configuration"
#define FACT_PLACE "place"
#define FACT_ROUND "round"
#define FACT_ORDER "order"
#define FACT_STATUS "status"
#define FACT_PAIRED "paired"
#define FACT_TOO_BRIEF "too_brief" // its counts are mostly those of the counting itself
#define FACT_PASSES "passes"       // its logs are totals of separate runs of one program
#define FACT_MAX_RSS "max_rss"
#define FACT_MISSING "missing"
#define FACT_FAILED "failed" // "COUNT CONFIGURATION"
#define FACT_LOST "lost"     // a configuration of which every run failed

#define FACT_CRASHED "crashed"       // how the log shows that
#define FACT_PARTIAL "partial"       // likewise
#define FACT_UNIT_AFTER "unit_after" // "VALUE=UNIT": the expression of --value leaves this unit out
#define FACT_CPU "machine.cpu"
#define FACT_SLOTS "machine.slots"
#define FACT_CLOCK "machine.clock"
#define FACT_CACHE "machine.cache"
#define FACT_LATENCY "machine.latency"
#define FACT_THREAD_PEAK "machine.thread_peak"
#define FACT_TEAM_PEAK "machine.peak"

#define FACT_NOT_SIMULATED "not_simulated" // why not
#define FACT_SIMULATED_CACHE "simulated.cache"
#define FACT_INSTRUCTIONS "simulated.instructions"
#define FACT_MISSES "simulated.misses"
#define FACT_WRITE_BACKS "simulated.write_backs"
#define FACT_UNPREFETCHED "simulated.unprefetched"
#define FACT_PREFETCHES "simulated.prefetches"
#define FACT_L1_MISSES "simulated.l1_misses"
#define FACT_MISPREDICTIONS "simulated.mispredictions"
#define FACT_FUNCTION "simulated.function" // "MISSES NAME"

typedef struct {
    char *key, *value;
} Fact;

// A key may stand several times.
typedef GPtrArray Facts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, g_ptr_array_unref)

Facts *facts_new(void);
// Does nothing if the key already has this value.
void facts_add(Facts *facts, const char *key, const char *value);
// Does nothing for NAN.
void facts_add_number(Facts *facts, const char *key, double number);
// Adds each fact whose key `into` lacks.
void facts_fill(Facts *into, const Facts *from);
void facts_remove(Facts *facts, const char *key);
// The first value; NULL, or NAN, if there is none.
const char *facts_text(const Facts *facts, const char *key);
double facts_number(const Facts *facts, const char *key);
// For a value that is "NUMBER TEXT": returns the text, or NULL.
const char *fact_split(const Fact *fact, double *number);

// The lines of a log. Separators and control characters are escaped as in a URL.
char *facts_spell(const Facts *facts);
// False if the line is no fact.
bool facts_take_line(Facts *facts, const char *line);
