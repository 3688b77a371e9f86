#include "ingest/read/lines.h"

#include "ingest/read/chunks.h"

#define REMEMBERED_LINES 512

struct Lines {
    char *path, *encoding;
    Chunks *chunks;
    GIConv converter;
    GByteArray *undecoded; // NULL for UTF-8, which needs no conversion
    char *decoded;
    char *text, *begin, *end; // the chunk, and what is left of it
    Scanner scanner;
    ScannedRows *ahead; // by other threads; may be NULL
    ScannedRows own;    // of lines that they have not scanned
    bool exhausted;
    GString *joined; // a line that spans chunks
    char line_end;
    size_t number;
    uint64_t bytes_read;
    GQueue remembered; // of Line
    size_t remembered_bytes;
    bool replaying;
    char *replayed;
};

static bool decode(Lines *lines, GError **error) {
    g_byte_array_append(lines->undecoded, (guint8 *)lines->begin, (guint)(lines->end - lines->begin));
    gsize used = 0, written = 0;
    g_free(lines->decoded);
    lines->decoded = g_convert_with_iconv((char *)lines->undecoded->data, lines->undecoded->len,
                                          lines->converter, &used, &written, NULL);
    if (!lines->decoded)
        return FAIL(error, "%s: the text is not valid %s; name its encoding with --encoding", lines->path,
                    lines->encoding);
    g_byte_array_remove_range(lines->undecoded, 0, (guint)used);
    lines->text = lines->begin = lines->decoded;
    lines->end = lines->decoded + written;
    return true;
}

static bool refill(Lines *lines, GError **error) {
    size_t count = 0;
    lines->exhausted = true;
    if (!chunks_next(lines->chunks, &lines->begin, &count, error))
        return false;
    lines->text = lines->begin;
    lines->ahead = chunks_scanned(lines->chunks);
    lines->own.used = 0;
    lines->end = lines->begin + count;
    lines->bytes_read += count;
    lines->exhausted = count == 0;
    return !lines->undecoded || count == 0 || decode(lines, error);
}

