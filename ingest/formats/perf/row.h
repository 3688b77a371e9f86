// One line of perf stat, in any of its three layouts.
#pragma once

#include "ingest/model/scope.h"

typedef enum {
    ROW_FOREIGN,
    ROW_DAMAGED, // perf's, but unreadable
    ROW_METRIC,  // holds only a figure that perf worked out
    ROW_COUNTER,
} RowKind;

typedef enum { VALUE_COUNTED, VALUE_NOT_COUNTED, VALUE_NOT_SUPPORTED } ValueState;

typedef struct {
    bool stamped;
    bool summary; // labelled as the closing total of --summary
    Nanos stamp;
    char scope[96], unit[24], event[256], cgroup[256];
    ValueState state;
    double value;
    bool has_fraction;
    double running;  // share of the time; NAN if not printed
    double run_time; // ns; NAN if not printed
    bool has_spread; // from -r
    bool old_clock;  // "task-clock (msec)", which perf 4 was the last to print
    bool closed;     // something follows the event's name, so a cut cannot have shortened it
    char metric[48]; // a top-down share printed beside the count, or empty
    double metric_value;
    bool names_share;     // its label is such a share's, whether or not it has a value here
    double cpus_utilised; // as printed beside a clock, if it has digits enough; else NAN
} PerfRow;

void perf_row_init(PerfRow *row);
RowKind perf_parse_text(const char *line, PerfRow *row);
RowKind perf_parse_csv(const char *line, const char *separator, PerfRow *row);
// Tries each separator that the line suggests, and leaves the one that fits in `separator`.
RowKind perf_guess_csv(const char *line, char separator[8], PerfRow *row);
RowKind perf_parse_json(const char *line, PerfRow *row);
// Steps through the pairs of perf's JSON, which is often not valid. False after the last.
bool perf_json_next(const char **cursor, char key[64], char value[256]);

// Reads a stamp with exactly nine decimals, after any blanks. Returns its end, or NULL.
const char *perf_scan_stamp(const char *text, Nanos *stamp);
// A count, or one of perf's two words for none. `grouped`: digits may be grouped, as in the text layout.
bool perf_read_value(const char *text, bool grouped, PerfRow *row);
bool perf_is_unit(const char *text);
bool perf_is_event_name(const char *text);
// Keeps a share such as "% tma_memory_bound" if it is one that a metric can use.
void perf_note_metric(PerfRow *row, const char *value, const char *label);
// Reads "CPU3", "S0-D0-C2", "N1" and the like. Anything else is a thread.
Scope perf_scope(const char *text);
