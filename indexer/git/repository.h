/* A git work tree that holds files of the index.
 *
 * A "path" is relative to the source root, as everywhere; a "name" is relative to the work tree's
 * top, as git has it. Strings that are returned are the caller's. */
#ifndef SEXTANT_GIT_REPOSITORY_H
#define SEXTANT_GIT_REPOSITORY_H

#include "git/git.h"

typedef struct repository {
    char *folder; /* the path of its top, with a slash; "" if that is at or above the root */
    char *top;    /* absolute */
    char *inner;  /* the root's name, with a slash, if the top is above the root; else "" */
    char *head;   /* the id of the commit that history starts from; "" until it is known */
} Repository;

/* Copies its arguments. */
struct repository *repository_new(const char *root, const char *folder, const char *head);
void repository_free(struct repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* Whether the folder has a .git, be it only a broken link. */
bool repository_starts_at(const char *folder);

/* Where git keeps the files of the work tree at `top`, and those that linked worktrees share, such
 * as the objects. Both are usually its .git. They are found without running git. */
char *repository_own_folder(const char *top);
char *repository_common_folder(const char *top);

/* The first of the files with git's settings for that work tree that matches `regex` in any letter
 * case, or cannot be read; else NULL. This does not run git, and does not follow includes. */
char *repository_find_settings(const char *top, const char *regex);

/* Whether some reader of the index at `index_path` may not read its objects. */
bool repository_is_private(const struct repository *repository, const char *index_path);

/* The nearest folder at or above an absolute one that has a .git, or NULL. */
char *repository_top_around(const char *folder);

/* Where the head is not known, takes the one that is checked out now. */
bool repository_settle_head(struct repository *repository, int64_t deadline, GError **error);

/* `path` must start with the repository's folder. A name outside the root has no path: NULL. */
char *repository_name_of(const struct repository *repository, const char *path);
char *repository_path_of(const struct repository *repository, const char *name);

/* The first line of git's answer, which is empty for "no"; NULL is failure. The answer is cached,
 * so `arguments` must name commits by their ids. */
char *repository_ask(const struct repository *repository, const char *const *arguments,
                     int64_t deadline, GError **error);

/* Whether `text` is a commit's id or the start of one. */
bool revision_is_id(const char *text);

/* The full id of the commit that git takes `expression` for; "" if there is none, and NULL is
 * failure. It reaches every commit, so a server must check what it passes here, and what it gets.
 */
char *repository_find_commit(const struct repository *repository, const char *expression,
                             int64_t deadline, GError **error);

/* The full id of a commit that the head descends from; other branches and stashes are no part of
 * what was indexed. Fails with ERROR_INVALID or HISTORY_ABSENT. */
char *repository_resolve(const struct repository *repository, const char *revision,
                         int64_t deadline, GError **error);

/* The bytes of a file at a commit, a NUL after them; fails with HISTORY_ABSENT if it has none. */
GBytes *repository_read(const struct repository *repository, const char *commit, const char *name,
                        int64_t deadline, GError **error);

/* Whether it was cloned without its older commits. */
bool repository_is_shallow(const struct repository *repository, int64_t deadline);

#endif
