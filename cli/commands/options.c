#include "cli/commands/options.h"

#include "cli/present/progress.h"
#include "ingest/base/text.h"

int options_pick(const char *flag, const char *text, const char *choices, GError **error) {
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; names[i]; i++)
        if (!text || text_equal(text, names[i]))
            return i;
    g_autofree char *list = g_strjoinv(", ", names);
    (void)FAIL(error, "%s '%s' is unknown; choose from %s", flag, text, list);
    return -1;
}

static void choose_metric(Options *options, const char *name) {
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
        choose_metric(options, name);
    return true;
}

static void typed_clear(void *data) {
    Typed *typed = data;
    g_free(typed->text);
    g_strfreev(typed->texts);
}

Options *options_new(void) {
    Options *options = g_new0(Options, 1);
    options->flags = (Flags){.warmup = 1, .seed = 1};
    options->typed = g_array_new(false, true, sizeof(Typed));
    g_array_set_clear_func(options->typed, typed_clear);
    options->warnings = warnings_new();
    options->inputs = g_ptr_array_new_with_free_func(g_free);
    options->catalog = catalog_new();
    options->extractors = g_ptr_array_new_with_free_func((GDestroyNotify)extractor_free);
    options->style.dpi = 300;
    options->plan.progress = progress_stage;
    options->plan.window.named = windows_new();
    options->plan.query = (Query){.catalog = options->catalog,
                                  .names = g_ptr_array_new_with_free_func(g_free),
                                  .peak.rate = NAN,
                                  .extra = g_ptr_array_new_with_free_func(g_free),
                                  .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                  .gated = g_ptr_array_new_with_free_func(g_free)};
    options->plan.load.read = (ReadOptions){.projection = {.catalog = options->catalog,
                                                           .names = g_ptr_array_new(),
                                                           .value_names = g_ptr_array_new()},
                                            .room = &options->room,
                                            .progress = progress_advance};
    return options;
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
    g_ptr_array_unref(options->plan.window.named);
    catalog_free(options->catalog);
    g_array_unref(options->typed);
    g_ptr_array_unref(options->warnings);
    g_ptr_array_unref(options->inputs);
    g_free(options->command_line);
    g_free(options);
}

bool options_lay_out_factors(const Options *options) {
    const Mapping *mapping = &options->mapping;
    return options->flags.rows || options->flags.columns || mapping->x || mapping->series || mapping->panel;
}

static bool lays_out(const Options *options, const char *factor) {
    const Mapping *mapping = &options->mapping;
    const char *places[] = {options->flags.columns, mapping->x,     mapping->y,
                            mapping->series,        mapping->stack, mapping->panel};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_auto(GStrv) names = g_strsplit(places[i] ? places[i] : "", ",", -1);
        if (g_strv_contains((const char *const *)names, factor))
            return true;
    }
    return options->flags.rows && g_strv_contains((const char *const *)options->flags.rows, factor);
}

static bool names_phase(const Options *options) {
    const char *baseline = options->mapping.baseline;
    return lays_out(options, FACTOR_PHASE) || (baseline && g_str_has_prefix(baseline, FACTOR_PHASE "="));
}

static bool names_group(const Options *options) {
    for (char **condition = options->plan.where; condition && *condition; condition++)
        if (g_str_has_prefix(*condition, FACTOR_GROUP "="))
            return true;
    return lays_out(options, FACTOR_GROUP);
}

static void plan_recordings(StudyPlan *plan) {
    plan->load.merge = plan->load.one_recording = true;
    plan->load.read.projection.everything = true;
    plan->window.clock = true;
}

Study *options_open_study(Options *options, char **logs, View view, GError **error) {
    if (view == VIEW_RECORDINGS) {
        plan_recordings(&options->plan);
        view = VIEW_EACH;
    }
    static const Grouping groupings[] = {GROUPS_POOLED, GROUPS_POOLED, GROUPS_BY_ARGUMENT, GROUPS_AS_NEEDED,
                                         GROUPS_AS_NEEDED};
    const Flags *flags = &options->flags;
    const Mapping *mapping = &options->mapping;
    StudyPlan *plan = &options->plan;
    Selection *selection = &plan->load.selection;
    selection->arguments = logs;
    selection->grouping = groupings[view];
    // Logs that are merged, or shown one by one, are not averaged, so there the folders count only on
    // request.
    selection->typed_folders = view >= VIEW_CELLS || (view != VIEW_EACH && !plan->load.merge) ||
                               plan->where || selection->pooled || plan->load.join || mapping->x ||
                               mapping->baseline || mapping->panel || mapping->series;
    // Labelled logs are drawn together, unless their groups are asked for.
    if (view == VIEW_EACH ? names_group(options) : lays_out(options, FACTOR_GROUP) && !mapping->x)
        selection->grouping = GROUPS_AS_NEEDED;
    selection->pairs_by_name = options->extractors->len > 0 && !plan->load.one_recording;
    plan->load.regions_apart = lays_out(options, FACTOR_REGION);
    plan->load.in_waves = view == VIEW_CELLS;
    plan->keeps_failed = view == VIEW_EACH;
    plan->by_phase = names_phase(options) || (view != VIEW_EACH && plan->window.by_marks);
    plan->odd_runs = flags->drop_odd ? ODD_DROPPED : ODD_KEPT;
    if (view == VIEW_EACH)
        plan->odd_runs = ODD_UNSOUGHT;
    if (mapping->right)
        g_ptr_array_add(plan->query.extra, g_strdup(mapping->right));
    if (mapping->speedup)
        g_ptr_array_add(plan->query.extra, g_strdup(mapping->speedup));
    plan->load.read.projection.chooses = plan->query.names->len > 0;
    g_ptr_array_set_size(plan->load.read.projection.names, 0);
    g_ptr_array_extend(plan->load.read.projection.names, plan->query.names, NULL, NULL);
    g_ptr_array_extend(plan->load.read.projection.names, plan->query.extra, NULL, NULL);
    if (view == VIEW_CELLS && mapping->x) {
        plan->query.along = mapping->x;
        g_ptr_array_add(plan->load.read.projection.names, (char *)mapping->x);
    }
    progress_advance(0);
    g_autoptr(Study) study = study_open(plan, error);
    if (!study)
        return NULL;
    warnings_copy(study->warnings, options->warnings);
    FOR_EACH (char, path, study->files)
        g_ptr_array_add(options->inputs, g_strdup(path));
    return g_steal_pointer(&study);
}
