#include "ingest/formats/registry.h"

#include "ingest/base/text.h"
#include "ingest/read/endings.h"

#define MAX_PREAMBLE_BYTES ((uint64_t)256 << 20)

// What the lines before a format's first held.
typedef struct {
    bool text, binary, benchmark, sysstat;
} Preamble;

static void refuse(Import *import, Preamble seen) {
    const char *cause = "no counter log is recognised in it; bwlens reads " FORMAT_LIST
                        ", any table with a column of times, headed like 'timestamp,requests', and a "
                        "program's log whose lines begin with a stamp, or "
                        "with a --value that has a group (?<time>...)";
    if (seen.sysstat) {
        import_refuse(import, "this is a binary file of sysstat; make text of it with 'sadf -d FILE -- -A'");
        return;
    }
    if (!seen.text)
        cause =
            "the file is empty; check that the tool ran, and note that perf stat writes to standard error";
    else if (seen.binary)
        cause = "the file is not plain text; unpack it (only gzip and zstd are read), or name its encoding "
                "with --encoding";
    else if (seen.benchmark)
        cause = "this is a benchmark's report, not a counter log; give it to --peak";
    bool lost_run = !seen.text || import->endings->len > 0;
    g_set_error(&import->error, BWLENS_ERROR, lost_run ? FAULT_EMPTY_LOG : FAULT_NOT_A_LOG, "%s: %s",
                import->path, cause);
}

// Reads up to the first line that a format claims: `wanted`, unless that is NULL.
static Claim find_claim(Import *import, const Format *wanted) {
    Preamble seen = {0};
    while (lines_bytes_read(import->lines) < MAX_PREAMBLE_BYTES && import_next(import)) {
        char *text = import->line.text;
        lines_remember(import->lines, &import->line);
        seen.sysstat |= import->line.number == 1 &&
                        (g_str_has_prefix(text, "\x96\xd5") || g_str_has_prefix(text, "\xd5\x96"));
        seen.binary |= strlen(text) < import->line.length;
        text_clean_pasted(text);
        seen.text |= seen.binary || *text_skip_blanks(text) != '\0';
        seen.benchmark |= g_str_has_prefix(text, "Triad:") || strstr(text, "Memory Latency Checker") ||
                          text_after(text, "ALL Reads");
        LinePrefix prefix = prefix_find(text, import->lines);
        bool foreign = false;
        text += prefix_length(&prefix, text, &foreign);
        Claim claim = *text ? format_recognise(text, NULL) : (Claim){0};
        if (claim.format && (!wanted || claim.format == wanted)) {
            import->prefix = prefix;
            return claim;
        }
    }
    if (!import->error)
        refuse(import, seen);
    return (Claim){0};
}

static void note_claim(GArray *readings, Claim claim) {
    for (size_t i = 0; i < readings->len; i++) {
        Claim *known = &g_array_index(readings, ImportAttempt, i).claim;
        if (known->format == claim.format) {
            known->evidence = MAX(known->evidence, claim.evidence);
            return;
        }
    }
    g_array_append_val(readings, ((ImportAttempt){claim}));
}

static void watch_for_others(const char *line, void *readings) {
    Claim first = g_array_index((GArray *)readings, ImportAttempt, 0).claim;
    g_autofree char *clean = g_strdup(line);
    text_clean_pasted(clean);
    Claim claim =
        *clean ? format_recognise(clean, first.evidence > EVIDENCE_SHAPE ? first.format : NULL) : (Claim){0};
    if (claim.format)
        note_claim(readings, claim);
}

static void explain_emptiness(Import *import) {
    g_autofree char *reason = NULL;
    FOR_EACH (Warning, warning, import->run->warnings)
        if (!reason && warning_is_strict(warning))
            reason = warning_message(warning);
    g_set_error(&import->error, BWLENS_ERROR, FAULT_EMPTY_LOG,
                "%s: this %s log has no readable rows%s%s%s; check that the tool ran to its first sample",
                import->path, import->format->name, reason ? " (" : "", reason ? reason : "",
                reason ? ")" : "");
}

