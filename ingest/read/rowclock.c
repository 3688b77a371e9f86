#include "ingest/read/rowclock.h"

#include <gsl/gsl_statistics_double.h>

#define HOUR (3600 * SECOND)
#define MILLISECOND (SECOND / 1000)

static ClockRow *row_at(const RowClock *clock, size_t index) {
    return &g_array_index(clock->rows, ClockRow, index);
}

// The time from the row before to this one, by their stamps.
static Nanos stride(const RowClock *clock, size_t index) {
    return row_at(clock, index)->stamp - row_at(clock, index - 1)->stamp;
}

static Nanos resolution(const RowClock *clock) {
    return clock->has_fractions ? MILLISECOND : SECOND;
}

static Nanos even_scale(Stamp stamp) {
    return stamp.civil - stamp.utc_offset * SECOND;
}

void row_clock_begin(RowClock *clock, Import *import) {
    row_clock_clear(clock);
    *clock = (RowClock){.import = import, .rows = g_array_new(false, false, sizeof(ClockRow))};
}

void row_clock_clear(RowClock *clock) {
    if (clock->rows)
        g_array_unref(g_steal_pointer(&clock->rows));
}

bool row_clock_parse(RowClock *clock, const char *date, const char *time, Stamp *stamp) {
    const char *end = stamp_scan_time(time, stamp);
    if (!end || *end || !g_ascii_isalnum(*date) || strlen(date) >= sizeof clock->date)
        return false;
    if (!g_str_equal(date, clock->date)) {
        Nanos midnight = 0;
        end = clock->date_unknown ? NULL : stamp_scan_date(date, DATE_ORDER_UNKNOWN, &midnight);
        bool readable = end && *end == '\0';
        if (!readable && strspn(date, "0123456789/-.") < strlen(date))
            return false;
        if (!readable && clock->rows->len == 0)
            clock->date_unknown = true;
        if (!readable && clock->rows->len > 0 &&
            stamp->civil + clock->midnight >= row_at(clock, clock->rows->len - 1)->stamp - clock->correction)
            return false;
        clock->midnight = readable ? midnight : clock->midnight + DAY;
        g_strlcpy(clock->date, date, sizeof clock->date);
    }
    stamp->civil += clock->midnight;
    return true;
}

bool row_clock_parse_undated(RowClock *clock, const char *time, Stamp *stamp) {
    const char *end = stamp_scan_time(time, stamp);
    if (!end || *end || (clock->rows->len && !clock->date_unknown))
        return false;
    clock->date_unknown = true;
    if (clock->rows->len &&
        row_at(clock, clock->rows->len - 1)->stamp - clock->correction - clock->midnight - stamp->civil >
            DAY / 2)
        clock->midnight += DAY;
    stamp->civil += clock->midnight;
    return true;
}

// A stride that is one hour off the last is a change of daylight saving.
static void follow_daylight_saving(RowClock *clock, Stamp stamp, Nanos *step) {
    size_t count = clock->rows->len;
    Nanos usual = count > 1 ? stride(clock, count - 1) : 0, jump = *step > usual ? HOUR : -HOUR;
    if (stamp.zoned || usual > HOUR / 3 || llabs(*step - usual - jump) > MAX(5 * SECOND, usual / 2))
        return;
    clock->correction -= jump;
    *step -= jump;
    GTimeZone *zone = clock->import->options->zone;
    Nanos utc = stamp_to_utc(stamp, zone, NULL);
    if (zone_offset_at(zone, utc - 3 * HOUR) == zone_offset_at(zone, utc + 3 * HOUR))
        import_warn_here(clock->import, WARN_CLOCK_CHANGE,
                         "the time stamps jump by an hour, which is taken as a change of daylight saving "
                         "time; name the log's "
                         "zone with --tz");
}

