// The kernels of `peak`, and that a wrong one is caught.
#include "collect/allowance.h"
#include "collect/team.h"

#define COUNT ((size_t)3 * KERNEL_BLOCK)

static void test_results(void) {
    static _Alignas(64) double to[COUNT + KERNEL_BLOCK], ones[COUNT], steps[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        ones[i] = 1;
        steps[i] = (double)i;
    }
    g_autoptr(GPtrArray) available = kernels_available();
    g_assert_cmpstr(((Kernels *)available->pdata[available->len - 1])->name, ==, "portable");
    FOR_EACH (Kernels, kernels, available) {
        g_assert_cmpfloat(kernels->read(steps, COUNT), ==, 18336); // 191 × 192 / 2
        kernels->copy(to, steps, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            g_assert_cmpfloat(to[i], ==, (double)i);
        kernels->triad(to, ones, steps, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            g_assert_cmpfloat(to[i], ==, (double)(1 + 3 * i));
        g_assert_cmpfloat(to[COUNT], ==, 0);
    }
}

static Kernels sound;

static double read_less(const double *from, size_t count) {
    return sound.read(from, count - KERNEL_BLOCK);
}

static void copy_less(double *to, const double *from, size_t count) {
    sound.copy(to, from, count - KERNEL_BLOCK);
}

static void triad_less(double *to, const double *plain, const double *scaled, size_t count) {
    sound.triad(to, plain, scaled, count - KERNEL_BLOCK);
}

static double compute_less(const double *seed, size_t steps) {
    return sound.compute(seed, steps - 1);
}

static void test_wrong_results(void) {
    g_autoptr(GPtrArray) available = kernels_available();
    g_autoptr(GArray) cpus = allowed_cpus();
    sound = *(Kernels *)available->pdata[0];
    Kernels tried[] = {sound, sound, sound, sound, sound};
    tried[1].read = read_less;
    tried[2].copy = copy_less;
    tried[3].triad = triad_less;
    tried[4].compute = compute_less;
    for (size_t i = 0; i < G_N_ELEMENTS(tried); i++) {
        g_autoptr(GError) error = NULL;
        Pass best[KERNEL_COUNT] = {0};
        bool done =
            team_measure(&tried[i], (int *)cpus->data, MIN(cpus->len, 2), 1 << 20, 0.005, best, &error);
        g_assert_cmpint(done, ==, i == 0);
        g_assert_true(done ? best[KERNEL_TRIAD].rate > 0 : strstr(error->message, "wrong result") != NULL);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kernels/results", test_results);
    g_test_add_func("/kernels/wrong-results", test_wrong_results);
    return g_test_run();
}
