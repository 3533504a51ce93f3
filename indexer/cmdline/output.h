/* Standard output. Callers append to `text`, which is written in large pieces. */
#ifndef SEXTANT_CMDLINE_OUTPUT_H
#define SEXTANT_CMDLINE_OUTPUT_H

#include "util/message.h"
#include "util/slice.h"

#include <jansson.h>

struct output {
    GString *text;
    bool is_terminal;
    bool has_colour;
    bool is_compact; /* as for a terminal, without the blanks that only please the eye */
    bool is_kept;    /* nothing is written: the text is for a server to send */
    int failure;     /* the errno of the write that failed, or 0 */
};

enum style { STYLE_PLAIN, STYLE_PATH, STYLE_LINE_NUMBER, STYLE_MATCH, STYLE_NOTE };

void output_open(struct output *output);

/* Writes the rest unless `status` is EXIT_TROUBLE, frees the text, and gives the status to exit
 * with. A failed write is reported as an error, but a closed pipe is not: its reader had enough. */
enum exit_status output_close(struct output *output, enum exit_status status);

/* Whether enough has gathered to be worth a write. */
bool output_is_full(const struct output *output);

/* False once a write has failed; producing more is then pointless. */
bool output_flush(struct output *output);

/* Appends text that came from outside: unchanged to a pipe, harmless and styled to a terminal. */
void output_append(struct output *output, enum style style, struct slice text);

/* Appends `value` without blanks, and takes over the reference to it. `flags` are Jansson's. */
void append_json_text(GString *text, json_t *value, size_t flags);

/* Appends `value` as one line, and takes over the reference to it. */
void output_append_json(struct output *output, json_t *value);

#endif
