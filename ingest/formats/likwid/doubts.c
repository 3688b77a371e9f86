#include "ingest/formats/likwid/likwid.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"

// No CPU's clock is this fast.
#define MOST_HERTZ 10e9
// Seconds. A marker costs microseconds, which only briefer calls feel.
#define BRIEF_CALL 1e-3
#define LINE_BYTES 64
// Printed runtimes have few digits.
#define MOST_RATIO 1.25
#define LEAST_SECONDS 1e-3

typedef struct {
    int cpu;
    double lines;
} ChannelCount;

static double largest(const GArray *figures) {
    double most = NAN;
    for (size_t i = 0; i < figures->len; i++)
        most = fmax(most, g_array_index(figures, LikwidFigure, i).value);
    return most;
}

void doubts_note_calls(Doubts *doubts, const GArray *figures) {
    doubts->most_calls = largest(figures);
}

static void add_to_channel(Doubts *doubts, int channel, LikwidFigure figure) {
    if (!doubts->channels)
        doubts->channels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Phrase key = phrase("%d %d", figure.cpu, channel);
    ChannelCount *count = g_hash_table_lookup(doubts->channels, key.text);
    if (!count)
        g_hash_table_insert(doubts->channels, g_strdup(key.text), count = g_new0(ChannelCount, 1));
    count->cpu = figure.cpu;
    count->lines += figure.value;
}

void doubts_note_counts(Doubts *doubts, const char *event, const char *counter, const GArray *figures) {
    if (text_is_one_of(event, "CPU_CLK_UNHALTED_CORE|ACTUAL_CPU_CLOCK|CPU_CLOCKS_UNHALTED|CPU_CYCLES"))
        doubts->most_cycles = fmax(doubts->most_cycles, largest(figures));
    int channel = 0;
    if (!text_index(counter, "MBOX", &channel) && !text_index(counter, "UMC", &channel))
        return;
    doubts->has_blank_channel |= isnan(largest(figures));
    for (size_t i = 0; i < figures->len && text_after(event, "CAS_COUNT_") && !text_has(event, "ALL"); i++)
        if (g_array_index(figures, LikwidFigure, i).value > 0)
            add_to_channel(doubts, channel, g_array_index(figures, LikwidFigure, i));
}

void doubts_note_metric(Doubts *doubts, const char *label, const GArray *figures) {
    if (!doubts->printed && text_equal(label, "Memory bandwidth [MBytes/s]"))
        doubts->printed = g_array_copy((GArray *)figures);
}

static void check_clock(const Doubts *doubts, double seconds, Import *import) {
    if (!(doubts->most_cycles > MOST_HERTZ * seconds && seconds > 0))
        return;
    if (doubts->most_calls > 0 && seconds / doubts->most_calls > BRIEF_CALL) {
        import_warn(
            import, WARN_INCONSISTENT,
            "the cycles would take a clock of %s, so a counter wrapped, or ran outside the region too; "
            "do not quote the counts, and measure again",
            quantity(doubts->most_cycles / seconds, "Hz").text);
        return;
    }
    import_warn(import, WARN_COUNTER_MEANING,
                "the counts would take a clock of over 10 GHz, so the region is too short to measure, "
                "and its counts are mostly the marker's own overhead; mark a longer stretch");
    facts_add(import->run->facts, FACT_TOO_BRIEF, "yes");
}

static void check_traffic(const Doubts *doubts, const Runtimes *runtimes, Import *import) {
    double fastest = 0, counted = 0, printed = 0;
    g_autoptr(GList) channels = g_hash_table_get_values(doubts->channels);
    for (const GList *link = channels; link; link = link->next) {
        const ChannelCount *channel = link->data;
        double seconds = runtime_of_cpu(runtimes, channel->cpu);
        double rate = seconds >= LEAST_SECONDS ? channel->lines * LINE_BYTES / seconds : NAN;
        fastest = fmax(fastest, rate);
        counted += rate;
    }
    for (size_t i = 0; doubts->printed && i < doubts->printed->len; i++)
        printed += 1e6 * fmax(g_array_index(doubts->printed, LikwidFigure, i).value, 0);
    if (fastest > threshold("impossible.channel"))
        import_warn(import, WARN_INCONSISTENT,
                    "a memory channel would have moved %s, which none can, so its counters also ran between "
                    "the region's calls; do not quote the bandwidth, and mark a longer stretch",
                    quantity(fastest, "B/s").text);
    if (printed > 0 && (printed > MOST_RATIO * counted || counted > MOST_RATIO * printed))
        import_warn(
            import, WARN_INCONSISTENT,
            "the log prints a memory bandwidth of %s, which is used, but its own counts of cache lines "
            "make %s; check the group's formula, and that no rows are missing",
            quantity(printed, "B/s").text, quantity(counted, "B/s").text);
}

void doubts_tell(const Doubts *doubts, const Runtimes *runtimes, Import *import) {
    if (doubts->has_blank_channel)
        import_warn(import, WARN_SOME_CHANNELS,
                    "some memory channels have no count, and are left out; if they hold memory, the "
                    "bandwidth is too low");
    check_clock(doubts, runtimes->longest, import);
    if (doubts->channels && !facts_text(import->run->facts, FACT_TOO_BRIEF))
        check_traffic(doubts, runtimes, import);
}

void doubts_clear(Doubts *doubts) {
    g_clear_pointer(&doubts->channels, g_hash_table_unref);
    g_clear_pointer(&doubts->printed, g_array_unref);
    *doubts = (Doubts){0};
}
