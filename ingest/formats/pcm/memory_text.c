// The text of Intel PCM's `pcm-memory`: boxes with sockets side by side, closed by the system's totals.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/pcm/columns.h"
#include "ingest/formats/registry.h"

#define MOST_BOXES 16

// A row of writes names nothing, and belongs to the part that the row above it opened.
typedef struct {
    int socket, index;
    enum { PART_OTHER, PART_CHANNEL, PART_CXL_PORT } part;
} Box;

typedef struct {
    Import *import;
    Banner banner;
    Box boxes[MOST_BOXES];
    Nanos elapsed; // of the coming sample, where the log gives it
    bool other_memories, hbm, open, framed, titled, has_reads;
    bool has_closed;  // a System line has ended a sample; without those, a sample ends where the next begins
    GHashTable *seen; // the series of this sample
} Reader;

static void close_sample(Reader *reader) {
    Import *import = reader->import;
    Nanos length = reader->elapsed;
    if (length) {
        if (!import->track->timing)
            import->track->timing = g_strdup("Each sample lasts its 'Time elapsed'.");
    } else if (reader->banner.interval && !import->options->interval) {
        // pcm-memory raises a shorter delay to 1 s for text output.
        length = MAX(reader->banner.interval, SECOND);
        if (!import->track->timing)
            import->track->timing = g_strdup("Each sample is as long as the banner's 'Update every'.");
    } else {
        length = import_assume_interval(import);
    }
    if (to_seconds(track_end(import->track) + length) > MAX_RUN_SECONDS)
        import_fail(import, "the run passes the limit of 3 years; check --interval");
    else
        track_add_sample(import->track, track_end(import->track) + length);
    if (track_length(import->track) == 1)
        import_select(import);
    reader->elapsed = 0;
    reader->open = false;
    g_hash_table_remove_all(reader->seen);
}

static void set(Reader *reader, const char *name, const char *unit, Scope scope, double value) {
    Series *series = import_series(reader->import, name, unit, scope);
    if (g_hash_table_contains(reader->seen, series) && text_has(unit, "MB/s")) {
        if (reader->has_closed)
            import_warn_here(reader->import, WARN_DROPPED_ROW, "a sample lacks its closing System lines");
        close_sample(reader);
    }
    g_hash_table_add(reader->seen, series);
    // A channel without traffic is left out.
    if (scope.kind == SCOPE_CHANNEL)
        series->absent = 0;
    if (series->wanted)
        series_set(series, track_length(reader->import->track), value);
    if (!reader->open)
        import_note_sample(reader->import);
    reader->open = true;
}

static const char *direction(const char *label) {
    return text_has(label, "Read") ? "Read" : text_has(label, "Write") ? "Write" : NULL;
}

// Names follow the CSV's, so that one row of the counter table serves both.
static void take_system_figure(Reader *reader, const char *label, double value) {
    const char *way = direction(label), *memory = text_has(label, "DRAM") && !text_has(label, "MCDRAM")
                                                      ? "DRAM"
                                                  : text_has(label, "PMM") ? "PMM"
                                                  : text_has(label, "CXL") ? "CXL"
                                                                           : NULL;
    if (!way) {
        if (!text_has(label, "Memory Throughput"))
            return;
        // A log can be cut down to this line.
        if (!reader->open && !reader->other_memories)
            set(reader, "Memory bandwidth", "MB/s", scope_system(), value);
        reader->has_closed = true;
        close_sample(reader);
        return;
    }
    // The totals that are called DRAM add HBM.
    g_autofree char *name =
        memory ? g_strconcat(memory, way, reader->hbm && *memory == 'D' ? " with HBM" : NULL, NULL)
               : g_strconcat(way, reader->other_memories ? " of all memories" : NULL, NULL);
    set(reader, name, "MB/s", scope_system(), value);
}

static void take_title(Reader *reader, Box *box, const char *text) {
    int socket = 0;
    reader->titled |= text_index(text, "Socket", &box->socket) || text_has(text, "Processor socket");
    // With HBM, the two boxes are one socket's two memories.
    if (text_index(text, "Processor socket", &socket))
        reader->boxes[0].socket = reader->boxes[1].socket = socket;
    if (text_after(text, "CXL Port"))
        box->index = -1;
    if (text_after(text, ".mem"))
        *box = (Box){box->socket, box->index + 1, PART_CXL_PORT};
}

static void take_socket_figure(Reader *reader, int socket, const char *label, double value) {
    // "Mem Write(MB/s)" has no blank before its unit in some releases.
    g_autofree char *words = g_strstrip(g_strndup(label, strcspn(label, "(")));
    bool bytes = text_has(label, "(MB/s)");
    reader->has_reads |= text_has(words, "Read");
    // A log can be cut down to these lines.
    bool alone = text_equal(words, "Memory") && !reader->has_reads && !reader->other_memories;
    g_autofree char *name =
        g_strconcat(alone ? "Memory bandwidth" : words, bytes ? " (MB/s)" : " (T/s)", NULL);
    set(reader, name, bytes ? "MB/s" : "1/s", scope_socket(socket), value);
}

