// Puts a sweep into words: is it the memory bus?
#pragma once

#include "stats/experiment/sweep.h"

// A new array of sentences.
GPtrArray *sweep_answer(const Sweep *sweep);
