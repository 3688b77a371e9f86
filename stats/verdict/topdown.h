// The top-down tree of data/topdown.tsv, filled for one stretch of a run, and the path to its bottleneck.
#pragma once

#include "stats/run/analysis.h"
#include "stats/verdict/bottleneck.h"

#define MAX_NODES 16
#define NO_NODE (-1)

typedef struct {
    const char *metric;
    int parent, unless; // or NO_NODE
    int depth;          // 0 on level 1
    double threshold, e_core_threshold;
    double weight; // of its share, against those of its siblings
    Bottleneck bottleneck;
} Node;

typedef struct {
    double shares[MAX_NODES];     // NAN where the log gives none
    double thresholds[MAX_NODES]; // for this kind of core
    bool refused[MAX_NODES]; // the share is impossible, or contradicts its parent, and so decides nothing
    int end;                 // the last node of the path to the bottleneck, or NO_NODE
} Topdown;

// Parents come before their children.
int topdown_node_count(void);
const Node *topdown_node(int index);
int topdown_node_of(const char *metric);
// The node's metric, if the log gives it as a top-down share; else NULL.
Metric *topdown_metric(Analysis *analysis, int node);

Topdown topdown_read(Analysis *analysis, Nanos from, Nanos to);
// NAN if it is missing or refused.
double topdown_share(const Topdown *topdown, const char *metric);
bool topdown_is_flagged(const Topdown *topdown, int node);
bool topdown_is_on_path(const Topdown *topdown, int node);
// Whether `node` is `ancestor`, or lies under it.
bool topdown_is_within(int node, int ancestor);
// Whether the first is the second or lies under it, as dram does under memory.
bool bottleneck_is_within(Bottleneck part, Bottleneck whole);
// Warns if the shares of level 1 cannot all be true.
void topdown_check(Analysis *analysis);
