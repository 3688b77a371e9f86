// A scene as the bytes of a file. The same scene gives the same bytes.
#pragma once

#include "plot/canvas/scene.h"

GBytes *render_pdf(Scene *scene, GError **error);
GBytes *render_png(Scene *scene, double dpi, GError **error);
// An <svg> element, fit for a file or for a page. `description` is for screen readers.
// With `for_page`, each mark says whose it is.
char *render_svg(const Scene *scene, const char *description, bool for_page);
