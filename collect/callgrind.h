// Valgrind's Callgrind, as a program to call, and what it counted.
#pragma once

#include "ingest/base/base.h"

typedef enum { PASS_TRAFFIC, PASS_PREFETCHED } CallgrindPass;

typedef struct {
    char *name;
    double misses;
} FunctionMisses;

// Over all the command's processes. Misses are of the last level.
typedef struct {
    double instructions, l1_misses, misses, write_backs, mispredictions;
    GPtrArray *functions; // FunctionMisses, those with the most first
} Profile;

bool callgrind_is_installed(void);
// The nearest size that it can simulate.
double callgrind_cache_size(double bytes);
// What to execute, so that each of the command's processes leaves its files in `folder`.
char **callgrind_words(const char *command, CallgrindPass pass, double cache_size, const char *folder);
// Adds up the files in `folder`. False if there are none, or one is cut short. Clear the profile either way.
bool callgrind_read(const char *folder, Profile *profile);
void profile_clear(Profile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)
// Whether its logs in `folder` say that it met an instruction that it does not know.
bool callgrind_met_unknown_instruction(const char *folder);
