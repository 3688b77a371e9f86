#include "ingest/read/stamps.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

// Chinese, Japanese and Korean put a word after each of three numbers. Spells them with `separator` instead.
static const char *respell_words(const char *text, char separator, char *out, size_t size) {
    int parts[3] = {0};
    for (int i = 0; i < 3; i++) {
        if (!(text = text_index(text, "", &parts[i])) || !(*text & 0x80))
            return NULL;
        while (*text & 0x80)
            text++;
    }
    g_snprintf(out, size, "%d%c%d%c%d", parts[0], separator, parts[1], separator, parts[2]);
    return text;
}

static const char *scan_date(const char *text, DateOrder order, Nanos *midnight) {
    char plain[40];
    const char *end = respell_words(text, '-', plain, sizeof plain);
    if (!end)
        return stamp_scan_date(text, order, midnight);
    return stamp_scan_date(plain, order, midnight) ? end : NULL;
}

static bool has_doubtful_year(const Stamps *stamps, const char *text) {
    return stamps->year_may_lead && strspn(text, "0123456789/") == 8 && text[2] == '/' && text[5] == '/' &&
           scan_date(text, DATE_YEAR_FIRST, &(Nanos){0});
}

// A second date tells day from month: the log goes on with the next day, and not with the next month.
static void settle_order(Stamps *stamps, const char *text) {
    Nanos nearest = INT64_MAX, first = 0;
    DateOrder last = has_doubtful_year(stamps, text) ? DATE_YEAR_FIRST : DATE_MONTH_FIRST;
    for (DateOrder order = DATE_DAY_FIRST; order <= last; order++) {
        Nanos earlier = 0, later = 0;
        if (!scan_date(stamps->ambiguous, order, &earlier) || !scan_date(text, order, &later) ||
            llabs(later - earlier) >= nearest)
            continue;
        nearest = llabs(later - earlier);
        first = earlier;
        stamps->order = order;
    }
    if (nearest == 0 || nearest == INT64_MAX) {
        stamps->order = DATE_ORDER_UNKNOWN;
        return;
    }
    GTimeZone *zone = stamps->import->options->zone;
    for (size_t i = 0; i < stamps->times->len; i++) {
        Nanos *time = &g_array_index(stamps->times, Nanos, i);
        Nanos moved = first - UNDATED_MIDNIGHT;
        *time = stamps->zoned
                    ? *time + moved
                    : stamp_to_utc((Stamp){*time + zone_offset_at(zone, *time) * SECOND + moved}, zone, NULL);
    }
    *stamps->ambiguous = '\0';
}

const char *stamps_take_date(Stamps *stamps, const char *text) {
    size_t known = strlen(stamps->date);
    if (known && strncmp(text, stamps->date, known) == 0 && !g_ascii_isdigit(text[known]))
        return text + known;
    if (*stamps->ambiguous)
        settle_order(stamps, text);
    Nanos midnight = 0;
    const char *end = scan_date(text, stamps->order, &midnight);
    bool could_swap = !end && (end = scan_date(text, DATE_MONTH_FIRST, &midnight));
    could_swap |= stamps->order == DATE_ORDER_UNKNOWN && has_doubtful_year(stamps, text);
    // Only a web server's 17/Mar/2026:14:00:00 has a colon there. Elsewhere the last number is an hour.
    bool ends_in_hour = end && *end == ':' && !g_ascii_isdigit(end[-3]);
    if (!end || ends_in_hour || end - text >= (ptrdiff_t)sizeof stamps->date)
        return NULL;
    if (could_swap && *stamps->date && !*stamps->ambiguous) {
        // An earlier date had only one reading, and this one lies near it.
        Nanos other = 0;
        if (scan_date(text, DATE_DAY_FIRST, &other) &&
            llabs(other - stamps->midnight) < llabs(midnight - stamps->midnight))
            midnight = other;
        could_swap = false;
    }
    g_strlcpy(stamps->date, text, (size_t)(end - text) + 1);
    if (could_swap)
        g_strlcpy(stamps->ambiguous, stamps->date, sizeof stamps->ambiguous);
    stamps->midnight = could_swap ? UNDATED_MIDNIGHT : midnight;
    return end;
}

static bool two_digits(const char *text, int most, Nanos *number) {
    if (!g_ascii_isdigit(text[0]) || !g_ascii_isdigit(text[1]))
        return false;
    int value = (text[0] - '0') * 10 + text[1] - '0';
    *number = *number * 60 + value;
    return value <= most;
}

static const char *scan_time(const char *text, Stamp *stamp) {
    Nanos seconds = 0;
    // Most cells are just this, and a long table has millions.
    if (two_digits(text, 23, &seconds) && text[2] == ':' && two_digits(text + 3, 59, &seconds) &&
        text[5] == ':' && two_digits(text + 6, 59, &seconds) && !text[8]) {
        *stamp = (Stamp){seconds * SECOND};
        return text + 8;
    }
    char plain[40];
    const char *end = respell_words(text, ':', plain, sizeof plain);
    if (!end)
        return stamp_scan_time(text, stamp);
    return stamp_scan_time(plain, stamp) ? end : NULL;
}

