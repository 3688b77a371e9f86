#include "cli/commands/output.h"

#include "cli/commands/ending.h"
#include "cli/commands/pack.h"
#include "cli/present/progress.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/recorded.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

typedef struct {
    const char *path;
    Writer writer;
    void *data;
} Content;

// Returns errno, or 0. Closes `out`.
static int fill(FILE *out, const Content *content, bool durable) {
    if (!out)
        return errno;
    FILE *packed = pack_suffix_length(content->path) ? pack_open(content->path, out) : out;
    if (packed)
        content->writer(packed, content->data);
    bool whole = packed && !ferror(packed);
    if (packed && packed != out)
        whole &= fclose(packed) == 0;
    int failure = !whole || fflush(out) != 0 || ferror(out) || (durable && fsync(fileno(out)) != 0)
                      ? (errno ? errno : EIO)
                      : 0;
    return fclose(out) != 0 && !failure ? errno : failure;
}

// The new file takes the old one's place only once it is whole. A link keeps pointing where it did.
static int replace(const Content *content, const struct stat *old) {
    g_autofree char *target = old ? realpath(content->path, NULL) : g_strdup(content->path);
    if (!target || (old && access(target, W_OK) != 0))
        return errno;
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, ".bwlens-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    draft_guard(draft);
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    int failure = fill(fdopen(descriptor, "w"), content, old != NULL);
    if (!failure && rename(draft, target) != 0)
        failure = errno;
    if (failure)
        unlink(draft);
    draft_guard(NULL);
    return failure;
}

// A page, a figure, a tidy table or a trace may quote a log's own words.
static bool is_own_output(const char *path) {
    static const char *const starts[] = {"<", "%PDF-", "run,start_s,", "{\"displayTimeUnit\""};
    g_autoptr(Lines) lines = lines_open(path, NULL, NULL);
    g_autofree char *start = lines ? lines_peek(lines, 32) : NULL;
    for (size_t i = 0; start && i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(start, starts[i]))
            return true;
    return false;
}

// "-o logs/*.csv" makes the first log the output, and so no input.
static bool may_replace(const Options *options, const char *path, GError **error) {
    const char *format = is_own_output(path) ? NULL : format_of_file(path, &options->plan.load.read);
    bool exports_native = options->flags.form && text_equal(options->flags.form, "native");
    return !format || (exports_native && g_str_equal(format, "native")) ||
           FAIL(error,
                "%s is a counter log (%s), and is not overwritten; give -o another name, or add --force",
                path, format);
}

bool output_check(const Options *options, const char *path, GError **error) {
    struct stat old;
    if (!path || g_str_equal(path, "-"))
        return true;
    if (stat(path, &old) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        return access(folder, F_OK) == 0 || fail_to_write(path, errno, error);
    }
    if (!S_ISREG(old.st_mode))
        return true;
    if (is_among(options->inputs, &old) || is_among(options->recipes, &old))
        return FAIL(error, "%s is one of the inputs, and is never overwritten; give -o another name", path);
    if (recorded_owns(path))
        return FAIL(error, "%s is part of a recording, and is never overwritten; give -o another name", path);
    return is_same_file("-", STDOUT_FILENO, &old) || options->flags.force ||
           may_replace(options, path, error);
}

bool output_write(const Options *options, const char *path, Writer writer, void *data, GError **error) {
    progress_clear();
    if (!output_check(options, path, error))
        return false;
    struct stat old;
    bool exists = path && stat(path, &old) == 0;
    // Also as /dev/stdout, which the shell may have opened for appending.
    if (!path || g_str_equal(path, "-") ||
        (exists && S_ISREG(old.st_mode) && is_same_file("-", STDOUT_FILENO, &old))) {
        writer(stdout, data);
        return true;
    }
    bool in_place = exists ? !S_ISREG(old.st_mode) : g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    Content content = {path, writer, data};
    int failure =
        in_place ? fill(fopen(path, "we"), &content, false) : replace(&content, exists ? &old : NULL);
    return !failure || failure == EPIPE || fail_to_write(path, failure, error);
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
