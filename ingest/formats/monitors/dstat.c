// The CSV of dstat and dool: a preamble, and then groups of columns side by side under two headings.
#include "ingest/base/text.h"
#include "ingest/formats/monitors/monitor.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

static const char *unquoted(const char *line) {
    return line + (*line == '"');
}

static Evidence recognise_dstat(const char *line) {
    return evidence_if((text_after(unquoted(line), "dstat") || text_after(unquoted(line), "dool")) &&
                       text_has(line, "CSV output"));
}

static void take_command_line(Monitor *monitor, const char *line) {
    const char *date = text_past(line, "Date:");
    monitor_restart(monitor);
    g_clear_pointer(&monitor->groups, g_free);
    monitor->counts_bits &= !strstr(line, "--bytes");
    if (date && stamps_take_date(&monitor->samples.stamps, date + strspn(date, "\",;\t")))
        monitor->samples.stamps.in_utc = strstr(date, " UTC") || strstr(date, " GMT");
}

static bool take_other(Monitor *monitor, const char *line) {
    int major = 0, minor = 0;
    const char *rest = text_index(unquoted(line), "dool", &major);
    if (rest && text_index(rest, ".", &minor))
        monitor->counts_bits = major * 100 + minor >= 103;
    if (text_after(unquoted(line), "Cmdline:"))
        take_command_line(monitor, line);
    if (recognise_dstat(line) || text_after(unquoted(line), "Author:") ||
        text_after(unquoted(line), "Host:") || text_after(unquoted(line), "Cmdline:"))
        return true;
    if (monitor->groups || !g_ascii_isalpha(*unquoted(line)))
        return false;
    monitor->groups = g_strdup(line);
    return true;
}

static bool is_heading(const Monitor *monitor, G_GNUC_UNUSED const char *line) {
    return monitor->groups && !monitor->section;
}

// "dsk/sda" is the group "dsk" of a device, and "cpu0 usage" the group "cpu" of a core.
static char *split_group(const char *group, Scope *scope) {
    const char *slash = strchr(group, '/');
    int core = 0;
    *scope = scope_system();
    if (text_index(group, "cpu", &core))
        *scope = scope_core(-1, core);
    if (scope->kind == SCOPE_CORE || text_equal(group, "total cpu usage"))
        return g_strdup("cpu");
    if (slash && !text_equal(slash + 1, "total"))
        *scope = scope_device(slash + 1);
    return g_strndup(group, slash ? (size_t)(slash - group) : strlen(group));
}

// The section of the columns that are of `wanted`.
static Section *section_of(Monitor *monitor, char **names, char **groups, const Scope *wanted) {
    guint width = g_strv_length(names), group_count = g_strv_length(groups);
    char **own = g_new0(char *, width + 1);
    const char *group = "";
    for (guint i = 0; i < width; i++) {
        Scope scope;
        group = i < group_count && *groups[i] ? groups[i] : group;
        g_autofree char *kind = split_group(group, &scope);
        const char *name = strchr(names[i], ':') ? strrchr(names[i], ':') + 1 : names[i];
        own[i] = g_str_equal(scope.name, wanted->name) ? g_strconcat(kind, ":", name, NULL) : g_strdup("");
    }
    g_hash_table_remove_all(monitor->taken);
    Section *section = section_new("dstat", own, monitor->taken);
    section->scope = *wanted;
    for (guint i = 0; monitor->counts_bits && i < width; i++)
        if (text_after(own[i], "net:") || text_after(own[i], "dsk:"))
            section->scales[i] = 1.0 / 8;
    return section;
}

static Section *make_section(Monitor *monitor, char **names) {
    g_auto(GStrv) groups = fields_copy(monitor->groups, fields_guess_separator(monitor->groups));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Scope scope = scope_system();
    Section *first = section_of(monitor, names, groups, &scope), *last = first;
    for (char **group = groups; *group; group++) {
        g_free(split_group(*group, &scope));
        if (scope.kind != SCOPE_SYSTEM && g_hash_table_add(seen, g_strdup(scope.name)))
            last = last->beside = section_of(monitor, names, groups, &scope);
    }
    g_strfreev(names);
    return first;
}

static void read_dstat(Import *import) {
    static const Tool tool = {&dstat_format,          is_heading,  take_other, make_section,
                              .opens_unevenly = true, .kilo = 1024};
    monitor_read(import, &tool);
}

const Format dstat_format = {"dstat", recognise_dstat, read_dstat,
                             "dstat counts a CPU that waits for memory as busy, and sees no traffic"};
