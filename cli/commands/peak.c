#include "collect/peak.h"
#include "cli/commands/commands.h"
#include "cli/commands/output.h"
#include "collect/machine.h"
#include "ingest/base/text.h"

static const char *const kernel_names[KERNEL_COUNT] = {"read", "copy", "triad"};

typedef struct {
    const Kernels *kernels;
    Trial trials[2];
    size_t count;
    double rate;
    Phrase best;
} Measurement;

static const Kernels *choose_kernels(const char *name, GError **error) {
    g_autoptr(GPtrArray) available = kernels_available();
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (Kernels, kernels, available)
        text_list_add(names, "|", kernels->name);
    int index = options_pick("on this CPU, --vectors", name, names->str, error);
    return index < 0 ? NULL : available->pdata[index];
}

static void find_best(Measurement *measurement) {
    for (const Trial *trial = measurement->trials; trial < measurement->trials + measurement->count;
         trial++) {
        for (size_t k = 0; k < KERNEL_COUNT; k++) {
            if (trial->best[k].rate > measurement->rate)
                measurement->best =
                    phrase("%s on %zu thread%s", kernel_names[k], trial->threads, plural(trial->threads));
            measurement->rate = fmax(measurement->rate, trial->best[k].rate);
        }
    }
}

static json_t *json_of_measurement(const Measurement *measurement) {
    g_auto(Machine) machine = machine_read();
    g_autofree char *source = g_strconcat(PEAK_SOURCE ", ", measurement->best.text, NULL);
    json_t *kernels = json_array();
    for (const Trial *trial = measurement->trials; trial < measurement->trials + measurement->count; trial++)
        for (size_t k = 0; k < KERNEL_COUNT; k++)
            json_array_append_new(kernels, json_pack("{ss sI sf sI}", "name", kernel_names[k], "threads",
                                                     (json_int_t)trial->threads, "bandwidth",
                                                     trial->best[k].rate, "bytes", (json_int_t)trial->bytes));
    return json_pack("{so so ss sb so}", "peak", json_of_peak(&(Peak){measurement->rate, false, source}),
                     "kernels", kernels, "vectors", measurement->kernels->name, "non_temporal",
                     measurement->kernels->non_temporal, "cpu", json_of_text(machine.cpu));
}

static void lay_out(Document *document, const Measurement *measurement) {
    static const Column columns[] = {{"kernel"}, {"threads", true}, {"bandwidth", true}, {0}};
    const Trial *last = &measurement->trials[measurement->count - 1];
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, PEAK_HEADLINE " %s, by %s.",
                 quantity(measurement->rate, "B/s").text, measurement->best.text);
    Table *table = document_table(document, "kernels", columns);
    for (const Trial *trial = measurement->trials; trial <= last; trial++) {
        for (size_t k = 0; k < KERNEL_COUNT; k++) {
            table_text(table, kernel_names[k]);
            table_count(table, trial->threads);
            table_quantity(table, trial->best[k].rate, "B/s");
        }
    }
    document_add(
        document, ELEMENT_ITEM, TONE_PLAIN,
        "Bytes are those that a kernel asks for: 8 an element for read, 16 for copy and 24 for triad.%s",
        measurement->kernels->non_temporal ? " Stores are non-temporal, so they cause no further reads."
                                           : "");
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "Each figure is the best pass of 0.1 s or more, with %s vectors and verified results. The "
                 "arrays take %s, and the last-level cache %s.",
                 measurement->kernels->name, quantity(last->bytes, "B").text,
                 last->cache > 0 ? quantity(last->cache, "B").text : "is not known");
}

static int run_peak(Options *options, GError **error) {
    if (*options->arguments) {
        (void)FAIL(error, "peak takes no argument; to keep its result, give -o FILE");
        return EXIT_FAULT;
    }
    Measurement measurement = {choose_kernels(options->flags.vectors, error)};
    g_autoptr(Warnings) doubts = warnings_new();
    warnings_copy(doubts, options->warnings);
    if (!measurement.kernels || !output_check(options, NULL, error) ||
        !(measurement.count = peak_measure(measurement.kernels, measurement.trials, doubts, error)))
        return EXIT_FAULT;
    find_best(&measurement);
    g_autoptr(Document) document = document_new();
    lay_out(document, &measurement);
    const char *file = options->flags.output;
    bool as_json = options->format == FORMAT_JSON || g_strcmp0(file, "-") == 0;
    if (as_json)
        present_json(json_of_measurement(&measurement), doubts);
    else if (!present_document(options, document, doubts, error))
        return EXIT_FAULT;
    json_auto_t *whole = json_of_result(json_of_measurement(&measurement), doubts);
    return !file || g_str_equal(file, "-") || output_write(options, NULL, json_write, whole, error)
               ? EXIT_DONE
               : EXIT_FAULT;
}

const Command peak_command = {
    "peak",
    "[-o FILE]",
    "Measure the bandwidth that this machine sustains\nThe file is JSON, for --peak.",
    "  bwlens peak -o peak.json\n  taskset -c 0-15 bwlens peak --format json\n",
    TAKES_FORMAT | TAKES_OUTPUT | TAKES_VECTORS,
    run_peak,
    "binary"};
