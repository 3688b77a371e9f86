#include "ingest/metrics/counters.h"

#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"

#include <stdlib.h>

#define MOST_REMEMBERED 4096
// All rows form one expression, whose size PCRE limits.
#define MOST_USER_BYTES 8192
// An event and its umask. On AMD they go on from bits 32 and 24.
#define CONFIG_BITS ((guint64)0x3f0f00ffff)
// The bit that turns a counter on, which people copy from its register.
#define ENABLE_BIT ((guint64)1 << 22)

enum { ROLE, SIZE, VENDOR, PMU, EVENTS, CAVEAT, COLUMNS };

// What a capture group of the combined expression stands for.
typedef struct {
    const Rule *rule;
    char number; // '#' for a channel, '%' for a socket, 0 for the whole family
} Capture;

// All families form one expression, so that a name costs one match however long the table grows.
typedef struct {
    GPtrArray *rows;
    GRegex *expression;
    GRegex *sieve; // the same without captures, which refuses a name twenty times faster
    GArray *captures;
    GHashTable *roles; // role -> the Rule of an event that is named like it
} Table;

// They go before the built-in rows.
static GPtrArray *user_rows;

static void add_family(Table *table, GString *expression, const Rule *model, const char *pattern) {
    Rule *rule = g_memdup2(model, sizeof *model);
    // A negative size is taken off the family before it, so the two are chosen together.
    const Rule *before = g_array_index(table->captures, Capture, table->captures->len - 1).rule;
    rule->rank = rule->size < 0 && before ? before->rank : (int)table->captures->len;
    g_array_append_val(table->captures, ((Capture){rule, 0}));
    text_list_add(expression, "|", "(");
    for (const char *at = pattern; *at; at++) {
        if (*at == '#' || *at == '%') {
            g_string_append(expression, "(\\d{1,6})");
            g_array_append_val(table->captures, ((Capture){rule, *at}));
        } else if (*at == '\\') {
            g_string_append_len(expression, at++, 2);
        } else {
            g_string_append_len(expression, *at == '(' ? "(?:" : at, *at == '(' ? 3 : 1);
        }
    }
    g_string_append(expression, ")$");
}

static Vendor vendor_named(const char *name) {
    if (g_str_equal(name, "intel"))
        return VENDOR_INTEL;
    if (g_str_equal(name, "amd"))
        return VENDOR_AMD;
    if (g_str_equal(name, "ibm"))
        return VENDOR_IBM;
    return g_str_equal(name, "arm") ? VENDOR_ARM : VENDOR_ANY;
}

static void *load_table(G_GNUC_UNUSED void *unused) {
    Table *table = g_new(Table, 1);
    *table = (Table){.rows = user_rows ? user_rows : g_ptr_array_new(),
                     .captures = g_array_new(false, true, sizeof(Capture)),
                     .roles = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_extend_and_steal(table->rows, builtin_table("counters.tsv", COLUMNS));
    g_array_set_size(table->captures, 1); // group 0 is the whole match
    g_autoptr(GString) expression = g_string_new("");
    FOR_EACH (char *, row, table->rows) {
        bool guessed = row[CAVEAT][0] == '?', gross = row[CAVEAT][0] == '!';
        Rule model = {row[ROLE],
                      0,
                      g_ascii_strtod(row[SIZE], NULL),
                      vendor_named(row[VENDOR]),
                      g_str_equal(row[VENDOR], "if-intel"),
                      row[CAVEAT] + (guessed || gross),
                      guessed,
                      gross};
        g_auto(GStrv) families = g_strsplit(row[EVENTS], " ", -1);
        for (char **family = families; *family; family++) {
            g_autofree char *pattern = g_strdup_printf("(%s)/(%s)", *row[PMU] ? row[PMU] : "[^/]*", *family);
            add_family(table, expression, &model, pattern);
        }
        if (!g_hash_table_contains(table->roles, model.role) && !text_is_one_of(model.role, "none|other")) {
            bool plain = dimension_equal(role_dimension(model.role), (Dimension){0});
            Rule named = {.role = model.role,
                          .size = 1,
                          .size_guessed = !plain,
                          .caveat = plain ? ""
                                          : "has no unit and is taken in bytes, joules or seconds; give one "
                                            "in its heading, as in memory.read [MB]"};
            g_hash_table_insert(table->roles, row[ROLE], g_memdup2(&named, sizeof named));
        }
    }
    table->expression = g_regex_new(expression->str, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    table->sieve =
        g_regex_new(expression->str, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_NO_AUTO_CAPTURE, 0, NULL);
    g_assert(table->expression);
    return table;
}

static const Table *counter_table(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_table, NULL);
}

static const char *fault_of_row(char **row, const GPtrArray *builtin) {
    double size = 0;
    bool known = false;
    FOR_EACH (char *, other, builtin)
        known |= g_str_equal(other[ROLE], row[ROLE]);
    if (!known)
        return "its first cell is no role, such as memory.read; separate the cells with tabs";
    if (!number_parse(row[SIZE], '.', &size))
        return "its size is no number; give the bytes per count, such as 64";
    if (!text_is_one_of(row[VENDOR], "|intel|amd|arm|ibm|if-intel"))
        return "its vendor is unknown; write intel, amd, arm, ibm or -";
    g_autofree char *patterns = g_strdup_printf("%s %s", row[PMU], row[EVENTS]);
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++) {
        g_autoptr(GRegex) regex = g_regex_new(*pattern, G_REGEX_RAW, 0, NULL);
        if (!regex || g_regex_get_max_backref(regex) || strstr(*pattern, "(?") || strstr(*pattern, "(*") ||
            strlen(*pattern) > 256)
            return "its PMU or events are no plain regular expressions; see the built-in rows";
        for (const char *at = *pattern; *at; at++)
            if (g_ascii_isupper(*at) && (at == *pattern || at[-1] != '\\'))
                return "names are matched in lower case; write them so";
    }
    return *row[EVENTS] ? NULL : "it names no events; give role, size, vendor, PMU and events";
}

