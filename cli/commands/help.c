#include "cli/commands/command_line.h"

#include "cli/commands/flag_table.h"
#include "ingest/base/text.h"

#include <stdio.h>

#define USAGE_WIDTH 24

// Completion and docs/options.py read these lines.
static void print_flag(const Flag *flag) {
    g_autoptr(GString) usage = g_string_new("");
    if (flag_letter(flag))
        g_string_printf(usage, "-%c, ", flag_letter(flag));
    g_string_append_printf(usage, "--%s%s%s", flag->name, flag->value ? " " : "",
                           flag->value ? flag->value : "");
    if (usage->len > USAGE_WIDTH)
        printf("  %s\n  %*s  %s\n", usage->str, USAGE_WIDTH, "", flag->help);
    else
        printf("  %-*s  %s\n", USAGE_WIDTH, usage->str, flag->help);
}

void help_print(const Command *command) {
    printf("Usage: bwlens %s %s [OPTION...]\n\n%s\n\nExamples:\n%s", command->name, command->arguments,
           command->summary, command->examples);
    const char *heading = NULL;
    for (const Flag *flag = flag_table; flag < flag_table + flag_count; flag++) {
        if (!flag->name)
            heading = flag->help;
        if (!flag->help || !flag_applies(flag, command->name))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_flag(flag);
    }
    if (!text_is_one_of(command->name, "record|peak"))
        puts(
            "\nA LOG is a file, a .gz or .zst file, -, a folder or a quoted glob. LOG#2 is a file's second "
            "run,\n"
            "and A+B is two logs recorded together. A GROUP is a LOG or label=LOG.\n"
            "In a LOG, each {name} is a factor, as is a folder named like threads=8. @FILE reads arguments,\n"
            "one to a line.");
}
