#include "ingest/base/warnings.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

// Past this many of a kind, more teach nothing, and the search for repeats would grow slow.
#define MOST_PER_CODE 8
// Fewer are each worth their own line, with their own figures.
#define LEAST_FOLDED 3

#define WARNING_ROW(constant, code, strict) {code, strict},
static const struct {
    const char *code;
    bool strict;
} kinds[] = {WARNING_CODES(WARNING_ROW)};

static void warning_free(void *data) {
    Warning *warning = data;
    g_clear_pointer(&warning->elsewhere, g_hash_table_unref);
    g_free(warning->text);
    g_free(warning->path);
    g_free(warning);
}

Warnings *warnings_new(void) {
    return g_ptr_array_new_with_free_func(warning_free);
}

// The warning that stands for this one, new if need be.
static Warning *find_or_add(Warnings *warnings, const char *code, const char *text, const char *path,
                            size_t line) {
    g_autofree char *printable = text_printable(text);
    const char *wording = printable;
    size_t alike = 0;
    code = text_intern(code);
    FOR_EACH (Warning, warning, warnings) {
        if (warning->code != code)
            continue;
        if (g_str_equal(warning->text, wording) || alike == MOST_PER_CODE)
            return warning;
        alike++;
    }
    if (alike == MOST_PER_CODE)
        wording = "more warnings of this kind are not shown";
    Warning *added = g_new(Warning, 1);
    *added = (Warning){code, g_strdup(wording), path ? text_printable(path) : NULL, line, 0};
    g_ptr_array_add(warnings, added);
    return added;
}

void warnings_add_coded(Warnings *warnings, const char *code, const char *text) {
    find_or_add(warnings, code, text, NULL, 0)->count = 1;
}

void warnings_add(Warnings *warnings, WarningCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    warnings_add_coded(warnings, kinds[code].code, text);
}

void warnings_add_at(Warnings *warnings, WarningCode code, const char *path, size_t line, const char *text) {
    find_or_add(warnings, kinds[code].code, text, path, line)->count++;
}

static void note_elsewhere(Warning *folded, const Warning *part, const char *path, size_t count) {
    if (!path || !folded->path || g_str_equal(path, folded->path) || !(part->line || warning_is_strict(part)))
        return;
    if (!folded->elsewhere)
        folded->elsewhere = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, warning_free);
    Warning *own = g_hash_table_lookup(folded->elsewhere, path);
    if (!own) {
        own =
            g_memdup2(&(Warning){part->code, g_strdup(part->text), g_strdup(path), part->line}, sizeof *own);
        g_hash_table_insert(folded->elsewhere, own->path, own);
    }
    own->count += count;
}

// How often it arose in its first log.
static size_t own_count(const Warning *warning) {
    size_t count = warning->count;
    g_autoptr(GList) others = warning->elsewhere ? g_hash_table_get_values(warning->elsewhere) : NULL;
    for (GList *other = others; other; other = other->next)
        count -= MIN(((Warning *)other->data)->count, count - 1);
    return count;
}

void warnings_gather(Warnings *into, const Warnings *from, const char *origin) {
    FOR_EACH (Warning, warning, from) {
        const char *path = warning->line || !origin ? warning->path : origin;
        Warning *folded = find_or_add(into, warning->code, warning->text, path, warning->line);
        folded->count += warning->count;
        note_elsewhere(folded, warning, path, own_count(warning));
        g_autoptr(GList) others = warning->elsewhere ? g_hash_table_get_values(warning->elsewhere) : NULL;
        for (GList *link = others; link; link = link->next) {
            const Warning *other = link->data;
            note_elsewhere(folded, other, other->path, other->count);
        }
    }
}

void warnings_copy(Warnings *into, const Warnings *from) {
    warnings_gather(into, from, NULL);
}

bool warning_is(const Warning *warning, WarningCode code) {
    return g_str_equal(warning->code, kinds[code].code);
}

bool warnings_have(const Warnings *warnings, WarningCode code) {
    FOR_EACH (Warning, warning, warnings)
        if (warning_is(warning, code))
            return true;
    return false;
}

char *warning_message(const Warning *warning) {
    GString *message = g_string_new(warning->path);
    if (warning->line)
        g_string_append_printf(message, ":%zu", warning->line);
    text_list_add(message, ": ", warning->text);
    if (warning->count > 1)
        g_string_append_printf(message, " (and %zu more like it)", warning->count - 1);
    return g_string_free(message, false);
}

GPtrArray *warning_messages(const Warning *warning) {
    GPtrArray *messages = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) others = warning->elsewhere ? g_hash_table_get_values(warning->elsewhere) : NULL;
    for (GList *other = others; other; other = other->next)
        g_ptr_array_add(messages, warning_message(other->data));
    text_sort_naturally(messages);
    Warning first = *warning;
    first.count = own_count(warning);
    g_ptr_array_insert(messages, 0, warning_message(&first));
    return messages;
}

// A figure is a word that begins with a digit, so that names such as socket1 and threads=8 stay.
static char *without_figures(const Warning *warning) {
    g_auto(GStrv) words = g_strsplit(warning->text, " ", -1);
    for (char **word = words; *word; word++)
        if (g_ascii_isdigit(**word))
            **word = '\0';
    return g_strjoinv(" ", words);
}

static GPtrArray *find_alike(const Warnings *warnings, const Warning *model) {
    GPtrArray *alike = g_ptr_array_new();
    g_autofree char *wording = without_figures(model);
    FOR_EACH (Warning, warning, warnings) {
        if (warning->code != model->code || !warning->path || !model->path)
            continue;
        g_autofree char *own = without_figures(warning);
        if (g_str_equal(own, wording) && !warning->line)
            g_ptr_array_add(alike, warning);
    }
    return alike;
}

static char *fold_alike(const GPtrArray *alike) {
    g_autoptr(GString) places = g_string_new("");
    size_t unnamed = 0;
    FOR_EACH (Warning, warning, alike) {
        if (warning != alike->pdata[0])
            text_list_add(places, "; ", warning->path);
        unnamed += warning->count - 1;
    }
    const Warning *first = alike->pdata[0];
    return g_strdup_printf("%s: %s (likewise, with other figures, in %s%s)", first->path, first->text,
                           places->str, unnamed ? phrase("; and %zu more", unnamed).text : "");
}

GPtrArray *warnings_for_people(const Warnings *warnings) {
    GPtrArray *messages = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Warning, warning, warnings) {
        g_autoptr(GPtrArray) alike = find_alike(warnings, warning);
        if (alike->len < LEAST_FOLDED || warning->line)
            g_ptr_array_add(messages, warning_message(warning));
        else if (warning == alike->pdata[0])
            g_ptr_array_add(messages, fold_alike(alike));
    }
    return messages;
}

bool warning_is_strict(const Warning *warning) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(warning->code, kinds[i].code))
            return kinds[i].strict;
    return false;
}
