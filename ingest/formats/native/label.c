#include "ingest/formats/native/native.h"

#include "ingest/base/text.h"
#include "ingest/base/units.h"

// A backslash before one of these makes it plain text.
#define ESCAPED "\\@=+-#"

// A guarded first sign also keeps a spreadsheet from taking the text for a formula.
void native_escape(GString *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (strchr(at == text ? ESCAPED : "\\@", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void label_clear(Label *label) {
    g_free(label->name);
    g_free(label->scope);
    g_free(label->unit);
}

char *native_unescape(const char **text, char stop) {
    GString *plain = g_string_new("");
    for (; **text && **text != stop; (*text)++) {
        if (**text == '\\' && (*text)[1] && strchr(ESCAPED, (*text)[1]))
            (*text)++;
        g_string_append_c(plain, **text);
    }
    return g_strstrip(g_string_free(plain, false));
}

Label label_parse(const char *cell) {
    g_autofree char *copy = g_strdup(cell);
    text_clean_pasted(copy);
    Label label = {0};
    char *open = g_str_has_suffix(copy, "]")   ? strrchr(copy, '[')
                 : g_str_has_suffix(copy, ")") ? strrchr(copy, '(')
                                               : NULL;
    label.unit = open ? g_strstrip(g_strndup(open + 1, strlen(open) - 2)) : g_strdup("");
    if (open && *open == '(' && !unit_parse(label.unit).known)
        *label.unit = '\0';
    else if (open)
        *open = '\0';
    const char *at = copy;
    label.name = native_unescape(&at, '@');
    at += *at == '@';
    label.scope = native_unescape(&at, '\0');
    return label;
}
