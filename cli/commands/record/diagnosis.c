#include "cli/commands/record/record.h"

#include "cli/commands/commands.h"
#include "cli/present/findings.h"
#include "cli/present/progress.h"
#include "collect/callgrind.h"
#include "collect/folder.h"
#include "collect/interrupts.h"
#include "ingest/read/recorded.h"

#include <errno.h>

// A pass takes up to this many times the command's CPU time, after valgrind's own start.
#define MOST_SLOWDOWN 100
#define START_SECONDS 1
// Where all the misses together cannot take this share of the time, the second pass has nothing to tell.
#define WORTH_A_SECOND_PASS 0.05
#define MOST_FUNCTIONS_KEPT 5

// The failure is the machine's, and no error; `peak` then stays empty.
static bool measure_anew(const char *path, Peak *peak, Warnings *doubts, GError **error) {
    progress_announce("measuring this machine's memory, which takes about 10 s");
    g_autoptr(GPtrArray) kernels = kernels_available();
    g_autoptr(GError) failure = NULL;
    Speeds speeds = {0};
    if (!peak_measure(kernels->pdata[0], &speeds, doubts, &failure)) {
        warnings_add(doubts, WARN_DOUBTFUL_PEAK, "the machine is not measured: %s", failure->message);
        return true;
    }
    json_auto_t *result = json_of_result(json_of_speeds(&speeds), doubts);
    g_autofree char *text = json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    return file_write_new(path, text, error) && peak_from_benchmark(path, NULL, peak, error);
}

static bool read_speeds(const char *path, Peak *peak) {
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) && peak_from_benchmark(path, NULL, peak, NULL) &&
        peak->latency > 0)
        return true;
    peak_clear(peak);
    *peak = (Peak){0};
    return false;
}

bool diagnosis_measure(Recording *recording, Options *options, GError **error) {
    g_autofree char *earlier = recorded_file(recording->folder, RECORDING_PEAK);
    g_autofree char *path = g_build_filename(recording->folder, RECORDING_PEAK, NULL);
    Peak peak = {0};
    char **peaks = options->plan.peaks;
    if (!read_speeds(peaks ? peaks[g_strv_length(peaks) - 1] : NULL, &peak) && !read_speeds(earlier, &peak) &&
        !measure_anew(path, &peak, options->warnings, error))
        return false;
    if (peak.latency > 0) {
        facts_add_number(recording->facts, FACT_PEAK, peak.rate);
        facts_add_number(recording->facts, FACT_TEAM_PEAK, peak.rate);
        facts_add_number(recording->facts, FACT_THREAD_PEAK, peak.thread_rate);
        facts_add_number(recording->facts, FACT_LATENCY, peak.latency);
        facts_add_number(recording->facts, FACT_CACHE, peak.cache);
        facts_add_number(recording->facts, FACT_CLOCK, peak.clock);
    }
    peak_clear(&peak);
    return true;
}

typedef struct {
    Recording *recording;
    const Configuration *configuration;
    size_t number, count; // of the configuration, among all
    CallgrindPass pass;
    double later_seconds; // the most that the configurations after this one can take
    double pass_seconds;  // the most that this pass can take; of the second, what the first took
} Simulator;

static double most_seconds(const Tally *tally) {
    if (tally->logs->len == 0)
        return 0;
    return START_SECONDS + to_seconds(MOST_SLOWDOWN * tally->user + tally->duration) / tally->logs->len;
}

static void show_progress(double seconds, void *data) {
    const Simulator *simulator = data;
    double passes_left = simulator->pass == PASS_TRAFFIC ? 2 : 1;
    double left = fmax(passes_left * simulator->pass_seconds - seconds, 0) + simulator->later_seconds;
    g_autofree char *text = g_strdup_printf(
        "simulating %zu of %zu, pass %d of 2: %s so far, at most about %s left", simulator->number,
        simulator->count, simulator->pass + 1, progress_time(seconds).text, progress_time(left).text);
    progress_show(text);
}

static char *explain_fault(const Simulator *simulator, const char *fault, const char *folder) {
    if (simulator->recording->interrupt)
        return g_strdup("the simulation was interrupted");
    if (callgrind_met_unknown_instruction(folder))
        return g_strdup("valgrind does not know one of the program's instructions; it lacks AVX-512, so "
                        "build without that");
    return g_strdup_printf("under valgrind the command %s; the recording's folder '" RECORDING_SIMULATIONS
                           "' has its output",
                           fault ? fault : "left a process that was killed or still runs");
}

// If there is no profile, `obstacle` gets a new clause that says why.
static bool run_pass(Simulator *simulator, double cache, Profile *profile, char **obstacle, GError **error) {
    Recording *recording = simulator->recording;
    g_autofree char *folder =
        g_build_filename(recording->folder, RECORDING_SIMULATIONS, simulator->configuration->folder,
                         simulator->pass == PASS_TRAFFIC ? "traffic" : "prefetched", NULL);
    g_autofree char *output = g_build_filename(folder, "printed", NULL);
    folder_remove(folder);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_to_write(folder, errno, error);
    g_auto(GStrv) words = callgrind_words(simulator->configuration->command, simulator->pass, cache, folder);
    Ticker ticker = {.call = show_progress, .data = simulator};
    Attempt attempt = {
        .configuration = simulator->configuration, .words = words, .output = output, .ticker = &ticker};
    Ending ending = {0};
    g_autofree char *fault = NULL;
    if (!attempt_run(&attempt, &ending, &fault, error))
        return false;
    recording->interrupt = ending.interrupt;
    simulator->pass_seconds = to_seconds(ending.duration);
    if (fault || ending.interrupt || ending.left_running || !callgrind_read(folder, profile))
        *obstacle = explain_fault(simulator, fault, folder);
    return true;
}

