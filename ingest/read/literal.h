// What a line must hold before it is worth matching against a regular expression.
#pragma once

#include "ingest/base/base.h"

// The longest plain text that every match of this Perl expression contains, as a new string. For
// "rate: (\d+) ops/s" that is "rate: ". It is empty where there is any doubt.
char *required_literal(const char *pattern);

// A bit for each pair of neighbouring bytes in a text. With thousands of expressions, this rules most of them
// out for a line far sooner than a search would.
typedef struct {
    uint64_t words[4];
} PairSet;

PairSet pairs_of(const char *text);
static inline bool pairs_include(const PairSet *whole, const PairSet *part) {
    uint64_t lacking = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(part->words); i++)
        lacking |= part->words[i] & ~whole->words[i];
    return lacking == 0;
}
