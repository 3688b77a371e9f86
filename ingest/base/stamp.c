#include "ingest/base/stamp.h"

#include "ingest/base/text.h"

static const char *scan_month_name(const char *text, int *month) {
    static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    for (size_t i = 0; i < 12; i++) {
        if (g_ascii_strncasecmp(text, names + 3 * i, 3) != 0)
            continue;
        *month = (int)i + 1;
        while (g_ascii_isalpha(*text))
            text++;
        return text;
    }
    return NULL;
}

static bool midnight_of(int year, int month, int day, Nanos *midnight) {
    const int64_t julian_day_of_1970 = 719163;
    // The range keeps every sum of times within 64 bits.
    if (year < 1970 || year > 2199 || month < 1 || month > 12 || day < 1 || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return false;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    *midnight = (g_date_get_julian(&date) - julian_day_of_1970) * DAY;
    return true;
}

const char *stamp_scan_date(const char *text, DateOrder order, Nanos *midnight) {
    int parts[3] = {0};
    text = text_skip_blanks(text);
    const char *first_mark = text + strspn(text, "0123456789");
    for (int i = 0; i < 3; i++) {
        size_t gap = i ? strspn(text, "-/., ") : 0;
        if (i && gap == 0)
            return NULL;
        if (i == 1 && *text == '.' && order == DATE_ORDER_UNKNOWN)
            order = DATE_DAY_FIRST;
        const char *named = i < 2 ? scan_month_name(text + gap, &parts[i]) : NULL;
        if (named)
            order = i == 0 ? DATE_MONTH_FIRST : DATE_DAY_FIRST;
        text = named ? named : text_index(text + gap, "", &parts[i]);
        if (!text)
            return NULL;
    }
    if (order == DATE_YEAR_FIRST && parts[0] <= 31)
        parts[0] += 2000;
    if (parts[0] > 31)
        return midnight_of(parts[0], parts[1], parts[2], midnight) ? text : NULL;
    // With dashes, a year of two digits may as well come first.
    if (parts[2] < 100 && (*first_mark == '/' || *first_mark == '.'))
        parts[2] += parts[2] < 70 ? 2000 : 1900;
    if (order == DATE_ORDER_UNKNOWN) {
        if (parts[0] <= 12 && parts[1] <= 12 && parts[0] != parts[1])
            return NULL;
        order = parts[0] > 12 ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    }
    bool day_first = order == DATE_DAY_FIRST;
    return midnight_of(parts[2], parts[day_first], parts[!day_first], midnight) ? text : NULL;
}

// In a program's log, other words follow the stamp.
static const char *after_word(const char *text, const char *word) {
    text = text_skip_blanks(text);
    size_t length = strlen(word);
    bool matches = g_ascii_strncasecmp(text, word, length) == 0 && !g_ascii_isalnum(text[length]);
    return matches ? text_skip_blanks(text + length) : NULL;
}

// A name that several zones share is passed over, and leaves the zone to be assumed.
static const char *scan_zone_name(const char *text, Stamp *stamp) {
    static const struct {
        const char *names;
        int hours;
    } zones[] = {{"PST", -8},  {"PDT|MST", -7}, {"MDT", -6},     {"CDT|EST", -5}, {"EDT", -4},
                 {"CET", 1},   {"CEST|EET", 2}, {"EEST|MSK", 3}, {"HKT|AWST", 8}, {"JST|KST", 9},
                 {"AEST", 10}, {"AEDT", 11},    {"NZST", 12},    {"NZDT", 13}};
    size_t length = strspn(text, G_CSET_A_2_Z);
    if (length < 3 || length > 4 || g_ascii_isalnum(text[length]))
        return text;
    char name[5] = "";
    memcpy(name, text, length);
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        if (!text_is_one_of(name, zones[i].names))
            continue;
        stamp->zoned = true;
        stamp->utc_offset = zones[i].hours * 3600;
    }
    return stamp->zoned || text_is_one_of(name, "CST|IST|BST|AST|WET|WEST") ? text_skip_blanks(text + length)
                                                                            : text;
}

static const char *scan_zone(const char *text, Stamp *stamp) {
    const char *rest = scan_zone_name(text, stamp);
    if (rest > text)
        return rest;
    int hours = 0, minutes = 0;
    rest = after_word(text, "UTC");
    if (!rest)
        rest = after_word(text, *text == 'G' ? "GMT" : "Z");
    if (!rest && (*text == '+' || *text == '-') && g_ascii_isdigit(text[1]) &&
        (rest = text_index(text + 1, "", &hours))) {
        if (rest - text == 5) {
            minutes = hours % 100;
            hours /= 100;
        } else if (*rest == ':') {
            rest = text_index(rest + 1, "", &minutes);
        }
    }
    if (!rest || hours > 18 || minutes > 59)
        return text;
    stamp->zoned = true;
    stamp->utc_offset = (*text == '-' ? -60 : 60) * (hours * 60 + minutes);
    return rest;
}

