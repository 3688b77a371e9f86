#include "plot/layout/axis.h"

#include "ingest/base/number.h"
#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/model/levels.h"

Axis axis_empty(const char *quantity, const char *unit) {
    return (Axis){.quantity = quantity, .unit = unit, .low = NAN, .high = NAN, .least = NAN, .most = NAN};
}

Axis axis_from_zero(const char *quantity, const char *unit, bool log) {
    Axis axis = axis_empty(quantity, unit);
    axis.log = log;
    axis_widen(&axis, 0);
    return axis;
}

void axis_clear(Axis *axis) {
    g_clear_pointer(&axis->ticks, g_array_unref);
}

void axis_widen(Axis *axis, double value) {
    if (axis->log && !(value > 0))
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void axis_include(Axis *axis, double value) {
    if (axis->log && !(value > 0))
        return;
    axis_widen(axis, value);
    axis->least = fmin(axis->least, value);
    axis->most = fmax(axis->most, value);
}

double axis_place(const Axis *axis, double value) {
    double place = axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                             : (value - axis->low) / (axis->high - axis->low);
    return fmin(fmax(place, -2), 3);
}

double axis_value_at(const Axis *axis, double place) {
    return axis->log ? axis->low * pow(axis->high / axis->low, place)
                     : axis->low + place * (axis->high - axis->low);
}

void axis_pad(Axis *axis, double share) {
    double low = axis_value_at(axis, -share), high = axis_value_at(axis, 1 + share);
    axis_widen(axis, axis->low >= 0 ? fmax(low, 0) : low);
    axis_widen(axis, high);
}

Phrase axis_value_text(const Axis *axis, double value) {
    double size = fabs(value / axis->divisor);
    int decimals = size == 0 ? 0 : (int)CLAMP(2 - floor(log10(size * 1.0005)), 0, 3);
    return phrase("%s%.*f", value < 0 ? "−" : "", decimals, size);
}

char *axis_title(const Axis *axis) {
    if (axis->unit_only)
        return g_strdup(axis->unit_text.text);
    return *axis->unit_text.text ? g_strdup_printf("%s (%s)", axis->quantity, axis->unit_text.text)
                                 : g_strdup(axis->quantity);
}

bool axis_read_number(const Axis *axis, const char *number, const char *unit, double *value) {
    g_autofree char *both = g_strconcat(number, unit, NULL);
    if (axis->whole_numbers || axis->sizes)
        return level_number(both, value);
    if (!number_parse(number, '.', value) || fabs(*value) > 1e18)
        return false;
    Unit given = unit_parse(unit), own = unit_parse(axis->unit);
    bool bare = given.known && given.kind != KIND_RATIO && dimension_equal(given.dimension, (Dimension){0});
    // A bare number is in the axis's unit, such as GB/s. The power of ten of a count is no unit.
    double reach = fmax(axis->reach, fmax(fabs(axis->low), fabs(axis->high)));
    if (!*unit)
        *value *= *axis->unit == '1' ? 1 : quantity_prefix(reach, axis->unit).divisor;
    else if (given.known)
        *value *= given.scale / (given.dimension.flops ? own.scale : 1); // a value keeps its own GFLOP/s
    return bare || g_str_equal(unit, axis->unit) ||
           (given.known && given.kind == own.kind && dimension_equal(given.dimension, own.dimension));
}

char *split_number(const char *text, const char **unit) {
    double ignored = 0;
    const char *end = number_scan(text = text_skip_blanks(text), &ignored);
    *unit = text_skip_blanks(end ? end : text);
    return g_strndup(text, end ? (size_t)(end - text) : 0);
}

bool axis_read_value(const Axis *axis, const char *text, double *value) {
    text = text_skip_blanks(text);
    for (size_t i = 0; axis->categories && i < axis->categories->len; i++) {
        *value = (double)i;
        if (text_equal(axis->categories->pdata[i], text))
            return true;
    }
    if (axis->categories)
        return false;
    Nanos utc = 0, middle = axis->origin + to_nanos((axis->low + axis->high) / 2);
    if (axis->is_time && axis->clock && strchr(text, ':') &&
        stamp_parse_near(text, middle, axis->clock, &utc)) {
        *value = to_seconds(utc - axis->origin);
        return true;
    }
    const char *unit = NULL;
    g_autofree char *number = split_number(text, &unit);
    return axis_read_number(axis, number, unit, value);
}
