#include "ingest/read/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEPT_BYTES (2 * MAX_LINE_BYTES)

// Lasts as long as the process.
typedef struct {
    GMutex lock;
    int descriptor;   // -1 until it is opened
    GByteArray *kept; // NULL once it has given more than is kept
    size_t given;
} Pipe;

struct Bytes {
    char *path;
    int descriptor;
    Pipe *pipe; // NULL for a file
    size_t offset;
    off_t size; // of a file, when it was opened
};

static Pipe *pipe_of(const char *path) {
    static GHashTable *pipes;
    G_LOCK_DEFINE_STATIC(pipes);
    G_LOCK(pipes);
    if (!pipes)
        pipes = g_hash_table_new(g_str_hash, g_str_equal);
    Pipe *pipe = g_hash_table_lookup(pipes, path);
    if (!pipe) {
        pipe = g_memdup2(&(Pipe){.descriptor = -1, .kept = g_byte_array_new()}, sizeof *pipe);
        g_hash_table_insert(pipes, g_strdup(path), pipe);
    }
    G_UNLOCK(pipes);
    return pipe;
}

static int open_path(const char *path) {
    return g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

static off_t size_now(const Bytes *bytes) {
    struct stat facts;
    return fstat(bytes->descriptor, &facts) == 0 ? facts.st_size : 0;
}

Bytes *bytes_open(const char *path, GError **error) {
    struct stat facts;
    Bytes bytes = {.descriptor = -1};
    if ((g_str_equal(path, "-") ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) == 0 &&
        !S_ISREG(facts.st_mode)) {
        bytes.pipe = pipe_of(path);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&bytes.pipe->lock);
        if (bytes.pipe->descriptor < 0)
            bytes.pipe->descriptor = open_path(path);
        bytes.descriptor = bytes.pipe->descriptor;
    } else if ((bytes.descriptor = open_path(path)) >= 0) {
        off_t start = lseek(bytes.descriptor, 0, SEEK_CUR);
        bytes.offset = (size_t)MAX(start, 0);
        bytes.size = size_now(&bytes);
    }
    if (bytes.descriptor < 0)
        return FAIL_NULL(error, "%s: cannot be opened: %s; check the path", path, g_strerror(errno));
    bytes.path = g_strdup(path);
    return g_memdup2(&bytes, sizeof bytes);
}

void bytes_close(Bytes *bytes) {
    if (!bytes->pipe)
        close(bytes->descriptor);
    g_free(bytes->path);
    g_free(bytes);
}

static ssize_t read_pipe(Pipe *pipe, size_t offset, void *buffer, size_t size) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&pipe->lock);
    if (offset < pipe->given && !pipe->kept) {
        errno = ESPIPE;
        return -1;
    }
    if (offset < pipe->given) {
        size = MIN(size, pipe->given - offset);
        memcpy(buffer, pipe->kept->data + offset, size);
        return (ssize_t)size;
    }
    ssize_t count = read(pipe->descriptor, buffer, size);
    pipe->given += (size_t)MAX(count, 0);
    if (pipe->given > KEPT_BYTES)
        g_clear_pointer(&pipe->kept, g_byte_array_unref);
    else if (count > 0)
        g_byte_array_append(pipe->kept, buffer, (guint)count);
    return count;
}

bool bytes_read_ahead(const Bytes *bytes, size_t skip, void *buffer, size_t size, size_t *count,
                      GError **error) {
    for (*count = 0; *count < size;) {
        char *at = (char *)buffer + *count;
        size_t offset = bytes->offset + skip + *count;
        ssize_t more = bytes->pipe ? read_pipe(bytes->pipe, offset, at, size - *count)
                                   : pread(bytes->descriptor, at, size - *count, (off_t)offset);
        if (more < 0 && errno == ESPIPE)
            return FAIL(error, "%s: a pipe of over 32 MiB cannot be read twice; save it to a file",
                        bytes->path);
        if (more < 0)
            return FAIL(error, "%s: cannot be read: %s; check the path", bytes->path, g_strerror(errno));
        if (more == 0 && (off_t)offset < bytes->size && size_now(bytes) < bytes->size)
            return FAIL(error, "%s: the file shrank while it was read; read it once its writer has finished",
                        bytes->path);
        if (more == 0)
            break;
        *count += (size_t)more;
    }
    return true;
}

bool bytes_read(Bytes *bytes, void *buffer, size_t size, size_t *count, GError **error) {
    bool done = bytes_read_ahead(bytes, 0, buffer, size, count, error);
    bytes->offset += *count;
    return done;
}

bool bytes_may_block(const Bytes *bytes) {
    return bytes->pipe != NULL;
}
