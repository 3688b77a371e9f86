// The native log: what its reader and its writer share.
#pragma once

#include "ingest/base/base.h"
#include "ingest/model/run.h"
#include "ingest/read/import.h"

#include <stdio.h>

// The text in a native log's headings and marks.

typedef struct {
    char *name, *scope, *unit;
} Label;

// "name@scope [unit]"; the unit may also stand in parentheses.
Label label_parse(const char *cell);
void label_clear(Label *label);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Label, label_clear)

void native_escape(GString *out, const char *text);
// Copies up to the first `stop` that no backslash guards, and moves `text` there.
char *native_unescape(const char **text, char stop);

// The '#' lines of a native log that state a fact about the run, its clock or an event.

// `line` follows the '#'. One that names no property is a plain comment.
void native_take_property(Import *import, const char *line);

// The lines that format 2 adds: factors, values, marks and brief threads. False if the line is none of them.
bool native_take_format_2(Import *import, const char *line);

// Those of format 3: what a table holds, and the repeats of a value.
bool native_take_format_3(Import *import, const char *line);
// Only a table of readings or columns has devices. In any other, "device:sda" names a process.
Scope native_scope(const Import *import, const char *text);
#define NATIVE_OCCURRENCES "occurrences"
const char *native_holds_name(Holds holds);

// The native log. docs/native-format.md specifies it.

// The newest format. A run is written in the oldest that holds it, which more releases open.
#define NATIVE_VERSION 3

// Writes the runs so that reading them back gives the same metrics. All their series must have been read.
void native_write(FILE *out, const GPtrArray *runs);
