#include "cli/commands/commands.h"
#include "cli/commands/rounds.h"
#include "collect/events.h"
#include "ingest/base/number.h"
#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/pattern.h"
#include "ingest/read/recorded.h"

#define MOST_ROUNDS 10000

static bool read_count(const char *flag, const char *text, guint64 least, guint64 most, long *count,
                       GError **error) {
    guint64 number = (guint64)*count;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return FAIL(error, "%s %s cannot be used; give a whole number from %ld to %ld", flag, text,
                    (long)least, (long)most);
    *count = (long)number;
    return true;
}

static bool read_plan(const Flags *flags, Rounds *rounds, Recording *recording, GError **error) {
    *rounds = (Rounds){.count = flags->until ? 100 : 5, .warmups = 1, .seed = 1};
    *recording = (Recording){flags->output, .interval = SECOND / 10};
    const char *rest = flags->until ? number_scan(flags->until, &rounds->precision) : NULL;
    rounds->precision /= 100;
    if (flags->until && !(rest && g_str_equal(text_skip_blanks(rest), "%") && rounds->precision > 0))
        return FAIL(error, "--until %s cannot be read; write it like 1%%", flags->until);
    if (flags->period && !(duration_parse(flags->period, &recording->interval) && recording->interval >= 0 &&
                           recording->interval <= 3600 * SECOND && recording->interval % 1000000 == 0))
        return FAIL(
            error,
            "--interval %s is none that perf takes; give whole milliseconds, as in 100ms, or 0 for totals",
            flags->period);
    // perf's own -I is in milliseconds.
    if (flags->period && recording->interval >= 10 * SECOND &&
        g_ascii_isdigit(flags->period[strlen(flags->period) - 1]))
        return FAIL(error, "--interval %s needs its unit; write %sms or %ss", flags->period, flags->period,
                    flags->period);
    if (!flags->output && !flags->dry_run)
        return FAIL(error, "record needs a folder to write; give -o DIR");
    return read_count("-n", flags->runs, 1, MOST_ROUNDS, &rounds->count, error) &&
           read_count("--warmup", flags->warmup, 0, MOST_ROUNDS, &rounds->warmups, error) &&
           read_count("--seed", flags->seed, 0, G_MAXINT32, &rounds->seed, error);
}

static char *perf_line(const Recording *recording, const char *file, const char *command) {
    if (!recording->counting.events)
        return g_strdup("none");
    g_autoptr(GPtrArray) words = perf_words(&recording->counting, recording->interval, file);
    SAY(words, "sh");
    SAY(words, "-c");
    SAY(words, "%s", command);
    g_ptr_array_add(words, NULL);
    return shell_line((char **)words->pdata);
}

// Names and values, in order.
static json_t *describe(const Machine *machine, const char *version, const Recording *recording,
                        const Rounds *rounds) {
    const Configuration *first = rounds->configurations->pdata[0];
    g_autofree char *file =
        g_build_filename(recording->folder ? recording->folder : "DIR", first->folder, "run1.csv", NULL);
    g_autofree char *line = perf_line(recording, file, first->command);
    return json_pack("{so so so so ss ss so sI sI}", "cpu", json_of_text(machine->cpu), "kernel",
                     json_of_text(machine->kernel), "governor", json_of_text(machine->governor), "perf",
                     json_of_text(version), "scope",
                     recording->counting.system_wide ? "the whole machine, so keep it quiet" : "the command",
                     "events", recording->counting.events ? recording->counting.events : "none", "perf_line",
                     json_of_text(line), "configurations", (json_int_t)rounds->configurations->len, "seed",
                     (json_int_t)rounds->seed);
}

static char *make_note(json_t *facts, const Warnings *missing, const GPtrArray *configurations,
                       const char *command_line) {
    GString *note = g_string_new("");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(facts, name, value) {
        if (json_is_string(value))
            g_string_append_printf(note, "%s: %s\n", name, json_string_value(value));
        else
            g_string_append_printf(note, "%s: %lld\n", name, json_integer_value(value));
    }
    FOR_EACH (Warning, warning, missing)
        g_string_append_printf(note, RECORDING_MISSING "%s\n", warning->text);
    FOR_EACH (Configuration, configuration, configurations)
        g_string_append_printf(note, RECORDING_CONFIGURATION "%s\n", configuration->folder);
    g_autofree char *printable = text_printable(command_line);
    g_string_append_printf(note, "made_by: %s\n", printable);
    return g_string_free(note, false);
}

