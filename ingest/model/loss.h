// Runs that were meant to be evidence and are not whole, whoever recorded them.
#pragma once

#include "ingest/model/run.h"

typedef enum {
    LOSS_FAILED,  // the program crashed, or ended with a status other than 0
    LOSS_MISSING, // its log or its folder is empty, or holds no counts
    LOSS_PARTIAL, // its log is cut short, or the program was stopped
    LOSS_KINDS,
} LossKind;

typedef struct {
    LossKind kind;
    size_t count;   // of runs
    char *name;     // a run, a folder, or a configuration of a recording
    char *cause;    // follows the name in a sentence, as "is empty" does
    Levels *levels; // as far as they are known
    size_t argument;
} Loss;

// A new array that owns each Loss.
GPtrArray *loss_list_new(void);
// Adds one of a single run, with copies of the arguments.
Loss *loss_add(GPtrArray *losses, LossKind kind, const char *name, const char *cause, const Levels *levels);
// Whether nothing in these levels contradicts the loss's own.
bool loss_fits(const Loss *loss, const Levels *levels);

// Why the run has failed, or why it is only a part, as a Loss's cause; NULL if it is not so.
const char *run_failure(const Run *run);
const char *run_incompleteness(const Run *run);
