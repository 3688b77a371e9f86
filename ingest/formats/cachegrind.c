// The totals of cachegrind or callgrind: from its output file, where "events:" gives their order, or from the
// summary that it prints.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"

#define MOST_EVENTS 64

typedef struct {
    Import *import;
    char *names, *command;
    // Held until the data's misses are read too, so that a cut summary gives no low llc_mpki.
    double instruction_misses;
} Reader;

static void begin_run(Reader *reader) {
    import_end_run(reader->import);
    reader->import->run->command = g_strdup(reader->command);
    reader->instruction_misses = NAN;
}

static void set_total(Import *import, const char *event, double value) {
    series_set(import_series(import, event, "", scope_system()), 0, value);
    if (track_length(import->track) > 0)
        return;
    track_set_totals(import->track, NAN);
    import->track->coverage = COVERS_SIMULATION;
    import_warn(
        import, WARN_SIMULATED,
        "these counts are simulated, with no prefetching, write-backs or time; they are not measurements");
}

static void take_totals(Import *import, const char *names, const char *numbers) {
    g_autofree char *scratch = g_strdup(names);
    char *events[MOST_EVENTS];
    size_t count = text_words(scratch, events, MOST_EVENTS);
    // Callgrind's summary can be 0, with the counts in its closing totals.
    if (numbers[strspn(numbers, "0 \t")] == '\0')
        return;
    import_note_cut_number(import);
    for (size_t i = 0; i < MIN(count, MOST_EVENTS) && (*numbers || !import->line.unended); i++) {
        // Trailing zeros may be left out.
        double value = 0;
        numbers = text_skip_blanks(numbers);
        if (*numbers && !(numbers = number_scan(numbers, &value))) {
            import_fail(import, "the totals are damaged; run the tool again");
            return;
        }
        set_total(import, events[i], value);
    }
}

// What follows "==PID==", or NULL.
static const char *after_pid(const char *line) {
    int pid = 0;
    const char *rest = text_index(line, "==", &pid);
    return rest ? text_after(rest, "==") : NULL;
}

// People take the "==PID==" off when they quote a summary.
static const char *printed_part(const char *line) {
    return after_pid(line) ? after_pid(line) : text_skip_blanks(line);
}

static bool begins_summary(const char *text) {
    const char *rest = text_after(text, "I");
    return rest && text_after(rest, "refs:");
}

// "LLd misses: 8,878 ( 7,130 rd + 1,748 wr)", under the names that the output file has.
static void take_printed(Reader *reader, const char *text) {
    static const struct {
        const char *label, *reads, *writes;
    } rows[] = {{"I", "Ir", NULL},
                {"I1", "I1mr", NULL},
                {"D", "Dr", "Dw"},
                {"D1", "D1mr", "D1mw"},
                {"LLd", "DLmr", "DLmw"}};
    g_autofree char *scratch = g_strdelimit(g_strdup(text), "(+)", ' ');
    char *words[7];
    size_t count = text_words(scratch, words, G_N_ELEMENTS(words));
    double reads = NAN, writes = NAN;
    if ((count != 3 && count != 7) || !text_is_one_of(words[1], "refs:|misses:") ||
        !number_parse(words[count == 7 ? 3 : 2], '.', &reads) ||
        (count == 7 && !number_parse(words[5], '.', &writes)))
        return;
    if (g_str_equal(words[0], "LLi"))
        reader->instruction_misses = reads;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (!g_str_equal(words[0], rows[i].label) || (count == 7) != (rows[i].writes != NULL))
            continue;
        set_total(reader->import, rows[i].reads, reads);
        if (rows[i].writes)
            set_total(reader->import, rows[i].writes, writes);
        if (g_str_equal(words[0], "LLd"))
            set_total(reader->import, "ILmr", reader->instruction_misses);
    }
}

// Nearly all of an output file: a function's name, or the counts of a line of its source.
static bool is_detail(const char *line) {
    return g_str_has_prefix(line, "fn=") || !line[strspn(line, "0123456789 +-*\r")];
}

static void read_cachegrind(Import *import) {
    Reader reader = {.import = import, .instruction_misses = NAN};
    import->is_own = is_detail;
    while (import_next_pasted(import)) {
        const char *line = import->line.text, *printed = printed_part(line), *rest = NULL;
        if ((rest = after_pid(line) ? text_after(printed, "Command:") : text_after(line, "cmd:"))) {
            g_free(reader.command);
            reader.command = text_printable(rest);
        } else if (strstr(printed, " refs:") || strstr(printed, " misses:")) {
            if (begins_summary(printed))
                begin_run(&reader);
            import_note_cut_number(import);
            take_printed(&reader, printed);
        } else if ((rest = text_after(line, "events:"))) {
            begin_run(&reader);
            g_free(reader.names);
            reader.names = g_strdup(rest);
        } else if (reader.names && track_length(import->track) == 0 &&
                   ((rest = text_after(line, "summary:")) || (rest = text_after(line, "totals:")))) {
            take_totals(import, reader.names, rest);
        }
    }
    g_free(reader.names);
    g_free(reader.command);
}

static Evidence recognise_cachegrind(const char *line) {
    const char *first = g_str_has_prefix(line, "events:") ? text_after(line, "events:") : NULL;
    return evidence_if((first && g_str_has_prefix(first, "Ir")) || begins_summary(printed_part(line)));
}

const Format cachegrind_format = {"cachegrind", recognise_cachegrind, read_cachegrind,
                                  "a simulated cache has no time, cycles or stalls"};
