#include "cli/present/explorer.h"

#include "ingest/base/quantity.h"
#include "plot/canvas/style.h"
#include "plot/mapping/keys.h"

#define USUAL_COLOURS 7
#define SHADES 32

static void add_colour(json_t *list, guint32 rgb) {
    json_array_append_new(list, json_string(phrase("#%06x", rgb).text));
}

static json_t *json_of_colours(void) {
    json_t *odd = json_array(), *usual = json_array(), *shades = json_array();
    for (size_t i = 0; i < USUAL_COLOURS; i++) {
        guint32 colour = colour_for_series(i);
        if (colour != colour_for_odd_run(0) && colour != colour_for_odd_run(1))
            add_colour(usual, colour);
    }
    for (size_t i = 0; i < ODD_COLOURS; i++)
        add_colour(odd, colour_for_odd_run(i));
    for (int i = 0; i < SHADES; i++)
        add_colour(shades, colour_for_level((double)i / (SHADES - 1)));
    return json_pack("{so so so ss ss}", "odd", odd, "usual", usual, "shades", shades, "read",
                     phrase("#%06x", BLUE).text, "write", phrase("#%06x", ORANGE).text);
}

// Each run is its name, its value, that in words, and whether it is odd.
static json_t *json_of_cell(const Cell *cell) {
    json_t *runs = json_array();
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Measure *measure = row_measure(cell_row(cell, i), cell->primary);
        json_array_append_new(
            runs,
            json_pack("[o o o b]", json_of_text(cell_row(cell, i)->name),
                      json_of_number(measure ? measure->value : NAN),
                      json_of_text(measure ? quantity(measure->value, measure->unit).text : "not measured"),
                      is_odd(&cell->oddness[i])));
    }
    return json_pack("{so so so so}", "title", json_of_text(cell->title), "levels",
                     json_of_levels(cell->levels), "metric", json_of_text(cell->primary), "runs", runs);
}

// Each level with its colour, in their order.
static json_t *json_of_factor(const Results *results, const Factor *factor, const Style *style) {
    json_t *list = json_array();
    g_autoptr(GPtrArray) factors = array_of(factor);
    FOR_EACH (char, level, factor->levels) {
        g_autoptr(Levels) levels = levels_new();
        levels_set(levels, factor->name, level);
        Key key = key_of_levels(NULL, results->query, factors, levels);
        json_array_append_new(list, json_pack("[o o s]", json_of_text(level), json_of_text(key.title),
                                              phrase("#%06x", key_colour(&key, style, results->query)).text));
    }
    return list;
}

json_t *json_of_page(const Results *results, const Style *style) {
    json_t *cells = json_array(), *factors = json_object();
    FOR_EACH (Cell, cell, results->cells)
        json_array_append_new(cells, json_of_cell(cell));
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies)
            json_object_set_new(factors, factor->name, json_of_factor(results, factor, style));
    return json_pack("{so so so}", "colours", json_of_colours(), "cells", cells, "factors", factors);
}
