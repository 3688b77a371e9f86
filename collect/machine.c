#include "collect/machine.h"

#include "collect/system.h"

#include <glob.h>
#include <sys/utsname.h>

#define CPU_INFO "/proc/cpuinfo"
#define ZEN_4_SLOTS 6
#define ZEN_5_SLOTS 8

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

// The paths under /sys/bus/event_source/devices that match. Free them with globfree().
static bool find_devices(const char *pattern, glob_t *found) {
    g_autofree char *devices = system_path("/sys/bus/event_source/devices");
    g_autofree char *whole = g_build_filename(devices, pattern, NULL);
    return glob(whole, 0, NULL, found) == 0;
}

static double read_slots(const char *cpu_id) {
    if (g_regex_match_simple("AMD-1[A-F]-", cpu_id, G_REGEX_RAW, 0))
        return ZEN_5_SLOTS;
    if (strstr(cpu_id, "AMD-19-"))
        return ZEN_4_SLOTS;
    glob_t found = {0};
    g_autofree char *text = NULL;
    if (find_devices("armv*/caps/slots", &found))
        g_file_get_contents(found.gl_pathv[0], &text, NULL, NULL);
    globfree(&found);
    guint64 slots = text ? g_ascii_strtoull(text, NULL, 0) : 0;
    return slots ? (double)slots : NAN;
}

// Arm's kernel has no flag for it, but the firmware's tables name the hypervisor.
static bool is_guest(void) {
    g_autofree char *flags = system_field(CPU_INFO, "flags");
    g_autofree char *product = flags ? NULL : system_text("/sys/class/dmi/id/product_name");
    if (flags)
        return strstr(flags, "hypervisor") != NULL;
    return product && g_regex_match_simple(
                          "Virtual|KVM|QEMU|Compute Engine|^\\w+\\.(\\d*x?large|medium|small|micro|nano)$",
                          product, G_REGEX_RAW, 0);
}

Machine machine_read(void) {
    struct utsname system = {0};
    uname(&system);
    g_autofree char *implementer = system_field(CPU_INFO, "CPU implementer");
    g_autofree char *vendor =
        implementer ? g_strconcat("Arm", implementer, NULL) : or_unknown(system_field(CPU_INFO, "vendor_id"));
    Machine machine = {
        .cpu = or_unknown(read_cpu_name()),
        .kernel = g_strdup(system.release),
        .governor = or_unknown(system_text("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")),
        .cpu_id = g_strdup_printf("%s-%X-%X", vendor, cpu_number("cpu family"), cpu_number("model")),
        .guest = is_guest(),
        .is_arm = implementer != NULL,
        .smt = system_number(system_text("/sys/devices/system/cpu/smt/active")) != 0,
        .watchdog = system_number(system_text("/proc/sys/kernel/nmi_watchdog")) > 0,
        .paranoid = system_number(system_text("/proc/sys/kernel/perf_event_paranoid"))};
    machine.slots = read_slots(machine.cpu_id);
    return machine;
}

void machine_clear(Machine *machine) {
    g_free(machine->cpu);
    g_free(machine->kernel);
    g_free(machine->governor);
    g_free(machine->cpu_id);
}

bool machine_is(const Machine *machine, const Platform *platform) {
    glob_t found = {0};
    bool shown = find_devices(platform->sysfs, &found);
    globfree(&found);
    return shown && g_regex_match_simple(platform->cpu, machine->cpu_id, G_REGEX_RAW, 0);
}
