/* The list that --files-from names: a path on each line. */
#ifndef SEXTANT_INPUT_PATH_LIST_H
#define SEXTANT_INPUT_PATH_LIST_H

#include "util/error.h"

/* Reads the file at `path`, or stdin for "-", passing over a BOM, blanks at line ends and blank
 * lines. The caller frees the result with g_strfreev; NULL is failure. An empty list is one,
 * since it would empty the index whenever the command that writes it fails. */
char **path_list_read(const char *path, GError **error);

/* The same for a list that may be empty. */
char **path_list_read_any(const char *path, GError **error);

#endif
