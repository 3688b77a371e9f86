#include "ingest/read/chunks.h"

#include "ingest/base/parallel.h"
#include "ingest/read/unpack.h"

#define CHUNK_BYTES (256U << 10)
// A small file is over before a thread would pay.
#define AHEAD_FROM 6
// More could not be kept busy by the one thread that takes the rows.
#define MOST_HELPERS 5
#define CHUNKS_PER_THREAD 4

typedef struct {
    // On AMD's Zen 3, the kernel copies five times slower to a place that is 1 to 31 bytes into a page.
    _Alignas(64) char bytes[CHUNK_BYTES];
    size_t count;
    GError *failure;
    ScannedRows rows;
    size_t scanned_by; // the scanner's number, or 0
    bool ready;
} Chunk;

struct Chunks {
    char *path;
    Bytes *bytes;
    Unpacker *unpacker;
    Chunk *current;
    GPtrArray *helpers;
    bool in_any_order; // the chunks from AHEAD_FROM on are plain bytes of a file, at known places

    GMutex lock; // of all that follows, and of each chunk's `ready`
    GCond changed;
    GPtrArray *ring;
    size_t used, claimed; // chunks that the caller is done with, and that some thread has begun
    bool unpacking, ended;
    Scanner scanner;
    size_t scanner_number, scanning;
};

static Chunk *chunk_new(void) {
    Chunk *chunk = aligned_alloc(_Alignof(Chunk), sizeof(Chunk));
    if (!chunk)
        abort();
    chunk->failure = NULL;
    chunk->rows = (ScannedRows){0};
    chunk->ready = false;
    return chunk;
}

static void chunk_free(void *data) {
    Chunk *chunk = data;
    g_clear_error(&chunk->failure);
    g_free(chunk->rows.records);
    free(chunk);
}

Chunks *chunks_open(const char *path, GError **error) {
    Bytes *bytes = bytes_open(path, error);
    if (!bytes)
        return NULL;
    Chunks *chunks = g_new(Chunks, 1);
    *chunks = (Chunks){.path = g_strdup(path),
                       .bytes = bytes,
                       .helpers = g_ptr_array_new(),
                       .ring = g_ptr_array_new_with_free_func(chunk_free),
                       .scanner_number = 1};
    g_mutex_init(&chunks->lock);
    g_cond_init(&chunks->changed);
    g_ptr_array_add(chunks->ring, chunk_new());
    chunks->unpacker = unpacker_new(bytes, chunks->path);
    return chunks;
}

static Chunk *chunk_at(const Chunks *chunks, size_t number) {
    return chunks->ring->pdata[number % chunks->ring->len];
}

static void fill(Chunks *chunks, Chunk *chunk, size_t number) {
    bool done =
        chunks->in_any_order
            ? bytes_read_ahead(chunks->bytes, (number - AHEAD_FROM) * CHUNK_BYTES, chunk->bytes, CHUNK_BYTES,
                               &chunk->count, &chunk->failure)
            : unpacker_read(chunks->unpacker, chunk->bytes, CHUNK_BYTES, &chunk->count, &chunk->failure);
    if (!done)
        chunk->count = 0;
}

// Its first and last lines may reach into other chunks.
static void scan_chunk(const Scanner *scanner, Chunk *chunk) {
    const char *first = memchr(chunk->bytes, '\n', chunk->count);
    const char *last = memrchr(chunk->bytes, '\n', chunk->count);
    size_t from = first ? (size_t)(first - chunk->bytes) + 1 : 0;
    size_t to = last ? (size_t)(last - chunk->bytes) + 1 : 0;
    scan_all(scanner, chunk->bytes, from, to, &chunk->rows);
}

// Prepares one more chunk, or else waits for a change. The lock is held before and after.
static void work_or_wait(Chunks *chunks) {
    if (chunks->ended || chunks->unpacking || chunks->claimed == chunks->used + chunks->ring->len) {
        g_cond_wait(&chunks->changed, &chunks->lock);
        return;
    }
    size_t number = chunks->claimed++;
    Chunk *chunk = chunk_at(chunks, number);
    chunks->unpacking = !chunks->in_any_order;
    g_mutex_unlock(&chunks->lock);
    fill(chunks, chunk, number);
    g_mutex_lock(&chunks->lock);
    chunks->unpacking = false;
    chunks->ended |= chunk->count < CHUNK_BYTES;
    chunk->scanned_by = 0;
    if (chunks->scanner.scan && chunks->helpers->len) {
        Scanner scanner = chunks->scanner;
        chunk->scanned_by = chunks->scanner_number;
        chunks->scanning++;
        g_cond_broadcast(&chunks->changed);
        g_mutex_unlock(&chunks->lock);
        scan_chunk(&scanner, chunk);
        g_mutex_lock(&chunks->lock);
        chunks->scanning--;
    }
    chunk->ready = true;
    g_cond_broadcast(&chunks->changed);
}

