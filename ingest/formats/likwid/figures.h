// What LIKWID's timeline and its tables share.
#pragma once

#include "ingest/read/import.h"

typedef struct {
    int cpu;
    double value;
} LikwidFigure;

// Stores a LikwidFigure per CPU under a label such as "Memory bandwidth [MBytes/s]". They are added to what
// the sample has under that label. Returns whether they are those of whole sockets.
bool likwid_add(Import *import, const char *text, bool is_count, const GArray *figures, size_t sample);
