#include "ingest/read/unpack.h"

#include <zlib.h>
#include <zstd.h>

#define MAGIC_BYTES 4
#define PACKED_BYTES (64U << 10)

typedef enum { PACKING_UNKNOWN, PACKING_NONE, PACKING_GZIP, PACKING_ZSTD } Packing;

struct Unpacker {
    Bytes *bytes;
    const char *path;
    Packing packing;
    unsigned char packed[PACKED_BYTES];
    ZSTD_inBuffer in; // over `packed`, for either library
    z_stream gzip;
    ZSTD_DStream *zstd;
    bool between_streams;
    size_t stray_bytes;
};

Unpacker *unpacker_new(Bytes *bytes, const char *path) {
    Unpacker *unpacker = g_new0(Unpacker, 1);
    unpacker->bytes = bytes;
    unpacker->path = path;
    unpacker->in.src = unpacker->packed;
    return unpacker;
}

void unpacker_free(Unpacker *unpacker) {
    if (unpacker->packing == PACKING_GZIP)
        inflateEnd(&unpacker->gzip);
    ZSTD_freeDStream(unpacker->zstd);
    g_free(unpacker);
}

static bool choose_packing(Unpacker *unpacker, GError **error) {
    if (!bytes_read(unpacker->bytes, unpacker->packed, MAGIC_BYTES, &unpacker->in.size, error))
        return false;
    // pzstd begins with a frame that holds no content.
    bool zstd = memcmp(unpacker->packed, "\x28\xB5\x2F\xFD", 4) == 0 ||
                memcmp(unpacker->packed, "\x50\x2A\x4D\x18", 4) == 0;
    unpacker->packing = memcmp(unpacker->packed, "\x1F\x8B", 2) == 0 ? PACKING_GZIP
                        : zstd                                       ? PACKING_ZSTD
                                                                     : PACKING_NONE;
    if ((zstd && !(unpacker->zstd = ZSTD_createDStream())) ||
        (unpacker->packing == PACKING_GZIP && inflateInit2(&unpacker->gzip, 16 + MAX_WBITS) != Z_OK))
        return FAIL(error, "%s: there is no memory to unpack it; free some", unpacker->path);
    // zstd --long writes windows that are larger than the library takes by default.
    if (zstd)
        ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return true;
}

// Each step returns false on damaged data.
static bool step_gzip(Unpacker *unpacker, ZSTD_outBuffer *out) {
    z_stream *gzip = &unpacker->gzip;
    ZSTD_inBuffer *in = &unpacker->in;
    // As gzip does, this passes over padding after a stream.
    if (unpacker->between_streams && in->pos < in->size && unpacker->packed[in->pos] != 0x1F) {
        unpacker->stray_bytes += unpacker->packed[in->pos++] != 0;
        return true;
    }
    gzip->next_in = unpacker->packed + in->pos;
    gzip->avail_in = (uInt)(in->size - in->pos);
    gzip->next_out = (Bytef *)out->dst + out->pos;
    gzip->avail_out = (uInt)(out->size - out->pos);
    int status = inflate(gzip, Z_NO_FLUSH);
    in->pos = in->size - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    unpacker->between_streams = status == Z_STREAM_END;
    return status == Z_OK || status == Z_BUF_ERROR || (status == Z_STREAM_END && inflateReset(gzip) == Z_OK);
}

static bool step_zstd(Unpacker *unpacker, ZSTD_outBuffer *out) {
    size_t status = ZSTD_decompressStream(unpacker->zstd, out, &unpacker->in);
    unpacker->between_streams = status == 0;
    return !ZSTD_isError(status);
}

static bool unpack(Unpacker *unpacker, ZSTD_outBuffer *out, GError **error) {
    ZSTD_inBuffer *in = &unpacker->in;
    while (out->pos < out->size) {
        if (in->pos == in->size) {
            in->pos = 0;
            if (!bytes_read(unpacker->bytes, unpacker->packed, PACKED_BYTES, &in->size, error))
                return false;
        }
        if (in->size == 0 && unpacker->between_streams)
            break;
        size_t before = out->pos;
        bool sound = unpacker->zstd ? step_zstd(unpacker, out) : step_gzip(unpacker, out);
        if (!sound || (in->size == 0 && out->pos == before && !unpacker->between_streams)) {
            g_set_error(error, BWLENS_ERROR, FAULT_DAMAGED,
                        "%s: the %s data is %s; copy or compress the log again", unpacker->path,
                        unpacker->zstd ? "zstd" : "gzip",
                        sound ? "cut short" : "damaged, or fails its checksum");
            return false;
        }
    }
    return true;
}

bool unpacker_read(Unpacker *unpacker, char *buffer, size_t size, size_t *count, GError **error) {
    if (unpacker->packing == PACKING_UNKNOWN && !choose_packing(unpacker, error))
        return false;
    if (unpacker->packing != PACKING_NONE) {
        ZSTD_outBuffer out = {buffer, size, 0};
        bool done = unpack(unpacker, &out, error);
        *count = out.pos;
        return done;
    }
    size_t magic = unpacker->in.size;
    memcpy(buffer, unpacker->packed, magic);
    unpacker->in.size = 0;
    bool done = bytes_read(unpacker->bytes, buffer + magic, size - magic, count, error);
    *count += magic;
    return done;
}

bool unpacker_unpacks(const Unpacker *unpacker) {
    return unpacker->packing != PACKING_NONE;
}

size_t unpacker_stray_bytes(const Unpacker *unpacker) {
    return unpacker->stray_bytes;
}
