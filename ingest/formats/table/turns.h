// In a long table, each device or metric may have stamps of its own, and so a value in only some samples.
#pragma once

#include "ingest/model/run.h"

// Gives each value to the samples since its series' row before. A missing row stays a gap.
void track_bridge_turns(Track *track);
