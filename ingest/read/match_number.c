#include "ingest/read/match_number.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"

// Whether a number in `own` can be stated in `stated`. A load generator heads "51MB" with "Transfer/sec".
static bool converts(Unit own, Unit stated) {
    return own.known && stated.known && dimension_equal(own.dimension, stated.dimension) &&
           (own.kind == stated.kind || (own.dimension.bytes && stated.kind == KIND_RATE));
}

// What the group leaves of its number, as ([\d.]+) does of "1.5e-03" or "1.2GB"; or NULL.
static const char *part_left_out(const Match *match, double number) {
    const char *rest = match->rest, *word = rest + (*rest == ' ');
    if (!g_ascii_isdigit(match->text[strlen(match->text) - 1]))
        return NULL;
    if (g_ascii_tolower(*rest) == 'e' && g_ascii_isdigit(rest[1 + (rest[1] == '-' || rest[1] == '+')]))
        return "exponent";
    if ((*rest == ',' && strspn(rest + 1, "0123456789") == 3) ||
        (*rest == '.' && g_ascii_isdigit(rest[1]) && rest[1] != '0' && fabs(number) < 100))
        return "further digits";
    g_autofree char *suffix = g_strndup(word, strcspn(word, " \t,;)"));
    Unit own = unit_parse_as_printed(suffix), stated = unit_parse_as_printed(match->extractor->unit);
    if (converts(own, stated) && *match->extractor->unit)
        return own.scale != stated.scale && *suffix ? "unit" : NULL;
    return word == rest && own.known && own.scale != 1 && !g_str_equal(suffix, "%") &&
                   !g_str_has_prefix(match->extractor->unit, suffix)
               ? "unit"
               : NULL;
}

// "1:23.45" and "1:02:03", as time(1) prints them. NAN for other text.
static double clock_seconds(const char *text) {
    if (!g_regex_match_simple("^\\d{1,6}(:[0-5]\\d){1,2}(\\.\\d+)?$", text, G_REGEX_RAW, 0))
        return NAN;
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    double seconds = 0;
    for (char **part = parts; *part; part++)
        seconds = 60 * seconds + g_ascii_strtod(*part, NULL);
    return seconds;
}

// NAN if they are none.
static double read_digits(const char *digits, const char *name, Warnings *warnings) {
    double number = NAN;
    if (number_parse_unmarked(digits, &number))
        return number;
    if (!number_parse_grouped(digits, &number))
        return NAN;
    warnings_add(warnings, WARN_ASSUMED_UNIT,
                 "in %s, a comma before three digits is taken to group thousands, not as a decimal mark",
                 name);
    return number;
}

double match_number(const Match *match, const char *path, Warnings *warnings, const char **unit) {
    size_t length = strlen(match->text);
    while (length > 0 && !g_ascii_isdigit(match->text[length - 1]))
        length--;
    g_autofree char *digits = g_strndup(match->text, length);
    // A group such as ([\d.]+) also takes the full stop of a sentence.
    const char *suffix = text_skip_blanks(match->text + length + strspn(match->text + length, ".,"));
    Unit stated = unit_parse_as_printed(match->extractor->unit);
    double number = clock_seconds(digits);
    if (isnan(number))
        number = read_digits(digits, match->extractor->name, warnings);
    else if (!*suffix)
        suffix = "s";
    // After a time it is minutes, as wrk has it; elsewhere it could be milli or mega.
    if (g_str_equal(suffix, "m") && !g_str_equal(match->extractor->unit, "m")) {
        number = stated.dimension.seconds == 1 ? number : NAN;
        suffix = "min";
    }
    Unit own = unit_parse_as_printed(suffix);
    bool prefix = own.known && own.kind == KIND_AMOUNT && dimension_equal(own.dimension, (Dimension){0});
    *unit = match->extractor->unit;
    const char *part = part_left_out(match, number);
    g_autofree char *doubt = part
                                 ? g_strdup_printf("the expression of %s leaves out a number's %s, so it may "
                                                   "be far off; take that into the group, as (\\S+) does",
                                                   match->extractor->name, part)
                                 : NULL;
    if (doubt)
        warnings_add_at(warnings, WARN_AMBIGUOUS_MATCH, path, match->line, doubt);
    if (!isnan(number) && (prefix || g_str_equal(suffix, *unit)))
        return g_str_equal(suffix, *unit) ? number : number * own.scale;
    if (!isnan(number) && own.known && !**unit) {
        *unit = suffix;
        return number;
    }
    if (!isnan(number) && converts(own, stated))
        return number * own.scale / stated.scale;
    g_autofree char *text =
        g_strdup_printf("'%.40s' is no number%s%s, so %s is left out; narrow the expression's group",
                        match->text, **unit ? " in " : "", *unit, match->extractor->name);
    warnings_add_at(warnings, WARN_AMBIGUOUS_MATCH, path, match->line, text);
    return NAN;
}
