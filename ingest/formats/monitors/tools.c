// The monitors that need little more than their heading: vmstat, pqos, turbostat, nvidia-smi and pcm-pcie.
#include "ingest/base/text.h"
#include "ingest/formats/monitors/monitor.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

#define LOOK_AHEAD 65536

static bool is_own_heading(const Monitor *monitor, const char *line) {
    return monitor->tool->format->recognise(line) != EVIDENCE_NONE;
}

// Its longer names are translated.
static Evidence recognise_vmstat(const char *line) {
    const char *rest = text_after(line, "r ");
    return evidence_if(rest && text_after(rest, "b ") && strstr(line, " bi ") && strstr(line, " cs "));
}

// With -t, the last word is the zone of the stamps.
static Section *make_vmstat_section(Monitor *monitor, char **names) {
    char **last = names + g_strv_length(names) - 1;
    monitor->stamps_trail = !text_is_one_of(*last, "id|wa|st|gu");
    if (monitor->stamps_trail)
        monitor->samples.stamps.in_utc = text_is_one_of(*last, "UTC|GMT");
    Section *section = section_new("vmstat", names, monitor->taken);
    if (monitor->stamps_trail) {
        section->keys[KEY_TIME] = (int)section->width - 1;
        section->is_key[section->width - 1] = true;
    }
    return section;
}

static void read_vmstat(Import *import) {
    static const Tool tool = {&vmstat_format,      is_own_heading,         NULL,        make_vmstat_section,
                              .blanks_part = true, .opens_unevenly = true, .kilo = 1024};
    monitor_read(import, &tool);
}

const Format vmstat_format = {"vmstat", recognise_vmstat, read_vmstat,
                              "vmstat counts a CPU that waits for memory as busy, and sees no traffic"};

static Evidence recognise_pqos(const char *line) {
    return evidence_if(strchr(line, '[') && (text_has(line, "core") || text_has(line, "socket")) &&
                       (text_has(line, "MBL[") || text_has(line, "MBT[") || text_has(line, "LLC[")));
}

static bool take_pqos_other(Monitor *monitor, const char *line) {
    if (g_str_has_prefix(line, "NOTE:"))
        monitor_restart(monitor);
    return g_str_has_prefix(line, "TIME ") && monitor_take_stamp(monitor, text_after(line, "TIME"));
}

static void read_pqos(Import *import) {
    static const Tool tool = {&pqos_format,        is_own_heading,         take_pqos_other,
                              .blanks_part = true, .opens_unevenly = true, .kilo = 1000};
    monitor_read(import, &tool);
}

const Format pqos_format = {"pqos", recognise_pqos, read_pqos, NULL};

static Evidence recognise_turbostat(const char *line) {
    bool has_words = strstr(line, "Bzy_MHz") || strstr(line, "PkgWatt") || strstr(line, "Busy%");
    // Its preamble, and a command line, name the columns too.
    return evidence_if(has_words && !strpbrk(line, ":=(") && !strstr(line, "--"));
}

// Without columns that name the CPUs, only the first row under each heading, their summary, can be used.
static Section *make_turbostat_section(Monitor *monitor, char **names) {
    g_autofree char *ahead = lines_peek(monitor->import->lines, LOOK_AHEAD);
    Section *section = section_new("turbostat", names, monitor->taken);
    monitor->only_first_row = section->keys[KEY_CORE] < 0 && strstr(ahead, names[section->width - 1]);
    return section;
}

static void read_turbostat(Import *import) {
    static const Tool tool = {
        &turbostat_format,   is_own_heading,         NULL,        make_turbostat_section,
        .blanks_part = true, .rows_end_early = true, .kilo = 1000};
    monitor_read(import, &tool);
}

const Format turbostat_format = {"turbostat", recognise_turbostat, read_turbostat,
                                 "turbostat counts a CPU that waits for memory as busy, and sees no traffic"};

static Evidence recognise_nvidia(const char *line) {
    return evidence_if(strchr(line, '[') &&
                       (text_has(line, "utilization.gpu [") || text_has(line, "power.draw") ||
                        text_has(line, "memory.used [MiB]")));
}

// The rows of one query follow each other far sooner than the queries do. 0 if all rows are evenly spaced.
static Nanos time_within_query(const Monitor *monitor, guint column) {
    g_autofree char *ahead = lines_peek(monitor->import->lines, LOOK_AHEAD / 8);
    g_auto(GStrv) lines = g_strsplit(ahead, "\n", -1);
    Nanos last = 0, longest = 0, first = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = fields_copy(*line, monitor->separator);
        Stamp stamp;
        if (g_strv_length(cells) <= column || !stamp_parse(cells[column], DATE_ORDER_UNKNOWN, &stamp))
            continue;
        first = last && !first ? MAX(stamp.civil - last, 1) : first;
        longest = last ? MAX(longest, stamp.civil - last) : 0;
        last = stamp.civil;
    }
    return first < SECOND / 20 && 10 * first < longest ? MIN(longest / 3, SECOND / 5) : 0;
}

static Section *make_nvidia_section(Monitor *monitor, char **names) {
    Section *section = section_new("nvidia-smi", names, monitor->taken);
    if (section->keys[KEY_DEVICE] < 0 && section->keys[KEY_TIME] >= 0)
        monitor->query_within = time_within_query(monitor, (guint)section->keys[KEY_TIME]);
    else if (section->keys[KEY_DEVICE] < 0)
        import_warn(
            monitor->import, WARN_ASSUMED_SCOPE,
            "no column names the GPU or the time, so all rows are taken to be of one GPU; add index and "
            "timestamp to --query-gpu");
    return section;
}

static void read_nvidia(Import *import) {
    static const Tool tool = {&nvidia_format, is_own_heading, NULL, make_nvidia_section, .kilo = 1000};
    monitor_read(import, &tool);
}

const Format nvidia_format = {"nvidia-smi", recognise_nvidia, read_nvidia,
                              "nvidia-smi sees nothing of the CPUs or their memory"};

static Evidence recognise_pcie(const char *line) {
    return evidence_if(text_after(line, "Skt") && text_has(line, "RdCur"));
}

static void read_pcie(Import *import) {
    static const Tool tool = {&pcie_format, is_own_heading, .blanks_part = true, .kilo = 1000};
    monitor_read(import, &tool);
}

const Format pcie_format = {"pcm-pcie", recognise_pcie, read_pcie,
                            "pcm-pcie sees only the traffic of devices, and not that of the cores"};
