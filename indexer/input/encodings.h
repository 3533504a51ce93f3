/* Which encoding is declared for each file of a tree. Git's attribute working-tree-encoding comes
 * before the setting, since git wrote the file so. */
#ifndef SEXTANT_INPUT_ENCODINGS_H
#define SEXTANT_INPUT_ENCODINGS_H

#include "input/walk.h"
#include "util/encoding.h"

/* Sets the `encoding` of each file. `rules` are the values of the setting `encoding`, or NULL.
 * Fails if one of them names none. If git cannot be asked, it adds to the tree's warnings. */
bool tree_find_encodings(struct tree *tree, const char *root, const char *const *rules,
                         GError **error);

/* What those rules alone declare. */
struct encoding encoding_of_path(const char *path, const char *const *rules);

/* Whether the pattern of one such rule matches any file. */
bool tree_has_match(const struct tree *tree, const char *rule);

#endif
