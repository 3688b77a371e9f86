#include "cli/commands/output.h"

#include "cli/present/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished;

static void abandon(int number) {
    if (unfinished)
        unlink(unfinished);
    signal(number, SIG_DFL);
    raise(number);
}

// `draft` is removed if the user interrupts; NULL ends that.
static void guard_draft(const char *draft) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    unfinished = draft;
    for (size_t i = 0; draft && i < G_N_ELEMENTS(signals); i++)
        if (signal(signals[i], abandon) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

// `stream` is the descriptor that a path of "-" stands for.
static bool is_same_file(const char *path, int stream, const struct stat *target) {
    struct stat file;
    int status = g_str_equal(path, "-") ? fstat(stream, &file) : stat(path, &file);
    return status == 0 && file.st_dev == target->st_dev && file.st_ino == target->st_ino;
}

static bool is_among(const GPtrArray *paths, const struct stat *target) {
    FOR_EACH (char, path, paths)
        if (is_same_file(path, STDIN_FILENO, target))
            return true;
    return false;
}

// Returns errno, or 0. Closes `out`.
static int fill(FILE *out, Writer writer, void *data, bool durable) {
    if (!out)
        return errno;
    writer(out, data);
    int failure =
        fflush(out) != 0 || ferror(out) || (durable && fsync(fileno(out)) != 0) ? (errno ? errno : EIO) : 0;
    return fclose(out) != 0 && !failure ? errno : failure;
}

// The new file takes the old one's place only once it is whole. A link keeps pointing where it did.
static int replace(const char *path, const struct stat *old, Writer writer, void *data) {
    g_autofree char *target = old ? realpath(path, NULL) : g_strdup(path);
    if (!target || (old && access(target, W_OK) != 0))
        return errno;
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, ".bwlens-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    guard_draft(draft);
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    int failure = fill(fdopen(descriptor, "w"), writer, data, old != NULL);
    if (!failure && rename(draft, target) != 0)
        failure = errno;
    if (failure)
        unlink(draft);
    guard_draft(NULL);
    return failure;
}

bool output_write(const Options *options, const Study *study, Writer writer, void *data, GError **error) {
    const char *path = options->flags.output;
    progress_clear();
    if (!path || g_str_equal(path, "-")) {
        writer(stdout, data);
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISREG(old.st_mode) && (is_among(study->files, &old) || is_among(options->recipes, &old)))
        return FAIL(error, "%s is one of the inputs, and is never overwritten; give -o another name", path);
    // As /dev/stdout, which the shell may have opened for appending.
    if (exists && S_ISREG(old.st_mode) && is_same_file("-", STDOUT_FILENO, &old)) {
        writer(stdout, data);
        return true;
    }
    bool in_place = exists ? !S_ISREG(old.st_mode) : g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    int failure = in_place ? fill(fopen(path, "we"), writer, data, false)
                           : replace(path, exists ? &old : NULL, writer, data);
    return !failure || failure == EPIPE ||
           FAIL(error, "%s: cannot be written: %s; check the folder and its free space", path,
                g_strerror(failure));
}

bool output_flush(GError **error) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    struct stat target;
    // errno may be long gone, but a pipe or socket fails only by being closed.
    if (fstat(STDOUT_FILENO, &target) == 0 && (S_ISFIFO(target.st_mode) || S_ISSOCK(target.st_mode)))
        return true;
    return FAIL(error, "standard output cannot be written; check the free space where it goes");
}