const char *stamp_scan_time(const char *text, Stamp *stamp) {
    int hours = 0, minutes = 0, seconds = 0;
    *stamp = (Stamp){0};
    if (!(text = text_index(text, "", &hours)) || !(text = text_index(text, ":", &minutes)))
        return NULL;
    if (*text == ':') {
        if (!(text = text_index(text, ":", &seconds)))
            return NULL;
        // uProf puts a colon before the milliseconds.
        stamp->has_fraction = *text && strchr(".,:", *text) && g_ascii_isdigit(text[1]);
        text += stamp->has_fraction;
        for (Nanos place = SECOND / 10; g_ascii_isdigit(*text); text++, place /= 10)
            stamp->civil += (*text - '0') * place;
    }
    const char *morning = after_word(text, "AM"), *afternoon = after_word(text, "PM");
    if (morning || afternoon) {
        hours = hours % 12 + (afternoon ? 12 : 0);
        text = morning ? morning : afternoon;
    }
    if (hours > 23 || minutes > 59 || seconds > 60)
        return NULL;
    stamp->civil += ((hours * 60 + minutes) * 60 + seconds) * SECOND;
    return scan_zone(text_skip_blanks(text), stamp);
}

bool stamp_parse(const char *text, DateOrder order, Stamp *stamp) {
    Nanos midnight = 0;
    if (!(text = stamp_scan_date(text, order, &midnight)))
        return false;
    if (!(text = stamp_scan_time(text + (*text == 'T' || *text == 't'), stamp)))
        return false;
    stamp->civil += midnight;
    return *text_skip_blanks(text) == '\0';
}

const char *stamp_scan_ctime(const char *text, Stamp *stamp) {
    int month = 0, day = 0, year = 0;
    Nanos midnight = 0;
    text = text_skip_blanks(text + strcspn(text, " "));
    if (!(text = scan_month_name(text, &month)) || !(text = text_index(text, "", &day)) ||
        !(text = stamp_scan_time(text, stamp)) || !(text = text_index(text, "", &year)) ||
        !midnight_of(year, month, day, &midnight))
        return NULL;
    stamp->civil += midnight;
    return text;
}

int zone_offset_at(GTimeZone *zone, Nanos utc) {
    return g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, utc / SECOND));
}

Nanos stamp_to_utc(Stamp stamp, GTimeZone *zone, bool *doubtful) {
    if (doubtful)
        *doubtful = false;
    if (stamp.zoned)
        return stamp.civil - stamp.utc_offset * SECOND;
    gint64 local = stamp.civil / SECOND;
    int first = g_time_zone_find_interval(zone, G_TIME_TYPE_DAYLIGHT, local);
    if (doubtful)
        *doubtful = first < 0 || first != g_time_zone_find_interval(zone, G_TIME_TYPE_STANDARD, local);
    return stamp.civil -
           g_time_zone_get_offset(zone, g_time_zone_adjust_time(zone, G_TIME_TYPE_DAYLIGHT, &local)) * SECOND;
}

static Phrase format_stamp(Nanos utc, GTimeZone *zone, const char *format, int decimals, const char *suffix) {
    Nanos fraction = (utc % SECOND + SECOND) % SECOND;
    g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc((utc - fraction) / SECOND);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(universal, zone);
    g_autofree char *head = g_date_time_format(local, format);
    g_autofree char *tail = g_date_time_format(local, suffix);
    return phrase("%s%.*s%s", head, decimals ? decimals + 1 : 0, phrase(".%09d", (int)fraction).text, tail);
}

Phrase stamp_iso(Nanos utc, GTimeZone *zone) {
    int decimals = 0;
    for (Nanos step = SECOND; utc % step != 0; step /= 1000)
        decimals += 3;
    return format_stamp(utc, zone, "%Y-%m-%dT%H:%M:%S", decimals, "%:z");
}

Phrase stamp_time_of_day(Nanos utc, GTimeZone *zone, int decimals) {
    return format_stamp(utc, zone, "%H:%M:%S", decimals, "");
}

bool stamp_parse_near(const char *text, Nanos near, GTimeZone *zone, Nanos *utc) {
    Stamp stamp;
    if (!stamp_parse(text, DATE_ORDER_UNKNOWN, &stamp)) {
        const char *end = stamp_scan_time(text, &stamp);
        if (!end || *end)
            return false;
        near += (stamp.zoned ? stamp.utc_offset : zone_offset_at(zone, near)) * SECOND;
        stamp.civil += (near - stamp.civil + DAY / 2) / DAY * DAY;
    }
    *utc = stamp_to_utc(stamp, zone, NULL);
    return true;
}
