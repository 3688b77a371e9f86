// Simulates the cache for --diagnose: a cheap pass first, and the dear ones only where that cannot decide.
#include "cli/commands/record/record.h"

#include "cli/present/progress.h"
#include "collect/folder.h"
#include "collect/interrupts.h"
#include "collect/shell.h"
#include "collect/valgrind.h"
#include "ingest/base/builtin.h"
#include "ingest/base/parallel.h"
#include "ingest/read/recorded.h"

#include <errno.h>

// How many times the command's CPU time a pass takes for an interpreter, which is the slowest kind.
#define CHEAP_SLOWDOWN 60
#define DEAR_SLOWDOWN 160
#define START_SECONDS 2
// A bound from the cheap pass must stay this far from a threshold, since the runs' times vary.
#define MARGIN 2
// A program that valgrind slows less than this may have stopped by the clock.
#define SUSPICIOUS_SLOWDOWN 4
#define LOWEST_IPC 0.25
#define DUMPS_PER_CYCLE 2.5e-4
#define FEWEST_BLOCKS_DUMPED 5e5
#define LINE_BYTES 64
#define MOST_FUNCTIONS_KEPT 5

typedef struct {
    Recording *recording;
    const Configuration *configuration;
    size_t number, count; // of the configuration, among all
    double later_seconds; // that the cheap passes of the configurations after this one take
    double pass_seconds;  // that the passes under way take
    ValgrindRun runs[PASSES];
    Profile profiles[PASSES];
    double seconds[PASSES]; // that each took; 0 if it has not run
    unsigned running;       // a bit for each pass
    char *obstacle;         // a clause that says why there is no profile; else NULL
} Simulator;

// The means of the timed runs.
typedef struct {
    double user, duration;
} Timing;

static Timing timing_of(Recording *recording, const Configuration *configuration) {
    const Tally *tally = recording_tally(recording, configuration);
    double runs = MAX(tally->logs->len, 1);
    return (Timing){to_seconds(tally->user) / runs, to_seconds(tally->duration) / runs};
}

static double seconds_at(Timing timing, double slowdown) {
    return timing.duration > 0 ? START_SECONDS + slowdown * timing.user + timing.duration : 0;
}

static void tick(double seconds, void *data) {
    Simulator *simulator = data;
    for (Pass pass = 0; pass < PASSES; pass++)
        if ((simulator->running & 1U << pass) && simulator->runs[pass].dump_every > 0)
            profile_take_dumps(simulator->runs[pass].folder, &simulator->profiles[pass]);
    double left = fmax(simulator->pass_seconds - seconds, 0) + simulator->later_seconds;
    g_autofree char *text = g_strdup_printf(
        "simulating %zu of %zu, %s: %s so far, up to about %s left", simulator->number, simulator->count,
        simulator->running == 1U << PASS_COUNT ? "counting misses" : "in detail", progress_time(seconds).text,
        progress_time(left).text);
    progress_show(text);
}

static char *explain_fault(const Simulator *simulator, const char *fault, const char *folder) {
    if (simulator->recording->interrupt)
        return g_strdup("the simulation was interrupted");
    if (valgrind_met_unknown_instruction(folder))
        return g_strdup(
            "valgrind does not know one of the program's instructions; it lacks AVX-512 and the SHA "
            "extensions, among others, so build for an older CPU");
    return g_strdup_printf("under valgrind the command %s; the recording's folder '" RECORDING_SIMULATIONS
                           "' has its output",
                           fault ? fault : "left a process that was killed or still runs");
}

static bool prepare_pass(Simulator *simulator, Pass pass, GError **error) {
    static const char *const names[PASSES] = {"count", "traffic", "prefetched"};
    ValgrindRun *run = &simulator->runs[pass];
    g_free(run->folder);
    run->pass = pass;
    run->cache = valgrind_cache_size(facts_number(simulator->recording->facts, FACT_CACHE));
    run->folder = g_build_filename(simulator->recording->folder, RECORDING_SIMULATIONS,
                                   simulator->configuration->folder, names[pass], NULL);
    profile_clear(&simulator->profiles[pass]);
    folder_remove(run->folder);
    return g_mkdir_with_parents(run->folder, 0777) == 0 || fail_to_write(run->folder, errno, error);
}

