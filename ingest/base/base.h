// What every module needs: GLib, time, errors and the stated limits.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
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

// docs/commands.md lists these for users.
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

// A new array that borrows `item`; an empty one for NULL.
static inline GPtrArray *array_of(const void *item) {
    GPtrArray *array = g_ptr_array_new();
    if (item)
        g_ptr_array_add(array, (void *)item);
    return array;
}

// A new array that borrows the elements from `from` up to `to`.
static inline GPtrArray *array_slice(const GPtrArray *whole, size_t from, size_t to) {
    GPtrArray *array = g_ptr_array_sized_new((guint)(to - from));
    for (size_t i = from; i < to; i++)
        g_ptr_array_add(array, whole->pdata[i]);
    return array;
}

// For sorting upwards.
static inline int compare_numbers(double left, double right) {
    return (left > right) - (left < right);
}

typedef enum {
    FAULT_INPUT,
    FAULT_NOT_A_LOG,
    FAULT_UNREAD, // a log of a kind that is known, and cannot be read
    FAULT_EMPTY_LOG,
    FAULT_DAMAGED,
    FAULT_MISSING_NAME,
    FAULT_LAYOUT
} Fault;
#define BWLENS_ERROR g_quark_from_static_string("bwlens")

// Whether a file was passed over for holding no counts, and not for a fault in them.
static inline bool fault_is_no_log(const GError *error) {
    return error->code == FAULT_NOT_A_LOG || error->code == FAULT_UNREAD || error->code == FAULT_EMPTY_LOG;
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

// Memory that suits the hardware, for what is large or is read by other threads.

// Asks for huge pages if this block from malloc is large. A page fault costs as much as parsing what fills
// the page. Returns the block, which may be NULL.
void *prefer_huge_pages(void *block);
// Zeroed memory in cache lines of its own, so that writes nearby do not slow the threads that read it.
// Release it with free().
void *allocate_apart(size_t size);
