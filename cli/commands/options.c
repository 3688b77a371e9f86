#include "cli/commands/options.h"

#include "cli/commands/memory.h"
#include "cli/commands/pack.h"
#include "cli/present/progress.h"
#include "collect/shell.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "plot/canvas/fonts.h"
#include "stats/experiment/failures.h"

#include <unistd.h>

int options_pick(const char *flag, const char *text, const char *choices, GError **error) {
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; names[i]; i++)
        if (!text || text_equal(text, names[i]))
            return i;
    g_autofree char *list = g_strjoinv(", ", names);
    (void)FAIL(error, "%s '%s' is unknown; choose from %s", flag, text, list);
    return -1;
}

void options_choose_metric(Options *options, const char *name) {
    const Definition *definition = catalog_find(options->catalog, name);
    if (definition)
        name = definition->name;
    if (!g_ptr_array_find_with_equal_func(options->plan.query.names, name, g_str_equal, NULL))
        g_ptr_array_add(options->plan.query.names, g_strdup(name));
}

// The '=' of a raw event, as in cpu/event=0x3c/, defines nothing.
bool options_read_metric(Options *options, const char *text, GError **error) {
    if (!g_utf8_validate(text, -1, NULL))
        return FAIL(error, "--metric is not UTF-8; type it in a UTF-8 terminal");
    if (g_regex_match_simple("^\\w+ *\\[[^]]*\\] *=", text, 0, 0))
        return FAIL(error,
                    "--metric '%s': a formula's unit follows from its parts; leave out the brackets, and "
                    "give the unit in --value",
                    text);
    size_t length = strcspn(text, "=/");
    g_autofree char *name = g_strstrip(g_strndup(text, text[length] == '=' ? length : strlen(text)));
    if (text[length] == '=' && !catalog_define(options->catalog, name, text + length + 1, error))
        return false;
    // Redefining a part, such as zen_slots, is no request to show it alone.
    const Definition *definition = catalog_find(options->catalog, name);
    if (text[length] != '=' || definition->listed || definition->yields ||
        definition->label == definition->name)
        options_choose_metric(options, name);
    return true;
}

static bool read_duration(const char *flag, const char *text, Nanos *duration, GError **error) {
    return !text || (duration_parse(text, duration) && *duration > 0) ||
           FAIL(error, "%s %s is not a length of time; write it like 1.5, 200ms or 2min", flag, text);
}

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
            return FAIL(
                error,
                "--value %s: that name is a metric's, or cannot be one; choose another, such as reported_%s",
                extractor->name, extractor->name);
        g_ptr_array_add(options->plan.load.read.projection.value_names, extractor->name);
    }
    return true;
}

// "--rows a,b --rows c" is "--rows a --rows b --rows c".
static void split_lists(char ***lists) {
    g_autofree char *joined = *lists ? g_strjoinv(",", *lists) : NULL;
    if (!joined)
        return;
    g_strfreev(*lists);
    *lists = g_strsplit(joined, ",", -1);
    for (char **name = *lists; *name; name++)
        g_strstrip(*name);
}

static bool read_experiment_options(Options *options, GError **error) {
    Flags *flags = &options->flags;
    StudyPlan *plan = &options->plan;
    split_lists(&flags->rows);
    split_lists(&flags->pool);
    plan->where = flags->where;
    if (flags->paired && flags->unpaired)
        return FAIL(error, "--paired and --unpaired contradict each other; give one");
    plan->query.paired = flags->paired;
    plan->query.unpaired = flags->unpaired;
    plan->query.exact = flags->exact;
    plan->load.join = flags->join;
    plan->load.selection.pooled = flags->pool;
    plan->window.by_marks = flags->marks != NULL;
    plan->load.read.projection.value_names = g_ptr_array_new();
    for (char **label = flags->labels; label && *label; label++) {
        char *sign = strchr(*label, '=');
        if (!sign || sign == *label)
            return FAIL(error, "--label '%s' cannot be read; write it like 'old_name=New name'", *label);
        g_autofree char *name = g_strndup(*label, (size_t)(sign - *label));
        g_hash_table_insert(plan->query.labels, text_printable(name), text_printable(sign + 1));
    }
    return read_extractors(options, EXTRACT_FACTOR, flags->factors, error) &&
           read_extractors(options, EXTRACT_VALUE, flags->values, error) &&
           read_extractors(options, EXTRACT_MARK, flags->marks, error) &&
           read_duration("--trim", flags->trim, &plan->window.trim, error);
}

