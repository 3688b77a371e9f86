#include "ingest/load/matches.h"

#include "ingest/base/text.h"
#include "ingest/read/match_number.h"

// A last run this much shorter than all others was interrupted.
#define CUT_SHARE 0.9

static size_t first_line(const GPtrArray *runs, size_t index) {
    size_t line = SIZE_MAX;
    FOR_EACH (Track, track, ((Run *)runs->pdata[index])->tracks)
        line = MIN(line, track->first_line);
    return line;
}

static size_t last_line(const GPtrArray *runs, size_t index) {
    size_t line = 0;
    FOR_EACH (Track, track, ((Run *)runs->pdata[index])->tracks)
        line = MAX(line, track->last_line);
    return line;
}

// The run whose rows surround the line, or else the next; `runs->len` if there is none. Lines must ascend.
static size_t run_at(const GPtrArray *runs, size_t line, size_t from) {
    while (from < runs->len && last_line(runs, from) < line)
        from++;
    return from;
}

static void warn_of_disagreement(Run *run, const Match *match, const char *path, const char *outcome) {
    const Extractor *extractor = match->extractor;
    g_autofree char *text =
        g_strdup_printf("%s %s finds texts that disagree within one run, so %s; narrow the expression",
                        extractor_flag(extractor->kind), extractor->name, outcome);
    warnings_add_at(run->warnings, WARN_AMBIGUOUS_MATCH, path, match->line, text);
}

static void give_level(Run *run, void *const *matches, size_t count, const char *path) {
    const Match *first = matches[0];
    const char *known = levels_get(run->levels, first->extractor->name);
    for (size_t i = 0; i < count; i++) {
        const Match *match = matches[i];
        if (g_str_equal(match->text, known ? known : first->text))
            continue;
        warn_of_disagreement(run, match, path,
                             known ? "the level that it already had is kept" : "the run has no level");
        return;
    }
    levels_set(run->levels, first->extractor->name, first->text);
}

static void note_unit_left_out(Run *run, const Match *match) {
    g_autofree char *unit = match_unit_left_out(match);
    g_autofree char *text = unit ? g_strconcat(match->extractor->name, "=", unit, NULL) : NULL;
    if (text)
        facts_add(run->facts, FACT_UNIT_AFTER, text);
}

// Numbers that differ are kept for mean() and its kin, and leave the run without a single value.
static void give_value(Run *run, void *const *matches, size_t count, const char *path) {
    const Match *first = matches[0], *differing = NULL;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    Value *value = run_value(run, first->extractor->name);
    for (size_t i = 0; i < count; i++) {
        const char *unit = NULL;
        double number = match_number(matches[i], path, run->warnings, &unit);
        if (!value) {
            run_set_value(run, first->extractor->name, unit, number);
            note_unit_left_out(run, first);
            value = run_value(run, first->extractor->name);
        }
        double scale = unit_parse_as_printed(unit).scale,
               own_scale = unit_parse_as_printed(value->unit).scale;
        if (!differing && !isnan(value->number) && value->number * own_scale != number * scale)
            differing = matches[i];
        if (!isnan(number))
            g_array_append_val(numbers, ((double){number * scale / own_scale}));
    }
    if (!differing)
        return;
    value->number = NAN;
    if (numbers->len > 1 && !value->repeats)
        value->repeats = g_steal_pointer(&numbers);
    g_autofree char *outcome =
        g_strdup_printf("the run has no value, unless a formula takes mean(%s)", value->name);
    if (!first->extractor->is_summarised)
        warn_of_disagreement(run, differing, path, outcome);
}

static void give(Run *run, void *const *matches, size_t count, const char *path) {
    if (count && ((const Match *)matches[0])->extractor->kind == EXTRACT_FACTOR)
        give_level(run, matches, count, path);
    else if (count)
        give_value(run, matches, count, path);
}

static size_t line_of(const GPtrArray *matches, size_t index) {
    return ((const Match *)matches->pdata[index])->line;
}

static void warn_of_guess(const GPtrArray *matches, const char *path, const GPtrArray *runs,
                          const char *guess) {
    const Extractor *extractor = ((const Match *)matches->pdata[0])->extractor;
    FOR_EACH (Run, run, runs)
        warnings_add(run->warnings, WARN_AMBIGUOUS_MATCH, "%s %s matches %u time%s in %s for %u runs, %s",
                     extractor_flag(extractor->kind), extractor->name, matches->len,
                     matches->len == 1 ? "" : "s", path, runs->len, guess);
}

// One match for each run, unless some stand amid the rows of another.
static bool give_in_order(const GPtrArray *matches, const char *path, const GPtrArray *runs) {
    size_t last = runs->len - 1;
    bool adjacent = true, in_one_place = line_of(matches, 0) > last_line(runs, last) ||
                                         line_of(matches, last) < first_line(runs, 0);
    for (size_t i = 0, owner = 0; i <= last; i++) {
        owner = run_at(runs, line_of(matches, i), owner);
        if (owner <= last && owner != i && line_of(matches, i) >= first_line(runs, owner))
            return false;
        adjacent &= owner == i || owner == i + 1;
    }
    if (!adjacent && !in_one_place)
        warn_of_guess(
            matches, path, runs,
            "but not beside each; they are paired in order, so check that every run prints it once");
    for (size_t i = 0; i <= last; i++)
        give(runs->pdata[i], &matches->pdata[i], 1, path);
    return true;
}

