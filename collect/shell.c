#include "collect/shell.h"

#include "ingest/base/text.h"

// Some of them are programs too, which behave differently.
#define BUILT_IN                                                                                             \
    "cd|exec|export|for|if|while|until|case|ulimit|umask|time|.|:|[|exit|set|eval|wait|trap|command|echo|"   \
    "printf|kill|pwd"
#define SPECIAL "|&;<>()$`\\*?[]{}#~!\n"

// A pipeline has the status of its last command, which hides a crash before it. Only bash tells of the
// others, so this looks at them before each next command. SIGPIPE is how "yes | head -1" is meant to end.
// A subshell looks once more as it ends, and its parent knows it by the status of a crash.
#define WATCH_PIPELINES                                                                                      \
    "bwlens_check() { local status; "                                                                        \
    "if ((BASH_SUBSHELL != bwlens_depth)); then bwlens_depth=$BASH_SUBSHELL; trap : EXIT; fi; "              \
    "for status; do if (($# > 1 ? status > 128 && status < 160 && status != 141 : "                          \
    "status == 132 || status == 139 || (status >= 134 && status <= 137))); then exit $status; fi; done; }; " \
    "set -T; trap 'bwlens_check \"${PIPESTATUS[@]}\"' DEBUG; "

static bool is_program(const char *word) {
    g_autofree char *path = g_find_program_in_path(word);
    return path != NULL;
}

bool shell_finds(const char *word) {
    return is_program(word) || text_is_one_of(word, BUILT_IN);
}

static bool has_pipe(const char *command) {
    return g_regex_match_simple("(?<!\\|)\\|(?!\\|)", command, G_REGEX_RAW, 0);
}

char **shell_words(const char *command) {
    g_auto(GStrv) words = NULL;
    if (!strpbrk(command, SPECIAL) && g_shell_parse_argv(command, NULL, &words, NULL) &&
        !strchr(words[0], '=') && !text_is_one_of(words[0], BUILT_IN) && is_program(words[0]))
        return g_steal_pointer(&words);
    if (has_pipe(command) && is_program("bash")) {
        g_autofree char *watched = g_strconcat(WATCH_PIPELINES, command, "\nexit", NULL);
        return g_strdupv((char *[]){"bash", "--posix", "-c", watched, NULL});
    }
    return g_strdupv((char *[]){"sh", "-c", (char *)command, NULL});
}

char *shell_line(char *const *words) {
    GString *line = g_string_new("");
    for (; *words; words++) {
        g_autofree char *quoted = **words && !strpbrk(*words, " \t\n'\"\\$`*?[]{}()<>|&;#~!")
                                      ? g_strdup(*words)
                                      : g_shell_quote(*words);
        text_list_add(line, " ", quoted);
    }
    return g_string_free(line, false);
}
