#include "ingest/model/scope.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include <stdlib.h>

Scope scope_system(void) {
    return (Scope){SCOPE_SYSTEM, -1, "system"};
}

// Returns the end of what it wrote. Some logs need a scope for every cell, and printf would be most of their
// cost.
static char *spell_numbered(char *out, const char *word, int number) {
    out = g_stpcpy(out, word);
    if (number < 0)
        *out++ = '-';
    char digits[12];
    size_t count = 0;
    for (long rest = labs(number); rest || count == 0; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count)
        *out++ = digits[--count];
    *out = '\0';
    return out;
}

static char *spell_socket_before(char *out, int socket) {
    return socket < 0 ? out : g_stpcpy(spell_numbered(out, "socket", socket), ".");
}

Scope scope_socket(int socket) {
    Scope scope = {SCOPE_SOCKET, socket, ""};
    spell_numbered(scope.name, "socket", socket);
    return scope;
}

Scope scope_channel(int socket, int channel) {
    Scope scope = {SCOPE_CHANNEL, socket, ""};
    spell_numbered(spell_socket_before(scope.name, socket), "channel", channel);
    return scope;
}

Scope scope_core(int socket, int core) {
    Scope scope = {SCOPE_CORE, socket, ""};
    spell_numbered(scope.name, "core", core);
    return scope;
}

Scope scope_part(ScopeKind kind, int socket, const char *part) {
    Scope scope = {kind, socket, ""};
    char *rest = spell_socket_before(scope.name, socket);
    g_strlcpy(rest, part, sizeof scope.name - (size_t)(rest - scope.name));
    return scope;
}

Scope scope_process(const char *name) {
    g_autofree char *printable = text_printable(name);
    Scope scope = {SCOPE_PROCESS, -1, ""};
    // Long names are cgroup paths, which differ at the end.
    const char *tail = printable;
    for (const char *end = tail + strlen(tail); end - tail >= (ptrdiff_t)sizeof scope.name;)
        tail = g_utf8_next_char(tail);
    g_strlcpy(scope.name, tail, sizeof scope.name);
    return scope;
}

Scope scope_device(const char *name) {
    // That name is the whole machine's.
    Scope scope = scope_process(*name && !g_str_equal(name, "system") ? name : phrase("(%s)", name).text);
    scope.kind = SCOPE_DEVICE;
    return scope;
}

char *scope_spell(const Scope *scope) {
    if (scope->kind == SCOPE_DEVICE)
        return g_strconcat("device:", scope->name, NULL);
    if (scope->kind == SCOPE_CORE && scope->socket >= 0 && !g_str_has_prefix(scope->name, "socket"))
        return g_strdup_printf("%s of socket%d", scope->name, scope->socket);
    Scope plain = scope_parse(scope->name);
    bool misread = plain.kind != scope->kind || !g_str_equal(plain.name, scope->name);
    return g_strconcat(scope->kind == SCOPE_PROCESS && misread ? "process:" : "", scope->name, NULL);
}

// The kind of the last step of a path such as "die1.core3".
static ScopeKind path_level(const char *path) {
    // A group of pqos's, such as cores0-3,8.
    if (g_str_has_prefix(path, "cores") && g_ascii_isdigit(path[5]) &&
        !path[5 + strspn(path + 5, "0123456789,-")])
        return SCOPE_CORE;
    static const struct {
        const char *word;
        ScopeKind kind;
    } steps[] = {{"channel", SCOPE_CHANNEL}, {"core", SCOPE_CORE},   {"die", SCOPE_GROUP},
                 {"node", SCOPE_GROUP},      {"cache", SCOPE_GROUP}, {"cluster", SCOPE_GROUP},
                 {"ccx", SCOPE_GROUP},       {"ccd", SCOPE_GROUP}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        int index;
        const char *rest = text_index(path, steps[i].word, &index);
        if (rest && *rest == '\0')
            return steps[i].kind;
        if (rest && *rest == '.')
            return path_level(rest + 1);
    }
    return SCOPE_PROCESS;
}

Scope scope_parse(const char *text) {
    int socket = -1, core = 0;
    const char *rest = NULL;
    if (*text == '\0' || text_equal(text, "system"))
        return scope_system();
    if ((rest = text_after(text, "process:")))
        return scope_process(rest);
    if (strlen(text) > 64)
        return scope_process(text);
    if ((rest = text_index(text, "core", &core)) && text_index(rest, "of socket", &socket))
        return scope_core(socket, core);
    rest = text_index(text, "socket", &socket);
    if (rest && *rest == '\0')
        return scope_socket(socket);
    if (rest && *rest != '.')
        return scope_process(text);
    g_autofree char *path = g_ascii_strdown(rest ? rest + 1 : text, -1);
    ScopeKind kind = path_level(path);
    return kind == SCOPE_PROCESS ? scope_process(text) : scope_part(kind, socket, path);
}
