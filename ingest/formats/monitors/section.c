#include "ingest/formats/monitors/section.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"

#define MOST_TERMS 4

enum { TOOLS, SERIES, UNIT, FORMULA, COLUMNS };

// A number times up to two columns.
typedef struct {
    double factor;
    int columns[2]; // or -1
} Product;

typedef struct {
    const char *name, *unit;
    Product terms[MOST_TERMS];
    size_t count;
} Output;

struct Member {
    Scope scope;
    size_t seen;
    Series *series[]; // by output; NULL until it has a value
};

static void *load_rows(G_GNUC_UNUSED void *unused) {
    return builtin_table("monitors.tsv", COLUMNS);
}

static const GPtrArray *rows(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_rows, NULL);
}

static bool is_named(const Section *section, size_t column, const char *choices) {
    g_autofree char *name = g_strdelimit(g_strdup(section->names[column]), " ", '_');
    return *name && text_is_one_of(name, choices);
}

// The first of the choices that the table has, or -1.
static int find_column(const Section *section, const char *choices) {
    g_auto(GStrv) each = g_strsplit(choices, "|", -1);
    for (char **choice = each; *choice; choice++)
        for (size_t i = 0; i < section->width; i++)
            if (is_named(section, i, *choice))
                return (int)i;
    return -1;
}

static bool bind_formula(const Section *section, const char *formula, Output *output) {
    g_auto(GStrv) words = g_strsplit(formula, " ", -1);
    Product *term = output->terms;
    *term = (Product){1, {-1, -1}};
    for (char **word = words; *word; word++) {
        if (text_is_one_of(*word, "+|-")) {
            g_assert(term + 1 < output->terms + MOST_TERMS);
            *++term = (Product){**word == '-' ? -1 : 1, {-1, -1}};
        } else if (g_ascii_isdigit(**word)) {
            term->factor *= g_ascii_strtod(*word, NULL);
        } else if (**word != '*') {
            bool optional = **word == '?';
            int column = find_column(section, *word + optional);
            if (column < 0 && !optional)
                return false;
            term->factor *= column >= 0;
            term->columns[term->columns[0] >= 0] = column;
        }
    }
    output->count = (size_t)(term - output->terms) + 1;
    return true;
}

static void find_keys(Section *section, char **row) {
    static const char *const names[KEYS] = {"@process", "@device", "@core",     "@node", "@socket",
                                            "@command", "@time",   "@interval", "@other"};
    for (Key key = 0; key < KEYS; key++)
        if (g_str_equal(row[SERIES], names[key]) && section->keys[key] < 0)
            section->keys[key] = find_column(section, row[FORMULA]);
    for (size_t i = 0; i < section->width; i++)
        section->is_key[i] |= is_named(section, i, row[FORMULA]);
}

static bool gives(const Section *section, const char *name) {
    for (size_t i = 0; i < section->outputs->len; i++)
        if (text_equal(g_array_index(section->outputs, Output, i).name, name))
            return true;
    return false;
}

static void add_own_column(Section *section, size_t column, GHashTable *taken) {
    const char *name = section->names[column], *owner = g_hash_table_lookup(taken, name);
    const char *table = text_intern(section->names[0]);
    // sar has retrans/s for both NFS and TCP.
    g_autofree char *longer = owner && owner != table ? g_strdup_printf("%s beside %s", name, table) : NULL;
    if (!owner)
        g_hash_table_insert(taken, (char *)text_intern(name), (char *)table);
    Output output = {
        text_intern(longer ? longer : name), strchr(name, '%') ? "%" : "level", {{1, {(int)column, -1}}}, 1};
    g_array_append_val(section->outputs, output);
}

Section *section_new(const char *tool, char **names, GHashTable *taken) {
    size_t width = g_strv_length(names);
    Section *section = g_new(Section, 1);
    *section = (Section){names,
                         width,
                         .is_key = g_new0(bool, width),
                         .scales = g_new(double, width),
                         .outputs = g_array_new(false, false, sizeof(Output)),
                         .parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .scope = scope_system(),
                         .gpu = -1};
    for (Key key = 0; key < KEYS; key++)
        section->keys[key] = -1;
    g_autofree bool *used = g_new0(bool, width);
    FOR_EACH (char *, row, rows()) {
        Output output = {row[SERIES], row[UNIT]};
        if (!text_is_one_of(tool, row[TOOLS]))
            continue;
        if (*row[SERIES] == '@') {
            find_keys(section, row);
        } else if (!gives(section, row[SERIES]) && bind_formula(section, row[FORMULA], &output)) {
            g_array_append_val(section->outputs, output);
            if (output.count == 1 && output.terms[0].columns[1] < 0)
                used[output.terms[0].columns[0]] = true;
        }
    }
    for (size_t i = 0; i < width; i++) {
        section->scales[i] = 1;
        if (*names[i] && !used[i] && !section->is_key[i] && !gives(section, names[i]))
            add_own_column(section, i, taken);
    }
    return section;
}

void section_free(Section *section) {
    if (section->beside)
        section_free(section->beside);
    g_strfreev(section->names);
    g_free(section->is_key);
    g_free(section->scales);
    g_array_unref(section->outputs);
    g_hash_table_unref(section->parts);
    g_free(section);
}

// A number, or -1 for any other text.
static int index_in(const char *cell) {
    int index = -1;
    const char *end = text_index(cell, "", &index);
    return end && !*end ? index : -1;
}

