#include "ingest/load/inputs.h"

#include "ingest/load/pattern.h"
#include "ingest/model/names.h"

static void argument_free(void *data) {
    Argument *argument = data;
    g_free(argument->text);
    g_free(argument->label);
    g_free(argument);
}

void inputs_free(Inputs *inputs) {
    g_ptr_array_unref(inputs->inputs);
    g_ptr_array_unref(inputs->arguments);
    g_ptr_array_unref(inputs->files);
    g_ptr_array_unref(inputs->losses);
    g_free(inputs);
}

bool selection_pools(const Selection *selection, const char *factor) {
    return (selection->pooled && g_strv_contains((const char *const *)selection->pooled, factor)) ||
           (selection->grouping == GROUPS_POOLED && g_str_equal(factor, FACTOR_GROUP));
}

// "out/threads={t}" names its factor twice, and the user's name wins.
static void add_typed_folders(LogFile *file, const char *part) {
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autoptr(Levels) levels = levels_new();
    folder_levels(folder, levels);
    for (guint i = levels->list->len; i-- > 0;) {
        const char *factor = ((FactorLevel *)levels->list->pdata[i])->factor;
        g_autofree char *field = g_strconcat(factor, "={", NULL);
        if (strstr(part, field))
            levels_set(levels, factor, NULL);
    }
    FOR_EACH (FactorLevel, entry, file->levels->list)
        levels_set(levels, entry->factor, entry->level);
    levels_unref(file->levels);
    file->levels = g_steal_pointer(&levels);
}

static void add_missing(Inputs *inputs, const LogFile *file, const char *cause) {
    Loss *loss = loss_add(inputs->losses, LOSS_MISSING, file->path, cause, file->levels);
    loss->argument = inputs->arguments->len - 1;
}

// A new array of those that --where keeps, which borrows them.
static GPtrArray *choose_files(Inputs *inputs, const GPtrArray *files, Filter *filter) {
    GPtrArray *kept = g_ptr_array_new();
    // Whether 1.9 is a version or a decimal shows only beside the other levels.
    FOR_EACH (LogFile, file, files)
        filter_offer(filter, file->levels);
    FOR_EACH (LogFile, file, files) {
        if (!filter_admits(filter, file->levels, false))
            continue;
        if (file->vacant)
            add_missing(inputs, file, "holds no logs");
        else
            g_ptr_array_add(kept, file);
    }
    return kept;
}

static bool add_argument(Inputs *inputs, const char *text, const Selection *selection, Filter *filter,
                         Warnings *warnings, GError **error) {
    Argument *argument = g_new0(Argument, 1);
    argument->text = g_strdup(argument_split_label(text, &argument->label));
    g_ptr_array_add(inputs->arguments, argument);
    g_auto(GStrv) parts = argument_split_parts(argument->text);
    g_autoptr(GPtrArray) sides = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (char **part = parts; *part; part++) {
        GPtrArray *files = argument_files(*part, warnings, error);
        if (!files)
            return false;
        FOR_EACH (LogFile, file, files)
            if (selection->typed_folders)
                add_typed_folders(file, *part);
        g_ptr_array_add(sides, choose_files(inputs, files, filter));
        g_ptr_array_add(inputs->files, files);
    }
    g_autoptr(GPtrArray) lone = g_ptr_array_new();
    GPtrArray *paired = pair_files(sides, selection->pairs_by_name, lone);
    FOR_EACH (LogFile, file, lone) {
        warnings_add(warnings, WARN_NO_PARTNER,
                     "%s has no partner on the other side of the '+', and is left out", file->path);
        add_missing(inputs, file, "has no partner on the other side of the '+'");
    }
    FOR_EACH (Input, input, paired)
        input->argument = inputs->arguments->len - 1;
    bool unpaired = paired->len == 0 && ((GPtrArray *)sides->pdata[0])->len &&
                    ((GPtrArray *)sides->pdata[sides->len - 1])->len;
    g_ptr_array_extend_and_steal(inputs->inputs, paired);
    return !unpaired || FAIL(error,
                             "%s: no file on one side of the '+' has the same levels as a file on the other; "
                             "give both sides the same {names}",
                             argument->text);
}

// Whether the arguments would be averaged if they were not made groups.
static bool needs_groups(const Inputs *inputs) {
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool labelled = false, listed = false, alike = false;
    FOR_EACH (Input, input, inputs->inputs) {
        char *key = levels_key(input->levels);
        const Input *owner = g_hash_table_lookup(owners, key);
        alike |= owner && owner->argument != input->argument;
        listed |= ((LogFile *)((GPtrArray *)input->parts->pdata[0])->pdata[0])->listed;
        labelled |= ((Argument *)inputs->arguments->pdata[input->argument])->label != NULL;
        g_hash_table_insert(owners, key, input);
    }
    return labelled || (listed && alike);
}

