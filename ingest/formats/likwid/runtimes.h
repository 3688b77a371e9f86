// How long each thread of a LIKWID run was counted, and so each socket.
#pragma once

#include "ingest/formats/likwid/figures.h"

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
