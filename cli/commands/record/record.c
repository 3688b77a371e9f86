#include "cli/commands/record/record.h"
#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "collect/folder.h"
#include "collect/interrupts.h"
#include "collect/recording.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/load/pattern.h"

// They are read here too, so that a slip shows before anything runs.
static bool read_gates(Options *options, Rounds *rounds, GError **error) {
    g_auto(Gating) gating = {0};
    if (!gating_read(&gating, options, options->arguments[1] || options->mapping.baseline, error))
        return false;
    rounds->until_decided = gating.gates->len > 0;
    // The counts of a simulation come after all rounds, and more rounds add nothing to them.
    for (size_t i = 0; i < gating.gates->len; i++)
        rounds->until_decided &= !g_str_has_prefix(g_array_index(gating.gates, Gate, i).metric, "simulated.");
    g_ptr_array_set_size(options->plan.query.extra, 0);
    return true;
}

static bool read_plan(Options *options, Rounds *rounds, Recording *recording, GError **error) {
    const Flags *flags = &options->flags;
    *rounds = (Rounds){.warmups = (long)flags->warmup, .seed = (long)flags->seed};
    if (!read_gates(options, rounds, error))
        return false;
    rounds->count = flags->until || rounds->until_decided ? 100 : 5;
    if (flags->runs)
        rounds->count = (long)flags->runs;
    const char *rest = flags->until ? number_scan(flags->until, &rounds->precision) : NULL;
    rounds->precision /= 100;
    if (flags->until && !(rest && g_str_equal(text_skip_blanks(rest), "%") && rounds->precision > 0))
        return FAIL(error, "--until %s cannot be read; write it like 1%%", flags->until);
    if (flags->period && !(duration_parse(flags->period, &recording->interval) && recording->interval >= 0 &&
                           recording->interval <= 3600 * SECOND && recording->interval % 1000000 == 0))
        return FAIL(error,
                    "--interval %s is not an interval that perf accepts; give whole milliseconds, as in "
                    "100ms, or 0 for totals",
                    flags->period);
    // perf's own -I is in milliseconds.
    if (flags->period && recording->interval >= 10 * SECOND &&
        g_ascii_isdigit(flags->period[strlen(flags->period) - 1]))
        return FAIL(error, "--interval %s needs its unit; write %sms or %ss", flags->period, flags->period,
                    flags->period);
    if (!flags->output && !flags->dry_run)
        return FAIL(error, "record needs a folder to write; give -o DIR");
    return true;
}

// So that a log that is copied out of the folder still knows of them.
static bool add_failures(Recording *recording, const GPtrArray *configurations, GError **error) {
    FOR_EACH (Configuration, configuration, configurations) {
        size_t failed = recording_tally(recording, configuration)->failed;
        g_autofree char *text = g_strdup_printf("%zu %s", failed, configuration->folder);
        g_autoptr(Facts) facts = facts_new();
        facts_add(facts, FACT_FAILED, text);
        if (failed && !recording_add_facts(recording, configuration, facts, error))
            return false;
    }
    return true;
}

static bool take_runs(Options *options, const Rounds *rounds, Recording *recording, GError **error) {
    bool diagnose = options->flags.diagnose;
    if (diagnose && !diagnosis_measure(recording, options, error))
        return false;
    interrupts_hold();
    if (!rounds_run(rounds, recording, options, error) ||
        !add_failures(recording, rounds->configurations, error))
        return false;
    if (!recording->kept && !recording->interrupt)
        return FAIL(error,
                    "every run failed, so there is nothing to count; mend the command, and record again");
    bool simulates = diagnose && !recording->counting.has_cycles && recording->kept;
    return !simulates || diagnosis_simulate(recording, rounds->configurations, options, error);
}

static int record(Options *options, const Rounds *rounds, Recording *recording, const Warnings *missing,
                  GError **error) {
    // A diagnosis makes up for what a guest lacks, and says so itself.
    if (!options->flags.diagnose || recording->counting.has_cycles)
        warnings_print(missing);
    // They have been printed, but a script would miss them.
    if (options->format == FORMAT_JSON)
        warnings_copy(options->warnings, missing);
    if (!take_runs(options, rounds, recording, error))
        return EXIT_FAULT;
    int status = recording->kept ? outcome_print(options, recording->interrupt ? NULL : error) : EXIT_FAULT;
    if (recording->interrupt) {
        fflush(stdout);
        fprintf(stderr, "bwlens: interrupted; %zu finished run%s kept\n", recording->kept,
                recording->kept == 1 ? " is" : "s are");
        interrupts_obey(recording->interrupt);
    }
    return status == EXIT_DONE && recording->failed ? EXIT_GATE : status;
}

