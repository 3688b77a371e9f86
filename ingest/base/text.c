#include "ingest/base/text.h"

#include <stdlib.h>

bool text_equal(const char *a, const char *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

// How many letters the two have in common at their start, up to `stop` in `part`. These are asked of every
// line, and the C library's set-up costs more than a short comparison.
static size_t count_alike(const char *text, const char *part, char stop) {
    size_t count = 0;
    while (part[count] && part[count] != stop && lower(text[count]) == lower(part[count]))
        count++;
    return count;
}

static const char *find(const char *text, const char *part) {
    char first = lower(*part);
    if (!first)
        return text;
    for (; *text; text++)
        if ((*text | 0x20) == (first | 0x20) && !part[count_alike(text, part, '\0')])
            return text;
    return NULL;
}

bool text_has(const char *text, const char *part) {
    return find(text, part) != NULL;
}

bool text_is_one_of(const char *text, const char *choices) {
    for (;; choices++) {
        size_t alike = count_alike(text, choices, '|');
        choices += alike;
        if (!text[alike] && (!*choices || *choices == '|'))
            return true;
        while (*choices && *choices != '|')
            choices++;
        if (!*choices)
            return false;
    }
}

const char *text_skip_blanks(const char *text) {
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

const char *text_after(const char *text, const char *prefix) {
    text = text_skip_blanks(text);
    size_t alike = count_alike(text, prefix, '\0');
    return prefix[alike] ? NULL : text_skip_blanks(text + alike);
}

const char *text_past(const char *text, const char *part) {
    const char *found = find(text, part);
    return found ? text_skip_blanks(found + strlen(part)) : NULL;
}

const char *text_index(const char *text, const char *prefix, int *index) {
    const char *digits = text_after(text, prefix);
    size_t count = digits ? strspn(digits, "0123456789") : 0;
    if (count == 0 || count > 9)
        return NULL;
    *index = (int)strtol(digits, NULL, 10);
    return digits + count;
}

void text_clean_pasted(char *text) {
    char *out = strpbrk(text, "\033\xC2");
    if (!out)
        return;
    for (const char *in = out; *in;) {
        if (in[0] == '\033' && in[1] == '[') {
            in += 2 + strspn(in + 2, "0123456789;");
            in += *in != '\0';
        } else if (g_str_has_prefix(in, "\u00a0") &&
                   !(out > text && g_ascii_isdigit(out[-1]) && strspn(in + 2, "0123456789") == 3)) {
            *out++ = ' ';
            in += 2;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

size_t text_words(char *text, char **words, size_t capacity) {
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(text, " \t\r", &rest); word; word = strtok_r(NULL, " \t\r", &rest)) {
        if (count == capacity)
            return capacity + 1;
        words[count++] = word;
    }
    return count;
}

char *text_printable(const char *text) {
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (!text[plain])
        return g_memdup2(text, plain + 1);
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at;) {
        char *next = g_utf8_next_char(at);
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_iscntrl(letter) || letter == 0xFFFE || letter == 0xFFFF)
            memset(at, ' ', (size_t)(next - at));
        at = next;
    }
    return copy;
}

void text_list_add(GString *list, const char *separator, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? separator : "", item);
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void text_sort_naturally(GPtrArray *texts) {
    g_ptr_array_sort(texts, compare_naturally);
}

char *text_join_briefly(const GPtrArray *texts) {
    const size_t most = 24;
    GString *list = g_string_new("");
    for (size_t i = 0; i < texts->len; i++)
        if (i + 1 < most || i + 1 == texts->len)
            text_list_add(list, i >= most ? ", …, " : ", ", texts->pdata[i]);
    return g_string_free(list, false);
}

const char *text_intern(const char *text) {
    static GMutex mutex;
    static GStringChunk *texts;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    texts = texts ? texts : g_string_chunk_new(4096);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

size_t pack_suffix_length(const char *path) {
    return g_str_has_suffix(path, ".gz") ? 3 : g_str_has_suffix(path, ".zst") ? 4 : 0;
}