static bool read_input_options(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    ReadOptions *read = &options->plan.load.read;
    static const Level levels[] = {LEVEL_SOCKET, LEVEL_CHANNEL, LEVEL_CORE, LEVEL_PROCESS};
    int by = options_pick("--by", flags->by, "socket|channel|core|process", error);
    int units = by < 0 ? -1 : options_pick("--pcm-units", flags->pcm_units, "decimal|binary", error);
    g_autofree char *formats = format_names();
    if (units < 0 || options_pick("--input-format", flags->input_format, formats, error) < 0)
        return false;
    g_autofree char *own_rows = g_build_filename(g_get_user_config_dir(), "bwlens", "counters.tsv", NULL);
    if (!counters_add_rows(own_rows, error))
        return false;
    options->plan.query.by = flags->by ? levels[by] : LEVEL_SYSTEM;
    options->room = room_for_values();
    *read = (ReadOptions){
        .projection = {options->catalog, g_ptr_array_new(), options->plan.query.by, flags->events, false},
        .zone = flags->tz ? g_time_zone_new_identifier(flags->tz) : g_time_zone_new_local(),
        .encoding = flags->encoding,
        .format = flags->input_format,
        .pcm_units = !flags->pcm_units ? PCM_UNITS_UNSTATED
                     : units           ? PCM_UNITS_BINARY
                                       : PCM_UNITS_DECIMAL,
        .room = &options->room,
        .progress = progress_advance};
    options->plan.load.starts = flags->starts;
    options->plan.load.merge = flags->merge;
    options->plan.peak = flags->peaks ? flags->peaks[g_strv_length(flags->peaks) - 1] : NULL;
    options->plan.strict = flags->strict;
    options->plan.progress = progress_stage;
    options->plan.window = (Window){flags->from, flags->to, flags->steady, 0};
    // In POSIX's notation UTC+9 is nine hours behind UTC, which nobody means.
    bool backwards = flags->tz && (text_after(flags->tz, "UTC") || text_after(flags->tz, "GMT")) &&
                     strpbrk(flags->tz, "+-");
    if (!read->zone || backwards)
        return FAIL(error, "--tz %s is %s; write it like Europe/Berlin, UTC or +09:00", flags->tz,
                    backwards ? "ambiguous in its sign" : "unknown");
    for (char **text = flags->definitions; text && *text; text++) {
        g_auto(GStrv) sides = g_strsplit(*text, "=", 2);
        if (g_strv_length(sides) < 2 || !g_utf8_validate(*text, -1, NULL))
            return FAIL(error, "--define '%s' cannot be read; write it like 'reads=my_event*64B/time'",
                        *text);
        if (!catalog_define(options->catalog, g_strstrip(sides[0]), sides[1], error))
            return false;
    }
    for (char **metric = flags->metrics; metric && *metric; metric++)
        if (!options_read_metric(options, *metric, error))
            return false;
    return read_duration("--interval", flags->interval, &read->interval, error) &&
           read_duration("--bin", flags->bin, &options->plan.window.bin, error) &&
           read_tick_rate(flags->tick_rate, &read->tick_rate, error);
}

