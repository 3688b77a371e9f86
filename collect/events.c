#include "collect/recording.h"

#include "ingest/base/text.h"

#define APPLE "Arm0x61"
#define ASK_FOR_RIGHTS "run bwlens as root, or have kernel.perf_event_paranoid set to 0"

// Adds the events if perf can count them beside the others. Else returns why not.
static char *try_adding(Counting *counting, const char *events) {
    Counting wider = *counting;
    wider.events =
        g_strconcat(counting->events ? counting->events : "", counting->events ? "," : "", events, NULL);
    char *refusal = perf_try(&wider);
    g_free(refusal ? wider.events : counting->events);
    if (!refusal)
        *counting = wider;
    return refusal;
}

static bool add(Counting *counting, const char *events) {
    g_autofree char *refusal = try_adding(counting, events);
    return !refusal;
}

typedef struct {
    const Platform *best; // that the machine has; NULL for none
    bool taken;           // the best row, or a later one
    char *refusal;        // of the best row
} Choice;

static void choice_clear(Choice *choice) {
    g_free(choice->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static void add_later_steps(Counting *counting, const Machine *machine, const Platform *platform,
                            Warnings *missing) {
    int counters = machine->smt ? platform->counters : platform->counters_without_smt;
    int left = counters - machine->watchdog - step_counters(platform->steps[0]);
    bool is_told = !machine->watchdog;
    for (char **step = platform->steps + 1; *step; step++) {
        if (!is_told && step_counters(*step) == left + 1) {
            warnings_add(missing, WARN_NOT_RECORDED,
                         "%s is not recorded, since the NMI watchdog holds a counter; free it with 'sysctl "
                         "kernel.nmi_watchdog=0'",
                         *step);
            is_told = true;
        }
        if (step_counters(*step) <= left && add(counting, *step))
            left -= step_counters(*step);
    }
}

static Choice add_best(Counting *counting, const Machine *machine, const char *need, Warnings *missing) {
    Choice choice = {0};
    FOR_EACH (Platform, platform, platforms_all()) {
        if (!g_str_equal(platform->need, need) || !machine_is(machine, platform))
            continue;
        g_autofree char *refusal = try_adding(counting, platform->steps[0]);
        choice.taken = !refusal;
        if (!choice.best)
            choice = (Choice){.best = platform, .taken = choice.taken, .refusal = g_steal_pointer(&refusal)};
        if (!choice.taken)
            continue;
        add_later_steps(counting, machine, platform, missing);
        if (*platform->caveat)
            warnings_add(missing, WARN_NOT_RECORDED, "%s", platform->caveat);
        break;
    }
    return choice;
}

static const char *why_no_controller(const Machine *machine) {
    if (machine->guest)
        return "this virtual machine shows no memory controller; measure on the host, or have the program "
               "log its own traffic";
    if (text_after(machine->cpu_id, APPLE))
        return "Linux has no driver for the memory controller of Apple's chips; have the program log its own "
               "traffic";
    if (machine->is_arm)
        return "the kernel shows no memory controller that bwlens knows; a virtual machine hides it, and on "
               "bare metal try 'modprobe arm-cmn' or a newer kernel";
    if (strstr(machine->cpu_id, "AMD"))
        return "the kernel shows no memory controller that bwlens knows; try 'modprobe amd_uncore', a newer "
               "kernel, or AMD uProf";
    return "the kernel shows no memory controller that bwlens knows; try 'modprobe intel_uncore', a newer "
           "kernel, or Intel PCM";
}

static void explain_no_traffic(const Machine *machine, const Choice *traffic, Warnings *missing) {
    Counting everything = {.system_wide = true};
    bool may = traffic->best && add(&everything, "cpu-clock");
    g_free(everything.events);
    if (!traffic->best)
        warnings_add(missing, WARN_NOT_RECORDED, "memory traffic is not recorded: %s",
                     why_no_controller(machine));
    else if (!may)
        warnings_add(
            missing, WARN_NOT_RECORDED,
            "memory traffic is not recorded: it is counted for the whole machine, which this user may "
            "not do (kernel.perf_event_paranoid is %g); " ASK_FOR_RIGHTS,
            machine->paranoid);
    else
        warnings_add(missing, WARN_NOT_RECORDED,
                     "memory traffic is not recorded: perf refuses the events for %s (%s); try a newer perf",
                     traffic->best->machine, traffic->refusal);
}

static void add_core_events(Counting *counting, const Machine *machine, Warnings *missing) {
    // On Arm, perf opens "cycles" on the uncore too.
    counting->has_cycles = add(counting, machine->is_arm ? "cpu-cycles,instructions" : "cycles,instructions");
    if (!counting->has_cycles) {
        warnings_add(
            missing, WARN_NOT_RECORDED, "cycles, instructions and stalls are not recorded: %s",
            machine->guest
                ? "this virtual machine hides its counters; turn on its virtual PMU, or measure on the host"
                : "the kernel offers no PMU; try a newer kernel, or look for a setting in the firmware");
        return;
    }
    g_auto(Choice) stalls = add_best(counting, machine, "stalls", missing);
    if (stalls.refusal)
        warnings_add(missing, WARN_NOT_RECORDED,
                     "%s: perf refuses the events for %s (%s); try a newer perf%s",
                     stalls.taken ? "only a weaker sign of stalls is recorded" : "stalls are not recorded",
                     stalls.best->machine, stalls.refusal, machine->guest ? ", or measure on the host" : "");
    else if (!stalls.taken || !*stalls.best->vendor)
        warnings_add(missing, WARN_NOT_RECORDED, "%s: bwlens knows no stall events for this CPU",
                     stalls.taken ? "only misses and mispredictions are recorded"
                                  : "stalls are not recorded");
}

Counting events_choose(const Machine *machine, Warnings *missing) {
    // Only traffic is worth giving up the program's own counts for the whole machine's.
    Counting counting = {.system_wide = true};
    g_auto(Choice) traffic = add_best(&counting, machine, "traffic", missing);
    if (traffic.taken) {
        g_free(add_best(&counting, machine, "power", missing).refusal);
    } else {
        explain_no_traffic(machine, &traffic, missing);
        counting.system_wide = false;
        g_autofree char *refusal = try_adding(&counting, "task-clock");
        if (refusal) {
            warnings_add(missing, WARN_NOT_RECORDED,
                         "only the duration and the CPU time are recorded: perf may count nothing here (%s; "
                         "kernel.perf_event_paranoid is %g); " ASK_FOR_RIGHTS
                         ", and give a container CAP_PERFMON",
                         refusal, machine->paranoid);
            return counting;
        }
    }
    // Context switches happen in the kernel, so a count of user space alone is always 0.
    add(&counting, counting.user_only ? "page-faults" : "context-switches,page-faults");
    add_core_events(&counting, machine, missing);
    if (counting.user_only)
        warnings_add(missing, WARN_NOT_RECORDED,
                     "the kernel's share of each count is not recorded (kernel.perf_event_paranoid is "
                     "%g); " ASK_FOR_RIGHTS,
                     machine->paranoid);
    return counting;
}
