// The row loop that the CSV of pcm and of pcm-memory share: headings, stamps, and one run after another.
#pragma once

#include "ingest/formats/pcm/columns.h"
#include "ingest/formats/pcm/heading.h"
#include "ingest/read/rowclock.h"

typedef struct {
    Import *import;
    Banner banner;
    Heading *heading;
    Sheet sheet;
    RowClock clock;
} PcmTable;

typedef struct {
    // Binds the heading's columns.
    void (*begin)(PcmTable *table, void *state);
    // Why the split row cannot be used, or NULL. May set the row's length in ticks.
    const char *(*check)(PcmTable *table, void *state, double *ticks);
    void (*store)(PcmTable *table, void *state);
    // Sets the times of a run that has rows.
    void (*finish)(PcmTable *table, void *state);
} PcmDialect;

void pcm_table_read(Import *import, const PcmDialect *dialect, void *state);
