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
    Unit own = unit_parse(suffix), stated = unit_parse(match->extractor->unit);
    if (converts(own, stated) && *match->extractor->unit)
        return own.scale != stated.scale && *suffix ? "unit" : NULL;
    return word == rest && own.known && own.scale != 1 && !g_str_equal(suffix, "%") &&
                   !g_str_has_prefix(match->extractor->unit, suffix)
               ? "unit"
               : NULL;
}

double match_number(const Match *match, const char *path, Warnings *warnings, const char **unit) {
    size_t length = strlen(match->text);
    while (length > 0 && !g_ascii_isdigit(match->text[length - 1]))
        length--;
    g_autofree char *digits = g_strndup(match->text, length);
    // A group such as ([\d.]+) also takes the full stop of a sentence.
    const char *suffix = text_skip_blanks(match->text + length + strspn(match->text + length, ".,"));
    Unit own = unit_parse(suffix), stated = unit_parse(match->extractor->unit);
    bool prefix = own.known && own.kind == KIND_AMOUNT && dimension_equal(own.dimension, (Dimension){0});
    double number = NAN;
    *unit = match->extractor->unit;
    if (!number_parse_unmarked(digits, &number) && number_parse_grouped(digits, &number))
        warnings_add(warnings, WARN_ASSUMED_UNIT,
                     "in %s, a comma before three digits is taken to group thousands, not as a decimal mark",
                     match->extractor->name);
    const char *part = part_left_out(match, number);
    g_autofree char *doubt = part
                                 ? g_strdup_printf("the expression of %s leaves out a number's %s, so it may "
                                                   "be far off; take that into the group, as (\\S+) does",
                                                   match->extractor->name, part)
                                 : NULL;
    if (doubt)
        warnings_add_at(warnings, WARN_AMBIGUOUS_MATCH, path, match->line, doubt);
    if (!isnan(number) && (prefix || g_str_equal(suffix, *unit)))
        return number * (prefix ? own.scale : 1);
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
