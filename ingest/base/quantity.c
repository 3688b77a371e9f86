#include "ingest/base/quantity.h"

static bool binary_bytes;

void quantity_use_binary(bool binary) {
    binary_bytes = binary;
}

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static Prefix time_prefix(double size) {
    if (size >= 0.9995 || size == 0)
        return (Prefix){1, {"s"}};
    if (size >= 0.9995e-3)
        return (Prefix){1e-3, {"ms"}};
    return size >= 0.9995e-6 ? (Prefix){1e-6, {"µs"}} : (Prefix){1e-9, {"ns"}};
}

// A user's own unit, such as Mops, may hold a prefix already. What is divided by it can take one.
static bool takes_prefix(const char *unit) {
    if (g_str_equal(unit, "Hz") || g_str_equal(unit, "FLOP") || g_str_equal(unit, "FLOP/s"))
        return true;
    if (g_str_has_prefix(unit, "B/s per ") || g_str_has_prefix(unit, "B per "))
        return true;
    return unit[strspn(unit, "BJWs/·^0123456789")] == '\0';
}

Prefix quantity_prefix(double size, const char *unit) {
    static const char *const letters[] = {"", "k", "M", "G", "T", "P"};
    size = fabs(size);
    if (g_str_equal(unit, "%"))
        return (Prefix){0.01, {"%"}};
    if (g_str_equal(unit, "s"))
        return time_prefix(size);
    // A plain 2407 reads better as it is than as 2.41 k.
    if (g_str_equal(unit, "1") && size < 1e5)
        return (Prefix){1, {""}};
    if (!takes_prefix(unit))
        return (Prefix){1, phrase("%.40s", unit)};
    bool count = unit[0] == '1', binary = binary_bytes && unit[0] == 'B';
    double base = binary ? 1024 : 1000, divisor = 1;
    size_t step = 0;
    for (; size / divisor >= 999.5 && step + 1 < G_N_ELEMENTS(letters); step++)
        divisor *= base;
    const char *letter = binary && step == 1 ? "K" : letters[step];
    return (Prefix){divisor, phrase("%s%s%s", letter, binary && step ? "i" : "", unit + count)};
}

static int decimals_for(double scaled) {
    double size = fabs(scaled);
    if (size == 0 || size >= 99.95)
        return 0;
    return 2 - (int)floor(log10(size * 1.0005));
}

static Phrase digits(double scaled, int decimals) {
    if (decimals > 7 || fabs(scaled) >= 1e9)
        return phrase("%.2e", scaled);
    return phrase("%.*f", decimals, scaled + 0.0);
}

static Phrase with_unit(Phrase number, const Prefix *prefix) {
    const char *unit = prefix->unit.text;
    return phrase("%s%s%s", number.text, *unit && *unit != '%' && *unit != '/' ? " " : "", unit);
}

Phrase quantity_like(double value, double size, const char *unit) {
    if (!isfinite(value))
        return (Phrase){"–"};
    Prefix prefix = quantity_prefix(size, unit);
    double scaled = value / prefix.divisor;
    int decimals = decimals_for(scaled);
    if (*unit == '%')
        decimals = MIN(decimals, fabs(scaled) < 1 ? 2 : 1);
    else if (value != size)
        decimals = MIN(decimals, decimals_for(size / prefix.divisor) + 1);
    return with_unit(digits(scaled, decimals), &prefix);
}

Phrase quantity(double value, const char *unit) {
    return quantity_like(value, value, unit);
}

static Phrase range_in(Prefix prefix, double low, double high) {
    if (!isfinite(low) || !isfinite(high))
        return (Phrase){"–"};
    int decimals = decimals_for(fmax(fabs(low), fabs(high)) / prefix.divisor);
    for (int extra = 0; extra < 3 && high > low && (high - low) / prefix.divisor < 2 * pow(10, -decimals);
         extra++)
        decimals++;
    return with_unit(phrase("%s to %s", digits(low / prefix.divisor, decimals).text,
                            digits(high / prefix.divisor, decimals).text),
                     &prefix);
}

Phrase quantity_range(double low, double high, const char *unit) {
    return range_in(quantity_prefix(fmax(fabs(low), fabs(high)), unit), low, high);
}

Phrase quantity_span(Nanos from, Nanos to, Nanos end) {
    return range_in(time_prefix(to_seconds(end)), to_seconds(from), to_seconds(to));
}

Phrase quantity_with_error(double value, double error, double size, const char *unit) {
    double divisor = quantity_prefix(size, unit).divisor;
    int decimals = decimals_for(value / divisor);
    if (!isfinite(error))
        return digits(value / divisor, decimals);
    if (error > 0)
        decimals = MIN(MAX(decimals_for(error / divisor) - 1, decimals), decimals + 2);
    return phrase("%s ± %s", digits(value / divisor, decimals).text, digits(error / divisor, decimals).text);
}

Phrase quantity_time(Nanos time) {
    return quantity(to_seconds(time), "s");
}

Phrase quantity_change(double ratio) {
    if (!isfinite(ratio))
        return (Phrase){"–"};
    if (ratio >= 3 || ratio < 0.01)
        return phrase("×%s", digits(ratio, decimals_for(ratio)).text);
    double percent = fabs(ratio - 1) * 100;
    return phrase("%s%.*f%%", ratio < 1 ? "−" : "+", percent < 0.095 ? 3 : 1, percent);
}
