#include "ingest/load/arguments.h"

#include "ingest/base/text.h"
#include "ingest/load/pattern.h"
#include "ingest/read/recorded.h"

#include <glob.h>

// A link could lead back to its own folder.
#define MOST_FOLDERS_DEEP 16

static void log_file_free(void *data) {
    LogFile *file = data;
    levels_unref(file->levels);
    g_ptr_array_unref(file->wildcards);
    g_free(file->path);
    g_free(file->pick);
    g_free(file->output);
    g_free(file);
}

static bool exists(const char *path) {
    return g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_EXISTS);
}

static LogFile *add_file(GPtrArray *files, const char *path, const Levels *levels,
                         const GPtrArray *wildcards) {
    LogFile *file = g_new(LogFile, 1);
    *file = (LogFile){.path = g_strdup(path),
                      .listed = true,
                      .levels = levels_copy(levels),
                      .wildcards = g_ptr_array_new_with_free_func(g_free)};
    FOR_EACH (char, wildcard, wildcards)
        g_ptr_array_add(file->wildcards, g_strdup(wildcard));
    g_ptr_array_add(files, file);
    return file;
}

static GPtrArray *names_in(const char *path) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(names, g_strdup(name));
    text_sort_naturally(names);
    return names;
}

// "run1" of "run1.csv" and of "run1.csv.gz".
static char *stem_of(const char *name) {
    char *stem = g_strndup(name, strlen(name) - pack_suffix_length(name));
    if (strchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    return stem;
}

static char *stem_of_output(const char *path) {
    g_autofree char *stem = strstr(path, OUTPUT_SUFFIX) ? stem_of(path) : NULL;
    return stem && g_str_has_prefix(path + strlen(stem), OUTPUT_SUFFIX) ? g_steal_pointer(&stem) : NULL;
}

// Gives each program's output to the logs of the same name, and takes it out of the list.
static void attach_outputs(GPtrArray *files) {
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) attached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (LogFile, file, files) {
        char *stem = stem_of_output(file->path);
        if (stem)
            g_hash_table_insert(outputs, stem, file->path);
    }
    FOR_EACH (LogFile, file, files) {
        g_autofree char *stem = strstr(file->path, OUTPUT_SUFFIX) ? NULL : stem_of(file->path);
        if (stem && (file->output = g_strdup(g_hash_table_lookup(outputs, stem))))
            g_hash_table_add(attached, g_steal_pointer(&stem));
    }
    for (guint i = files->len; i-- > 0;) {
        g_autofree char *stem = stem_of_output(((LogFile *)files->pdata[i])->path);
        if (stem && g_hash_table_contains(attached, stem))
            g_ptr_array_remove_index(files, i);
    }
}

// An editor's backup is the same run, even where the log has been mended since.
static void drop_backups(GPtrArray *files, Warnings *warnings) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (LogFile, file, files)
        g_hash_table_add(paths, g_strconcat(file->path, "~", NULL));
    for (guint i = files->len; i-- > 0;) {
        const char *path = ((LogFile *)files->pdata[i])->path;
        if (!g_hash_table_contains(paths, path))
            continue;
        if (warnings)
            warnings_add(warnings, WARN_REPEATED_RUN,
                         "%s is an editor's backup, so it is a copy, and is left out", path);
        g_ptr_array_remove_index(files, i);
    }
}

// `warnings` may be NULL.
static void pass_over(const char *path, Warnings *warnings) {
    g_autoptr(GPtrArray) names = warnings ? names_in(path) : NULL;
    if (names && !exists(path))
        warnings_add(warnings, WARN_SKIPPED_FILE, "%s is passed over: it is a link that leads nowhere", path);
    else if (names && names->len && !recorded_is_aside(path))
        warnings_add(warnings, WARN_SKIPPED_FOLDER,
                     "the folder %s is not entered; give it too, or use a pattern such as 'logs/{name}/*'",
                     path);
}

static void enter_folder(GPtrArray *files, const char *folder, const Levels *levels,
                         const GPtrArray *wildcards, int depth, Warnings *warnings) {
    g_autoptr(GPtrArray) names = names_in(folder);
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    bool has_levels = false;
    if (names->len == 0 && levels->list->len)
        add_file(files, folder, levels, wildcards)->vacant = true;
    FOR_EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            LogFile *file = add_file(files, path, levels, wildcards);
            g_ptr_array_add(file->wildcards, stem_of(name));
            g_ptr_array_add(loose, file);
        } else if (folder_is_level(name) && depth < MOST_FOLDERS_DEEP &&
                   g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_autoptr(Levels) inner = levels_copy(levels);
            folder_levels(name, inner);
            enter_folder(files, path, inner, wildcards, depth + 1, warnings);
            has_levels = true;
        } else {
            pass_over(path, warnings);
        }
    }
    FOR_EACH (LogFile, file, loose)
        file->beside_levels = has_levels;
}

