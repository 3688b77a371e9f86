#include "ingest/model/facts.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

// No recording has so many, and each is held against the others.
#define MOST_FACTS 25000

static void fact_free(void *data) {
    Fact *fact = data;
    g_free(fact->key);
    g_free(fact->value);
    g_free(fact);
}

Facts *facts_new(void) {
    return g_ptr_array_new_with_free_func(fact_free);
}

void facts_add(Facts *facts, const char *key, const char *value) {
    if (facts->len >= MOST_FACTS)
        return;
    FOR_EACH (Fact, fact, facts)
        if (g_str_equal(fact->value, value) && g_str_equal(fact->key, key))
            return;
    Fact fact = {.key = g_strdup(key), .value = text_printable(value)};
    g_ptr_array_add(facts, g_memdup2(&fact, sizeof fact));
}

void facts_add_number(Facts *facts, const char *key, double number) {
    if (!isnan(number))
        facts_add(facts, key, number_exact(number).text);
}

void facts_fill(Facts *into, const Facts *from) {
    const Facts own = {.pdata = g_memdup2(into->pdata, into->len * sizeof(void *)), .len = into->len};
    FOR_EACH (Fact, fact, from)
        if (!facts_text(&own, fact->key))
            facts_add(into, fact->key, fact->value);
    g_free(own.pdata);
}

void facts_remove(Facts *facts, const char *key) {
    for (guint i = facts->len; i-- > 0;)
        if (g_str_equal(((Fact *)facts->pdata[i])->key, key))
            g_ptr_array_remove_index(facts, i);
}

const char *facts_text(const Facts *facts, const char *key) {
    FOR_EACH (Fact, fact, facts)
        if (g_str_equal(fact->key, key))
            return fact->value;
    return NULL;
}

double facts_number(const Facts *facts, const char *key) {
    const char *text = facts_text(facts, key);
    double number = NAN;
    return text && number_parse(text, '.', &number) ? number : NAN;
}

const char *fact_split(const Fact *fact, double *number) {
    const char *rest = number_scan(fact->value, number);
    return rest && *rest == ' ' ? rest + 1 : NULL;
}

char *facts_spell(const Facts *facts) {
    GString *lines = g_string_new("");
    FOR_EACH (Fact, fact, facts) {
        g_string_append_printf(lines, FACT_PREFIX "%s: ", fact->key);
        g_string_append_uri_escaped(lines, fact->value, " !#$&'()*+/:<=>?@[\\]^`{}", true);
        g_string_append_c(lines, '\n');
    }
    return g_string_free(lines, false);
}

bool facts_take_line(Facts *facts, const char *line) {
    if (!g_str_has_prefix(line, FACT_PREFIX))
        return false;
    const char *start = line + strlen(FACT_PREFIX);
    size_t length = strspn(start, G_CSET_a_2_z G_CSET_DIGITS "._");
    if (length == 0 || !g_str_has_prefix(start + length, ": "))
        return false;
    g_autofree char *key = g_strndup(start, length);
    const char *escaped = start + length + 2;
    // A spreadsheet pads the line with its separator.
    g_autofree char *value = g_uri_unescape_segment(escaped, escaped + strcspn(escaped, ",;\t"), NULL);
    if (value)
        facts_add(facts, key, value);
    return true;
}
