// Finding fonts takes as long as reading a small log, so it can be done meanwhile.
#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

// Liberation Sans has the metrics of Arial, which most venues ask for.
#define DEFAULT_FONT "Liberation Sans,Arial,Helvetica,sans-serif"

// Starts to load the family, which may be NULL for the default.
void fonts_preload(const char *family);
// Call before exit: the font libraries free their state in exit handlers, which would pull it from under the
// loader.
void fonts_wait(void);
// Waits for the loader. The map lasts as long as the process, and is for one thread.
PangoFontMap *fonts_map(void);
