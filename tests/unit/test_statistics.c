// Against values on which SciPy and R agree, and against series whose truth is known.
#include "stats/math/inference.h"
#include "stats/math/outliers.h"
#include "stats/math/segments.h"

#include <gsl/gsl_randist.h>
#include <jansson.h>

#define MOST 64
#define ASSERT_AGREES(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 1e-7 * fabs(expected))

static json_t *reference;

static double number_at(const json_t *object, const char *key, size_t index) {
    const json_t *value = json_object_get(object, key);
    return json_number_value(json_is_array(value) ? json_array_get(value, index) : value);
}

static size_t read_values(const json_t *object, const char *key, double *values) {
    size_t count = json_array_size(json_object_get(object, key));
    g_assert_cmpuint(count, >, 0);
    for (size_t i = 0; i < count; i++)
        values[i] = number_at(object, key, i);
    return count;
}

static void check_esd(const double *values, size_t count, const json_t *expected) {
    EsdStep steps[MOST];
    size_t wanted = json_array_size(json_object_get(expected, "R"));
    g_assert_cmpuint(esd_steps(values, count, wanted, steps), ==, wanted);
    for (size_t i = 0; i < wanted; i++) {
        ASSERT_AGREES(steps[i].deviate, number_at(expected, "R", i));
        g_assert_cmpfloat(values[steps[i].index], ==, values[(size_t)number_at(expected, "index", i)]);
        ASSERT_AGREES(esd_critical(count - i, 0.05), number_at(expected, "crit_05", i));
        ASSERT_AGREES(esd_critical(count - i, 0.04), number_at(expected, "crit_04", i));
        ASSERT_AGREES(esd_critical(count - i, 0.01), number_at(expected, "crit_01", i));
    }
}

static void test_estimates_and_esd(void) {
    const char *name = NULL;
    json_t *set = NULL, *sets = json_object_get(reference, "sets"),
           *rosner = json_object_get(reference, "rosner");
    double values[MOST];
    g_assert_cmpuint(json_object_size(sets), ==, 8);
    json_object_foreach(sets, name, set) {
        size_t count = read_values(set, "values", values);
        Estimate estimate = estimate_of(values, count);
        ASSERT_AGREES(estimate.mean, number_at(set, "mean", 0));
        ASSERT_AGREES(estimate.sd, number_at(set, "sd", 0));
        ASSERT_AGREES(estimate.median, number_at(set, "median", 0));
        ASSERT_AGREES(estimate.low, number_at(set, "t_interval_95", 0));
        ASSERT_AGREES(estimate.high, number_at(set, "t_interval_95", 1));
        check_esd(values, count, json_object_get(set, "esd_raw"));
        for (size_t i = 0; i < count; i++)
            values[i] = log(values[i]);
        check_esd(values, count, json_object_get(set, "esd_log"));
    }
    check_esd(values, read_values(rosner, "values", values), json_object_get(rosner, "esd_raw"));
}

static size_t read_set(const json_t *pair, const char *side, double *values) {
    return read_values(
        json_object_get(json_object_get(reference, "sets"), json_string_value(json_object_get(pair, side))),
        "values", values);
}

static void test_welch(void) {
    const json_t *pairs = json_object_get(reference, "comparisons");
    g_assert_cmpuint(json_array_size(pairs), ==, 6);
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        double a[MOST], b[MOST];
        Contrast contrast = contrast_of(a, read_set(pair, "a", a), b, read_set(pair, "b", b));
        ASSERT_AGREES(contrast.t, number_at(pair, "welch_log_t", 0));
        ASSERT_AGREES(contrast.df, number_at(pair, "welch_log_df", 0));
        ASSERT_AGREES(contrast.p, number_at(pair, "welch_log_p", 0));
        ASSERT_AGREES(contrast.ratio, number_at(pair, "ratio", 0));
        ASSERT_AGREES(contrast.low, number_at(pair, "ratio_interval_95", 0));
        ASSERT_AGREES(contrast.high, number_at(pair, "ratio_interval_95", 1));
    }
}

static void test_holm(void) {
    for (size_t family = 0; family < 2; family++) {
        const json_t *expected = json_array_get(json_object_get(reference, "holm"), family);
        double p[MOST], adjusted[MOST];
        size_t count = read_values(expected, "p", p);
        holm_adjust(p, count, adjusted);
        for (size_t i = 0; i < count; i++)
            ASSERT_AGREES(adjusted[i], number_at(expected, "adjusted", i));
    }
}

// Two values a and b have a standard deviation of logarithms of |ln(b/a)| / √2.
static void test_runs_needed(void) {
    static const struct {
        double cv;
        size_t runs;
    } table[] = {{0.005, 4}, {0.01, 7}, {0.02, 18}, {0.03, 38}, {0.05, 100}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        size_t likely = 0, sure = 0;
        runs_for_one_percent((double[]){1, exp(table[i].cv * G_SQRT2)}, 2, &likely, &sure);
        g_assert_cmpuint(likely, ==, table[i].runs);
        g_assert_cmpuint(sure, >, likely);
    }
}

static void test_degenerate_input(void) {
    double constant[] = {2, 2, 2}, with_zero[] = {0, 1, 2}, others[3];
    OutlierStatus statuses[3];
    g_assert_true(isnan(contrast_of(constant, 3, constant, 3).p));
    g_assert_true(isnan(contrast_of(constant, 3, with_zero, 3).ratio));
    g_assert_true(isnan(estimate_of(constant, 0).mean) && isnan(estimate_of(constant, 1).sd));
    find_outliers(constant, 3, ALPHA_LEVEL, statuses, others);
    g_assert_true(statuses[0] == OUTLIER_NO && statuses[2] == OUTLIER_NO);
}

// How many of 100 noisy series, with steps of this size at 300 and 700, are cut at just those places.
static int rightly_cut(double step) {
    enum { COUNT = 1000 };
    static Nanos edges[COUNT + 1];
    static double values[COUNT];
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int right = 0;
    for (int trial = 0; trial < 100; trial++) {
        double noise = 0;
        for (int i = 0; i < COUNT; i++) {
            noise = 0.8 * noise + gsl_ran_gaussian(random, 0.05 * 0.6);
            values[i] = 1 + (i >= 300 && i < 700 ? step : 0) + noise;
            edges[i + 1] = (i + 1) * SECOND;
        }
        g_autoptr(GArray) changes = find_changes(&(Curve){edges, values, COUNT});
        const Nanos *at = (const void *)changes->data;
        right += step == 0 ? changes->len == 0
                           : changes->len == 2 && llabs(at[0] - edges[300]) < 10 * SECOND &&
                                 llabs(at[1] - edges[700]) < 10 * SECOND;
    }
    gsl_rng_free(random);
    return right;
}

static void test_phases_in_correlated_noise(void) {
    g_assert_cmpint(rightly_cut(0), >=, 98);
    g_assert_cmpint(rightly_cut(0.25), >=, 95);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "statistics-reference.json", NULL);
    reference = json_load_file(path, 0, NULL);
    g_assert_nonnull(reference);
    g_test_add_func("/reference/estimates-and-esd", test_estimates_and_esd);
    g_test_add_func("/reference/welch", test_welch);
    g_test_add_func("/reference/holm", test_holm);
    g_test_add_func("/runs-needed", test_runs_needed);
    g_test_add_func("/degenerate-input", test_degenerate_input);
    g_test_add_func("/phases", test_phases_in_correlated_noise);
    return g_test_run();
}
