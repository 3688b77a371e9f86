// simulate [SETS [SEED]]: measures false alarms, power and coverage on synthetic data, and fails where a rate
// misses its bound.
#include "stats/math/history.h"
#include "tests/simulation/testbed.h"

#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

#define BED .memory = 0.8, .run_cv = 0.02

// Each bound lies some three standard errors, at 1,000 sets, beyond the measured rate.
static const struct {
    Scenario scenario;
    double least, most; // percent
} trials[] = {
    {{"clean", 5, 0.05, BED}, 0, 5},
    {{"clean, noise 10%", 5, 0.10, BED}, 0, 5},
    {{"clean, 3 runs", 3, 0.05, BED}, 0, 5},
    {{"clean, 10 runs", 10, 0.05, BED}, 0, 6},
    {{"clean, phase lengths vary 5%", 5, 0.05, BED, .phase_cv = 0.05}, 0, 9},
    {{"clean, spiky noise", 5, 0.05, BED, .spikes = 0.004}, 0, 7},
    {{"clean, slow wander", 5, 0.10, .memory = 0.98, .run_cv = 0.02}, 0, 10},
    {{"dip of 30% for 10% of the run", 5, 0.05, BED, .injury = FAULT_SCALE, .factor = 0.7, .extent = 0.10},
     90,
     100},
    {{"dip of 50% for 5%", 5, 0.05, BED, .injury = FAULT_SCALE, .factor = 0.5, .extent = 0.05}, 90, 100},
    {{"burst of 50% for 3%", 5, 0.05, BED, .injury = FAULT_SCALE, .factor = 1.5, .extent = 0.03}, 88, 100},
    {{"two phases swapped", 5, 0.05, BED, .injury = FAULT_SWAP}, 90, 100},
    {{"phase late by 10%", 5, 0.05, BED, .injury = FAULT_LATE, .extent = 0.10}, 90, 100},
    {{"phase late by 5%", 5, 0.05, BED, .injury = FAULT_LATE, .extent = 0.05}, 68, 100},
    {{"dip of 15% for 10%", 5, 0.05, BED, .injury = FAULT_SCALE, .factor = 0.85, .extent = 0.10}, 50, 100},
    {{"dip of 30% for 10%, noise 10%", 5, 0.10, BED, .injury = FAULT_SCALE, .factor = 0.7, .extent = 0.10},
     70,
     100},
};

// For a clean set, whether any run is flagged; else whether the fault is found, in a window that overlaps it.
static bool is_hit(const Scenario *scenario, gsl_rng *random) {
    TestSet set = testbed_draw(scenario, random);
    judge_oddness(set.runs, set.count, false);
    const Oddness *first = &set.runs[0];
    bool hit = scenario->injury != FAULT_NONE && first->shape.found &&
               warp_to_run(&first->warp, first->shape.from) < set.fault_to &&
               warp_to_run(&first->warp, first->shape.to) > set.fault_from;
    for (size_t run = 0; scenario->injury == FAULT_NONE && run < set.count; run++)
        hit |= is_odd(&set.runs[run]);
    testbed_clear(&set);
    return hit;
}

static bool report(const char *name, long hits, long sets, double least, double most) {
    double rate = 100.0 * (double)hits / (double)sets;
    bool within = rate >= least && rate <= most;
    printf("%-40s %5.1f%% of %ld%s\n", name, rate, sets, within ? "" : "  OUT OF BOUNDS");
    return within;
}

// Runs are log-normal with a CV of 2%, and the second group is 5% higher.
static bool check_coverage(gsl_rng *random, long sets) {
    const double cv = 0.02, ratio = 1.05, mean = exp(cv * cv / 2);
    long means = 0, ratios = 0;
    for (long set = 0; set < sets; set++) {
        double a[5], b[5];
        for (size_t i = 0; i < 5; i++) {
            a[i] = exp(gsl_ran_gaussian(random, cv));
            b[i] = ratio * exp(gsl_ran_gaussian(random, cv));
        }
        Estimate estimate = estimate_of(a, 5);
        Contrast contrast = contrast_of(a, 5, b, 5);
        means += estimate.low <= mean && mean <= estimate.high;
        ratios += contrast.low <= ratio && ratio <= contrast.high;
    }
    bool mean_covers = report("interval of a mean covers", means, sets, 93, 97);
    return report("interval of a ratio covers", ratios, sets, 93, 97) && mean_covers;
}

