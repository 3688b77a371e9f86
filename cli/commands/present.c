#include "cli/commands/commands.h"

#include "cli/commands/output.h"
#include "cli/present/progress.h"
#include "ingest/base/text.h"

#include <unistd.h>

#define SCHEMA 1

void warnings_print(const Warnings *warnings) {
    progress_clear();
    fflush(stdout);
    g_autoptr(GPtrArray) messages = warnings_for_people(warnings);
    FOR_EACH (char, message, messages)
        fprintf(stderr, "warning: %s\n", message);
}

json_t *json_of_result(json_t *result, const Warnings *warnings) {
    json_t *whole = json_pack("{si}", "schema", SCHEMA);
    json_object_update_new(whole, result);
    json_object_set_new(whole, "warnings", json_of_warnings(warnings));
    return whole;
}

void json_write(FILE *out, void *json) {
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
}

static int present(const Options *options, Writer writer, void *data, const Warnings *warnings,
                   GError **error) {
    if (!output_write(options, options->flags.printed_to, writer, data, error))
        return EXIT_FAULT;
    warnings_print(warnings);
    return EXIT_DONE;
}

int present_json(const Options *options, json_t *result, const Warnings *warnings, GError **error) {
    json_auto_t *whole = json_of_result(result, warnings);
    return present(options, json_write, whole, warnings, error);
}

// A view of the tables of one name. NULL if there is none.
static GPtrArray *only_table(const Document *document, const char *name, GError **error) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (Element, element, document) {
        if (element->kind != ELEMENT_TABLE)
            continue;
        if (text_equal(element->table.name, name))
            g_ptr_array_add(kept, element);
        if (!strstr(names->str, element->table.name))
            text_list_add(names, ", ", element->table.name);
    }
    return kept->len ? g_steal_pointer(&kept)
                     : FAIL_NULL(error, "this result has no table '%s'; choose from %s", name, names->str);
}

static bool wants_colour(void) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool warning_is_grave(const Warning *warning) {
    return warning_is(warning, WARN_FAILED_RUNS) || warning_is(warning, WARN_INCOMPLETE_RUNS) ||
           warning_is(warning, WARN_IDENTICAL_LOGS);
}

void add_grave_warnings(Document *document, const Warnings *warnings) {
    Document *notes = document_new();
    Table *first = document_first_for_programs(document);
    FOR_EACH (Warning, warning, warnings) {
        if (!warning_is_grave(warning))
            continue;
        document_add(notes, ELEMENT_NOTE, TONE_ALERT, "Warning: %s.", warning->text);
        // The rows of several tables may follow each other under one heading.
        FOR_EACH (Element, element, document)
            if (first && element->kind == ELEMENT_TABLE && g_str_equal(element->table.name, first->name))
                table_add_constant(&element->table, warning->code, warning->text);
    }
    document_insert(document, 0, notes);
}

typedef struct {
    const Options *options;
    const Document *document;
} Printing;

static void write_document(FILE *out, void *data) {
    const Options *options = ((Printing *)data)->options;
    const Document *document = ((Printing *)data)->document;
    if (options->format == FORMAT_MARKDOWN)
        render_markdown(out, document);
    else if (options->format == FORMAT_CSV)
        render_csv(out, document);
    else if (options->format == FORMAT_LATEX)
        render_latex(out, document, options->style.width, options->flags.style || options->flags.wide);
    else
        render_text(out, document, out == stdout && wants_colour());
}

int present_document(const Options *options, Document *document, const Warnings *warnings, GError **error) {
    add_grave_warnings(document, warnings);
    g_autoptr(GPtrArray) shown =
        options->flags.table ? only_table(document, options->flags.table, error) : g_ptr_array_ref(document);
    if (!shown)
        return EXIT_FAULT;
    document_relabel(document, options->plan.query.labels);
    // A table that is asked for by name is shown, whoever it is meant for.
    FOR_EACH (Element, element, shown)
        if (options->flags.table && (shown->len == 1 || element->table.audience == FOR_SCREENS))
            element->table.audience = FOR_ALL;
    bool has_table = false;
    FOR_EACH (Element, element, shown)
        has_table |= element->kind == ELEMENT_TABLE;
    if (options->format == FORMAT_CSV && !has_table && !options->flags.output) {
        (void)FAIL(error, "this result has no table to give as CSV; use --format json");
        return EXIT_FAULT;
    }
    return present(options, write_document, &(Printing){options, shown}, warnings, error);
}
