// likwid-perfctr -t. A row is: group, M metrics, C CPUs, seconds elapsed, then M x C values, metric by
// metric.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/likwid/likwid.h"
#include "ingest/formats/registry.h"

// GID, MetricsCount, CpuCount and the total runtime come before the values.
#define LEADING 4

typedef struct {
    Import *import;
    GPtrArray *groups; // each a vector of labels
    GArray *cpus;
    double clock; // nominal, Hz
} Reader;

// The numbers of a row; empty if the line is none.
static GArray *read_numbers(const char *line) {
    GArray *numbers = g_array_new(false, false, sizeof(double));
    for (line += strspn(line, " ,\t"); *line; line += strspn(line, " ,\t")) {
        double value = NAN;
        const char *end = number_scan(line, &value);
        size_t length = strcspn(line, " ,\t");
        if (end != line + length) {
            g_autofree char *word = g_strndup(line, length);
            if (!text_is_one_of(word, "nan|-nan|inf|-"))
                return g_array_set_size(numbers, 0);
            value = NAN;
        }
        g_array_append_val(numbers, value);
        line += length;
    }
    return numbers;
}

static bool is_whole_row(const GArray *numbers) {
    const double *at = (const void *)numbers->data;
    return numbers->len > LEADING + 1 && at[0] >= 1 && at[0] < 1000 && at[0] == floor(at[0]) && at[1] >= 2 &&
           at[1] == floor(at[1]) && at[2] >= 1 && at[2] == floor(at[2]) && at[3] > 0 &&
           at[3] < MAX_RUN_SECONDS && at[1] * at[2] == numbers->len - LEADING;
}

static int cpu_number(const Reader *reader, size_t column) {
    return column < reader->cpus->len ? g_array_index(reader->cpus, int, column) : (int)column;
}

// IPC must be a ratio of sums, so the printed CPI is turned back into counts.
static void derive_counts(Reader *reader, char **labels, const double *values, size_t cpus, size_t sample) {
    const double *unhalted = NULL, *cpi = NULL;
    for (size_t i = 0; labels[i]; i++) {
        if (text_after(labels[i], "Runtime unhalted"))
            unhalted = values + i * cpus;
        if (text_equal(labels[i], "CPI"))
            cpi = values + i * cpus;
    }
    for (size_t i = 0; unhalted && cpi && reader->clock > 0 && i < cpus; i++) {
        Scope scope = scope_core(-1, cpu_number(reader, i));
        double cycles = unhalted[i] * reader->clock;
        series_set(import_derived(reader->import, "cycles", "", scope), sample, cycles);
        series_set(import_derived(reader->import, "instructions", "", scope), sample,
                   cpi[i] > 0    ? cycles / cpi[i]
                   : cycles == 0 ? 0
                                 : NAN);
    }
}

static void end_run(Reader *reader) {
    reader->import->track->timing =
        g_strdup("Each sample lasts from the previous row's total runtime to its own row's.");
    import_end_run(reader->import);
}

static void take_row(Reader *reader, const double *row) {
    Import *import = reader->import;
    size_t group = (size_t)row[0] - 1, metrics = (size_t)row[1], cpus = (size_t)row[2];
    if (reader->groups->len == 0) {
        import_fail(import, "these look like LIKWID timeline rows without their '# GID' heading, which goes "
                            "to standard output; join the two: cat run.out run.err | bwlens summary -");
        return;
    }
    if (group >= reader->groups->len || g_strv_length(reader->groups->pdata[group]) != LEADING + metrics) {
        import_drop_row(import, "it does not match its group's heading");
        return;
    }
    if (to_nanos(row[3]) <= track_end(import->track))
        end_run(reader);
    char **labels = (char **)reader->groups->pdata[group] + LEADING;
    bool counts = text_equal(labels[1 - LEADING], "EventCount");
    size_t sample = track_length(import->track);
    for (size_t metric = 0; metric < metrics && !import->error; metric++) {
        g_autoptr(GArray) figures = g_array_new(false, false, sizeof(LikwidFigure));
        for (size_t i = 0; i < cpus; i++)
            g_array_append_val(figures,
                               ((LikwidFigure){cpu_number(reader, i), row[LEADING + metric * cpus + i]}));
        likwid_add(import, labels[metric], counts, figures, sample);
    }
    derive_counts(reader, labels, row + LEADING, cpus, sample);
    import_note_sample(import);
    track_add_sample(import->track, MAX(to_nanos(row[3]), 1));
}

static void take_comment(Reader *reader, const char *line) {
    const char *list =
        text_after(line, "# Cores:") ? text_after(line, "# Cores:") : text_after(line, "# HWThreads:");
    if (list) {
        end_run(reader);
        g_ptr_array_set_size(reader->groups, 0);
        g_array_set_size(reader->cpus, 0);
        for (int cpu = 0; (list = text_index(list + strspn(list, "|,"), "", &cpu));)
            g_array_append_val(reader->cpus, cpu);
    } else if (text_after(line, "# GID")) {
        g_ptr_array_add(reader->groups, g_strsplit(line, strchr(line, '|') ? "|" : ",", -1));
    }
}

static void read_likwid_timeline(Import *import) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GArray) cpus = g_array_new(false, false, sizeof(int));
    Reader reader = {import, groups, cpus, 0};
    while (import_next_pasted(import)) {
        const char *line = g_strchomp(import->line.text), *clock = text_after(line, "CPU clock:");
        if (clock && !rate_parse(clock, (Dimension){0}, &reader.clock))
            reader.clock = 0;
        if (*line == '#')
            take_comment(&reader, line);
        g_autoptr(GArray) numbers = read_numbers(line);
        if (is_whole_row(numbers) && !import->line.unended)
            take_row(&reader, &g_array_index(numbers, double, 0));
        else if (numbers->len > LEADING)
            import_drop_row(import, "it is cut short or damaged");
    }
    if (groups->len && import->runs->len == 0 && track_length(import->track) == 0 &&
        import->run->warnings->len == 0)
        import_warn(import, WARN_CUT_LOG,
                    "LIKWID writes its rows to standard error, so join that to this file");
    end_run(&reader);
}

static Evidence recognise_likwid_timeline(const char *line) {
    if (text_after(line, "# GID"))
        return EVIDENCE_WORDS;
    g_autoptr(GArray) numbers = g_str_has_prefix(line, "1 ") ? read_numbers(line) : NULL;
    return numbers && is_whole_row(numbers) && strchr(line, '.') ? EVIDENCE_SHAPE : EVIDENCE_NONE;
}

const Format likwid_timeline_format = {"likwid-timeline", recognise_likwid_timeline, read_likwid_timeline,
                                       NULL};
