#include "cli/present/verdict.h"

static Phrase kind_label(const Verdict *verdict) {
    const char *doubt = verdict_blames_memory(verdict->kind) ? "possibly " : "probably ";
    return phrase("%s%s", verdict->kind_is_clue ? doubt : "", verdict_name(verdict->kind));
}

static Phrase bottleneck_clause(const Verdict *verdict) {
    if (verdict->bottleneck == BOTTLENECK_UNKNOWN || verdict->bottleneck == BOTTLENECK_IDLE)
        return (Phrase){""};
    return phrase("; bottleneck: %s%s", verdict->ground == BY_CLUES ? "possibly " : "",
                  bottleneck_name(verdict->bottleneck));
}

Phrase verdict_label(const Verdict *verdict) {
    return phrase("%s%s%s", kind_label(verdict).text, bottleneck_clause(verdict).text,
                  verdict->ground == BY_SIMULATION ? " (simulated)" : "");
}

Phrase bottleneck_label(const Verdict *verdict) {
    if (verdict->bottleneck == BOTTLENECK_UNKNOWN)
        return (Phrase){""};
    if (verdict->ground == BY_SIMULATION)
        return phrase("%s (simulated)", bottleneck_name(verdict->bottleneck));
    return phrase("%s%s", bottleneck_name(verdict->bottleneck), verdict->ground == BY_CLUES ? "?" : "");
}

// What the kind adds to the bottleneck, or says in its place; may be empty.
static const char *kind_sentence(const Verdict *verdict) {
    bool named = verdict->bottleneck != BOTTLENECK_UNKNOWN;
    bool in_memory = bottleneck_is_within(verdict->bottleneck, BOTTLENECK_MEMORY);
    if (verdict->ground == BY_SIMULATION && verdict->kind != VERDICT_UNKNOWN)
        return named ? "" : "DRAM is not the limit, but the simulation does not show what is.";
    switch (verdict->kind) {
    case VERDICT_BANDWIDTH_BOUND: return "The memory bus is full.";
    case VERDICT_LATENCY_BOUND: return "The memory bus has room.";
    case VERDICT_MEMORY_BOUND:
        if (verdict->bottleneck == BOTTLENECK_DRAM)
            return "The log does not show whether bandwidth or latency is the cause.";
        return in_memory || verdict->kind_is_clue ? "" : "The cores also wait for memory.";
    case VERDICT_NOT_MEMORY_BOUND:
        return named ? "" : "Memory is probably not the limit. This log cannot show what is.";
    case VERDICT_BELOW_PEAK:
        return "The memory bus has room, but the log does not show whether the cores wait for memory.";
    case VERDICT_IDLE: return "The cores hardly ran.";
    default: return named ? "" : "This log cannot tell whether memory is the limit.";
    }
}

static char *headline(const Summary *summary, size_t runs) {
    const Conclusion *conclusion = &summary->conclusion;
    const Verdict *verdict = &conclusion->verdict;
    GString *line = g_string_new("Verdict");
    if (runs > 1)
        g_string_append_printf(line, " of %zu runs", runs);
    if (verdict->ground == BY_SIMULATION)
        g_string_append(line, ", by simulation");
    g_string_append_printf(line, ": %s", kind_label(verdict).text);
    if (conclusion->share < 0.995)
        g_string_append_printf(line, ", for %.0f%% of the busy time", 100 * conclusion->share);
    g_string_append_printf(line, "%s.", bottleneck_clause(verdict).text);
    const char *limit = bottleneck_words(verdict->bottleneck)->limit;
    if (limit)
        g_string_append_printf(line, " The limit %s %s.",
                               verdict->ground >= BY_SIMULATION ? "seems to be" : "is", limit);
    if (summary->evidence.troubled && !verdict_blames_memory(verdict->kind))
        g_string_append(line, " In the rest of it, memory seems to be the limit at times.");
    else if (*kind_sentence(verdict))
        g_string_append_printf(line, " %s", kind_sentence(verdict));
    return g_string_free(line, false);
}

// A node that the log lacks is shown if something under it is.
static bool is_shown(const Topdown *topdown, int node) {
    for (int below = node; below < topdown_node_count(); below++)
        if (!isnan(topdown->shares[below]) && topdown_is_within(below, node))
            return true;
    return false;
}

static bool has_later_sibling(const Topdown *topdown, int node) {
    for (int later = node + 1; later < topdown_node_count(); later++)
        if (topdown_node(later)->parent == topdown_node(node)->parent && is_shown(topdown, later))
            return true;
    return false;
}

static char *branch_to(const Topdown *topdown, int node) {
    GString *branch = g_string_new(topdown_node(node)->metric);
    for (int step = node; topdown_node(step)->depth > 0; step = topdown_node(step)->parent) {
        bool goes_on = has_later_sibling(topdown, step);
        if (step == node)
            g_string_prepend(branch, goes_on ? "├ " : "└ ");
        else
            g_string_prepend(branch, goes_on ? "│" DIGIT_BLANK : DIGIT_BLANK DIGIT_BLANK);
    }
    return g_string_free(branch, false);
}

