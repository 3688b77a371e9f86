// What must hold for any run, tried on seeded random ones.
#include "ingest/metrics/metric.h"
#include "ingest/model/merge.h"
#include "plot/layout/marks.h"
#include "stats/math/spread.h"
#include "tests/unit/sample_runs.h"

#include <gsl/gsl_sort_double.h>

#define TRIALS 100
#define ASSERT_CLOSE(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 1e-9 * fabs(expected))

typedef struct {
    double total, mean, ipc;
    double counted; // the total without what gaps are taken to have held
} Figures;

static Figures figures_of(Run *run) {
    g_autoptr(Catalog) catalog = catalog_new();
    g_autoptr(Resolver) resolver = resolver_new(run, catalog, NAN);
    g_autoptr(Metric) bandwidth = metric_new(resolver, "bandwidth", NULL, NULL);
    g_autoptr(Metric) ipc = metric_new(resolver, "ipc", NULL, NULL);
    return (Figures){bandwidth->total, bandwidth->mean, ipc->mean, bandwidth->mean * bandwidth->measured};
}

static Run *random_run(const char *name, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    return sample_run((RunSketch){name, (size_t)g_rand_int_range(random, 60, 400), 1e10, 2, .gaps = true},
                      random);
}

static void test_rebinning_conserves_totals_and_rates(void) {
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(Run) run = random_run("a", seed);
        Figures before = figures_of(run);
        Nanos end = run_end(run);
        size_t length = track_length(run_first_track(run));
        run_rebin(run, to_nanos(0.25 + 0.037 * seed), false);
        Figures after = figures_of(run);
        g_assert_cmpuint(track_length(run_first_track(run)), <, length);
        g_assert_cmpint(run_end(run), ==, end);
        ASSERT_CLOSE(after.total, before.total);
        ASSERT_CLOSE(after.mean, before.mean);
        ASSERT_CLOSE(after.ipc, before.ipc);
    }
}

static void test_the_two_sides_of_a_cut_add_up(void) {
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(Run) whole = random_run("a", seed);
        g_autoptr(Run) head = random_run("a", seed);
        g_autoptr(Run) tail = random_run("a", seed);
        Nanos cut = run_end(whole) / (TRIALS + 40) * (seed + 20);
        g_assert_true(run_crop(head, 0, cut) && run_crop(tail, cut, INT64_MAX));
        ASSERT_CLOSE(figures_of(head).counted + figures_of(tail).counted, figures_of(whole).counted);
    }
}

static Run *merged_in_order(guint32 seed, const int order[3]) {
    static const char *const names[] = {"a", "b", "c"};
    g_autoptr(GPtrArray) parts = run_list_new();
    for (int i = 0; i < 3; i++) {
        Run *run = random_run(names[order[i]], 3 * seed + (guint32)order[i]);
        run->start += (Nanos)(seed + 1) * order[i] % 3 * SECOND;
        g_ptr_array_add(parts, run);
    }
    return merge_runs(parts, NULL);
}

static void test_merging_does_not_depend_on_order(void) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (guint32 seed = 0; seed < TRIALS / 4; seed++) {
        g_autoptr(Run) first = merged_in_order(seed, orders[0]);
        for (size_t i = 1; i < G_N_ELEMENTS(orders); i++) {
            g_autoptr(Run) other = merged_in_order(seed, orders[i]);
            g_assert_cmpint(other->start, ==, first->start);
            g_assert_cmpint(run_end(other), ==, run_end(first));
            g_assert_cmpfloat(figures_of(other).total, ==, figures_of(first).total);
            g_assert_cmpfloat(figures_of(other).ipc, ==, figures_of(first).ipc);
        }
    }
}

// A sample of length n is n copies of its value, so sorting the copies gives the weighted percentiles.
static void test_percentiles_equal_a_sort(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        Nanos edges[301] = {0};
        double values[300], copies[1200];
        size_t count = (size_t)g_rand_int_range(random, 1, 300), total = 0;
        for (size_t i = 0; i < count; i++) {
            int length = g_rand_int_range(random, 1, 5);
            values[i] = i % 7 == 6  ? NAN
                        : trial % 2 ? g_rand_int_range(random, 0, 5)
                                    : pow(g_rand_double(random), -4);
            edges[i + 1] = edges[i] + length;
            while (length-- > 0 && !isnan(values[i]))
                copies[total++] = values[i];
        }
        gsl_sort(copies, 1, total);
        Spread spread = spread_of(&(Curve){edges, values, count});
        g_assert_cmpfloat(spread.min, ==, copies[0]);
        g_assert_cmpfloat(spread.p50, ==, copies[(total * 50 + 99) / 100 - 1]);
        g_assert_cmpfloat(spread.p95, ==, copies[(total * 95 + 99) / 100 - 1]);
        g_assert_cmpfloat(spread.max, ==, copies[total - 1]);
    }
}

static void test_decimation_keeps_spikes_and_gaps(void) {
    enum { COUNT = 1000000, COLUMNS = 1000 };
    g_autofree Nanos *edges = g_new0(Nanos, COUNT + 1);
    g_autofree double *values = g_new(double, COUNT);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < COUNT; i++) {
        edges[i + 1] = (i + 1) * SECOND;
        values[i] = i == 123457 ? 9 : i == 654321 ? -9 : i == 500500 ? NAN : g_rand_double(random);
    }
    g_autoptr(GArray) points = decimate_steps(&(Curve){edges, values, COUNT}, (double)COUNT / COLUMNS);
    int highs = 0, lows = 0, gaps = 0;
    for (size_t i = 0; i < points->len; i++) {
        Point point = g_array_index(points, Point, i);
        highs += point.y == 9;
        lows += point.y == -9;
        gaps += isnan(point.x) != 0;
    }
    g_assert_true(highs > 0 && lows > 0 && gaps == 1);
    g_assert_cmpuint(points->len, <=, 4 * COLUMNS + 6);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rebin", test_rebinning_conserves_totals_and_rates);
    g_test_add_func("/crop", test_the_two_sides_of_a_cut_add_up);
    g_test_add_func("/merge", test_merging_does_not_depend_on_order);
    g_test_add_func("/percentiles", test_percentiles_equal_a_sort);
    g_test_add_func("/decimate", test_decimation_keeps_spikes_and_gaps);
    return g_test_run();
}
