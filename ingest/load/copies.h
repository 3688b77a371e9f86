// Finds runs that are copies of others, as `gzip -k`, an editor's backup or a link leaves them in a folder.
#pragma once

#include "ingest/model/run.h"

typedef GHashTable Copies;

Copies *copies_new(void);
// Remembers the run, and warns if it equals an earlier one. True if it is surely a copy, and is to be left
// out.
bool copies_check(Copies *copies, const Run *run, Warnings *warnings);