static const char *mark_of(const Conclusion *conclusion, int node) {
    const Topdown *topdown = &conclusion->cited.readings.topdown;
    bool decides = conclusion->verdict.ground == BY_TOPDOWN;
    if (topdown->refused[node])
        return "not used: see the warning";
    if (decides && topdown_is_on_path(topdown, node))
        return node == topdown->end ? "◀ bottleneck" : "◀";
    // A share counts only under a parent that is flagged.
    for (int step = node; step != NO_NODE; step = topdown_node(step)->parent)
        if (!topdown_is_flagged(topdown, step) && (step == node || !isnan(topdown->shares[step])))
            return "";
    return "flagged";
}

static void lay_out_tree(Document *document, const Summary *summary) {
    static const Column columns[] = {{"run", false, FOR_PROGRAMS},
                                     {"top-down tree", false, FOR_PEOPLE},
                                     {"metric", false, FOR_PROGRAMS},
                                     {"share", true, FOR_ALL},
                                     {"threshold", true, FOR_ALL},
                                     {"mark", false, FOR_ALL},
                                     {0}};
    const Topdown *topdown = &summary->conclusion.cited.readings.topdown;
    Table *table = NULL;
    for (int node = 0; node < topdown_node_count(); node++) {
        if (!is_shown(topdown, node))
            continue;
        if (!table) {
            table = document_table(document, "topdown", columns);
            table->audience = FOR_SCREENS;
        }
        g_autofree char *branch = branch_to(topdown, node);
        double limit = topdown->thresholds[node];
        table_text(table, summary->analysis->run->name);
        table_text(table, branch);
        table_text(table, topdown_node(node)->metric);
        table_quantity(table, topdown->shares[node], "%");
        table_number(table, limit, phrase("%.0f%%", 100 * limit));
        table_text(table, mark_of(&summary->conclusion, node));
        int parent = topdown_node(node)->parent;
        if (parent != NO_NODE && topdown_node(node)->depth > 1 &&
            topdown->shares[node] > topdown->shares[parent])
            table_set_key(table, "The nodes under memory_bound are shares of cycles and not of slots, so "
                                 "they can be larger than memory_bound itself.");
    }
}

void lay_out_verdict(Document *document, const Summary *summary, size_t runs) {
    const Verdict *verdict = &summary->conclusion.verdict;
    // Nobody reads sar's log, or a table of their own, to learn whether memory is the limit.
    if (!run_has_counters(summary->analysis->run) && verdict->ground == BY_NOTHING &&
        verdict->kind == VERDICT_UNKNOWN && isnan(summary->conclusion.cited.readings.bandwidth))
        return;
    g_autofree char *line = headline(summary, runs);
    document_add(document, ELEMENT_NOTE, verdict->kind == VERDICT_BANDWIDTH_BOUND ? TONE_ALERT : TONE_ANSWER,
                 "%s", line);
    g_autoptr(GPtrArray) evidence = verdict_evidence(summary);
    if (runs > 1)
        SAY(evidence, "These figures are from a typical run, %s.", summary->analysis->run->name);
    document_items(document, evidence);
    if (verdict->kind != VERDICT_IDLE)
        lay_out_tree(document, summary);
    const char *help = bottleneck_words(verdict->bottleneck)->help;
    if (help)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "What tends to help is %c%s", g_ascii_tolower(*help),
                     help + 1);
    g_autoptr(GPtrArray) advice = verdict_advice(summary);
    if (advice->len)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "To find out more:");
    document_items(document, advice);
}

json_t *json_of_verdict(const Verdict *verdict) {
    return json_pack("{ss ss ss}", "kind", verdict_name(verdict->kind), "bottleneck",
                     bottleneck_name(verdict->bottleneck), "basis", verdict_basis(verdict));
}

static json_t *json_of_tree(const Topdown *topdown) {
    json_t *nodes = json_array();
    for (int node = 0; node < topdown_node_count(); node++) {
        const Node *own = topdown_node(node);
        if (!is_shown(topdown, node))
            continue;
        const char *parent = own->parent == NO_NODE ? NULL : topdown_node(own->parent)->metric;
        json_array_append_new(
            nodes,
            json_pack("{ss so so sf sb sb}", "metric", own->metric, "parent", json_of_text(parent), "share",
                      json_of_number(topdown->shares[node]), "threshold", topdown->thresholds[node],
                      "on_path", topdown_is_on_path(topdown, node), "refused", topdown->refused[node]));
    }
    return nodes;
}

static json_t *json_of_budget(const Budget *budget) {
    json_t *costs = json_object();
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (!isnan(budget->costs[cause]))
            json_object_set_new(costs, cause_metric(cause), json_of_number(budget->costs[cause]));
    return costs;
}

json_t *json_of_conclusion(const Summary *summary) {
    const Conclusion *conclusion = &summary->conclusion;
    const Readings *readings = &conclusion->cited.readings;
    g_autoptr(GPtrArray) evidence = verdict_evidence(summary);
    g_autoptr(GPtrArray) advice = verdict_advice(summary);
    json_t *verdict = json_of_verdict(&conclusion->verdict);
    json_object_set_new(verdict, "share", json_real(conclusion->share));
    json_object_set_new(verdict, "evidence", json_of_sentences(evidence));
    json_object_set_new(verdict, "help",
                        json_of_text(bottleneck_words(conclusion->verdict.bottleneck)->help));
    json_object_set_new(verdict, "next", json_of_sentences(advice));
    json_object_set_new(verdict, "topdown", json_of_tree(&readings->topdown));
    json_object_set_new(verdict, "simulation", json_of_simulation(summary));
    json_object_set_new(verdict, "budget", json_of_budget(&readings->budget));
    return verdict;
}
