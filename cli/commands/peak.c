#include "cli/commands/commands.h"
#include "cli/commands/output.h"
#include "cli/present/findings.h"
#include "ingest/base/text.h"

static const Kernels *choose_kernels(const char *name, GError **error) {
    g_autoptr(GPtrArray) available = kernels_available();
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (Kernels, kernels, available)
        text_list_add(names, "|", kernels->name);
    int index = options_pick("on this CPU, --vectors", name, names->str, error);
    return index < 0 ? NULL : available->pdata[index];
}

static int run_peak(Options *options, GError **error) {
    if (*options->arguments) {
        (void)FAIL(error, "peak takes no argument; to keep its result, give -o FILE");
        return EXIT_FAULT;
    }
    const Kernels *kernels = choose_kernels(options->flags.vectors, error);
    Speeds speeds = {0};
    g_autoptr(Warnings) doubts = warnings_new();
    warnings_copy(doubts, options->warnings);
    if (!kernels || !output_check(options, options->flags.output, error) ||
        !peak_measure(kernels, &speeds, doubts, error))
        return EXIT_FAULT;
    g_autoptr(Document) document = document_new();
    lay_out_speeds(document, &speeds);
    const char *file = options->flags.output;
    bool as_json = options->format == FORMAT_JSON || g_strcmp0(file, "-") == 0;
    int status = as_json ? present_json(options, json_of_speeds(&speeds), doubts, error)
                         : present_document(options, document, doubts, error);
    if (status != EXIT_DONE)
        return status;
    json_auto_t *whole = json_of_result(json_of_speeds(&speeds), doubts);
    return !file || g_str_equal(file, "-") || output_write(options, file, json_write, whole, error)
               ? EXIT_DONE
               : EXIT_FAULT;
}

const Command peak_command = {
    "peak", "[-o FILE]",
    "Measure the bandwidth, latency, cache and FLOP/s of this machine\nThe file is JSON, for --peak.",
    "  bwlens peak -o peak.json\n  taskset -c 0-15 bwlens peak --format json\n", run_peak};
