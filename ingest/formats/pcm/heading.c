#include "ingest/formats/pcm/heading.h"

#include "ingest/base/text.h"
#include "ingest/formats/pcm/columns.h"

#define JOINER " - "
// Cells; a sentence about a socket has fewer.
#define LEAST_LABELS 5
#define OWN_COLUMNS "EXEC|AFREQ|L3MISS|TIME(ticks)|PhysIPC|Ch0Read|Mem Read (MB/s)|DRAMRead"

int heading_find(const Heading *heading, const char *names) {
    for (size_t i = 0; i < heading->count; i++)
        if (text_is_one_of(heading->names[i], names))
            return (int)i;
    return -1;
}

bool heading_is_stamped(const char *line) {
    if (!text_has(line, "time") || !strpbrk(line, ",;\t|"))
        return false;
    g_autoptr(Heading) heading = heading_new("", line);
    // Without a date, "Time" heads many tables.
    return heading->time >= 0 && (heading->date >= 0 || !text_equal(heading->names[heading->time], "Time") ||
                                  heading_find(heading, OWN_COLUMNS) >= 0);
}

bool heading_is_unstamped(const char *line) {
    if (!(strstr(line, "TIME(ticks)") || strstr(line, "Mem Read (MB/s)")) || text_has(line, "date"))
        return false;
    g_autoptr(Heading) heading = heading_new("", line);
    return heading->time < 0 && heading->count > 1 && heading_find(heading, OWN_COLUMNS) >= 0;
}

static void add_column(GPtrArray *names, GPtrArray *labels, const char *name, const char *label) {
    const char *joiner = strstr(name, JOINER);
    g_ptr_array_add(names, g_strdup(joiner ? joiner + strlen(JOINER) : name));
    g_ptr_array_add(labels, joiner ? g_strndup(name, (size_t)(joiner - name)) : g_strdup(label));
}

static bool names_a_scope(const char *line) {
    return text_has(line, "system") || text_has(line, "socket") || text_has(line, "skt") ||
           text_has(line, "core");
}

bool heading_may_be_labels(const char *line) {
    if (!names_a_scope(line))
        return false;
    g_auto(GStrv) cells = fields_copy(line, fields_guess_separator(line));
    return g_strv_length(cells) >= LEAST_LABELS;
}

Heading *heading_new(const char *above, const char *line) {
    Heading *heading = g_new0(Heading, 1);
    heading->separator = fields_guess_separator(line);
    g_auto(GStrv) cells = fields_copy(line, heading->separator);
    // A second instance's labels can be glued to the end of the first one's names.
    const char *glued = text_has(above, "date") && text_has(above, "exec") ? strstr(above, "System") : NULL;
    g_auto(GStrv) groups = fields_copy(glued ? glued : above, heading->separator);
    size_t count = g_strv_length(cells), labelled = names_a_scope(above) ? g_strv_length(groups) : 0;
    for (; count && *cells[count - 1] == '\0'; count--)
        heading->closed = true;
    if (2 * labelled < count)
        labelled = 0;
    GPtrArray *names = g_ptr_array_new(), *labels = g_ptr_array_new();
    const char *label = "";
    for (size_t i = 0; i < count; i++) {
        if (i < labelled && *groups[i])
            label = groups[i];
        // Release 2.10 fuses these two names.
        bool fused = g_str_equal(cells[i], "LMBRMB");
        if (fused)
            add_column(names, labels, "LMB", label);
        add_column(names, labels, fused ? "RMB" : cells[i], label);
    }
    heading->sparse = labelled > 3 && !*groups[2] && !*groups[3];
    heading->count = names->len;
    g_ptr_array_add(names, NULL);
    g_ptr_array_add(labels, NULL);
    heading->names = (char **)g_ptr_array_free(names, false);
    heading->labels = (char **)g_ptr_array_free(labels, false);
    heading->date = heading_find(heading, "Date");
    heading->time = heading_find(heading, heading->date < 0 ? "DateTime|Date Time|Time" : "Time");
    return heading;
}

void heading_free(Heading *heading) {
    if (!heading)
        return;
    g_strfreev(heading->names);
    g_strfreev(heading->labels);
    g_free(heading);
}

