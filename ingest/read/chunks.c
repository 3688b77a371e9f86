#include "ingest/read/chunks.h"

#include "ingest/read/unpack.h"

#define CHUNK_BYTES (256U << 10)
#define CHUNKS_AHEAD 8
// A small file is over before a thread would pay.
#define AHEAD_FROM 16

typedef struct {
    // On AMD's Zen 3, the kernel copies five times slower to a place that is 1 to 31 bytes into a page.
    _Alignas(64) char bytes[CHUNK_BYTES];
    size_t count;
} Chunk;

struct Chunks {
    char *path;
    Bytes *bytes;
    Unpacker *unpacker;
    GError *failure; // of the chunk that came empty
    size_t given;
    Chunk *current;
    GThread *reader;
    GAsyncQueue *empty, *full;
    gint closing;
};

static Chunk *chunk_new(void) {
    Chunk *chunk = aligned_alloc(_Alignof(Chunk), sizeof(Chunk));
    if (!chunk)
        abort();
    return chunk;
}

Chunks *chunks_open(const char *path, GError **error) {
    Bytes *bytes = bytes_open(path, error);
    if (!bytes)
        return NULL;
    Chunks *chunks = g_new(Chunks, 1);
    *chunks = (Chunks){.path = g_strdup(path),
                       .bytes = bytes,
                       .current = chunk_new(),
                       .empty = g_async_queue_new_full(free),
                       .full = g_async_queue_new_full(free)};
    chunks->unpacker = unpacker_new(bytes, chunks->path);
    return chunks;
}

// Returns whether more may follow.
static bool fill(Chunks *chunks, Chunk *chunk) {
    if (!unpacker_read(chunks->unpacker, chunk->bytes, CHUNK_BYTES, &chunk->count, &chunks->failure))
        chunk->count = 0;
    return chunk->count > 0;
}

// An archive of plain files looks like text, and its logs would run together.
static const char *archive_kind(const Chunk *first) {
    if (first->count >= 512 && memcmp(first->bytes + 257, "ustar", 5) == 0)
        return "tar";
    return first->count >= 4 && memcmp(first->bytes, "PK\3\4", 4) == 0 ? "zip" : NULL;
}

static void *read_ahead(void *data) {
    Chunks *chunks = data;
    for (bool more = true; more;) {
        Chunk *chunk = g_async_queue_pop(chunks->empty);
        more = !g_atomic_int_get(&chunks->closing) && fill(chunks, chunk);
        g_async_queue_push(chunks->full, chunk);
    }
    return NULL;
}

bool chunks_next(Chunks *chunks, char **bytes, size_t *count, GError **error) {
    if (++chunks->given == AHEAD_FROM && !bytes_may_block(chunks->bytes) && g_get_num_processors() > 1) {
        for (int i = 0; i < CHUNKS_AHEAD; i++)
            g_async_queue_push(chunks->empty, chunk_new());
        chunks->reader = g_thread_try_new("read-ahead", read_ahead, chunks, NULL);
    }
    if (chunks->reader) {
        g_async_queue_push(chunks->empty, chunks->current);
        chunks->current = g_async_queue_pop(chunks->full);
    } else {
        fill(chunks, chunks->current);
    }
    const Chunk *chunk = chunks->current;
    if (chunk->count == 0 && chunks->failure) {
        g_propagate_error(error, g_steal_pointer(&chunks->failure));
        return false;
    }
    if (chunks->given == 1 && archive_kind(chunk)) {
        g_set_error(error, BWLENS_ERROR, FAULT_NOT_A_LOG,
                    "%s: this is a %s archive, not one log; unpack it, and give its folder", chunks->path,
                    archive_kind(chunk));
        return false;
    }
    *bytes = chunks->current->bytes;
    *count = chunk->count;
    return true;
}

void chunks_close(Chunks *chunks) {
    g_atomic_int_set(&chunks->closing, true);
    g_async_queue_push(chunks->empty, chunks->current);
    if (chunks->reader)
        g_thread_join(chunks->reader);
    g_async_queue_unref(chunks->empty);
    g_async_queue_unref(chunks->full);
    unpacker_free(chunks->unpacker);
    bytes_close(chunks->bytes);
    g_clear_error(&chunks->failure);
    g_free(chunks->path);
    g_free(chunks);
}

size_t chunks_stray_bytes(const Chunks *chunks) {
    return unpacker_stray_bytes(chunks->unpacker);
}
