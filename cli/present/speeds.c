#include "cli/present/findings.h"

#include "collect/machine.h"

static const char *const kernel_names[STREAM_KERNELS] = {"read", "copy", "triad"};

static const Trial *last_trial(const Speeds *speeds) {
    return &speeds->trials[speeds->count - 1];
}

// `which` gets the kernel and its threads, in words.
static double best_rate(const Speeds *speeds, Phrase *which) {
    size_t kernel = 0;
    const Trial *trial = speeds_fastest(speeds, &kernel);
    *which = phrase("%s on %zu thread%s", kernel_names[kernel], trial->threads, plural(trial->threads));
    return trial->best[kernel].rate;
}

json_t *json_of_speeds(const Speeds *speeds) {
    g_auto(Machine) machine = machine_read();
    Phrase which = {""};
    Peak peak = {.rate = best_rate(speeds, &which)};
    g_autofree char *source = g_strconcat(PEAK_SOURCE ", ", which.text, NULL);
    peak.source = source;
    json_t *kernels = json_array();
    for (const Trial *trial = speeds->trials; trial <= last_trial(speeds); trial++)
        for (size_t k = 0; k < STREAM_KERNELS; k++)
            json_array_append_new(kernels, json_pack("{ss sI sf sI}", "name", kernel_names[k], "threads",
                                                     (json_int_t)trial->threads, "bandwidth",
                                                     trial->best[k].rate, "bytes", (json_int_t)trial->bytes));
    json_t *result = json_pack("{so so ss sb so}", "peak", json_of_peak(&peak), "kernels", kernels, "vectors",
                               speeds->kernels->name, "non_temporal", speeds->kernels->non_temporal, "cpu",
                               json_of_text(machine.cpu));
    json_object_set_new(result, "latency_s", json_real(speeds->latency.seconds));
    json_object_set_new(result, "cache_bytes", json_integer((json_int_t)speeds->latency.cache));
    json_object_set_new(result, "flops", json_real(speeds_flops(speeds)));
    json_object_set_new(result, "clock_hz", json_real(speeds->latency.clock));
    return result;
}

static void lay_out_kernels(Document *document, const Speeds *speeds) {
    static const Column columns[] = {{"kernel"}, {"threads", true}, {"bandwidth", true}, {0}};
    Table *table = document_table(document, "kernels", columns);
    for (const Trial *trial = speeds->trials; trial <= last_trial(speeds); trial++) {
        for (size_t k = 0; k < STREAM_KERNELS; k++) {
            table_text(table, kernel_names[k]);
            table_count(table, trial->threads);
            table_quantity(table, trial->best[k].rate, "B/s");
        }
    }
}

void lay_out_speeds(Document *document, const Speeds *speeds) {
    const Trial *last = last_trial(speeds);
    Phrase which = {""};
    double rate = best_rate(speeds, &which);
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, PEAK_HEADLINE " %s, by %s.", quantity(rate, "B/s").text,
                 which.text);
    document_add(document, ELEMENT_ITEM, TONE_PLAIN, "A load from DRAM takes %s, with ordinary pages.",
                 quantity(speeds->latency.seconds, "s").text);
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "One thread gets %s of last-level cache; the kernel states %s.",
                 quantity(speeds->latency.cache, "B").text,
                 speeds->trials[0].cache > 0 ? quantity(speeds->trials[0].cache, "B").text : "none");
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "Multiply-adds in double precision reach %s, on %zu thread%s at about %s.",
                 quantity(speeds_flops(speeds), "FLOP/s").text, last->threads, plural(last->threads),
                 quantity(speeds->latency.clock, "Hz").text);
    lay_out_kernels(document, speeds);
    document_add(
        document, ELEMENT_ITEM, TONE_PLAIN,
        "Bytes are those that a kernel asks for: 8 an element for read, 16 for copy and 24 for triad.%s",
        speeds->kernels->non_temporal ? " Stores are non-temporal, so they cause no further reads." : "");
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "Each figure is the best pass of 0.1 s or more, with %s vectors and verified results. The "
                 "arrays take %s.",
                 speeds->kernels->name, quantity(last->bytes, "B").text);
}
