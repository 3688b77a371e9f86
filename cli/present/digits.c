#include "cli/present/digits.h"

#include "cli/present/render/document.h"
#include "stats/math/spread.h"

#define MOST_DECIMALS 9

Prefix column_prefix(const double *sizes, size_t count, const char *unit) {
    double middle = median_of(sizes, count);
    Prefix prefix = quantity_prefix(isnan(middle) ? 1 : middle, unit);
    if (g_str_equal(unit, "1") && prefix.divisor > 1)
        prefix.unit = phrase("×1e%.0f", log10(prefix.divisor));
    if (*prefix.unit.text == '/')
        prefix.unit = phrase("1%.70s", prefix.unit.text);
    return prefix;
}

char *column_heading(const char *label, const Prefix *prefix) {
    return *prefix->unit.text ? g_strdup_printf("%s (%s)", label, prefix->unit.text) : g_strdup(label);
}

int fitting_decimals(double value, double error) {
    bool uncertain = error > 1e-7 * fabs(value);
    if (!uncertain && (value == 0 || (value == floor(value) && fabs(value) >= 10)))
        return 0;
    double decimals = uncertain ? 1 - floor(log10(error * 1.005)) : 2 - floor(log10(fabs(value) * 1.0005));
    return (int)fmin(fmax(decimals, -15), MOST_DECIMALS);
}

static Phrase rounded(double value, int decimals) {
    if (decimals >= MOST_DECIMALS && value != 0 && fabs(value) < 1e-6)
        return phrase("%s%.2e", value < 0 ? "−" : "", fabs(value));
    double step = pow(10, -decimals), shown = round(value / step) * step;
    return phrase("%s%.*f", shown < 0 ? "−" : "", MAX(decimals, 0), fabs(shown));
}

Phrase mean_with_interval(const Estimate *estimate, const Prefix *prefix, int most) {
    double mean = estimate->mean / prefix->divisor,
           error = (estimate->high - estimate->mean) / prefix->divisor;
    int decimals = fitting_decimals(mean, error);
    // Digits before the point are never given up where nothing says that they are noise.
    decimals = error > 0 && error < fabs(mean) ? decimals : MAX(decimals, 0);
    Phrase text =
        isnan(error) ? rounded(mean, decimals)
        : estimate_floor(estimate) > estimate->low
            ? phrase("%s [0, %s]", rounded(mean, decimals).text, rounded(mean + error, decimals).text)
            : phrase("%s ± %s", rounded(mean, decimals).text, rounded(error, decimals).text);
    for (int place = MAX(decimals, 0); place < most; place++)
        g_strlcat(text.text, place == 0 ? POINT_BLANK DIGIT_BLANK : DIGIT_BLANK, sizeof text.text);
    return text;
}

Phrase median_with_quartiles(const Estimate *estimate, const Prefix *prefix) {
    double median = estimate->median / prefix->divisor;
    double low = estimate->quartiles[0] / prefix->divisor, high = estimate->quartiles[1] / prefix->divisor;
    int decimals = MAX(fitting_decimals(median, (high - low) / 2), 0);
    if (estimate->n < 2)
        return rounded(median, decimals);
    return phrase("%s [%s, %s]", rounded(median, decimals).text, rounded(low, decimals).text,
                  rounded(high, decimals).text);
}

Phrase ratio_with_interval(const Contrast *contrast, bool significant) {
    int plain = MAX(fitting_decimals(contrast->ratio * (1 + 1e-12), NAN), 0);
    int decimals = isnan(contrast->low)
                       ? plain
                       : CLAMP(fitting_decimals(contrast->ratio, contrast->ratio - contrast->low),
                               MIN(plain, 2), plain + 1);
    Phrase ratio = rounded(contrast->ratio, decimals);
    return isnan(contrast->low)
               ? ratio
               : phrase("%s%s [%s, %s]", ratio.text, significant ? "*" : "",
                        rounded(contrast->low, decimals).text, rounded(contrast->high, decimals).text);
}
