#include "collect/system.h"

#include "ingest/base/number.h"

char *system_path(const char *path) {
    const char *root = g_getenv(g_str_has_prefix(path, "/sys") ? "SYSFS_PATH" : "PROC_PATH");
    return root ? g_strconcat(root, strchr(path + 1, '/'), NULL) : g_strdup(path);
}

char *system_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *usual = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = system_path(usual);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

char *system_field(const char *path, const char *key) {
    g_autofree char *text = system_text("%s", path);
    g_autofree char *pattern = g_strconcat("^", key, "(?:[ \\t]*:[ \\t]*| (?=\\d))(.*)", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

double system_number(char *text) {
    double number = NAN;
    bool read = text && number_scan(text, &number);
    g_free(text);
    return read ? number : NAN;
}
