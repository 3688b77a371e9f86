// What was assumed or is in doubt, which travels with a result.
#pragma once

#include "ingest/base/base.h"
#include "ingest/base/warning_codes.h"

typedef struct {
    const char *code; // interned
    char *text;
    char *path;  // the log, or NULL if the warning is about no one place
    size_t line; // of the first occurrence, or 0
    size_t count;
    GHashTable *elsewhere; // by path, a Warning for each further log with this damage; may be NULL
} Warning;

typedef GPtrArray Warnings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warnings, g_ptr_array_unref)

Warnings *warnings_new(void);
// Says it once, however often it is called with the same text.
void warnings_add(Warnings *warnings, WarningCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
// For a native log's own warning, whose code may be any.
void warnings_add_coded(Warnings *warnings, const char *code, const char *text);
// A repeat of the same text raises the first one's count.
void warnings_add_at(Warnings *warnings, WarningCode code, const char *path, size_t line, const char *text);
void warnings_copy(Warnings *into, const Warnings *from);
// Adds another run's or group's warnings under its name. One that is there already is not repeated.
void warnings_gather(Warnings *into, const Warnings *from, const char *origin);
bool warning_is(const Warning *warning, WarningCode code);
bool warnings_have(const Warnings *warnings, WarningCode code);
char *warning_message(const Warning *warning);
// A message for each log that the warning folds together.
GPtrArray *warning_messages(const Warning *warning);
// The messages to show. Those of several runs or cells that differ only in their figures are said once.
GPtrArray *warnings_for_people(const Warnings *warnings);

bool warning_is_strict(const Warning *warning);
