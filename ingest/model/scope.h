// The part of the machine that a series describes.
#pragma once

#include "ingest/base/base.h"

// Coarsest first.
typedef enum {
    SCOPE_SYSTEM,
    SCOPE_SOCKET,
    SCOPE_GROUP, // a die, node, cache or cluster
    SCOPE_CHANNEL,
    SCOPE_CORE,
    SCOPE_DEVICE,  // a disk, a network interface, a GPU, or whatever a table has a row for
    SCOPE_PROCESS, // also a thread or a cgroup
} ScopeKind;

typedef struct {
    ScopeKind kind;
    int socket; // -1 if unknown
    char name[128];
} Scope;

Scope scope_system(void);
Scope scope_socket(int socket);
Scope scope_channel(int socket, int channel);
// A logical CPU. Its number is unique in the machine, so the socket stays out of its name.
Scope scope_core(int socket, int core);
// "socket1.die0", or `part` alone if the socket is unknown.
Scope scope_part(ScopeKind kind, int socket, const char *part);
Scope scope_process(const char *name);
Scope scope_device(const char *name);

// The native log's spelling, which scope_parse() reads back. Other text names a process.
char *scope_spell(const Scope *scope);
Scope scope_parse(const char *text);
