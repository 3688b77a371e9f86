// The table of strace -c. It is read only so that the verdict can say why it is no evidence.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"

static Evidence recognise_strace(const char *line) {
    return evidence_if(text_after(line, "% time") && text_has(line, "usecs/call"));
}

static void read_strace(Import *import) {
    bool in_table = false;
    while (import_next_pasted(import)) {
        if (recognise_strace(import->line.text)) {
            import_end_run(import);
            in_table = true;
            continue;
        }
        // percent, seconds, microseconds per call, calls, [errors], name
        char *words[6];
        size_t count = text_words(import->line.text, words, G_N_ELEMENTS(words));
        double calls = 0;
        if (in_table && count && count <= G_N_ELEMENTS(words) && g_str_equal(words[count - 1], "total"))
            in_table = false;
        if (!in_table || count < 5 || count > 6 || !number_parse(words[3], '.', &calls))
            continue;
        g_autofree char *name = g_strconcat("syscall:", words[count - 1], NULL);
        series_set(import_series(import, name, "", scope_system()), 0, calls);
        track_set_totals(import->track, NAN);
        import->track->coverage = COVERS_PROCESS;
    }
}

const Format strace_format = {"strace", recognise_strace, read_strace,
                              "system calls are no evidence of memory traffic: loads and stores never enter "
                              "the kernel, and mmap only reserves addresses"};
