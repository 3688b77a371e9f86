#include "ingest/metrics/formula.h"

#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define LONGEST_NAME 256

typedef struct {
    const char *text, *at;
    NameTest is_known;
    void *data;
    int depth, terms;
    GError **error;
} Parser;

static Term *refuse(const Parser *parser, const char *cause) {
    Phrase place = *parser->at ? phrase("'%.20s'", parser->at) : (Phrase){"the end"};
    return FAIL_NULL(parser->error, "formula '%.60s': %s at %s; write it like 'my_event * 64B / time'",
                     parser->text, cause, place.text);
}

static Term *new_term(Term model) {
    return g_memdup2(&model, sizeof model);
}

// A number may carry a unit, as in 64B or 76.8GB/s.
static Term *parse_number(Parser *parser, const char *end, double value) {
    size_t letters = 0;
    while (g_ascii_isalpha(end[letters]))
        letters++;
    if (letters && g_str_has_prefix(end + letters, "/s") && strchr(" \t)+*/,", end[letters + 2]))
        letters += 2;
    g_autofree char *name = g_strndup(end, letters);
    Unit unit = unit_parse(name);
    if (!unit.known || unit.kind > KIND_RATE)
        return refuse(parser, "an unknown unit");
    unit.dimension.seconds -= unit.kind == KIND_RATE;
    parser->at = end + letters;
    return new_term((Term){.kind = TERM_NUMBER, .number = value * unit.scale, .dimension = unit.dimension});
}

static Term *parse_quoted_name(Parser *parser) {
    const char *name = parser->at + 1, *close = strchr(name, *parser->at);
    if (!close)
        return refuse(parser, "a quote is not closed");
    parser->at = close + 1;
    return new_term((Term){.kind = TERM_NAME, .name = g_strndup(name, (size_t)(close - name))});
}

static Term *parse_name(Parser *parser) {
    const char *start = parser->at;
    size_t longest = 0;
    while (longest < LONGEST_NAME && start[longest] && !strchr(" \t()+*\"", start[longest]) &&
           !g_str_has_prefix(start + longest, ",'"))
        longest++;
    // In "a/p95(b)", the function's name is no part of this one.
    if (start[longest] == '(' && longest > 0) {
        size_t before = longest;
        while (before > 0 && !strchr("-/,", start[before - 1]))
            before--;
        longest = before > 1 ? before - 1 : longest;
    }
    // A comma within a name is a raw event's; at its end, it parts a function's arguments.
    longest -= longest > 0 && start[longest - 1] == ',';
    if (longest == 0 || strchr("-/", *start))
        return refuse(parser, "a name or number is missing");
    g_autofree char *name = g_strndup(start, longest);
    size_t length = longest;
    for (; length > 0; length--) {
        name[length] = '\0';
        bool boundary = length == longest || strchr("-/,", start[length]);
        if (boundary && parser->is_known(name, parser->data))
            break;
    }
    if (length == 0) {
        // Unknown: take what the user most likely meant, for the message.
        const char *open = memchr(start, '/', longest), *close = memrchr(start, '/', longest);
        length = open == close ? (open ? (size_t)(open - start) : longest)
                               : strcspn(open + 1, "/") + (size_t)(open - start) + 2;
        if (open == close)
            length = MAX(MIN(length, strcspn(start, ",")), 1);
    }
    parser->at += length;
    return new_term((Term){.kind = TERM_NAME, .name = g_strndup(start, length)});
}

static Term *parse_chain(Parser *parser, bool sum);
static Term *parse_operand(Parser *parser);

static Term *parse_nested(Parser *parser) {
    bool negated = *parser->at == '-';
    if (++parser->depth > MAX_FORMULA_DEPTH)
        return refuse(parser, "nesting passes the limit of " G_STRINGIFY(MAX_FORMULA_DEPTH));
    parser->at++;
    g_autoptr(Term) inner = negated ? parse_operand(parser) : parse_chain(parser, true);
    parser->depth--;
    if (!inner)
        return NULL;
    if (negated)
        return new_term((Term){
            .kind = TERM_MULTIPLY, .left = new_term((Term){.number = -1}), .right = g_steal_pointer(&inner)});
    if (*parser->at != ')')
        return refuse(parser, "a ')' is missing");
    parser->at++;
    return g_steal_pointer(&inner);
}

