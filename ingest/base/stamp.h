// Wall-clock stamps, as tools and spreadsheets spell them.
#pragma once

#include "ingest/base/quantity.h"

typedef enum { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST, DATE_YEAR_FIRST } DateOrder;

typedef struct {
    Nanos civil; // what the clock on the wall showed, counted from 1970
    bool zoned;
    int utc_offset; // seconds, if zoned
    bool has_fraction;
} Stamp;

#define DAY (86400 * SECOND)

// Reads a date at `text` as its midnight. Returns the end, or NULL, also where day and month could swap.
const char *stamp_scan_date(const char *text, DateOrder order, Nanos *midnight);
// Reads a time of day, and a zone if one follows. Returns the end, or NULL.
const char *stamp_scan_time(const char *text, Stamp *stamp);
// All of `text` is a date and a time.
bool stamp_parse(const char *text, DateOrder order, Stamp *stamp);
// Reads "Fri Dec 25 15:14:33 2026". Returns the end, or NULL.
const char *stamp_scan_ctime(const char *text, Stamp *stamp);

// Unix time, using `zone` for a stamp without one. `doubtful`, if given, tells that a change of the clocks
// skipped or repeated this time.
Nanos stamp_to_utc(Stamp stamp, GTimeZone *zone, bool *doubtful);
// All of `text` is a date and a time; or a time of day alone, which is the one nearest to `near`.
bool stamp_parse_near(const char *text, Nanos near, GTimeZone *zone, Nanos *utc);
int zone_offset_at(GTimeZone *zone, Nanos utc);
Phrase stamp_iso(Nanos utc, GTimeZone *zone);
// "15:14:33", with that many decimals.
Phrase stamp_time_of_day(Nanos utc, GTimeZone *zone, int decimals);
