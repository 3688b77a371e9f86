// sar, mpstat, iostat and pidstat, which share a banner; and sadf -d.
#include "ingest/base/text.h"
#include "ingest/formats/monitors/monitor.h"
#include "ingest/formats/registry.h"

#define BLIND_SPOT "sysstat counts a CPU that waits for memory as busy, and sees no traffic"

static bool is_banner(const char *line) {
    return g_str_has_prefix(line, "Linux ") && strchr(line, '(') && strchr(line, ')') &&
           (g_str_has_suffix(line, " CPU)") || strstr(line, ") \t"));
}

static bool has_own_words(const char *line) {
    return (strstr(line, " %idle") && strstr(line, "%nice")) ||
           (strstr(line, " PID ") && strstr(line, " %usr ")) ||
           (g_str_has_prefix(line, "Device") && (strstr(line, " r/s ") || strstr(line, " tps ")));
}

static bool take_other(Monitor *monitor, const char *line) {
    bool has_banner = is_banner(line);
    if (has_banner) {
        const char *host = strchr(line, '(') + 1;
        monitor->other_host = monitor_is_other_host(monitor, host, strcspn(host, ")"));
    }
    if (monitor->other_host)
        return true;
    if (has_banner) {
        monitor_restart(monitor);
        stamps_take_date(&monitor->samples.stamps, text_skip_blanks(strchr(line, ')') + 1));
        text_index(strrchr(line, '('), "(", &monitor->cpus);
        monitor->pages_unknown = !strstr(line, "86_");
        return true;
    }
    // sar's restarts and comments.
    const char *words = line + strcspn(line, "LC");
    if (*words && (g_str_has_prefix(words, "LINUX RESTART") || g_str_has_prefix(words, "COM ")))
        return true;
    // iostat's stamp is a line of its own.
    return g_ascii_isdigit(*line) && strnlen(line, 48) < 48 && !strstr(line, "  ") &&
           monitor_take_stamp(monitor, line);
}

static bool has_number(const char *line) {
    for (const char *at = line; *at; at++)
        if (g_ascii_isdigit(*at) && (at == line || at[-1] == ' ' || at[-1] == '\t'))
            return true;
    return false;
}

static bool is_heading(const Monitor *monitor, const char *line) {
    if (has_number(line))
        return false;
    if (monitor->line_has_stamp)
        return monitor->after_blank || strchr(line, '%') || strstr(line, "/s");
    return g_str_has_prefix(line, "avg-cpu:") || g_str_has_prefix(line, "Device") ||
           g_str_has_suffix(line, " Device") || (*line == '#' && text_after(line + 1, "Time"));
}

static void remove_first(char **names) {
    g_free(names[0]);
    memmove(names, names + 1, g_strv_length(names + 1) * sizeof *names + sizeof *names);
}

static Section *make_section(Monitor *monitor, char **names) {
    bool is_wide = *names[0] == '#';
    while (names[1] && text_is_one_of(names[0], "#|Time|#Time|avg-cpu:"))
        remove_first(names);
    // The USB devices of sar -m, and its interrupts by CPU, are no rows of numbers under their names.
    if (g_strv_contains((const char *const *)names, "manufact") ||
        g_strv_contains((const char *const *)names, "CPU*")) {
        g_strfreev(names);
        return NULL;
    }
    if (monitor->pages_unknown && g_strv_contains((const char *const *)names, "pswpin/s"))
        import_warn(monitor->import, WARN_ASSUMED_UNIT,
                    "sar counts swapping in pages, which are taken as 4 KiB; if 'getconf PAGESIZE' says more "
                    "on that machine, swap.in and swap.out are too low");
    Section *section = section_new("sysstat", names, monitor->taken);
    section->stamp_leads = is_wide;
    section->lists_active = section->keys[KEY_PROCESS] >= 0 || !(is_wide || monitor->line_has_stamp);
    return section;
}

static Evidence recognise_sysstat(const char *line) {
    return evidence_if(is_banner(line) || has_own_words(line));
}

static void read_sysstat(Import *import) {
    static const Tool tool = {&sysstat_format, is_heading,          take_other,
                              make_section,    .blanks_part = true, .kilo = 1024};
    monitor_read(import, &tool);
}

const Format sysstat_format = {"sysstat", recognise_sysstat, read_sysstat, BLIND_SPOT};

static bool is_sadf_heading(G_GNUC_UNUSED const Monitor *monitor, const char *line) {
    const char *names = text_after(line + (*line == '"'), "#");
    return names && text_after(names, "hostname") && text_has(names, "interval") &&
           text_has(names, "timestamp");
}

// HOST;INTERVAL;STAMP;
static bool is_sadf_row(const char *line) {
    int interval = 0;
    Nanos midnight = 0;
    const char *rest = strchr(line, ';');
    return rest && rest > line && !g_ascii_isdigit(*line) && (rest = text_index(rest, ";", &interval)) &&
           *rest == ';' && (rest = stamp_scan_date(rest + 1, DATE_ORDER_UNKNOWN, &midnight)) && *rest == ' ';
}

static bool take_sadf_other(Monitor *monitor, const char *line) {
    if (!monitor->first_section && is_sadf_row(line))
        import_refuse(monitor->import,
                      "these rows of sadf -d lack their heading, so nothing says what the columns "
                      "are; put its '# hostname;interval;timestamp;...' line back on top");
    if (*line == '#' && strstr(line, "[...]"))
        import_refuse(monitor->import,
                      "sadf -h puts all devices in one row; leave out -h, as in 'sadf -d FILE'");
    const char *second = strpbrk(line, ";,");
    if (second && second[1] == '-' && second[2] == '1')
        return true;
    bool is_row = second && monitor->section && g_ascii_isdigit(second[1]);
    return is_row && monitor_is_other_host(monitor, line, (size_t)(second - line));
}

static Section *make_sadf_section(Monitor *monitor, char **names) {
    g_free(names[0]);
    names[0] = g_strdup("hostname");
    return section_new("sadf", names, monitor->taken);
}

static Evidence recognise_sadf(const char *line) {
    return is_sadf_heading(NULL, line) ? EVIDENCE_WORDS : is_sadf_row(line) ? EVIDENCE_SHAPE : EVIDENCE_NONE;
}

static void read_sadf(Import *import) {
    static const Tool tool = {&sadf_format, is_sadf_heading, take_sadf_other, make_sadf_section,
                              .kilo = 1024};
    monitor_read(import, &tool);
}

const Format sadf_format = {"sadf", recognise_sadf, read_sadf, BLIND_SPOT};
