#include "ingest/formats/pcm/columns.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

const char *pcm_unit(const char *name) {
    if (text_is_one_of(
            name,
            "READ|WRITE|IO|IA|GT|PMM_RD|PMM_WR|PMM RD|PMM "
            "WR|MCDRAM_READ|MCDRAM_WRITE|HBM_READ|HBM_WRITE|MCDRAM READ|MCDRAM WRITE|HBM READ|HBM WRITE"))
        return "GB";
    if (text_is_one_of(name, "INST|ACYC|TIME(ticks)|L3MISS|L2MISS"))
        return "M";
    if (text_is_one_of(name, "LMB|RMB"))
        return "MiB";
    if (text_equal(name, "L3OCC"))
        return "level KiB";
    if (text_has(name, "energy"))
        return "Joules";
    if (strchr(name, '%') || text_has(name, "(percent)") || text_equal(name, "LOCAL"))
        return "%";
    if (text_has(name, "PItoMC"))
        return "ratio";
    if (text_has(name, "QPI") || text_has(name, "UPI"))
        return "MB";
    if (text_has(name, "LLCRDMISSLAT"))
        return "level ns";
    return text_is_one_of(name, "TEMP|CFREQ") || text_has(name, "UncFREQ") ? "level" : "ratio";
}

void pcm_use_binary_units(Track *track) {
    FOR_EACH (Event, event, track->events) {
        if (g_str_equal(event->unit_name, "GB"))
            event_set_unit(event, "GiB");
        else if (g_str_equal(event->unit_name, "MB"))
            event_set_unit(event, "MiB");
        else if (g_str_equal(event->unit_name, "M"))
            event_set_unit(event, "Mi");
    }
}

bool pcm_names_hbm(const char *name) {
    return text_has(name, "HBM") || text_has(name, "MCDRAM") || text_has(name, "EDC");
}

bool pcm_names_other_memory(const char *name) {
    return text_has(name, "PMM") || pcm_names_hbm(name);
}

void pcm_set_cpus(Series *series, double cpus) {
    series->absent = cpus >= 1 && cpus < 1e6 ? cpus : NAN;
}

void banner_read(Banner *banner, const char *line) {
    const char *rest = NULL;
    double number = 0;
    int minor = 0;
    if ((rest = text_after(line, "Nominal core frequency:")) && number_scan(rest, &number) && number > 1e8)
        banner->tick_rate = number;
    if ((rest = text_after(line, "Update every")) && number_scan(rest, &number) && number > 0 && number < 1e6)
        banner->interval = to_nanos(number);
    text_index(line, "Number of logical cores:", &banner->cpus);
    text_index(line, "Number of online logical cores:", &banner->cpus);
    if (text_has(line, "Processor Counter Monitor"))
        banner->units = PCM_UNITS_DECIMAL;
    if (text_has(line, "Counter Monitor") && (rest = text_past(line, " V2.")) && text_index(rest, "", &minor))
        banner->units = minor <= 10 ? PCM_UNITS_BINARY : PCM_UNITS_DECIMAL;
}
