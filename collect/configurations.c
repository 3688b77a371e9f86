#include "collect/configurations.h"

#include "collect/settings.h"
#include "collect/shell.h"
#include "ingest/base/text.h"

#include <limits.h>

#define LAUNCHERS "nice|env|time|taskset|numactl|sudo|sh|bash|exec|mpirun|srun|valgrind"

static void configuration_free(void *data) {
    Configuration *configuration = data;
    g_free(configuration->command);
    g_free(configuration->prepare);
    g_free(configuration->cleanup);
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
    return shell_finds(word) || (strchr(word, '/') && strchr(word, '{'));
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

// One command's configurations, as they are being listed.
typedef struct {
    const Orders *orders;
    const GPtrArray *settings;
    const char *command;
    Levels *levels;
    GPtrArray *list;
} Listing;

static char *enter_level(const char *above, const char *factor, const char *level, GError **error) {
    g_autofree char *escaped = g_uri_escape_string(level, " !$&'()+,:;=@", true);
    g_autofree char *name = g_strconcat(factor, "=", escaped, NULL);
    if (strlen(name) > NAME_MAX)
        return FAIL_NULL(error, "'%.40s…' is too long for a folder's name; %s", level,
                         *above ? "give a shorter level" : "give the command a label, as in 'new=COMMAND'");
    return g_build_filename(above, name, NULL);
}

// Adds a configuration for each combination of the settings from `next` on.
static bool add_combinations(Listing *listing, size_t next, const char *folder, GError **error) {
    if (next == listing->settings->len) {
        Configuration configuration = {.command = settings_fill(listing->command, listing->levels),
                                       .prepare = settings_fill(listing->orders->prepare, listing->levels),
                                       .cleanup = settings_fill(listing->orders->cleanup, listing->levels),
                                       .folder = g_strdup(folder),
                                       .place = listing->list->len + 1};
        g_ptr_array_add(listing->list, g_memdup2(&configuration, sizeof configuration));
        return listing->list->len <= MAX_CONFIGURATIONS ||
               FAIL(error, "that makes over %d configurations; give fewer levels", MAX_CONFIGURATIONS);
    }
    const Setting *setting = listing->settings->pdata[next];
    FOR_EACH (char, level, setting->levels) {
        g_autofree char *inner = enter_level(folder, setting->factor, level, error);
        levels_set(listing->levels, setting->factor, level);
        if (!inner || !add_combinations(listing, next + 1, inner, error))
            return false;
    }
    return true;
}

static bool check_places(const Orders *orders, const GPtrArray *settings, Warnings *slips, GError **error) {
    g_autofree char *commands = g_strjoinv("\n", orders->commands);
    g_autofree char *all =
        g_strjoin("\n", commands, orders->prepare ? orders->prepare : "", orders->cleanup, NULL);
    g_autoptr(Levels) blanks = levels_new();
    FOR_EACH (Setting, setting, settings) {
        g_autofree char *place = g_strconcat("{", setting->factor, "}", NULL);
        g_autofree char *variable = g_strconcat("$", place, NULL);
        if (text_is_one_of(setting->factor, FACTOR_COMMAND "|" FACTOR_GROUP "|" FACTOR_PHASE))
            return FAIL(error, "--set %s: bwlens has its own use for that name; choose another",
                        setting->factor);
        if (strstr(all, variable))
            return FAIL(error, "the shell would misread %s once its level is put in; write %s alone",
                        variable, place);
        if (!strstr(all, place))
            return FAIL(error, "--set %s would change nothing; put %s in a command", setting->factor, place);
        levels_set(blanks, setting->factor, "_");
    }
    g_autofree char *rest = settings_fill(all, blanks);
    g_autofree char *stray = match_of("(?<![$%'])(\\{[A-Za-z_]\\w*\\})", rest);
    if (stray)
        warnings_add(slips, WARN_NO_MATCH, "no --set gives levels to %s, so the command gets it as it stands",
                     stray);
    return true;
}

static bool could_be_command(const char *argument, const Orders *orders) {
    g_autofree char *label = label_of(argument);
    g_autofree char *word =
        match_of("^\\s*(?:\\w+=\\S*\\s+)*(\\S*)", argument + (label ? strlen(label) + 1 : 0));
    bool may_be_built = orders->prepare && strchr(word, '/');
    return *word != '-' && (may_be_built || strpbrk(word, "{($'\"") || is_program(word));
}

// "record -- ./app 5" gives two arguments, and so two commands.
static bool check_quoting(const Orders *orders, GError **error) {
    char **commands = orders->commands;
    g_autofree char *label = label_of(commands[0]);
    bool split = false;
    for (size_t i = 1; commands[i] && !strchr(commands[0], ' '); i++) {
        g_autofree char *own = label_of(commands[i]);
        split |= !(label && own) && !could_be_command(commands[i], orders);
    }
    if (!split)
        return true;
    g_autofree char *command = shell_line(commands);
    g_autofree char *quoted = g_shell_quote(command);
    return FAIL(error,
                "each argument is a command of its own, and these look like the words of one; put it in "
                "quotes, as in: bwlens record -o DIR %s",
                quoted);
}

GPtrArray *configurations_of(const Orders *orders, Warnings *slips, GError **error) {
    char **commands = orders->commands;
    g_autoptr(GPtrArray) settings = settings_parse(orders->sets, MAX_CONFIGURATIONS, error);
    if (!settings || !check_quoting(orders, error) || !check_places(orders, settings, slips, error))
        return NULL;
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(configuration_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Levels) levels = levels_new();
    for (size_t i = 0; commands[i]; i++) {
        g_autofree char *label = label_of(commands[i]);
        g_autofree char *name = name_of(commands, i);
        const char *command = commands[i] + (label ? strlen(label) + 1 : 0);
        if (head_of(commands[i]) == HEAD_EITHER)
            return FAIL_NULL(error,
                             "it is unclear whether '%s' begins with a label or sets a variable; write a "
                             "label in lower case, "
                             "or put env before a variable",
                             commands[i]);
        if (!*text_skip_blanks(command) || *command == '-')
            return FAIL_NULL(error, "'%s' is no command; give each as one argument, in quotes", commands[i]);
        if (!g_hash_table_add(names, g_strdup(name)))
            return FAIL_NULL(error,
                             "two commands have the label '%s'; give each its own label, as in 'old=COMMAND'",
                             name);
        Listing listing = {
            .orders = orders, .settings = settings, .command = command, .levels = levels, .list = list};
        g_autofree char *folder = enter_level("", FACTOR_COMMAND, name, error);
        if (!folder || !add_combinations(&listing, 0, folder, error))
            return NULL;
    }
    return g_steal_pointer(&list);
}