static const char *marked_encoding(const char *bytes, size_t count) {
    static const struct {
        const char *mark;
        size_t length;
        const char *name;
    } marks[] = {{"\xEF\xBB\xBF", 3, "UTF-8"},
                 {"\xFF\xFE\0\0", 4, "UTF-32LE"},
                 {"\0\0\xFE\xFF", 4, "UTF-32BE"},
                 {"\xFF\xFE", 2, "UTF-16LE"},
                 {"\xFE\xFF", 2, "UTF-16BE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (count >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0)
            return marks[i].name;
    return NULL;
}

static size_t bytes_left(const Lines *lines) {
    return (size_t)(lines->end - lines->begin);
}

static bool read_first_chunk(Lines *lines, const char *encoding, GError **error) {
    if (!refill(lines, error))
        return false;
    const char *marked = marked_encoding(lines->begin, bytes_left(lines));
    lines->encoding = g_strdup(marked ? marked : encoding);
    if (lines->encoding && g_ascii_strcasecmp(lines->encoding, "UTF-8") != 0) {
        lines->converter = g_iconv_open("UTF-8", lines->encoding);
        if ((intptr_t)lines->converter == -1)
            return FAIL(error, "unknown encoding '%s'; 'iconv -l' lists the names", lines->encoding);
        lines->undecoded = g_byte_array_new();
        if (!lines->exhausted && !decode(lines, error))
            return false;
    }
    if (marked && bytes_left(lines) >= 3)
        lines->begin += 3; // the mark, as UTF-8
    bool old_mac =
        !memchr(lines->begin, '\n', bytes_left(lines)) && memchr(lines->begin, '\r', bytes_left(lines));
    lines->line_end = old_mac ? '\r' : '\n';
    return true;
}

Lines *lines_open(const char *path, const char *encoding, GError **error) {
    Chunks *chunks = chunks_open(path, error);
    if (!chunks)
        return NULL;
    g_autoptr(Lines) lines = g_new(Lines, 1);
    *lines = (Lines){.path = g_strdup(path), .chunks = chunks, .joined = g_string_new("")};
    return read_first_chunk(lines, encoding, error) ? g_steal_pointer(&lines) : NULL;
}

static void free_line(void *data) {
    g_free(((Line *)data)->text);
    g_free(data);
}

void lines_close(Lines *lines) {
    if (lines->undecoded) {
        g_iconv_close(lines->converter);
        g_byte_array_unref(lines->undecoded);
    }
    chunks_close(lines->chunks);
    g_queue_clear_full(&lines->remembered, free_line);
    g_string_free(lines->joined, true);
    g_free(lines->own.records);
    g_free(lines->replayed);
    g_free(lines->decoded);
    g_free(lines->encoding);
    g_free(lines->path);
    g_free(lines);
}

static bool next_replayed(Lines *lines, Line *line) {
    g_autofree Line *kept = g_queue_pop_head(&lines->remembered);
    lines->replaying = kept != NULL;
    if (!kept)
        return false;
    g_free(lines->replayed);
    lines->replayed = kept->text;
    *line = *kept;
    return true;
}

// Gathers a line that does not end within the chunk.
static bool join_line(Lines *lines, Line *line, GError **error) {
    GString *joined = g_string_truncate(lines->joined, 0);
    for (char *found = NULL; !found && !lines->exhausted;) {
        found = memchr(lines->begin, lines->line_end, bytes_left(lines));
        g_string_append_len(joined, lines->begin, (found ? found : lines->end) - lines->begin);
        if (joined->len > MAX_LINE_BYTES)
            return FAIL(error,
                        "%s:%zu: the line is longer than the limit of 16 MiB; check that this is a text log",
                        lines->path, lines->number + 1);
        if (found)
            lines->begin = found + 1;
        else if (!refill(lines, error))
            return false;
    }
    if (joined->len == 0 && lines->exhausted)
        return false;
    *line = (Line){
        .text = joined->str, .length = joined->len, .number = line->number, .unended = lines->exhausted};
    return true;
}

static size_t offset_of(const Lines *lines, const char *at) {
    return (size_t)(at - lines->text);
}

// `rows` may be NULL.
static const RowPlace *record_in(const Lines *lines, ScannedRows *rows) {
    const RowPlace *record = rows ? scanned_from(rows, offset_of(lines, lines->begin)) : NULL;
    return record && record->start == offset_of(lines, lines->begin) ? record : NULL;
}

static const RowPlace *next_record(Lines *lines) {
    if (!lines->scanner.scan || lines->exhausted)
        return NULL;
    const RowPlace *record = record_in(lines, lines->ahead);
    return record ? record : record_in(lines, &lines->own);
}

bool lines_next(Lines *lines, Line *line, GError **error) {
    if (lines->replaying && next_replayed(lines, line))
        return true;
    const RowPlace *record = next_record(lines);
    char *found = record ? lines->text + record->next - 1 : NULL;
    if (!found && !lines->exhausted)
        found = memchr(lines->begin, lines->line_end, bytes_left(lines));
    if (found) {
        *line = (Line){.text = lines->begin,
                       .length = (size_t)(found - lines->begin),
                       .record = record,
                       .plan = lines->scanner.plan};
        lines->begin = found + 1;
    } else if (!join_line(lines, line, error)) {
        return false;
    }
    while (line->length > 0 && line->text[line->length - 1] == '\r')
        line->length--;
    line->text[line->length] = '\0';
    line->scanned_length = line->length;
    size_t digits = line->length - (line->length > 1 && line->text[line->length - 1] == '.');
    line->cut_number = line->unended && digits > 0 && g_ascii_isdigit(line->text[digits - 1]);
    line->number = ++lines->number;
    return true;
}

void lines_remember(Lines *lines, const Line *line) {
    Line *copy = g_memdup2(line, sizeof *line);
    copy->text = g_memdup2(line->text, line->length + 1);
    g_queue_push_tail(&lines->remembered, copy);
    lines->remembered_bytes += line->length;
    while (lines->remembered.length > REMEMBERED_LINES || lines->remembered_bytes > 2 * MAX_LINE_BYTES) {
        Line *oldest = g_queue_pop_head(&lines->remembered);
        lines->remembered_bytes -= oldest->length;
        free_line(oldest);
    }
}

void lines_replay(Lines *lines) {
    lines->replaying = true;
}

const char *lines_ahead(const Lines *lines, const char **end) {
    const char *last =
        lines->replaying || lines->line_end != '\n' ? NULL : memrchr(lines->begin, '\n', bytes_left(lines));
    *end = last ? last + 1 : NULL;
    return last ? lines->begin : NULL;
}

static void set_scanner(Lines *lines, Scanner scanner) {
    lines->scanner = scanner;
    lines->ahead = NULL;
    lines->own.used = 0;
    // The other threads see the bytes before they are decoded.
    chunks_set_scanner(lines->chunks, lines->undecoded ? NULL : &scanner);
}

void lines_start_scanning(Lines *lines, Scanner scanner) {
    if (lines->line_end == '\n')
        set_scanner(lines, scanner);
}

void lines_stop_scanning(Lines *lines, const void *plan) {
    if (lines->scanner.plan == plan)
        set_scanner(lines, (Scanner){0});
}

// Up to the next row that another thread has scanned.
static void scan_own(Lines *lines, const void *hint) {
    size_t from = offset_of(lines, lines->begin);
    const RowPlace *known = lines->ahead ? scanned_from(lines->ahead, from) : NULL;
    const char *last =
        known ? lines->text + known->start - 1 : memrchr(lines->begin, '\n', bytes_left(lines));
    if (last)
        scan_while_usual(&lines->scanner, hint, lines->text, from, offset_of(lines, last + 1), &lines->own);
}

RowWalk lines_walk(Lines *lines, const void *hint) {
    if (!lines->scanner.scan || lines->replaying || lines->exhausted)
        return (RowWalk){0};
    if (!next_record(lines))
        scan_own(lines, hint);
    ScannedRows *rows = lines->ahead && record_in(lines, lines->ahead) ? lines->ahead : &lines->own;
    if (rows->passed >= rows->used)
        return (RowWalk){0};
    return (RowWalk){.rows = rows,
                     .text = lines->text,
                     .record = rows->records + rows->passed,
                     .end = rows->records + rows->used,
                     .record_size = rows->record_size,
                     .offset = offset_of(lines, lines->begin)};
}

void lines_pass(Lines *lines, const RowWalk *walk) {
    if (walk->taken == 0)
        return;
    lines->begin = lines->text + walk->offset;
    lines->number += walk->taken;
    walk->rows->passed += walk->taken * walk->record_size;
}

char *lines_peek(const Lines *lines, size_t size) {
    GString *ahead = g_string_new("");
    for (GList *link = lines->remembered.head; link && ahead->len < size; link = link->next)
        g_string_append_printf(ahead, "%s\n", ((Line *)link->data)->text);
    g_string_append_len(ahead, lines->begin, (gssize)MIN(size, bytes_left(lines)));
    return g_string_free(g_string_truncate(ahead, size), false);
}

uint64_t lines_bytes_read(const Lines *lines) {
    return lines->bytes_read;
}

size_t lines_stray_bytes(const Lines *lines) {
    return lines->exhausted ? chunks_stray_bytes(lines->chunks) : 0;
}
