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
    printf("%-40s %6.2f%% of %ld%s\n", name, rate, sets, within ? "" : "  OUT OF BOUNDS");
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

// A blip must not make the rest seem steady: three builds in ten come from a slower runner, or times are
// rounded.
static bool check_awkward_histories(gsl_rng *random, long sets) {
    enum { BUILDS = 100 };
    long alarms[2] = {0}, suspected = 0, found = 0;
    for (long set = 0; set < sets; set++) {
        double runners[BUILDS], rounded[BUILDS], stepped[BUILDS];
        bool blips[BUILDS];
        for (size_t i = 0; i < BUILDS; i++) {
            runners[i] = (1 + gsl_ran_gaussian(random, 0.01)) * (gsl_rng_uniform(random) < 0.3 ? 1.15 : 1);
            rounded[i] = round(50 + gsl_ran_gaussian(random, 0.5)) / 100;
            stepped[i] = exp(gsl_ran_gaussian(random, 0.01) + (i >= BUILDS / 2 ? 0.015 : 0));
        }
        for (int kind = 0; kind < 2; kind++) {
            g_autoptr(GArray) plateaus = find_plateaus(kind ? rounded : runners, BUILDS, blips);
            alarms[kind] += plateaus->len > 1;
        }
        g_autoptr(GArray) plateaus = find_plateaus(stepped, BUILDS, blips);
        const Plateau *step = plateaus->len == 2 ? &g_array_index(plateaus, Plateau, 1) : NULL;
        found += step != NULL;
        suspected += step && step->earliest <= BUILDS / 2 && step->latest >= BUILDS / 2;
    }
    bool passed = report("history of two runners shows a change", alarms[0], sets, 0, 5);
    passed &= report("rounded history shows a change", alarms[1], sets, 0, 5);
    return report("suspects hold a step of 1.5 sd", suspected, found, 93, 100) && passed;
}

// As `record --pass-if 'duration<5%'` goes, in pairs of log-normal runs with a CV of 5%.
static bool passes_gate(gsl_rng *random, double ratio, size_t most, long *rounds) {
    g_autofree double *a = g_new(double, most);
    g_autofree double *b = g_new(double, most);
    Contrast contrast = {0};
    for (size_t count = 1; count <= most; count++) {
        a[count - 1] = exp(gsl_ran_gaussian(random, 0.05));
        b[count - 1] = ratio * exp(gsl_ran_gaussian(random, 0.05));
        contrast = paired_contrast_of(a, b, count);
        ++*rounds;
        if (limit_may_stop(log(contrast.ratio / 1.05), contrast.error, contrast.df))
            break;
    }
    return contrast.high < 1.05;
}

static bool check_gates_of_record(gsl_rng *random, long sets) {
    static const struct {
        double ratio;
        size_t most;
        double least_passes, most_passes;
    } cases[] = {{1.05, 10, 0, 5}, {1.05, 30, 0, 5}, {1.05, 100, 0, 5}, {1, 100, 99, 100}};
    bool passed = true;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        long passes = 0, rounds = 0;
        for (long set = 0; set < sets; set++)
            passes += passes_gate(random, cases[i].ratio, cases[i].most, &rounds);
        g_autofree char *name = g_strdup_printf("%+.0f%% passes, in %ld of %zu rounds",
                                                100 * (cases[i].ratio - 1), rounds / sets, cases[i].most);
        passed &= report(name, passes, sets, cases[i].least_passes, cases[i].most_passes);
    }
    return passed;
}

// One cell of a table of 100 trips --fail-on-odd. Without a scenario, its runs are log-normal totals.
static bool cell_trips(gsl_rng *random, const Scenario *scenario, double cv) {
    enum { CELLS = 100, RUNS = 5 };
    Oddness totals[RUNS];
    bool odd[RUNS], trips = false;
    for (size_t i = 0; i < RUNS; i++) {
        double seconds = exp(gsl_ran_gaussian(random, cv));
        totals[i] = (Oddness){.value = seconds, .seconds = seconds};
    }
    TestSet set = scenario ? testbed_draw(scenario, random) : (TestSet){0};
    Oddness *runs = scenario ? set.runs : totals;
    judge_oddness(runs, RUNS, !scenario);
    retest_oddness(runs, RUNS, !scenario, CELLS, odd);
    for (size_t i = 0; i < RUNS; i++)
        trips |= odd[i];
    if (scenario)
        testbed_clear(&set);
    return trips;
}

static bool check_healthy_tables(gsl_rng *random, long sets) {
    static const double spreads[] = {0.04, 0.15};
    bool passed = true;
    for (size_t i = 0; i < G_N_ELEMENTS(spreads); i++) {
        long tables = 0;
        for (long set = 0; set < sets; set++) {
            bool trips = false;
            for (int cell = 0; cell < 100; cell++)
                trips |= cell_trips(random, NULL, spreads[i]);
            tables += trips;
        }
        g_autofree char *name = g_strdup_printf("table of 100 cells trips, CV %.0f%%", 100 * spreads[i]);
        passed &= report(name, tables, sets, 0, 5);
    }
    // Whole tables of curves would take too long to draw.
    long cells = 0;
    for (long set = 0; set < 2 * sets; set++)
        cells += cell_trips(random, &trials[0].scenario, 0);
    return report("one of those cells trips, with curves", cells, 2 * sets, 0, 0.15) && passed;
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
    passed &= check_awkward_histories(random, sets);
    passed &= check_gates_of_record(random, 2 * sets);
    passed &= check_healthy_tables(random, sets);
    gsl_rng_free(random);
    return passed ? 0 : 1;
}
