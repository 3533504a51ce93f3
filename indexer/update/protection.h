/* Keeps an index, and the files beside it, as private as its tree. Private to update/. */
#ifndef SEXTANT_UPDATE_PROTECTION_H
#define SEXTANT_UPDATE_PROTECTION_H

#include "store/writing/writer.h"
#include "util/permissions.h"

/* Does as writer_open. An index that it makes is as private as the tree at `root`; or if it takes
 * the place of an `old` one, which may be NULL, as that was. */
struct store *protection_open(const char *index_path, enum store_kind kind, const char *root,
                              const struct stat *old, GError **error);

/* Takes the index from those who are not among `allowed`, and the files beside it from those who
 * may not read the index. */
bool protection_narrow(const char *index_path, struct readers allowed, GError **error);

#endif