bool counters_add_rows(const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure))
        return failure->code == G_FILE_ERROR_NOENT || failure->code == G_FILE_ERROR_NOTDIR ||
               failure->code == G_FILE_ERROR_ACCES || FAIL(error, "%s; mend or remove it", failure->message);
    g_autoptr(GPtrArray) builtin = builtin_table("counters.tsv", COLUMNS);
    g_autoptr(GPtrArray) rows = table_parse(text, COLUMNS);
    if (rows->len && text_equal(((char **)rows->pdata[0])[ROLE], "role"))
        g_ptr_array_remove_index(rows, 0);
    if (strlen(text) > MOST_USER_BYTES)
        return FAIL(error, "%s is larger than the limit of 8 KiB; keep only the rows that you add", path);
    FOR_EACH (char *, row, rows)
        if (fault_of_row(row, builtin))
            return FAIL(error, "%s: in the row '%.60s %.60s', %s", path, row[ROLE], row[EVENTS],
                        fault_of_row(row, builtin));
    user_rows = g_steal_pointer(&rows);
    return true;
}

// Cuts modifiers such as "ukD" off the name at `mark`, if that is all that follows it.
static void take_modifiers(char *mark, Meaning *meaning) {
    if (!mark || mark[1 + strspn(mark + 1, "ukhIGHpPSDWebR")] != '\0')
        return;
    unsigned privilege =
        (strchr(mark, 'u') ? PRIVILEGE_USER : 0U) | (strchr(mark, 'k') ? PRIVILEGE_KERNEL : 0U);
    if (privilege)
        meaning->privilege = privilege;
    *mark = '\0';
}

static int compare_terms(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// "umask=0x03,event=4,name=x" becomes "event=0x4,umask=0x3".
static char *normalise_terms(const char *terms) {
    g_auto(GStrv) parts = g_strsplit(terms, ",", -1);
    qsort(parts, g_strv_length(parts), sizeof *parts, compare_terms);
    GString *normal = g_string_new("");
    for (char **part = parts; *part; part++) {
        char *value = strchr(*part, '='), *end = NULL;
        if (value)
            *value++ = '\0';
        guint64 number = value ? g_ascii_strtoull(value, &end, g_str_has_prefix(value, "0x") ? 16 : 10) : 0;
        bool numeric = value && end != value && *end == '\0';
        if (text_is_one_of(*part, "name|period|freq|metric-id") || (numeric && number == 0))
            continue;
        if (numeric && g_str_equal(*part, "config") && !(number & ~(CONFIG_BITS | ENABLE_BIT))) {
            text_list_add(normal, ",", "");
            unsigned umask = (number >> 8 & 0xff) | (number >> 16 & 0xf00);
            g_string_append_printf(normal, umask ? "event=0x%x,umask=0x%x" : "event=0x%x",
                                   (unsigned)((number & 0xff) | number >> 32 << 8), umask);
            continue;
        }
        text_list_add(normal, ",", *part);
        if (numeric)
            g_string_append_printf(normal, "=0x%" G_GINT64_MODIFIER "x", number);
        else if (value)
            g_string_append_printf(normal, "=%s", value);
    }
    return g_string_free(normal, false);
}

// libpfm, and so PAPI, writes "skx_unc_imc0::UNC_M_CAS_COUNT:RD" for "uncore_imc_0/unc_m_cas_count.rd/".
static char *from_libpfm(const char *name) {
    const char *unit = strstr(name, "_unc_imc"), *event = unit ? strstr(unit, "::") : NULL;
    int channel = 0;
    if (!event || text_index(unit, "_unc_imc", &channel) != event)
        return g_strdup(name);
    return g_strdelimit(g_strdup_printf("uncore_imc_%d/%s/", channel, event + 2), ":", '.');
}

// perf writes "event:mods", "pmu/event/mods", "pmu/event:mods/" and "event [pmu]".
static void split_name(const char *event_name, Meaning *meaning) {
    g_autofree char *name = from_libpfm(event_name);
    // PCM and uProf put a unit or a remark in parentheses after the name.
    if (g_str_has_suffix(name, ")") && strchr(name, '('))
        *strrchr(name, '(') = '\0';
    char *base = g_strchomp(name), *bracket = strstr(name, " [");
    const char *pmu = "";
    if (bracket && g_str_has_suffix(bracket, "]")) {
        *strrchr(bracket, ']') = '\0';
        *bracket = '\0';
        pmu = bracket + 2;
    }
    take_modifiers(strrchr(name, ':'), meaning);
    char *open = strchr(name, '/'), *close = strrchr(name, '/');
    if (open != close) {
        take_modifiers(close, meaning);
        *open = *close = '\0';
        pmu = name;
        base = open + 1;
        take_modifiers(strrchr(base, ':'), meaning);
    }
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(base, -1), " ", '_');
    meaning->pmu = g_ascii_strdown(pmu, -1);
    meaning->base = strchr(lower, '=') ? normalise_terms(lower) : g_steal_pointer(&lower);
}

