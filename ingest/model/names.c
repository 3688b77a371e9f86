#include "ingest/model/names.h"

#include "ingest/base/text.h"

static const char *path_end(const char *path, size_t steps) {
    const char *at = path + strlen(path);
    while (at > path && at[-1] == '/')
        at--;
    for (; at > path; at--)
        if (at[-1] == '/' && --steps == 0)
            break;
    return at;
}

GPtrArray *names_shorten(const GPtrArray *paths) {
    size_t steps = 1;
    for (bool clash = true; clash; steps += clash) {
        g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
        clash = false;
        FOR_EACH (char, path, paths) {
            const char *owner = g_hash_table_lookup(owners, path_end(path, steps));
            clash |= owner && !g_str_equal(owner, path);
            g_hash_table_insert(owners, (char *)path_end(path, steps), path);
        }
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (char, path, paths) {
        char *name = text_printable(g_str_equal(path, "-") ? "stdin" : path_end(path, steps));
        if (strlen(name) > 1 && g_str_has_suffix(name, "/"))
            name[strlen(name) - 1] = '\0';
        g_ptr_array_add(names, name);
    }
    return names;
}

GHashTable *names_of_paths(const GPtrArray *paths) {
    g_autoptr(GPtrArray) names = names_shorten(paths);
    GHashTable *by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < paths->len; i++)
        g_hash_table_insert(by_path, g_strdup(paths->pdata[i]), g_steal_pointer(&names->pdata[i]));
    return by_path;
}

void names_assign(const GPtrArray *runs, GHashTable *by_path) {
    FOR_EACH (Run, run, runs) {
        GString *name = g_string_new("");
        const char *last = "";
        FOR_EACH (Track, track, run->tracks) {
            if (!g_str_equal(track->path, last))
                text_list_add(name, "+", g_hash_table_lookup(by_path, track->path));
            last = track->path;
        }
        if (run->number)
            g_string_append_printf(name, "#%zu", run->number);
        g_free(run->name);
        run->name = g_string_free(name, false);
    }
}

GPtrArray *names_in_brief(const GPtrArray *runs) {
    const char *first = run_title(runs->pdata[0]), *extension = strrchr(first, '.');
    size_t shared = strlen(first);
    FOR_EACH (Run, run, runs) {
        const char *title = run_title(run);
        size_t same = 0;
        while (same < shared && title[same] == first[same])
            same++;
        // A label is the user's own wording.
        shared = run->label ? 0 : same;
        if (extension && (run->label || !g_str_has_suffix(title, extension)))
            extension = NULL;
    }
    while (shared > 0 && !strchr("-_/#", first[shared - 1]))
        shared--;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Run, run, runs) {
        const char *rest = run_title(run) + shared;
        int length = (int)strlen(rest) - (extension ? (int)strlen(extension) : 0);
        if (length <= 0)
            SAY(names, "%s", run_title(run));
        else
            SAY(names, "%s%.*s", shared && first[shared - 1] == '#' ? "Run " : "", length, rest);
    }
    return names;
}
