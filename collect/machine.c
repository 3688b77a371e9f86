#include "collect/machine.h"

#include "collect/system.h"

#include <glob.h>
#include <sys/utsname.h>

#define CPU_INFO "/proc/cpuinfo"

static char *or_unknown(char *text) {
    return text ? text : g_strdup("unknown");
}

static unsigned cpu_number(const char *key) {
    return (unsigned)fmin(fmax(system_number(system_field(CPU_INFO, key)), 0), 0xffff);
}

// Arm's kernel names no model.
static char *read_cpu_name(void) {
    char *name = system_field(CPU_INFO, "model name");
    g_autofree char *maker = system_field(CPU_INFO, "CPU implementer");
    g_autofree char *part = system_field(CPU_INFO, "CPU part");
    return name || !maker || !part ? name : g_strdup_printf("Arm, implementer %s, part %s", maker, part);
}

Machine machine_read(void) {
    struct utsname system = {0};
    uname(&system);
    g_autofree char *vendor = or_unknown(system_field(CPU_INFO, "vendor_id"));
    g_autofree char *flags = system_field(CPU_INFO, "flags");
    return (Machine){or_unknown(read_cpu_name()),
                     g_strdup(system.release),
                     or_unknown(system_text("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")),
                     g_strdup_printf("%s-%X-%X", vendor, cpu_number("cpu family"), cpu_number("model")),
                     flags && strstr(flags, "hypervisor"),
                     system_number(system_text("/proc/sys/kernel/perf_event_paranoid"))};
}

void machine_clear(Machine *machine) {
    g_free(machine->cpu);
    g_free(machine->kernel);
    g_free(machine->governor);
    g_free(machine->cpu_id);
}

bool machine_is(const Machine *machine, const Platform *platform) {
    g_autofree char *devices = system_path("/sys/bus/event_source/devices");
    g_autofree char *pattern = g_build_filename(devices, platform->sysfs, NULL);
    glob_t found = {0};
    bool shown = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return shown && g_regex_match_simple(platform->cpu, machine->cpu_id, G_REGEX_RAW, 0);
}
