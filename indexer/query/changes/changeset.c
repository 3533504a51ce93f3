/* Which files changed, and which of them may be shown. Their texts are read in changeset_texts.c.
 */
#include "query/changes/changeset.h"

#include "git/objects.h"
#include "query/files/later_names.h"
#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "snapshot/revisions.h"

#include <sys/stat.h>

/* What one repository adds to a changeset. */
struct repository_part {
    struct changeset *files;
    const struct repository *repository;
    const char *commits[SIDE_COUNT];
    struct left_out *rules;
    struct later_names
        *later; /* NULL for the uncommitted work, and if a partial clone cannot tell */
    bool is_kept_to_index, is_in_history;
};

const char *text_obstacle_words(enum text_obstacle obstacle)
{
    static const char *const words[] = {
        [OBSTACLE_NOT_TEXT] = "is binary, too large or a link",
        [OBSTACLE_WITHHELD] = "is withheld: it later got a name that the index leaves out",
        [OBSTACLE_MISSING] = "needs objects that this partial clone lacks",
        [OBSTACLE_SUBMODULE] = "is a submodule whose commits are not at hand",
    };
    return words[obstacle];
}

static const char *keep(const struct repository_part *part, const char *text)
{
    return text ? g_string_chunk_insert_const(part->files->strings, text) : NULL;
}

static const char *keep_path_of(const struct repository_part *part, const char *name)
{
    g_autofree char *path = repository_path_of(part->repository, name);
    return keep(part, path);
}

static struct changeset_file file_of(const struct repository_part *part,
                                     const struct raw_change *change)
{
    struct changeset_file file = {.is_in_history = part->is_in_history,
                                  .repository = part->repository};
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        file.commits[side] = keep(part, part->commits[side]);
        if (!change->modes[side])
            continue;
        file.paths[side] = keep_path_of(part, side == SIDE_OLD ? change->old_name : change->name);
        if (change->blobs[side].length)
            file.blobs[side] = intern_slice(part->files->strings, change->blobs[side]);
        if (!S_ISREG(change->modes[side]))
            file.obstacle = OBSTACLE_NOT_TEXT;
    }
    return file;
}

static bool add_file(const struct repository_part *part, const struct raw_change *change,
                     GError **error)
{
    const char *name = change->name, *why = NULL, *why_old = NULL;
    const char *last = part->later ? later_names_last(part->later, name) : name;
    enum standing standing, last_standing;
    if (!left_out_why(part->rules, name, &why, error) ||
        !left_out_why(part->rules, change->old_name, &why_old, error) ||
        !left_out_standing(part->rules, name, &standing, error) ||
        !left_out_standing(part->rules, last, &last_standing, error))
        return false;
    struct changeset_file file = file_of(part, change);
    /* A deleted file's name may be another's by now. */
    if (standing == STANDING_INDEXED && (last == name || last_standing != STANDING_INDEXED))
        file.present_path = keep_path_of(part, name);
    else if (last_standing == STANDING_INDEXED && !why)
        file.present_path = keep_path_of(part, last);
    if (standing == STANDING_LEFT_OUT && !file.present_path) {
        part->files->left_out++;
        return true;
    }
    if (why_old && !why)
        file.paths[SIDE_OLD] = file.blobs[SIDE_OLD] = NULL;
    else if (why_old && strcmp(name, change->old_name) != 0)
        file.paths[SIDE_OLD] = NULL;

    if (standing == STANDING_SKIPPED || last_standing == STANDING_SKIPPED)
        file.obstacle = OBSTACLE_NOT_TEXT;
    else if (part->commits[SIDE_NEW] && !part->later)
        file.obstacle = OBSTACLE_MISSING;
    else if (part->later && (later_names_withhold(part->later, name) ||
                             (!why_old && later_names_withhold(part->later, change->old_name))))
        file.obstacle = OBSTACLE_WITHHELD;
    *vector_push(&part->files->files) = file;
    return true;
}

static bool add_commits(struct repository_part part, GError **error);

/* Sets `*answer` to whether a submodule's commit may be read. */
static bool has_commit(const struct repository_part *part, const char *id, bool *answer,
                       GError **error)
{
    int64_t deadline = part->files->deadline;
    g_autofree char *found = repository_find_commit(part->repository, id, deadline, error);
    *answer = found && *found;
    return found && (!*answer || !part->is_kept_to_index ||
                     commit_is_indexed(part->files->snapshot, part->repository, id, deadline,
                                       answer, error));
}

/* A revision cannot tell what to withhold of a later commit: it does not know where files went. */
static bool is_past_revision(const struct repository_part *part)
{
    bool is_revision = snapshot_revision(part->files->snapshot) != NULL;
    snapshot_pause(part->files->snapshot);
    return part->is_kept_to_index && is_revision &&
           !commits_are_in_history(part->repository, part->commits, part->files->deadline);
}

