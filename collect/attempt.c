#include "collect/recording.h"

#include "collect/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// NULL for a status of 0.
static char *describe_status(const char *subject, int status) {
    if (status == 0)
        return NULL;
    return g_strdup_printf("%sended with status %d%s", subject, status,
                           status == 127 ? ": the shell did not find a command" : "");
}

// What a step prints is kept only if it fails, so that no --value is taken from it.
static bool run_step(const char *command, const char *subject, long round, int output, Ending *ending,
                     char **fault, GError **error) {
    if (!command)
        return true;
    g_auto(GStrv) words = shell_words(command);
    off_t before = lseek(output, 0, SEEK_END);
    Child child;
    if (!child_prepare(words, round, output, &child, error))
        return false;
    Ending own = child_run(&child, NULL);
    ending->interrupt = own.interrupt;
    if (own.status && !*fault)
        *fault = describe_status(subject, own.status);
    return own.status || ftruncate(output, before) == 0 ||
           fail_to_write("the command's output", errno, error);
}

static bool run_command(const Attempt *attempt, int output, Ending *ending, char **fault, GError **error) {
    Child child;
    Watcher watcher;
    if (!child_prepare(attempt->words, attempt->round, output, &child, error))
        return false;
    if (attempt->counting &&
        !perf_watch(attempt->counting, attempt->interval, attempt->log, child.pid, output, &watcher)) {
        child_abandon(&child);
        *fault = g_strdup("did not begin, since perf could not start");
        return true;
    }
    *ending = child_run(&child, attempt->ticker);
    if (attempt->counting)
        perf_stop(&watcher);
    *fault = describe_status("", ending->status);
    return true;
}

bool attempt_run(const Attempt *attempt, Ending *ending, char **fault, GError **error) {
    const Configuration *configuration = attempt->configuration;
    *ending = (Ending){0};
    int output = open(attempt->output, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return fail_to_write(attempt->output, errno, error);
    bool done = run_step(configuration->prepare, "did not begin, since its --prepare ", attempt->round,
                         output, ending, fault, error);
    if (done && !*fault && !ending->interrupt)
        done = run_command(attempt, output, ending, fault, error);
    if (done && !ending->interrupt)
        done = run_step(configuration->cleanup, "is left out, since its --cleanup ", attempt->round, output,
                        ending, fault, error);
    close(output);
    return done;
}
