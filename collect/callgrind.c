#include "collect/callgrind.h"

#include "collect/shell.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/read/lines.h"
#include "ingest/read/recorded.h"

#define LINE_BYTES 64
#define LEAST_WAYS 8
#define MOST_EVENTS 32
#define LONGEST_NAME 100
#define PROFILE_PREFIX "callgrind.out."
#define LOG_PREFIX "valgrind.log."
// Valgrind takes each byte of a "rep" instruction for two instructions, so that memset and memcpy would
// outweigh the whole program, in the counts and in the time. This makes glibc use its vector loops instead.
#define NEVER "0x7fffffffffffffff"
#define VECTOR_LOOPS "glibc.cpu.x86_rep_stosb_threshold=" NEVER ":glibc.cpu.x86_rep_movsb_threshold=" NEVER

bool callgrind_is_installed(void) {
    g_autofree char *path = g_find_program_in_path("valgrind");
    return path != NULL;
}

// The number of sets must be a power of two, so the ways make up the size.
static double count_sets(double bytes) {
    return exp2(floor(log2(bytes / LINE_BYTES / LEAST_WAYS)));
}

double callgrind_cache_size(double bytes) {
    bytes = CLAMP(bytes, 0x1p18, 0x1p30);
    double way = count_sets(bytes) * LINE_BYTES;
    return floor(bytes / way) * way;
}

char **callgrind_words(const char *command, CallgrindPass pass, double cache_size, const char *folder) {
    // The command may change its folder, and valgrind takes "%" for the start of a field.
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autoptr(GString) place = g_string_new(whole);
    g_string_replace(place, "%", "%%", 0);
    GPtrArray *words = g_ptr_array_new();
    const char *tunables = g_getenv("GLIBC_TUNABLES");
    SAY(words, "env");
    if (tunables && *tunables)
        SAY(words, "GLIBC_TUNABLES=%s:" VECTOR_LOOPS, tunables);
    else
        SAY(words, "GLIBC_TUNABLES=" VECTOR_LOOPS);
    SAY(words, "valgrind");
    SAY(words, "--tool=callgrind");
    SAY(words, "--trace-children=yes");
    SAY(words, "--vgdb=no");
    // A forked process would count all that its parent had done once more.
    SAY(words, "--dump-before=fork");
    SAY(words, "--compress-strings=no");
    SAY(words, "--compress-pos=no");
    SAY(words, "--cache-sim=yes");
    SAY(words, "--I1=32768,8,%d", LINE_BYTES);
    SAY(words, "--D1=32768,8,%d", LINE_BYTES);
    SAY(words, "--LL=%.0f,%.0f,%d", cache_size, cache_size / LINE_BYTES / count_sets(cache_size), LINE_BYTES);
    SAY(words, "--simulate-%s=yes", pass == PASS_TRAFFIC ? "wb" : "hwpref");
    SAY(words, "--branch-sim=%s", pass == PASS_TRAFFIC ? "yes" : "no");
    SAY(words, "--callgrind-out-file=%s/" PROFILE_PREFIX "%%p", place->str);
    SAY(words, "--log-file=%s/" LOG_PREFIX "%%p", place->str);
    g_auto(GStrv) program = shell_words(command);
    for (char **word = program; *word; word++)
        SAY(words, "%s", *word);
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, false);
}

typedef struct {
    Profile *profile;
    GHashTable *by_name;       // FunctionMisses, which the profile owns
    double *sums[MOST_EVENTS]; // per column, the total that it adds to, or NULL
    char *object;
    FunctionMisses *function;
    bool in_call; // the next costs are those of the function called, and are counted there
    bool ended;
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
    reader->function = g_hash_table_lookup(reader->by_name, plain);
    if (reader->function)
        return;
    reader->function = g_new0(FunctionMisses, 1);
    reader->function->name = g_steal_pointer(&plain);
    g_ptr_array_add(reader->profile->functions, reader->function);
    g_hash_table_insert(reader->by_name, reader->function->name, reader->function);
}

// A line's number, and then its costs, less any zeros at the end.
static void take_costs(Reader *reader, const char *line) {
    double cost = 0;
    line = number_scan(line, &cost);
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
        g_free(reader->object);
        reader->object = g_strdup(line + strlen("ob="));
    } else if (g_str_has_prefix(line, "events:")) {
        take_events(reader, line + strlen("events:"));
    } else if (g_str_has_prefix(line, "totals:")) {
        reader->ended = true;
    }
}

static bool read_profile(const char *path, Profile *profile, GHashTable *by_name) {
    Reader reader = {.profile = profile, .by_name = by_name};
    g_autoptr(Lines) lines = lines_open(path, NULL, NULL);
    g_autoptr(GError) failure = NULL;
    for (Line line; lines && lines_next(lines, &line, &failure);)
        take_line(&reader, line.text);
    g_free(reader.object);
    return reader.ended;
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

bool callgrind_read(const char *folder, Profile *profile) {
    *profile = (Profile){.functions = g_ptr_array_new_with_free_func(function_free)};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    bool whole = true;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, PROFILE_PREFIX))
            whole &= read_profile(path, profile, by_name);
    }
    g_ptr_array_sort(profile->functions, compare_misses);
    return whole && profile->instructions > 0;
}

void profile_clear(Profile *profile) {
    g_clear_pointer(&profile->functions, g_ptr_array_unref);
}

bool callgrind_met_unknown_instruction(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autoptr(GPtrArray) lines =
            recorded_lines(folder, g_str_has_prefix(name, LOG_PREFIX) ? name : "", "");
        FOR_EACH (char, line, lines)
            if (strstr(line, "unhandled instruction") || strstr(line, "Unrecognised instruction"))
                return true;
    }
    return false;
}
