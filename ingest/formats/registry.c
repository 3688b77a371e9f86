#include "ingest/formats/registry.h"

#include "ingest/base/text.h"

// Where two claim a line with the same evidence, the earlier has it.
static const Format *const formats[] = {
    &pcm_memory_csv_format,  &pcm_csv_format,        &pcm_text_format, &pcm_memory_text_format,
    &likwid_timeline_format, &likwid_tables_format,  &uprof_format,    &vtune_events_format,
    &vtune_summary_format,   &vtune_timeline_format, &perfmon_format,  &cachegrind_format,
    &strace_format,          &pqos_format,           &sysstat_format,  &vmstat_format,
    &dstat_format,           &turbostat_format,      &nvidia_format,   &pcie_format,
    &native_format,          &perf_format,           &sadf_format,     &table_format,
};

Claim format_recognise(const char *line, const Format *known) {
    Claim best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        // A plain table yields to any other claim, and is no part of another tool's log.
        bool yields = formats[i] == &table_format && (known || best.format);
        Evidence evidence = formats[i] == known || yields ? EVIDENCE_NONE : formats[i]->recognise(line);
        if (evidence > best.evidence)
            best = (Claim){formats[i], evidence};
    }
    return known && best.format ? format_recognise(line, NULL) : best;
}

const Format *format_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (text_equal(formats[i]->name, name))
            return formats[i];
    return NULL;
}

char *format_names(void) {
    GString *names = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)

        text_list_add(names, "|", formats[i]->name);
    return g_string_free(names, false);
}
