#include "stats/verdict/topdown.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/metrics/platforms.h"
#include "stats/verdict/physics.h"

#define LEVEL_ONE_NODES 4
// A share that is printed as 0% can hide this much.
#define ROUNDED_IPC 0.15

enum { METRIC, PARENT, THRESHOLD, E_CORE, WEIGHT, BOTTLENECK, UNLESS, COLUMNS };

typedef struct {
    GPtrArray *rows;
    Node nodes[MAX_NODES];
    int count;
} Tree;

static int find_node(const Tree *tree, const char *metric) {
    for (int i = 0; i < tree->count; i++)
        if (g_str_equal(tree->nodes[i].metric, metric))
            return i;
    return NO_NODE;
}

static void *load_tree(G_GNUC_UNUSED void *unused) {
    Tree *tree = g_new0(Tree, 1);
    tree->rows = builtin_table("topdown.tsv", COLUMNS);
    g_assert(tree->rows->len <= MAX_NODES);
    FOR_EACH (char *, row, tree->rows) {
        int parent = find_node(tree, row[PARENT]);
        Node node = {.metric = row[METRIC],
                     .parent = parent,
                     .unless = find_node(tree, row[UNLESS]),
                     .depth = parent == NO_NODE ? 0 : tree->nodes[parent].depth + 1,
                     .threshold = g_ascii_strtod(row[THRESHOLD], NULL),
                     .e_core_threshold = g_ascii_strtod(row[*row[E_CORE] ? E_CORE : THRESHOLD], NULL),
                     .weight = *row[WEIGHT] ? g_ascii_strtod(row[WEIGHT], NULL) : 1,
                     .bottleneck = bottleneck_named(row[BOTTLENECK])};
        tree->nodes[tree->count++] = node;
    }
    return tree;
}

static const Tree *the_tree(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_tree, NULL);
}

int topdown_node_count(void) {
    return the_tree()->count;
}

const Node *topdown_node(int index) {
    return &the_tree()->nodes[index];
}

int topdown_node_of(const char *metric) {
    return find_node(the_tree(), metric);
}

// perf's stalled-cycles-frontend and -backend count other things on each CPU: on Sandy Bridge the first
// includes the second, and on Zen 3 both are near 0 whatever runs. On Arm they are the tree's own.
static bool has_generic_stalls(const Metric *metric, const Run *run) {
    FOR_EACH (Term, counter, metric->counters) {
        const Event *event = term_event(counter);
        bool generic = counter->by_role && g_str_has_prefix(event->meaning.base, "stalled-cycles-");
        if (generic && run_vendor(run) != VENDOR_ARM)
            return true;
    }
    return false;
}

Metric *topdown_metric(Analysis *analysis, int node) {
    const Node *own = topdown_node(node);
    if (own->unless != NO_NODE && topdown_metric(analysis, own->unless))
        return NULL;
    Metric *metric = analysis_builtin(analysis, own->metric);
    return metric && !has_generic_stalls(metric, analysis->run) ? metric : NULL;
}

bool topdown_is_within(int node, int ancestor) {
    while (node != NO_NODE && node != ancestor)
        node = topdown_node(node)->parent;
    return node != NO_NODE;
}

bool bottleneck_is_within(Bottleneck part, Bottleneck whole) {
    for (int node = 0; node < topdown_node_count(); node++) {
        if (topdown_node(node)->bottleneck != part)
            continue;
        for (int above = node; above != NO_NODE; above = topdown_node(above)->parent)
            if (topdown_node(above)->bottleneck == whole)
                return true;
    }
    return part == whole;
}

static bool uses_metric(const Metric *metric, const char *name) {
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    term_collect(metric->term->left, TERM_METRIC, steps);
    FOR_EACH (Term, step, steps)
        if (g_str_equal(step->name, name))
            return true;
    return false;
}

static Topdown read_shares(Analysis *analysis, Nanos from, Nanos to) {
    Topdown topdown = {.end = NO_NODE};
    const Metric *backend = topdown_metric(analysis, topdown_node_of("backend_bound"));
    bool is_e_core = backend && uses_metric(backend, "atom_slots");
    for (int node = 0; node < topdown_node_count(); node++) {
        topdown.shares[node] = metric_mean(topdown_metric(analysis, node), from, to);
        topdown.thresholds[node] =
            is_e_core ? topdown_node(node)->e_core_threshold : topdown_node(node)->threshold;
    }
    return topdown;
}

// NAN if the shares of level 1 can be true together; else their sum.
static double impossible_sum(const Topdown *topdown) {
    double sum = 0;
    int known = 0;
    for (int node = 0; node < topdown_node_count(); node++) {
        const Node *own = topdown_node(node);
        double share = topdown->shares[node];
        if (own->depth > 0 || isnan(share) || !physics_allows(own->metric, share))
            continue;
        sum += share;
        known++;
    }
    bool too_little = known == LEVEL_ONE_NODES ? sum < threshold("topdown.least_sum") : known > 1 && sum == 0;
    return too_little || sum > threshold("topdown.most_sum") ? sum : NAN;
}

