#include "plot/layout/ticks.h"

#include "ingest/model/wall_clock.h"

#define FEWEST_TICKS 3
#define MOST_TICKS 8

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

// With no more digits than it needs, since a logarithmic axis has no one step.
static Phrase plain_label(const Axis *axis, double value) {
    static const char *const letters[] = {"", "K", "M", "G", "T"};
    size_t letter = 0;
    for (; axis->sizes && value >= 1024 && fmod(value, 1024) == 0 && letter + 1 < G_N_ELEMENTS(letters);
         letter++)
        value /= 1024;
    return value != 0 && (fabs(value) < 1e-4 || fabs(value) >= 1e7)
               ? phrase("%.3g%s", value, letters[letter])
               : phrase("%s%s", number_label(value, value == 0 ? 0 : decimals_of(fabs(value))).text,
                        letters[letter]);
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
    double size = fmax(axis->reach, fmax(fabs(axis->low), fabs(axis->high))),
           span = fmax(axis->reach, axis->high - axis->low);
    // Over many decades, the top's prefix would leave the bottom with a row of zeros.
    if (axis->log && axis->reach == 0)
        size = fmin(size, 100 * axis->low);
    if (axis->zone) {
        Phrase stamp = stamp_iso((axis->origin + to_nanos(axis->low)) / SECOND * SECOND, axis->zone);
        if (axis->origin < DATED_FROM)
            return (Prefix){1, {""}};
        return (Prefix){1,
                        phrase("from %.10s, UTC%s", stamp.text, stamp.text + strlen("2026-03-02T09:00:00"))};
    }
    if (axis->is_time && span > 600)
        return span > 5 * 3600 ? (Prefix){3600, {"h"}} : (Prefix){60, {"min"}};
    if (axis->whole_numbers || axis->sizes)
        return (Prefix){1, {""}};
    Prefix prefix = quantity_prefix(size, axis->unit);
    if (g_str_equal(axis->unit, "1") && prefix.divisor > 1)
        prefix.unit = phrase(
            "×10%s", (const char *[]){"³", "⁶", "⁹", "¹²", "¹⁵"}[lround(log10(prefix.divisor)) / 3 - 1]);
    if (g_str_equal(axis->unit, "1/s") && prefix.divisor <= 1000)
        prefix.unit = phrase("%.0f/s", prefix.divisor);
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
        g_array_append_val(ticks, ((Tick){value * divisor,
                                          axis->zone    ? clock_label(axis, value, ticking->step)
                                          : axis->sizes ? plain_label(axis, value)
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
    for (int power = MAX(ilogb(span) - 3, 0); axis->binary && power <= ilogb(span); power++)
        points_add(steps, ldexp(1, power), -1);
    for (int seconds = 1; axis->is_time && seconds <= 43200; seconds += seconds < 60 ? 1 : 60)
        if (is_clock_step(seconds) && fmod(seconds, fmax(divisor, 1)) == 0)
            points_add(steps, seconds / divisor, 0);
    for (int days = 1; axis->zone && days < 2000; days *= 2)
        points_add(steps, days * 86400.0, 0);
    return steps;
}

static bool labels_fit(const Axis *axis, const GArray *ticks, Scene *scene, double length, bool horizontal) {
    double last_end = -INFINITY;
    for (size_t i = 0; i < ticks->len; i++) {
        const Tick *tick = &g_array_index(ticks, Tick, i);
        double half = (horizontal ? scene_text_width(scene, tick->label.text) + scene->font_size / 2
                                  : scene->line) /
                      2,
               middle = axis_place(axis, tick->value) * length;
        if (middle - half < last_end)
            return false;
        last_end = middle + half;
    }
    return ticks->len <= MOST_TICKS;
}

static bool is_within(const Axis *axis, double value) {
    return axis_place(axis, value) > -1e-9 && axis_place(axis, value) < 1 + 1e-9;
}

static bool take_wanted(Axis *axis, Scene *scene, double length) {
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(Tick));
    for (size_t i = 0; axis->wanted && i < axis->wanted->len; i++)
        if (is_within(axis, g_array_index(axis->wanted, Tick, i).value))
            g_array_append_vals(ticks, &g_array_index(axis->wanted, Tick, i), 1);
    if (ticks->len >= FEWEST_TICKS && labels_fit(axis, ticks, scene, length, true))
        axis->ticks = g_steal_pointer(&ticks);
    return axis->ticks != NULL;
}

// "10⁶" or "2×10⁻⁵".
static Phrase power_label(double value) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    int power = (int)floor(log10(value * (1 + 1e-9)));
    double digits = value / pow(10, power);
    Phrase label = digits < 1.001 ? (Phrase){"10"} : phrase("%.3g×10", digits);
    Phrase exponent = phrase("%d", power);
    for (const char *at = exponent.text; *at; at++)
        g_strlcat(label.text, *at == '-' ? "⁻" : raised[*at - '0'], sizeof label.text);
    return label;
}

// If one label needs an exponent, all get one.
static void unify_labels(GArray *ticks, double divisor) {
    bool needed = false;
    for (size_t i = 0; i < ticks->len; i++)
        needed |= strchr(g_array_index(ticks, Tick, i).label.text, 'e') != NULL;
    for (size_t i = 0; needed && i < ticks->len; i++)
        g_array_index(ticks, Tick, i).label = power_label(g_array_index(ticks, Tick, i).value / divisor);
}

// Each of `digits` times every `stride`-th power of `base`.
static GArray *powers_within(const Axis *axis, double divisor, double base, int stride, const char *digits) {
    GArray *ticks = g_array_new(false, false, sizeof(Tick));
    int last = (int)ceil(log(axis->high / divisor) / log(base));
    for (int power = (int)floor(log(axis->low / divisor) / log(base)); power <= last; power++) {
        for (const char *digit = digits; power % stride == 0 && *digit; digit++) {
            double value = (*digit - '0') * pow(base, power);
            if (is_within(axis, value * divisor) && (value >= 1 || !axis->whole_numbers))
                g_array_append_val(ticks, ((Tick){value * divisor, plain_label(axis, value)}));
        }
    }
    unify_labels(ticks, divisor);
    return ticks;
}

// The range grows to the next 1, 2 or 5 at each end.
static double round_outwards(double value, bool up) {
    static const double digits[] = {1, 2, 5, 10};
    double power = pow(10, floor(log10(value)));
    size_t next = 0;
    while (next + 1 < G_N_ELEMENTS(digits) && digits[next] * power < value * (1 - 1e-9))
        next++;
    return power * digits[up || next == 0 || digits[next] * power < value * (1 + 1e-9) ? next : next - 1];
}

// False where the range is too narrow for powers, and even steps serve better.
static bool take_powers(Axis *axis, Scene *scene, double divisor, double length, bool horizontal) {
    if (!axis->exact && axis->high > 2 * axis->low) {
        axis->low = round_outwards(axis->low / divisor, false) * divisor;
        axis->high = round_outwards(axis->high / divisor, true) * divisor;
    }
    for (int choice = axis->binary ? 2 : 0; choice < 400; choice++) {
        g_autoptr(GArray) ticks = powers_within(axis, divisor, axis->binary ? 2 : 10, MAX(choice - 1, 1),
                                                choice == 0   ? "125"
                                                : choice == 1 ? "13"
                                                              : "1");
        if (ticks->len < FEWEST_TICKS && choice == (axis->binary ? 2 : 0))
            return false;
        if (ticks->len > 1 && !labels_fit(axis, ticks, scene, length, horizontal))
            continue;
        axis->ticks = g_steal_pointer(&ticks);
        return true;
    }
    return false;
}

char **axis_name_lines(const Axis *axis, Scene *scene, size_t category) {
    return scene_wrap(scene, axis->categories->pdata[category], axis->name_width, axis->name_lines);
}

// Whether every name fits its place upright, broken only between words.
static bool names_fit_upright(const Axis *axis, Scene *scene) {
    FOR_EACH (char, name, axis->categories) {
        g_auto(GStrv) words = g_strsplit(name, " ", -1);
        g_auto(GStrv) lines = scene_wrap(scene, name, axis->name_width, axis->name_lines + 1);
        for (char **word = words; *word; word++)
            if (scene_text_width(scene, *word) > axis->name_width)
                return false;
        if ((int)g_strv_length(lines) > axis->name_lines)
            return false;
    }
    return true;
}

static bool fit_categories(Axis *axis, Scene *scene, double length) {
    static const double tilts[] = {30, 45, 60, 90};
    size_t stride = axis->may_thin ? (size_t)ceil(1.7 * scene->line * axis->categories->len / length) : 1;
    double room = length / axis->categories->len * (double)stride;
    axis->low = -0.5;
    axis->high = axis->categories->len - 0.5;
    axis->ticks = g_array_new(false, false, sizeof(Tick));
    for (size_t i = 0; i < axis->categories->len; i += stride)
        g_array_append_val(axis->ticks, ((Tick){(double)i, {""}}));
    axis->tilt = 0;
    axis->name_lines = 3;
    axis->name_width = room - scene->font_size / 3;
    if (axis->name_width >= scene->font_size && names_fit_upright(axis, scene))
        return true;
    axis->name_lines = 1;
    axis->name_width = 12 * scene->font_size;
    for (size_t i = 0; i < G_N_ELEMENTS(tilts); i++) {
        axis->tilt = tilts[i];
        if (room * sin(tilts[i] * G_PI / 180) >= scene->line)
            return true;
    }
    return false;
}

static double name_length(const Axis *axis, Scene *scene, size_t category) {
    g_auto(GStrv) lines = axis_name_lines(axis, scene, category);
    return *lines ? scene_text_width(scene, lines[0]) : 0;
}

double axis_label_height(const Axis *axis, Scene *scene) {
    double height = scene->line, turn = axis->tilt * G_PI / 180;
    for (size_t i = 0; axis->categories && i < axis->categories->len; i++) {
        g_auto(GStrv) lines = axis_name_lines(axis, scene, i);
        height = fmax(height, turn == 0 ? g_strv_length(lines) * scene->line
                                        : name_length(axis, scene, i) * sin(turn) + scene->line * cos(turn));
    }
    return height + (axis->groups ? 1.35 * scene->line : 0);
}

void axis_overhang(const Axis *axis, Scene *scene, double length, double *left, double *right) {
    double turn = axis->tilt * G_PI / 180;
    *left = *right = 0;
    for (size_t i = 0; i < axis->ticks->len && (!axis->categories || turn > 0); i++) {
        const Tick *tick = &g_array_index(axis->ticks, Tick, i);
        double half = axis->categories ? scene->line * sin(turn) / 2
                                       : scene_text_width(scene, tick->label.text) / 2,
               place = axis_place(axis, tick->value) * length;
        *left = fmax(
            *left, half + (axis->categories ? name_length(axis, scene, (size_t)tick->value) * cos(turn) : 0) -
                       place);
        *right = fmax(*right, half - (length - place));
    }
}

static void ensure_span(Axis *axis) {
    if (isnan(axis->low))
        axis->low = axis->high = axis->log;
    double size = fmax(fabs(axis->low), fabs(axis->high));
    if (axis->high - axis->low > fmax(1e-9 * size, 1e-15))
        return;
    axis->low -= axis->low == 0 ? 0 : 0.05 * size;
    axis->high += size > 1e-15 ? 0.05 * size : 1;
}

bool axis_choose_ticks(Axis *axis, Scene *scene, double length, bool horizontal) {
    axis_clear(axis);
    if (axis->categories)
        return fit_categories(axis, scene, length);
    ensure_span(axis);
    Prefix prefix = prefix_for(axis);
    axis->unit_text = prefix.unit;
    axis->divisor = prefix.divisor;
    if (take_wanted(axis, scene, length) ||
        (axis->log && take_powers(axis, scene, prefix.divisor, length, horizontal)))
        return true;
    // Even steps must not reach down to 0.
    axis->exact |= axis->log && axis->high > 1.5 * axis->low;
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
    axis->low = axis->log && !(best.low > 0) ? axis->low : best.low * prefix.divisor;
    axis->high = best.high * prefix.divisor;
    return true;
}
