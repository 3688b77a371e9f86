#include "cli/commands/command_line.h"

#include "cli/commands/commands.h"
#include "cli/commands/ending.h"
#include "cli/commands/pack.h"
#include "collect/shell.h"
#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "plot/canvas/fonts.h"

#include <unistd.h>

static bool read_tick_rate(const char *text, double *rate, GError **error) {
    if (!text || ((number_parse(text, '.', rate) || rate_parse(text, (Dimension){0}, rate)) && *rate >= 1e6 &&
                  *rate <= 1e12))
        return true;
    return FAIL(error, "--tick-rate %s is not a CPU's clock rate; write it like 2.6GHz or 2.6e9", text);
}

// How many values may be held. Working on a value takes a few more, and under a ulimit it is better to refuse
// than to be killed.
static gssize room_for_values(void) {
    double bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), memory_limit());
    return (gssize)(bytes / 6 / sizeof(double));
}

static bool is_summarised(char **formulas, const char *name) {
    g_autofree char *argument = g_strconcat("(", name, ")", NULL);
    for (; formulas && *formulas; formulas++)
        if (strstr(*formulas, argument))
            return true;
    return false;
}

static bool read_extractors(Options *options, ExtractKind kind, char **texts, GError **error) {
    for (; texts && *texts; texts++) {
        Extractor *extractor = extractor_parse(kind, *texts, error);
        if (!extractor)
            return false;
        g_ptr_array_add(options->extractors, extractor);
        options->plan.load.read.extractors = options->extractors;
        if (kind != EXTRACT_VALUE)
            continue;
        if (catalog_reserves(options->catalog, extractor->name) || strchr(extractor->name, '@') ||
            text_is_one_of(extractor->name, "time|peak"))
            return FAIL(error,
                        "--value %s: a metric has that name already, or it is not a valid name; choose "
                        "another, such as reported_%s",
                        extractor->name, extractor->name);
        extractor->is_summarised = is_summarised(options->flags.metrics, extractor->name) ||
                                   is_summarised(options->flags.definitions, extractor->name);
        g_ptr_array_add(options->plan.load.read.projection.value_names, extractor->name);
    }
    return true;
}

static bool read_experiment(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    StudyPlan *plan = &options->plan;
    if (plan->query.paired && plan->query.unpaired)
        return FAIL(error, "--paired and --unpaired contradict each other; give one");
    if (flags->marks && flags->windows)
        return FAIL(error, "--mark and --window both divide a run into phases; give one of them");
    for (char **text = flags->windows; text && *text; text++)
        if (!windows_read(*text, plan->load.read.encoding, plan->window.named, options->inputs, error))
            return false;
    plan->window.by_marks = flags->marks || flags->windows;
    plan->window.clock = options->style.clock;
    for (char **label = flags->labels; label && *label; label++) {
        char *sign = strchr(*label, '=');
        if (!sign || sign == *label)
            return FAIL(error, "--label '%s' cannot be read; write it like 'old_name=New name'", *label);
        g_autofree char *name = g_strndup(*label, (size_t)(sign - *label));
        g_hash_table_insert(plan->query.labels, text_printable(name), text_printable(sign + 1));
    }
    return read_extractors(options, EXTRACT_FACTOR, flags->factors, error) &&
           read_extractors(options, EXTRACT_VALUE, flags->values, error) &&
           read_extractors(options, EXTRACT_MARK, flags->marks, error);
}

static bool read_zone(const char *text, GTimeZone **zone, GError **error) {
    *zone = text ? g_time_zone_new_identifier(text) : g_time_zone_new_local();
    // In POSIX's notation UTC+9 is nine hours behind UTC, which nobody means.
    bool backwards = text && (text_after(text, "UTC") || text_after(text, "GMT")) && strpbrk(text, "+-");
    if (!*zone || backwards)
        return FAIL(error, "--tz %s is %s; write it like Europe/Berlin, UTC or +09:00", text,
                    backwards ? "ambiguous in its sign" : "unknown");
    return true;
}

static bool read_input(Options *options, GError **error) {
    static const ScopeKind kinds[] = {SCOPE_SOCKET, SCOPE_CHANNEL, SCOPE_CORE, SCOPE_PROCESS, SCOPE_DEVICE};
    const Flags *flags = &options->flags;
    ReadOptions *read = &options->plan.load.read;
    int by = options_pick("--by", flags->by, "socket|channel|core|process|device", error);
    int binary = by < 0 ? -1 : options_pick("--pcm-units", flags->pcm_units, "decimal|binary", error);
    g_autofree char *formats = format_names();
    if (binary < 0 || options_pick("--input-format", read->format, formats, error) < 0)
        return false;
    if (flags->by)
        read->projection.by = options->plan.query.by = kinds[by];
    if (flags->pcm_units)
        read->pcm_units = binary ? PCM_UNITS_BINARY : PCM_UNITS_DECIMAL;
    read->projection.events = flags->events;
    read->zone_stated = flags->tz != NULL;
    options->room = room_for_values();
    return read_zone(flags->tz, &read->zone, error) &&
           read_tick_rate(flags->tick_rate, &read->tick_rate, error);
}

