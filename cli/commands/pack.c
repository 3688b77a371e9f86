#include "cli/commands/pack.h"

#include "ingest/base/text.h"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

typedef struct {
    FILE *out;
    ZSTD_CStream *stream;
} Zstd;

void pack_check_name(const char *path, Warnings *warnings) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (ending && text_is_one_of(ending, ".xz|.bz2|.lz4|.zip|.7z|.tgz"))
        warnings_add(warnings, WARN_NOT_COMPRESSED,
                     "the output is not compressed, though its name ends in %s; end it in .gz or .zst",
                     ending);
}

static ssize_t write_gzip(void *file, const char *bytes, size_t count) {
    return (ssize_t)gzfwrite(bytes, 1, count, file);
}

static int close_gzip(void *file) {
    return gzclose(file) == Z_OK ? 0 : EOF;
}

static bool push_zstd(Zstd *zstd, ZSTD_inBuffer *in, ZSTD_EndDirective directive) {
    char packed[BUFSIZ];
    for (size_t left = 1; directive == ZSTD_e_end ? left > 0 : in->pos < in->size;) {
        ZSTD_outBuffer out = {packed, sizeof packed, 0};
        left = ZSTD_compressStream2(zstd->stream, &out, in, directive);
        if (ZSTD_isError(left) || fwrite(packed, 1, out.pos, zstd->out) != out.pos)
            return false;
    }
    return true;
}

static ssize_t write_zstd(void *zstd, const char *bytes, size_t count) {
    return push_zstd(zstd, &(ZSTD_inBuffer){bytes, count, 0}, ZSTD_e_continue) ? (ssize_t)count : 0;
}

static int close_zstd(void *data) {
    g_autofree Zstd *zstd = data;
    bool whole = push_zstd(zstd, &(ZSTD_inBuffer){"", 0, 0}, ZSTD_e_end);
    ZSTD_freeCStream(zstd->stream);
    return whole ? 0 : EOF;
}

FILE *pack_open(const char *path, FILE *out) {
    if (g_str_has_suffix(path, ".gz")) {
        gzFile file = gzdopen(dup(fileno(out)), "wb");
        return file
                   ? fopencookie(file, "w", (cookie_io_functions_t){.write = write_gzip, .close = close_gzip})
                   : NULL;
    }
    Zstd zstd = {out, ZSTD_createCStream()};
    if (!zstd.stream)
        return NULL;
    ZSTD_CCtx_setParameter(zstd.stream, ZSTD_c_checksumFlag, 1);
    return fopencookie(g_memdup2(&zstd, sizeof zstd), "w",
                       (cookie_io_functions_t){.write = write_zstd, .close = close_zstd});
}
