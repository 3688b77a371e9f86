#include "ingest/metrics/platforms.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"

enum { NEED, VENDOR, MACHINE, SHOWS, SYSFS, CPU, COUNTERS, EVENTS, CAVEAT, COLUMNS };

static void *load_platforms(G_GNUC_UNUSED void *unused) {
    g_autoptr(GPtrArray) rows = builtin_table("collect.tsv", COLUMNS);
    GPtrArray *platforms = g_ptr_array_new();
    FOR_EACH (char *, row, rows) {
        Platform platform = {.need = text_intern(row[NEED]),
                             .vendor = text_intern(row[VENDOR]),
                             .machine = text_intern(row[MACHINE]),
                             .shows = text_intern(row[SHOWS]),
                             .sysfs = text_intern(row[SYSFS]),
                             .cpu = text_intern(row[CPU]),
                             .caveat = text_intern(row[CAVEAT]),
                             .steps = g_strsplit(row[EVENTS], " ", -1)};
        const char *rest = text_index(row[COUNTERS], "", &platform.counters);
        if (!rest || !text_index(rest, "/", &platform.counters_without_smt))
            platform.counters_without_smt = platform.counters;
        g_ptr_array_add(platforms, g_memdup2(&platform, sizeof platform));
    }
    return platforms;
}

const GPtrArray *platforms_all(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_platforms, NULL);
}

Vendor run_vendor(const Run *run) {
    FOR_EACH (Track, track, run->tracks) {
        if (track_vendor(track))
            return track_vendor(track);
        if (text_after(track->format, "pcm") || text_after(track->format, "vtune"))
            return VENDOR_INTEL;
        if (g_str_equal(track->format, "uprof"))
            return VENDOR_AMD;
        FOR_EACH (Event, event, track->events)
            if (g_str_has_prefix(event->meaning.pmu, "arm") || g_str_has_prefix(event->meaning.pmu, "amd_"))
                return event->meaning.pmu[1] == 'r' ? VENDOR_ARM : VENDOR_AMD;
    }
    return VENDOR_ANY;
}

static bool shows(const Run *run, const Platform *platform) {
    const char *pattern = platform->shows;
    g_autoptr(GRegex) regex = *pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
    FOR_EACH (Track, track, run->tracks) {
        FOR_EACH (Event, event, track->events) {
            g_autofree char *name = g_strconcat(event->meaning.pmu, "/", event->meaning.base, NULL);
            if (regex && !event->unsupported && g_regex_match(regex, name, 0, NULL))
                return true;
        }
    }
    return false;
}

const Platform *platform_of_run(const char *need, const Run *run) {
    static const char *const vendors[] = {"", "intel", "amd", "arm", "ibm"};
    Vendor vendor = run_vendor(run);
    FOR_EACH (Platform, platform, platforms_all())
        if (vendor && g_str_equal(platform->need, need) && g_str_equal(platform->vendor, vendors[vendor]) &&
            shows(run, platform))
            return platform;
    return NULL;
}

int step_counters(const char *step) {
    // The group that slots leads has a counter of its own.
    if (*step == '{')
        return 0;
    int count = 1;
    bool in_terms = false;
    for (const char *at = step; *at; at++) {
        in_terms ^= *at == '/';
        count += *at == ',' && !in_terms;
    }
    return count;
}

char *platform_events(const Platform *platform) {
    GString *events = g_string_new("");
    int left = platform->counters ? platform->counters : G_MAXINT;
    for (char **step = platform->steps; *step; step++) {
        if (step_counters(*step) > left)
            continue;
        left -= step_counters(*step);
        text_list_add(events, ",", *step);
    }
    return g_string_free(events, false);
}