static bool read_metrics(Options *options, GError **error) {
    g_autofree char *own_rows = g_build_filename(g_get_user_config_dir(), "bwlens", "counters.tsv", NULL);
    if (!counters_add_rows(own_rows, error))
        return false;
    for (char **text = options->flags.definitions; text && *text; text++) {
        g_auto(GStrv) sides = g_strsplit(*text, "=", 2);
        if (g_strv_length(sides) < 2 || !g_utf8_validate(*text, -1, NULL))
            return FAIL(error, "--define '%s' cannot be read; write it like 'reads=my_event*64B/time'",
                        *text);
        if (!catalog_define(options->catalog, g_strstrip(sides[0]), sides[1], error))
            return false;
    }
    for (char **metric = options->flags.metrics; metric && *metric; metric++)
        if (!options_read_metric(options, *metric, error))
            return false;
    return true;
}

// Fontconfig tries for ever when memory runs out, so under a limit it goes before the logs.
static void prepare_fonts(const char *family) {
    fonts_preload(family);
    if (isfinite(memory_limit()))
        fonts_map();
}

// A later one may overrule a recipe's, but some expect them to add up, as --rows do.
static void note_repeats(char **argv, Warnings *warnings) {
    static const char *const singles[] = {"--baseline", "--cols", "--x", "--series", "--panel"};
    for (size_t i = 0; i < G_N_ELEMENTS(singles); i++) {
        size_t count = 0, length = strlen(singles[i]);
        for (char **word = argv; *word; word++)
            count += strncmp(*word, singles[i], length) == 0 && strchr("=", (*word)[length]);
        if (count > 1)
            warnings_add(warnings, WARN_UNUSED_FLAG, "%s is given %zu times, and only the last is used",
                         singles[i], count);
    }
}

static bool take_format_from_name(Options *options, GError **error) {
    static const char *const endings[] = {[FORMAT_TEXT] = ".txt",
                                          [FORMAT_MARKDOWN] = ".md",
                                          [FORMAT_CSV] = ".csv",
                                          [FORMAT_LATEX] = ".tex",
                                          [FORMAT_JSON] = ".json"};
    const char *path = options->flags.printed_to;
    g_autofree char *unpacked = g_strndup(path, strlen(path) - pack_suffix_length(path));
    const char *ending = strrchr(unpacked, '.');
    if (ending && text_is_one_of(ending, ".pdf|.svg|.png|.html"))
        return FAIL(
            error, "-o %s: this command writes text; 'bwlens plot' draws figures, and 'bwlens report' a page",
            path);
    for (size_t format = 0; ending && format < G_N_ELEMENTS(endings); format++)
        if (text_equal(ending, endings[format]) && !flag_is_given(options, "format"))
            options->format = (OutputFormat)format;
    return true;
}

Options *command_line_read(const Command *command, char **argv, const GPtrArray *recipes, GError **error) {
    g_autoptr(Options) options = options_new();
    const Flags *flags = &options->flags;
    g_autofree char *line = shell_line(argv);
    options->command_line = g_strconcat("bwlens ", line, NULL);
    options->recipes = recipes;
    if (!flags_parse(command, argv, options, error))
        return NULL;
    if (flags->help)
        return g_steal_pointer(&options);
    if (!read_input(options, error) || !read_metrics(options, error) || !read_experiment(options, error) ||
        !style_set_size(&options->style, flags->style ? flags->style : "ieee", flags->wide, flags->size,
                        error))
        return NULL;
    quantity_use_binary(flags->binary);
    if (flags->printed_to && !take_format_from_name(options, error))
        return NULL;
    if (!*options->arguments && command != &peak_command)
        return FAIL_NULL(error, "no %s is given; usage: bwlens %s %s",
                         command == &record_command ? "command" : "log", command->name, command->arguments);
    if (command == &plot_command || command == &report_command)
        prepare_fonts(options->style.font);
    note_repeats(argv, options->warnings);
    pack_check_name(flags->printed_to ? flags->printed_to : flags->output, options->warnings);
    return g_steal_pointer(&options);
}
