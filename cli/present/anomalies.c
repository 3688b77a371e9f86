#include "cli/present/findings.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define MOST_DIFFERING 3

static void append_companions(GString *text, const GArray *companions) {
    g_autoptr(GString) moved = g_string_new("");
    g_autoptr(GString) still = g_string_new("");
    for (size_t i = 0; i < companions->len; i++) {
        const Companion *companion = &g_array_index(companions, Companion, i);
        const Metric *metric = companion->metric;
        g_autofree char *label =
            companion->cause ? g_ascii_strdown(metric->label, -1) : g_strdup(metric->name);
        if (companion->moved) {
            text_list_add(moved, ", ", label);
            g_string_append_printf(moved, " %s against %s", quantity(companion->value, metric->unit).text,
                                   quantity(companion->usual, metric->unit).text);
        } else if (companion->cause) {
            text_list_add(still, ", ", label);
        }
    }
    if (moved->len)
        g_string_append_printf(text, " Also moved: %s.", moved->str);
    if (still->len)
        g_string_append_printf(text, " As usual: %s.", still->str);
}

char *anomaly_sentence(const Anomaly *anomaly) {
    bool window = anomaly->kind == ANOMALY_SHAPE;
    GString *text = g_string_new("");
    if (window)
        g_string_printf(text, "From %s, ",
                        quantity_span(to_nanos(anomaly->from), to_nanos(anomaly->to), anomaly->end).text);
    g_string_append_printf(text, "%s %s is %s, against the other runs' median of %s%s (%s).",
                           window ? "its" : "Its", anomaly->metric,
                           quantity(anomaly->value, anomaly->unit).text,
                           quantity(anomaly->usual, anomaly->unit).text, window ? " there" : "",
                           quantity_change(anomaly->value / anomaly->usual).text);
    append_companions(text, anomaly->companions);
    return g_string_free(text, false);
}

static void remark_on_differing(const Cell *cell, GPtrArray *remarks) {
    size_t count = cell->rows->len, differing = 0;
    for (size_t i = 0; i < count; i++) {
        const Oddness *run = &cell->oddness[i];
        bool level = run->level == OUTLIER_SUSPECTED;
        if (is_odd(run) || (!level && run->duration != OUTLIER_SUSPECTED) || ++differing > MOST_DIFFERING)
            continue;
        SAY(remarks,
            "%s differs in %s by %s from the others' median, but the runs are too few or too varied to "
            "confirm it as odd.",
            cell_row(cell, i)->name, level ? cell->primary : "duration",
            quantity_change(ratio_to_others(cell, i, !level)).text);
    }
    if (differing > MOST_DIFFERING)
        SAY(remarks, "%zu other run%s too.", differing - MOST_DIFFERING,
            differing - MOST_DIFFERING == 1 ? " does" : "s do");
}

static void remark_on_order(const Cell *cell, const Repeats *repeats, GPtrArray *remarks) {
    if (!isnan(repeats->cold_start))
        SAY(remarks,
            "The first run is the slowest (%s), as with cold caches or a build on first use; run once before "
            "measuring.",
            quantity_change(repeats->cold_start).text);
    if (!isnan(repeats->drift))
        SAY(remarks,
            "%s drifts by %s from the first run to the last (p = %.2g), as when a machine warms up. The "
            "interval is then too narrow; interleave configurations that you compare.",
            cell->primary, quantity_change(repeats->drift).text, repeats->drift_p);
}

GPtrArray *remarks_on(const Cell *cell, const Repeats *repeats) {
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    size_t count = cell->rows->len, sampled = repeats->sampled, aligned = repeats->compared_curves;
    const Estimate *stretches = &repeats->stretches;
    if (stretches->n)
        SAY(remarks,
            "From five equal stretches of this one run, %s is %s (95%% interval). That holds only if the run "
            "is steady, and it leaves out the variation between runs.",
            cell->primary,
            quantity_range(estimate_floor(stretches), stretches->high, cell->primary_unit).text);
    if (repeats->spiky)
        SAY(remarks,
            "%s has %zu brief excursion%s in %s; 'bwlens incidents' on that log tells when, and what moved "
            "first.",
            repeats->spiky->name, repeats->spikes, plural(repeats->spikes), repeats->spiky->shape);
    if (count < 3)
        return remarks;
    const Modes *modes = &cell->modes;
    if (modes->counts[0])
        SAY(remarks,
            "The runs fall into two modes: %zu near %s and %zu near %s. The mean describes neither; look for "
            "what differs between them, such as memory placement or compilation.",
            modes->counts[0], quantity(modes->levels[0], cell->primary_unit).text, modes->counts[1],
            quantity(modes->levels[1], cell->primary_unit).text);
    else
        remark_on_differing(cell, remarks);
    remark_on_order(cell, repeats, remarks);
    if (count == 3)
        SAY(remarks, "With only three runs, an odd one is easily missed. Collect five or more.");
    if (sampled && aligned < 3)
        SAY(remarks, "The runs were not compared over time. That takes three runs of similar length, each "
                     "with ten samples or more.");
    else if (sampled && aligned < count)
        SAY(remarks,
            "The curves of %zu run%s were not compared with the others, since the lengths differ too much.",
            count - aligned, plural(count - aligned));
    return remarks;
}
