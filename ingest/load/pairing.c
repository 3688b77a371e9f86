#include "ingest/load/pairing.h"

#include "ingest/base/text.h"

static void input_free(void *data) {
    Input *input = data;
    if (!input)
        return;
    g_ptr_array_unref(input->parts);
    levels_unref(input->levels);
    g_free(input);
}

GPtrArray *input_list_new(void) {
    return g_ptr_array_new_with_free_func(input_free);
}

static const LogFile *first_file(const Input *input) {
    return ((GPtrArray *)input->parts->pdata[0])->pdata[0];
}

static void add_part(Input *input, void *const *files, size_t count) {
    GPtrArray *part = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(part, files[i]);
    g_ptr_array_add(input->parts, part);
    levels_fill(input->levels, ((const LogFile *)files[0])->levels);
}

// Items with equal keys, in the order in which the keys first came.
typedef struct {
    GHashTable *by_key;
    GPtrArray *lists;
} Buckets;

static Buckets buckets_new(void) {
    return (Buckets){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
}

static void buckets_clear(Buckets *buckets) {
    g_hash_table_unref(buckets->by_key);
    g_ptr_array_unref(buckets->lists);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buckets, buckets_clear)

// Takes `key`.
static void buckets_add(Buckets *buckets, char *key, void *item) {
    GPtrArray *list = g_hash_table_lookup(buckets->by_key, key);
    if (!list)
        g_ptr_array_add(buckets->lists, list = g_ptr_array_new());
    g_hash_table_insert(buckets->by_key, key, list);
    g_ptr_array_add(list, item);
}

static char *shared_key(const Levels *levels, const Levels *one, const Levels *other) {
    g_autoptr(Levels) shared = levels_new();
    FOR_EACH (FactorLevel, entry, levels->list)
        if (levels_get(one, entry->factor) && levels_get(other, entry->factor))
            levels_set(shared, entry->factor, entry->level);
    return levels_key(shared);
}

static char *wildcard_key(const LogFile *file, size_t count) {
    GString *key = g_string_new("");
    for (size_t i = 0; i < MIN(count, file->wildcards->len); i++)
        text_list_add(key, "/", file->wildcards->pdata[i]);
    return g_string_free(key, false);
}

// False, with nothing changed, unless the names tell the files apart on both sides and some agree.
static bool pair_by_name(const GPtrArray *inputs, const GPtrArray *files) {
    size_t wildcards = MIN(first_file(inputs->pdata[0])->wildcards->len,
                           ((LogFile *)files->pdata[0])->wildcards->len),
           agreeing = 0;
    g_auto(Buckets) left = buckets_new();
    g_auto(Buckets) right = buckets_new();
    FOR_EACH (LogFile, file, files)
        buckets_add(&right, wildcard_key(file, wildcards), file);
    FOR_EACH (Input, input, inputs) {
        char *key = wildcard_key(first_file(input), wildcards);
        agreeing += g_hash_table_contains(right.by_key, key) != 0;
        buckets_add(&left, key, input);
    }
    if (agreeing == 0 || left.lists->len < inputs->len || right.lists->len < files->len)
        return false;
    FOR_EACH (Input, input, inputs) {
        g_autofree char *key = wildcard_key(first_file(input), wildcards);
        const GPtrArray *partner = g_hash_table_lookup(right.by_key, key);
        if (partner)
            add_part(input, partner->pdata, 1);
    }
    return true;
}

// The first input takes the files of the rest, which are left with no parts.
static void pair_by_runs(const GPtrArray *inputs, const GPtrArray *files) {
    Input *first = inputs->pdata[0];
    for (size_t i = 1; i < inputs->len; i++) {
        GPtrArray *parts = ((Input *)inputs->pdata[i])->parts;
        for (size_t part = 0; part < parts->len; part++)
            g_ptr_array_extend(first->parts->pdata[part], parts->pdata[part], NULL, NULL);
        g_ptr_array_set_size(parts, 0);
    }
    add_part(first, files->pdata, files->len);
}

// `inputs` all have the same levels.
static void pair_repeats(const GPtrArray *inputs, const GPtrArray *files, bool by_name) {
    const Levels *own = ((Input *)inputs->pdata[0])->levels, *other = ((LogFile *)files->pdata[0])->levels;
    // One file with fewer factors, such as a machine's description, serves all.
    bool serves_all = files->len == 1 && other->list->len < own->list->len;
    by_name |= own->list->len > 0;
    if (!serves_all && by_name && pair_by_name(inputs, files))
        return;
    if (!serves_all && !(by_name && inputs->len == files->len)) {
        pair_by_runs(inputs, files);
        return;
    }
    for (size_t i = 0; i < inputs->len; i++)
        add_part(inputs->pdata[i], &files->pdata[serves_all ? 0 : i], 1);
}

static void pair_side(const GPtrArray *inputs, const GPtrArray *files, bool by_name) {
    if (inputs->len == 0 || files->len == 0)
        return;
    g_autoptr(Levels) own = levels_copy(((Input *)inputs->pdata[0])->levels);
    const Levels *other = ((LogFile *)files->pdata[0])->levels;
    g_auto(Buckets) left = buckets_new();
    g_auto(Buckets) right = buckets_new();
    FOR_EACH (Input, input, inputs)
        buckets_add(&left, levels_key(input->levels), input);
    FOR_EACH (LogFile, file, files)
        buckets_add(&right, shared_key(file->levels, own, other), file);
    FOR_EACH (GPtrArray, repeats, left.lists) {
        g_autofree char *key = shared_key(((Input *)repeats->pdata[0])->levels, own, other);
        const GPtrArray *partners = g_hash_table_lookup(right.by_key, key);
        if (partners)
            pair_repeats(repeats, partners, by_name);
    }
}

// Keeps the inputs that have this many parts.
static GPtrArray *keep_paired(GPtrArray *inputs, size_t parts, const GPtrArray *files, GPtrArray *lone) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GPtrArray *kept = input_list_new();
    for (size_t i = 0; i < inputs->len; i++) {
        const Input *input = inputs->pdata[i];
        if (input->parts->len == parts) {
            FOR_EACH (LogFile, file, (GPtrArray *)input->parts->pdata[parts - 1])
                g_hash_table_add(taken, file);
            g_ptr_array_add(kept, g_steal_pointer(&inputs->pdata[i]));
        } else if (input->parts->len) {
            g_ptr_array_add(lone, (LogFile *)first_file(input));
        }
    }
    FOR_EACH (LogFile, file, files)
        if (!g_hash_table_contains(taken, file))
            g_ptr_array_add(lone, file);
    g_ptr_array_unref(inputs);
    return kept;
}

GPtrArray *pair_files(const GPtrArray *sides, bool by_name, GPtrArray *lone) {
    GPtrArray *inputs = input_list_new();
    FOR_EACH (LogFile, file, (GPtrArray *)sides->pdata[0]) {
        Input input = {g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref), levels_new()};
        add_part(&input, (void *[]){file}, 1);
        g_ptr_array_add(inputs, g_memdup2(&input, sizeof input));
    }
    for (size_t side = 1; side < sides->len; side++) {
        pair_side(inputs, sides->pdata[side], by_name);
        inputs = keep_paired(inputs, side + 1, sides->pdata[side], lone);
    }
    return inputs;
}
