#include "ingest/metrics/groups.h"

char *group_repeat_name(const char *event, size_t number) {
    return g_strdup_printf("%s #%zu", event, number);
}

// Counted from 2. NULL if there is none.
static Event *repeat_of(const Event *event, size_t number) {
    g_autofree char *name = group_repeat_name(event->name, number);
    return g_hash_table_lookup(event->track->events_by_name, name);
}

static double place_of(const Event *event) {
    guint place = 0;
    g_ptr_array_find(event->track->events, event, &place);
    return place;
}

// The events of a group ran for the same share of the time, and are printed together. Where the repeated
// event opens the log, it leads each group, so a tie goes to the earlier row.
static double distance(const Event *event, const Event *anchor, bool leads) {
    double rows = fabs(place_of(anchor) - place_of(event) - (leads ? 0.25 : -0.25));
    return rows + (fabs(event->running - anchor->running) > 1e-9 ? event->track->events->len : 0);
}

static void move_to_group(Part *part, const Event *anchor) {
    const Event *first = part->series->event;
    if (first->track != anchor->track)
        return;
    bool leads = place_of(first) == 0;
    const Event *repeat = NULL;
    for (size_t number = 2; (repeat = repeat_of(first, number)); number++) {
        Series *series = g_hash_table_lookup(repeat->series_by_scope, part->series->scope.name);
        if (series && series_has_data(series) &&
            distance(repeat, anchor, leads) < distance(part->series->event, anchor, leads))
            part->series = series;
    }
}

void groups_match(const GPtrArray *counters) {
    const Term *anchor = NULL;
    bool repeated = false;
    FOR_EACH (Term, counter, counters) {
        if (repeat_of(term_event(counter), 2))
            repeated = true;
        else if (!anchor)
            anchor = counter;
    }
    if (!repeated)
        return;
    if (!anchor)
        anchor = counters->pdata[0];
    const Event *partner = term_event(anchor);
    FOR_EACH (Term, counter, counters)
        for (size_t i = 0; counter != anchor && i < counter->parts->len; i++)
            move_to_group(&g_array_index(counter->parts, Part, i), partner);
}

static void move_to_core_type(Part *part, const Event *anchor) {
    const Event *sum = part->series->event;
    if (sum->track != anchor->track || !g_str_equal(sum->meaning.pmu, "hybrid"))
        return;
    FOR_EACH (Event, event, sum->track->events) {
        Series *series = g_hash_table_lookup(event->series_by_scope, part->series->scope.name);
        if (series && series_has_data(series) && event->meaning.privilege == sum->meaning.privilege &&
            g_str_equal(event->meaning.pmu, anchor->meaning.pmu) &&
            g_str_equal(event->meaning.base, sum->meaning.base)) {
            part->series = series;
            return;
        }
    }
}

// The event of the only core type that counts the same thing as `counted`; NULL if several do, or none.
static const Event *only_core_type(const Event *counted) {
    const Rule *rule = counted->meaning.rule;
    if (!rule || track_core_types(counted->track, rule->role) != 1)
        return NULL;
    FOR_EACH (Event, event, counted->track->events)
        if (meaning_is_core_type(&event->meaning) && !event->unsupported &&
            meaning_has_role(&event->meaning, rule->role))
            return event;
    return NULL;
}

void groups_match_core_type(const GPtrArray *counters) {
    if (counters->len < 2)
        return;
    const Event *anchor = NULL;
    FOR_EACH (Term, counter, counters)
        if (!anchor && counter->by_role)
            anchor = only_core_type(term_event(counter));
    FOR_EACH (Term, counter, counters)
        for (size_t i = 0; anchor && counter->by_role && i < counter->parts->len; i++)
            move_to_core_type(&g_array_index(counter->parts, Part, i), anchor);
}

void groups_select(Track *track) {
    FOR_EACH (Event, event, track->events) {
        const Event *repeat = NULL;
        for (size_t number = 2; (repeat = repeat_of(event, number)); number++) {
            FOR_EACH (Series, series, repeat->series) {
                const Series *first = g_hash_table_lookup(event->series_by_scope, series->scope.name);
                series->wanted |= first && first->wanted;
            }
        }
    }
}