// People name a raw event after the real one, with "_" for its ".". Puts that back, if it makes a known name.
static bool find_spelling(const Table *table, char *key) {
    if (strlen(key) > 256)
        return false;
    if (g_regex_match(table->sieve, key, 0, NULL))
        return true;
    for (char *at = strchr(key, '.') ? NULL : strchr(strchr(key, '/'), '_'); at; at = strchr(at + 1, '_')) {
        *at = '.';
        if (g_regex_match(table->sieve, key, 0, NULL))
            return true;
        *at = '_';
    }
    return false;
}

// Fills in the rule, and the channel or socket.
static void match_key(const char *printed, Meaning *meaning) {
    g_autofree char *key = g_strdup(printed);
    const Table *table = counter_table();
    g_autoptr(GMatchInfo) match = NULL;
    if (!find_spelling(table, key) || !g_regex_match(table->expression, key, 0, &match)) {
        meaning->rule = *meaning->pmu ? NULL : g_hash_table_lookup(table->roles, meaning->base);
        return;
    }
    int last = g_match_info_get_match_count(match) - 1, start = 0;
    Capture capture = g_array_index(table->captures, Capture, last);
    meaning->rule = capture.rule;
    if (capture.number && g_match_info_fetch_pos(match, last, &start, NULL))
        text_index(key + start, "", capture.number == '#' ? &meaning->channel : &meaning->socket);
}

Meaning meaning_of(const char *event_name) {
    // Every run of a set names the same events.
    static GHashTable *matched;
    G_LOCK_DEFINE_STATIC(matched);
    Meaning meaning = {.privilege = PRIVILEGE_ALL, .channel = -1, .socket = -1};
    // An event's count in a further group, such as "cycles #2", means the same; see groups.h.
    const char *number = strstr(event_name, " #");
    bool is_repeat = number && g_ascii_isdigit(number[2]);
    g_autofree char *plain = is_repeat ? g_strndup(event_name, (size_t)(number - event_name)) : NULL;
    split_name(plain ? plain : event_name, &meaning);
    g_autofree char *key = g_strconcat(meaning.pmu, "/", meaning.base, NULL);
    G_LOCK(matched);
    if (!matched)
        matched = g_hash_table_new(g_str_hash, g_str_equal);
    const Meaning *known = g_hash_table_lookup(matched, key);
    if (known)
        meaning = (Meaning){known->rule,       meaning.pmu,    meaning.base,
                            meaning.privilege, known->channel, known->socket};
    else
        match_key(key, &meaning);
    if (!known && g_hash_table_size(matched) < MOST_REMEMBERED)
        g_hash_table_insert(
            matched, g_steal_pointer(&key),
            g_memdup2(&(Meaning){.rule = meaning.rule, .channel = meaning.channel, .socket = meaning.socket},
                      sizeof meaning));
    G_UNLOCK(matched);
    // A clock runs in the kernel too, whatever its modifiers say.
    if (meaning_has_role(&meaning, "time.cpu"))
        meaning.privilege = PRIVILEGE_ALL;
    return meaning;
}

bool counter_is_known(const char *event_name) {
    Meaning meaning = meaning_of(event_name);
    // A family that needs a printed unit has plain words for names, such as "read".
    bool known = *meaning.pmu || (meaning.rule && (meaning.rule->size > 0 || strchr(meaning.base, '-')) &&
                                  !role_is_ratio(meaning.rule->role));
    meaning_clear(&meaning);
    return known;
}

bool role_exists(const char *name) {
    return g_hash_table_contains(counter_table()->roles, name);
}

Event *counter_event(Track *track, const char *name, const char *unit) {
    Event *event = g_hash_table_lookup(track->events_by_name, name);
    if (event)
        return event;
    if (track->holds < HOLDS_COLUMNS)
        return track_add_event(track, name, unit, meaning_of(name));
    return track_add_event(track, name, unit,
                           (Meaning){NULL, g_strdup(""), g_strdup(""), PRIVILEGE_ALL, -1, -1});
}
