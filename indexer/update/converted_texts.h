/* The compiler's offsets must be those of the indexed text, and libclang reads only UTF-8. So it is
 * given the text of each file that was converted, in place of the file. Private to update/. */
#ifndef SEXTANT_UPDATE_CONVERTED_TEXTS_H
#define SEXTANT_UPDATE_CONVERTED_TEXTS_H

#include "store/writing/writer.h"
#include "update/listing.h"

/* Of `files`, whose values are struct file_state. Sets `*descriptor` to a file in memory, as
 * extract/clang/report.h describes it, or to -1 if none was converted. The caller closes it, even
 * after a failure. */
bool converted_texts_open(struct store *store, const char *root, GHashTable *files, int *descriptor,
                          GError **error);

/* Likewise for a shard, which reads them from the tree. */
bool converted_texts_open_listed(struct tree_listing *listing, int *descriptor, GError **error);

#endif
