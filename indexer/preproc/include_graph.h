/* Which files include which. This is the only reader of #include lines.
 *
 * With no build the search path is unknown, so `#include <linux/fs.h>` may mean any file whose
 * path ends in linux/fs.h. The graph is never built whole: edges are read when they are asked for.
 * Each function sees the whole of a narrowed snapshot. The caller owns each list of files, and NULL
 * is failure. */
#ifndef SEXTANT_PREPROC_INCLUDE_GRAPH_H
#define SEXTANT_PREPROC_INCLUDE_GRAPH_H

#include "snapshot/source.h"

struct include {
    uint32_t start, end; /* of the name, with its quotes or angles */
    const char *name;    /* without them */
    bool is_quoted;
    bool is_from_top; /* as Kconfig's `source` is: it starts at the top of its project */
};
DEFINE_VECTOR(include_vector, struct include)

/* Those of a loaded file, in order. Borrowed from it. */
const include_vector *source_includes(struct source *source);

/* The one whose name holds `offset`, or NULL. */
const struct include *source_include_at(struct source *source, uint32_t offset);

bool include_may_mean(const struct include *include, const char *path);

/* The same, but not if it is quoted and the folder of its file `from` has another of that name. */
bool include_means(struct snapshot *snapshot, const char *from, const struct include *include,
                   const char *path, GError **error);

/* The first one at or after the offset `from` that may mean `path`, or NULL. */
const struct include *source_next_inclusion(struct source *source, const char *path, uint32_t from);

/* What an #include in the file `from` may mean. If it is quoted and that file's own folder has the
 * name, that alone; else the paths that end in it, nearest to `from` first. */
file_vector *included_files(struct snapshot *snapshot, const char *from,
                            const struct include *include, GError **error);

/* The files that have the longest word of the file's name in a string or an #include, in order of
 * path: all its includers are among them. None if more than `limit` distinct texts have it. */
file_vector *possible_includers(struct snapshot *snapshot, const char *path, size_t limit,
                                GError **error);

#endif
