#include "stats/experiment/odd_gate.h"

#define FEWEST_RUNS 3

OddCheck odd_check(const Results *results) {
    const GPtrArray *cells = results->cells;
    OddCheck check = {.odd = g_ptr_array_new(), .shortfall = shortfall_of(results->losses)};
    FOR_EACH (Cell, cell, cells) {
        size_t count = cell->rows->len, judged = 0;
        g_autofree bool *odd = g_new(bool, count);
        retest_oddness(cell->oddness, count, g_str_equal(cell->primary, "duration"), cells->len, odd);
        for (size_t i = 0; i < count; i++) {
            judged += isnan(cell->oddness[i].value) ? 0 : 1;
            check.excused += is_odd(&cell->oddness[i]) && !odd[i];
            if (odd[i])
                g_ptr_array_add(check.odd, cell_row(cell, i));
        }
        if (judged < FEWEST_RUNS && !check.scarce) {
            check.scarce = cell;
            check.scarce_runs = judged;
        }
    }
    return check;
}

void odd_check_clear(OddCheck *check) {
    g_clear_pointer(&check->odd, g_ptr_array_unref);
}
