#include "cli/commands/flags.h"

#include <stddef.h>
#include <stdio.h>

#include "ingest/base/text.h"

// Values are taken as file names are, byte for byte, since GLib would refuse "µs" in the C locale.
#define ONE G_OPTION_ARG_FILENAME
#define MANY G_OPTION_ARG_FILENAME_ARRAY
#define SWITCH G_OPTION_ARG_NONE
#define AT(field) offsetof(Flags, field)

static const struct {
    unsigned needs; // a TAKES_ bit, or 0 for every command
    GOptionArg kind;
    size_t offset;
    const char *name, *value, *help; // without help, it is another spelling of a flag
} table[] = {
    {TAKES_RECORDING, ONE, AT(output), "output", "DIR", "Write to this new folder"},
    {TAKES_RECORDING, SWITCH, AT(diagnose), "diagnose", NULL,
     "End with a verdict: measure the machine, and simulate the cache if it has no counters"},
    {TAKES_RECORDING, SWITCH, AT(append), "append", NULL, "Add rounds to the recording in DIR"},
    {TAKES_RECORDING, ONE, AT(prepare), "prepare", "COMMAND", "Run this before each run, untimed"},
    {TAKES_RECORDING, ONE, AT(cleanup), "cleanup", "COMMAND", "Run this after each run, untimed"},
    {TAKES_RECORDING, ONE, AT(runs), "runs", "N",
     "Runs of each configuration (default: 5; with --until, 100)"},
    {TAKES_RECORDING, ONE, AT(warmup), "warmup", "N", "Runs before those, which are not kept (default: 1)"},
    {TAKES_RECORDING, ONE, AT(period), "interval", "TIME",
     "Length of a sample (default: 100ms); 0 for totals"},
    {TAKES_RECORDING, MANY, AT(sets), "set", "NAME=A,B",
     "A factor and its levels, or a range such as 1..4; repeatable"},
    {TAKES_RECORDING, ONE, AT(until), "until", "1%",
     "Stop once the leading metric's interval is this narrow"},
    {TAKES_RECORDING, ONE, AT(seed), "seed", "N", "Of the random order (default: 1)"},
    {TAKES_RECORDING, SWITCH, AT(dry_run), "dry-run", NULL,
     "Print the perf line and what is missing, and run nothing"},
    {TAKES_VECTORS, ONE, AT(vectors), "vectors", "KIND",
     "avx512, avx, sse2 or portable (default: the widest)"},
    {TAKES_OUTPUT, ONE, AT(output), "output", "FILE", "Write to this file"},
    {TAKES_OUTPUT, SWITCH, AT(force), "force", NULL, "Write it even over a counter log"},
    {TAKES_FORM, ONE, AT(form), "as", "FORM", "native, csv (tidy rows) or trace (Perfetto)"},
    {TAKES_FORMAT, ONE, AT(format), "format", "FORMAT", "text, markdown, csv, latex or json"},
    {TAKES_FORMAT, ONE, AT(table), "table", "NAME", "Print only this table"},
    {TAKES_ROWS, MANY, AT(rows), "rows", "F,F", "Factors of the rows (default: all that vary)"},
    {TAKES_ROWS, ONE, AT(columns), "cols", "F", "Factor of the columns"},
    {TAKES_X, ONE, AT(x), "x", "F", "Factor along the x axis; in a scatter plot, a metric"},
    {TAKES_SERIES, ONE, AT(series), "series", "F", "A line, marker or bar for each level"},
    {TAKES_SERIES, ONE, AT(panel), "panel", "F", "A panel for each level"},
    {TAKES_BASELINE, ONE, AT(baseline), "baseline", "F=LEVEL", "Give ratios against this level"},
    {TAKES_SPEEDUP, ONE, AT(speedup), "speedup", "METRIC",
     "Take the speed-up from this, not from the duration"},
    {0, MANY, AT(metrics), "metric", "NAME[=FORMULA]",
     "Choose or define a metric; repeatable, the first leads"},
    {0, MANY, AT(definitions), "define", "NAME=FORMULA",
     "Define a metric for other formulas, without showing it"},
    {0, MANY, AT(factors), "factor", "NAME=REGEX", "A factor from the log's text: the first group"},
    {0, MANY, AT(values), "value", "NAME=REGEX", "A number from the text; NAME may end in a [unit]"},
    {0, MANY, AT(marks), "mark", "[NAME]=REGEX", "A line that begins a phase; without a name, ends one"},
    {0, MANY, AT(where), "where", "CONDITION", "Keep these levels, as in size=4K,64K or 'threads<=32'"},
    {0, SWITCH, AT(join), "join", NULL, "Runs with the same levels are parts of one run"},
    {0, MANY, AT(pool), "pool", "F", "Treat this factor's levels as repeats"},
    {0, MANY, AT(labels), "label", "OLD=NEW", "Rename a level, factor or metric"},
    {0, ONE, AT(by), "by", "PART", "Add each metric per socket, channel, core or process"},
    {TAKES_EVENTS, SWITCH, AT(events), "events", NULL, "Also give every raw event"},
    {0, MANY, AT(peaks), "peak", "PEAK", "76.8GB/s, DDR4-3200x8, or a file of peak, STREAM, MLC or counters"},
    {0, ONE, AT(from), "from", "TIME", "Crop: 1.5 or 200ms from the start, or a wall-clock time"},
    {0, ONE, AT(to), "to", "TIME", "Crop, likewise"},
    {0, ONE, AT(trim), "trim", "TIME", "Leave this out at both ends of each phase, or run"},
    {0, SWITCH, AT(steady), "steady", NULL, "Crop away set-up, warm-up and tail"},
    {0, ONE, AT(bin), "bin", "STEP", "Rebin to a coarser step"},
    {0, SWITCH, AT(merge), "merge", NULL, "Logs that overlap on the wall clock are one run"},
    {TAKES_ODD, SWITCH, AT(drop_odd), "drop-odd", NULL, "Leave odd runs out of the aggregate"},
    {TAKES_GATES, SWITCH, AT(fail_on_odd), "fail-on-odd", NULL, "Exit 1 if a run is odd"},
    {TAKES_GATES, MANY, AT(pass_if), "pass-if", "GATE", "Exit 1 unless it is proved, as in 'duration<5%'"},
    {TAKES_GATES, MANY, AT(fail_if), "fail-if", "GATE", "Exit 1 if it is proved, as in 'duration>8s'"},
    {TAKES_GATES, SWITCH, AT(exact), "exact", NULL, "The counts do not vary, so one run decides"},
    {TAKES_PAIRS, SWITCH, AT(paired), "paired", NULL, "The groups' k-th runs were taken together"},
    {TAKES_PAIRS, SWITCH, AT(unpaired), "unpaired", NULL, "Do not pair the rounds of a recording"},
    {0, ONE, AT(tz), "tz", "ZONE", "Zone of stamps that name none (default: this machine's)"},
    {0, MANY, AT(starts), "start", "[LOG=]TIME", "Start of a log without a clock"},
    {0, ONE, AT(interval), "interval", "TIME", "Length of a sample, where the log leaves it out"},
    {0, ONE, AT(tick_rate), "tick-rate", "HZ", "Rate of PCM's TIME(ticks), as in 2.6GHz"},
    {0, ONE, AT(pcm_units), "pcm-units", "UNITS", "decimal, or binary for PCM up to 2.10"},
    {0, ONE, AT(input_format), "input-format", "NAME", "Read the logs as this format, such as perf or pcm"},
    {0, ONE, AT(encoding), "encoding", "NAME", "Encoding of a log without a byte-order mark"},
    {0, SWITCH, AT(strict), "strict", NULL, "A dropped row or a guessed unit is an error"},
    {0, SWITCH, AT(binary), "binary", NULL, "Show GiB/s, not GB/s"},
    {TAKES_FIGURE, ONE, AT(style), "style", "VENUE", "ieee (default), acm, usenix, nature or slide"},
    {TAKES_FIGURE, SWITCH, AT(wide), "wide", NULL, "Two columns wide"},
    {TAKES_FIGURE, ONE, AT(size), "size", "WxH", "Exact size, as in 3.5inx2in"},
    {TAKES_FIGURE, ONE, AT(title), "title", "TEXT", "Title"},
    {TAKES_FIGURE, ONE, AT(xlabel), "xlabel", "TEXT", "Title of the x axis"},
    {TAKES_FIGURE, ONE, AT(ylabel), "ylabel", "TEXT", "Title of the first y axis"},
    {TAKES_FIGURE, ONE, AT(ylim), "ylim", "LOW:HIGH", "Range of the first value axis"},
    {TAKES_PANELS, ONE, AT(xlim), "xlim", "LOW:HIGH", "Range of the x axis"},
    {TAKES_PANELS, SWITCH, AT(log_x), "logx", NULL, "Logarithmic x axis"},
    {TAKES_PANELS, SWITCH, AT(log_y), "logy", NULL, "Logarithmic y axis"},
    {TAKES_PANELS, MANY, AT(hlines), "hline", "[LABEL=]VALUE",
     "A labelled line, as in 'MLC=250GB/s'; repeatable"},
    {TAKES_PANELS, ONE, AT(top), "top", "N", "A heat map keeps the busiest rows"},
    {TAKES_PANELS, ONE, AT(grid), "grid", "N", "Panels across"},
    {TAKES_PANELS, SWITCH, AT(free_x), "free-x", NULL, "Each panel has its own x axis"},
    {TAKES_PANELS, SWITCH, AT(free_y), "free-y", NULL, "Each panel has its own y axis"},
    {TAKES_FIGURE, ONE, AT(font), "font", "FAMILY", "Font (default: Liberation Sans)"},
    {TAKES_FIGURE, ONE, AT(dpi), "dpi", "N", "Resolution of a PNG (default: 300)"},
    {TAKES_FIGURE, SWITCH, AT(grey), "grey", NULL, "Greys only"},
    {TAKES_FIGURE, SWITCH, AT(grey), "gray", NULL, NULL},
    {TAKES_FIGURE, ONE, AT(band), "band", "BAND", "Band around repeated runs: range (default) or ci"},
    {TAKES_FIGURE, SWITCH, AT(clock), "clock", NULL, "Wall-clock time on the axis"},
    {0, MANY, AT(arguments), G_OPTION_REMAINING, NULL, NULL},
};