static bool add_submodule(const struct repository_part *outer, const struct raw_change *change,
                          GError **error)
{
    struct changeset_file file = file_of(outer, change);
    g_autofree char *folder = g_strconcat(changeset_file_path(&file), "/", NULL);
    struct repository_part inner = {outer->files, .is_kept_to_index = outer->is_kept_to_index};
    for (guint i = 0; i < outer->files->repositories->len; i++) {
        const struct repository *repository = outer->files->repositories->pdata[i];
        if (strcmp(repository->folder, folder) == 0 && *repository->head)
            inner.repository = repository;
    }
    /* One that is added or removed would bring all its files, which are no part of the commit. */
    bool is_at_hand = inner.repository && change->modes[SIDE_OLD] == change->modes[SIDE_NEW];
    for (enum side side = SIDE_OLD; side < SIDE_COUNT && is_at_hand; side++) {
        inner.commits[side] = file.blobs[side];
        if (!has_commit(&inner, file.blobs[side], &is_at_hand, error))
            return false;
    }
    if (is_at_hand && !is_past_revision(&inner))
        return add_commits(inner, error);
    g_autofree char *inside = g_strconcat(change->name, "/.gitmodules", NULL);
    const char *why = NULL;
    if (!inner.repository && !left_out_why(outer->rules, inside, &why, error))
        return false;
    file.obstacle = OBSTACLE_SUBMODULE;
    if (why)
        outer->files->left_out++;
    else
        *vector_push(&outer->files->files) = file;
    return true;
}

static bool is_for_partial_clone(const GError *error)
{
    return g_error_matches(error, HISTORY_ERROR, HISTORY_REFUSED) &&
           strstr(error->message, "promisor remote");
}

/* From where the two commits part, up to the recorded one. */
static bool follow_names(struct repository_part *part, const raw_change_vector *changes,
                         GError **error)
{
    const char *old = part->commits[SIDE_OLD], *new = part->commits[SIDE_NEW];
    int64_t deadline = part->files->deadline;
    g_autofree char *base =
        old ? repository_ask(part->repository, GIT_ARGUMENTS("merge-base", old, new), deadline,
                             error)
            : g_strdup(new);
    if (!base)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    VECTOR_FOREACH (const struct raw_change, change, changes) {
        g_ptr_array_add(names, (char *)change->name);
        g_ptr_array_add(names, (char *)change->old_name);
    }
    g_autoptr(GError) problem = NULL;
    part->later = later_names_new(part->repository, part->rules, *base ? base : old,
                                  GIT_ARGUMENTS(part->repository->head, new, old),
                                  (const char *const *)names->pdata, deadline, &problem);
    if (part->later || is_for_partial_clone(problem))
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

static GBytes *compare_commits(const struct repository_part *part, const char *renames,
                               GError **error)
{
    const char *inner = part->repository->inner;
    return tree_diff(part->repository, part->commits[SIDE_OLD], part->commits[SIDE_NEW],
                     GIT_ARGUMENTS(renames, "--", *inner ? inner : NULL), part->files->deadline,
                     error);
}

static bool add_commits(struct repository_part part, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) output = compare_commits(&part, "--find-renames", &problem);
    if (is_for_partial_clone(problem))
        output = compare_commits(&part, "--no-renames", error);
    else if (!output)
        g_propagate_error(error, g_steal_pointer(&problem));
    if (!output || !(part.rules = left_out_new(part.files->snapshot, part.repository, error)))
        return false;
    part.is_in_history =
        part.is_kept_to_index &&
        commits_are_in_history(part.repository, part.commits, part.files->deadline);
    g_autoptr(raw_change_vector) changes = raw_change_vector_new();
    struct slice rest = git_output(output);
    for (struct raw_change change; raw_change_next(&rest, &change);)
        *vector_push(changes) = change;
    bool ok = changes->count == 0 || follow_names(&part, changes, error);
    for (size_t i = 0; ok && i < changes->count; i++) {
        const struct raw_change *change = &changes->items[i];
        bool is_submodule =
            change->modes[SIDE_OLD] == MODE_SUBMODULE || change->modes[SIDE_NEW] == MODE_SUBMODULE;
        ok = (is_submodule ? add_submodule : add_file)(&part, change, error);
    }
    g_clear_pointer(&part.later, later_names_free);
    left_out_free(part.rules);
    return ok;
}

/* A file that git finds unchanged may have been indexed with an edit that is now undone. */
static bool add_restamped(const struct repository_part *part, GHashTable *committed,
                          GHashTable *names, GError **error)
{
    struct snapshot *snapshot = part->files->snapshot;
    g_autoptr(file_vector) files = snapshot_files(snapshot, part->repository->folder, error);
    if (!files)
        return false;
    snapshot_pause(snapshot);
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        g_autofree char *name = repository_name_of(part->repository, file->path);
        g_autofree char *on_disk = g_build_filename(snapshot_root(snapshot), file->path, NULL);
        struct stamp indexed = {file->size, file->mtime, file->ctime, file->inode};
        struct stat status;
        if (g_hash_table_contains(committed, name) &&
            (stat(on_disk, &status) != 0 || !stamp_equal(indexed, stamp_of(&status))))
            g_hash_table_add(names, g_steal_pointer(&name));
    }
    return true;
}

