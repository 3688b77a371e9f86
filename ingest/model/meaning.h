// What an event counts: its role in metrics, and the part of the machine that its name points to.
#pragma once

#include "ingest/base/units.h"

typedef enum { VENDOR_ANY, VENDOR_INTEL, VENDOR_AMD, VENDOR_ARM, VENDOR_IBM } Vendor;

// One family of events that can fill a role.
typedef struct {
    const char *role;
    int rank;    // of a role's families, the lowest is used
    double size; // base units per count, or 0
    Vendor vendor;
    bool intel_only;
    const char *caveat; // empty if none
    bool size_guessed;
    bool gross; // the caveat lapses where something is taken off
} Rule;

enum { PRIVILEGE_USER = 1, PRIVILEGE_KERNEL = 2, PRIVILEGE_ALL = 3 };

typedef struct {
    const Rule *rule; // NULL for an event that the table lacks
    char *pmu;        // lower case; empty if none is named
    char *base;       // lower case, without PMU and modifiers
    unsigned privilege;
    int channel, socket; // that the name points to, or -1
} Meaning;

Meaning meaning_copy(const Meaning *meaning);
void meaning_clear(Meaning *meaning);
bool meaning_has_role(const Meaning *meaning, const char *role);
// Whether the event belongs to one core type of a hybrid CPU.
bool meaning_is_core_type(const Meaning *meaning);
// Whether a socket is counted as a whole, whichever CPU or process the log names.
bool meaning_is_socket_wide(const Meaning *meaning);
// Whether an event that the table lacks is named like a memory controller's reads or writes.
bool meaning_may_be_traffic(const Meaning *meaning);

bool role_is_ratio(const char *role);
// Whether it is a top-down share as a tool printed it.
bool role_is_share(const char *role);
Dimension role_dimension(const char *role);
