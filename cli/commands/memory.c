#include "cli/commands/ending.h"

#include <errno.h>
#include <jansson.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_BYTES (16U << 20)

static void give_up(void) {
    static const char message[] = "bwlens: out of memory; split the log, or leave out --events and --by\n";
    draft_discard();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(2);
}

static void on_fatal_message(const char *domain, GLogLevelFlags level, const char *message, void *data) {
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread"))
        give_up();
    g_log_default_handler(domain, level, message, data);
}

// With too little left to word its message, GLib aborts at once; other libraries use the NULL that they got.
static void on_crash(int number) {
    if (errno == ENOMEM ||
        mmap(NULL, SPARE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        give_up();
    raise(number);
}

double memory_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur
                                                                                : INFINITY;
}

void memory_catch_exhaustion(void) {
    // Each thread's own arena would reserve 64 MiB of the limit.
    if (isfinite(memory_limit())) {
        mallopt(M_ARENA_MAX, 1);
        // The stack itself may be what cannot grow.
        static char spare_stack[1 << 16];
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    }
    json_set_alloc_funcs(g_malloc, g_free);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_fatal_message,
                      NULL);
    static const int crashes[] = {SIGABRT, SIGTRAP, SIGSEGV};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++) {
        struct sigaction old;
        // A sanitiser has its own handlers, which say more.
        if (sigaction(crashes[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(
                crashes[i],
                &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)},
                NULL);
    }
}
