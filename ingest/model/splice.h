// Cutting a run into its phases, and laying runs end to end.
#pragma once

#include "ingest/model/run.h"

typedef struct {
    Nanos start, end;
    const char *name; // borrowed from a mark
} Span;

// The phases that the marks name, within the run and in order of time. A new array of Span.
GArray *run_spans(const Run *run);
// Whether some mark only ends a phase, as those of --mark do.
bool run_ends_phases(const Run *run);
// Shortens each of them at both ends. One that is too short for that is dropped, with a warning.
void run_trim_spans(Run *run, Nanos trim);
// A new run for each name among the marks, with that as its level of `phase`. The stretches of a phase that
// recurs are laid end to end.
GPtrArray *run_split_phases(const Run *run);
// The same for any spans, which may overlap.
GPtrArray *run_split(const Run *run, const GArray *spans);
// Adds the samples of `part` after the run's own.
bool run_append(Run *run, const Run *part, GError **error);
// The same, but where they lie on the wall clock, which both must have.
bool run_continue(Run *run, const Run *part, GError **error);
// Replaces the marks by those of the spans that are not empty.
void run_set_spans(Run *run, const GArray *spans);
// Shortens the phase's spans to [from, to), which are times of its run from run_split_phases().
void spans_crop_phase(GArray *spans, const char *phase, Nanos from, Nanos to);