char *name_without_numbers(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    GString *shape = g_string_new("");
    for (const char *at = name; *at; at++)
        if (!g_ascii_isdigit(*at) || !g_ascii_isdigit(at[1]))
            g_string_append_c(shape, g_ascii_isdigit(*at) ? '#' : *at);
    return g_string_free(shape, false);
}

// What a pattern says of folders, up to the last that has a {name}; NULL if none has.
static char *folders_of_pattern(const char *text) {
    const char *name = strrchr(text, '/');
    const char *field = name ? memrchr(text, '}', (size_t)(name - text)) : NULL;
    return field ? g_strndup(text, (size_t)(strchr(field, '/') - text)) : NULL;
}

static bool is_empty_or_recording(const char *folder) {
    g_autoptr(GPtrArray) names = names_in(folder);
    g_autofree char *note = recorded_file(folder, RECORDING_NOTE);
    return names->len == 0 || note != NULL;
}

// In 'ci/{build}/*.csv', a build whose folder has no log is a lost build. A folder of figures is not.
static void add_vacant_folders(GPtrArray *files, const char *text) {
    g_autofree char *above = folders_of_pattern(text);
    g_autoptr(Pattern) pattern = above ? pattern_new(above) : NULL;
    glob_t found = {0};
    if (!pattern || glob(pattern->glob, GLOB_ONLYDIR, NULL, &found) != 0)
        return;
    g_autoptr(GHashTable) filled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (LogFile, file, files)
        for (const char *slash = strchr(file->path, '/'); slash; slash = strchr(slash + 1, '/'))
            g_hash_table_add(filled, g_strndup(file->path, (size_t)(slash - file->path)));
    for (char **folder = found.gl_pathv; *folder; folder++)
        if (g_hash_table_contains(filled, *folder))
            g_hash_table_add(shapes, name_without_numbers(*folder));
    for (char **folder = found.gl_pathv; *folder; folder++) {
        if (g_hash_table_contains(filled, *folder) || !g_file_test(*folder, G_FILE_TEST_IS_DIR))
            continue;
        g_autofree char *shape = name_without_numbers(*folder);
        g_autoptr(Levels) levels = levels_new();
        g_autoptr(GPtrArray) wildcards = g_ptr_array_new_with_free_func(g_free);
        if ((g_hash_table_contains(shapes, shape) || is_empty_or_recording(*folder)) &&
            pattern_match(pattern, *folder, levels, wildcards))
            add_file(files, *folder, levels, wildcards)->vacant = true;
    }
    globfree(&found);
    add_vacant_folders(files, above);
}

static void follow_pattern(GPtrArray *files, const char *text, Warnings *warnings) {
    g_autoptr(Pattern) pattern = pattern_new(text);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    glob_t found = {0};
    if (pattern && glob(pattern->glob, GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, found.gl_pathv[i]);
    text_sort_naturally(paths);
    FOR_EACH (char, path, paths) {
        g_autoptr(Levels) levels = levels_new();
        g_autoptr(GPtrArray) wildcards = g_ptr_array_new_with_free_func(g_free);
        if (!pattern_match(pattern, path, levels, wildcards))
            continue;
        g_autofree char *name = g_path_get_basename(path);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            add_file(files, path, levels, wildcards);
        } else if (exists(path) && (levels->list->len || folder_is_level(name))) {
            if (levels->list->len == 0)
                folder_levels(name, levels);
            enter_folder(files, path, levels, wildcards, 0, warnings);
        } else {
            pass_over(path, warnings);
        }
    }
    globfree(&found);
    if (files->len)
        add_vacant_folders(files, text);
}

