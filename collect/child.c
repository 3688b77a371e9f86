#include "collect/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// With -I, perf does not pass the command's exit status on, so a shell in between reports it.
#define STATUS_DESCRIPTOR 9
#define REPORTER "sh -c \"$0\" 9>&-; echo $? >&9"
#define GRACE_MILLISECONDS 2000

static sigset_t interrupts;

void interrupts_hold(void) {
    struct sigaction hangup;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGQUIT);
    // Under nohup it stays ignored.
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&interrupts, SIGHUP);
    sigset_t held = interrupts;
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    // Orphans come here, so that it can be told when the last has gone.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

int interrupts_take(void) {
    int number = sigtimedwait(&interrupts, NULL, &(struct timespec){0});
    return MAX(number, 0);
}

void interrupts_obey(int number) {
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &interrupts, NULL);
    raise(number);
}

// In a session of its own, all that the command starts can be stopped at once, and none of it can wait for
// the terminal.
static void prepare_child(G_GNUC_UNUSED void *unused) {
    sigset_t none;
    sigemptyset(&none);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void stop(pid_t leader) {
    kill(-leader, SIGTERM);
    for (int waited = 0; waited < GRACE_MILLISECONDS && waitpid(-leader, NULL, WNOHANG) >= 0; waited++)
        g_usleep(1000);
    kill(-leader, SIGKILL);
}

static void wait_for(pid_t leader, Ending *ending) {
    sigset_t news = interrupts;
    struct rusage usage = {0};
    sigaddset(&news, SIGCHLD);
    while (!ending->interrupt && wait4(leader, NULL, WNOHANG, &usage) == 0) {
        int number = sigwaitinfo(&news, NULL);
        ending->interrupt = number > 0 && number != SIGCHLD ? number : 0;
    }
    if (ending->interrupt)
        stop(leader);
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    ending->left_running = waitpid(-leader, NULL, WNOHANG) == 0;
    ending->cpu_time = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND +
                       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

bool child_run(const GPtrArray *watcher, const char *command, char **environment, const char *output,
               Ending *ending, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *shell[] = {"sh", "-c", REPORTER, command, NULL};
    g_ptr_array_extend(words, (GPtrArray *)watcher, NULL, NULL);
    g_ptr_array_extend(words, &(GPtrArray){(void **)shell, G_N_ELEMENTS(shell)}, NULL, NULL);
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    *ending = (Ending){.start = g_get_real_time() * 1000};
    gint64 began = g_get_monotonic_time();
    GPid leader = 0;
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool started = file < 0
                       ? fail_to_write(output, errno, error)
                       : g_spawn_async_with_pipes_and_fds(
                             NULL, (const char *const *)words->pdata, (const char *const *)environment,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, -1, file,
                             file, &ends[1], (int[]){STATUS_DESCRIPTOR}, 1, &leader, NULL, NULL, NULL, error);
    if (started)
        wait_for(leader, ending);
    ending->duration = (g_get_monotonic_time() - began) * 1000;
    char status[16] = "";
    g_unix_set_fd_nonblocking(ends[0], true, NULL);
    ending->status = read(ends[0], status, sizeof status - 1) > 0 ? (int)strtol(status, NULL, 10) : -1;
    close(ends[0]);
    close(ends[1]);
    if (file >= 0)
        close(file);
    return started;
}
