/* Changes the imports of an index. Each call writes a new file and renames it over the old one, so
 * readers never wait, need no permission to write, and are not harmed by a kill. Writers take
 * turns. */
#ifndef SEXTANT_STORE_IMPORTS_IMPORTS_WRITER_H
#define SEXTANT_STORE_IMPORTS_IMPORTS_WRITER_H

#include "store/records/import.h"
#include "store/store.h"

/* Stores an import as the chosen one of its kind, in place of any other of that name. */
bool imports_put(const struct store *index, const struct import *import, struct slice record,
                 const import_file_vector *files, bool *has_replaced, GError **error);

/* These two fail if the import has been replaced or removed since it was listed. If a chosen one is
 * removed, the newest one left of its kind takes its place. */
bool imports_choose(const struct store *index, const struct import *import, GError **error);
bool imports_remove(const struct store *index, const struct import *import, GError **error);

/* Copies the imports of `index`, if it has any, to those of a snapshot. What was imported into the
 * snapshot itself stays, unless the index has an import of the same name; such names are added to
 * `replaced`, which owns them. */
bool imports_copy(const struct store *index, const char *snapshot_path, GPtrArray *replaced,
                  GError **error);

#endif
