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
    if (letters && g_str_has_prefix(end + letters, "/s") && strchr(" \t)+*/", end[letters + 2]))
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
    while (longest < LONGEST_NAME && start[longest] && !strchr(" \t()+*", start[longest]))
        longest++;
    if (longest == 0 || strchr("-/", *start))
        return refuse(parser, "a name or number is missing");
    g_autofree char *name = g_strndup(start, longest);
    size_t length = longest;
    for (; length > 0; length--) {
        name[length] = '\0';
        bool boundary = length == longest || strchr("-/", start[length]);
        if (boundary && parser->is_known(name, parser->data))
            break;
    }
    if (length == 0) {
        // Unknown: take what the user most likely meant, for the message.
        const char *open = memchr(start, '/', longest), *close = memrchr(start, '/', longest);
        length = open == close ? (open ? (size_t)(open - start) : longest)
                               : strcspn(open + 1, "/") + (size_t)(open - start) + 2;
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

static Term *parse_operand(Parser *parser) {
    parser->at = text_skip_blanks(parser->at);
    if (++parser->terms > MAX_FORMULA_TERMS)
        return refuse(parser, "the terms pass the limit of " G_STRINGIFY(MAX_FORMULA_TERMS));
    if (*parser->at == '(' || *parser->at == '-')
        return parse_nested(parser);
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_quoted_name(parser);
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
