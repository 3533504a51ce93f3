/* What the files behind tag.h share. Private to query/tags/. */
#ifndef SEXTANT_QUERY_TAGS_TAG_PARTS_H
#define SEXTANT_QUERY_TAGS_TAG_PARTS_H

#include "query/tags/tag.h"
#include "snapshot/source.h"

/* The pattern for regex_new or grep_new. The caller frees it. */
char *tag_expression(const struct tag_request *request);

/* Drops the files that are not of the request's kinds, unless `kinds` is 0, or not in its folder,
 * and puts the rest in its order. */
void tag_arrange_files(const struct tag_request *request, unsigned kinds, file_vector *files);

bool tag_is_source(const struct indexed_file *file);

/* Whether a hit is a tag of one of `classes`, given that its name's other uses are. */
bool tag_hit_passes(unsigned classes, struct hit *hit);

/* With no path. */
struct tag tag_of_hit(struct source *source, const struct hit *hit);

/* Tags on their way out of a sweep, each with a number of the caller's, and without name or path.
 * Unpacking moves `*packed` on, and is false at its end. */
void tag_pack(GString *packed, uint32_t number, const struct tag *tag);
bool tag_unpack(struct slice *packed, uint32_t *number, struct tag *tag);

/* Where the request's files are on the disk. Borrowed. */
const char *tag_root(struct snapshot *snapshot, const struct tag_request *request);

/* Loads the file at `path` from there. */
bool tag_load_present(struct source *source, struct snapshot *snapshot,
                      const struct tag_request *request, const char *path, GError **error);

/* Reads the tags of many names, each file once for a whole batch of them.
 * Does as tags_of_names for `names` (strings, in order); the pattern does not count. With
 * `may_be_made`, a name counts as defined also if only a macro's expansion defines it. */
bool tag_sweep(struct snapshot *snapshot, const struct tag_request *request, const GPtrArray *names,
               bool may_be_made, GError **error);

#endif
