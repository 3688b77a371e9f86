// Numbers as logs print them, in any locale.
#pragma once

#include "ingest/base/base.h"

// For number_scan(): whatever is not a short, unsigned decimal.
const char *number_scan_any(const char *text, double *value);

// Reads a finite C-locale decimal at `text`, exactly as strtod would. Returns its end, or NULL.
static inline const char *number_scan(const char *text, double *value) {
    static const double powers[] = {1,   1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                    1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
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
    // Both operands are exact, so the one division rounds as strtod does.
    *value = (double)(int64_t)digits / powers[decimals];
    return at;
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
