// What every module needs: GLib, time, errors and the stated limits.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef int64_t Nanos;
#define SECOND ((Nanos)1000000000)

static inline double to_seconds(Nanos time) {
    return (double)time / 1e9;
}
static inline Nanos to_nanos(double seconds) {
    return llround(seconds * 1e9);
}

// docs/limits.md lists these for users.
#define MAX_LINE_BYTES ((size_t)16 << 20)
#define MAX_SERIES 100000
#define MAX_THREAD_SERIES 1000000
#define MAX_RUNS 100000
#define MAX_MATCHES 2000000
#define MAX_RUN_SECONDS 1e8
#define MAX_FORMULA_DEPTH 64
#define MAX_FORMULA_TERMS 1000

// For a loop over millions of samples: compiles it for wider vectors too, and lets the CPU choose.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

// Visits the elements of a GPtrArray, none of which may be NULL.
#define FOR_EACH(Type, item, array)                                                                          \
    for (__typeof__(Type) **item##_cursor = (void *)(array)->pdata, *(item);                                 \
         item##_cursor && (void **)item##_cursor < (array)->pdata + (array)->len &&                          \
         ((item) = *item##_cursor);                                                                          \
         item##_cursor++)

typedef enum {
    FAULT_INPUT,
    FAULT_NOT_A_LOG,
    FAULT_EMPTY_LOG,
    FAULT_DAMAGED,
    FAULT_MISSING_NAME,
    FAULT_LAYOUT
} Fault;
#define BWLENS_ERROR g_quark_from_static_string("bwlens")

// Whether a file was passed over for holding no counts, and not for a fault in them.
static inline bool fault_is_no_log(const GError *error) {
    return error->code == FAULT_NOT_A_LOG || error->code == FAULT_EMPTY_LOG;
}

// Sets `error` to one line, "cause; what to do". Always false, so that a caller can return it.
#define FAIL(error, ...) (g_set_error(error, BWLENS_ERROR, FAULT_INPUT, __VA_ARGS__), false)
#define FAIL_NULL(error, ...) (g_set_error(error, BWLENS_ERROR, FAULT_INPUT, __VA_ARGS__), NULL)

// `number` is an errno.
static inline bool fail_to_write(const char *path, int number, GError **error) {
    return FAIL(error, "%s: cannot be written: %s; check the folder and its free space", path,
                g_strerror(number));
}

// Adds a sentence to a GPtrArray that frees its strings.
#define SAY(list, ...) g_ptr_array_add(list, g_strdup_printf(__VA_ARGS__))