static bool ends_early(const GPtrArray *runs) {
    const Run *last = runs->pdata[runs->len - 1];
    if (track_length(run_first_track(last)) == 0)
        return false;
    bool shortest = true;
    for (size_t i = 0; i + 1 < runs->len; i++)
        shortest &= run_seconds(last) < CUT_SHARE * run_seconds(runs->pdata[i]);
    return shortest || warnings_have(last->warnings, WARN_CUT_LOG) ||
           warnings_have(last->warnings, WARN_DROPPED_ROW);
}

static bool all_between_runs(const GPtrArray *matches, const GPtrArray *runs) {
    for (size_t i = 0, next = 0; i < matches->len; i++) {
        next = run_at(runs, line_of(matches, i), next);
        if (next == 0 || next == runs->len || line_of(matches, i) >= first_line(runs, next))
            return false;
    }
    return true;
}

static void give_by_place(const GPtrArray *matches, const char *path, const GPtrArray *runs) {
    size_t last = runs->len - 1;
    // Given to the next run, lines that follow their rows would all be one run out.
    bool follow = line_of(matches, matches->len - 1) > last_line(runs, last) &&
                  line_of(matches, 0) >= first_line(runs, 0);
    if (follow && last > 0)
        warn_of_guess(matches, path, runs,
                      "the last time after all rows, so each match is taken to follow its run");
    if (all_between_runs(matches, runs)) {
        follow = ends_early(runs);
        warn_of_guess(matches, path, runs,
                      follow ? "and the last run seems cut short, so each match is taken to follow its run"
                             : "each time between two runs, and each match is taken to belong to the run "
                               "after it; if the program prints it after its run, every match is off by one, "
                               "so remove the unfinished last run from the log");
    }
    g_autofree size_t *owners = g_new(size_t, matches->len);
    for (size_t i = 0, next = 0; i < matches->len; i++) {
        next = run_at(runs, line_of(matches, i), next);
        owners[i] = next > last || (follow && line_of(matches, i) < first_line(runs, next)) ? next - 1 : next;
    }
    for (size_t from = 0, to = 0; from < matches->len; from = to) {
        while (to < matches->len && owners[to] == owners[from])
            to++;
        give(runs->pdata[owners[from]], &matches->pdata[from], to - from, path);
    }
}

// An array of Match for each factor and value. Several expressions may share a name.
static GPtrArray *by_name(const GArray *matches) {
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) factors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < matches->len; i++) {
        Match *match = &g_array_index(matches, Match, i);
        if (match->extractor->kind == EXTRACT_MARK)
            continue;
        GHashTable *named = match->extractor->kind == EXTRACT_FACTOR ? factors : values;
        GPtrArray *own = g_hash_table_lookup(named, match->extractor->name);
        if (!own) {
            g_ptr_array_add(lists, own = g_ptr_array_new());
            g_hash_table_insert(named, match->extractor->name, own);
        }
        g_ptr_array_add(own, match);
    }
    return lists;
}

