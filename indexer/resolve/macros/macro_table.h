/* Which definitions a macro may have at a place. With no build that is not known, so all that the
 * index holds are offered, the likeliest first. */
#ifndef SEXTANT_RESOLVE_MACROS_MACRO_TABLE_H
#define SEXTANT_RESOLVE_MACROS_MACRO_TABLE_H

#include "preproc/macro_text.h"

struct macro_table;

/* Both must outlive the table. */
struct macro_table *macro_table_new(struct snapshot *snapshot, GStringChunk *strings);

/* Frees the table, and fails if anything that it read did. */
bool macro_table_close(struct macro_table *table, GError **error);

/* Fills the empty `macros` with the definitions of `name` (interned) for a use at `offset` of
 * `file`, which is loaded in `source`. `origin` is the macro whose body holds the name, or NULL.
 * They last as long as the table. */
void macro_table_find(struct macro_table *table, const char *name, const struct macro *origin,
                      struct source *source, const struct indexed_file *file, uint32_t offset,
                      GPtrArray *macros);

/* The definitions of `name` (interned) anywhere, or in the files nearest to the path `near` if
 * there are many. Borrowed. */
const GPtrArray *macro_table_all(struct macro_table *table, const char *name, const char *near);

/* Drops from a list of files those in languages that have no macros. */
void keep_preprocessed(file_vector *files);

#endif