static void take_part_figure(Reader *reader, Box *box, const char *label, double value) {
    if (text_index(label, "Mem Ch", &box->index) || text_index(label, "DRAM Ch", &box->index) ||
        text_index(label, "DDR4 Ch", &box->index))
        box->part = PART_CHANNEL;
    else if (text_index(label, ".mem", &box->index))
        box->part = PART_CXL_PORT;
    else if (!text_after(label, "Writes") && !text_after(label, "PMM"))
        box->part = PART_OTHER;
    if (box->part == PART_CHANNEL && !reader->titled && !reader->has_closed && box->socket > 0 &&
        track_length(reader->import->track) == 1)
        import_warn(reader->import, WARN_ASSUMED_SCOPE,
                    "the boxes of channels have no 'Socket' titles, so each row of boxes is taken as one "
                    "sample of all sockets; keep the Socket or System lines in the log");
    if (box->part == PART_CHANNEL) {
        g_autofree char *name =
            g_strconcat("Channel ", text_has(label, "PMM") ? "PMM_" : "", direction(label), NULL);
        set(reader, name, "MB/s", scope_channel(box->socket, box->index), value);
    }
    if (box->part == PART_CXL_PORT)
        set(reader, phrase("CXL.mem_P%d%s", box->index, direction(label)).text, "MB/s",
            scope_socket(box->socket), value);
}

static void take_box(Reader *reader, Box *box, char *text) {
    text += strspn(text, " \t\r|-");
    char *colon = strrchr(text, ':');
    const char *rest = NULL;
    double value = NAN;
    int socket = 0;
    if (!colon) {
        take_title(reader, box, text);
        return;
    }
    const char *end = number_scan(text_skip_blanks(colon + 1), &value);
    if (!text_has(text, "/s)") || (end && !text_after(end, "--")) || (!end && reader->import->line.unended))
        return;
    *colon = '\0';
    reader->other_memories |= pcm_names_other_memory(g_strchomp(text));
    reader->hbm |= pcm_names_hbm(text);
    value = end ? value : NAN;
    bool of_part = strchr(text, ':') || text_after(text, "Writes");
    if (text_after(text, "System"))
        take_system_figure(reader, text, value);
    else if ((rest = text_index(text, "NODE", &socket)) || (rest = text_index(text, "SKT", &socket)))
        take_socket_figure(reader, socket, rest, value);
    else if (!of_part && ((rest = text_after(text, "DRAM")) || (rest = text_after(text, "DDR4"))))
        take_socket_figure(reader, box->socket, rest, value);
    else if (!of_part && pcm_names_hbm(text))
        take_socket_figure(reader, box->socket, text, value);
    else if (direction(text))
        take_part_figure(reader, box, text, value);
}

static bool is_boxed(const char *line) {
    return g_str_has_prefix(line, "|--");
}

static void read_pcm_memory_text(Import *import) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Reader reader = {.import = import, .seen = seen};
    for (int box = 0; box < MOST_BOXES; box++)
        reader.boxes[box].socket = box;
    import->is_own = is_boxed;
    import->track->coverage = COVERS_SYSTEM;
    while (import_next_pasted(import)) {
        char *text = import->line.text;
        int milliseconds = 0;
        if (text_index(text, "Time elapsed:", &milliseconds))
            reader.elapsed = milliseconds * (SECOND / 1000);
        reader.framed |= strstr(text, "|-----") != NULL;
        if (!strstr(text, "--")) {
            banner_read(&reader.banner, text);
            continue;
        }
        // The program's own output may be glued to the front.
        char *frame = strstr(text, "|--");
        text = frame && !g_str_has_prefix(text_skip_blanks(text), "--") ? frame : text;
        for (size_t box = 0; text && box < MOST_BOXES; box++) {
            char *next = strstr(text, "||");
            if (next)
                *next++ = '\0';
            take_box(&reader, &reader.boxes[box], text);
            text = next;
        }
    }
    // Lines that were cut out of their boxes are whole if the last sample has all that the others have.
    size_t samples = track_length(import->track);
    bool whole = !reader.has_closed && (samples ? g_hash_table_size(seen) == import->track->series_count
                                                : !reader.framed && !import->line.unended);
    if (reader.open && whole)
        close_sample(&reader);
    else if (reader.open)
        import_drop_row(import, "the log ends within a sample");
}

static Evidence recognise_pcm_memory_text(const char *line) {
    return evidence_if(strstr(line, "--") &&
                       (strstr(line, "Throughput(MB/s)") || strstr(line, "Reads (MB/s):") ||
                        strstr(line, "Mem Read (MB/s)") || strstr(line, " Memory (MB/s):")));
}

const Format pcm_memory_text_format = {"pcm-memory-text", recognise_pcm_memory_text, read_pcm_memory_text,
                                       NULL};
