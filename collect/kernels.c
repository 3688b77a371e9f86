#include "collect/team.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The compiler cannot know its value, so it can neither drop the multiplication nor merge the chains.
static const volatile double unknown_one = 1;

// Four sums, so that no addition waits for the one before.
#define DEFINE_KERNELS(kind, name, attributes, bytes, STORE, FENCE, non_temporal)                            \
    typedef double kind##_vector __attribute__((vector_size(bytes), may_alias));                             \
    __attribute__((attributes)) static double kind##_read(const double *from, size_t count) {                \
        kind##_vector a = {0}, b = {0}, c = {0}, d = {0};                                                    \
        for (const kind##_vector *at = (const void *)from; (const double *)at < from + count; at += 4) {     \
            a += at[0];                                                                                      \
            b += at[1];                                                                                      \
            c += at[2];                                                                                      \
            d += at[3];                                                                                      \
        }                                                                                                    \
        double sum = 0;                                                                                      \
        for (size_t lane = 0; lane < (bytes) / sizeof(double); lane++)                                       \
            sum += (a + b + c + d)[lane];                                                                    \
        return sum;                                                                                          \
    }                                                                                                        \
    __attribute__((attributes)) static void kind##_copy(double *to, const double *from, size_t count) {      \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i += (bytes) / sizeof(double))                 \
            STORE(to + i, *(const kind##_vector *)(from + i));                                               \
        FENCE;                                                                                               \
    }                                                                                                        \
    __attribute__((attributes)) static void kind##_triad(double *to, const double *plain,                    \
                                                         const double *scaled, size_t count) {               \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i += (bytes) / sizeof(double))                 \
            STORE(to + i,                                                                                    \
                  *(const kind##_vector *)(plain + i) + TRIAD_SCALE * *(const kind##_vector *)(scaled + i)); \
        FENCE;                                                                                               \
    }                                                                                                        \
    __attribute__((attributes)) static double kind##_compute(const double *seed, size_t steps) {             \
        kind##_vector chains[COMPUTE_CHAINS], zero = {0}, one = zero + unknown_one, step = zero + *seed;     \
        _Pragma("GCC unroll 12") for (size_t c = 0; c < COMPUTE_CHAINS; c++) chains[c] =                     \
            zero + (unknown_one - 1);                                                                        \
        for (size_t i = 0; i < steps; i++) {                                                                 \
            _Pragma("GCC unroll 12") for (size_t c = 0; c < COMPUTE_CHAINS; c++) chains[c] =                 \
                chains[c] * one + step;                                                                      \
        }                                                                                                    \
        _Pragma("GCC unroll 12") for (size_t c = 0; c < COMPUTE_CHAINS; c++) zero += chains[c];              \
        double sum = 0;                                                                                      \
        for (size_t lane = 0; lane < (bytes) / sizeof(double); lane++)                                       \
            sum += zero[lane];                                                                               \
        return sum * (double)sizeof(double) / (COMPUTE_CHAINS * (bytes));                                    \
    }                                                                                                        \
    static const Kernels kind##_kernels = {name,                                                             \
                                           non_temporal,                                                     \
                                           kind##_read,                                                      \
                                           kind##_copy,                                                      \
                                           kind##_triad,                                                     \
                                           kind##_compute,                                                   \
                                           (bytes) / sizeof(double)};

#define PLAIN_STORE(to, value) (*(portable_vector *)(to) = (value))
DEFINE_KERNELS(portable, "portable", , 16, PLAIN_STORE, (void)0, false)
#ifdef __x86_64__
DEFINE_KERNELS(sse2, "sse2", target("sse2"), 16, _mm_stream_pd, _mm_sfence(), true)
DEFINE_KERNELS(avx, "avx", target("avx"), 32, _mm256_stream_pd, _mm_sfence(), true)
DEFINE_KERNELS(fma, "avx", target("avx,fma"), 32, _mm256_stream_pd, _mm_sfence(), true)
DEFINE_KERNELS(avx512, "avx512", target("avx512f"), 64, _mm512_stream_pd, _mm_sfence(), true)
#endif

GPtrArray *kernels_available(void) {
    GPtrArray *available = g_ptr_array_new();
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        g_ptr_array_add(available, (Kernels *)&avx512_kernels);
    if (__builtin_cpu_supports("avx"))
        g_ptr_array_add(available, (Kernels *)(__builtin_cpu_supports("fma") ? &fma_kernels : &avx_kernels));
    g_ptr_array_add(available, (Kernels *)&sse2_kernels);
#endif
    g_ptr_array_add(available, (Kernels *)&portable_kernels);
    return available;
}