// Before hours are spent on runs whose table would be refused.
static bool check_baseline(const char *baseline, const GPtrArray *configurations, GError **error) {
    const char *sign = baseline ? strchr(baseline, '=') : NULL;
    g_autofree char *factor = sign ? g_strndup(baseline, (size_t)(sign - baseline)) : NULL;
    FOR_EACH (Configuration, configuration, configurations) {
        g_autoptr(Levels) levels = levels_new();
        folder_levels(configuration->folder, levels);
        FOR_EACH (FactorLevel, entry, levels->list)
            if (!baseline || ((!sign || g_str_equal(entry->factor, factor)) &&
                              level_is(entry->level, sign ? sign + 1 : baseline)))
                return true;
    }
    return FAIL(error, "--baseline %s names no command's label, and no level of --set; --dry-run lists them",
                baseline);
}

static void share_facts(Recording *recording, const Options *options, const Machine *machine,
                        const Warnings *missing) {
    const Flags *flags = &options->flags;
    g_autofree char *name = g_strdup_printf("%08x%04x", g_random_int(), g_random_int() & 0xffff);
    if (!flags->dry_run && !flags->append)
        facts_add(recording->facts, FACT_RECORDING, name);
    if (!options->plan.query.unpaired)
        facts_add(recording->facts, FACT_PAIRED, "yes");
    facts_add(recording->facts, FACT_CPU, machine->cpu);
    facts_add_number(recording->facts, FACT_SLOTS, machine->slots);
    FOR_EACH (Warning, warning, missing)
        facts_add(recording->facts, FACT_MISSING, warning->text);
}

static bool open_folder(const Flags *flags, const char *note, Rounds *rounds, Recording *recording,
                        GError **error) {
    bool is_there = g_file_test(recording->folder, G_FILE_TEST_IS_DIR);
    if ((is_there || !flags->append) && !folder_lock(recording->folder, &recording->lock, error))
        return false;
    if (!flags->append)
        return folder_begin(recording->folder, note, error);
    Past past = {0};
    if (!folder_resume(recording->folder, note, &past, error))
        return false;
    facts_add(recording->facts, FACT_RECORDING, past.name);
    g_free(past.name);
    rounds->before = past.rounds;
    recording->failed_before = past.failed;
    return true;
}

static GPtrArray *read_configurations(const Options *options, GError **error) {
    const Flags *flags = &options->flags;
    Orders orders = {.commands = options->arguments,
                     .sets = flags->sets,
                     .prepare = flags->prepare,
                     .cleanup = flags->cleanup};
    g_autoptr(Warnings) slips = warnings_new();
    g_autoptr(GPtrArray) configurations = configurations_of(&orders, slips, error);
    if (!configurations || !check_baseline(options->mapping.baseline, configurations, error))
        return NULL;
    if (options->arguments[1] && strstr(options->command_line, " -- ") &&
        !strpbrk(options->arguments[0], " ="))
        warnings_add(
            slips, WARN_UNUSED_FLAG,
            "each word after -- is run as a command of its own; to run them as one, put them in quotes");
    warnings_print(slips);
    return g_steal_pointer(&configurations);
}

static int run_record(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    Rounds rounds;
    g_auto(Recording) recording;
    recording_init(&recording, flags->output);
    recording.extractors = options->plan.load.read.extractors;
    g_autoptr(GPtrArray) configurations =
        read_plan(options, &rounds, &recording, error) ? read_configurations(options, error) : NULL;
    g_autofree char *version = configurations ? perf_version(error) : NULL;
    if (!version)
        return EXIT_FAULT;
    rounds.configurations = configurations;
    g_auto(Machine) machine = machine_read();
    g_autoptr(Warnings) missing = warnings_new();
    recording.counting = events_choose(&machine, missing);
    share_facts(&recording, options, &machine, missing);
    json_auto_t *description = note_describe(&machine, version, &recording, &rounds);
    g_autofree char *note = note_spell(description, &recording, configurations, options->command_line);
    if (!flags->dry_run)
        return open_folder(flags, note, &rounds, &recording, error)
                   ? record(options, &rounds, &recording, missing, error)
                   : EXIT_FAULT;
    if (options->format == FORMAT_JSON)
        return present_json(options, json_incref(description), missing, error);
    fputs(note, stdout);
    return EXIT_DONE;
}

const Command record_command = {
    "record", "-o DIR [LABEL=]COMMAND...",
    "Run commands under perf stat, in turns, with the best events that this machine has\n"
    "Each COMMAND is one string for the shell, in which {NAME} takes each level of --set.",
    "  bwlens record --diagnose -o runs './app input'\n"
    "  bwlens record -o out --set threads=1,2,4 'old=./old -t {threads}' 'new=./new -t {threads}'\n"
    "  bwlens record -o out --pass-if 'cpu_time<5%' 'main=./old input' 'branch=./new input'\n"
    "  bwlens record -o out --until 1% -n 50 --value 'score=score (\\d+)' --metric score ./app\n",
    run_record};
