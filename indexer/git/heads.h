/* The repositories that a tree's files are in, and the commit that each has checked out.
 *
 * As text, for the index to keep: a line for each, after any that holds it, with the commit's id, a
 * blank, and the percent-encoded folder. The folder is "" for the repository at or above the root,
 * else it ends in a slash. The id is empty where git would not give one. */
#ifndef SEXTANT_GIT_HEADS_H
#define SEXTANT_GIT_HEADS_H

#include <glib.h>
#include <stdbool.h>

struct heads;

/* `root` is absolute, and must outlive the result. */
struct heads *heads_new(const char *root);

/* Looks for a repository in each folder above `path` that is new. Quickest in order of path. */
void heads_note_file(struct heads *heads, const char *path);

/* Frees `heads`. The caller owns the text. */
char *heads_finish(struct heads *heads);

/* Adds one line to such a text. */
void heads_append(GString *text, const char *folder, const char *head);

/* struct repository *, from such a text. The caller owns the array, which frees them. */
GPtrArray *heads_parse(const char *text, const char *root);

#endif