static bool read_core_label(const char *label, Scope *scope) {
    int core = 0, socket = -1;
    const char *rest = text_index(label, "Core", &core);
    if (rest) {
        text_index(rest, "(Socket", &socket);
        *scope = scope_core(socket, core);
    }
    return rest != NULL;
}

// Old releases are one label cell short per core, so the labels drift left; their order still holds.
static GArray *cores_in_order(const Heading *heading) {
    GArray *cores = g_array_new(false, false, sizeof(Scope));
    Scope core;
    for (size_t i = 0; i < heading->count; i++)
        if ((i == 0 || !g_str_equal(heading->labels[i], heading->labels[i - 1])) &&
            read_core_label(heading->labels[i], &core))
            g_array_append_val(cores, core);
    return cores;
}

// Where labels have fused, the last is the true one.
static const char *unfused(const char *label) {
    const char *last = label;
    for (const char *found = strcasestr(label, "SKT"); found; found = strcasestr(found + 1, "SKT"))
        last = found;
    return last;
}

// False for a column that cannot be placed. Else `name` is the event's, to be freed.
static bool place_column(const char *label, const char *column, Scope *scope, char **name) {
    int socket = 0, die = 0;
    const char *rest = text_index(column, "SKT", &socket);
    *scope = scope_system();
    if (rest && *rest == '\0') {
        // Per-socket energy is transposed. From 202401 the labels of power planes are out of step with their
        // values.
        *scope = scope_socket(socket);
        *name = g_strdup(label);
        return *label && !text_has(label, "Power Plane");
    }
    label = unfused(label);
    if ((rest = text_index(label, "SKT", &socket)) || (rest = text_index(label, "Socket", &socket)))
        *scope = scope_socket(socket);
    if (rest && text_index(rest, ".", &die))
        *scope = scope_part(SCOPE_GROUP, socket, phrase("die%d", die).text);
    if (text_has(label, "Pack") && g_str_has_suffix(column, "%"))
        *name = g_strconcat("Package ", column, NULL);
    else if (rest && (text_has(rest, "dataIn") || text_has(rest, "trafficOut")))
        *name = g_strconcat(column, " ", rest, NULL);
    else
        *name = g_strdup(column);
    return rest || !*label || text_has(label, "System");
}

size_t heading_bind_pcm(const Heading *heading, Sheet *sheet, GPtrArray *cpu_counts) {
    g_autoptr(GArray) cores = cores_in_order(heading);
    size_t blocks = 0, core_blocks = 0, core_columns = 0;
    for (size_t i = 0; i < heading->count; i++) {
        Scope scope;
        bool opens_block = text_equal(heading->names[i], "EXEC"),
             in_core = read_core_label(heading->labels[i], &scope);
        blocks += opens_block;
        core_blocks += opens_block && in_core;
        if (in_core && !core_columns)
            core_columns = i;
        // Without labels, only the first block is known to be the system's.
        if (!*heading->labels[i] && blocks > 1)
            break;
        if (in_core && text_equal(heading->names[i], "READ")) {
            // Release 2.10 names columns for each core that it never fills, so no core's cells can be placed.
            for (guint kept = sheet->columns->len;
                 kept && g_array_index(sheet->columns, SheetColumn, kept - 1).index >= core_columns; kept--)
                g_array_set_size(sheet->columns, kept - 1);
            import_warn(
                sheet->import, WARN_UNUSED_COUNTER,
                "the core columns are left out, since this release of PCM gives them the wrong headings");
            return core_columns;
        }
        if (in_core && heading->sparse && core_blocks > 0 && core_blocks <= cores->len)
            scope = g_array_index(cores, Scope, core_blocks - 1);
        g_autofree char *name = in_core ? g_strdup(heading->names[i]) : NULL;
        if ((int)i == heading->date || (int)i == heading->time || !*heading->names[i] ||
            (!*heading->labels[i] && blocks == 0 && (int)i < heading->time) ||
            (!in_core && !place_column(heading->labels[i], heading->names[i], &scope, &name)))
            continue;
        if (sheet_bind(sheet, i, name, pcm_unit(name), scope) && text_equal(name, "C0res%"))
            g_ptr_array_add(cpu_counts, import_derived(sheet->import, "Logical CPUs", "", scope));
    }
    return heading->count;
}
