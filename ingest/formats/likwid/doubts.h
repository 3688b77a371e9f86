// What a LIKWID region's own counts say against its figures.
#pragma once

#include "ingest/formats/likwid/runtimes.h"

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
