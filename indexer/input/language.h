/* Which language a file is in. */
#ifndef SEXTANT_INPUT_LANGUAGE_H
#define SEXTANT_INPUT_LANGUAGE_H

#include "facts/language.h"

/* By its path alone. `rules` are the values of the setting `language`, or NULL. */
enum language language_of_path(const char *path, const char *const *rules);

/* By how it starts, for a file that its path leaves as LANGUAGE_TEXT. */
enum language language_of_text(const char *path, struct slice text);

#endif
