// Bars from zero over the levels of a factor: side by side, or stacked.
#include "plot/charts/registry.h"
#include "plot/mapping/cells.h"

static bool draw_stacks(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    if (mapping->series || mapping->baseline)
        return FAIL(error, "--stack cannot be used with --%s; %s", mapping->series ? "series" : "baseline",
                    mapping->series ? "give that factor to --panel, or add it to --x after a comma"
                                    : "ratios do not add up");
    if (drawing->figure->style.log_y)
        return FAIL(
            error,
            "--stack cannot be used with --logy, on which equal parts would differ in size; use --series");
    Mapping by_part = *mapping;
    by_part.series = mapping->stack;
    g_auto(Cells) cells = cells_new(&stacked_marks, study, drawing);
    return cells_read(&cells, &by_part, PLACE_ALONG_NAMES, error) &&
           stack_entries(&cells.table, mapping->share, error) && cells_draw(&cells, error);
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "bar",
                                .arrangement = ARRANGE_GROUPS,
                                .swatch = SWATCH_AREA,
                                .ink = ink_for_bars,
                                .draw = trace_draw_bars};
    if (mapping->stack)
        return draw_stacks(study, mapping, drawing, error);
    if (mapping->share)
        return FAIL(error, "--share is for stacked bars; add --stack FACTOR, or --stack metric");
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    return cells_read(&cells, mapping, PLACE_ALONG_NAMES, error) && cells_draw(&cells, error);
}

const Chart bar_chart = {.name = "bar", .view = VIEW_CELLS, .draw = draw};
