/* What the index leaves out: of a folder's files, and of paths that need not exist, such as a
 * file's earlier name. */
#ifndef SEXTANT_QUERY_FILES_LEFT_OUT_H
#define SEXTANT_QUERY_FILES_LEFT_OUT_H

#include "git/repository.h"
#include "snapshot/snapshot.h"
#include "store/file.h"
#include "store/status.h"

struct left_out;

/* Borrows both arguments. The caller owns the result; NULL is failure. */
struct left_out *left_out_new(struct snapshot *snapshot, const struct repository *repository,
                              GError **error);
void left_out_free(struct left_out *rules);

/* Sets `*reason` to why the repository's file `name` is left out, or to NULL if it is not. The
 * reason is static, and ends a sentence about a name: "that git ignores". */
bool left_out_why(struct left_out *rules, const char *name, const char **reason, GError **error);

/* What has become of a name. This is stricter than left_out_why, which is for the other names of a
 * file that the index holds. */
enum standing {
    STANDING_INDEXED,
    STANDING_GONE,     /* there is no such file, and no rule would leave one out */
    STANDING_SKIPPED,  /* as binary, for one; a folder's page names it */
    STANDING_LEFT_OUT, /* not even the name is shown */
};
bool left_out_standing(struct left_out *rules, const char *name, enum standing *standing,
                       GError **error);

/* The skipped files that a listing of `folder` ("" or with its slash) would not lead to: its own,
 * and those of subfolders that hold nothing indexed. `entries` is that listing. Private and
 * unreadable files are not named. The caller owns the list; NULL is failure. */
file_problem_vector *query_skipped_in(struct snapshot *snapshot, const char *folder,
                                      const file_vector *entries, GError **error);

#endif
