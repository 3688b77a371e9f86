// Programs whose dependence on memory is known: workload stream|chase|compute|copy.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// 256 MiB, which is more than the cache that any test machine gives one thread.
#define WORDS ((uint64_t)1 << 25)
#define LINE_WORDS 8
#define LINES (WORDS / LINE_WORDS)

__attribute__((noinline)) static uint64_t stream(uint64_t *words) {
    for (int pass = 0; pass < 16; pass++)
        for (uint64_t i = 0; i < WORDS; i += LINE_WORDS)
            ((volatile uint64_t *)words)[i]++;
    return words[0];
}

__attribute__((noinline)) static uint64_t chase(const uint64_t *words) {
    uint64_t at = 0;
    for (uint64_t step = 0; step < LINES; step++)
        at = words[at];
    return at;
}

__attribute__((noinline)) static uint64_t compute(uint64_t seed) {
    for (int step = 0; step < 20000000; step++)
        seed = UINT64_MAX / (seed | 3) % 1000003 + 7;
    return seed;
}

// Fills 16 MiB and copies it, in pieces of 64 KiB.
static int copy(void) {
    static char from[1 << 16], to[sizeof from];
    // Volatile, so that the C library's functions are called and not the compiler's own.
    volatile size_t size = sizeof from;
    for (int piece = 0; piece < 256; piece++) {
        memset(from, piece, size);
        memcpy(to, from, size);
    }
    return to[0] != from[0];
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    if (strcmp(argv[1], "copy") == 0)
        return copy();
    if (strcmp(argv[1], "compute") == 0)
        return printf("%llu\n", (unsigned long long)compute((uint64_t)argc)) < 0;
    uint64_t *words = calloc(WORDS, sizeof *words);
    if (!words)
        return 2;
    // A congruence of full period visits every line, in an order that no prefetcher follows.
    for (uint64_t line = 0; line < LINES; line++)
        words[line * LINE_WORDS] = (line * 1664525 + 1013904223) % LINES * LINE_WORDS;
    uint64_t result = strcmp(argv[1], "chase") == 0 ? chase(words) : stream(words);
    free(words);
    return printf("%llu\n", (unsigned long long)result) < 0;
}
