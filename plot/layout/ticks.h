// Where an axis has its ticks, and how they are labelled.
#pragma once

#include "plot/layout/axis.h"

// Chooses 3 to 8 ticks whose labels fit along `length` points; or one for each category. False if those do
// not fit, however they are turned.
bool axis_choose_ticks(Axis *axis, Scene *scene, double length, bool horizontal);
double axis_widest_label(const Axis *axis, Scene *scene);
// A category's name, as its lines.
char **axis_name_lines(const Axis *axis, Scene *scene, size_t category);
// How far a horizontal axis's labels reach down.
double axis_label_height(const Axis *axis, Scene *scene);
// And how far they reach past the two ends of an axis of this length.
void axis_overhang(const Axis *axis, Scene *scene, double length, double *left, double *right);