static Nanos to_utc(Stamps *stamps, const StampCursor *cursor, Stamp stamp) {
    Nanos block = stamp.civil / (15 * MINUTE) + 1;
    GTimeZone *zone = stamps->import->options->zone;
    if (!stamp.zoned && block != stamps->block) {
        stamps->block = block;
        stamps->block_offset = stamp.civil - stamp_to_utc(stamp, zone, NULL);
    }
    Nanos utc = stamp.civil - (stamp.zoned ? stamp.utc_offset * SECOND : stamps->block_offset);
    Nanos fall = cursor->started && !stamp.zoned ? cursor->last - utc : 0;
    if (fall < 20 * MINUTE || fall > HOUR)
        return utc;
    bool repeats = false;
    stamp_to_utc(stamp, zone, &repeats);
    if (!repeats && stamps->in_order)
        import_warn(
            stamps->import, WARN_CLOCK_CHANGE,
            "the time stamps fall back by an hour, which is taken as the end of summer time; name the "
            "log's zone with --tz");
    return repeats || stamps->in_order ? utc + HOUR : utc;
}

// The date of syslog, dstat and glog has no year, so only its time of day is used.
static const char *skip_date_without_year(const char *text) {
    if (*text && strchr("IWEF", *text) && strspn(text + 1, G_CSET_DIGITS) == 4 && text[5] == ' ')
        return text + 5;
    size_t length = g_ascii_isalpha(*text) ? 3 : 2;
    if (strnlen(text, 12) < 12 || !strchr(" -", text[length]) || (length == 2 && text[length] == ' '))
        return text;
    int day = 0;
    const char *end = text_index(text + length + 1, "", &day);
    return end && *end == ' ' && day >= 1 && day <= 31 ? end : text;
}

static const char *note_stamp(Stamps *stamps, StampCursor *cursor, Stamp stamp, Nanos time, const char *end) {
    if (!stamps->has_read) {
        stamps->zoned = stamp.zoned;
        stamps->utc_offset = stamp.utc_offset;
    }
    stamps->has_read = cursor->started = true;
    cursor->last = time;
    return end;
}

const char *stamps_scan(Stamps *stamps, StampCursor *cursor, const char *text, Nanos *time) {
    Stamp stamp;
    const char *after_year =
        g_ascii_isalpha(*text) && !stamps->elapsed ? stamp_scan_ctime(text, &stamp) : NULL;
    if (after_year) {
        *time = to_utc(stamps, cursor, stamp);
        return note_stamp(stamps, cursor, stamp, *time, after_year);
    }
    bool is_time = g_ascii_isdigit(*text) && text[1] && (text[1] == ':' || text[2] == ':');
    const char *dated = is_time ? NULL : stamps_take_date(stamps, text);
    if (dated)
        text = dated + (*dated && strchr(" Tt_:", *dated));
    const char *end = scan_time(dated || is_time ? text : skip_date_without_year(text), &stamp);
    if (!end && dated && !*dated)
        stamp = (Stamp){0};
    else if (!end)
        return NULL;
    if (stamps->elapsed)
        return NULL;
    stamp.zoned |= stamps->in_utc;
    stamp.civil += (*stamps->date ? stamps->midnight : UNDATED_MIDNIGHT) + (dated ? 0 : cursor->days);
    *time = to_utc(stamps, cursor, stamp);
    if (!dated && cursor->started && *time < cursor->last - HOUR) {
        cursor->days += DAY;
        stamp.civil += DAY;
        *time = to_utc(stamps, cursor, stamp);
    }
    return note_stamp(stamps, cursor, stamp, *time, end ? end : dated);
}

bool stamps_take_number(Stamps *stamps, double number, Nanos *time) {
    if (!stamps->has_read) {
        // Unix time has had ten digits since 2001.
        double scale = 1;
        while (number * scale > 1e10 && scale > 1e-9)
            scale /= 1000;
        stamps->elapsed = stamps->scale > 0 ? number * stamps->scale < MAX_RUN_SECONDS : number * scale < 9e8;
        stamps->zoned = !stamps->elapsed;
        stamps->utc_offset = INT_MAX;
        if (!stamps->elapsed && stamps->scale == 0)
            stamps->scale = scale;
    }
    double seconds = number * (stamps->scale > 0 ? stamps->scale : 1);
    if (stamps->elapsed ? !(seconds >= 0 && seconds <= MAX_RUN_SECONDS)
                        : !(seconds > MAX_RUN_SECONDS && seconds < 7e9))
        return false;
    // A double holds Unix time only to a microsecond.
    *time = stamps->elapsed ? to_nanos(seconds) : llround(seconds * 1e6) * 1000;
    stamps->has_read = true;
    return true;
}

bool stamps_read(Stamps *stamps, StampCursor *cursor, const char *text, Nanos *time) {
    double number = NAN;
    const char *end = number_scan(text, &number);
    if (end && (!*end || (*end == ',' && number_parse_ungrouped(text, &number))))
        return stamps_take_number(stamps, number, time);
    end = stamps_scan(stamps, cursor, text, time);
    return end && !*end;
}

void stamps_set_start(const Stamps *stamps, Nanos time) {
    Import *import = stamps->import;
    bool own_offset = stamps->zoned && stamps->utc_offset != INT_MAX;
    g_autoptr(GTimeZone) own = own_offset ? g_time_zone_new_offset(stamps->utc_offset) : NULL;
    run_set_start(import->run, time, own ? own : import->options->zone);
    import->run->zone_assumed = !stamps->zoned && !import->options->zone_stated;
    if (*stamps->ambiguous)
        import_warn(import, WARN_UNKNOWN_DATE,
                    "in the date '%s', day and %s could swap, so only the time of day is used; give the "
                    "date as in --start YYYY-MM-DDT%s",
                    stamps->ambiguous, has_doubtful_year(stamps, stamps->ambiguous) ? "year" : "month",
                    stamp_time_of_day(time, import->run->zone, 0).text);
}
