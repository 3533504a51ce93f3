/* The files that a range of commits or the uncommitted work changes, with those of submodules.
 * What the index leaves out is only counted. */
#ifndef SEXTANT_QUERY_CHANGES_CHANGESET_H
#define SEXTANT_QUERY_CHANGES_CHANGESET_H

#include "query/changes/commit_range.h"
#include "snapshot/source.h"

/* Why a file has no texts to compare. */
enum text_obstacle {
    OBSTACLE_NONE,
    OBSTACLE_NOT_TEXT, /* it is binary, too large or a link */
    OBSTACLE_WITHHELD, /* it went on to a name that the index leaves out */
    OBSTACLE_MISSING,  /* from a partial clone */
    OBSTACLE_SUBMODULE /* it is one, and its commits are not at hand */
};

/* The end of a sentence about the file: "is missing from this partial clone". Static. */
const char *text_obstacle_words(enum text_obstacle obstacle);

struct changeset_file {
    const char *paths[SIDE_COUNT]; /* NULL on a side that lacks it */
    const char *present_path;      /* in the snapshot, perhaps after a rename; or NULL */
    bool is_in_history;          /* with is_kept_to_index: the recorded commit descends from both */
    enum text_obstacle obstacle; /* changeset_file_load may find one too */
    enum language language;      /* once it has been loaded */

    const struct repository *repository;
    const char *commits[SIDE_COUNT];
    const char *blobs[SIDE_COUNT]; /* NULL where the text is the snapshot's */
};

static inline const char *changeset_file_path(const struct changeset_file *file)
{
    return file->paths[SIDE_NEW] ? file->paths[SIDE_NEW] : file->paths[SIDE_OLD];
}

/* It owns all that its files point to. */
typedef struct changeset {
    struct snapshot *snapshot;           /* not narrowed */
    VECTOR(struct changeset_file) files; /* in order of path */
    size_t left_out;
    int64_t deadline;

    GPtrArray *repositories;
    GStringChunk *strings;
    struct settings settings;
    struct object_reader *measurer, *reader;
} Changeset;

/* The caller owns each result; NULL is failure. The first fails with HISTORY_ABSENT for the oldest
 * commit of a shallow clone. The second compares the snapshot with the commit that each repository
 * has checked out, or if `is_as_indexed` with the one that it had. */
struct changeset *changeset_of_range(struct snapshot *snapshot, const struct commit_range *range,
                                     const struct range_request *request, GError **error);
struct changeset *changeset_uncommitted(struct snapshot *snapshot, bool is_as_indexed,
                                        int64_t deadline, GError **error);
void changeset_free(struct changeset *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changeset, changeset_free)

/* Loads both texts of a file, each into its source; a side that lacks the file gets an empty one.
 * The new one has the coverage of the present file. If the file then has an obstacle, neither may
 * be used. */
bool changeset_file_load(struct changeset *files, struct changeset_file *file,
                         struct source *const sources[SIDE_COUNT], GError **error);

/* For each file with no present path, sets an item of `revision_names` to the name of the newest
 * indexed revision that holds each of its texts, as its file at that path or in that file's
 * history. The others stay NULL. The names last until snapshot_end. */
bool changeset_find_revisions(const struct changeset *files, const char **revision_names,
                              GError **error);

#endif
