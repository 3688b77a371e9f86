#include "cli/commands/record/record.h"

#include "cli/present/json.h"
#include "collect/shell.h"
#include "ingest/base/text.h"
#include "ingest/read/recorded.h"

// The line that counts the same by hand.
static char *perf_line(const Recording *recording, const char *file, const char *command) {
    if (!recording->counting.events)
        return g_strdup("none");
    g_autoptr(GPtrArray) words = perf_words(&recording->counting, recording->interval, file);
    SAY(words, "sh");
    SAY(words, "-c");
    SAY(words, "%s", command);
    g_ptr_array_add(words, NULL);
    return shell_line((char **)words->pdata);
}

json_t *note_describe(const Machine *machine, const char *perf_version, const Recording *recording,
                      const Rounds *rounds) {
    const Configuration *first = rounds->configurations->pdata[0];
    g_autofree char *file =
        g_build_filename(recording->folder ? recording->folder : "DIR", first->folder, "run1.csv", NULL);
    g_autofree char *line = perf_line(recording, file, first->command);
    return json_pack("{so so so so ss ss so sI sI}", "cpu", json_of_text(machine->cpu), "kernel",
                     json_of_text(machine->kernel), "governor", json_of_text(machine->governor), "perf",
                     json_of_text(perf_version), "scope",
                     recording->counting.system_wide ? "the whole machine, so keep it quiet" : "the command",
                     "events", recording->counting.events ? recording->counting.events : "none", "perf_line",
                     json_of_text(line), "configurations", (json_int_t)rounds->configurations->len, "seed",
                     (json_int_t)rounds->seed);
}

static void add_line(GString *note, const char *key, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_string_append_printf(note, "%s%s\n", key, printable);
}

char *note_spell(json_t *description, const Recording *recording, const GPtrArray *configurations,
                 const char *command_line) {
    GString *note = g_string_new("");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(description, name, value) {
        if (json_is_string(value))
            g_string_append_printf(note, "%s: %s\n", name, json_string_value(value));
        else
            g_string_append_printf(note, "%s: %lld\n", name, json_integer_value(value));
    }
    FOR_EACH (Fact, fact, recording->facts)
        if (text_is_one_of(fact->key, FACT_MISSING "|" FACT_RECORDING))
            g_string_append_printf(note, "%s: %s\n", fact->key, fact->value);
    FOR_EACH (Configuration, configuration, configurations) {
        add_line(note, NOTE_CONFIGURATION, configuration->folder);
        add_line(note, NOTE_COMMAND, configuration->command);
    }
    add_line(note, NOTE_COMMAND_LINE, command_line);
    return g_string_free(note, false);
}
