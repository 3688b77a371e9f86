#include "cli/present/findings.h"

#include "ingest/base/text.h"

// Pooled factors too, which the results do not list.
static GPtrArray *list_factors(const Results *results) {
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH (Row, row, results->rows)
        FOR_EACH (FactorLevel, entry, row->levels->list)
            if (!g_ptr_array_find_with_equal_func(names, entry->factor, g_str_equal, NULL))
                g_ptr_array_add(names, entry->factor);
    return names;
}

static GPtrArray *list_metrics(const Results *results) {
    GPtrArray *measures = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Row, row, results->rows)
        FOR_EACH (Measure, measure, row->measures)
            if (measure->shown && g_hash_table_add(listed, (char *)measure->name))
                g_ptr_array_add(measures, measure);
    return measures;
}

void lay_out_run_rows(Document *document, const Results *results) {
    g_autoptr(GPtrArray) factors = list_factors(results);
    g_autoptr(GPtrArray) measures = list_metrics(results);
    g_autoptr(GArray) columns = g_array_new(true, false, sizeof(Column));
    g_array_append_val(columns, ((Column){.name = "name"}));
    FOR_EACH (char, factor, factors) {
        g_autofree char *apart = g_strconcat("factor.", factor, NULL);
        bool taken = g_str_equal(factor, "name") || rows_measure(results->rows, factor);
        g_array_append_val(columns, ((Column){.name = taken ? text_intern(apart) : factor}));
    }
    FOR_EACH (Measure, measure, measures)
        g_array_append_val(columns, ((Column){.name = measure->name, .numeric = true}));
    Table *table = document_table(document, "runs", &g_array_index(columns, Column, 0));
    FOR_EACH (Row, row, results->rows) {
        table_text(table, row->name);
        FOR_EACH (char, factor, factors)
            table_text(table, levels_get(row->levels, factor));
        FOR_EACH (Measure, measure, measures) {
            const Measure *own = row_measure(row, measure->name);
            table_quantity(table, own ? own->value : NAN, own ? own->unit : "1");
        }
    }
}