static Scope scope_of_process(const Section *section, char **cells) {
    const char *id = cells[section->keys[KEY_PROCESS]];
    if (section->keys[KEY_COMMAND] < 0)
        return scope_process(id);
    // With -l, a whole command line follows.
    const char *command = cells[section->keys[KEY_COMMAND]];
    g_autofree char *program = g_strndup(command, *command == '/' ? strcspn(command, " ") : 64);
    g_autofree char *name =
        g_strdup_printf("%s-%s", *command == '/' ? strrchr(program, '/') + 1 : program, id);
    return scope_process(name);
}

static Scope scope_of(const Section *section, Key key, char **cells) {
    const char *cell = cells[section->keys[key]];
    int socket = section->keys[KEY_SOCKET] < 0 ? -1 : index_in(cells[section->keys[KEY_SOCKET]]);
    if (key == KEY_PROCESS)
        return scope_of_process(section, cells);
    if (text_is_one_of(cell, "all|-1|-|*|sum"))
        return scope_system();
    if (key == KEY_DEVICE) {
        bool is_gpu = text_is_one_of(section->names[section->keys[key]], "index|gpu");
        return scope_device(is_gpu ? phrase("gpu%s", cell).text : cell);
    }
    if (key == KEY_SOCKET)
        return scope_socket(MAX(socket, 0));
    if (key == KEY_CORE && index_in(cell) >= 0)
        return scope_core(socket, index_in(cell));
    g_autofree char *printable = text_printable(cell);
    return scope_part(key == KEY_CORE ? SCOPE_CORE : SCOPE_GROUP, -1,
                      phrase("%s%s", key == KEY_CORE ? "cores" : "node", printable).text);
}

Member *section_member(Section *section, char **cells) {
    Key key = 0;
    while (key < KEY_COMMAND && section->keys[key] < 0)
        key++;
    const char *name = key < KEY_COMMAND ? cells[section->keys[key]] : "";
    if (key == KEY_PROCESS && g_str_equal(name, "-"))
        return NULL;
    // An id is used again, or its process calls exec.
    char with_command[96];
    if (key == KEY_PROCESS && section->keys[KEY_COMMAND] >= 0) {
        size_t length = g_strlcpy(with_command, name, 24);
        g_strlcpy(with_command + MIN(length, 23), cells[section->keys[KEY_COMMAND]], 64);
        name = with_command;
    }
    Phrase gpu = section->gpu < 0 ? (Phrase){""} : phrase("gpu%d", section->gpu);
    name = *gpu.text ? gpu.text : name;
    Member *member = g_hash_table_lookup(section->parts, name);
    if (member)
        return member;
    member = g_malloc0(sizeof *member + section->outputs->len * sizeof(Series *));
    member->scope = key < KEY_COMMAND ? scope_of(section, key, cells) : section->scope;
    if (*gpu.text)
        member->scope = scope_device(gpu.text);
    g_hash_table_insert(section->parts, g_strdup(name), member);
    return member;
}

size_t *member_seen(Member *member) {
    return &member->seen;
}

static double value_of(const Section *section, const Output *output, const double *numbers) {
    double sum = 0;
    for (const Product *term = output->terms; term < output->terms + output->count; term++) {
        double product = term->factor;
        for (size_t i = 0; i < 2 && term->columns[i] >= 0; i++)
            product *= numbers[term->columns[i]] * section->scales[term->columns[i]];
        sum += product;
    }
    // Shares are rounded one by one, so what they leave of 100 can be just under 0.
    return output->count > 1 && sum < 0 && sum > -3 ? 0 : sum;
}

static Series *add_series(const Section *section, const Output *output, Scope scope, Import *import,
                          int cpus) {
    // turbostat shows a package's power under its first CPU.
    bool of_package = g_str_has_prefix(output->name, "power.") || g_str_has_prefix(output->name, "energy.");
    if (of_package && scope.kind == SCOPE_CORE)
        scope = scope_socket(MAX(scope.socket, 0));
    if (g_str_equal(output->name, "cpu.busy") &&
        (scope.kind == SCOPE_CORE || (scope.kind == SCOPE_SYSTEM && cpus)))
        import_derived(import, "logical CPUs", "level", scope)->absent = scope.kind == SCOPE_CORE ? 1 : cpus;
    Series *series = import_series(import, output->name, output->unit, scope);
    bool comes_and_goes =
        scope.kind == SCOPE_PROCESS || (section->lists_active && scope.kind == SCOPE_DEVICE);
    if (comes_and_goes && !g_str_equal(output->unit, "ratio"))
        series->absent = 0;
    return series;
}

void section_store(const Section *section, Member *member, const double *numbers, Samples *samples,
                   int cpus) {
    size_t sample = samples->current;
    for (size_t i = 0; i < section->outputs->len; i++) {
        const Output *output = &g_array_index(section->outputs, Output, i);
        double value = value_of(section, output, numbers);
        Series *series = member->series[i];
        if (!series && isnan(value))
            continue;
        if (!series)
            series = member->series[i] = add_series(section, output, member->scope, samples->import, cpus);
        // An idle process has no row, but still holds its memory.
        if (series->count && sample > series_end(series) && series->absent == 0 &&
            g_str_has_prefix(output->unit, "level "))
            for (double held = series->values[series->count - 1]; series_end(series) < sample;)
                series_set(series, series_end(series), held);
        series_set(series, sample, value);
    }
}