// A row is printed when its sample ends, so a line falls in the first sample that begins after it.
static size_t sample_after(const Track *track, size_t line) {
    size_t low = 0, high = MIN(track->sample_lines->len, track_length(track));
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(track->sample_lines, size_t, middle) <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The sample in which a line falls is of two phases, and so goes to neither.
static void place_mark(Run *run, const Match *match) {
    const Track *track = run_first_track(run);
    size_t sample = sample_after(track, match->line);
    if (sample >= track_length(track) || track->sample_lines->len == 0)
        return;
    Nanos start = track_edges(track)[sample], end = track_edges(track)[sample + 1];
    const Mark *open = run->marks->len ? &g_array_index(run->marks, Mark, run->marks->len - 1) : NULL;
    if (open && *open->name && open->time >= start) {
        if (!g_str_equal(open->name, match->extractor->name))
            warnings_add(run->warnings, WARN_SHORT_PHASE,
                         "the phase %s holds no whole sample, and is left out; sample more often, and have "
                         "the program flush its lines",
                         open->name);
        g_array_set_size(run->marks, run->marks->len - 1);
    }
    run_add_mark(run, start, "");
    run_add_mark(run, end, match->extractor->name);
}

static void place_marks(const GArray *matches, const GPtrArray *runs) {
    size_t cleared = SIZE_MAX;
    for (size_t i = 0, owner = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (match->extractor->kind != EXTRACT_MARK || (owner = run_at(runs, match->line, owner)) == runs->len)
            continue;
        Run *run = runs->pdata[owner];
        // The user's marks take the place of the log's own.
        if (owner != cleared)
            g_array_set_size(run->marks, 0);
        cleared = owner;
        place_mark(run, match);
    }
}

static void give_all(const GPtrArray *matches, const char *path, const GPtrArray *runs) {
    if (matches->len != runs->len || !give_in_order(matches, path, runs))
        give_by_place(matches, path, runs);
}

static bool continues_invocation(const GPtrArray *runs, size_t index) {
    const Run *run = runs->pdata[index];
    return index > 0 && run->invocation && run->invocation == ((Run *)runs->pdata[index - 1])->invocation;
}

// An empty run for each invocation, which spans the lines of all its regions. NULL if each has only one.
static GPtrArray *invocations_of(const GPtrArray *runs) {
    if (runs->len < 2)
        return NULL;
    g_autoptr(GPtrArray) wholes = run_list_new();
    for (size_t i = 0; i < runs->len; i++) {
        const Track *own = run_first_track(runs->pdata[i]);
        if (!continues_invocation(runs, i)) {
            g_ptr_array_add(wholes, run_new());
            run_add_track(wholes->pdata[wholes->len - 1], own->path, own->format)->first_line =
                first_line(runs, i);
        }
        run_first_track(wholes->pdata[wholes->len - 1])->last_line = last_line(runs, i);
    }
    return wholes->len < runs->len ? g_steal_pointer(&wholes) : NULL;
}

static void hand_down(const GPtrArray *invocations, const GPtrArray *runs) {
    for (size_t i = 0, next = 0; invocations && i < runs->len; i++) {
        next += !continues_invocation(runs, i);
        const Run *whole = invocations->pdata[next - 1];
        run_inherit(runs->pdata[i], whole);
        warnings_copy(((Run *)runs->pdata[i])->warnings, whole->warnings);
    }
}

static bool all_outside(const GPtrArray *matches, const GPtrArray *runs) {
    for (size_t i = 0, next = 0; i < matches->len; i++) {
        next = run_at(runs, line_of(matches, i), next);
        if (next < runs->len && line_of(matches, i) >= first_line(runs, next))
            return false;
    }
    return true;
}

void matches_apply(const GArray *matches, const char *path, const GPtrArray *runs) {
    g_autoptr(GPtrArray) lists = by_name(matches);
    g_autoptr(GPtrArray) invocations = invocations_of(runs);
    // What the program printed holds for all its regions. What stands among their tables is each one's own.
    FOR_EACH (GPtrArray, list, lists)
        give_all(list, path, invocations && all_outside(list, invocations) ? invocations : runs);
    hand_down(invocations, runs);
    place_marks(matches, runs);
}

static bool has_series(const Run *run, const Extractor *extractor) {
    FOR_EACH (Track, track, run->tracks)
        if (extractor->kind == EXTRACT_VALUE && track->holds == HOLDS_COLUMNS &&
            g_hash_table_contains(track->events_by_name, extractor->name))
            return true;
    return false;
}

void matches_apply_beside(const GArray *matches, const char *path, const GPtrArray *runs) {
    g_autoptr(GPtrArray) lists = by_name(matches);
    g_autoptr(GPtrArray) invocations = invocations_of(runs);
    FOR_EACH (GPtrArray, list, lists) {
        if (runs->len == 1 && has_series(runs->pdata[0], ((Match *)list->pdata[0])->extractor))
            continue;
        const GPtrArray *owners = invocations && list->len != runs->len ? invocations : runs;
        bool one_each = list->len == owners->len;
        // A level can hold for all the runs, but one result given to each would pass for many.
        if (!one_each && owners->len > 1 && ((Match *)list->pdata[0])->extractor->kind == EXTRACT_VALUE) {
            warn_of_guess(list, path, owners,
                          "so it is unclear which run each match belongs to, and all are left out");
            continue;
        }
        for (size_t i = 0; i < owners->len; i++)
            give(owners->pdata[i], &list->pdata[one_each ? i : 0], one_each ? 1 : list->len, path);
    }
    hand_down(invocations, runs);
}

void matches_check(const GPtrArray *extractors, Run *run) {
    FOR_EACH (Extractor, extractor, extractors) {
        bool found = extractor->kind == EXTRACT_FACTOR  ? levels_get(run->levels, extractor->name) != NULL
                     : extractor->kind == EXTRACT_VALUE ? run_value(run, extractor->name) != NULL
                                                        : !*extractor->name;
        found |= has_series(run, extractor);
        for (size_t i = 0; extractor->kind == EXTRACT_MARK && i < run->marks->len; i++)
            found |= g_str_equal(g_array_index(run->marks, Mark, i).name, extractor->name);
        if (!found)
            warnings_add(
                run->warnings, WARN_NO_MATCH, "%s %s: the expression '%s' gives nothing for this run%s",
                extractor_flag(extractor->kind), extractor->name, g_regex_get_pattern(extractor->expression),
                extractor->kind == EXTRACT_MARK ? "; a mark must stand between the rows of a log of samples"
                                                : "");
    }
}
