/* The lines of a tags file, in the extended format of ctags. */
#ifndef SEXTANT_CLI_COMPAT_TAG_LINES_H
#define SEXTANT_CLI_COMPAT_TAG_LINES_H

#include "snapshot/source.h"

/* Appends one for each definition in the outline of a loaded file, which they call `path`. `hits`
 * is a spare array of struct hit. */
void tag_lines_append(GString *out, struct source *source, const char *path, hit_vector *hits);

#endif
