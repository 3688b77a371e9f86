#include "ingest/read/match_number.h"

#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"

// Whether a number in `own` can be stated in `stated`. A load generator heads "51MB" with "Transfer/sec".
static bool converts(Unit own, Unit stated) {
    return own.known && stated.known && dimension_equal(own.dimension, stated.dimension) &&
           (own.kind == stated.kind || (own.dimension.bytes && stated.kind == KIND_RATE));
}

static bool ends_in_digit(const Match *match) {
    return g_ascii_isdigit(match->text[strlen(match->text) - 1]);
}

// The length of an exponent that the group leaves out, as ([\d.]+) does of "1.5e-03"; or 0.
static size_t exponent_left_out(const Match *match) {
    const char *rest = match->rest;
    if (!ends_in_digit(match) || g_ascii_tolower(*rest) != 'e')
        return 0;
    size_t signs = rest[1] == '-' || rest[1] == '+', digits = strspn(rest + 1 + signs, G_CSET_DIGITS);
    return digits ? 1 + signs + digits : 0;
}

// They may also be the next cell of a table, so they are not taken.
static bool leaves_out_digits(const Match *match, double number) {
    const char *rest = match->rest;
    if (!ends_in_digit(match))
        return false;
    return (*rest == ',' && strspn(rest + 1, G_CSET_DIGITS) == 3) ||
           (*rest == '.' && g_ascii_isdigit(rest[1]) && rest[1] != '0' && fabs(number) < 100);
}

// "1m12.1s" and "1h2m3s", as Go and bash print them, whether or not the group takes it all. Else NAN.
static double compound_seconds(const Match *match) {
    g_autofree char *whole = g_strconcat(match->text, match->rest, NULL);
    int hours = 0, minutes = 0;
    double seconds = NAN;
    const char *rest = text_index(whole, "", &minutes);
    if (rest && *rest == 'h') {
        hours = minutes;
        rest = text_index(rest + 1, "", &minutes);
    }
    if (!rest || *rest != 'm' || !g_ascii_isdigit(rest[1]) || !(rest = number_scan(rest + 1, &seconds)) ||
        *rest != 's')
        return NAN;
    return 3600.0 * hours + 60.0 * minutes + seconds;
}

// Empty unless the group ends with the number. Of "ns/op" it is "ns".
static char *word_after(const Match *match) {
    if (!ends_in_digit(match))
        return g_strdup("");
    if (!isnan(compound_seconds(match)))
        return g_strdup("s");
    const char *start = text_skip_blanks(match->rest + exponent_left_out(match));
    start += *start == '(' || *start == '[';
    char *word = g_strndup(start, strcspn(start, " \t,;.)]"));
    g_autofree char *numerator = g_strndup(word, strcspn(word, "/"));
    if (!unit_parse(word).known && unit_parse(numerator).dimension.seconds == 1)
        word[strlen(numerator)] = '\0';
    return word;
}

// Of a known unit, or of the prefix of a program's own, as in "kops/s"; else 1.
static double scale_of(const char *word) {
    Unit unit = unit_parse_as_printed(word);
    if (unit.known)
        return unit.kind == KIND_RATIO ? 1 : unit.scale;
    bool prefixed =
        g_regex_match_simple("^[kKMG](?i:ops|req|iops|flop|msg|pps|tps|qps|bit|bps)", word, G_REGEX_RAW, 0);
    return prefixed ? unit_parse(phrase("%c", *word == 'K' ? 'k' : *word).text).scale : 1;
}

// The k of "4.47k" does, and so does a unit that the value's own can be converted from.
static bool belongs_to_number(const Match *match, const char *word) {
    const char *stated = match->extractor->unit;
    if (!*word || g_str_has_prefix(stated, word))
        return false;
    if (text_is_one_of(word, "k|M|G|T") && !g_str_equal(word, "m"))
        return *match->rest != ' ' && unit_parse(word).known;
    return *stated && converts(unit_parse_as_printed(word), unit_parse_as_printed(stated));
}

char *match_unit_left_out(const Match *match) {
    g_autofree char *word = word_after(match);
    if (!*word || belongs_to_number(match, word))
        return NULL;
    bool known = unit_parse_as_printed(word).known;
    bool usable = known ? !*match->extractor->unit : scale_of(word) != 1;
    return usable ? g_steal_pointer(&word) : NULL;
}

static const char *unit_after(const Facts *facts, const char *value) {
    size_t length = strlen(value);
    FOR_EACH (Fact, fact, facts)
        if (g_str_equal(fact->key, FACT_UNIT_AFTER) && g_str_has_prefix(fact->value, value) &&
            fact->value[length] == '=')
            return fact->value + length + 1;
    return NULL;
}

double scale_left_out(const Facts *facts, const char *value) {
    const char *unit = unit_after(facts, value);
    return unit ? scale_of(unit) : 1;
}

void values_take_units(Run *run) {
    FOR_EACH (Value, value, run->values) {
        const char *word = unit_after(run->facts, value->name);
        if (!word)
            continue;
        if (unit_parse_as_printed(word).known && !*value->unit) {
            g_free(value->unit);
            value->unit = g_strdup(word);
        } else {
            value->number *= scale_of(word) / scale_of(value->unit);
        }
        warnings_add(
            run->warnings, WARN_AMBIGUOUS_MATCH,
            "the expression of %s leaves out the unit that follows its number. Since the runs print "
            "different units, each is converted; take the unit into the group, as ([\\d.]+ *\\S+) does",
            value->name);
    }
    facts_remove(run->facts, FACT_UNIT_AFTER);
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
    g_autofree char *digits =
        g_strdup_printf("%.*s%.*s", (int)length, match->text, (int)exponent_left_out(match), match->rest);
    // A group such as ([\d.]+) also takes the full stop of a sentence.
    const char *suffix = text_skip_blanks(match->text + length + strspn(match->text + length, ".,"));
    Unit stated = unit_parse_as_printed(match->extractor->unit);
    g_autofree char *next_word = word_after(match);
    if (belongs_to_number(match, next_word))
        suffix = text_intern(next_word);
    double number = clock_seconds(digits);
    if (!isnan(number) && !*suffix)
        suffix = "s";
    if (isnan(number))
        number = compound_seconds(match);
    if (isnan(number))
        number = read_digits(digits, match->extractor->name, warnings);
    // After a time it is minutes, as wrk has it; elsewhere it could be milli or mega.
    if (g_str_equal(suffix, "m") && !g_str_equal(match->extractor->unit, "m")) {
        number = stated.dimension.seconds == 1 ? number : NAN;
        suffix = "min";
    }
    Unit own = unit_parse_as_printed(suffix);
    bool prefix = own.known && own.kind == KIND_AMOUNT && dimension_equal(own.dimension, (Dimension){0});
    *unit = match->extractor->unit;
    if (leaves_out_digits(match, number)) {
        g_autofree char *doubt =
            g_strdup_printf("the expression of %s leaves out a number's further digits, so "
                            "it may be far off; take them into the group, as (\\S+) does",
                            match->extractor->name);
        warnings_add_at(warnings, WARN_AMBIGUOUS_MATCH, path, match->line, doubt);
    }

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
