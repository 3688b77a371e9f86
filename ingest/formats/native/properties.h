// The '#' lines of a native log that state a fact about the run, its clock or an event.
#pragma once

#include "ingest/read/import.h"

// `line` follows the '#'. One that names no property is a plain comment.
void native_take_property(Import *import, const char *line);

// The lines that format 2 adds: factors, values, marks and brief threads. False if the line is none of them.
bool native_take_format_2(Import *import, const char *line);
