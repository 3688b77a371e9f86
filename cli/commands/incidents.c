#include "cli/commands/commands.h"

#include "cli/present/findings.h"
#include "ingest/base/text.h"

#define USUAL_TOP 3

// A write-up needs to say where its figures are from.
static void lay_out_sources(Document *document, const Study *study) {
    g_autoptr(GString) list = g_string_new("");
    FOR_EACH (Analysis, analysis, study->analyses) {
        g_autoptr(GPtrArray) sources = run_sources(analysis->run);
        FOR_EACH (Track, track, sources)
            text_list_add(list, ", ", track->path);
        FOR_EACH (char, path, analysis->run->joined_paths)
            text_list_add(list, ", ", path);
    }
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Sources: %s.", list->str);
}

static int run_incidents(Options *options, GError **error) {
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_RECORDINGS, error);
    const PostMortem *post_mortem = study ? study_post_mortem(study, error) : NULL;
    if (!post_mortem)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    if (options->format == FORMAT_JSON)
        return present_json(options, json_of_post_mortem(post_mortem, study->analyses), warnings, error);
    g_autoptr(Document) document = document_new();
    size_t count = post_mortem->incidents->len, top = options->mapping.most_rows;
    if (top == 0)
        top = post_mortem->of_windows || options->format == FORMAT_CSV ? count : USUAL_TOP;
    lay_out_post_mortem_answer(document, post_mortem, study->analyses);
    for (size_t i = 0; i < MIN(count, top); i++)
        lay_out_incident(document, post_mortem->incidents->pdata[i], i + 1);
    if (count > top)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "%zu more weigh%s less; --top %zu lists them all.",
                     count - top, count - top == 1 ? "s" : "", count);
    lay_out_background(document, post_mortem);
    if (options->format == FORMAT_MARKDOWN)
        lay_out_sources(document, study);
    return present_document(options, document, warnings, error);
}

const Command incidents_command = {
    "incidents", "LOG...",
    "A post-mortem: when it went wrong, what moved first, and who did it\n"
    "All the logs are one recording; a factor such as {host} makes one of each level.",
    "  bwlens incidents logs/ --value 'served=served=(\\d+)'\n"
    "  bwlens incidents logs/ --metric p99 --format markdown\n"
    "  bwlens incidents logs/ --window 'slow=14:05..14:10'\n"
    "  bwlens incidents '{host}/sar.txt'\n",
    run_incidents};
