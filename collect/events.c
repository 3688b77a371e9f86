#include "collect/events.h"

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

static Choice add_best(Counting *counting, const Machine *machine, const char *need) {
    Choice choice = {0};
    FOR_EACH (Platform, platform, platforms_all()) {
        if (choice.taken || !g_str_equal(platform->need, need) || !machine_is(machine, platform))
            continue;
        g_autofree char *refusal = try_adding(counting, platform->events);
        choice.taken = !refusal;
        if (!choice.best)
            choice = (Choice){platform, !refusal, g_steal_pointer(&refusal)};
    }
    return choice;
}

static void explain_no_traffic(const Machine *machine, const Choice *traffic, Warnings *missing) {
    Counting everything = {.system_wide = true};
    bool may = traffic->best && add(&everything, "cpu-clock");
    g_free(everything.events);
    if (!traffic->best)
        warnings_add(missing, WARN_NOT_RECORDED, "memory traffic is not recorded: %s",
                     machine->guest
                         ? "this virtual machine shows no memory controller; measure on the host, or "
                           "have the program log its own traffic"
                         : "the kernel shows no memory controller that bwlens knows; try 'modprobe "
                           "intel_uncore' or 'modprobe amd_uncore', a newer kernel, or the vendor's tool");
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
    if (!add(counting, "cycles,instructions")) {
        warnings_add(
            missing, WARN_NOT_RECORDED, "cycles, instructions and stalls are not recorded: %s",
            machine->guest
                ? "this virtual machine hides its counters; turn on its virtual PMU, or measure on the host"
                : "the kernel offers no PMU; try a newer kernel, or look for a setting in the firmware");
        return;
    }
    g_auto(Choice) stalls = add_best(counting, machine, "stalls");
    if (stalls.refusal)
        warnings_add(missing, WARN_NOT_RECORDED,
                     "%s: perf refuses the events for %s (%s); try a newer perf%s",
                     stalls.taken ? "only a weaker sign of stalls is recorded" : "stalls are not recorded",
                     stalls.best->machine, stalls.refusal, machine->guest ? ", or measure on the host" : "");
    else if (!stalls.taken)
        warnings_add(missing, WARN_NOT_RECORDED,
                     "stalls are not recorded: bwlens knows no such events for this CPU");
}

Counting events_choose(const Machine *machine, Warnings *missing) {
    // Only traffic is worth giving up the program's own counts for the whole machine's.
    Counting counting = {.system_wide = true};
    g_auto(Choice) traffic = add_best(&counting, machine, "traffic");
    if (traffic.taken) {
        g_free(add_best(&counting, machine, "power").refusal);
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
