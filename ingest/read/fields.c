#include "ingest/read/fields.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

#include <csv.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#define BLOCK 32

void fields_init(Fields *cells, char separator) {
    *cells = (Fields){.separator = separator,
                      .decimal_mark = '.',
                      .picks = g_array_sized_new(false, false, sizeof(guint), 1),
                      .starts = g_ptr_array_new(),
                      .unquoted = g_string_new("")};
}

void fields_clear(Fields *cells) {
    if (!cells->picks)
        return;
    g_array_unref(cells->picks);
    g_ptr_array_unref(cells->starts);
    g_string_free(cells->unquoted, true);
    *cells = (Fields){0};
}

char fields_guess_separator(const char *heading) {
    size_t counts[256] = {0};
    bool quoted = false;
    for (; *heading; heading++) {
        quoted ^= *heading == '"';
        counts[(unsigned char)*heading] += !quoted;
    }
    // A comma loses a tie, since each cell may hold one as its decimal mark.
    counts[','] -= counts[','] > 0;
    char best = ',';
    for (const char *other = ";\t|"; *other; other++)
        if (counts[(unsigned char)*other] > counts[(unsigned char)best])
            best = *other;
    return best;
}

char fields_guess_mark(const char *rows, char separator) {
    if (separator == ',' && !strchr(rows, '"'))
        return '.';
    g_auto(GStrv) lines = g_strsplit_set(rows, "\r\n", -1);
    long commas_lead = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) row = fields_copy(*line, separator);
        for (char **cell = row; *cell; cell++) {
            if (!strpbrk(*cell, ".,"))
                continue;
            char mark = number_proven_mark(*cell);
            commas_lead += (mark == ',') - (mark == '.');
        }
    }
    if (commas_lead == 0)
        return 0;
    return commas_lead > 0 ? ',' : '.';
}

static void add_unquoted(void *text, size_t length, void *data) {
    Fields *cells = data;
    if (length)
        g_string_append_len(cells->unquoted, text, (gssize)strnlen(text, length));
    g_string_append_c(cells->unquoted, '\0');
    cells->width++;
}

static int is_space(unsigned char letter) {
    return letter == ' ';
}

static void split_quoted(Fields *cells, const char *line, size_t length) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)cells->separator);
    csv_set_space_func(&parser, is_space);
    g_string_truncate(cells->unquoted, 0);
    cells->width = 0;
    if (csv_parse(&parser, line, length, add_unquoted, NULL, cells) != length ||
        csv_fini(&parser, add_unquoted, NULL, cells) != 0)
        cells->width = 0;
    csv_free(&parser);
    g_ptr_array_set_size(cells->starts, 0);
    char *text = cells->unquoted->str;
    for (size_t i = 0; i < cells->width; i++, text += strlen(text) + 1)
        g_ptr_array_add(cells->starts, text);
}

static const char *skip_bytewise(const char *at, const char *end, char separator, size_t *left) {
    for (; *left && at < end && *at != '\n' && *at != '"'; at++)
        *left -= *at == separator;
    return at;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static uint32_t places_of(__m256i block, char letter) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block, _mm256_set1_epi8(letter)));
}

// The same, a block at a time: rows of a thousand cells are most of what a PCM log costs to read.
__attribute__((target("avx2,bmi2,popcnt"))) static const char *skip_avx2(const char *at, const char *end,
                                                                         char separator, size_t *left) {
    size_t wanted = *left;
    for (; end - at >= BLOCK; at += BLOCK) {
        __m256i block = _mm256_loadu_si256((const void *)at);
        uint32_t stops = places_of(block, '\n') | places_of(block, '"');
        uint32_t before_stop = (stops - 1) & ~stops;
        uint32_t found = places_of(block, separator) & before_stop;
        size_t count = (size_t)__builtin_popcount(found);
        if (count >= wanted) {
            *left = 0;
            // Depositing one bit in `found` singles out the last separator to pass.
            return at + __builtin_ctz(_pdep_u32(1U << (wanted - 1), found)) + 1;
        }
        wanted -= count;
        if (stops) {
            *left = wanted;
            return at + __builtin_ctz(stops);
        }
    }
    *left = wanted;
    return skip_bytewise(at, end, separator, left);
}
#endif

