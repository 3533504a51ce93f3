/* The paths that a walk is confined to. Private to input/.
 *
 * A folder is given as a prefix: "" for the root, else its path from there and a slash. */
#ifndef SEXTANT_INPUT_SELECTION_H
#define SEXTANT_INPUT_SELECTION_H

#include <glib.h>
#include <stdbool.h>

/* A set that borrows `paths`, which end with NULL. NULL gives NULL, which selects everything. */
GHashTable *selection_new(const char *const *paths);

/* Whether `path` is at or below a selected one. */
bool selection_covers(GHashTable *selection, const char *path);

/* Appends each name in `folder`, open as `descriptor`, that leads to a selected path. */
void selection_list(GHashTable *selection, const char *folder, int descriptor, GPtrArray *names);

/* The paths from that folder about which its repository must be asked; NULL for all. The caller
 * frees them with g_strfreev. */
char **selection_for_git(GHashTable *selection, const char *folder, int descriptor);

#endif
