// The formats that can be read.
#pragma once

#include "ingest/read/import.h"

#define FORMAT_LIST                                                                                          \
    "perf stat, Intel PCM, LIKWID, AMD uProf, VTune, perfmon, cachegrind, strace -c, sar and its kin"

extern const Format native_format, pcm_csv_format, pcm_memory_csv_format, pcm_text_format,
    pcm_memory_text_format, perf_format, likwid_timeline_format, likwid_tables_format, uprof_format,
    vtune_events_format, vtune_summary_format, vtune_timeline_format, perfmon_format, cachegrind_format,
    strace_format, sysstat_format, sadf_format, vmstat_format, dstat_format, pqos_format, turbostat_format,
    nvidia_format, pcie_format, table_format;

typedef struct {
    const Format *format; // NULL if none claims the line
    Evidence evidence;
} Claim;

// The strongest claim to the line. `known`, which may be NULL, is asked only if another claims it too.
Claim format_recognise(const char *line, const Format *known);
// NULL if there is none.
const Format *format_named(const char *name);

// Parted by '|'.
char *format_names(void);

// Several tools can write into one file. Each importer reads it, and their results are joined here.

typedef struct {
    Claim claim;
    GPtrArray *runs; // NULL if there is an error
    GError *error;
} ImportAttempt;

// Takes the runs, or else the error, out of an array of Reading.
GPtrArray *attempts_join(const GArray *readings, GError **error);

// One file to runs: tells which tools wrote it, and hands it to their importers.

// At least one run; or NULL. The error is FAULT_NOT_A_LOG if no format knows the file. What the extractors
// find goes to `matches` either way, unless that is NULL.
GPtrArray *import_file(const char *path, const ReadOptions *options, GArray *matches, GError **error);

// A file that no format knows, as a program's own log; NULL if it has no clock. `matches` are those of
// import_file(), or NULL. Sets `has_findings` if they give it series or marks.
Run *text_log_read(const char *path, const ReadOptions *options, const GArray *matches, bool *has_findings);

// The name of its format, if the file is a counter log, even a damaged one; else NULL.
const char *format_of_file(const char *path, const ReadOptions *options);