static void read_as(Import *import, const Format *format) {
    import->format = format;
    import_end_run(import);
    lines_replay(import->lines);
    format->read(import);
    import_end_run(import);
    if (lines_stray_bytes(import->lines))
        import_warn(import, WARN_DROPPED_ROW,
                    "%zu bytes follow the gzip data and are left out; if rows were appended to the "
                    "compressed file, compress them too, as with 'gzip -c ROWS >> FILE'",
                    lines_stray_bytes(import->lines));
    GPtrArray *runs = import->runs;
    endings_apply(import->endings, runs);
    if (runs->len)
        warnings_copy(((Run *)runs->pdata[runs->len - 1])->warnings, import->run->warnings);
    else if (!import->error)
        explain_emptiness(import);
}

// The first reading finds its own format, and notes in `readings` which others claim a line. Returns NULL or
// at least one run.
static GPtrArray *read_once(const char *path, const ReadOptions *options, GArray *matches, GArray *readings,
                            const Format *wanted, GError **error) {
    g_autoptr(Lines) lines = lines_open(path, options->encoding, error);
    if (!lines)
        return NULL;
    g_autoptr(GPtrArray) runs = run_list_new();
    Import import = import_begin(path, lines, options, runs);
    g_autoptr(GArray) endings = endings_new();
    import.endings = endings;
    import.matches = matches;
    import.lines_searched = wanted ? SIZE_MAX : 0;
    Claim claim = options->format ? (Claim){format_named(options->format), EVIDENCE_SIGNATURE}
                                  : find_claim(&import, wanted);
    if (claim.format && !wanted) {
        note_claim(readings, claim);
        import.watch = claim.evidence < EVIDENCE_SIGNATURE ? watch_for_others : NULL;
        import.watcher = readings;
    }
    if (claim.format)
        read_as(&import, claim.format);
    g_autoptr(GError) failure = g_steal_pointer(&import.error);
    // What one importer could not read may hide another tool's log, or text that is sought.
    while (failure && claim.format && !wanted && (matches || claim.evidence == EVIDENCE_SHAPE) &&
           lines_bytes_read(lines) < MAX_PREAMBLE_BYTES && import_next(&import))
        continue;
    g_clear_error(&import.error);
    run_free(import.run);
    if (!failure)
        return g_steal_pointer(&runs);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static void attempt_clear(void *data) {
    ImportAttempt *reading = data;
    g_clear_pointer(&reading->runs, g_ptr_array_unref);
    g_clear_error(&reading->error);
}

GPtrArray *import_file(const char *path, const ReadOptions *options, GArray *matches, GError **error) {
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(ImportAttempt));
    g_array_set_clear_func(readings, attempt_clear);
    GError *failure = NULL;
    GPtrArray *runs = read_once(path, options, matches, readings, NULL, &failure);
    if (readings->len == 0) {
        g_propagate_error(error, failure);
        return NULL;
    }
    ImportAttempt *all = &g_array_index(readings, ImportAttempt, 0);
    all[0].runs = runs;
    all[0].error = failure;
    for (size_t i = 1; i < readings->len; i++)
        all[i].runs = read_once(path, options, matches, readings, all[i].claim.format, &all[i].error);
    runs = attempts_join(readings, error);
    for (size_t i = 0; runs && runs->len > 1 && i < runs->len; i++)
        ((Run *)runs->pdata[i])->number = i + 1;
    return runs;
}

static const char *format_in_encoding(const char *path, const ReadOptions *options, const char *encoding) {
    ReadOptions plain = {
        .projection.catalog = options->projection.catalog, .zone = options->zone, .encoding = encoding};
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(ImportAttempt));
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) runs = read_once(path, &plain, NULL, readings, NULL, &failure);
    const Format *found = NULL;
    for (size_t i = 0; i < readings->len; i++) {
        Claim claim = g_array_index(readings, ImportAttempt, i).claim;
        bool is_log = i == 0 ? runs || !fault_is_no_log(failure) : claim.evidence >= EVIDENCE_WORDS;
        // A table of results may have a column 'time' too, but no clock.
        bool has_clock = i == 0 && runs && runs->len && ((Run *)runs->pdata[0])->zone;
        if (is_log && (claim.format != &table_format || has_clock))
            found = !found || found == &native_format ? claim.format : found;
    }
    return found                                       ? found->name
           : failure && failure->code == FAULT_DAMAGED ? "perhaps: it is compressed and damaged"
                                                       : NULL;
}

const char *format_of_file(const char *path, const ReadOptions *options) {
    const char *format = format_in_encoding(path, options, NULL);
    return format || !options->encoding ? format : format_in_encoding(path, options, options->encoding);
}
