/* What a run tells its caller about the tree. Private to update/. */
#ifndef SEXTANT_UPDATE_REPORT_H
#define SEXTANT_UPDATE_REPORT_H

#include "update/run.h"

/* The run's warnings, one a line. The caller owns the text. */
char *report_list_warnings(const struct run *run);

/* Tells those. One is new unless it is among the lines of `earlier`. */
void report_warnings(const struct run *run, const char *warnings, const char *earlier);

/* Once the run is published: tells the problems of its files, or why it has none. */
void report_problems(const struct run *run, const problem_vector *problems);

#endif
