// Reads the files of Cachegrind and Callgrind.
#include "collect/valgrind.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/read/lines.h"

#include <glib/gstdio.h>

#define MOST_EVENTS 32
#define LONGEST_NAME 100
// An instruction that ran less often is not looked up.
#define FEWEST_RUNS 1000

typedef struct {
    Profile *profile;
    double *sums[MOST_EVENTS]; // per column, the total that it adds to, or NULL
    char *object;
    GMappedFile *code; // of that object, once it is needed
    FunctionMisses *function;
    bool in_call; // the next costs are those of the function called, and are counted there
} Reader;

static double *sum_of(Profile *profile, const char *event) {
    if (g_str_equal(event, "Ir"))
        return &profile->instructions;
    if (text_is_one_of(event, "D1mr|D1mw"))
        return &profile->l1_misses;
    if (text_is_one_of(event, "ILmr|DLmr|DLmw"))
        return &profile->misses;
    if (text_is_one_of(event, "ILdmr|DLdmr|DLdmw"))
        return &profile->write_backs;
    return text_is_one_of(event, "Bcm|Bim") ? &profile->mispredictions : NULL;
}

static void take_events(Reader *reader, char *names) {
    char *events[MOST_EVENTS];
    size_t count = text_words(names, events, MOST_EVENTS);
    for (size_t i = 0; i < MOST_EVENTS; i++)
        reader->sums[i] = i < count ? sum_of(reader->profile, events[i]) : NULL;
}

// Without symbols, all that can be named is the program or the library.
static char *plain_name(const Reader *reader, const char *name) {
    if (g_str_has_prefix(name, "0x") || g_str_equal(name, "???")) {
        g_autofree char *file = g_path_get_basename(reader->object ? reader->object : "the program");
        return g_strconcat("code without symbols in ", file, NULL);
    }
    // A recursive call is written name'2.
    const char *mark = strrchr(name, '\'');
    size_t length = mark && g_ascii_isdigit(mark[1]) ? (size_t)(mark - name) : strlen(name);
    g_autofree char *start = g_strndup(name, MIN(length, LONGEST_NAME));
    g_autofree char *printable = text_printable(start);
    return g_strconcat(printable, length > LONGEST_NAME ? "…" : "", NULL);
}

static void enter_function(Reader *reader, const char *name) {
    g_autofree char *plain = plain_name(reader, name);
    reader->function = g_hash_table_lookup(reader->profile->by_name, plain);
    if (reader->function)
        return;
    reader->function = g_new0(FunctionMisses, 1);
    reader->function->name = g_steal_pointer(&plain);
    g_ptr_array_add(reader->profile->functions, reader->function);
    g_hash_table_insert(reader->profile->by_name, reader->function->name, reader->function);
}

static void count_prefetches(Reader *reader, guint64 address, const char *costs) {
    double runs = 0;
    if (!reader->object || !number_scan(text_skip_blanks(costs), &runs) || runs < FEWEST_RUNS)
        return;
    if (!reader->code)
        reader->code = g_mapped_file_new(reader->object, false, NULL);
    if (reader->code && is_prefetch_at(reader->code, address))
        reader->profile->prefetches += runs;
}

// A line's number or an instruction's address, and then its costs, less any zeros at the end.
static void take_costs(Reader *reader, const char *place) {
    double cost = 0;
    const char *line = place + strcspn(place, " ");
    if (g_str_has_prefix(place, "0x"))
        count_prefetches(reader, g_ascii_strtoull(place, NULL, 16), line);
    for (size_t i = 0; line && i < MOST_EVENTS && (line = number_scan(text_skip_blanks(line), &cost)); i++) {
        if (reader->sums[i])
            *reader->sums[i] += cost;
        if (reader->function && reader->sums[i] == &reader->profile->misses)
            reader->function->misses += cost;
    }
}

static void take_line(Reader *reader, char *line) {
    if (g_ascii_isdigit(*line)) {
        if (!reader->in_call)
            take_costs(reader, line);
        reader->in_call = false;
    } else if (g_str_has_prefix(line, "calls=")) {
        reader->in_call = true;
    } else if (g_str_has_prefix(line, "fn=")) {
        enter_function(reader, line + strlen("fn="));
    } else if (g_str_has_prefix(line, "ob=")) {
        g_clear_pointer(&reader->code, g_mapped_file_unref);
        g_free(reader->object);
        reader->object = g_strdup(line + strlen("ob="));
    } else if (g_str_has_prefix(line, "events:")) {
        take_events(reader, line + strlen("events:"));
    } else if (g_str_has_prefix(line, "cmd:")) {
        g_hash_table_add(reader->profile->commands, g_strdup(line));
    }
}

// Callgrind's files end with their totals, and Cachegrind's with their summary.
static bool is_complete(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    const char *text = size ? g_mapped_file_get_contents(file) : NULL;
    const char *last = size && text[size - 1] == '\n' ? memrchr(text, '\n', size - 1) : NULL;
    g_autofree char *line = last ? g_strndup(last + 1, (size_t)(text + size - last - 1)) : NULL;
    return line && (g_str_has_prefix(line, "totals:") || g_str_has_prefix(line, "summary:"));
}

static void read_file(const char *path, Profile *profile) {
    Reader reader = {.profile = profile};
    g_autoptr(Lines) lines = lines_open(path, NULL, NULL);
    g_autoptr(GError) failure = NULL;
    for (Line line; lines && lines_next(lines, &line, &failure);)
        take_line(&reader, line.text);
    g_clear_pointer(&reader.code, g_mapped_file_unref);
    g_free(reader.object);
    profile->files++;
}

static void function_free(void *data) {
    g_free(((FunctionMisses *)data)->name);
    g_free(data);
}

static int compare_misses(const void *a, const void *b) {
    const FunctionMisses *left = *(FunctionMisses *const *)a, *right = *(FunctionMisses *const *)b;
    if (left->misses != right->misses)
        return left->misses > right->misses ? -1 : 1;
    return strcmp(left->name, right->name);
}

// A dump's name ends in the number of its process and its own.
static bool read_files(const char *folder, bool only_dumps, Profile *profile) {
    if (!profile->functions) {
        profile->functions = g_ptr_array_new_with_free_func(function_free);
        profile->by_name = g_hash_table_new(g_str_hash, g_str_equal);
        profile->commands = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    bool whole = true;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        const char *numbers = text_past(name, PROFILE_PREFIX);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!numbers || (only_dumps && !strchr(numbers, '.')))
            continue;
        if (!is_complete(path)) {
            whole = false;
            continue;
        }
        read_file(path, profile);
        if (only_dumps)
            g_unlink(path);
    }
    return whole;
}

void profile_take_dumps(const char *folder, Profile *profile) {
    read_files(folder, true, profile);
}

bool profile_read(const char *folder, Profile *profile) {
    bool whole = read_files(folder, false, profile);
    g_ptr_array_sort(profile->functions, compare_misses);
    return whole && profile->instructions > 0;
}

void profile_clear(Profile *profile) {
    g_clear_pointer(&profile->functions, g_ptr_array_unref);
    g_clear_pointer(&profile->by_name, g_hash_table_unref);
    g_clear_pointer(&profile->commands, g_hash_table_unref);
    *profile = (Profile){0};
}
