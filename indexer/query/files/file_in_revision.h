/* A file of an indexed revision, in the form that history gives one. */
#ifndef SEXTANT_QUERY_FILES_FILE_IN_REVISION_H
#define SEXTANT_QUERY_FILES_FILE_IN_REVISION_H

#include "query/files/file_history.h"
#include "snapshot/revisions.h"

/* The text is the index's, and git only describes the commit if it can. Where the revision has no
 * such file, the result `is_absent`. The caller owns it; NULL is failure. */
struct revision *query_file_in_revision(struct snapshot *snapshot,
                                        const struct indexed_revision *indexed, const char *path,
                                        GError **error);

#endif