static bool is_taken(size_t row, const Command *command) {
    return table[row].needs
               ? table[row].needs & command->takes
               : !command->only || !*table[row].name || text_is_one_of(table[row].name, command->only);
}

static char short_name(size_t row) {
    return (char)(table[row].offset == AT(output) ? 'o' : table[row].offset == AT(runs) ? 'n' : '\0');
}

static void print_help(const Command *command) {
    printf("Usage: bwlens %s %s [OPTION...]\n\n%s\n\nExamples:\n%s\nOptions:\n", command->name,
           command->arguments, command->summary, command->examples);
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        if (!table[i].help || !is_taken(i, command))
            continue;
        char brief[] = {'-', short_name(i), ',', ' ', '\0'};
        g_autofree char *usage = g_strdup_printf("%s--%s %s", brief[1] ? brief : "", table[i].name,
                                                 table[i].value ? table[i].value : "");
        printf("  %-24s %s\n", usage, table[i].help);
    }
    if (!command->only)
        puts(
            "\nA LOG is a file, a .gz or .zst file, -, a folder or a quoted glob. LOG#2 is a file's second "
            "run,\n"
            "and A+B is two logs recorded together. A GROUP is a LOG or label=LOG.\n"
            "In a LOG, each {name} is a factor, as is a folder named like threads=8. @FILE reads arguments,\n"
            "one to a line.");
}

