// The CSV of Intel's pqos, which looks like a native log. It is recognised only to be refused by name.
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"

static Evidence recognise_pqos(const char *line) {
    return evidence_if(text_after(line + (*line == '"'), "Time") && text_has(line, "LLC") &&
                       text_has(line, "IPC") && (text_has(line, "MBL[") || text_has(line, "LLC[")) &&
                       strpbrk(line, ",;\t"));
}

static void read_pqos(Import *import) {
    g_set_error(
        &import->error, BWLENS_ERROR, FAULT_NOT_A_LOG,
        "%s: this is the CSV of pqos, which is not read: its rows are of groups of cores, and are not "
        "the memory controllers' traffic; collect with perf stat or PCM",
        import->path);
}

const Format pqos_format = {"pqos", recognise_pqos, read_pqos, NULL};