// Builds are log-normal with a CV of 1%. Every tenth history has a blip of 8%, too.
static bool check_histories(gsl_rng *random, long sets) {
    enum { BUILDS = 100, LASTED = 10 };
    long alarms = 0, placed = 0;
    for (long set = 0; set < 2 * sets; set++) {
        double values[BUILDS];
        bool blips[BUILDS], steps = set % 2;
        for (size_t i = 0; i < BUILDS; i++)
            values[i] = exp(gsl_ran_gaussian(random, 0.01) + (steps && i >= BUILDS - LASTED ? 0.03 : 0));
        values[gsl_rng_uniform_int(random, BUILDS)] *= set % 20 < 2 ? 1.08 : 1;
        g_autoptr(GArray) plateaus = find_plateaus(values, BUILDS, blips);
        alarms += !steps && plateaus->len > 1;
        placed += steps && plateaus->len == 2 &&
                  labs((long)g_array_index(plateaus, Plateau, 1).from - (BUILDS - LASTED)) <= 1;
    }
    bool quiet = report("level history shows a change", alarms, sets, 0, 5);
    return report("step of 3 sd, placed within a build", placed, sets, 90, 100) && quiet;
}

// One of eight metrics changes by just what is detectable at its true spread, and with the degrees of freedom
// of other such runs.
static bool check_detectable(gsl_rng *random, long sets) {
    enum { METRICS = 8, RUNS = 5 };
    Contrast known = {.error = 0.02 * sqrt(2.0 / RUNS), .df = RUNS};
    long found = 0;
    for (long set = 0; set < sets; set++) {
        double p[METRICS], adjusted[METRICS];
        for (size_t metric = 0; metric < METRICS; metric++) {
            double a[RUNS], b[RUNS];
            for (size_t i = 0; i < RUNS; i++) {
                a[i] = exp(gsl_ran_gaussian(random, 0.02));
                b[i] =
                    exp(gsl_ran_gaussian(random, 0.02)) * (metric ? 1 : contrast_detectable(&known, METRICS));
            }
            Contrast contrast = contrast_of(a, RUNS, b, RUNS);
            p[metric] = contrast.p;
            known.df = contrast.df;
        }
        holm_adjust(p, METRICS, adjusted);
        found += adjusted[0] < 0.05;
    }
    return report("a detectable change is shown", found, sets, 75, 88);
}

// As `record --until` stops, with up to 100 log-normal runs of a CV of 2%. Coverage is at its worst where the
// precision takes some 20 runs.
static bool check_stopping(gsl_rng *random, long sets) {
    static const double precisions[] = {0.05, 0.02, 0.01, 0.008, 0.005};
    bool passed = true;
    for (size_t p = 0; p < G_N_ELEMENTS(precisions); p++) {
        long covers = 0;
        for (long set = 0; set < sets; set++) {
            double values[100];
            size_t count = 0;
            while (count < G_N_ELEMENTS(values) && !runs_may_stop(values, count, precisions[p]))
                values[count++] = exp(gsl_ran_gaussian(random, 0.02) - 0.02 * 0.02 / 2);
            Estimate estimate = estimate_of(values, count);
            covers += estimate.low <= 1 && estimate.high >= 1;
        }
        g_autofree char *name = g_strdup_printf("interval covers after --until %g%%", 100 * precisions[p]);
        passed &= report(name, covers, sets, 93, 97);
    }
    return passed;
}

int main(int argc, char **argv) {
    long sets = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, argc > 2 ? strtoul(argv[2], NULL, 10) : 2026);
    bool passed = true;
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        long hits = 0;
        for (long set = 0; set < sets; set++)
            hits += is_hit(&trials[i].scenario, random);
        passed &= report(trials[i].scenario.name, hits, sets, trials[i].least, trials[i].most);
    }
    passed &= check_coverage(random, 10 * sets);
    passed &= check_histories(random, sets);
    passed &= check_detectable(random, sets);
    passed &= check_stopping(random, 10 * sets);
    gsl_rng_free(random);
    return passed ? 0 : 1;
}
