/* Runs the scanner and the parser over one text after another. For one thread at a time.
 *
 * A result depends only on the bytes and the language: what the analyser remembers from earlier
 * texts only saves time. */
#ifndef SEXTANT_EXTRACT_ANALYSER_H
#define SEXTANT_EXTRACT_ANALYSER_H

#include "extract/treesitter/engine.h"

struct analyser;

/* `grammars` is grammar_specs; or NULL, to keep them out of a program that reads only the
 * scanner's languages. */
struct analyser *analyser_new(const struct grammar_spec *grammars);
void analyser_free(struct analyser *analyser); /* accepts NULL */

/* A NUL must follow `text`. The result lasts as long as `text`, and until the next call. */
const struct analysis *analyser_run(struct analyser *analyser, struct slice text,
                                    enum language language);

/* Frees the buffers that a large text has grown. */
void analyser_trim(struct analyser *analyser);

/* Stands for all that a result depends on besides the text: language, version and limits;
 * and, where the text chose the language, what it was chosen from. */
int64_t analyser_identity(enum language language, bool is_by_content);

#endif
