/* What the reader and the writer of an imports file share. Private to the store. */
#ifndef SEXTANT_STORE_IMPORTS_IMPORTS_FILE_H
#define SEXTANT_STORE_IMPORTS_IMPORTS_FILE_H

#include "store/database.h"
#include "store/imports/imports.h"
#include "util/side_files.h"

/* The caller owns the path. */
char *imports_path(const struct store *index);

/* As imports_open, by the file's own path. */
bool imports_open_path(const char *path, struct store **imports, GError **error);

/* Records a failure unless the file still has `import`. */
void imports_require(struct store *imports, const struct import *import);

#endif
