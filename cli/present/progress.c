#include "cli/present/progress.h"

#include <stdio.h>
#include <unistd.h>

static GMutex lock;
static uint64_t bytes_read;
static gint64 due; // µs
static bool shown;

void progress_show(const char *text) {
    shown = isatty(STDERR_FILENO);
    if (shown)
        fprintf(stderr, "\r\033[Kbwlens: %s", text);
}

static void show(const char *text) {
    gint64 now = g_get_monotonic_time();
    if (due == 0)
        due = now + G_USEC_PER_SEC;
    if (now < due)
        return;
    due = now + G_USEC_PER_SEC / 5;
    progress_show(text);
}

void progress_advance(uint64_t bytes) {
    g_mutex_lock(&lock);
    bytes_read += bytes;
    show(phrase("read %s", quantity((double)bytes_read, "B").text).text);
    g_mutex_unlock(&lock);
}

void progress_stage(const char *stage, size_t done, size_t count) {
    show(phrase("%s %zu of %zu", stage, done + 1, count).text);
}

void progress_clear(void) {
    if (shown)
        fputs("\r\033[K", stderr);
    shown = false;
}

void progress_announce(const char *text) {
    progress_clear();
    fprintf(stderr, "bwlens: %s\n", text);
}

Phrase progress_time(double seconds) {
    return seconds < 120 ? phrase("%.0f s", ceil(seconds)) : phrase("%.0f min", seconds / 60);
}
