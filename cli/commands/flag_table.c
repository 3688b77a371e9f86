#include "cli/commands/flag_table.h"

#include "ingest/base/text.h"

#include <stddef.h>

#define AT(field) offsetof(Options, field)

#define PRINTERS "summary|runs|table|compare|scaling|trend|incidents|explain"
#define READERS PRINTERS "|plot|report|export"
#define FORMATTERS PRINTERS "|plot|record|peak"
#define WRITERS "plot|report|export|peak"
#define AGGREGATORS "runs|table|compare|scaling|trend|report"
#define GATED AGGREGATORS "|record"
#define PAIRED "table|compare|scaling|report|record"
#define FIGURES "plot|report"
#define RATIO_CHARTS "plot line|plot bar|plot scatter|plot heatmap of cells"
#define CELL_CHARTS RATIO_CHARTS "|plot box|plot roofline|plot topdown"
#define PANEL_CHARTS CELL_CHARTS "|plot cdf|plot trend|plot runs|plot timeline|plot utilisation|plot heatmap"

// The usual flags come first, in the help too.
const Flag flag_table[] = {
    {.help = "Recording"},
    {"output", "DIR", AT(flags.output), PARSE_TEXT, "record", "Write to this new folder"},
    {"diagnose", NULL, AT(flags.diagnose), PARSE_SWITCH, "record",
     "End with a verdict: measure the machine, and simulate the cache if it has no counters"},
    {"runs", "N", AT(flags.runs), PARSE_COUNT, "record",
     "Runs of each configuration (default: 5; with --until or a gate, at most 100)", .least = 1,
     .most = 10000},
    {"set", "NAME=A,B", AT(flags.sets), PARSE_TEXTS, "record",
     "A factor and its levels, or a range such as 1..4; repeatable"},
    {"prepare", "COMMAND", AT(flags.prepare), PARSE_TEXT, "record", "Run this before each run, untimed"},
    {"cleanup", "COMMAND", AT(flags.cleanup), PARSE_TEXT, "record", "Run this after each run, untimed"},
    {"append", NULL, AT(flags.append), PARSE_SWITCH, "record", "Add rounds to the recording in DIR"},
    {"warmup", "N", AT(flags.warmup), PARSE_COUNT, "record", "Warm-up runs, which are not kept (default: 1)",
     .least = 0, .most = 10000},
    {"interval", "TIME", AT(flags.period), PARSE_TEXT, "record",
     "Length of a sample (default: 100ms); 0 for totals"},
    {"until", "1%", AT(flags.until), PARSE_TEXT, "record",
     "Stop once the first metric's interval is this narrow"},
    {"seed", "N", AT(flags.seed), PARSE_COUNT, "record", "Seed of the random order (default: 1)", .least = 0,
     .most = G_MAXINT32},
    {"dry-run", NULL, AT(flags.dry_run), PARSE_SWITCH, "record",
     "Print the perf line and what is missing, and run nothing"},
    {.help = "Usual options"},
    {"output", "FILE", AT(flags.printed_to), PARSE_TEXT, PRINTERS,
     "Write to this file; .md, .csv, .tex and .json give it that --format"},
    {"output", "FILE", AT(flags.output), PARSE_TEXT, WRITERS, "Write to this file"},
    {"as", "native|csv|trace", AT(flags.form), PARSE_TEXT, "export",
     "A native log, tidy rows, or a trace for Perfetto"},
    {"metric", "NAME[=FORMULA]", AT(flags.metrics), PARSE_TEXTS, READERS "|record",
     "Choose or define a metric; repeatable. The first one decides which runs are odd"},
    {"peak", "[LEVEL=]PEAK", AT(plan.peaks), PARSE_TEXTS, READERS "|record",
     "76.8GB/s, DDR4-3200x8, or a file of peak, STREAM, MLC or counters; with LEVEL, for those runs"},
    {"rows", "F,F", AT(flags.rows), PARSE_NAMES, "table|report",
     "Factors of the rows (default: all that vary)"},
    {"cols", "F", AT(flags.columns), PARSE_TEXT, "table|report", "Factor of the columns"},
    {"x", "F", AT(mapping.x), PARSE_TEXT,
     "scaling|trend|report|" RATIO_CHARTS "|plot box|plot topdown|plot trend|plot scaling",
     "Factor along the x axis; in a scatter plot, a metric"},
    {"series", "F", AT(mapping.series), PARSE_TEXT,
     "report|plot line|plot cdf|plot bar|plot box|plot scatter|plot roofline|plot timeline|plot utilisation",
     "A line, marker or bar for each level; F may be metric, or several, as in arch,isa"},
    {"panel", "F", AT(mapping.panel), PARSE_TEXT, "report|" PANEL_CHARTS, "A panel for each level"},
    {"stack", "F", AT(mapping.stack), PARSE_TEXT, "plot bar", "Stack a bar's parts, one for each level"},
    {"y", "F", AT(mapping.y), PARSE_TEXT, "plot heatmap of cells", "Factor of a heat map's rows"},
    {"baseline", "F=LEVEL", AT(mapping.baseline), PARSE_TEXT,
     "table|compare|report|record|" RATIO_CHARTS "|plot compare", "Give ratios against this level"},
    {"speedup", "METRIC", AT(mapping.speedup), PARSE_TEXT, "scaling|plot scaling",
     "Take the speed-up from this, not from the duration"},
    {"format", "text|markdown|csv|latex|json", AT(format), PARSE_CHOICE, FORMATTERS,
     "The form of the result"},
    {"vectors", "avx512|avx|sse2|portable", AT(flags.vectors), PARSE_TEXT, "peak",
     "The kernels' instructions (default: the widest)"},
    {.help = "Comparing and gates"},
    {"pass-if", "GATE", AT(flags.pass_if), PARSE_TEXTS, GATED,
     "Exit 1 unless the runs prove the condition, as in 'duration<5%'; repeatable"},
    {"fail-if", "GATE", AT(flags.fail_if), PARSE_TEXTS, GATED,
     "Exit 1 if the runs prove the condition, as in 'duration>8s'; repeatable"},
    {"fail-on-odd", NULL, AT(flags.fail_on_odd), PARSE_SWITCH, GATED, "Exit 1 if a run is odd"},
    {"exact", NULL, AT(plan.query.exact), PARSE_SWITCH, GATED,
     "Take the counts as free of noise, so that one run a side decides"},
    {"drop-odd", NULL, AT(flags.drop_odd), PARSE_SWITCH,
     AGGREGATORS "|" CELL_CHARTS "|plot trend|plot cdf|plot scaling|plot compare|plot runs",
     "Leave odd runs out of the aggregate"},
    {"paired", NULL, AT(plan.query.paired), PARSE_SWITCH,
     PAIRED "|" RATIO_CHARTS "|plot compare|plot scaling", "The groups' k-th runs were taken together"},
    {"unpaired", NULL, AT(plan.query.unpaired), PARSE_SWITCH, PAIRED "|plot",
     "Do not pair the rounds of a recording"},
    {.help = "What the marks show"},
    {"median", NULL, AT(plan.query.median), PARSE_SWITCH, "runs|table|report|" CELL_CHARTS,
     "The median and quartiles, in place of the mean and its interval"},
    {"annotate", NULL, AT(style.annotate), PARSE_SWITCH, CELL_CHARTS,
     "Values on bars and in a heat map; names at points"},
    {"sort", NULL, AT(mapping.sort), PARSE_SWITCH, "plot line|plot bar|plot box|plot heatmap of cells",
     "Categories by value, the largest first"},
    {"share", NULL, AT(mapping.share), PARSE_SWITCH, "plot bar", "Each stacked bar is 100%"},
    {"right", "METRIC", AT(mapping.right), PARSE_TEXT, "plot line|plot bar|plot timeline",
     "Draw this metric too, on an axis at the right"},
    {"hide", "LEVEL", AT(style.hidden), PARSE_TEXTS,
     CELL_CHARTS "|plot cdf|plot compare|plot scaling|plot trend|plot timeline|plot utilisation|plot "
                 "heatmap|plot incidents",
     "Leave a level, metric, run or 'phases' out of the picture, but not out of ratios or means"},
    {.help = "Size and text, for a paper"},
    {"colour", "LEVEL=COLOUR", AT(style.colours), PARSE_TEXTS, FIGURES,
     "A level's or metric's colour, as in 'ours=#d62728' or 'ours=crimson'; repeatable"},
    {"color", "LEVEL=COLOUR", AT(style.colours), PARSE_TEXTS, FIGURES, NULL},
    {"legend", "top|right|inside|none", AT(style.legend), PARSE_CHOICE, FIGURES,
     "Where the legend stands; inside finds a free corner"},
    {"note", "TEXT=X,Y", AT(style.notes), PARSE_TEXTS,
     "plot line|plot cdf|plot bar|plot box|plot scatter|plot roofline|plot trend|plot scaling|plot runs|plot "
     "timeline|plot utilisation|plot histogram|plot incidents",
     "A text with an arrow to that point; X may be a name or a time of day; repeatable"},
    {"style", "ieee|acm|usenix|nature|slide", AT(flags.style), PARSE_TEXT, FORMATTERS "|report",
     "The venue whose column a figure or a LaTeX table fits (default: ieee)"},
    {"wide", NULL, AT(flags.wide), PARSE_SWITCH, FORMATTERS "|report", "Two columns wide"},
    {"size", "WxH", AT(flags.size), PARSE_TEXT, FIGURES, "Exact size, as in 3.5inx2in"},
    {"title", "TEXT", AT(style.title), PARSE_TEXT, FIGURES, "Title"},
    {"xlabel", "TEXT", AT(style.xlabel), PARSE_TEXT, FIGURES, "Title of the x axis"},
    {"ylabel", "TEXT", AT(style.ylabel), PARSE_TEXT, FIGURES, "Title of the first y axis"},
    {"grey", NULL, AT(style.grey), PARSE_SWITCH, FIGURES, "Greys only"},
    {"gray", NULL, AT(style.grey), PARSE_SWITCH, FIGURES, NULL},
    {"font", "FAMILY", AT(style.font), PARSE_TEXT, FIGURES, "Font (default: Liberation Sans)"},
    {"dpi", "N", AT(style.dpi), PARSE_NUMBER, FIGURES, "Resolution of a PNG (default: 300)", .least = 30,
     .most = 4800},
    {.help = "Axes and panels"},
    {"ylim", "LOW:HIGH", AT(style.ylim), PARSE_TEXT, FIGURES, "Range of the first value axis"},
    {"xlim", "LOW:HIGH", AT(style.xlim), PARSE_TEXT,
     "plot line|plot cdf|plot scatter|plot roofline|plot trend|plot scaling|plot compare|plot runs|plot "
     "timeline|plot utilisation|plot heatmap|plot incidents",
     "Range of the x axis"},
    {"logx", NULL, AT(style.log_x), PARSE_SWITCH, "plot line|plot cdf|plot scatter|plot scaling|plot compare",
     "Logarithmic x axis"},
    {"logy", NULL, AT(style.log_y), PARSE_SWITCH,
     "plot line|plot bar|plot box|plot scatter|plot scaling|plot timeline|plot utilisation",
     "Logarithmic y axis"},
    {"hline", "[LABEL=]VALUE", AT(style.hlines), PARSE_TEXTS,
     "plot line|plot cdf|plot bar|plot box|plot scatter|plot roofline|plot topdown|plot trend|plot "
     "scaling|plot runs|plot timeline|plot utilisation",
     "A labelled line, as in 'MLC=250GB/s'; repeatable"},
    {"vline", "[LABEL=]VALUE", AT(style.vlines), PARSE_TEXTS,
     "plot line|plot cdf|plot scatter|plot roofline|plot trend|plot scaling|plot compare|plot runs|plot "
     "timeline|plot utilisation|plot incidents",
     "A labelled vertical line, as in 'L3=32M'; repeatable"},
    {"grid", "N", AT(style.columns), PARSE_COUNT, PANEL_CHARTS, "Panels across", .least = 1, .most = 100},
    {"free-x", NULL, AT(style.free_x), PARSE_SWITCH,
     "plot line|plot cdf|plot scatter|plot roofline|plot runs|plot timeline|plot utilisation|plot heatmap",
     "Each panel has its own x axis"},
    {"free-y", NULL, AT(style.free_y), PARSE_SWITCH,
     "plot line|plot bar|plot box|plot scatter|plot roofline|plot trend|plot runs|plot timeline|plot "
     "utilisation",
     "Each panel has its own y axis"},
    {"top", "N", AT(mapping.most_rows), PARSE_COUNT, "plot heatmap",
     "Keep only this many of a heat map's rows, the busiest", .least = 1, .most = G_MAXINT32},
    {"band", "range|ci", AT(mapping.band), PARSE_CHOICE, "report|plot runs", "The band around repeated runs"},

    {.help = "Describing an experiment"},
    {"factor", "NAME=REGEX", AT(flags.factors), PARSE_TEXTS, READERS,
     "Read a factor from the log's text, as the expression's first group"},
    {"value", "NAME=REGEX", AT(flags.values), PARSE_TEXTS, READERS "|record",
     "Read a number from the log's text; NAME may end in a [unit]"},
    {"where", "CONDITION", AT(plan.where), PARSE_TEXTS, READERS,
     "Keep these levels, as in size=4K,64K or 'threads<=32'"},
    {"pool", "F", AT(plan.load.selection.pooled), PARSE_NAMES, READERS,
     "Treat this factor's levels as repeats"},
    {"label", "OLD=NEW", AT(flags.labels), PARSE_TEXTS, READERS "|record",
     "Rename a level, factor or metric"},
    {"define", "NAME=FORMULA", AT(flags.definitions), PARSE_TEXTS, READERS "|record",
     "Define a metric for other formulas, without showing it"},
    {"mark", "[NAME]=REGEX", AT(flags.marks), PARSE_TEXTS, READERS,
     "A line that begins a phase; without a name, one that ends it"},
    {"join", NULL, AT(plan.load.join), PARSE_SWITCH, READERS,
     "Lay runs with the same levels end to end, as parts of one run"},
    {"merge", NULL, AT(plan.load.merge), PARSE_SWITCH, READERS,
     "Take logs that overlap on the wall clock as one run"},
    {.help = "Which part of a run"},
    {"steady", NULL, AT(plan.window.steady), PARSE_SWITCH, READERS "|record",
     "Crop away set-up, warm-up and tail"},
    {"from", "TIME", AT(plan.window.from), PARSE_TEXT, READERS,
     "Crop what comes before: 1.5 or 200ms from the start, or a wall-clock time"},
    {"to", "TIME", AT(plan.window.to), PARSE_TEXT, READERS, "Crop what comes after"},
    {"window", "NAME=FROM..TO|FILE", AT(flags.windows), PARSE_TEXTS, READERS,
     "Name a stretch, which becomes a phase; or take a table with a start and an end in each row"},
    {"trim", "TIME", AT(plan.window.trim), PARSE_TIME, READERS "|record",
     "Leave this much time out at both ends of each phase or run"},
    {"bin", "STEP", AT(plan.window.bin), PARSE_TIME, READERS, "Rebin to a coarser step"},
    {.help = "More of the output"},
    {"clock", NULL, AT(style.clock), PARSE_SWITCH,
     PRINTERS "|report|plot timeline|plot utilisation|plot heatmap|plot incidents",
     "Give times on the wall clock (the default for a log of over an hour)"},
    {"by", "socket|channel|core|process|device", AT(flags.by), PARSE_TEXT,
     PRINTERS "|report|export|" CELL_CHARTS
              "|plot trend|plot compare|plot timeline|plot utilisation|plot heatmap",
     "Add each metric per part of the machine, process or device"},
    {"top", "N", AT(mapping.most_rows), PARSE_COUNT, "incidents", "Tell this many incidents (default: 3)",
     .least = 1, .most = G_MAXINT32},
    {"events", NULL, AT(flags.events), PARSE_SWITCH, "summary|report|export", "Also give every raw event"},
    {"table", "NAME", AT(flags.table), PARSE_TEXT, FORMATTERS, "Print only this table"},
    {"binary", NULL, AT(flags.binary), PARSE_SWITCH, READERS "|record|peak", "Show GiB/s, not GB/s"},
    {"force", NULL, AT(flags.force), PARSE_SWITCH, PRINTERS "|" WRITERS,
     "Write the file even over a counter log"},
    {.help = "What a log leaves out"},
    {"tz", "ZONE", AT(flags.tz), PARSE_TEXT, READERS,
     "The time zone of time stamps that have none (default: this machine's)"},
    {"start", "[LOG=]TIME", AT(plan.load.starts), PARSE_TEXTS, READERS, "Start of a log without a clock"},
    {"interval", "TIME", AT(plan.load.read.interval), PARSE_TIME, READERS,
     "Length of a sample, or of a run of totals"},
    {"tick-rate", "HZ", AT(flags.tick_rate), PARSE_TEXT, READERS, "Rate of PCM's TIME(ticks), as in 2.6GHz"},
    {"pcm-units", "decimal|binary", AT(flags.pcm_units), PARSE_TEXT, READERS, "Binary is for PCM up to 2.10"},
    {"input-format", "NAME", AT(plan.load.read.format), PARSE_TEXT, READERS,
     "Read the logs as this format, such as perf or pcm"},
    {"encoding", "NAME", AT(plan.load.read.encoding), PARSE_TEXT, READERS,
     "Encoding of a log without a byte-order mark"},
    {"strict", NULL, AT(plan.strict), PARSE_SWITCH, READERS,
     "Stop with an error at a dropped row or a guessed unit"},
};

const size_t flag_count = G_N_ELEMENTS(flag_table);

bool flag_applies(const Flag *flag, const char *place) {
    if (!flag->name)
        return false;
    if (g_str_equal(place, "plot"))
        return strstr(flag->places, "plot") != NULL;
    bool is_chart = g_str_has_prefix(place, "plot ");
    return text_is_one_of(place, flag->places) || (is_chart && text_is_one_of("plot", flag->places));
}

char flag_letter(const Flag *flag) {
    if (g_str_equal(flag->name, "output"))
        return 'o';
    return flag->field == AT(flags.runs) ? 'n' : '\0';
}