ClockStep row_clock_add(RowClock *clock, Stamp stamp, double ticks) {
    size_t count = clock->rows->len;
    if (count == 0) {
        clock->first = stamp;
    } else {
        Nanos step = even_scale(stamp) + clock->correction - row_at(clock, count - 1)->stamp;
        follow_daylight_saving(clock, stamp, &step);
        Nanos since_first = even_scale(stamp) + clock->correction - row_at(clock, 0)->stamp;
        // Old PCM can stamp a row one second early.
        bool slip = step > -SECOND && stamp.civil % SECOND < 10 * MILLISECOND;
        if ((step < -100 * MILLISECOND && !slip) || to_seconds(since_first) > MAX_RUN_SECONDS) {
            import_warn_here(
                clock->import, WARN_TIME_RESTART,
                "the stamps go back or leap ahead with no new heading, so a new run begins here");
            return CLOCK_RESTARTED;
        }
        if (step == 0 && stamp.civil % SECOND >= 10 * MILLISECOND &&
            (count == 1 || stride(clock, count - 1) > 50 * MILLISECOND)) {
            import_drop_row(clock->import, "it repeats the stamp of the row before");
            return CLOCK_REPEATED;
        }
    }
    clock->has_fractions |= stamp.has_fraction;
    g_array_append_val(clock->rows,
                       ((ClockRow){even_scale(stamp) + clock->correction, ticks, clock->import->lost, 0}));
    clock->import->track->stored += 8;
    clock->import->lost = false;
    return CLOCK_NEXT;
}

// The median over stretches of rows, so that neither jitter nor a pause moves it. Ticks a second, or with
// `per_row` rows a second.
static double typical_rate(const RowClock *clock, bool per_row) {
    size_t count = clock->rows->len, found = 0, begin = 0;
    g_autofree double *rates = g_new(double, count);
    double ticks = 0;
    for (size_t i = 1; i < count; i++) {
        ticks += per_row ? 1 : row_at(clock, i)->ticks;
        Nanos span = row_at(clock, i)->stamp - row_at(clock, begin)->stamp;
        if (span < 20 * resolution(clock) && (found || i + 1 < count))
            continue;
        if (span > 0)
            rates[found++] = ticks / to_seconds(span);
        ticks = 0;
        begin = i;
    }
    return found ? gsl_stats_median(rates, 1, found) : NAN;
}

static Nanos expected_length(const RowClock *clock, size_t index, double rate, bool per_row) {
    return to_nanos(fmin((per_row ? 1 : row_at(clock, index)->ticks) / rate, MAX_RUN_SECONDS));
}

// PCM up to 202107 reads seconds and milliseconds apart, so a stamp just past a whole second can be 1 s
// early.
static void repair_slips(RowClock *clock, double rate, bool per_row) {
    size_t count = clock->rows->len;
    for (size_t i = 0; clock->has_fractions && count > 2 && i < count; i++) {
        if (row_at(clock, i)->stamp % SECOND >= 10 * MILLISECOND)
            continue;
        Nanos early = i ? expected_length(clock, i, rate, per_row) - stride(clock, i)
                        : stride(clock, 1) - expected_length(clock, 1, rate, per_row);
        if (llabs(early - SECOND) < SECOND / 10 && (i || !per_row))
            row_at(clock, i)->stamp += SECOND;
    }
}

// How long the log is silent before this row.
static Nanos silence_before(const RowClock *clock, size_t index, double rate) {
    Nanos length = expected_length(clock, index, rate, false), excess = stride(clock, index) - length;
    if (row_at(clock, index)->after_loss)
        return excess > length / 4 ? excess : 0;
    // A stamp that was only printed late is made up for by the next.
    Nanos next = index + 1 < clock->rows->len
                     ? stride(clock, index + 1) - expected_length(clock, index + 1, rate, false)
                     : 0;
    return excess + MIN(next, 0) > MAX(length / 2, MAX(40 * MILLISECOND, 2 * resolution(clock))) ? excess : 0;
}

double row_clock_calibrate(RowClock *clock, bool *sure) {
    double rough = typical_rate(clock, false), ticks = 0;
    Nanos span = 0;
    *sure = false;
    if (!(rough > 0))
        return NAN;
    repair_slips(clock, rough, false);
    for (size_t i = 1; i < clock->rows->len; i++) {
        if (silence_before(clock, i, rough))
            continue;
        ticks += row_at(clock, i)->ticks;
        span += stride(clock, i);
    }
    *sure = span >= 200 * resolution(clock);
    return span > 0 ? ticks / to_seconds(span) : NAN;
}

