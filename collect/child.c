#include "collect/child.h"

#include "collect/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_MILLISECONDS 2000
// As a shell gives them.
#define NOT_FOUND 127
#define KILLED_BY 128

// Only calls that are safe between fork and exec.
static void become_command(char **words, char **environment, int output, const int gate[2]) {
    interrupts_detach();
    close(gate[1]);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    char word = 0;
    if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0 && read(gate[0], &word, 1) == 1)
        execvpe(words[0], words, environment);
    _exit(NOT_FOUND);
}

bool child_prepare(char **words, long round, int output, Child *child, GError **error) {
    g_autofree char *number = g_strdup_printf("%ld", round);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "BWLENS_RUN", number, true);
    int gate[2];
    if (!g_unix_open_pipe(gate, FD_CLOEXEC, error))
        return false;
#ifdef __GLIBC__
    // The command's peak memory starts from what this process holds.
    malloc_trim(0);
#endif
    *child = (Child){.pid = fork(), .gate = gate[1]};
    if (child->pid == 0)
        become_command(words, environment, output, gate);
    int failure = errno;
    close(gate[0]);
    if (child->pid > 0)
        return true;
    close(gate[1]);
    return FAIL(error, "no process can be started: %s; raise the limit on processes", g_strerror(failure));
}

void child_abandon(const Child *child) {
    close(child->gate);
    waitpid(child->pid, NULL, 0);
}

static void stop(pid_t leader) {
    kill(-leader, SIGTERM);
    for (int waited = 0; waited < GRACE_MILLISECONDS && waitpid(-leader, NULL, WNOHANG) >= 0; waited++)
        g_usleep(1000);
    kill(-leader, SIGKILL);
}

static Nanos nanos_of(struct timeval time) {
    return time.tv_sec * SECOND + time.tv_usec * 1000;
}

static Nanos nanos_since(gint64 microseconds) {
    return (g_get_monotonic_time() - microseconds) * 1000;
}

Ending child_run(const Child *child, const Ticker *ticker) {
    Ending ending = {.start = g_get_real_time() * 1000};
    struct rusage usage = {0};
    int status = 0;
    gint64 began = g_get_monotonic_time();
    if (write(child->gate, "", 1) != 1)
        kill(child->pid, SIGKILL);
    while (!ending.interrupt && wait4(child->pid, &status, WNOHANG, &usage) == 0) {
        if (ticker)
            ticker->call(to_seconds(nanos_since(began)), ticker->data);
        ending.interrupt = interrupts_wait();
    }
    ending.duration = MAX(nanos_since(began), 1);
    close(child->gate);
    if (ending.interrupt)
        stop(child->pid);
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    ending.left_running = waitpid(-child->pid, NULL, WNOHANG) == 0;
    ending.status = WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);
    ending.user = nanos_of(usage.ru_utime);
    ending.system = nanos_of(usage.ru_stime);
    ending.max_rss = (double)usage.ru_maxrss * 1024;
    ending.preempted = usage.ru_nivcsw;
    ending.yielded = usage.ru_nvcsw;
    return ending;
}
