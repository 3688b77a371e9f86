// Numbers, stamps and cells, against libc and GLib.
#include "ingest/base/stamp.h"
#include "ingest/base/units.h"
#include "ingest/read/fields.h"

#include "ingest/read/lines.h"
#include "ingest/read/literal.h"
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static void test_numbers_equal_strtod(void) {
    static const char letters[] = "0123456789012345678901234567890123456789...e-+,";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 500000; trial++) {
        char text[64] = "", *expected_end = NULL;
        for (int i = 0, length = g_rand_int_range(random, 1, 24); i < length; i++)
            text[i] = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
        double value = NAN, expected = strtod(text, &expected_end);
        const char *end = number_scan(text, &value);
        double quick = NAN;
        g_assert_true(number_scan_within(text, text + sizeof text, &quick) == end);
        if (expected_end == text || !isfinite(expected)) {
            g_assert_null(end);
            continue;
        }
        g_assert_true(end == expected_end);
        g_assert_cmpfloat(value, ==, expected);
        g_assert_cmpfloat(quick, ==, expected);
        g_assert_cmpfloat(strtod(number_exact(value).text, NULL), ==, expected);
    }
}

static void test_locales(void) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"125,234,356", 125234356}, {"11,20,68,476", 112068476},
                 {"104.215.514", 104215514}, {"40.817", 40817},
                 {"1.101,01", 1101.01},      {"2\u202f356\u202f324", 2356324},
                 {"1\u2019234.50", 1234.5},  {"0,463", 0.463},
                 {"12.345678", 12.345678}};
    double value = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(number_parse_grouped(cases[i].text, &value));
        g_assert_cmpfloat(value, ==, cases[i].value);
    }
    g_assert_cmpint(number_proven_mark("1,234"), ==, 0);
    g_assert_false(number_parse_grouped("1,2,3", &value));
    g_assert_false(number_parse("0x10", '.', &value));
    g_assert_false(number_parse("inf", '.', &value));
}

static void test_stamps(void) {
    static const char *const spellings[] = {"2026-03-25T09:00:07.250",  "2026-3-25 9:0:7.25",
                                            "25.03.2026 09:00:07,250",  "25/03/2026 09:00:07.250",
                                            "3/25/2026 9:00:07.250 AM", "25 Mar 2026 09:00:07.250",
                                            "2026/03/25 09:00:07:250",  "2026-03-25T10:00:07.250+01:00"};
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) expected = g_date_time_new_utc(2026, 3, 25, 9, 0, 7);
    Stamp stamp;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_assert_true(stamp_parse(spellings[i], DATE_ORDER_UNKNOWN, &stamp));
        g_assert_cmpint(stamp_to_utc(stamp, utc, NULL), ==,
                        g_date_time_to_unix(expected) * SECOND + SECOND / 4);
    }
    g_assert_false(stamp_parse("02/03/2026 09:00:00", DATE_ORDER_UNKNOWN, &stamp));
    g_assert_false(stamp_parse("2026-02-30 09:00:00", DATE_ORDER_UNKNOWN, &stamp));
}

static void test_units(void) {
    g_assert_cmpfloat(unit_parse("MiB").scale, ==, 1048576);
    g_assert_cmpfloat(unit_parse("MBytes/s").scale, ==, 1e6);
    g_assert_cmpfloat(unit_parse("ms").scale, ==, 1e-3);
    g_assert_cmpint(unit_parse("gb/s").kind, ==, KIND_RATE);
    g_assert_false(unit_parse("Gb/s").known);
    g_assert_cmpstr(quantity(999.7e6, "B/s").text, ==, "1.00 GB/s");
    g_assert_cmpstr(quantity(0.0125, "s").text, ==, "12.5 ms");
    g_assert_cmpstr(quantity_range(17.928e9, 17.988e9, "B/s").text, ==, "17.93 to 17.99 GB/s");
}

// Short lines take the plain path, and long ones the vectorised.
static void test_picked_cells_equal_a_plain_split(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 5000; trial++) {
        char line[400] = "";
        int length = g_rand_int_range(random, 1, sizeof line);
        for (int i = 0; i < length; i++)
            line[i] = ";;1234.x"[g_rand_int_range(random, 0, 8)];
        g_auto(GStrv) expected = g_strsplit(line, ";", -1);
        g_auto(Fields) cells;
        fields_init(&cells, ';');
        for (guint pick = (guint)g_rand_int_range(random, 0, 3); pick < 150;
             pick += (guint)g_rand_int_range(random, 1, 20))
            g_array_append_val(cells.picks, pick);
        fields_split(&cells, line, (size_t)length);
        g_assert_cmpuint(cells.width, ==, g_strv_length(expected));
        for (size_t i = 0; i < cells.picks->len; i++) {
            guint pick = g_array_index(cells.picks, guint, i);
            g_assert_cmpstr(fields_text(&cells, pick), ==, pick < cells.width ? expected[pick] : "");
        }
    }
}

static char *random_text(GRand *random, const char *const *pieces, int count, int most) {
    GString *text = g_string_new("");
    for (int left = g_rand_int_range(random, 1, most); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, false);
}

static void test_every_match_holds_the_required_literal(void) {
    static const char *const items[] = {"a",    "b",     "ab",   "1", " ",   "\\.",  "\\d", "\\x61",
                                        ".",    "|",     "(",    ")", "(?:", "(?i)", "?",   "*",
                                        "+",    "{0,1}", "{2}",  "{", "}",   "[ab]", "[",   "]",
                                        "[^a]", "\\(",   "[(|]", "^", "$",   "é"};
    static const char *const letters[] = {"a", "b", "A", "1", " ", ".", "(", "]", "{", "é"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int matched = 0;
    for (int trial = 0; trial < 30000; trial++) {
        g_autofree char *pattern = random_text(random, items, G_N_ELEMENTS(items), 7);
        g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
        g_autofree char *literal = required_literal(pattern);
        PairSet needed = pairs_of(literal);
        for (int i = 0; regex && *literal && i < 20; i++) {
            g_autofree char *line = random_text(random, letters, G_N_ELEMENTS(letters), 10);
            if (!g_regex_match(regex, line, 0, NULL))
                continue;
            PairSet present = pairs_of(line);
            g_assert_nonnull(strstr(line, literal));
            g_assert_true(pairs_include(&present, &needed));
            matched++;
        }
    }
    g_assert_cmpint(matched, >, 1000);
    g_autofree char *usual = required_literal("rate: (\\d+) ops/s");
    g_assert_cmpstr(usual, ==, "rate: ");
}

static void test_a_file_that_shrinks_is_an_error(void) {
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_autoptr(GString) text = g_string_new("");
    while (text->len < 8 << 20)
        g_string_append(text, "a line of a log\n");
    g_assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(Lines) lines = lines_open(path, NULL, NULL);
    g_assert_cmpint(truncate(path, 6 << 20), ==, 0);
    for (Line line = {0}; lines_next(lines, &line, &error);)
        continue;
    g_unlink(path);
    g_assert_nonnull(error);
    g_assert_nonnull(strstr(error->message, "shrank"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/equal-strtod", test_numbers_equal_strtod);
    g_test_add_func("/numbers/locales", test_locales);
    g_test_add_func("/stamps/spellings", test_stamps);
    g_test_add_func("/units/scales", test_units);
    g_test_add_func("/cells/picked", test_picked_cells_equal_a_plain_split);
    g_test_add_func("/expressions/literal", test_every_match_holds_the_required_literal);
    g_test_add_func("/lines/shrinking", test_a_file_that_shrinks_is_an_error);
    return g_test_run();
}
