#include "ingest/metrics/platforms.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"

#define COLUMNS 7

static void *load_platforms(G_GNUC_UNUSED void *unused) {
    g_autoptr(GPtrArray) rows = builtin_table("collect.tsv", COLUMNS);
    GPtrArray *platforms = g_ptr_array_new();
    FOR_EACH (char *, row, rows) {
        const char *cells[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            cells[i] = text_intern(row[i]);
        Platform platform = {cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]};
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
