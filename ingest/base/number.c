#include "ingest/base/number.h"

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

const char *number_scan_any(const char *text, double *value) {
    const char *digits = text + (*text == '-' || *text == '+');
    if (!is_digit(digits[*digits == '.']))
        return NULL;
    // strtod would take it for hexadecimal.
    if (digits[0] == '0' && g_ascii_tolower(digits[1]) == 'x') {
        *value = 0;
        return digits + 1;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return isfinite(*value) ? end : NULL;
}

static size_t grouping_length(const char *text, char mark) {
    static const char *const signs[] = {"'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    if (*text == (mark == '.' ? ',' : '.'))
        return 1;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(text, signs[i]))
            return strlen(signs[i]);
    return 0;
}

bool number_parse(const char *text, char mark, double *value) {
    char plain[128];
    size_t length = 0, group = 0;
    bool grouped = false;
    if (strlen(text) >= sizeof plain)
        return false;
    if (*text == '-' || *text == '+')
        plain[length++] = *text++;
    bool leading_zero = *text == '0';
    for (;;) {
        for (group = 0; is_digit(*text); group++)
            plain[length++] = *text++;
        size_t sign = *text ? grouping_length(text, mark) : 0;
        if (sign == 0)
            break;
        // Indian grouping has groups of two.
        if (group < (grouped ? 2U : 1U) || group > 3 || leading_zero)
            return false;
        grouped = true;
        text += sign;
    }
    if (grouped && group != 3)
        return false;
    g_strlcpy(plain + length, text, sizeof plain - length);
    if (*text == mark)
        plain[length] = '.';
    const char *end = number_scan(plain, value);
    return end && *end == '\0';
}

char number_proven_mark(const char *text) {
    double ignored;
    bool with_point = number_parse(text, '.', &ignored), with_comma = number_parse(text, ',', &ignored);
    if (with_point == with_comma)
        return 0;
    return with_point ? '.' : ',';
}

bool number_parse_unmarked(const char *text, double *value) {
    if (!strchr(text, ','))
        return number_parse(text, '.', value);
    char mark = number_proven_mark(text);
    return mark && number_parse(text, mark, value);
}

bool number_parse_ungrouped(const char *text, double *value) {
    return number_parse(text, strchr(text, ',') ? ',' : '.', value);
}

bool number_parse_grouped(const char *text, double *value) {
    const char *end = number_scan_grouped(text, value);
    if (end && !*end)
        return true;
    char mark = number_proven_mark(text);
    if (!mark)
        mark = strchr(text, '.') ? ',' : '.';
    return number_parse(text, mark, value);
}

Digits number_exact(double value) {
    Digits digits = {""};
    if (!isfinite(value))
        return digits;
    g_ascii_formatd(digits.text, sizeof digits.text, "%.15g", value);
    if (g_ascii_strtod(digits.text, NULL) != value)
        g_ascii_formatd(digits.text, sizeof digits.text, "%.17g", value);
    return digits;
}
