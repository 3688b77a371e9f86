// Small string helpers that GLib lacks. Those that match ignore ASCII letter case.
#pragma once

#include "ingest/base/base.h"

bool text_equal(const char *a, const char *b);
bool text_has(const char *text, const char *part);
// `choices` is a list parted by '|'.
bool text_is_one_of(const char *text, const char *choices);
const char *text_skip_blanks(const char *text);
// What follows `prefix` at the start of `text`, or NULL. Blanks around the prefix are skipped.
const char *text_after(const char *text, const char *prefix);
// What follows the first `part` anywhere in `text`, or NULL.
const char *text_past(const char *text, const char *part);
// Reads `prefix` and then an index, as in "Socket 3". Returns what follows, or NULL.
const char *text_index(const char *text, const char *prefix, int *index);
// Takes out a terminal's colours, and makes a web page's no-break spaces plain, except between digits.
void text_clean_pasted(char *text);
// Cuts `text` in place at blanks. Returns the number of words, or capacity + 1 if there are more.
size_t text_words(char *text, char **words, size_t capacity);
// A copy that is valid UTF-8 and has no control characters, safe to print anywhere.
char *text_printable(const char *text);
// Appends `item`, after `separator` unless it is the first.
void text_list_add(GString *list, const char *separator, const char *item);
// So that run2 comes before run10.
void text_sort_naturally(GPtrArray *texts);

// "a, b, c", with the middle of a long list left out.
char *text_join_briefly(const GPtrArray *texts);

// The one lasting copy of a text; NULL for NULL. g_intern_string() leaks its table whenever that grows.
const char *text_intern(const char *text);
// The length of the .gz or .zst that ends the path; else 0.
size_t pack_suffix_length(const char *path);
