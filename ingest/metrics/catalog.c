#include "ingest/metrics/catalog.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "ingest/metrics/formula.h"

enum { NAME, UNIT, LISTED, YIELDS, LABEL, FORMULA, CAVEAT, COLUMNS };

static void recipe_clear(void *data) {
    g_free(((Recipe *)data)->formula);
    g_strfreev(((Recipe *)data)->words);
}

static void definition_free(void *data) {
    Definition *definition = data;
    g_array_unref(definition->recipes);
    g_free(definition->name);
    g_free(definition);
}

static Definition *add_definition(Catalog *catalog, const char *name, const char *unit) {
    Definition *definition = g_new(Definition, 1);
    *definition = (Definition){
        .name = g_strdup(name), .unit = unit, .recipes = g_array_new(false, false, sizeof(Recipe))};
    definition->label = definition->name;
    g_array_set_clear_func(definition->recipes, recipe_clear);
    g_ptr_array_add(catalog->definitions, definition);
    g_hash_table_insert(catalog->by_name, g_strdup(name), definition);
    GString *american = g_string_new(name);
    g_string_replace(american, "utilisation", "utilization", 0);
    g_hash_table_insert(catalog->by_name, g_string_free(american, false), definition);
    return definition;
}

Catalog *catalog_new(void) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog =
        (Catalog){builtin_table("metrics.tsv", COLUMNS), g_ptr_array_new_with_free_func(definition_free),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    FOR_EACH (char *, row, catalog->rows) {
        Definition *definition = g_hash_table_lookup(catalog->by_name, row[NAME]);
        if (!definition) {
            definition = add_definition(catalog, row[NAME], row[UNIT]);
            definition->label = row[LABEL];
            definition->listed = g_str_equal(row[LISTED], "yes");
            definition->summarised = g_str_equal(row[LISTED], "summary");
            definition->yields = g_str_equal(row[YIELDS], "yes");
        }
        Recipe recipe = {.formula = g_strdup(row[FORMULA]),
                         .caveat = row[CAVEAT],
                         .words = g_strsplit_set(row[FORMULA], " (),", -1)};
        g_array_append_val(definition->recipes, recipe);
    }
    return catalog;
}

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->by_name);
    g_ptr_array_unref(catalog->definitions);
    g_ptr_array_unref(catalog->rows);
    g_free(catalog);
}

static bool any_name(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED void *data) {
    return true;
}

bool catalog_define(Catalog *catalog, const char *name, const char *formula, GError **error) {
    if (*name == '\0' || strchr(name, '@') || text_is_one_of(name, "time|peak|duration"))
        return FAIL(error, "'%s' cannot name a metric; choose another name before the '='", name);
    // Only the syntax can be checked before a log is read.
    g_autoptr(Term) term = formula_parse(formula, any_name, NULL, error);
    if (!term)
        return false;
    Definition *definition = g_hash_table_lookup(catalog->by_name, name);
    if (!definition)
        definition = add_definition(catalog, name, "");
    catalog->overrides |= definition->recipes->len && !definition->by_user;
    definition->by_user = true;
    g_array_prepend_vals(definition->recipes,
                         &(Recipe){.formula = g_strdup(formula), .caveat = "", .by_user = true}, 1);
    return true;
}

bool catalog_reserves(const Catalog *catalog, const char *name) {
    const Definition *definition = catalog_find(catalog, name);
    return definition && (!definition->yields || definition->by_user);
}

const Definition *catalog_find(const Catalog *catalog, const char *name) {
    return g_hash_table_lookup(catalog->by_name, name);
}