static void add_profile(Facts *facts, const Profile *profile, double cache) {
    facts_add_number(facts, FACT_SIMULATED_CACHE, cache);
    facts_add_number(facts, FACT_INSTRUCTIONS, profile->instructions);
    facts_add_number(facts, FACT_L1_MISSES, profile->l1_misses);
    facts_add_number(facts, FACT_MISSES, profile->misses);
    facts_add_number(facts, FACT_WRITE_BACKS, profile->write_backs);
    facts_add_number(facts, FACT_MISPREDICTIONS, profile->mispredictions);
    for (size_t i = 0; profile->functions && i < MIN(profile->functions->len, MOST_FUNCTIONS_KEPT); i++) {
        const FunctionMisses *function = profile->functions->pdata[i];
        g_autofree char *text = g_strdup_printf("%.0f %s", function->misses, function->name);
        if (function->misses > 0)
            facts_add(facts, FACT_FUNCTION, text);
    }
}

static bool run_passes(Simulator *simulator, Facts *facts, char **obstacle, GError **error) {
    const Facts *machine = simulator->recording->facts;
    const Tally *tally = recording_tally(simulator->recording, simulator->configuration);
    double cache = callgrind_cache_size(facts_number(machine, FACT_CACHE));
    g_auto(Profile) traffic = {0};
    g_auto(Profile) prefetched = {0};
    simulator->pass = PASS_TRAFFIC;
    if (!run_pass(simulator, cache, &traffic, obstacle, error))
        return false;
    double user = to_seconds(tally->user) / tally->logs->len;
    bool second = traffic.misses * facts_number(machine, FACT_LATENCY) >= WORTH_A_SECOND_PASS * user;
    simulator->pass = PASS_PREFETCHED;
    if (!*obstacle && second && !run_pass(simulator, cache, &prefetched, obstacle, error))
        return false;
    if (*obstacle)
        return true;
    add_profile(facts, &traffic, cache);
    if (second)
        facts_add_number(facts, FACT_UNPREFETCHED, prefetched.misses);
    return true;
}

// What keeps every configuration from being simulated, or NULL.
static const char *general_obstacle(Recording *recording) {
    if (!recording->interrupt)
        recording->interrupt = interrupts_take();
    if (recording->interrupt)
        return "the recording was interrupted before its simulation";
    if (!facts_text(recording->facts, FACT_LATENCY))
        return "the machine's cache and latency could not be measured";
    return callgrind_is_installed() ? NULL : "valgrind is not on the PATH; install it, and record again";
}

// The runs that are added later get the same counts, so that --exact holds over all of them.
static bool simulate_one(Simulator *simulator, Facts *facts, Warnings *warnings, GError **error) {
    Recording *recording = simulator->recording;
    g_autofree char *folder =
        g_build_filename(recording->folder, RECORDING_SIMULATIONS, simulator->configuration->folder, NULL);
    g_autoptr(GPtrArray) earlier = recorded_lines(folder, "facts", "");
    FOR_EACH (char, line, earlier)
        facts_take_line(facts, line);
    if (facts->len)
        return true;
    g_autofree char *obstacle = g_strdup(general_obstacle(recording));
    bool general = obstacle != NULL;
    if (!obstacle && !run_passes(simulator, facts, &obstacle, error))
        return false;
    if (obstacle) {
        facts_add(facts, FACT_NOT_SIMULATED, obstacle);
        warnings_add(warnings, WARN_NOT_SIMULATED, "%s is not simulated, since %s",
                     general ? "the cache" : simulator->configuration->folder, obstacle);
        return true;
    }
    g_autofree char *path = g_build_filename(folder, "facts", NULL);
    g_autofree char *lines = facts_spell(facts);
    return file_append(path, lines, error);
}

bool diagnosis_simulate(Recording *recording, const GPtrArray *configurations, Options *options,
                        GError **error) {
    Simulator simulator = {.recording = recording, .count = configurations->len};
    FOR_EACH (Configuration, configuration, configurations)
        simulator.later_seconds += 2 * most_seconds(recording_tally(recording, configuration));
    g_autofree char *notice = g_strdup_printf(
        "this machine has no counters, so its cache is simulated; that takes at most about %s, "
        "and Ctrl-C keeps the timed runs",
        progress_time(simulator.later_seconds).text);
    if (!general_obstacle(recording))
        progress_announce(notice);
    FOR_EACH (Configuration, configuration, configurations) {
        const Tally *tally = recording_tally(recording, configuration);
        g_autoptr(Facts) facts = facts_new();
        simulator.configuration = configuration;
        simulator.number++;
        simulator.pass_seconds = most_seconds(tally);
        simulator.later_seconds -= 2 * simulator.pass_seconds;
        if (tally->logs->len && (!simulate_one(&simulator, facts, options->warnings, error) ||
                                 !recording_add_facts(recording, configuration, facts, error)))
            return false;
    }
    return true;
}
