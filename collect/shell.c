#include "collect/shell.h"

#include "ingest/base/text.h"

// Some of them are programs too, which behave differently.
#define BUILT_IN                                                                                             \
    "cd|exec|export|for|if|while|until|case|ulimit|umask|time|.|:|[|exit|set|eval|wait|trap|command|echo|"   \
    "printf|kill|pwd"
#define SPECIAL "|&;<>()$`\\*?[]{}#~!\n"

static bool is_program(const char *word) {
    g_autofree char *path = g_find_program_in_path(word);
    return path != NULL;
}

bool shell_finds(const char *word) {
    return is_program(word) || text_is_one_of(word, BUILT_IN);
}

char **shell_words(const char *command) {
    g_auto(GStrv) words = NULL;
    if (!strpbrk(command, SPECIAL) && g_shell_parse_argv(command, NULL, &words, NULL) &&
        !strchr(words[0], '=') && !text_is_one_of(words[0], BUILT_IN) && is_program(words[0]))
        return g_steal_pointer(&words);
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
