// What the readers of LIKWID's tables and of its timelines share.
#pragma once

#include "ingest/base/base.h"
#include "ingest/read/import.h"

// What the label of a LIKWID figure says: its unit, and so whether its threads' figures add up or average.

typedef struct {
    char *name;
    char *unit;     // as unit_parse() reads it
    bool of_uncore; // a level that only one CPU of each socket reports
} LikwidLabel;

// `prefix` goes in front of the name. `is_count`: the label is a raw event's.
LikwidLabel likwid_label(const char *prefix, const char *text, bool is_count);
void likwid_label_clear(LikwidLabel *label);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LikwidLabel, likwid_label_clear)

// What LIKWID's timeline and its tables share.

typedef struct {
    int cpu;
    double value;
} LikwidFigure;

// Stores a LikwidFigure per CPU under a label such as "Memory bandwidth [MBytes/s]". They are added to what
// the sample has under that label. Returns whether they are those of whole sockets.
bool likwid_add(Import *import, const char *text, bool is_count, const GArray *figures, size_t sample);

// How long each thread of a LIKWID run was counted, and so each socket.

// Starts as all zeros.
typedef struct {
    GArray *seconds;     // a LikwidFigure per CPU; or NULL
    double longest;      // of them
    size_t digits;       // with which they were printed
    GArray *socket_cpus; // int: for each socket, the CPU under which its counts stand; or NULL
} Runtimes;

// Takes a row of runtimes, whose first figure is printed as `first_cell`.
void runtimes_note(Runtimes *runtimes, const char *first_cell, const GArray *figures);
// Takes a row of figures of whole sockets.
void runtimes_note_sockets(Runtimes *runtimes, const GArray *figures);
// Gives the track its length, and the share of it for which each CPU and socket counted.
void runtimes_store(const Runtimes *runtimes, Import *import);
// NAN if the log gives none for this CPU.
double runtime_of_cpu(const Runtimes *runtimes, int cpu);
void runtimes_clear(Runtimes *runtimes);

// What a LIKWID region's own counts say against its figures.

// Zeroed, it has seen no row.
typedef struct {
    double most_cycles, most_calls; // of any one CPU
    bool has_blank_channel;
    GHashTable *channels; // by CPU and channel, a ChannelCount; may be NULL
    GArray *printed;      // LikwidFigure: the memory bandwidth, in MB/s; may be NULL
} Doubts;

void doubts_note_calls(Doubts *doubts, const GArray *figures);
void doubts_note_counts(Doubts *doubts, const char *event, const char *counter, const GArray *figures);
void doubts_note_metric(Doubts *doubts, const char *label, const GArray *figures);
// Warns in the run that is being read.
void doubts_tell(const Doubts *doubts, const Runtimes *runtimes, Import *import);
void doubts_clear(Doubts *doubts);