static void name_groups(Inputs *inputs, Grouping grouping) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (Argument, argument, inputs->arguments)
        if (!argument->label)
            g_ptr_array_add(paths, argument->text);
    g_autoptr(GHashTable) names = names_of_paths(paths);
    bool all = inputs->arguments->len > 1 &&
               (grouping == GROUPS_BY_ARGUMENT || (grouping == GROUPS_AS_NEEDED && needs_groups(inputs)));
    g_autoptr(GPtrArray) groups = g_ptr_array_new(); // by argument; NULL where it is none
    FOR_EACH (Argument, argument, inputs->arguments) {
        char *name = all ? g_hash_table_lookup(names, argument->text) : NULL;
        g_ptr_array_add(groups, argument->label ? argument->label : name);
    }
    FOR_EACH (Input, input, inputs->inputs)
        if (groups->pdata[input->argument])
            levels_set(input->levels, FACTOR_GROUP, groups->pdata[input->argument]);
    FOR_EACH (Loss, loss, inputs->losses)
        if (groups->pdata[loss->argument])
            levels_set(loss->levels, FACTOR_GROUP, groups->pdata[loss->argument]);
}

// A factor that only some paths give may stand in the text of the others, so it cannot part batches.
static void number_batches(Inputs *inputs, const Selection *selection) {
    g_autoptr(Levels) common =
        inputs->inputs->len ? levels_copy(((Input *)inputs->inputs->pdata[0])->levels) : levels_new();
    FOR_EACH (Input, input, inputs->inputs) {
        for (guint i = common->list->len; i-- > 0;) {
            const char *factor = ((FactorLevel *)common->list->pdata[i])->factor;
            if (!levels_get(input->levels, factor) || selection_pools(selection, factor))
                levels_set(common, factor, NULL);
        }
    }
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Input, input, inputs->inputs) {
        GString *key = g_string_new("");
        if (selection->grouping == GROUPS_BY_ARGUMENT && !selection_pools(selection, FACTOR_GROUP))
            g_string_printf(key, "%zu", input->argument);
        FOR_EACH (FactorLevel, entry, common->list)
            g_string_append_printf(key, "\n%s", levels_get(input->levels, entry->factor));
        const Input *first = g_hash_table_lookup(firsts, key->str);
        input->batch = first ? first->batch : g_hash_table_size(firsts);
        g_hash_table_insert(firsts, g_string_free(key, false), input);
    }
}

// Beside 500k, 1M is a million. A formula sees only its own run, so each level is told.
static void note_thousands(Inputs *inputs) {
    g_autoptr(GHashTable) by_factor =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Input, input, inputs->inputs) {
        FOR_EACH (FactorLevel, entry, input->levels->list) {
            GPtrArray *entries = g_hash_table_lookup(by_factor, entry->factor);
            if (!entries)
                g_hash_table_insert(by_factor, entry->factor, entries = g_ptr_array_new());
            g_ptr_array_add(entries, entry);
        }
    }
    g_autoptr(GList) factors = g_hash_table_get_values(by_factor);
    for (GList *factor = factors; factor; factor = factor->next) {
        const GPtrArray *entries = factor->data;
        Spellings spellings = {0};
        FOR_EACH (FactorLevel, entry, entries)
            spellings_add(&spellings, entry->level);
        FOR_EACH (FactorLevel, entry, entries)
            entry->in_thousands = spellings_count_thousands(&spellings);
    }
}

Inputs *inputs_find(const Selection *selection, Filter *filter, Warnings *warnings, GError **error) {
    g_autoptr(Inputs) inputs = g_new(Inputs, 1);
    *inputs = (Inputs){g_ptr_array_new_with_free_func(argument_free), input_list_new(),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref), loss_list_new()};
    for (char **text = selection->arguments; *text; text++)
        if (!add_argument(inputs, *text, selection, filter, warnings, error))
            return NULL;
    name_groups(inputs, selection->grouping);
    note_thousands(inputs);
    for (guint i = inputs->losses->len; i-- > 0;)
        if (!filter_admits(filter, ((Loss *)inputs->losses->pdata[i])->levels, false))
            g_ptr_array_remove_index(inputs->losses, i);
    g_autoptr(GPtrArray) all = inputs->inputs;
    inputs->inputs = input_list_new();
    for (size_t i = 0; i < all->len; i++) {
        const Input *input = all->pdata[i];
        if (!filter_admits(filter, input->levels, false))
            continue;
        ((Argument *)inputs->arguments->pdata[input->argument])->inputs++;
        g_ptr_array_add(inputs->inputs, g_steal_pointer(&all->pdata[i]));
    }
    number_batches(inputs, selection);
    return g_steal_pointer(&inputs);
}
