#include "cli/commands/report/page.h"

#include "cli/present/explorer.h"
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"

#define MOST_INPUTS_LISTED 2000

void page_add_heading(Page *page, const char *text) {
    document_add(page->document, ELEMENT_HEADING, TONE_PLAIN, "%s", text);
}

void page_show_gates(Page *page) {
    if (!has_gates(&page->gating->results))
        return;
    Document *gates = document_new();
    lay_out_gates(gates, &page->gating->results, true);
    document_insert(page->document, 0, gates);
}

bool page_add_gates(Page *page, const Pivot *pivot, const Trend *trend) {
    if (!pivot || page->error)
        return false;
    bool judged = trend ? gating_check_histories(page->gating, page->options, trend, &page->error)
                        : gating_check_cells(page->gating, page->options, pivot, &page->error);
    if (judged)
        page_show_gates(page);
    return judged;
}

// Past the headline and the sentences that follow it.
static size_t end_of_answer(const Document *document) {
    size_t place = 0;
    bool begun = false;
    FOR_EACH (Element, element, document) {
        // Gates and grave warnings stand above the answer, and have no table or heading between.
        bool is_incident = begun && element->kind == ELEMENT_MARKUP && strstr(element->text, "data-incident");
        if (begun && element->kind != ELEMENT_NOTE && element->kind != ELEMENT_ITEM && !is_incident &&
            !(element->kind == ELEMENT_TABLE && g_str_equal(element->table.name, "incidents")))
            break;
        begun |= element->tone != TONE_PLAIN;
        place++;
    }
    return place;
}

#define MOST_DOUBTS_OPEN 3

// They stand beside the answer, folded if they are many, and in full at the end, where print shows them too.
static void add_doubts(Page *page) {
    g_autoptr(GPtrArray) doubts = warnings_for_people(page->warnings);
    if (doubts->len) {
        Document *notice = document_new();
        document_add(notice, ELEMENT_MARKUP, TONE_PLAIN,
                     "<details class=\"doubts\"%s><summary>Before you quote a figure, read %u doubt%s about "
                     "the data</summary>",
                     doubts->len <= MOST_DOUBTS_OPEN ? " open" : "", doubts->len, plural(doubts->len));
        document_items(notice, doubts);
        document_add(notice, ELEMENT_MARKUP, TONE_PLAIN, "</details>");
        document_insert(page->document, end_of_answer(page->document), notice);
    }
    page_add_heading(page, "Doubts about the data");
    document_items(page->document, doubts);
    if (doubts->len == 0)
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "None: nothing was dropped or assumed.");
}

void page_add_provenance(Page *page) {
    static const Column columns[] = {{"group"},
                                     {"run", false, FOR_ALL},
                                     {"file", false, FOR_ALL},
                                     {"format", false, FOR_ALL},
                                     {"started", false, FOR_ALL},
                                     {"rows", true, FOR_ALL},
                                     {0}};
    add_doubts(page);
    page_add_heading(page, "Inputs");
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    FOR_EACH (Cell, cell, page->study->results->cells)
        FOR_EACH (Row, row, cell->rows)
            g_hash_table_insert(groups, row->analysis->run, cell->title);
    Table *table = document_table(page->document, "inputs", columns);
    for (size_t i = 0; i < MIN(page->study->analyses->len, MOST_INPUTS_LISTED); i++) {
        const Run *run = ((Analysis *)page->study->analyses->pdata[i])->run;
        FOR_EACH (Track, track, run->tracks) {
            table_text(table, g_hash_table_lookup(groups, run));
            table_text(table, run->name);
            table_text(table, track->path);
            table_text(table, track->format);
            table_text(table, run_stamp(run, 0).text);
            table_count(table, track_length(track));
        }
        FOR_EACH (char, path, run->joined_paths) {
            const char *texts[] = {g_hash_table_lookup(groups, run), run->name, path, "joined to it", "", ""};
            for (size_t column = 0; column < G_N_ELEMENTS(texts); column++)
                table_text(table, texts[column]);
        }
    }
    if (page->study->analyses->len > MOST_INPUTS_LISTED)
        document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "And %u more runs.",
                     page->study->analyses->len - MOST_INPUTS_LISTED);
    document_add(page->document, ELEMENT_NOTE, TONE_PLAIN, "Made by bwlens " BWLENS_VERSION " with:");
    document_add(page->document, ELEMENT_CODE, TONE_PLAIN, "%s", page->options->command_line);
}

static void write_data(FILE *out, const char *id, const json_t *json) {
    g_autofree char *data = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12));
    // No '<' may stand in a script element; in JSON it can only be within a string, where this escape serves.
    g_auto(GStrv) pieces = g_strsplit(data, "<", -1);
    g_autofree char *safe = g_strjoinv("\\u003c", pieces);
    fprintf(out, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, safe);
}

static void write_scripts(FILE *out, const Page *page) {
    static const char *const scripts[] = {"model.js",   "draw.js",      "readout.js", "tools.js",
                                          "explore.js", "recording.js", "tables.js",  "marks.js",
                                          "choice.js",  "start.js"};
    json_auto_t *about = json_of_page(page->study->results, &page->style);
    write_data(out, "charts", page->charts);
    write_data(out, "page", about);
    fputs("<script>\n\"use strict\";\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        fputs(builtin_file(scripts[i]), out);
    fputs("</script>\n", out);
}

void page_write(FILE *out, void *data) {
    const Page *page = data;
    const char *own_title = page->options->style.title;
    g_autofree char *printable = text_printable(own_title ? own_title : page->title);
    g_autofree char *title = g_markup_escape_text(printable, -1);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
            "content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
            "<link rel=\"icon\" "
            "href=\"data:,\">\n<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
            title, builtin_file("page.css"), title);
    render_html(out, page->document);
    write_scripts(out, page);
    fputs("</body>\n</html>\n", out);
}
