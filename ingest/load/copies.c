#include "ingest/load/copies.h"

#include <sys/stat.h>

// With so many unlike numbers of five digits or more, two measurements never agree by chance.
#define TELLING_NUMBERS 3
// Nor do they with so many unlike fractions in one series, and the same start.
#define TELLING_FRACTIONS 20

typedef struct {
    char *name, *path;
    guint64 values; // a hash; 0 if the run has none
} Original;

static void original_free(void *data) {
    Original *original = data;
    g_free(original->name);
    g_free(original->path);
    g_free(original);
}

Copies *copies_new(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, original_free);
}

// FNV-1a, a word at a time.
static guint64 mix(guint64 hash, guint64 word) {
    hash = (hash ^ word) * 0x100000001b3;
    return hash ^ hash >> 32;
}

static guint64 mix_number(guint64 hash, double number) {
    guint64 bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return mix(hash, bits);
}

// A sum, so that no value waits for the one before.
static guint64 hash_of_series(const Series *series) {
    guint64 sum = 0;
    for (size_t i = 0; i < series->count; i++)
        sum += mix_number((series->first + i + 1) * 0x9e3779b97f4a7c15, series->values[i]);
    return sum;
}

static guint64 hash_of_samples(const Run *run) {
    g_autofree char *levels = levels_key(run->levels);
    guint64 hash = mix(mix(run->batch + 1, g_str_hash(levels)), (guint64)run->start);
    FOR_EACH (Track, track, run->tracks) {
        hash = mix(mix(hash, track_length(track)), (guint64)track_end(track));
        FOR_EACH (Event, event, track->events)
            FOR_EACH (Series, series, event->series)
                hash = mix(hash, hash_of_series(series));
    }
    return hash;
}

static bool is_round(double number) {
    double digits = number / pow(10, floor(log10(fabs(number))) - 3);
    return !(fabs(digits - round(digits)) > 1e-6);
}

static bool has_many_fractions(const Series *series) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
    for (size_t i = 0; i < series->count && g_hash_table_size(seen) < TELLING_FRACTIONS; i++)
        if (fmod(4 * series->values[i], 1) > 0)
            g_hash_table_add(seen, &series->values[i]);
    return g_hash_table_size(seen) == TELLING_FRACTIONS;
}

// A simulator, and a program that logs what it asks for, can give the same counts twice.
static bool is_noisy(const Run *run) {
    const Track *track = run_first_track(run);
    if (track->blind_spot)
        return false;
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            if (run->zone && has_many_fractions(series))
                return true;
    double seen[TELLING_NUMBERS] = {0};
    size_t count = 0;
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            for (size_t i = 0; i < series->count && count < TELLING_NUMBERS; i++)
                if (!is_round(series->values[i]) && series->values[i] != seen[0] &&
                    series->values[i] != seen[1])
                    seen[count++] = series->values[i];
    return count == TELLING_NUMBERS && (run->zone || !is_round(run_seconds(run)));
}

// "run1.csv.gz", "run1.csv~" and "run1.csv.bak" are named after "run1.csv"; "run10" is not after "run1".
static bool is_named_after(const char *path, const char *other) {
    size_t length = strlen(other);
    return strncmp(path, other, length) == 0 && path[length] && strchr(".~", path[length]) &&
           !g_ascii_isdigit(path[length + 1]);
}

static bool is_one_file(const char *path, const char *other) {
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

static bool is_copy(const Run *run, const Original *original) {
    const char *path = run_first_track(run)->path;
    // Whoever names a file twice means it.
    if (g_str_equal(path, original->path))
        return run->number > 1 && !g_str_equal(run->name, original->name) && is_noisy(run);
    return is_noisy(run) || is_named_after(path, original->path) || is_named_after(original->path, path) ||
           is_one_file(path, original->path);
}

bool copies_check(Copies *copies, const Run *run, Warnings *warnings) {
    guint64 hash = hash_of_samples(run), values = 0;
    FOR_EACH (Value, value, run->values)
        values = mix_number(values + 1, value->number);
    const Original *original = g_hash_table_lookup(copies, &hash);
    if (!original) {
        Original own = {g_strdup(run->name), g_strdup(run_first_track(run)->path), values};
        g_hash_table_insert(copies, g_memdup2(&hash, sizeof hash), g_memdup2(&own, sizeof own));
    }
    if (!original || (values && original->values && values != original->values))
        return false;
    bool sure = is_copy(run, original);
    warnings_add(warnings, WARN_REPEATED_RUN, "%s has the same times and values as %s, %s", run->name,
                 original->name,
                 sure ? "so it is a copy, and is left out" : "as if one log were given twice");
    return sure;
}
