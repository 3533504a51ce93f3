/* The past of one file or folder of the index, up to the commit that the index recorded.
 *
 * Only what the index holds has a past. A file is followed back through renames, but its text is
 * withheld up to the last name that the index leaves out. All questions to one file_history
 * share one time limit. Results are the caller's; NULL is failure, mostly of the domain
 * HISTORY_ERROR. */
#ifndef SEXTANT_QUERY_FILES_FILE_HISTORY_H
#define SEXTANT_QUERY_FILES_FILE_HISTORY_H

#include "git/blame.h"
#include "git/diff.h"
#include "git/log.h"
#include "snapshot/snapshot.h"

typedef struct file_history FileHistory;

/* `path` is a file, a folder with its slash, or "". Fails with ERROR_NOT_FOUND if the index has
 * none. `query` must outlive the result. */
struct file_history *file_history_new(struct snapshot *snapshot, const char *path, GError **error);
void file_history_free(struct file_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileHistory, file_history_free)

/* The newest `limit` commits. A file's have one change each. */
struct log *file_history_log(struct file_history *history, guint limit, GError **error);

/* The path of a name in that log; NULL if it is outside the source root. */
char *file_history_path_of(const struct file_history *history, const char *name);

/* Sets `*reason` as left_out_why does, for a name in that log. Such a name is not shown. */
bool file_history_why_withheld(struct file_history *history, const char *name, const char **reason,
                               GError **error);

/* Whether the repository lacks its oldest commits. */
bool file_history_is_shallow(const struct file_history *history);

/* The file as one commit has it. */
typedef struct revision {
    struct log *log; /* of that commit alone */
    const struct commit *commit;
    char *name;
    const char *withheld; /* why the text is empty, as above; or NULL */
    GBytes *text;         /* a NUL follows it */
    /* Of one that the index holds (see file_in_revision.h); else zero. */
    char *indexed_as; /* the name of the tag or branch */
    GBytes *decoded;  /* the text in UTF-8 */
    bool is_absent;   /* it has no such file, and the text is empty */
} Revision;

void revision_free(struct revision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

/* `id` may be shortened. Fails with HISTORY_WITHHELD, and says why, if the text is withheld. */
struct revision *file_history_revision(struct file_history *history, const char *id,
                                       GError **error);

/* The same, but then gives a revision that has no text. So may the next function. */
struct revision *file_history_revision_or_withheld(struct file_history *history, const char *id,
                                                   GError **error);

/* The file in the first parent of `later` that has it; `*earlier` is NULL if it starts with
 * `later`. */
bool file_history_revision_before(struct file_history *history, const struct revision *later,
                                  struct revision **earlier, GError **error);

/* The encoding that is declared for the commits of the indexed file at `path`: interned, or NULL.
 */
bool file_history_encoding(struct snapshot *snapshot, const char *path, const char **name,
                           GError **error);

/* Annotates `text`: that of `revision`, or with NULL the indexed text. */
struct blame *file_history_blame(struct file_history *history, const struct revision *revision,
                                 struct slice text, GError **error);

#endif
