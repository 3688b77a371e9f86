#include "plot/layout/axis.h"

#define FEWEST_TICKS 3
#define MOST_TICKS 8

void axis_clear(Axis *axis) {
    if (axis->ticks)
        g_array_unref(axis->ticks);
    if (axis->wanted)
        g_array_unref(axis->wanted);
}

void axis_include(Axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

double axis_place(const Axis *axis, double value) {
    return fmin(fmax((value - axis->low) / (axis->high - axis->low), -2), 3);
}

char *axis_title(const Axis *axis) {
    return *axis->unit_text.text ? g_strdup_printf("%s (%s)", axis->quantity, axis->unit_text.text)
                                 : g_strdup(axis->quantity);
}

static double widest_of(const GArray *ticks, Scene *scene) {
    double widest = 0;
    for (size_t i = 0; i < ticks->len; i++)
        widest = fmax(widest, scene_text_width(scene, g_array_index(ticks, Tick, i).label.text));
    return widest;
}

double axis_widest_label(const Axis *axis, Scene *scene) {
    return widest_of(axis->ticks, scene);
}

static int decimals_of(double step) {
    int decimals = 0;
    while (decimals < 20 &&
           fabs(step * pow(10, decimals) - round(step * pow(10, decimals))) > 1e-6 * step * pow(10, decimals))
        decimals++;
    return decimals;
}

static Phrase number_label(double value, int decimals) {
    Phrase digits =
        phrase(fabs(value) < 1e9 ? "%.*f" : "%.*e", fabs(value) < 1e9 ? decimals : 2, fabs(value));
    return value < 0 && strpbrk(digits.text, "123456789") ? phrase("−%s", digits.text) : digits;
}

static Phrase clock_label(const Axis *axis, double seconds, double step) {
    Nanos time = axis->origin + to_nanos(seconds), unit = MAX(to_nanos(pow(10, -decimals_of(step))), 1);
    time = (time + unit / 2) / unit * unit;
    if (step >= 86400)
        return phrase("%.5s", stamp_iso(time, axis->zone).text + strlen("2026-"));
    Phrase label = stamp_time_of_day(time, axis->zone, MIN(decimals_of(step), 9));
    return step >= 60 ? phrase("%.5s", label.text) : label;
}

static Prefix prefix_for(const Axis *axis) {
    double size = fmax(fabs(axis->low), fabs(axis->high));
    if (axis->zone) {
        Phrase stamp = stamp_iso((axis->origin + to_nanos(axis->low)) / SECOND * SECOND, axis->zone);
        return (Prefix){1,
                        phrase("from %.10s, UTC%s", stamp.text, stamp.text + strlen("2026-03-02T09:00:00"))};
    }
    if (axis->is_time && axis->high - axis->low > 600)
        return axis->high - axis->low > 5 * 3600 ? (Prefix){3600, {"h"}} : (Prefix){60, {"min"}};
    if (axis->whole_numbers)
        return (Prefix){1, {""}};
    Prefix prefix = quantity_prefix(size, axis->unit);
    if (g_str_equal(axis->unit, "1") && prefix.divisor > 1)
        prefix.unit = phrase("×10^%.0f", log10(prefix.divisor));
    if (g_str_equal(prefix.unit.text, "/s"))
        prefix.unit = (Phrase){"1/s"};
    return prefix;
}

// One way to tick the axis. `step` is in the prefixed unit.
typedef struct {
    double step, low, high;
    double first, count; // the ticks are (first + i) × step − shift
    double shift;
} Ticking;

static Ticking tick_by(const Axis *axis, double divisor, double step) {
    Ticking ticking = {.step = step, .low = axis->low / divisor, .high = axis->high / divisor};
    if (axis->zone)
        ticking.shift = to_seconds((axis->origin + zone_offset_at(axis->zone, axis->origin) * SECOND) % DAY);
    double from = (ticking.low + ticking.shift) / step, to = (ticking.high + ticking.shift) / step;
    ticking.first = axis->exact ? ceil(from - 1e-9) : floor(from + 1e-9);
    ticking.count = (axis->exact ? floor(to + 1e-9) : ceil(to - 1e-9)) - ticking.first + 1;
    if (!axis->exact) {
        ticking.low = ticking.first * step;
        ticking.high = (ticking.first + ticking.count - 1) * step;
    }
    return ticking;
}

static GArray *make_ticks(const Axis *axis, const Ticking *ticking, double divisor) {
    GArray *ticks = g_array_new(false, false, sizeof(Tick));
    for (int i = 0; i < ticking->count; i++) {
        double value = (ticking->first + i) * ticking->step - ticking->shift;
        g_array_append_val(
            ticks, ((Tick){value * divisor, axis->zone ? clock_label(axis, value, ticking->step)
                                                       : number_label(value, decimals_of(ticking->step))}));
    }
    return ticks;
}

// Lower is better: a plain step, little empty axis, and labels with room to breathe.
static double cost_of(const Axis *axis, const Ticking *ticking, double divisor, double plainness, double room,
                      double needed) {
    double empty = 1 - (axis->high - axis->low) / divisor / (ticking->high - ticking->low);
    double crowding = room < needed ? 100 * needed / room : 0.25 * fabs(log(room / (2.3 * needed)));
    return plainness + 2 * empty + crowding + (ticking->count < FEWEST_TICKS ? 20 : 0);
}

static bool is_clock_step(double seconds) {
    static const double steps[] = {1,   2,   5,   10,   15,   20,   30,    60,    120,
                                   300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (fabs(seconds / steps[i] - 1) < 1e-9)
            return true;
    return false;
}

static GArray *candidate_steps(const Axis *axis, double divisor) {
    // x is the step and y how far from plain it is.
    static const Point digits[] = {{1, 0}, {5, 0.03}, {2, 0.05}, {2.5, 0.25}, {4, 0.3}, {3, 0.35}};
    GArray *steps = points_new();
    double span = (axis->high - axis->low) / divisor;
    for (int power = (int)floor(log10(span)) - 1; power <= (int)floor(log10(span)) + 1; power++) {
        for (size_t i = 0; i < G_N_ELEMENTS(digits); i++) {
            double step = digits[i].x * pow(10, power), seconds = step * divisor;
            // Times of day with fractions are wide, so they may need the less plain steps too.
            bool on_clock = !axis->is_time || (seconds < 1 && (i < 3 || axis->zone)) ||
                            (seconds >= 86400 && !axis->zone && i < 3) ||
                            (!axis->zone && divisor == 1 && seconds >= 50 && i < 3);
            if (on_clock && (!axis->whole_numbers || step == floor(step)))
                points_add(steps, step, digits[i].y);
        }
    }
    for (int seconds = 1; axis->is_time && seconds <= 43200; seconds += seconds < 60 ? 1 : 60)
        if (is_clock_step(seconds) && fmod(seconds, fmax(divisor, 1)) == 0)
            points_add(steps, seconds / divisor, 0);
    for (int days = 1; axis->zone && days < 2000; days *= 2)
        points_add(steps, days * 86400.0, 0);
    return steps;
}

static bool take_wanted(Axis *axis, Scene *scene, double length) {
    if (!axis->wanted || axis->wanted->len < FEWEST_TICKS || axis->wanted->len > MOST_TICKS)
        return false;
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(Tick));
    double last_end = -INFINITY;
    for (size_t i = 0; i < axis->wanted->len; i++) {
        Tick tick = {g_array_index(axis->wanted, double, i), {""}};
        tick.label = number_label(tick.value, 0);
        double half = scene_text_width(scene, tick.label.text) / 2,
               middle = axis_place(axis, tick.value) * length;
        if (middle - half < last_end + scene->font_size / 3 || tick.value != floor(tick.value))
            return false;
        last_end = middle + half;
        g_array_append_val(ticks, tick);
    }
    axis->ticks = g_steal_pointer(&ticks);
    return true;
}

static void ensure_span(Axis *axis) {
    if (isnan(axis->low))
        axis->low = axis->high = 0;
    double size = fmax(fabs(axis->low), fabs(axis->high));
    if (axis->high - axis->low > fmax(1e-9 * size, 1e-15))
        return;
    axis->low -= axis->low == 0 ? 0 : 0.05 * size;
    axis->high += size > 1e-15 ? 0.05 * size : 1;
}

void axis_choose_ticks(Axis *axis, Scene *scene, double length, bool horizontal) {
    if (axis->ticks)
        g_array_unref(g_steal_pointer(&axis->ticks));
    ensure_span(axis);
    Prefix prefix = prefix_for(axis);
    axis->unit_text = prefix.unit;
    if (take_wanted(axis, scene, length))
        return;
    g_autoptr(GArray) steps = candidate_steps(axis, prefix.divisor);
    Ticking best = tick_by(axis, prefix.divisor, (axis->high - axis->low) / prefix.divisor);
    double least = INFINITY;
    for (size_t i = 0; i < steps->len; i++) {
        Point step = g_array_index(steps, Point, i);
        Ticking ticking = tick_by(axis, prefix.divisor, step.x);
        if (ticking.count < 1 || ticking.count > MOST_TICKS)
            continue;
        g_autoptr(GArray) ticks = make_ticks(axis, &ticking, prefix.divisor);
        double needed = horizontal
                            ? scene_text_width(scene, g_array_index(ticks, Tick, ticks->len - 1).label.text) +
                                  scene->font_size
                            : scene->line;
        double cost = cost_of(axis, &ticking, prefix.divisor, step.y,
                              length * step.x / (ticking.high - ticking.low), needed);
        if (cost < least)
            best = ticking;
        least = fmin(least, cost);
    }
    axis->ticks = make_ticks(axis, &best, prefix.divisor);
    axis->low = best.low * prefix.divisor;
    axis->high = best.high * prefix.divisor;
}
