// Running out of memory ends the program with exit status 2, where the libraries would abort.
#pragma once

void memory_catch_exhaustion(void);

// Of `ulimit -v`, in bytes; else infinite.
double memory_limit(void);