const char *fields_skip(const char *at, const char *end, char separator, size_t *left) {
#ifdef __x86_64__
    if (*left && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return skip_avx2(at, end, separator, left);
#endif
    return skip_bytewise(at, end, separator, left);
}

void fields_expect_picks(Fields *cells) {
    guint highest = g_array_index(cells->picks, guint, cells->picks->len - 1);
    if (cells->starts->len <= highest)
        g_ptr_array_set_size(cells->starts, (int)highest + 1);
}

// Returns the number of cells.
static size_t split_wide(Fields *cells, char *line, size_t length) {
    const char *at = line, *end = line + length;
    size_t index = 0;
    fields_expect_picks(cells);
    for (size_t i = 0; i < cells->picks->len; i++) {
        size_t pick = g_array_index(cells->picks, guint, i), left = pick - index;
        at = fields_skip(at, end, cells->separator, &left);
        if (left)
            return pick - left + 1;
        cells->starts->pdata[pick] = (char *)at;
        index = pick;
    }
    size_t left = SIZE_MAX;
    fields_skip(at, end, cells->separator, &left);
    return index + (SIZE_MAX - left) + 1;
}

void fields_split(Fields *cells, char *line, size_t length) {
    cells->numbers = NULL;
    cells->terminated = memchr(line, '"', length) != NULL;
    if (cells->terminated) {
        split_quoted(cells, line, length);
    } else if (cells->picks->len) {
        cells->width = split_wide(cells, line, length);
    } else {
        const char *end = line + length;
        g_ptr_array_set_size(cells->starts, 0);
        for (char *cell = line; cell; cell = cell ? cell + 1 : NULL) {
            g_ptr_array_add(cells->starts, cell);
            cell = memchr(cell, cells->separator, (size_t)(end - cell));
        }
        cells->width = cells->starts->len;
    }
}

char *fields_text(Fields *cells, size_t index) {
    static char nothing[1];
    if (index >= cells->width)
        return nothing;
    char *text = cells->starts->pdata[index];
    if (!cells->terminated)
        *strchrnul(text, cells->separator) = '\0';
    while (g_ascii_isspace(*text))
        text++;
    return g_strchomp(text);
}

bool fields_number(Fields *cells, size_t index, double *value) {
    if (index >= cells->width)
        return false;
    while (*(char *)cells->starts->pdata[index] == ' ')
        cells->starts->pdata[index] = (char *)cells->starts->pdata[index] + 1;
    if (fields_plain_number(cells, index, value))
        return true;
    char *whole = fields_text(cells, index);
    size_t length = strlen(whole);
    if (length && whole[length - 1] == '%')
        whole[length - 1] = '\0';
    return cells->decimal_mark ? number_parse(whole, cells->decimal_mark, value)
                               : number_parse_unmarked(whole, value);
}

bool fields_all_empty(Fields *cells) {
    size_t count = cells->picks->len ? cells->picks->len : cells->width;
    for (size_t i = 0; i < count; i++)
        if (*fields_text(cells, cells->picks->len ? g_array_index(cells->picks, guint, i) : i))
            return false;
    return true;
}

char **fields_copy(const char *line, char separator) {
    g_autofree char *scratch = g_strdup(line);
    g_auto(Fields) cells;
    fields_init(&cells, separator);
    fields_split(&cells, scratch, strlen(scratch));
    // A little past the limit on series is enough for the importer to refuse the line.
    size_t count = MIN(cells.width, (size_t)2 * MAX_SERIES);
    char **copy = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        copy[i] = g_strdup(fields_text(&cells, i));
    return copy;
}

void fields_write(FILE *out, const char *text) {
    if (strpbrk(text, ",;\"\t\r\n"))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
}
