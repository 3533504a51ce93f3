/* Like git blame, compares the one new file with those that the commit deleted. Git's search for
 * all renames takes quadratic time, and may give the old file to another new one. */
#include "git/renames.h"

#include "git/tree_diff.h"
#include "util/path.h"
#include "util/vector.h"

/* The candidates go on git's command line. */
enum { CANDIDATE_BYTES_MAX = 100 << 10 };

struct rename_search {
    const struct repository *repository;
    const char *parent, *commit;
    int64_t deadline;
};

static GBytes *compare(const struct rename_search *search, const char *const *more, GError **error)
{
    return tree_diff(search->repository, search->parent, search->commit, more, search->deadline,
                     error);
}

/* Where not all candidates fit, those with the same text or the same last name come first. */
static int unlikeness(const struct raw_change *candidate, const struct raw_change *added)
{
    return 2 * !slice_equal(candidate->blobs[SIDE_OLD], added->blobs[SIDE_NEW]) +
           (strcmp(path_name(candidate->name), path_name(added->name)) != 0);
}

/* Looks among the changes with `status`: files that were deleted, or else rewritten. */
static bool find_among(const struct rename_search *comparison, const raw_change_vector *changes,
                       char status, const struct raw_change *added, char **old_name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--find-renames", "-l100000",
                            status == 'M' ? "--break-rewrites" : "-r", "--", added->name, NULL);
    size_t bytes = 0;
    for (int rank = 0; rank <= 3; rank++) {
        VECTOR_FOREACH (const struct raw_change, change, changes) {
            if (change->status != status || unlikeness(change, added) != rank ||
                bytes > CANDIDATE_BYTES_MAX)
                continue;
            /* Git takes no small file for rewritten. */
            if (status == 'M' && slice_equal(change->blobs[SIDE_OLD], added->blobs[SIDE_NEW])) {
                *old_name = g_strdup(change->name);
                return true;
            }
            g_strv_builder_add(builder, change->name);
            bytes += strlen(change->name) + sizeof(char *);
        }
    }
    if (bytes == 0)
        return true;
    g_auto(GStrv) more = g_strv_builder_end(builder);
    g_autoptr(GBytes) output = compare(comparison, (const char *const *)more, error);
    if (!output)
        return false;
    struct slice rest = git_output(output);
    for (struct raw_change change; !*old_name && raw_change_next(&rest, &change);)
        if (change.old_name != change.name && strcmp(change.name, added->name) == 0)
            *old_name = g_strdup(change.old_name);
    return true;
}

bool rename_source(const struct repository *repository, const char *parent, const char *commit,
                   const char *name, int64_t deadline, char **old_name, GError **error)
{
    *old_name = NULL;
    struct rename_search comparison = {repository, parent, commit, deadline};
    g_autoptr(GBytes) output = compare(&comparison, GIT_ARGUMENTS("--no-renames"), error);
    if (!output)
        return false;
    raw_change_vector changes = {0};
    struct raw_change added = {0};
    struct slice rest = git_output(output);
    for (struct raw_change change; raw_change_next(&rest, &change);) {
        if (change.status != 'A')
            *vector_push(&changes) = change;
        else if (strcmp(change.name, name) == 0)
            added = change;
    }
    /* The commit that moves a file may give its old name to another at once. */
    bool ok = !added.name ||
              (find_among(&comparison, &changes, 'D', &added, old_name, error) &&
               (*old_name || find_among(&comparison, &changes, 'M', &added, old_name, error)));
    vector_release(&changes);
    return ok;
}
