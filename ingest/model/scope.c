#include "ingest/model/scope.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

Scope scope_system(void) {
    return (Scope){SCOPE_SYSTEM, -1, "system"};
}

Scope scope_socket(int socket) {
    Scope scope = scope_part(SCOPE_SOCKET, -1, phrase("socket%d", socket).text);
    scope.socket = socket;
    return scope;
}

Scope scope_channel(int socket, int channel) {
    return scope_part(SCOPE_CHANNEL, socket, phrase("channel%d", channel).text);
}

Scope scope_core(int socket, int core) {
    Scope scope = scope_part(SCOPE_CORE, -1, phrase("core%d", core).text);
    scope.socket = socket;
    return scope;
}

Scope scope_part(ScopeKind kind, int socket, const char *part) {
    Scope scope = {kind, socket, ""};
    int used = socket < 0 ? 0 : g_snprintf(scope.name, sizeof scope.name, "socket%d.", socket);
    g_strlcpy(scope.name + used, part, sizeof scope.name - (size_t)used);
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

char *scope_spell(const Scope *scope) {
    if (scope->kind == SCOPE_CORE && scope->socket >= 0 && !g_str_has_prefix(scope->name, "socket"))
        return g_strdup_printf("%s of socket%d", scope->name, scope->socket);
    Scope plain = scope_parse(scope->name);
    bool misread = plain.kind != scope->kind || !g_str_equal(plain.name, scope->name);
    return g_strconcat(scope->kind == SCOPE_PROCESS && misread ? "process:" : "", scope->name, NULL);
}

// The kind of the last step of a path such as "die1.core3".
static ScopeKind path_level(const char *path) {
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
