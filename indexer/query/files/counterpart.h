/* Where a place in one revision is in another. */
#ifndef SEXTANT_QUERY_FILES_COUNTERPART_H
#define SEXTANT_QUERY_FILES_COUNTERPART_H

#include "resolve/resolve.h"

/* Both take a place in `from`, and fill `found` with one in `to`, whose path lasts as long as that
 * snapshot. */

/* For a line, or 0 for the file as a whole. It follows the definition around the line, also into
 * another file. A file that is gone gives the one other file of its name, or else the nearest
 * folder, with its slash. The line that is found may be 0. */
bool counterpart_of_line(struct snapshot *from, struct location place, struct snapshot *to,
                         struct location *found, GError **error);

/* For the name at an offset: the definition of its symbol. The path is NULL if there is none. */
bool counterpart_of_symbol(struct snapshot *from, struct location place, struct snapshot *to,
                           struct location *found, GError **error);

#endif