static bool add_touched(const struct repository_part *part, const char *name,
                        const struct raw_change *committed, GError **error)
{
    struct raw_change change =
        committed ? *committed : (struct raw_change){.name = name, .old_name = name};
    enum standing standing;
    if (!left_out_standing(part->rules, name, &standing, error))
        return false;
    change.modes[SIDE_NEW] = standing == STANDING_GONE ? 0 : S_IFREG;
    change.blobs[SIDE_NEW] = (struct slice){0};
    bool is_nothing = !committed && standing != STANDING_INDEXED;
    return is_nothing || change.modes[SIDE_OLD] == MODE_SUBMODULE || add_file(part, &change, error);
}

static bool add_uncommitted(struct repository_part part, bool is_as_indexed, GError **error)
{
    const struct repository *repository = part.repository;
    int64_t deadline = part.files->deadline;
    snapshot_pause(part.files->snapshot);
    g_autofree char *head = is_as_indexed && *repository->head
                                ? g_strdup(repository->head)
                                : repository_find_commit(repository, "HEAD", deadline, error);
    if (!head)
        return false;
    part.commits[SIDE_OLD] = *head ? head : NULL;
    g_autoptr(GBytes) listing =
        *head ? tree_files(repository, head, deadline, error) : g_bytes_new_static("", 0);
    if (!listing)
        return false;
    g_autoptr(GHashTable) committed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct slice rest = git_output(listing);
    for (struct raw_change change; raw_change_next(&rest, &change);)
        g_hash_table_insert(committed, (char *)change.name, g_memdup2(&change, sizeof change));

    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = work_tree_add_touched(repository, part.commits[SIDE_OLD], names, deadline, error) &&
              (!is_as_indexed || add_restamped(&part, committed, names, error)) &&
              (part.rules = left_out_new(part.files->snapshot, repository, error));
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; ok && g_hash_table_iter_next(&each, &name, NULL);)
        ok = add_touched(&part, name, g_hash_table_lookup(committed, name), error);
    g_clear_pointer(&part.rules, left_out_free);
    return ok;
}

static struct changeset *begin(struct snapshot *snapshot, int64_t deadline, GError **error)
{
    g_autoptr(Changeset) files = g_new(struct changeset, 1);
    *files = (struct changeset){snapshot_whole(snapshot),
                                .deadline = deadline,
                                .repositories = query_require_repositories(snapshot, error),
                                .strings = g_string_chunk_new(1 << 12),
                                .measurer = object_reader_new(),
                                .reader = object_reader_new()};
    bool ok = files->repositories && snapshot_settings(snapshot, &files->settings, error);
    snapshot_pause(snapshot);
    return ok ? g_steal_pointer(&files) : NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(changeset_file_path(a), changeset_file_path(b));
}

struct changeset *changeset_of_range(struct snapshot *snapshot, const struct commit_range *range,
                                     const struct range_request *request, GError **error)
{
    if (range->log && log_commit(range->log, 0)->is_boundary) {
        g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT,
                    "what commit %.10s changed is not known: the clone is shallow, and lacks its "
                    "parent; 'git fetch --deepen=1' brings it",
                    range->commits[SIDE_NEW]);
        return NULL;
    }
    g_autoptr(Changeset) files = begin(snapshot, request->deadline, error);
    if (!files)
        return NULL;
    struct repository *own =
        repository_new(snapshot_root(snapshot), range->repository->folder, range->repository->head);
    g_ptr_array_add(files->repositories, own);
    struct repository_part part = {files,
                                   own,
                                   {range->commits[SIDE_OLD], range->commits[SIDE_NEW]},
                                   .is_kept_to_index = request->is_kept_to_index};
    if (is_past_revision(&part)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND,
                    "'%s' is not in the history of revision %s; ask without a revision",
                    request->text, snapshot_revision(snapshot)->name);
        return NULL;
    }
    if (!add_commits(part, error))
        return NULL;
    vector_sort(&files->files, compare_paths);
    return g_steal_pointer(&files);
}

struct changeset *changeset_uncommitted(struct snapshot *snapshot, bool is_as_indexed,
                                        int64_t deadline, GError **error)
{
    if (snapshot_revision(snapshot)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "revision %s has no uncommitted work; name a commit or a range",
                    snapshot_revision(snapshot)->name);
        return NULL;
    }
    g_autoptr(Changeset) files = begin(snapshot, deadline, error);
    if (!files)
        return NULL;
    for (guint i = 0; i < files->repositories->len; i++)
        if (!add_uncommitted(
                (struct repository_part){files, .repository = files->repositories->pdata[i]},
                is_as_indexed, error))
            return NULL;
    vector_sort(&files->files, compare_paths);
    return g_steal_pointer(&files);
}

void changeset_free(struct changeset *files)
{
    vector_release(&files->files);
    g_clear_pointer(&files->repositories, g_ptr_array_unref);
    g_string_chunk_free(files->strings);
    settings_clear(&files->settings);
    object_reader_free(files->measurer);
    object_reader_free(files->reader);
    g_free(files);
}
