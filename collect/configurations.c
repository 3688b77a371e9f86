#include "collect/configurations.h"

#include "ingest/base/text.h"
#include "ingest/pattern.h"

#include <limits.h>

#define SHELL_WORDS "cd|exec|export|for|if|while|ulimit|time|."
#define LAUNCHERS "nice|env|time|taskset|numactl|sudo|sh|bash|exec|mpirun|srun|valgrind"

static void configuration_free(void *data) {
    Configuration *configuration = data;
    g_free(configuration->command);
    g_free(configuration->folder);
    g_free(configuration);
}

// The first group, or NULL.
static char *match_of(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool is_program(const char *word) {
    g_autofree char *path = g_find_program_in_path(word);
    return path || text_is_one_of(word, SHELL_WORDS) || (strchr(word, '/') && strchr(word, '{'));
}

// In "OMP_NUM_THREADS=4 ./app", the name is the shell's variable; in "OLD=./app input", it is a label.
typedef enum { HEAD_LABEL, HEAD_VARIABLE, HEAD_EITHER } Head;

static Head head_of(const char *argument) {
    g_autofree char *value = match_of("^[A-Z_][A-Z0-9_]*=(\\S*)\\s+[^-\\s]", argument);
    g_autofree char *next = match_of("^\\S+\\s+(?:\\w+=\\S*\\s+)*(\\S+)", argument);
    if (!value)
        return HEAD_LABEL;
    if (!is_program(value) || text_is_one_of(value, "true|false|yes|.") ||
        g_regex_match_simple("^(LD|G?OMP|KMP|MKL)_", argument, G_REGEX_RAW, 0))
        return HEAD_VARIABLE;
    return next && is_program(next) && !text_is_one_of(value, LAUNCHERS) ? HEAD_EITHER : HEAD_LABEL;
}

static char *label_of(const char *argument) {
    return head_of(argument) == HEAD_LABEL ? match_of("^([\\w.+\\x80-\\xff-]+)=", argument) : NULL;
}

static char *program_of(const char *command) {
    return match_of("^\\s*(?:\\w+=\\S*\\s+)*(?:\\S*/)?([\\w.+-]+)(?!\\S)", command);
}

// Without a label, a command goes by its program; or whole, where that does not tell it from another.
static char *name_of(char **commands, size_t index) {
    char *name = label_of(commands[index]);
    if (name)
        return name;
    name = program_of(commands[index]);
    for (size_t i = 0; name && commands[i]; i++) {
        g_autofree char *label = label_of(commands[i]);
        g_autofree char *program = program_of(commands[i]);
        if (i != index && g_strcmp0(label ? label : program, name) == 0)
            g_clear_pointer(&name, g_free);
    }
    return name ? name : g_strdup(commands[index]);
}

// Takes `command`.
static bool add(GPtrArray *list, char *command, const char *above, const char *factor, const char *level,
                GError **error) {
    g_autofree char *escaped = g_uri_escape_string(level, " !$&'()+,:;=@", true);
    g_autofree char *name = g_strconcat(factor, "=", escaped, NULL);
    Configuration configuration = {command, g_build_filename(above, name, NULL)};
    g_ptr_array_add(list, g_memdup2(&configuration, sizeof configuration));
    if (list->len > MAX_CONFIGURATIONS)
        return FAIL(error, "that makes over %d configurations; give fewer levels", MAX_CONFIGURATIONS);
    return strlen(name) <= NAME_MAX ||
           FAIL(error, "'%.40s…' is too long for a folder's name; %s", level,
                *above ? "give a shorter level" : "give the command a label, as in 'new=COMMAND'");
}

static bool check_levels(const char *set, char **levels, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **level = levels; *level; level++)
        if (!*g_strstrip(*level) || !g_hash_table_add(seen, *level))
            return FAIL(error,
                        "--set %s has a level that is empty or stands twice; write it like threads=1,2,4",
                        set);
    return true;
}

static GPtrArray *multiply(const GPtrArray *before, const char *set, GError **error) {
    if (!folder_is_level(set))
        return FAIL_NULL(error, "--set %s cannot be read; write it like threads=1,2,4", set);
    g_autofree char *factor = g_strndup(set, strcspn(set, "="));
    g_autofree char *place = g_strconcat("{", factor, "}", NULL);
    g_auto(GStrv) levels = g_strsplit(set + strlen(factor) + 1, ",", -1);
    if (text_is_one_of(factor, FACTOR_COMMAND "|" FACTOR_GROUP "|" FACTOR_PHASE))
        return FAIL_NULL(error, "--set %s: bwlens has its own use for that name; choose another", factor);
    if (!check_levels(set, levels, error))
        return NULL;
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(configuration_free);
    bool used = false;
    FOR_EACH (Configuration, configuration, before) {
        g_auto(GStrv) pieces = g_strsplit(configuration->command, place, -1);
        used |= pieces[1] != NULL;
        for (char **piece = pieces; piece[1]; piece++)
            if (g_str_has_suffix(*piece, "$"))
                return FAIL_NULL(error,
                                 "the shell would misread $%s once its level is put in; write %s alone",
                                 place, place);
        for (char **level = levels; *level; level++)
            if (!add(after, g_strjoinv(*level, pieces), configuration->folder, factor, *level, error))
                return NULL;
    }
    return used ? g_steal_pointer(&after)
                : FAIL_NULL(error, "--set %s would change nothing; put %s in a command, and set it once", set,
                            place);
}

GPtrArray *configurations_of(char **commands, char **sets, Warnings *slips, GError **error) {
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(configuration_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; commands[i]; i++) {
        g_autofree char *label = label_of(commands[i]);
        g_autofree char *name = name_of(commands, i);
        const char *command = commands[i] + (label ? strlen(label) + 1 : 0);
        if (head_of(commands[i]) == HEAD_EITHER)
            return FAIL_NULL(error,
                             "'%s' may begin with a label or with a variable; write a label in lower case, "
                             "or put env before a variable",
                             commands[i]);
        if (!*text_skip_blanks(command) || *command == '-')
            return FAIL_NULL(error, "'%s' is no command; give each as one argument, in quotes", commands[i]);
        if (!g_hash_table_add(names, g_strdup(name)))
            return FAIL_NULL(error, "two commands go by '%s'; give each its own label, as in 'old=COMMAND'",
                             name);
        if (!add(list, g_strdup(command), "", FACTOR_COMMAND, name, error))
            return NULL;
    }
    for (; list && sets && *sets; sets++) {
        g_autoptr(GPtrArray) before = list;
        list = multiply(before, *sets, error);
    }
    for (size_t i = 0; list && i < list->len; i++) {
        g_autofree char *stray =
            match_of("(?<![$%'])(\\{[A-Za-z_]\\w*\\})", ((Configuration *)list->pdata[i])->command);
        if (stray)
            warnings_add(slips, WARN_NO_MATCH,
                         "no --set gives levels to %s, so the command gets it as it stands", stray);
    }
    return g_steal_pointer(&list);
}