static char **words_of(const Simulator *simulator, Pass first, Pass last) {
    const char *command = simulator->configuration->command;
    g_auto(GStrv) one = valgrind_words(command, &simulator->runs[first]);
    if (first == last)
        return g_steal_pointer(&one);
    g_auto(GStrv) other = valgrind_words(command, &simulator->runs[last]);
    g_autofree char *behind = shell_line(one);
    g_autofree char *in_front = shell_line(other);
    g_autofree char *both = g_strdup_printf("%s & %s; status=$?; wait $! && exit $status", behind, in_front);
    return g_strdupv((char *[]){"sh", "-c", both, NULL});
}

// Runs one pass, or two side by side.
static bool run_passes(Simulator *simulator, Pass first, Pass last, GError **error) {
    if (!prepare_pass(simulator, first, error) || (last != first && !prepare_pass(simulator, last, error)))
        return false;
    g_autofree char *output = g_build_filename(simulator->runs[first].folder, "printed", NULL);
    g_auto(GStrv) words = words_of(simulator, first, last);
    Ticker ticker = {.call = tick, .data = simulator};
    Attempt attempt = {
        .configuration = simulator->configuration, .words = words, .output = output, .ticker = &ticker};
    Ending ending = {0};
    g_autofree char *fault = NULL;
    simulator->running = 1U << first | 1U << last;
    if (!attempt_run(&attempt, &ending, &fault, error))
        return false;
    simulator->recording->interrupt = ending.interrupt;
    for (Pass pass = first; pass <= last && !simulator->obstacle; pass++) {
        const char *folder = simulator->runs[pass].folder;
        simulator->seconds[pass] = to_seconds(ending.duration);
        if (fault || ending.interrupt || ending.left_running ||
            !profile_read(folder, &simulator->profiles[pass]))
            simulator->obstacle = explain_fault(simulator, fault, folder);
    }
    return true;
}

// Cachegrind cannot write its counts out early. So a process that forks without exec repeats its parent's,
// and one that calls exec late loses its own.
static bool count_is_whole(const Simulator *simulator) {
    const Profile *count = &simulator->profiles[PASS_COUNT];
    double since_exec = 0;
    size_t processes = valgrind_processes(simulator->runs[PASS_COUNT].folder, &since_exec);
    return processes == count->files && g_hash_table_size(count->commands) == count->files &&
           since_exec >= 0.8 * simulator->seconds[PASS_COUNT] - 0.1;
}

// The misses alone, as a share of what the busy threads can move. Write-backs can double that.
static double least_traffic(const Simulator *simulator, const Profile *profile, Timing timing) {
    const Facts *machine = simulator->recording->facts;
    double threads = fmax(timing.user / timing.duration, 1);
    double reach =
        fmin(threads * facts_number(machine, FACT_THREAD_PEAK), facts_number(machine, FACT_TEAM_PEAK));
    return profile->misses * LINE_BYTES / (timing.user / threads) / reach;
}

static bool needs_prefetcher(const Simulator *simulator, const Profile *profile, Timing timing) {
    double ceiling = profile->misses * facts_number(simulator->recording->facts, FACT_LATENCY) / timing.user;
    return MARGIN * ceiling >= threshold("simulated.ceiling") &&
           least_traffic(simulator, profile, timing) < MARGIN * threshold("simulated.traffic");
}

// Two copies of a program may get in each other's way, over a file or a port. They then run in turn.
static bool run_both(Simulator *simulator, GError **error) {
    const Configuration *configuration = simulator->configuration;
    if (parallel_threads() > 1 && !configuration->prepare && !configuration->cleanup) {
        if (!run_passes(simulator, PASS_TRAFFIC, PASS_PREFETCHED, error))
            return false;
        if (!simulator->obstacle || simulator->recording->interrupt)
            return true;
        g_clear_pointer(&simulator->obstacle, g_free);
    }
    return run_passes(simulator, PASS_TRAFFIC, PASS_TRAFFIC, error) &&
           (simulator->obstacle || run_passes(simulator, PASS_PREFETCHED, PASS_PREFETCHED, error));
}

