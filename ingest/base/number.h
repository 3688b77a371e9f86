// Numbers as logs print them, in any locale.
#pragma once

#include "ingest/base/base.h"

// For number_scan(): whatever is not a short, unsigned decimal.
const char *number_scan_any(const char *text, double *value);

// Both operands are exact, so the one division rounds as strtod does.
static inline double number_of_digits(uint64_t digits, ptrdiff_t decimals) {
    static const double powers[] = {1,   1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                    1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
    return decimals ? (double)(int64_t)digits / powers[decimals] : (double)(int64_t)digits;
}

// Reads a finite C-locale decimal at `text`, exactly as strtod would. Returns its end, or NULL.
static inline const char *number_scan(const char *text, double *value) {
    const char *at = text, *point = NULL;
    uint64_t digits = 0;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        digits = digits * 10 + digit;
    if (at == text)
        return number_scan_any(text, value);
    if (*at == '.') {
        point = ++at;
        for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
            digits = digits * 10 + digit;
    }
    ptrdiff_t decimals = point ? at - point : 0;
    // perf's JSON gives whole counts six decimals.
    if (G_UNLIKELY(digits >> 53) && decimals == 6 && digits % 1000000 == 0) {
        digits /= 1000000;
        decimals = 0;
    }
    if (at - text > 19 || digits >> 53 || (*at | 0x20) == 'e')
        return number_scan_any(text, value);
    *value = number_of_digits(digits, decimals);
    return at;
}

// Eight bytes, the first in the lowest, in which each digit has become its value.
static inline uint64_t number_load_digits(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return GUINT64_FROM_LE(word) ^ 0x3030303030303030;
}

// How many of the eight bytes at `text` are digits before the first that is not.
static inline int number_count_digits(const char *text) {
    uint64_t word = number_load_digits(text);
    uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    return others ? __builtin_ctzll(others) / 8 : 8;
}

// The value of the first `count` bytes, which are 1 to 8 digits. Each step joins neighbours.
static inline uint64_t number_join_digits(const char *text, int count) {
    uint64_t word = number_load_digits(text) << (64 - 8 * count);
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return word * (10000ULL << 32 | 1) >> 32;
}

// As number_scan(), for text that may be read up to `limit`. That allows eight digits at a time.
static inline const char *number_scan_within(const char *text, const char *limit, double *value) {
    static const uint64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    int count = limit - text >= 32 ? number_count_digits(text) : 0;
    if (count == 0)
        return number_scan(text, value);
    uint64_t digits = number_join_digits(text, count);
    const char *at = text + count;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10 && at - text < 16; at++)
        digits = digits * 10 + digit;
    int decimals = *at == '.' ? number_count_digits(++at) : 0;
    if (decimals)
        digits = digits * powers[decimals] + number_join_digits(at, decimals);
    at += decimals;
    if (at - text > 15 || (decimals == 8 && g_ascii_isdigit(*at)) || (*at | 0x20) == 'e')
        return number_scan(text, value);
    *value = number_of_digits(digits, decimals);
    return at;
}

// Whole thousands parted by commas, and perhaps two decimals: forms that no locale reads in another way. A
// blank or the text's end must follow. Returns that, or NULL.
static inline const char *number_scan_grouped(const char *text, double *value) {
    const char *at = text;
    int64_t digits = 0;
    int group = 0; // digits since the last mark
    char mark = 0;
    for (;; at++) {
        if (*at >= '0' && *at <= '9' && at - text < 18) {
            digits = digits * 10 + (*at - '0');
            group++;
            continue;
        }
        bool whole_group = mark ? group == 3 : group > 0 && (*at != ',' || (group <= 3 && *text != '0'));
        if (*at == ' ' || *at == '\0') {
            *value = (double)digits / (mark == '.' ? 100 : 1);
            return (mark == '.' ? group == 2 : whole_group) ? at : NULL;
        }
        if ((*at != ',' && *at != '.') || mark == '.' || !whole_group)
            return NULL;
        mark = *at;
        group = 0;
    }
}

// Reads all of `text`. `mark` is the decimal mark; digits may be grouped by the other mark, a no-break space
// or an apostrophe.
bool number_parse(const char *text, char mark, double *value);
// The decimal mark that `text` proves, or 0 where it has none or could be read both ways, as 1,234 can.
char number_proven_mark(const char *text);
// Reads a number whose decimal mark is unknown. One with a comma must prove it.
bool number_parse_unmarked(const char *text, double *value);
// Reads a number whose digits are never grouped, so that a comma is its decimal mark.
bool number_parse_ungrouped(const char *text, double *value);
// Reads a number from a tool that never prints exactly three decimals, so that 40.817 is 40817.
bool number_parse_grouped(const char *text, double *value);

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Digits;
// Text that reads back as exactly `value`; empty for a missing one.
Digits number_exact(double value);