// Tools that make bad speculation the rest print 90% of it where a counter of the others is dead.
static bool retires_too_little(Analysis *analysis, Nanos from, Nanos to) {
    double retiring = metric_mean(topdown_metric(analysis, topdown_node_of("retiring")), from, to);
    return retiring >= 0 && metric_mean(analysis_metric(analysis, "ipc"), from, to) >
                                threshold("topdown.most_ipc") * retiring + ROUNDED_IPC;
}

static bool is_refused(const Topdown *topdown, int node) {
    const Node *own = topdown_node(node);
    double share = topdown->shares[node];
    if (!physics_allows(own->metric, share))
        return true;
    for (int above = own->parent; above != NO_NODE; above = topdown_node(above)->parent)
        if (topdown->refused[above] ||
            !physics_allows_pair(own->metric, share, topdown_node(above)->metric, topdown->shares[above]))
            return true;
    return false;
}

static void refuse_shares(Analysis *analysis, Topdown *topdown, Nanos from, Nanos to) {
    int count = topdown_node_count();
    bool all = !isnan(impossible_sum(topdown)) || retires_too_little(analysis, from, to) ||
               retires_too_little(analysis, INT64_MIN, INT64_MAX);
    for (int node = 0; node < count; node++)
        topdown->refused[node] = !isnan(topdown->shares[node]) && (all || is_refused(topdown, node));
    // What is worked out from a refused share, as core_bound is from memory_bound, falls with it.
    for (int source = 0; source < count; source++)
        for (int node = 0; topdown->refused[source] && node < count; node++)
            if (!isnan(topdown->shares[node]) &&
                uses_metric(topdown_metric(analysis, node), topdown_node(source)->metric))
                topdown->refused[node] = true;
}

static bool is_known(const Topdown *topdown, int node) {
    return !isnan(topdown->shares[node]) && !topdown->refused[node];
}

double topdown_share(const Topdown *topdown, const char *metric) {
    int node = topdown_node_of(metric);
    return is_known(topdown, node) ? topdown->shares[node] : NAN;
}

bool topdown_is_flagged(const Topdown *topdown, int node) {
    return is_known(topdown, node) && topdown->shares[node] > topdown->thresholds[node];
}

static double weighed_share(const Topdown *topdown, int node) {
    return topdown->shares[node] * topdown_node(node)->weight;
}

// The largest flagged child. One that the log lacks is stood in for by its own largest flagged child.
static int largest_child(const Topdown *topdown, int parent) {
    int largest = NO_NODE;
    for (int node = 0; node < topdown_node_count(); node++) {
        if (topdown_node(node)->parent != parent)
            continue;
        int candidate = isnan(topdown->shares[node]) ? largest_child(topdown, node) : node;
        if (candidate == NO_NODE || !topdown_is_flagged(topdown, candidate))
            continue;
        if (largest == NO_NODE || weighed_share(topdown, candidate) > weighed_share(topdown, largest))
            largest = candidate;
    }
    return largest;
}

// With no stall worth a flag, what is left is the work itself.
static int end_without_flags(const Topdown *topdown) {
    for (int node = 0; node < topdown_node_count(); node++)
        if (topdown_node(node)->depth == 0 && !is_known(topdown, node))
            return NO_NODE;
    return topdown_node_of("retiring");
}

Topdown topdown_read(Analysis *analysis, Nanos from, Nanos to) {
    Topdown topdown = read_shares(analysis, from, to);
    refuse_shares(analysis, &topdown, from, to);
    for (int next = largest_child(&topdown, NO_NODE); next != NO_NODE; next = largest_child(&topdown, next))
        topdown.end = next;
    if (topdown.end == NO_NODE)
        topdown.end = end_without_flags(&topdown);
    return topdown;
}

bool topdown_is_on_path(const Topdown *topdown, int node) {
    return topdown_is_within(topdown->end, node);
}

void topdown_check(Analysis *analysis) {
    Topdown topdown = read_shares(analysis, INT64_MIN, INT64_MAX);
    double sum = impossible_sum(&topdown);
    if (!isnan(sum))
        warnings_add(analysis->warnings, WARN_IMPOSSIBLE_SHARE,
                     "the top-down shares of level 1 add up to %s, so the verdict does not use them; either "
                     "their counters are dead or did not cover the same time, or the CPU has more slots per "
                     "cycle than bwlens assumes",
                     quantity(sum, "%").text);
    else if (retires_too_little(analysis, INT64_MIN, INT64_MAX))
        warnings_add(
            analysis->warnings, WARN_INCONSISTENT,
            "retiring is only %s, which is too little for an IPC of %s, so the verdict does not use the "
            "top-down shares; their counters are dead, or did not cover the same time",
            quantity(topdown.shares[topdown_node_of("retiring")], "%").text,
            quantity(analysis_metric(analysis, "ipc")->mean, "1").text);
}