static void *help(void *data) {
    Chunks *chunks = data;
    g_mutex_lock(&chunks->lock);
    while (!chunks->ended)
        work_or_wait(chunks);
    g_mutex_unlock(&chunks->lock);
    return NULL;
}

// A read from a pipe can block for ever, and its thread could then not be joined.
static void call_helpers(Chunks *chunks) {
    size_t wanted = bytes_may_block(chunks->bytes) ? 0 : MIN(parallel_threads() - 1, MOST_HELPERS);
    chunks->in_any_order = wanted && !unpacker_unpacks(chunks->unpacker);
    while (wanted && chunks->ring->len < (wanted + 1) * CHUNKS_PER_THREAD)
        g_ptr_array_add(chunks->ring, chunk_new());
    for (size_t i = 0; i < wanted; i++) {
        GThread *helper = g_thread_try_new("read-ahead", help, chunks, NULL);
        if (helper)
            g_ptr_array_add(chunks->helpers, helper);
    }
}

static void move_on(Chunks *chunks) {
    g_mutex_lock(&chunks->lock);
    if (chunks->current) {
        chunks->current->ready = false;
        chunks->used++;
        g_cond_broadcast(&chunks->changed);
    }
    if (chunks->used == AHEAD_FROM)
        call_helpers(chunks);
    chunks->current = chunk_at(chunks, chunks->used);
    while (!chunks->current->ready)
        work_or_wait(chunks);
    g_mutex_unlock(&chunks->lock);
}

// An archive of plain files looks like text, and its logs would run together.
static const char *archive_kind(const Chunk *first) {
    if (first->count >= 512 && memcmp(first->bytes + 257, "ustar", 5) == 0)
        return "tar";
    return first->count >= 4 && memcmp(first->bytes, "PK\3\4", 4) == 0 ? "zip" : NULL;
}

bool chunks_next(Chunks *chunks, char **bytes, size_t *count, GError **error) {
    // A short chunk is the last, even if the file has grown since.
    if (chunks->current && chunks->current->count < CHUNK_BYTES)
        chunks->current->count = chunks->current->scanned_by = 0;
    else
        move_on(chunks);
    Chunk *chunk = chunks->current;
    if (chunk->failure) {
        g_propagate_error(error, g_steal_pointer(&chunk->failure));
        return false;
    }
    if (chunks->used == 0 && archive_kind(chunk)) {
        g_set_error(error, BWLENS_ERROR, FAULT_NOT_A_LOG,
                    "%s: this is a %s archive, not one log; unpack it, and give its folder", chunks->path,
                    archive_kind(chunk));
        return false;
    }
    *bytes = chunk->bytes;
    *count = chunk->count;
    return true;
}

void chunks_set_scanner(Chunks *chunks, const Scanner *scanner) {
    g_mutex_lock(&chunks->lock);
    chunks->scanner = (Scanner){0};
    while (chunks->scanning)
        g_cond_wait(&chunks->changed, &chunks->lock);
    if (scanner)
        chunks->scanner = *scanner;
    chunks->scanner_number++;
    g_mutex_unlock(&chunks->lock);
}

ScannedRows *chunks_scanned(Chunks *chunks) {
    return chunks->current->scanned_by == chunks->scanner_number ? &chunks->current->rows : NULL;
}

void chunks_close(Chunks *chunks) {
    g_mutex_lock(&chunks->lock);
    chunks->ended = true;
    g_cond_broadcast(&chunks->changed);
    g_mutex_unlock(&chunks->lock);
    FOR_EACH (GThread, helper, chunks->helpers)
        g_thread_join(helper);
    g_ptr_array_unref(chunks->helpers);
    g_ptr_array_unref(chunks->ring);
    g_cond_clear(&chunks->changed);
    g_mutex_clear(&chunks->lock);
    unpacker_free(chunks->unpacker);
    bytes_close(chunks->bytes);
    g_free(chunks->path);
    g_free(chunks);
}

size_t chunks_stray_bytes(const Chunks *chunks) {
    return unpacker_stray_bytes(chunks->unpacker);
}