static GPtrArray *find_files(const char *text, Warnings *warnings) {
    GPtrArray *files = g_ptr_array_new_with_free_func(log_file_free);
    g_autoptr(Levels) no_levels = levels_new();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (!exists(text))
        follow_pattern(files, text, warnings);
    else if (!g_str_equal(text, "-") && g_file_test(text, G_FILE_TEST_IS_DIR))
        enter_folder(files, text, no_levels, none, 0, warnings);
    else
        add_file(files, text, no_levels, none)->listed = false;
    bool all_vacant = true;
    FOR_EACH (LogFile, file, files)
        all_vacant &= file->vacant;
    if (all_vacant)
        g_ptr_array_set_size(files, 0);
    drop_backups(files, warnings);
    attach_outputs(files);
    return files;
}

// The last folder that the text leads to, with what it holds.
static char *describe_nearest(const char *text) {
    g_autofree char *above = g_path_get_dirname(text);
    g_autoptr(Pattern) pattern = pattern_new(above);
    glob_t found = {0};
    bool there = pattern && glob(pattern->glob, GLOB_ONLYDIR, NULL, &found) == 0;
    g_autofree char *folder = there ? g_strdup(found.gl_pathv[0]) : NULL;
    globfree(&found);
    if (!there)
        return g_str_equal(above, text) ? g_strdup("check the path") : describe_nearest(above);
    g_autoptr(GPtrArray) names = names_in(folder);
    if (names->len > 6) {
        g_ptr_array_set_size(names, 6);
        g_ptr_array_add(names, g_strdup("…"));
    }
    g_autofree char *list = text_join_briefly(names);
    return g_strdup_printf("%s holds %s", g_str_equal(folder, ".") ? "this folder" : folder,
                           *list ? list : "nothing");
}

GPtrArray *argument_files(const char *part, Warnings *warnings, GError **error) {
    g_autofree char *text = g_strdup(part);
    g_autoptr(GPtrArray) files = find_files(text, warnings);
    char *mark = files->len ? NULL : strrchr(text, '#');
    // What follows a run's number may be another log.
    if (mark && mark[1] && !strpbrk(mark, "+/=")) {
        *mark = '\0';
        g_ptr_array_unref(files);
        files = find_files(text, warnings);
        FOR_EACH (LogFile, file, files)
            file->pick = g_strdup(mark + 1);
    }
    if (files->len)
        return g_steal_pointer(&files);
    if (!exists(text) && !strpbrk(text, "*?[{"))
        return FAIL_NULL(error, "%s: no such file; check the path", text);
    g_autofree char *inside = g_build_filename(text, "*", NULL);
    g_autofree char *nearest = error ? describe_nearest(exists(text) ? inside : text) : NULL;
    return FAIL_NULL(error, "%s: %s; %s", text,
                     exists(text)          ? "the folder holds no files, and no folders named like threads=8"
                     : strstr(text, "{N}") ? "no file matches, with a number for {N}"
                                           : "no file matches",
                     nearest ? nearest : "");
}

static bool names_files(const char *part) {
    g_autoptr(GPtrArray) files = exists(part) ? NULL : argument_files(part, NULL, NULL);
    return exists(part) || files;
}

const char *argument_split_label(const char *argument, char **label) {
    *label = NULL;
    const char *sign = strchr(argument, '=');
    if (!sign || names_files(argument))
        return argument;
    // A label may hold '=' too, as in "n=4=logs/4".
    const char *fitting = sign;
    while (fitting && !names_files(fitting + 1))
        fitting = strchr(fitting + 1, '=');
    // In "out/threads=8/a.csv+b.txt", it is a folder's.
    g_auto(GStrv) parts = fitting ? NULL : argument_split_parts(argument);
    g_autofree char *head = g_strndup(argument, (size_t)(sign - argument));
    g_autofree char *folder = g_path_get_dirname(head);
    if (!fitting && (parts[1] || (strchr(head, '/') && exists(folder) && !strchr(sign, '+'))))
        return argument;
    sign = fitting ? fitting : sign;
    *label = g_strndup(argument, (size_t)(sign - argument));
    return sign + 1;
}

char **argument_split_parts(const char *log) {
    GPtrArray *parts = g_ptr_array_new();
    for (const char *plus = strchr(log, '+'); plus && !names_files(log); plus = strchr(plus + 1, '+')) {
        g_autofree char *head = g_strndup(log, (size_t)(plus - log));
        if (!names_files(head))
            continue;
        g_ptr_array_add(parts, g_steal_pointer(&head));
        log = plus + 1;
    }
    g_ptr_array_add(parts, g_strdup(log));
    g_ptr_array_add(parts, NULL);
    return (char **)g_ptr_array_free(parts, false);
}
