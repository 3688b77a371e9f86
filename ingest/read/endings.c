#include "ingest/read/endings.h"

#include "ingest/base/text.h"
#include "ingest/model/run.h"

#define LONGEST_MESSAGE 400

// As strsignal() words them.
#define CRASHES                                                                                              \
    "Segmentation fault|Bus error|Illegal instruction|Floating point exception|Trace/breakpoint trap|"       \
    "Bad system call|CPU time limit exceeded|File size limit exceeded|User defined signal [12]"
// These are everyday words too, and a shell prints them of any helper that a script ends.
#define KILLS "Aborted|Killed|Quit|Broken pipe|Alarm clock"
#define STOPS "Terminated|Interrupt|Hangup"

// perf prints "PROGRAM: SIGNAL".
#define BY_PERF "(?<program>[^\\s:]+): (?:" CRASHES "|" KILLS "|(?<stop>" STOPS "))$"
#define BY_SHELL "(?:.*: (?:line \\d+: )? *\\d+ )?(?:(?:" CRASHES ")(?: |$)|Aborted +\\(core dumped\\))"
// It may follow a stamp, or a line that the program left unfinished. An everyday word then needs a path
// before it.
#define AFTER_TEXT "(?<program>[^\\s:]+): (?:" CRASHES ")$|(?<program>\\.?/[^\\s:]+): (?:" KILLS ")$"
// Those of perf, GNU time, valgrind, PCM, the loader, timeout, and the launchers of MPI programs.
#define BY_OTHERS                                                                                            \
    "Workload failed: |Command terminated by signal \\d|Command exited with non-zero status \\d|"            \
    "==\\d+== Process terminating with default action of signal \\d|Program exited with status [1-9]|"       \
    "Process \\d+ was killed with signal \\d|\\S+: error while loading shared libraries: |timeout: the "     \
    "monitored command dumped core|"                                                                         \
    "(?:mpi\\w+|prterun) noticed that process rank \\d+ .* exited on signal|= +BAD TERMINATION OF ONE OF "   \
    "YOUR|"                                                                                                  \
    "srun: error: \\S+: tasks? [\\d,-]+: (?:" CRASHES "|" KILLS "|Exited with exit code|Out Of Memory)"

typedef struct {
    size_t line;
    char *text;
    char *program; // empty if the message names none
    bool stopped;  // from outside, as by Ctrl-C
} Ending;

static void ending_clear(void *data) {
    g_free(((Ending *)data)->text);
    g_free(((Ending *)data)->program);
}

GArray *endings_new(void) {
    GArray *endings = g_array_new(false, false, sizeof(Ending));
    g_array_set_clear_func(endings, ending_clear);
    return endings;
}

static void *compile(G_GNUC_UNUSED void *unused) {
    return g_regex_new("^ *(?:" BY_PERF "|" BY_SHELL "|" BY_OTHERS ")|" AFTER_TEXT,
                       G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_DUPNAMES, 0, NULL);
}

// Nearly all lines are rows, which begin with a number or a box.
static bool may_be_message(const char *text) {
    char first = *text_skip_blanks(text);
    return g_ascii_isalpha(first) || (first && strchr("./=~_", first)) || strstr(text, ": ");
}

void endings_note(GArray *endings, const Line *line) {
    static GOnce once = G_ONCE_INIT;
    // The lines before a format's first come twice.
    bool seen = endings->len && g_array_index(endings, Ending, endings->len - 1).line >= line->number;
    // A long one may end in a message, after a row of progress marks.
    const char *text = line->text + (line->length - MIN(line->length, LONGEST_MESSAGE));
    if (seen || !may_be_message(text) || endings->len > MAX_RUNS)
        return;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(g_once(&once, compile, NULL), text, 0, &match))
        return;
    g_autofree char *stop = g_match_info_fetch_named(match, "stop");
    char *program = g_match_info_fetch_named(match, "program");
    Ending ending = {.line = line->number,
                     .text = text_printable(text_skip_blanks(text)),
                     .program = program ? program : g_strdup(""),
                     .stopped = stop && *stop};
    g_array_append_val(endings, ending);
}

// perf prints the message once the program has ended: before its totals, but after its intervals.
static size_t find_owner(const GPtrArray *runs, size_t line, size_t from) {
    while (from + 1 < runs->len && run_first_track(runs->pdata[from])->last_line < line) {
        bool has_intervals = track_length(run_first_track(runs->pdata[from])) > 1;
        if (has_intervals && line < run_first_track(runs->pdata[from + 1])->first_line)
            break;
        from++;
    }
    return from;
}

// A program's own "status: Aborted" names no program. And sleep only holds a system-wide count open.
static bool is_about_program(const Ending *ending, const Run *run) {
    if (!*ending->program)
        return true;
    if (ending->stopped && g_str_has_suffix(ending->program, "sleep"))
        return false;
    if (!run->command || strstr(run->command, ending->program) || strchr(ending->program, '/'))
        return true;
    // Text without a line end may run into its name.
    g_autofree char *name = g_strndup(run->command, strcspn(run->command, " "));
    return g_str_has_suffix(ending->program, name);
}

void endings_apply(const GArray *endings, const GPtrArray *runs) {
    size_t owner = 0;
    for (size_t i = 0; runs->len && i < endings->len; i++) {
        const Ending *ending = &g_array_index(endings, Ending, i);
        owner = find_owner(runs, ending->line, owner);
        Run *run = runs->pdata[owner];
        const char *key = ending->stopped ? FACT_PARTIAL : FACT_CRASHED;
        if (!is_about_program(ending, run) || facts_text(run->facts, key))
            continue;
        g_autofree char *cause = g_strdup_printf("holds the line '%s'", ending->text);
        facts_add(run->facts, key, cause);
    }
}
