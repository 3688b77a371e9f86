#include "ingest/metrics/resolve.h"

#include "ingest/metrics/groups.h"

static void select_metrics(Resolver *resolver, const Projection *projection, const char *scope) {
    FOR_EACH (Definition, definition, projection->catalog->definitions)
        resolve(resolver, definition->name, scope, NULL, NULL);
    if (!projection->names)
        return;
    FOR_EACH (char, text, projection->names) {
        const char *own_scope = NULL;
        g_autofree char *name = metric_name_split(text, &own_scope);
        resolve(resolver, name, strchr(text, '@') ? own_scope : scope, NULL, NULL);
    }
}

static bool wants_every_series(const Track *track) {
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            if (!series->wanted)
                return false;
    return true;
}

static void select_series(const Projection *projection, Run *run, Track *track) {
    FOR_EACH (Event, event, track->events) {
        // Traffic per socket and channel is always read, for the verdict and the imbalance.
        bool traffic = event->meaning.rule && role_dimension(event->meaning.rule->role).bytes;
        FOR_EACH (Series, series, event->series)
            series->wanted = traffic || event == track_counting_shares(track);
    }
    g_autoptr(Resolver) resolver =
        resolver_for_selecting(run, track, projection->catalog, projection->value_names);
    select_metrics(resolver, projection, "system");
    // Trying every formula on each of thousands of threads is slow, and their sum has mostly chosen them all.
    if (projection->by != SCOPE_SYSTEM && !wants_every_series(track)) {
        g_autoptr(GPtrArray) scopes = resolver_scopes(resolver, projection->by, false);
        FOR_EACH (char, scope, scopes)
            select_metrics(resolver, projection, scope);
    }
    // The first event stands in for charts and phases where no metric can.
    for (size_t i = 0; i < track->events->len && (i == 0 || projection->events); i++)
        term_free(resolve_event(resolver, track->events->pdata[i]));
    groups_select(track);
}

// All that the choice depends on.
static GString *describe_choice(const Projection *projection, const Track *track) {
    GString *text = g_string_new("");
    g_string_printf(text, "%p %u %d %d %s %d\n", (const void *)projection->catalog,
                    projection->catalog->definitions->len, projection->by, projection->events, track->format,
                    track->coverage);
    for (guint i = 0; projection->names && i < projection->names->len; i++)
        g_string_append_printf(text, "%s\n", (char *)projection->names->pdata[i]);
    FOR_EACH (Event, event, track->events) {
        g_string_append_printf(text, "%s [%s] %d", event->name, event->unit_name, event->unsupported);
        FOR_EACH (Series, series, event->series)
            g_string_append_printf(text, "@%s", series->scope.name);
    }
    return text;
}

void projection_select(const Projection *projection, Run *run, Track *track) {
    // Every column of a plain table is shown, unless some are chosen. A monitor's serve the verdict too.
    bool chooses = projection->names && projection->chooses;
    if (projection->everything || (track->holds == HOLDS_COLUMNS ? !chooses : track->holds != HOLDS_COUNTS))
        return;
    // The logs of an experiment are alike, and choosing takes as long as reading a short one. So each thread
    // keeps its last description, followed by a letter for each series.
    static GPrivate last = G_PRIVATE_INIT(g_free);
    g_autoptr(GString) choice = describe_choice(projection, track);
    const char *known = g_private_get(&last);
    bool is_known =
        known && g_str_has_prefix(known, choice->str) && strlen(known) == choice->len + track->series_count;
    if (!is_known)
        select_series(projection, run, track);
    FOR_EACH (Event, event, track->events) {
        FOR_EACH (Series, series, event->series) {
            series->wanted = is_known ? known[choice->len] == 'y' : series->wanted;
            g_string_append_c(choice, series->wanted ? 'y' : 'n');
        }
    }
    g_private_replace(&last, g_strdup(choice->str));
}
