// The folder of a recording: making it, going on in it, and writing its files.
#pragma once

#include "ingest/base/base.h"

// What a folder holds already.
typedef struct {
    char *name;    // of the recording
    long rounds;   // the last that was begun
    size_t failed; // the runs that were set aside
} Past;

// The length of a sample, unless --interval gives another.
#define DEFAULT_INTERVAL (SECOND / 10)

// Makes the folder if need be, and keeps other recordings out of it until `*lock` is closed.
bool folder_lock(const char *folder, int *lock, GError **error);
// Makes the folder, and writes its note. It must be new or empty, or hold a recording of which no run ended
// well.
bool folder_begin(const char *folder, const char *note, GError **error);
// Fails unless it holds a recording whose note has the same commands, options, events and CPU as this one.
bool folder_resume(const char *folder, const char *note, Past *past, GError **error);
// With all that it holds. A link is not followed.
void folder_remove(const char *path);

// These make the folders above the file too.
bool file_write_new(const char *path, const char *text, GError **error);
bool file_append(const char *path, const char *text, GError **error);
// A file that is not there is no fault.
bool file_move(const char *from, const char *to, GError **error);
