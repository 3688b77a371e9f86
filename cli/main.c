#include "cli/commands/command_line.h"
#include "cli/commands/commands.h"
#include "cli/commands/ending.h"
#include "cli/commands/output.h"
#include "cli/present/progress.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "plot/canvas/fonts.h"

#include <gsl/gsl_errno.h>
#include <signal.h>

static const Command *const commands[] = {
    &summary_command, &runs_command,      &table_command,   &compare_command, &scaling_command,
    &trend_command,   &incidents_command, &explain_command, &plot_command,    &report_command,
    &export_command,  &record_command,    &peak_command};

static void print_overview(FILE *out) {
    fputs("Usage: bwlens COMMAND ARGUMENT... [OPTION...]\n\n"
          "Tells from logs whether memory bandwidth was the limit, which run is odd, what a change did, and "
          "what\n"
          "went wrong. It reads " FORMAT_LIST "\nand its own logs.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-9s %.*s\n", commands[i]->name, (int)strcspn(commands[i]->summary, "\n"),
                commands[i]->summary);
    fputs("\nExamples:\n  bwlens record --diagnose -o runs './app input'\n"
          "  bwlens summary run.csv --peak DDR4-3200x8\n  bwlens runs 'logs/run*.csv'\n  bwlens "
          "plot timeline run.csv -o run.pdf\n\n"
          "'bwlens COMMAND --help' gives a command's options and more examples; 'bwlens --version' the "
          "version.\n"
          "Exit status: 0 done, 1 a gate tripped, 2 bad usage or input.\n",
          out);
}

static int dispatch(char **argv, const GPtrArray *recipes, GError **error) {
    if (text_is_one_of(*argv, "--version|-V")) {
        puts("bwlens " BWLENS_VERSION);
        return EXIT_DONE;
    }
    if (text_is_one_of(*argv, "--help|-h|help")) {
        if (argv[1])
            return dispatch((char *[]){argv[1], "--help", NULL}, recipes, error);
        print_overview(stdout);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!g_str_equal(*argv, commands[i]->name))
            continue;
        g_autoptr(Options) options = command_line_read(commands[i], argv, recipes, error);
        if (!options)
            return EXIT_FAULT;
        if (!options->flags.help)
            return commands[i]->run(options, error);
        help_print(commands[i]);
        return EXIT_DONE;
    }
    (void)FAIL(error, "'%s' is no command; try 'bwlens summary LOG', or 'bwlens --help'", *argv);
    return EXIT_FAULT;
}

int main(int argc, char **argv) {
    // Results are checked for NAN instead; GSL's own handler would abort.
    gsl_set_error_handler_off();
    memory_catch_exhaustion();
    // Both show up as failed writes, which are handled.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_FAULT;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) arguments = recipes_expand(argv + 1, recipes, &error);
    if (arguments && !*arguments)
        (void)FAIL(&error, "%s holds no arguments; put the command on its first line", argv[1]);
    int status = !arguments || !*arguments ? EXIT_FAULT : dispatch(arguments, recipes, &error);
    fonts_wait();
    if (!error && output_flush(&error))
        return status;
    g_autofree char *message = text_printable(error->message);
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "bwlens: %s\n", message);
    return EXIT_FAULT;
}