static int print_table(Options *options, GError **error) {
    Flags *flags = &options->flags;
    char *folder[] = {flags->output, NULL};
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    for (char **set = flags->sets; set && *set; set++) {
        g_autofree char *name = g_strndup(*set, strcspn(*set, "="));
        g_strv_builder_add(rows, name);
    }
    if (!flags->sets)
        g_strv_builder_add(rows, FACTOR_COMMAND);
    else if (options->arguments[1])
        flags->columns = g_strdup(FACTOR_COMMAND);
    flags->rows = g_strv_builder_end(rows);
    char **commands = options->arguments;
    options->arguments = folder;
    int status = table_command.run(options, error);
    options->arguments = commands;
    return status;
}

static int record(Options *options, Rounds *rounds, Recording *recording, const Warnings *missing,
                  GError **error) {
    warnings_print(missing);
    // They have been printed, but a script would miss them.
    if (options->format == FORMAT_JSON)
        warnings_copy(options->warnings, missing);
    if (!rounds_run(rounds, recording, options, error))
        return EXIT_FAULT;
    if (!recording->kept && !recording->interrupt) {
        (void)FAIL(
            error,
            "every run failed, so there is nothing to count; mend the command, and record into a new folder");
        return EXIT_FAULT;
    }
    int status = recording->kept ? print_table(options, recording->interrupt ? NULL : error) : EXIT_FAULT;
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
        FOR_EACH (FactorLevel, entry, levels)
            if (!baseline || ((!sign || g_str_equal(entry->factor, factor)) &&
                              level_is(entry->level, sign ? sign + 1 : baseline)))
                return true;
    }
    return FAIL(error, "--baseline %s names no command's label, and no level of --set; --dry-run lists them",
                baseline);
}

static int run_record(Options *options, GError **error) {
    Rounds rounds;
    Recording recording;
    if (!read_plan(&options->flags, &rounds, &recording, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) slips = warnings_new();
    g_autoptr(GPtrArray) configurations =
        configurations_of(options->arguments, options->flags.sets, slips, error);
    g_autofree char *version =
        configurations && check_baseline(options->flags.baseline, configurations, error) ? perf_version(error)
                                                                                         : NULL;
    if (!version)
        return EXIT_FAULT;
    warnings_print(slips);
    rounds.configurations = configurations;
    g_auto(Machine) machine = machine_read();
    g_autoptr(Warnings) missing = warnings_new();
    recording.counting = events_choose(&machine, missing);
    G_GNUC_UNUSED g_autofree char *events = recording.counting.events;
    json_auto_t *facts = describe(&machine, version, &recording, &rounds);
    g_autofree char *note = make_note(facts, missing, configurations, options->command_line);
    if (!options->flags.dry_run)
        return recording_begin(&recording, note, error) ? record(options, &rounds, &recording, missing, error)
                                                        : EXIT_FAULT;
    if (options->format == FORMAT_JSON)
        present_json(json_incref(facts), missing);
    else
        fputs(note, stdout);
    return EXIT_DONE;
}

const Command record_command = {
    "record",
    "-o DIR [LABEL=]COMMAND...",
    "Run commands under perf stat, in turns, with the best events that this machine has\n"
    "Each COMMAND is one string for the shell, in which {NAME} takes each level of --set.",
    "  bwlens record -o runs './app input'\n"
    "  bwlens record -o out --set threads=1,2,4 'old=./old -t {threads}' 'new=./new -t {threads}'\n"
    "  bwlens record -o out --until 1% -n 50 --value 'score=score (\\d+)' --metric score ./app\n",
    TAKES_RECORDING | TAKES_FORMAT | TAKES_BASELINE | TAKES_PAIRS,
    run_record,
    "metric|define|value|peak|steady|trim|label|binary"};
