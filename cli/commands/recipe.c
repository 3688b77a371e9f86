#include "cli/commands/command_line.h"

#include "ingest/base/text.h"
#include "ingest/read/lines.h"

#define MOST_RECIPES 64

static bool add_argument(GPtrArray *arguments, const char *text, GPtrArray *files, GError **error);

// People copy the quotes that the shell needed.
static char *unquoted(char *text) {
    size_t length = strlen(g_strstrip(text));
    if (length < 2 || !strchr("'\"", *text) || strchr(text + 1, *text) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

// A flag and its value may share a line.
static bool add_line(GPtrArray *arguments, char *line, GPtrArray *files, GError **error) {
    size_t word = strcspn(line, " \t");
    g_autofree char *first = g_strndup(line, word);
    if (!line[word] || !flag_takes_value(first))
        return add_argument(arguments, unquoted(line), files, error);
    g_ptr_array_add(arguments, g_steal_pointer(&first));
    g_ptr_array_add(arguments, g_strdup(unquoted(line + word)));
    return true;
}

static bool add_recipe(GPtrArray *arguments, const char *path, GPtrArray *files, GError **error) {
    if (files->len == MOST_RECIPES)
        return FAIL(error, "@%s: more than %d files of arguments; check that none names itself", path,
                    MOST_RECIPES);
    g_autoptr(Lines) lines = lines_open(path, NULL, error);
    GError *failure = NULL;
    g_ptr_array_add(files, g_strdup(path));
    for (Line line = {0}; lines && !failure && lines_next(lines, &line, &failure);)
        if (*g_strstrip(line.text) && *line.text != '#')
            add_line(arguments, line.text, files, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return lines && !failure;
}

static bool add_argument(GPtrArray *arguments, const char *text, GPtrArray *files, GError **error) {
    bool is_value = arguments->len && flag_takes_value(arguments->pdata[arguments->len - 1]);
    // A log, or a glob of logs, may really begin with the sign.
    if (*text == '@' && !is_value && !g_file_test(text, G_FILE_TEST_EXISTS) &&
        (g_file_test(text + 1, G_FILE_TEST_EXISTS) || !strpbrk(text, "*?[{=#+")))
        return add_recipe(arguments, text + 1, files, error);
    g_ptr_array_add(arguments, g_strdup(text));
    return true;
}

char **recipes_expand(char **arguments, GPtrArray *files, GError **error) {
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    for (; *arguments; arguments++)
        if (!add_argument(expanded, *arguments, files, error))
            return NULL;
    g_ptr_array_add(expanded, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&expanded), false);
}
