// The scanner of a sheet's rows: those without quotes, whose columns in demand are plain numbers or empty.
#pragma once

#include "ingest/read/fields.h"
#include "ingest/read/scan.h"

typedef struct {
    guint index;
    bool is_column; // else a cell that the importer reads itself, and that may hold any text
} SheetPick;

typedef struct {
    char separator;
    size_t count;
    SheetPick picks[]; // ascending
} SheetPlan;

typedef struct {
    RowPlace place;
    size_t width;
    // Of each pick, NAN unless it is a plain number. Then follows where each pick begins in the line.
    double numbers[];
} SheetRecord;

static inline guint32 *sheet_record_offsets(const SheetPlan *plan, const SheetRecord *record) {
    return (void *)(record->numbers + plan->count);
}
Scanner sheet_scanner(const SheetPlan *plan);
