#include "ingest/arguments.h"

#include "ingest/base/text.h"

#include <glob.h>

static bool exists(const char *path) {
    return g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_EXISTS);
}

static void add_if_file(GPtrArray *files, char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, path);
    else
        g_free(path);
}

static GPtrArray *find_files(const char *pattern) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_str_equal(pattern, "-") ? NULL : g_dir_open(pattern, 0, NULL);
    glob_t found = {0};
    if (folder) {
        for (const char *name = NULL; (name = g_dir_read_name(folder));)
            if (*name != '.')
                add_if_file(files, g_build_filename(pattern, name, NULL));
    } else if (exists(pattern)) {
        g_ptr_array_add(files, g_strdup(pattern));
    } else if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_if_file(files, g_strdup(found.gl_pathv[i]));
    }
    globfree(&found);
    text_sort_naturally(files);
    return files;
}

GPtrArray *argument_files(const char *part, char **pick, bool *listed, GError **error) {
    g_autofree char *pattern = g_strdup(part);
    g_autoptr(GPtrArray) files = find_files(pattern);
    char *mark = files->len ? NULL : strrchr(pattern, '#');
    // What follows a run's number may be another log.
    if (mark && (!mark[1] || strpbrk(mark, "+/=")))
        mark = NULL;
    if (mark) {
        *mark = '\0';
        g_ptr_array_unref(files);
        files = find_files(pattern);
    }
    *pick = mark ? g_strdup(mark + 1) : NULL;
    *listed = files->len != 1 || !g_str_equal(files->pdata[0], pattern);
    if (files->len)
        return g_steal_pointer(&files);
    return FAIL_NULL(error, "%s: %s; check the path", pattern,
                     exists(pattern)           ? "the folder holds no files"
                     : strpbrk(pattern, "*?[") ? "no file matches"
                                               : "no such file");
}

static bool names_files(const char *part) {
    g_autofree char *pick = NULL;
    bool listed;
    g_autoptr(GPtrArray) files = argument_files(part, &pick, &listed, NULL);
    return files != NULL;
}

const char *argument_split_label(const char *argument, char **label) {
    *label = NULL;
    const char *sign = strchr(argument, '=');
    if (!sign || names_files(argument))
        return argument;
    // A label may hold '=' too, as in "n=4=logs/4".
    for (const char *other = sign; other; other = strchr(other + 1, '=')) {
        if (!names_files(other + 1))
            continue;
        sign = other;
        break;
    }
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

static int compare_numbers(const void *a, const void *b) {
    double left = g_ascii_strtod(*(char *const *)a, NULL), right = g_ascii_strtod(*(char *const *)b, NULL);
    return (left > right) - (left < right);
}

// The digits that stand for {N} in `path`: those with which the pattern finds it.
static char *number_in(const char *path, const char *head, const char *tail) {
    for (const char *at = path; *at; at++) {
        if (!g_ascii_isdigit(*at) || (at > path && g_ascii_isdigit(at[-1])))
            continue;
        size_t digits = strspn(at, "0123456789");
        g_autofree char *before = g_strndup(path, (size_t)(at - path));
        if (g_pattern_match_simple(head, before) && g_pattern_match_simple(tail, at + digits))
            return g_strndup(at, digits);
    }
    return NULL;
}

char **argument_expand_sweep(const char *pattern, GError **error) {
    const char *tail = strstr(pattern, "{N}") + strlen("{N}");
    g_autofree char *head = g_strndup(pattern, (size_t)(tail - pattern) - strlen("{N}"));
    g_autofree char *any = g_strconcat(head, "[0-9]*", tail, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    glob(any, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *digits = number_in(found.gl_pathv[i], head, tail);
        // "t1*" must not take in t16.
        if (digits && g_hash_table_add(seen, digits))
            g_ptr_array_add(groups,
                            g_strconcat(digits, "=", head, digits, *tail == '*' ? "[!0-9]" : "", tail, NULL));
    }
    globfree(&found);
    if (groups->len == 0)
        return FAIL_NULL(error, "%s: no file matches, with a number for {N}; check the pattern", pattern);
    g_ptr_array_sort(groups, compare_numbers);
    g_ptr_array_add(groups, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&groups), false);
}