static bool run_dear_passes(Simulator *simulator, Timing timing, bool is_whole, GError **error) {
    const Profile *count = &simulator->profiles[PASS_COUNT];
    simulator->pass_seconds = simulator->seconds[PASS_COUNT] * DEAR_SLOWDOWN / CHEAP_SLOWDOWN;
    if (!is_whole) {
        double cycles = timing.user * facts_number(simulator->recording->facts, FACT_CLOCK);
        simulator->pass_seconds = seconds_at(timing, DEAR_SLOWDOWN);
        simulator->runs[PASS_TRAFFIC].dump_every = fmax(cycles * DUMPS_PER_CYCLE, FEWEST_BLOCKS_DUMPED);
        simulator->runs[PASS_PREFETCHED].dump_every = simulator->runs[PASS_TRAFFIC].dump_every;
        return run_passes(simulator, PASS_TRAFFIC, PASS_TRAFFIC, error) &&
               (simulator->obstacle ||
                !needs_prefetcher(simulator, &simulator->profiles[PASS_TRAFFIC], timing) ||
                run_passes(simulator, PASS_PREFETCHED, PASS_PREFETCHED, error));
    }
    bool prefetcher = needs_prefetcher(simulator, count, timing);
    bool traffic = MARGIN * 2 * least_traffic(simulator, count, timing) >= threshold("simulated.traffic") ||
                   (!prefetcher && simulator->seconds[PASS_COUNT] < SUSPICIOUS_SLOWDOWN * timing.user);
    Pass only = traffic ? PASS_TRAFFIC : PASS_PREFETCHED;
    if (traffic && prefetcher)
        return run_both(simulator, error);
    return (!traffic && !prefetcher) || run_passes(simulator, only, only, error);
}

// A program that stops by the clock does less work the more it is slowed.
static bool stops_by_the_clock(const Simulator *simulator, Timing timing) {
    for (Pass pass = PASS_TRAFFIC; pass < PASSES; pass++)
        if (simulator->seconds[pass] > 0 &&
            simulator->seconds[pass] < SUSPICIOUS_SLOWDOWN * timing.duration &&
            simulator->profiles[pass].instructions < 0.9 * simulator->profiles[PASS_COUNT].instructions)
            return true;
    return false;
}

static void add_facts(const Simulator *simulator, const Profile *counted, Facts *facts) {
    const Profile *traffic = &simulator->profiles[PASS_TRAFFIC],
                  *prefetched = &simulator->profiles[PASS_PREFETCHED];
    facts_add_number(facts, FACT_SIMULATED_CACHE, simulator->runs[PASS_COUNT].cache);
    facts_add_number(facts, FACT_INSTRUCTIONS, counted->instructions);
    facts_add_number(facts, FACT_L1_MISSES, counted->l1_misses);
    facts_add_number(facts, FACT_MISSES, counted->misses);
    facts_add_number(facts, FACT_MISPREDICTIONS, counted->mispredictions);
    if (traffic->files)
        facts_add_number(facts, FACT_WRITE_BACKS, traffic->write_backs);
    if (prefetched->files) {
        facts_add_number(facts, FACT_UNPREFETCHED, prefetched->misses);
        facts_add_number(facts, FACT_PREFETCHES, prefetched->prefetches);
    }
    // Only Callgrind tells the libraries without symbols apart.
    const GPtrArray *functions = traffic->files ? traffic->functions : counted->functions;
    for (size_t i = 0; functions && i < MIN(functions->len, MOST_FUNCTIONS_KEPT); i++) {
        const FunctionMisses *function = functions->pdata[i];
        g_autofree char *text = g_strdup_printf("%.0f %s", function->misses, function->name);
        if (function->misses > 0)
            facts_add(facts, FACT_FUNCTION, text);
    }
}

