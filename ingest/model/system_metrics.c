#include "ingest/model/system_metrics.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

enum { NAME, UNIT, PARTS, SHOWS, LEAST, LABEL, COLUMNS };

static void *load_metrics(G_GNUC_UNUSED void *unused) {
    static GPtrArray *rows;
    rows = builtin_table("system.tsv", COLUMNS);
    GPtrArray *metrics = g_ptr_array_new();
    FOR_EACH (char *, row, rows) {
        SystemMetric metric = {row[NAME],   row[UNIT],
                               row[LABEL],  g_str_equal(row[PARTS], "sum"),
                               SHOWS_OTHER, g_ascii_strtod(row[LEAST], NULL)};
        if (*row[SHOWS])
            metric.shows = g_str_equal(row[SHOWS], "use") ? SHOWS_USE : SHOWS_WAIT;
        g_ptr_array_add(metrics, g_memdup2(&metric, sizeof metric));
    }
    // The metrics borrow its texts for good.
    g_dataset_set_data(metrics, "rows", rows);
    return metrics;
}

const GPtrArray *system_metrics(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_metrics, NULL);
}

const SystemMetric *system_metric(const char *name) {
    size_t length = strcspn(name, "@");
    FOR_EACH (SystemMetric, metric, system_metrics())
        if (strncmp(metric->name, name, length) == 0 && !metric->name[length])
            return metric;
    return NULL;
}

// sda1 of sda, nvme0n1p2 of nvme0n1, or the VLAN eth0.7 of eth0.
static bool is_part_of_another(const char *name, GHashTable *all) {
    g_autofree char *whole = g_strdup(name);
    size_t length = strlen(whole), full = length;
    while (length && g_ascii_isdigit(whole[length - 1]))
        whole[--length] = '\0';
    if (length == full || length < 2)
        return false;
    if (strchr("p.", whole[length - 1]) && g_ascii_isdigit(whole[length - 2]))
        whole[length - 1] = '\0';
    return g_hash_table_contains(all, whole);
}

// nvme0c1n2 is one of the paths to nvme0n2.
static bool is_path_to_another(const char *name, GHashTable *all) {
    int subsystem = 0, controller = 0;
    const char *rest = text_index(name, "nvme", &subsystem);
    rest = rest ? text_index(rest, "c", &controller) : NULL;
    return rest && g_hash_table_contains(all, phrase("nvme%d%s", subsystem, rest).text);
}

// Without -p, an older sar names a device by its numbers. A SCSI disk has 16 of them, the first for the
// whole.
static bool is_numbered_partition(const char *name, GHashTable *all) {
    int minor = 0;
    return text_index(name, "dev8-", &minor) && minor % 16 &&
           g_hash_table_contains(all, phrase("dev8-%d", minor - minor % 16).text);
}

bool device_repeats_others(const char *name, GHashTable *all) {
    // sar's older names hold the major number. iostat -N names a logical volume GROUP-VOLUME.
    return g_regex_match_simple(
               "^(lo$|(md|loop|drbd|bcache|zram|bond|team|br|virbr|vmbr|docker|tun|tap|wg|cni)\\d|"
               "veth|cali|flannel|dev(7|9|25[234])-|(?!dev\\d|GPU-)\\w+-)",
               name, G_REGEX_RAW, 0) ||
           is_part_of_another(name, all) || is_path_to_another(name, all) || is_numbered_partition(name, all);
}
