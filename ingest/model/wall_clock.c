#include "ingest/model/wall_clock.h"

#include "ingest/base/number.h"
#include "ingest/base/stamp.h"

#define NO_CLOCK "unknown"

static const Resumption *resumption_at(const Run *run, size_t index) {
    return &g_array_index(run->resumptions, Resumption, index);
}

bool run_wall_time(const Run *run, Nanos time, Nanos *utc) {
    size_t low = 0, high = run->resumptions->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (resumption_at(run, middle)->time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    Resumption part = low ? *resumption_at(run, low - 1) : (Resumption){.utc = run->start, .has_clock = true};
    *utc = part.utc + (time - part.time);
    return run->zone && part.has_clock;
}

bool run_shows_clock(const Run *run, bool asked) {
    return run->zone && (asked || run->clock_asked || run_seconds(run) > 3600);
}

Phrase run_span(const Run *run, Nanos from, Nanos to) {
    Nanos begin = 0, end = 0;
    if (!run_shows_clock(run, false) || !run_wall_time(run, from, &begin) ||
        !run_wall_time(run, to - 1, &end))
        return quantity_span(from, to, run_end(run));
    int decimals = 0;
    Nanos digit = SECOND;
    for (; to - from < 2 * digit && decimals < 6 && (begin % digit || (end + 1) % digit); digit /= 10)
        decimals++;
    begin += digit / 2;
    end += digit / 2 + 1;
    Phrase first_day = phrase("%.10s ", stamp_iso(begin, run->zone).text);
    Phrase last_day = phrase("%.10s ", stamp_iso(end, run->zone).text);
    bool with_days = run_has_date(run) && run_seconds(run) >= to_seconds(DAY);
    return phrase("%s%s to %s%s", with_days ? first_day.text : "",
                  stamp_time_of_day(begin, run->zone, decimals).text,
                  with_days && !g_str_equal(first_day.text, last_day.text) ? last_day.text : "",
                  stamp_time_of_day(end, run->zone, decimals).text);
}

bool run_skips_time(const Run *run) {
    for (size_t i = 0; i < run->resumptions->len; i++)
        if (!resumption_at(run, i)->has_clock ||
            resumption_at(run, i)->utc != run->start + resumption_at(run, i)->time)
            return true;
    return false;
}

Phrase run_moment(const Run *run, Nanos time, Nanos length) {
    int decimals = 0;
    Nanos utc = 0, digit = SECOND;
    bool on_clock = run_shows_clock(run, false) && run_wall_time(run, time, &utc);
    for (; length < digit && decimals < 6; digit /= 10)
        decimals++;
    return on_clock ? stamp_time_of_day(utc + digit / 2, run->zone, decimals)
                    : phrase("%.*f s", decimals, to_seconds(time));
}

Phrase run_stamp(const Run *run, Nanos time) {
    Nanos utc = 0;
    return run_has_date(run) && run_wall_time(run, time, &utc) ? stamp_iso(utc, run->zone) : (Phrase){""};
}

Nanos run_time_at(const Run *run, Nanos utc) {
    Nanos time = utc - run->start;
    for (size_t i = 0; i < run->resumptions->len; i++) {
        const Resumption *part = resumption_at(run, i);
        if (part->has_clock && time > part->time)
            time = part->time + MAX(utc - part->utc, 0);
    }
    return time;
}

static void add_resumption(Run *run, Resumption next) {
    Nanos expected = 0;
    bool had_clock = run_wall_time(run, next.time, &expected);
    bool goes_on = had_clock == next.has_clock && (!had_clock || expected == next.utc);
    if (run->zone && !goes_on)
        g_array_append_val(run->resumptions, next);
}

void run_resume(Run *run, Nanos time, const Run *source, Nanos from, Nanos to) {
    Resumption first = {.time = time};
    first.has_clock = run_wall_time(source, from, &first.utc);
    add_resumption(run, first);
    for (size_t i = 0; i < source->resumptions->len; i++) {
        Resumption inner = *resumption_at(source, i);
        if (inner.time <= from || inner.time >= to)
            continue;
        inner.time += time - from;
        add_resumption(run, inner);
    }
}

void resumptions_to_facts(const Run *run, Facts *facts) {
    for (size_t i = 0; run->zone && i < run->resumptions->len; i++) {
        const Resumption *part = resumption_at(run, i);
        Phrase stamp = part->has_clock ? stamp_iso(part->utc, run->zone) : (Phrase){NO_CLOCK};
        facts_add(facts, FACT_RESUMES, phrase("%.9f %s", to_seconds(part->time), stamp.text).text);
    }
}

void resumptions_from_facts(Run *run) {
    FOR_EACH (Fact, fact, run->facts) {
        double seconds = 0;
        const char *text = g_str_equal(fact->key, FACT_RESUMES) ? fact_split(fact, &seconds) : NULL;
        if (!text || !(fabs(seconds) < MAX_RUN_SECONDS))
            continue;
        Stamp stamp;
        Resumption part = {.time = to_nanos(seconds)};
        part.has_clock = run->zone && stamp_parse(text, DATE_ORDER_UNKNOWN, &stamp);
        if (part.has_clock)
            part.utc = stamp_to_utc(stamp, run->zone, NULL);
        add_resumption(run, part);
    }
    facts_remove(run->facts, FACT_RESUMES);
}
