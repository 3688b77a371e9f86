#include "cli/commands/command_line.h"

#include "cli/commands/flag_table.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"

// The row after the flags' own holds the other arguments.
static Typed *typed_at(const Options *options, size_t row) {
    return &g_array_index(options->typed, Typed, row);
}

static bool is_given(const Typed *typed) {
    return typed->on || typed->text || typed->texts;
}

// Values are taken as file names are, byte for byte, since GLib would refuse "µs" in the C locale.
static GOptionEntry entry_for(const Flag *flag, Typed *typed) {
    GOptionEntry entry = {.long_name = flag->name,
                          .short_name = flag_letter(flag),
                          .arg = G_OPTION_ARG_FILENAME,
                          .arg_data = &typed->text};
    if (flag->parser == PARSE_SWITCH) {
        entry.arg = G_OPTION_ARG_NONE;
        entry.arg_data = &typed->on;
    } else if (flag->parser == PARSE_TEXTS || flag->parser == PARSE_NAMES) {
        entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
        entry.arg_data = &typed->texts;
    }
    return entry;
}

// "--rows a,b --rows c" is "--rows a --rows b --rows c".
static void split_at_commas(Typed *typed) {
    g_autofree char *joined = g_strjoinv(",", typed->texts);
    g_strfreev(typed->texts);
    typed->texts = g_strsplit(joined, ",", -1);
    for (char **name = typed->texts; *name; name++)
        g_strstrip(*name);
}

static bool store_number(const Flag *flag, const char *spelling, const char *text, void *field,
                         GError **error) {
    bool whole = flag->parser == PARSE_COUNT;
    double number = NAN;
    if (!number_parse(text, '.', &number) || !(number >= flag->least && number <= flag->most) ||
        (whole && text[strspn(text, G_CSET_DIGITS)]))
        return FAIL(error, "%s %s cannot be used; give a %snumber from %.0f to %.0f", spelling, text,
                    whole ? "whole " : "", flag->least, flag->most);
    if (whole)
        *(size_t *)field = (size_t)number;
    else
        *(double *)field = number;
    return true;
}

static bool store(const Flag *flag, Typed *typed, void *field, GError **error) {
    Phrase spelling = flag_letter(flag) ? phrase("-%c", flag_letter(flag)) : phrase("--%s", flag->name);
    if (flag->parser == PARSE_NAMES)
        split_at_commas(typed);
    switch (flag->parser) {
    case PARSE_SWITCH: *(bool *)field = true; return true;
    case PARSE_TEXT: *(char **)field = typed->text; return true;
    case PARSE_TEXTS:
    case PARSE_NAMES: *(char ***)field = typed->texts; return true;
    case PARSE_CHOICE:
        *(int *)field = options_pick(spelling.text, typed->text, flag->value, error);
        return *(int *)field >= 0;
    case PARSE_TIME:
        return (duration_parse(typed->text, field) && *(Nanos *)field > 0) ||
               FAIL(error, "%s %s is not a length of time; write it like 1.5, 200ms or 2min", spelling.text,
                    typed->text);
    default: return store_number(flag, spelling.text, typed->text, field, error);
    }
}

bool flags_parse(const Command *command, char **argv, Options *options, GError **error) {
    static char *none[] = {NULL};
    gboolean help = false;
    g_array_set_size(options->typed, (guint)flag_count + 1);
    Typed *rest = typed_at(options, flag_count);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, flag_count + 3);
    size_t count = 0;
    entries[count++] = (GOptionEntry){.long_name = "help", .short_name = 'h', .arg_data = &help};
    entries[count++] = entry_for(&(Flag){.name = G_OPTION_REMAINING, .parser = PARSE_TEXTS}, rest);
    for (size_t i = 0; i < flag_count; i++) {
        // A second spelling, such as --color, follows the first and adds to its values.
        bool respells = i > 0 && !flag_table[i].help && flag_table[i].field == flag_table[i - 1].field;
        if (flag_applies(&flag_table[i], command->name))
            entries[count++] = entry_for(&flag_table[i], typed_at(options, i - respells));
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) copy = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, &copy, &failure))
        return FAIL(error, "%s; 'bwlens %s --help' lists the options", failure->message, command->name);
    options->flags.help = help;
    options->arguments = rest->texts ? rest->texts : none;
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flag_table[i];
        if (is_given(typed_at(options, i)) &&
            !store(flag, typed_at(options, i), (char *)options + flag->field, error))
            return false;
    }
    return true;
}

bool flag_takes_value(const char *argument) {
    for (size_t i = 0; i < flag_count; i++)
        if (flag_table[i].value && g_str_has_prefix(argument, "--") &&
            g_str_equal(argument + 2, flag_table[i].name))
            return true;
    return g_str_equal(argument, "-o") || g_str_equal(argument, "-n");
}

bool flag_is_given(const Options *options, const char *name) {
    for (size_t i = 0; i < flag_count; i++)
        if (is_given(typed_at(options, i)) && g_str_equal(flag_table[i].name, name))
            return true;
    return false;
}

bool flags_check_chart(const Options *options, const char *chart, GError **error) {
    Phrase place = phrase("plot %s", chart);
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flag_table[i];
        if (!is_given(typed_at(options, i)) || flag_applies(flag, place.text))
            continue;
        g_auto(GStrv) places = g_strsplit(flag->places, "|", -1);
        g_autoptr(GString) charts = g_string_new("");
        for (char **own = places; *own; own++)
            if (g_str_has_prefix(*own, "plot "))
                text_list_add(charts, ", ", *own + strlen("plot "));
        return FAIL(error, "%s has no use for --%s%s; that flag is for %s", place.text, flag->name,
                    g_str_equal(flag->name, "clock") ? ", having no wall-clock axis" : "", charts->str);
    }
    return true;
}

// `value` may be NULL.
static void spell_value(const Flag *flag, const char *value, GPtrArray *words) {
    if (!value)
        return;
    SAY(words, "--%s", flag->name);
    SAY(words, "%s", value);
}

static void spell(const Flag *flag, const Typed *typed, const void *field, GPtrArray *words) {
    switch (flag->parser) {
    case PARSE_SWITCH:
        if (*(const bool *)field)
            SAY(words, "--%s", flag->name);
        return;
    case PARSE_TEXT: spell_value(flag, *(char *const *)field, words); return;
    case PARSE_TEXTS:
    case PARSE_NAMES:
        for (char **value = *(char **const *)field; value && *value; value++)
            spell_value(flag, *value, words);
        return;
    case PARSE_COUNT:
        if (*(const size_t *)field)
            spell_value(flag, phrase("%zu", *(const size_t *)field).text, words);
        return;
    default: spell_value(flag, typed->text, words);
    }
}

void flags_spell(const Options *options, const char *place, GPtrArray *words) {
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flag_table[i];
        if (flag->help && flag_applies(flag, place))
            spell(flag, typed_at(options, i), (const char *)options + flag->field, words);
    }
}
