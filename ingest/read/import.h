// What an importer works with.
#pragma once

#include "ingest/base/stamp.h"
#include "ingest/metrics/counters.h"
#include "ingest/metrics/resolve.h"
#include "ingest/model/run.h"
#include "ingest/read/extract.h"
#include "ingest/read/prefix.h"

typedef enum { PCM_UNITS_UNSTATED, PCM_UNITS_DECIMAL, PCM_UNITS_BINARY } PcmUnits;

typedef struct {
    Projection projection;
    GTimeZone *zone; // of stamps that name none
    bool zone_stated;
    const char *encoding;
    const char *format; // overrules what the lines show; NULL if not stated
    Nanos interval;     // 0 if not stated
    double tick_rate;   // Hz; 0 if not stated
    PcmUnits pcm_units;
    const GPtrArray *extractors; // NULL for none
    // Whether --where will leave out a run of this region, which then need not be read whole. May be NULL.
    bool (*leaves_out)(const void *filter, const char *region);
    const void *filter;
    // How many more values may be held, shared between threads. NULL for no limit.
    gssize *room;
    // Called from any thread, with the bytes read since its last call. May be NULL.
    void (*progress)(uint64_t bytes);
} ReadOptions;

typedef struct Import Import;

typedef enum {
    EVIDENCE_NONE,
    EVIDENCE_SHAPE,     // any program could print such a line
    EVIDENCE_WORDS,     // it has the tool's own words
    EVIDENCE_SIGNATURE, // the file says what it is, and holds nothing else
} Evidence;

static inline Evidence evidence_if(bool has_words) {
    return has_words ? EVIDENCE_WORDS : EVIDENCE_NONE;
}

typedef struct {
    const char *name;
    // How far this line, read whole, shows the format. The reader starts a few hundred lines before it.
    Evidence (*recognise)(const char *line);
    void (*read)(Import *import);
    const char *blind_spot; // as in Track
} Format;

struct Import {
    const ReadOptions *options;
    const char *path;
    const Format *format;
    Lines *lines;
    Line line;
    LinePrefix prefix; // is taken off each line
    Run *run;          // being filled; never NULL
    Track *track;
    GPtrArray *runs;
    GError *error;
    bool lost;       // a row was dropped, and its time with it; whoever times the next row clears this
    GArray *matches; // of the extractors; NULL if there are none
    size_t lines_searched;
    GArray *endings; // see endings.h; may be NULL
    // Is shown the lines that may be another tool's. May be NULL.
    void (*watch)(const char *line, void *data);
    void *watcher;
    size_t last_row;                  // the line that last gave data
    bool (*is_own)(const char *line); // whether a line can only be this format's; may be NULL
    size_t own_until;                 // the last line of a table that has announced its length
    uint64_t bytes_reported;
    size_t stored_reported;
};

// Finished runs go to `runs`. The caller frees `run`, which is left unfinished.
Import import_begin(const char *path, Lines *lines, const ReadOptions *options, GPtrArray *runs);

// Moves to the next line. False at the end, or after an error.
bool import_next(Import *import);
// The same, for output that people copy from a terminal or a web page: see text_clean_pasted().
bool import_next_pasted(Import *import);
// Says that the current line begins a sample, so that a mark can be placed between samples.
void import_note_sample(Import *import);
// Moves past the rows that the walk has taken, as if each had been the current line.
void import_pass_rows(Import *import, const RowWalk *walk);
// Finishes the current track, and begins another in the same run.
void import_end_track(Import *import);
// Keeps the current run if it has samples, and begins the next.
void import_end_run(Import *import);
Series *import_series(Import *import, const char *name, const char *unit, Scope scope);
// A series that the importer works out from printed ones.
Series *import_derived(Import *import, const char *name, const char *unit, Scope scope);
// Call once the headings are known: unwanted series need not be converted.
void import_select(Import *import);
void import_set_start(Import *import, Stamp stamp);
// The length of samples that the log does not time: --interval, or else 1 s with a warning.
Nanos import_assume_interval(Import *import);

void import_fail(Import *import, const char *format, ...) G_GNUC_PRINTF(2, 3);
// For a file of a known kind that cannot be used. In a folder, it is passed over.
void import_refuse(Import *import, const char *format, ...) G_GNUC_PRINTF(2, 3);
// About the whole log.
void import_warn(Import *import, WarningCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
// About the current line.
void import_warn_here(Import *import, WarningCode code, const char *text);
void import_drop_row(Import *import, const char *cause);
// Warns if the file stops within a number on this line, which the tool would have ended.
void import_note_cut_number(Import *import);
// For a cell that did not read as a number. A tool's own word for "none" is no fault.
void import_warn_cell(Import *import, const char *text);

// What every importer's result goes through.

// Turns impossible values into gaps, cuts values past the last sample, and warns of counters that cannot be
// used.
void sanity_check(Track *track, Warnings *warnings);