static void times_from_ticks(RowClock *clock, double rate, Nanos *starts, Nanos *ends) {
    Nanos silent = 0;
    double ticks = 0;
    for (size_t i = 0; i < clock->rows->len; i++) {
        silent += i ? silence_before(clock, i, rate) : 0;
        starts[i] = silent + to_nanos(fmin(ticks / rate, MAX_RUN_SECONDS));
        ticks += row_at(clock, i)->ticks;
        ends[i] = silent + to_nanos(fmin(ticks / rate, MAX_RUN_SECONDS));
    }
}

// Whole-second stamps cannot time rows that come faster, or at 1.5 s.
static void spread_evenly(RowClock *clock) {
    size_t last = clock->rows->len - 1;
    Nanos mean = (row_at(clock, last)->stamp - row_at(clock, 0)->stamp) / (Nanos)last;
    for (size_t i = 1; i <= last; i++)
        if (llabs(stride(clock, i) - mean) > SECOND && mean >= SECOND)
            return;
    if (mean < SECOND && clock->import->options->interval)
        mean = clock->import->options->interval;
    else if (mean == 0)
        mean = import_assume_interval(clock->import);
    else if (mean < SECOND)
        import_warn(clock->import, WARN_ASSUMED_INTERVAL,
                    "the stamps are whole seconds and the rows come faster, so they are spread evenly, %s "
                    "apart; state it with --interval",
                    quantity_time(mean).text);
    for (size_t i = 1; i <= last; i++)
        row_at(clock, i)->stamp =
            row_at(clock, 0)->stamp + to_nanos(fmin((double)i * to_seconds(mean), MAX_RUN_SECONDS));
}

static void times_from_stamps(RowClock *clock, Nanos *starts, Nanos *ends) {
    size_t count = clock->rows->len;
    if (count > 1 && !clock->has_fractions && !clock->has_origin)
        spread_evenly(clock);
    double rate = typical_rate(clock, true);
    if (rate > 0)
        repair_slips(clock, rate, true);
    Nanos first = clock->has_origin ? row_at(clock, 0)->stamp - even_scale(clock->origin)
                                    : clock->import->options->interval;
    if (first <= 0 || to_seconds(first) > MAX_RUN_SECONDS)
        first = rate > 0 ? to_nanos(1 / rate) : import_assume_interval(clock->import);
    Nanos usual = rate > 0 ? to_nanos(1 / rate) : first;
    for (size_t i = 0; i < count; i++) {
        ends[i] = row_at(clock, i)->stamp - row_at(clock, 0)->stamp + first;
        starts[i] = i == 0                                                             ? 0
                    : row_at(clock, i)->after_loss && 2 * stride(clock, i) > 3 * usual ? ends[i] - usual
                                                                                       : ends[i - 1];
    }
    if (!clock->import->track->timing)
        clock->import->track->timing = g_strdup(
            clock->has_origin ? "Each sample lasts from the previous time stamp to its own."
                              : "Each sample lasts from the previous time stamp to its own; the first "
                                "is taken to be as long as the others.");
}

void row_clock_finish(RowClock *clock, double tick_rate) {
    size_t count = clock->rows->len;
    if (count == 0)
        return;
    g_autofree Nanos *starts = g_new(Nanos, count);
    g_autofree Nanos *ends = g_new(Nanos, count);
    if (tick_rate > 0)
        times_from_ticks(clock, tick_rate, starts, ends);
    else
        times_from_stamps(clock, starts, ends);
    track_set_times(clock->import->track, starts, ends, count);
    for (size_t i = 0; i < count; i++)
        row_at(clock, i)->start = starts[i];
    if (clock->date_unknown && !*clock->date)
        return;
    if (clock->date_unknown) {
        import_warn(clock->import, WARN_UNKNOWN_DATE,
                    "a date such as '%s' can be read in more than one way, so the start is unknown; give it "
                    "with --start",
                    clock->date);
        return;
    }
    import_set_start(clock->import, clock->first);
    Nanos start = clock->import->run->start + (row_at(clock, 0)->stamp - even_scale(clock->first)) - ends[0];
    // The stamps are no finer than this.
    clock->import->run->start =
        clock->has_origin ? start : (start + MILLISECOND / 2) / MILLISECOND * MILLISECOND;
    clock->import->track->start_slack = clock->has_fractions || clock->has_origin ? 0 : SECOND;
}
