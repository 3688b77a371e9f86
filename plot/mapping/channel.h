// One way in which a chart tells cells apart, such as the x axis or the series: by factors, by metrics, or by
// both.
#pragma once

#include "plot/mapping/chart.h"

typedef struct {
    GPtrArray *factors;
    bool by_metric;
    // Set by channel_fill().
    GPtrArray *titles; // per place
    GArray *keys;      // likewise
    size_t *places;    // per metric and cell; NO_PLACE for a cell that lacks a level, or is hidden
    size_t cells;
} Channel;

// Without factors, it has one place for all.
Channel channel_new(void);
void channel_clear(Channel *channel);
// Reads "arch", "arch,isa" or "metric". `text` may be NULL.
bool channel_read(Channel *channel, const Results *results, const char *flag, const char *text,
                  GError **error);
// `metrics` are size_t, of the pivot's.
void channel_fill(Channel *channel, Figure *figure, const Pivot *pivot, const GArray *metrics);
// Gives place i the place `moves[i]`, of `count`. Where several move to one, the first keeps its title.
void channel_rearrange(Channel *channel, const size_t *moves, size_t count, size_t metrics);
// "threads", or "arch and isa".
const char *channel_name(const Channel *channel, Figure *figure, const Query *query);

static inline size_t channel_place(const Channel *channel, size_t cell, size_t metric_slot) {
    return channel->places[metric_slot * channel->cells + cell];
}

static inline bool channel_is_used(const Channel *channel) {
    return channel->factors->len || channel->by_metric;
}

// NULL unless it is just one factor.
static inline const Factor *channel_factor(const Channel *channel) {
    return channel->factors->len == 1 && !channel->by_metric ? channel->factors->pdata[0] : NULL;
}
