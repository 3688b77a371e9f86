#include "collect/allowance.h"

#include "collect/system.h"

#include <sched.h>
#include <sys/resource.h>

// The least that `measure` gives for the process's control group of version 2, that of version 1 which has
// this controller, and the groups above them.
static double least_in_groups(const char *controller, double (*measure)(const char *folder)) {
    g_autofree char *text = system_text("/proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        g_auto(GStrv) controllers = g_strv_length(fields) == 3 ? g_strsplit(fields[1], ",", -1) : NULL;
        if (!controllers || (*controllers && !g_strv_contains((const char *const *)controllers, controller)))
            continue;
        for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder = g_build_filename("/sys/fs/cgroup", fields[1], fields[2], NULL);
            least = fmin(least, measure(folder));
        }
    }
    return least;
}

static double number_in(const char *folder, const char *file) {
    return system_number(system_text("%s/%s", folder, file));
}

static double quota_of(const char *folder) {
    g_autofree char *both = system_text("%s/cpu.max", folder);
    const char *period = both ? strchr(both, ' ') : NULL;
    double cpus = period ? system_number(g_strdup(both)) / system_number(g_strdup(period + 1))
                         : number_in(folder, "cpu.cfs_quota_us") / number_in(folder, "cpu.cfs_period_us");
    return cpus > 0 ? cpus : NAN;
}

// Files that are cached and not in use give way.
static double room_in(const char *folder) {
    g_autofree char *stat = g_build_filename(folder, "memory.stat", NULL);
    double limit = fmin(fmin(number_in(folder, "memory.max"), number_in(folder, "memory.high")),
                        number_in(folder, "memory.limit_in_bytes"));
    double used = fmax(number_in(folder, "memory.current"), number_in(folder, "memory.usage_in_bytes"));
    // In version 1, only the total covers the groups below.
    double cached = fmax(system_number(system_field(stat, "inactive_file")),
                         system_number(system_field(stat, "total_inactive_file")));
    return limit - fmax(used - fmax(cached, 0), 0);
}

GArray *allowed_cpus(void) {
    GArray *cpus = g_array_new(false, false, sizeof(int));
    double most = fmax(floor(least_in_groups("cpu", quota_of)), 1);
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE] = {0};
    sched_getaffinity(0, sizeof sets, sets);
    for (int cpu = 0; cpu < MAX_CPUS && cpus->len < most; cpu++)
        if (CPU_ISSET_S((size_t)cpu, sizeof sets, sets))
            g_array_append_val(cpus, cpu);
    return cpus;
}

static double room_under(unsigned resource, const char *used) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (double)limit.rlim_cur -
                     fmax(system_number(system_field("/proc/self/status", used)), 0) * 1024
               : INFINITY;
}

double allowed_memory(void) {
    double available = system_number(system_field("/proc/meminfo", "MemAvailable")) * 1024;
    return fmin(fmin(available, least_in_groups("memory", room_in)),
                fmin(room_under(RLIMIT_AS, "VmSize"), room_under(RLIMIT_DATA, "VmData")));
}

double last_level_cache(const int *cpus, size_t count) {
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        for (int index = 7; index >= 0; index--) {
            g_autofree char *folder =
                g_strdup_printf("/sys/devices/system/cpu/cpu%d/cache/index%d", cpus[i], index);
            double kibibytes = number_in(folder, "size");
            if (isnan(kibibytes))
                continue;
            char *sharers = system_text("%s/shared_cpu_list", folder);
            total += !sharers || g_hash_table_add(counted, sharers) ? kibibytes * 1024 : 0;
            break;
        }
    }
    return total;
}

bool pin_thread(int cpu) {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S((size_t)cpu, sizeof sets, sets);
    return sched_setaffinity(0, sizeof sets, sets) == 0;
}
