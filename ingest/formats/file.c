#include "ingest/formats/file.h"

#include "ingest/base/text.h"
#include "ingest/formats/registry.h"

#define MAX_PREAMBLE_BYTES ((uint64_t)256 << 20)

// What the lines before a format's first held.
typedef struct {
    bool text, binary, benchmark;
} Preamble;

static void refuse(Import *import, Preamble seen) {
    const char *cause = "no counter log is recognised in it; bwlens reads " FORMAT_LIST
                        ", and tables headed like 'time [s],memory.read [B]'";
    if (!seen.text)
        cause =
            "the file is empty; check that the tool ran, and note that perf stat writes to standard error";
    else if (seen.binary)
        cause =
            "the file is not plain text; unpack it (only gzip is read), or name its encoding with --encoding";
    else if (seen.benchmark)
        cause = "this is a benchmark's report, not a counter log; give it to --peak";
    g_set_error(&import->error, BWLENS_ERROR, FAULT_NOT_A_LOG, "%s: %s", import->path, cause);
}

static void detect(Import *import) {
    Preamble seen = {0};
    while (!import->format && lines_bytes_read(import->lines) < MAX_PREAMBLE_BYTES && import_next(import)) {
        char *text = import->line.text;
        lines_remember(import->lines, &import->line);
        seen.binary |= strlen(text) < import->line.length;
        text_clean_pasted(text);
        seen.text |= seen.binary || *text_skip_blanks(text) != '\0';
        seen.benchmark |= g_str_has_prefix(text, "Triad:") || strstr(text, "Memory Latency Checker") ||
                          text_after(text, "ALL Reads");
        import->format = *text ? format_recognise(text) : NULL;
    }
    if (!import->format && !import->error)
        refuse(import, seen);
}

static void explain_emptiness(Import *import) {
    g_autofree char *reason = NULL;
    FOR_EACH (Warning, warning, import->run->warnings)
        if (!reason && warning_is_strict(warning))
            reason = warning_message(warning);
    g_set_error(&import->error, BWLENS_ERROR, FAULT_NOT_A_LOG,
                "%s: this %s log has no readable rows%s%s%s; check that the tool ran to its first sample",
                import->path, import->format->name, reason ? " (" : "", reason ? reason : "",
                reason ? ")" : "");
}

GPtrArray *import_file(const char *path, const ReadOptions *options, GArray *matches, GError **error) {
    g_autoptr(Lines) lines = lines_open(path, options->encoding, error);
    if (!lines)
        return NULL;
    g_autoptr(GPtrArray) runs = run_list_new();
    Import import = import_begin(path, lines, options, runs);
    import.matches = matches;
    detect(&import);
    if (import.format) {
        import_end_run(&import);
        lines_replay(lines);
        import.format->read(&import);
        import_end_run(&import);
        if (runs->len)
            warnings_copy(((Run *)runs->pdata[runs->len - 1])->warnings, import.run->warnings);
        else if (!import.error)
            explain_emptiness(&import);
    }
    run_free(import.run);
    if (import.error) {
        g_propagate_error(error, import.error);
        return NULL;
    }
    for (size_t i = 0; runs->len > 1 && i < runs->len; i++)
        ((Run *)runs->pdata[i])->number = i + 1;
    return g_steal_pointer(&runs);
}