// Stale code makes a program fail, or do too little to explain its time.
static bool may_have_run_stale_code(const Simulator *simulator, Timing timing) {
    const Profile *count = &simulator->profiles[PASS_COUNT];
    const Facts *machine = simulator->recording->facts;
    if (simulator->obstacle)
        return !simulator->recording->interrupt;
    double seconds = count->instructions / LOWEST_IPC / facts_number(machine, FACT_CLOCK) +
                     count->misses * facts_number(machine, FACT_LATENCY);
    return seconds < timing.user && count_is_whole(simulator);
}

static bool run_cheap_pass(Simulator *simulator, Timing timing, GError **error) {
    simulator->pass_seconds = seconds_at(timing, CHEAP_SLOWDOWN);
    if (!run_passes(simulator, PASS_COUNT, PASS_COUNT, error))
        return false;
    if (!may_have_run_stale_code(simulator, timing))
        return true;
    g_clear_pointer(&simulator->obstacle, g_free);
    simulator->runs[PASS_COUNT].checks_all_code = true;
    return run_passes(simulator, PASS_COUNT, PASS_COUNT, error);
}

static bool simulate(Simulator *simulator, Facts *facts, GError **error) {
    Timing timing = timing_of(simulator->recording, simulator->configuration);
    if (!run_cheap_pass(simulator, timing, error))
        return false;
    bool is_whole = !simulator->obstacle && count_is_whole(simulator);
    if (!simulator->obstacle && !run_dear_passes(simulator, timing, is_whole, error))
        return false;
    if (!simulator->obstacle && is_whole && stops_by_the_clock(simulator, timing))
        simulator->obstacle =
            g_strdup("the program does less work when valgrind slows it, as if it stopped by the "
                     "clock; give it a fixed amount of work");
    if (!simulator->obstacle)
        add_facts(simulator, &simulator->profiles[is_whole ? PASS_COUNT : PASS_TRAFFIC], facts);
    return true;
}

static void simulator_clear(Simulator *simulator) {
    for (Pass pass = 0; pass < PASSES; pass++) {
        profile_clear(&simulator->profiles[pass]);
        g_free(simulator->runs[pass].folder);
    }
    g_free(simulator->obstacle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulator, simulator_clear)

// What keeps every configuration from being simulated, or NULL.
static const char *general_obstacle(Recording *recording) {
    if (!recording->interrupt)
        recording->interrupt = interrupts_take();
    if (recording->interrupt)
        return "the recording was interrupted before its simulation";
    if (!facts_text(recording->facts, FACT_LATENCY))
        return "the machine's cache and latency could not be measured";
    return valgrind_is_installed() ? NULL : "valgrind is not on the PATH; install it, and record again";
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
    const char *general = general_obstacle(recording);
    if (!general && !simulate(simulator, facts, error))
        return false;
    const char *obstacle = general ? general : simulator->obstacle;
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
    double cheap = 0, dear = 0;
    FOR_EACH (Configuration, configuration, configurations) {
        cheap += seconds_at(timing_of(recording, configuration), CHEAP_SLOWDOWN);
        dear += seconds_at(timing_of(recording, configuration), DEAR_SLOWDOWN);
    }
    g_autofree char *notice = g_strdup_printf("this machine has no counters, so its cache is simulated. That "
                                              "takes up to about %s; if memory may be the "
                                              "limit, up to %s more. Ctrl-C keeps the timed runs",
                                              progress_time(cheap).text, progress_time(2 * dear).text);
    if (!general_obstacle(recording))
        progress_announce(notice);
    for (guint i = 0; i < configurations->len; i++) {
        const Configuration *configuration = configurations->pdata[i];
        g_autoptr(Facts) facts = facts_new();
        cheap -= seconds_at(timing_of(recording, configuration), CHEAP_SLOWDOWN);
        g_auto(Simulator) simulator = {recording, configuration, i + 1, configurations->len, fmax(cheap, 0)};
        if (recording_tally(recording, configuration)->logs->len &&
            (!simulate_one(&simulator, facts, options->warnings, error) ||
             !recording_add_facts(recording, configuration, facts, error)))
            return false;
    }
    return true;
}