static bool read_output_options(Options *options, GError **error) {
    const Flags *flags = &options->flags;
    Style *style = &options->style;
    int format = options_pick("--format", flags->format, "text|markdown|csv|latex|json", error);
    int band = format < 0 ? -1 : options_pick("--band", flags->band, "range|ci", error);
    if (band < 0 || !style_init(style, flags->style ? flags->style : "ieee", flags->wide, flags->size, error))
        return false;
    options->format = (OutputFormat)format;
    options->band = (Band)band;
    style->font = flags->font;
    style->grey = flags->grey;
    style->clock = flags->clock;
    style->title = flags->title;
    style->xlabel = flags->xlabel;
    style->ylabel = flags->ylabel;
    style->ylim = flags->ylim;
    style->xlim = flags->xlim;
    style->hlines = flags->hlines;
    style->log_x = flags->log_x;
    style->log_y = flags->log_y;
    style->free_x = flags->free_x;
    style->free_y = flags->free_y;
    guint64 columns = 0;
    if (flags->grid && !g_ascii_string_to_unsigned(flags->grid, 10, 1, 100, &columns, NULL))
        return FAIL(error, "--grid %s is no number of panels across; give one from 1 to 100", flags->grid);
    style->columns = columns;
    quantity_use_binary(flags->binary);
    return !flags->dpi ||
           (number_parse(flags->dpi, '.', &style->dpi) && style->dpi >= 30 && style->dpi <= 4800) ||
           FAIL(error, "--dpi %s is past the limits; give a number from 30 to 4800", flags->dpi);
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

Options *options_parse(const Command *command, char **argv, const GPtrArray *recipes, GError **error) {
    static char *none[] = {NULL};
    g_autoptr(Options) options = g_new0(Options, 1);
    g_autofree char *line = shell_line(argv);
    options->command_line = g_strconcat("bwlens ", line, NULL);
    options->warnings = warnings_new();
    options->catalog = catalog_new();
    options->recipes = recipes;
    options->extractors = g_ptr_array_new_with_free_func((GDestroyNotify)extractor_free);
    options->plan.query = (Query){options->catalog,
                                  g_ptr_array_new_with_free_func(g_free),
                                  LEVEL_SYSTEM,
                                  {.rate = NAN},
                                  g_ptr_array_new_with_free_func(g_free),
                                  NULL,
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                  g_ptr_array_new_with_free_func(g_free)};
    if (!flags_parse(command, argv, &options->flags, error) || !read_input_options(options, error) ||
        !read_experiment_options(options, error) || !read_output_options(options, error))
        return NULL;
    if ((command->takes & TAKES_FIGURE) && !options->flags.help)
        prepare_fonts(options->flags.font);
    note_repeats(argv, options->warnings);
    pack_check_name(options->flags.output, options->warnings);
    options->arguments = options->flags.arguments ? options->flags.arguments : none;
    if (!*options->arguments && !options->flags.help && !(command->takes & TAKES_VECTORS))
        return FAIL_NULL(error, "no %s is given; usage: bwlens %s %s",
                         command->takes & TAKES_RECORDING ? "command" : "log", command->name,
                         command->arguments);
    return g_steal_pointer(&options);
}

void options_free(Options *options) {
    if (options->plan.load.read.zone)
        g_time_zone_unref(options->plan.load.read.zone);
    Projection *projection = &options->plan.load.read.projection;
    g_clear_pointer(&projection->names, g_ptr_array_unref);
    g_clear_pointer(&projection->value_names, g_ptr_array_unref);
    g_hash_table_unref(options->plan.query.labels);
    g_ptr_array_unref(options->plan.query.extra);
    g_ptr_array_unref(options->plan.query.gated);
    g_ptr_array_unref(options->plan.query.names);
    g_ptr_array_unref(options->extractors);
    catalog_free(options->catalog);
    flags_clear(&options->flags);
    g_ptr_array_unref(options->warnings);
    g_free(options->command_line);
    g_free(options);
}

static bool names_phase(const Flags *flags) {
    return (flags->rows && g_strv_contains((const char *const *)flags->rows, FACTOR_PHASE)) ||
           g_strcmp0(flags->columns, FACTOR_PHASE) == 0 || g_strcmp0(flags->x, FACTOR_PHASE) == 0 ||
           g_strcmp0(flags->series, FACTOR_PHASE) == 0 || g_strcmp0(flags->panel, FACTOR_PHASE) == 0 ||
           (flags->baseline && g_str_has_prefix(flags->baseline, FACTOR_PHASE "="));
}

Study *options_open_study(Options *options, char **logs, View view, GError **error) {
    static const Grouping groupings[] = {GROUPS_POOLED, GROUPS_POOLED, GROUPS_BY_ARGUMENT, GROUPS_AS_NEEDED,
                                         GROUPS_AS_NEEDED};
    const Flags *flags = &options->flags;
    StudyPlan *plan = &options->plan;
    Selection *selection = &plan->load.selection;
    selection->arguments = logs;
    selection->grouping = groupings[view];
    // "runs out/threads=*/run.csv" pools its logs, unless a flag shows that factors are meant.
    selection->typed_folders = view >= VIEW_CELLS || flags->where || flags->pool || flags->join || flags->x ||
                               flags->baseline || flags->panel || flags->series;
    // Labelled logs are drawn together, unless their groups are asked for.
    if (g_strcmp0(flags->panel, FACTOR_GROUP) == 0 || g_strcmp0(flags->series, FACTOR_GROUP) == 0)
        selection->grouping = GROUPS_AS_NEEDED;
    selection->pairs_by_name = options->extractors->len > 0;
    plan->load.in_waves = view == VIEW_CELLS;
    plan->by_phase = names_phase(flags) || (view != VIEW_EACH && flags->marks);
    plan->odd_runs = view == VIEW_EACH ? ODD_UNSOUGHT : flags->drop_odd ? ODD_DROPPED : ODD_KEPT;
    if (flags->speedup)
        g_ptr_array_add(plan->query.extra, g_strdup(flags->speedup));
    g_ptr_array_set_size(plan->load.read.projection.names, 0);
    g_ptr_array_extend(plan->load.read.projection.names, plan->query.names, NULL, NULL);
    g_ptr_array_extend(plan->load.read.projection.names, plan->query.extra, NULL, NULL);
    if (view == VIEW_CELLS && flags->x) {
        plan->query.along = flags->x;
        g_ptr_array_add(plan->load.read.projection.names, flags->x);
    }
    progress_advance(0);
    g_autoptr(Study) study = study_open(plan, error);
    const char *lost = study ? failures_lost(study->results->rows) : NULL;
    if (lost && (flags->pass_if || flags->fail_if))
        return FAIL_NULL(
            error, "the gate cannot be judged: every run of %s failed; mend it, or leave it out with --where",
            lost);
    if (study)
        warnings_copy(study->warnings, options->warnings);
    if (study && flags->peaks && flags->peaks[1])
        warnings_add(study->warnings, WARN_DOUBTFUL_PEAK,
                     "--peak is given %u times, and only the last, %s, is used; --hline draws further lines",
                     g_strv_length(flags->peaks), plan->peak);
    return g_steal_pointer(&study);
}