// The percentile that a function of one argument stands for; NAN for the mean.
static bool names_statistic(const char *name, double *percent) {
    *percent = text_equal(name, "min")      ? 0
               : text_equal(name, "max")    ? 100
               : text_equal(name, "median") ? 50
                                            : NAN;
    return text_is_one_of(name, "min|max|median|mean") ||
           (*name == 'p' && number_parse(name + 1, '.', percent) && *percent >= 0 && *percent <= 100);
}

static Term *parse_arguments(Parser *parser, const char *name) {
    double percent = NAN;
    if (text_equal(name, "sum")) {
        Term *pattern = *parser->at == '"' || *parser->at == '\''
                            ? parse_quoted_name(parser)
                            : refuse(parser, "sum takes a pattern in quotes, such as \"uncore_imc_*\",");
        if (pattern)
            pattern->kind = TERM_SUM;
        return pattern;
    }
    if (!names_statistic(name, &percent))
        return FAIL_NULL(parser->error,
                         "formula '%.60s': '%s' is no function; choose from sum, min, max, mean, median, and "
                         "percentiles such as p95",
                         parser->text, name);
    g_autoptr(Term) term = parse_chain(parser, true);
    if (term && *parser->at != ',')
        return new_term((Term){.kind = TERM_STATISTIC,
                               .name = g_ascii_strdown(name, -1),
                               .number = percent,
                               .left = g_steal_pointer(&term)});
    while (term && *parser->at == ',' && text_is_one_of(name, "min|max")) {
        parser->at++;
        Term *right = parse_chain(parser, true);
        if (!right)
            return NULL;
        term = new_term((Term){.kind = percent == 0 ? TERM_MIN : TERM_MAX, .left = term, .right = right});
    }
    return g_steal_pointer(&term);
}

static Term *parse_call(Parser *parser, size_t length) {
    g_autofree char *name = g_strndup(parser->at, length);
    if (++parser->depth > MAX_FORMULA_DEPTH)
        return refuse(parser, "nesting passes the limit of " G_STRINGIFY(MAX_FORMULA_DEPTH));
    parser->at = text_skip_blanks(parser->at + length + 1);
    g_autoptr(Term) term = parse_arguments(parser, name);
    parser->depth--;
    if (!term)
        return NULL;
    if (*(parser->at = text_skip_blanks(parser->at)) != ')')
        return refuse(parser, "a ')' is missing");
    parser->at++;
    return g_steal_pointer(&term);
}

static Term *parse_operand(Parser *parser) {
    parser->at = text_skip_blanks(parser->at);
    if (++parser->terms > MAX_FORMULA_TERMS)
        return refuse(parser, "the terms pass the limit of " G_STRINGIFY(MAX_FORMULA_TERMS));
    if (*parser->at == '(' || *parser->at == '-')
        return parse_nested(parser);
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_quoted_name(parser);
    size_t word = strspn(parser->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._");
    if (g_ascii_isalpha(*parser->at) && parser->at[word] == '(')
        return parse_call(parser, word);
    double value = 0;
    const char *end = number_scan(parser->at, &value);
    return end ? parse_number(parser, end, value) : parse_name(parser);
}

// A sum of products, or a product of operands.
static Term *parse_chain(Parser *parser, bool sum) {
    const char *signs = sum ? "+-" : "*/";
    g_autoptr(Term) chain = sum ? parse_chain(parser, false) : parse_operand(parser);
    while (chain && *(parser->at = text_skip_blanks(parser->at)) && strchr(signs, *parser->at)) {
        TermKind kind = (sum ? TERM_ADD : TERM_MULTIPLY) + (*parser->at++ == signs[1]);
        Term *right = sum ? parse_chain(parser, false) : parse_operand(parser);
        if (!right)
            return NULL;
        chain = new_term((Term){.kind = kind, .left = chain, .right = right});
    }
    return g_steal_pointer(&chain);
}

Term *formula_parse(const char *text, NameTest is_known, void *data, GError **error) {
    Parser parser = {text, text, is_known, data, 0, 0, error};
    g_autoptr(Term) term = parse_chain(&parser, true);
    if (term && *parser.at)
        return refuse(&parser, "an operator is missing");
    return g_steal_pointer(&term);
}

void term_free(Term *term) {
    if (!term)
        return;
    term_free(term->left);
    term_free(term->right);
    if (term->parts)
        g_array_unref(term->parts);
    g_free(term->name);
    g_free(term->scope);
    g_free(term->unfilled);
    g_free(term);
}

void term_collect(Term *term, TermKind kind, GPtrArray *found) {
    if (!term)
        return;
    if (term->kind == kind)
        g_ptr_array_add(found, term);
    term_collect(term->left, kind, found);
    term_collect(term->right, kind, found);
}
