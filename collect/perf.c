#include "collect/perf.h"

#include "collect/interrupts.h"
#include "ingest/base/text.h"

#include <sys/wait.h>
#include <unistd.h>

#define START_MILLISECONDS 5000

// Returns what it printed, on standard output or else on standard error.
static char *call(char **words, bool *succeeded) {
    char *output = NULL, *errors = NULL;
    int status = 0;
    *succeeded =
        g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &errors, &status, NULL) &&
        status == 0;
    char *text = output ? g_strconcat(output, errors, NULL) : NULL;
    g_free(output);
    g_free(errors);
    return text;
}

static char *first_words(char *text) {
    char *rest = (char *)text_after(g_strstrip(text), "Error:");
    char *line = g_strchug(rest ? rest : text);
    line[strcspn(line, "\n")] = '\0';
    return text_printable(line);
}

char *perf_version(GError **error) {
    bool succeeded = false;
    g_autofree char *text = call((char *[]){"perf", "--version", NULL}, &succeeded);
    if (!text)
        return FAIL_NULL(error, "record needs perf, which is not on the PATH; install linux-perf (Debian), "
                                "linux-tools-generic (Ubuntu) or perf");
    g_autofree char *line = first_words(text);
    const char *number = text_after(line, "perf version");
    return succeeded ? g_strdup(number ? number : line)
                     : FAIL_NULL(error, "perf does not run (%s); install the one for this kernel", line);
}

GPtrArray *perf_words(const Counting *counting, Nanos interval, const char *file) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    // A comma would clash with that of a raw event, and with a locale's decimal comma.
    const char *fixed[] = {"perf", "stat", counting->system_wide ? "-a" : NULL, "-x;", file ? "-o" : NULL,
                           file};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (fixed[i])
            SAY(words, "%s", fixed[i]);
    if (interval) {
        SAY(words, "-I");
        SAY(words, "%lld", (long long)interval / 1000000);
    }
    SAY(words, "-e");
    SAY(words, "%s%s", counting->events, file && !interval ? ",duration_time" : "");
    SAY(words, "--");
    return words;
}

char *perf_try(Counting *counting) {
    g_autoptr(GPtrArray) words = perf_words(counting, 0, NULL);
    SAY(words, "true");
    g_ptr_array_add(words, NULL);
    bool succeeded = false;
    g_autofree char *text = call((char **)words->pdata, &succeeded);
    if (!succeeded)
        return text ? first_words(text) : g_strdup("perf did not start");
    counting->user_only = strstr(text, ":u;") != NULL;
    return strstr(text, "<not supported>") ? g_strdup("<not supported>") : NULL;
}

static void detach(G_GNUC_UNUSED void *unused) {
    interrupts_detach();
}

void perf_stop(const Watcher *watcher) {
    close(watcher->input);
    waitpid(watcher->pid, NULL, 0);
}

static bool is_asleep(GPid process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", process);
    g_autofree char *status = NULL;
    const char *after_name = g_file_get_contents(path, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
    return !after_name || (after_name[2] != 'R' && after_name[2] != 'D');
}

// If its program ends before perf -I has begun to wait for the first sample, perf prints no sample at all.
static void await_sleep(GPid perf) {
    for (int waited = 0; waited < START_MILLISECONDS && !is_asleep(perf); waited++)
        g_usleep(1000);
}

// perf's own program is cat: its echo shows that perf has begun, and the end of its input ends perf.
bool perf_watch(const Counting *counting, Nanos interval, const char *file, GPid process, int output,
                Watcher *watcher) {
    g_autoptr(GPtrArray) words = perf_words(counting, interval, file);
    if (!counting->system_wide) {
        g_ptr_array_insert(words, 2, g_strdup("-p"));
        g_ptr_array_insert(words, 3, g_strdup_printf("%d", process));
    }
    SAY(words, "cat");
    g_ptr_array_add(words, NULL);
    int echo = -1;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)words->pdata, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            detach, NULL, -1, -1, output, NULL, NULL, 0, &watcher->pid, &watcher->input, &echo, NULL, NULL))
        return false;
    char letter = '\n';
    bool counts = write(watcher->input, &letter, 1) == 1 && read(echo, &letter, 1) == 1;
    close(echo);
    if (counts)
        await_sleep(watcher->pid);
    else
        perf_stop(watcher);
    return counts;
}
