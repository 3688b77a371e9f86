// The native log. docs/native-format.md specifies it.
#pragma once

#include "ingest/model/run.h"

#include <stdio.h>

// The newest format. A run that needs nothing of it is written in format 1, which more releases open.
#define NATIVE_VERSION 2

// Writes the runs so that reading them back gives the same metrics. All their series must have been read.
void native_write(FILE *out, const GPtrArray *runs);