bool flags_parse(const Command *command, char **argv, Flags *flags, GError **error) {
    gboolean help = false;
    GOptionEntry entries[G_N_ELEMENTS(table) + 2] = {
        {.long_name = "help", .short_name = 'h', .arg_data = &help}};
    size_t count = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (is_taken(i, command))
            entries[count++] = (GOptionEntry){.long_name = table[i].name,
                                              .short_name = short_name(i),
                                              .arg = table[i].kind,
                                              .arg_data = (char *)flags + table[i].offset};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) copy = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, &copy, &failure))
        return FAIL(error, "%s; 'bwlens %s --help' lists the options", failure->message, command->name);
    if (help)
        print_help(command);
    flags->help = help;
    return true;
}

void flags_clear(Flags *flags) {
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        void *field = (char *)flags + table[i].offset;
        if (table[i].kind == ONE)
            g_clear_pointer((char **)field, g_free);
        if (table[i].kind == MANY)
            g_strfreev(*(char ***)field);
    }
}

bool flag_takes_value(const char *argument) {
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (table[i].value && g_str_has_prefix(argument, "--") && g_str_equal(argument + 2, table[i].name))
            return true;
    return g_str_equal(argument, "-o") || g_str_equal(argument, "-n");
}

const char *flags_given_beyond(const Flags *flags, const char *names, const char *allowed) {
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const void *field = (const char *)flags + table[i].offset;
        bool given = table[i].kind == SWITCH ? *(const gboolean *)field : *(void *const *)field != NULL;
        if (given && text_is_one_of(table[i].name, names) && !text_is_one_of(table[i].name, allowed))
            return table[i].name;
    }
    return NULL;
}

void flags_spell(const Flags *flags, unsigned takes, const char *except, GPtrArray *words) {
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const void *field = (const char *)flags + table[i].offset;
        if (!table[i].help || (table[i].needs & ~takes) || text_is_one_of(table[i].name, except))
            continue;
        if (table[i].kind == SWITCH && *(const gboolean *)field)
            SAY(words, "--%s", table[i].name);
        char *const *values = table[i].kind == MANY ? *(char **const *)field : NULL;
        char *one[] = {table[i].kind == ONE ? *(char *const *)field : NULL, NULL};
        for (values = values ? values : one; *values; values++) {
            SAY(words, "--%s", table[i].name);
            SAY(words, "%s", *values);
        }
    }
}
