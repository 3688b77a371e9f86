#include "ingest/read/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define CHUNK_BYTES (256U << 10)
#define CHUNKS_AHEAD 8
// A small file is over before a thread would pay.
#define AHEAD_FROM 16

typedef struct {
    int count, status, error_number;
    char bytes[CHUNK_BYTES];
} Chunk;

struct Chunks {
    char *path;
    gzFile file;
    bool regular; // a read from anything else could block, and the thread with it
    size_t given;
    Chunk *current;
    GThread *reader;
    GAsyncQueue *empty, *full;
    gint closing;
};

Chunks *chunks_open(const char *path, GError **error) {
    int descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_NULL(error, "%s: cannot be opened: %s; check the path", path, g_strerror(errno));
    struct stat facts;
    Chunks *chunks = g_new(Chunks, 1);
    *chunks = (Chunks){.path = g_strdup(path),
                       .regular = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode),
                       .current = g_new(Chunk, 1),
                       .empty = g_async_queue_new_full(g_free),
                       .full = g_async_queue_new_full(g_free)};
    chunks->file = gzdopen(descriptor, "rb");
    return chunks;
}

// Returns whether more may follow.
static bool fill(gzFile file, Chunk *chunk) {
    chunk->count = gzread(file, chunk->bytes, CHUNK_BYTES);
    chunk->error_number = errno;
    gzerror(file, &chunk->status);
    return chunk->count > 0 && chunk->status == Z_OK;
}

static void *read_ahead(void *data) {
    Chunks *chunks = data;
    for (bool more = true; more;) {
        Chunk *chunk = g_async_queue_pop(chunks->empty);
        more = !g_atomic_int_get(&chunks->closing) && fill(chunks->file, chunk);
        g_async_queue_push(chunks->full, chunk);
    }
    return NULL;
}

bool chunks_next(Chunks *chunks, char **bytes, size_t *count, GError **error) {
    if (++chunks->given == AHEAD_FROM && chunks->regular && g_get_num_processors() > 1) {
        for (int i = 0; i < CHUNKS_AHEAD; i++)
            g_async_queue_push(chunks->empty, g_new(Chunk, 1));
        chunks->reader = g_thread_try_new("read-ahead", read_ahead, chunks, NULL);
    }
    if (chunks->reader) {
        g_async_queue_push(chunks->empty, chunks->current);
        chunks->current = g_async_queue_pop(chunks->full);
    } else {
        fill(chunks->file, chunks->current);
    }
    const Chunk *chunk = chunks->current;
    if (chunk->status == Z_ERRNO)
        return FAIL(error, "%s: cannot be read: %s; check the path", chunks->path,
                    g_strerror(chunk->error_number));
    if (chunk->count < 0 || chunk->status != Z_OK)
        return FAIL(error, "%s: the gzip data is %s; copy or compress the log again", chunks->path,
                    chunk->status == Z_BUF_ERROR ? "cut short" : "damaged, or fails its checksum");
    *bytes = chunks->current->bytes;
    *count = (size_t)chunk->count;
    return true;
}

void chunks_close(Chunks *chunks) {
    g_atomic_int_set(&chunks->closing, true);
    g_async_queue_push(chunks->empty, chunks->current);
    if (chunks->reader)
        g_thread_join(chunks->reader);
    g_async_queue_unref(chunks->empty);
    g_async_queue_unref(chunks->full);
    gzclose(chunks->file);
    g_free(chunks->path);
    g_free(chunks);
}
