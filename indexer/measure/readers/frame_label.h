/* Frames that a profiler spells as one piece of text, which may name a script and a line too. */
#ifndef SEXTANT_MEASURE_READERS_FRAME_LABEL_H
#define SEXTANT_MEASURE_READERS_FRAME_LABEL_H

#include "measure/readers/samples.h"

/* Sets the symbol of `site`, and whatever else `label` tells. May write into the label.
 *
 *     pack+123                 bpftrace
 *     libc.so.6`read           DTrace, async-profiler
 *     parse (app.py:2)         py-spy
 *     py::parse:/srv/app.py    Python under perf
 *     JS:*tick app.js:3:14     V8 under perf
 *     TRACE_4::bench.lua:2     LuaJIT under perf */
void frame_label_read(struct samples *samples, char *label, struct site *site);

/* Makes `site` one in the script at `location`, a path or a URL. */
void site_set_script(struct samples *samples, struct site *site, const char *location);

/* Cuts " (text)" off the end, and gives the text or NULL. It may hold parentheses too. */
char *cut_parenthesis(char *text);

/* Cuts ":12" off the end, and gives the number or 0. */
uint32_t cut_line_number(char *text);

#endif
