// The text in a native log's headings and marks.
#pragma once

#include "ingest/base/base.h"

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
