#include "stats/experiment/gate.h"

#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

bool gate_parse(const char *text, Gate *gate, GError **error) {
    const char *sign = strpbrk(text, "<>");
    double percent = 0;
    const char *end = sign ? number_scan(text_skip_blanks(sign + 1), &percent) : NULL;
    if (!end || sign == text || !g_str_equal(text_skip_blanks(end), "%") || percent <= -100)
        return FAIL(
            error,
            "--fail-if '%s' cannot be read; write it like 'bandwidth<-5%%' or 'duration>3%%', in quotes",
            text);
    if (*sign == '<' && percent > 0 && *text_skip_blanks(sign + 1) != '+')
        return FAIL(error,
                    "--fail-if '%s' would trip on a small rise too; write <-%g%% for a drop, or <+%g%% if "
                    "that is meant",
                    text, percent, percent);
    *gate = (Gate){g_strstrip(g_strndup(text, (size_t)(sign - text))), *sign == '<', 1 + percent / 100};
    return true;
}

bool gate_check(const Gate *gate, const Comparison *comparison, GPtrArray *trips, GError **error) {
    Repeats *baseline = comparison->groups->pdata[0];
    const Aggregate *subject = repeats_aggregate(baseline, gate->metric);
    for (size_t i = 1; i < comparison->groups->len; i++) {
        const Repeats *group = comparison->groups->pdata[i];
        const Change *change = subject ? comparison_find(comparison, i, subject->name) : NULL;
        if (g_str_equal(gate->metric, "duration") && (group->cut_short || baseline->cut_short))
            return FAIL(
                error,
                "the gate on duration cannot be judged, since --to sets the runs' end; leave that out");
        if (!change || !change_is_tested(change))
            return FAIL(error, "the gate on %s cannot be judged for %s: %s; %s", gate->metric, group->name,
                        change ? change_obstacle(change) : "one side lacks the metric",
                        change && isnan(change->contrast.ratio)
                            ? "gate on a metric that is never 0"
                            : "collect five or more runs a side that give it");
        if (change_is_significant(change) &&
            (gate->below ? change->contrast.ratio < gate->limit : change->contrast.ratio > gate->limit))
            g_ptr_array_add(trips,
                            g_strdup_printf("%s of %s changed by %s, past the limit of %s", subject->name,
                                            group->name, quantity_change(change->contrast.ratio).text,
                                            quantity_change(gate->limit).text));
    }
    return true;
}
