/* Like git blame, compares the one new file with those that the commit deleted. Git's search for
 * all renames takes quadratic time, and may give the old file to another new one. */
#include "git/renames.h"

#include "util/path.h"
#include "util/vector.h"

/* The candidates go on git's command line. */
enum { CANDIDATE_BYTES_MAX = 100 << 10 };

/* A record of git's raw format, ":MODE MODE OLD-BLOB NEW-BLOB STATUS", and its names. */
struct raw_change {
    struct slice old_blob, new_blob;
    char status;
    const char *name, *old_name; /* the same, but for a rename or a copy */
};

typedef VECTOR(struct raw_change) raw_change_vector;

struct rename_search {
    const struct repository *repository;
    const char *parent, *commit;
    int64_t deadline;
};

static bool next_change(struct slice *rest, struct raw_change *change)
{
    struct slice head, mode, name;
    if (!git_next_field(rest, '\0', &head) || !git_next_field(&head, ' ', &mode) ||
        !git_next_field(&head, ' ', &mode) || !git_next_field(&head, ' ', &change->old_blob) ||
        !git_next_field(&head, ' ', &change->new_blob) || !git_next_field(rest, '\0', &name))
        return false;
    change->status = *head.data;
    change->old_name = name.data;
    if ((change->status == 'R' || change->status == 'C') && !git_next_field(rest, '\0', &name))
        return false;
    change->name = name.data;
    return true;
}

/* `more` holds options, and perhaps `--` and names. */
static GBytes *compare(const struct rename_search *comparison, const char *const *more,
                       GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "diff-tree", "-r", "-z", "--raw", "--no-abbrev",
                            comparison->parent, comparison->commit, NULL);
    g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    struct git_call call = {comparison->repository->top, (const char *const *)arguments,
                            comparison->deadline, .has_empty_index = true};
    return git_run_cached(&call, error);
}

/* Where not all candidates fit, those with the same text or the same last name come first. */
static int unlikeness(const struct raw_change *candidate, const struct raw_change *added)
{
    return 2 * !slice_equal(candidate->old_blob, added->new_blob) +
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
            if (status == 'M' && slice_equal(change->old_blob, added->new_blob)) {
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
    for (struct raw_change change; !*old_name && next_change(&rest, &change);)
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
    for (struct raw_change change; next_change(&rest, &change);) {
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
