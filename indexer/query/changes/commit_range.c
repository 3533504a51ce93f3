#include "query/changes/commit_range.h"

#include "git/refs.h"
#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "snapshot/revisions.h"
#include "util/close_names.h"

struct range_reader {
    struct snapshot *snapshot;
    const struct range_request *request;
    char *names[SIDE_COUNT]; /* the old one is NULL for REV */
    bool is_from_merge_base;
    const char *unknown; /* the one of those that a repository lacked; the new one if any did */
};

/* Sets `*head` to the repository's commit in an indexed revision, or to NULL. */
static bool head_in(struct snapshot *snapshot, const struct indexed_revision *revision,
                    const struct repository *repository, char **head, GError **error)
{
    struct snapshot *other = snapshot_open_revision(snapshot, revision, error);
    g_autoptr(GPtrArray) repositories = other ? query_repositories(other, error) : NULL;
    snapshot_free(other);
    snapshot_pause(snapshot);
    *head = NULL;
    for (guint i = 0; repositories && i < repositories->len && !*head; i++) {
        const struct repository *same = repositories->pdata[i];
        if (strcmp(same->folder, repository->folder) == 0 && *same->head)
            *head = g_strdup(same->head);
    }
    return repositories != NULL;
}

static bool is_reached(const struct repository *repository, const char *id, GPtrArray *heads,
                       int64_t deadline, bool *answer, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "rev-list", "--max-count=1", id, "--ignore-missing", "--not",
                            NULL);
    g_strv_builder_addv(builder, (const char **)heads->pdata);
    g_strv_builder_add(builder, "--");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *unreached =
        repository_ask(repository, (const char *const *)arguments, deadline, error);
    *answer = unreached && !*unreached;
    return unreached != NULL;
}

bool commits_are_in_history(const struct repository *repository,
                            const char *const commits[SIDE_COUNT], int64_t deadline)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        g_autofree char *found =
            commits[side] ? repository_resolve(repository, commits[side], deadline, NULL) : NULL;
        if (commits[side] && !found)
            return false;
    }
    return true;
}

bool commit_is_indexed(struct snapshot *snapshot, const struct repository *repository,
                       const char *id, int64_t deadline, bool *is_indexed, GError **error)
{
    g_autoptr(GPtrArray) heads = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_ptr_array_add(heads, g_strdup(repository->head));
    const revision_vector *revisions = snapshot_revisions(snapshot, error);
    snapshot_pause(snapshot);
    if (!revisions || !is_reached(repository, id, heads, deadline, is_indexed, error))
        return false;
    if (*is_indexed || revisions->count == 0)
        return true;
    /* One more, for the work tree: the snapshot may be of a revision. */
    for (size_t i = 0; i <= revisions->count; i++) {
        char *head;
        if (!head_in(snapshot, i < revisions->count ? &revisions->items[i] : NULL, repository,
                     &head, error))
            return false;
        if (head)
            g_ptr_array_add(heads, head);
    }
    return is_reached(repository, id, heads, deadline, is_indexed, error);
}

/* As repository_find_commit, within the indexed history. */
static char *find_indexed(const struct range_reader *reader, const struct repository *repository,
                          const char *name, GError **error)
{
    const char *steps = name + strcspn(name, "~^");
    g_autofree char *start = g_strndup(name, (size_t)(steps - name)), *id = NULL;
    const revision_vector *revisions = snapshot_revisions(reader->snapshot, error);
    if (!revisions)
        return NULL;
    VECTOR_FOREACH (const struct indexed_revision, revision, revisions)
        if (strcmp(revision->name, start) == 0 &&
            !head_in(reader->snapshot, revision, repository, &id, error))
            return NULL;
    if (!id && (strcmp(start, "HEAD") == 0 || revision_is_id(start)))
        id = g_strdup(revision_is_id(start) ? start : repository->head);
    if (!id || steps[strspn(steps, "~^0123456789")])
        return g_strdup("");

    int64_t deadline = reader->request->deadline;
    g_autofree char *first = repository_find_commit(repository, id, deadline, error);
    bool is_indexed = false;
    if (!first || (*first && !commit_is_indexed(reader->snapshot, repository, first, deadline,
                                                &is_indexed, error)))
        return NULL;
    if (!is_indexed || !*steps)
        return g_strdup(is_indexed ? first : "");
    g_autofree char *expression = g_strconcat(first, steps, NULL);
    return repository_find_commit(repository, expression, deadline, error);
}

/* As repository_find_commit, but in a revision HEAD is that revision's commit. */
static char *find_any(const struct range_reader *reader, const struct repository *repository,
                      const char *name, GError **error)
{
    size_t length = strcspn(name, "~^");
    bool is_own_head = snapshot_revision(reader->snapshot) &&
                       slice_equal((struct slice){name, length}, slice_of("HEAD"));
    g_autofree char *expression =
        is_own_head ? g_strconcat(repository->head, name + length, NULL) : g_strdup(name);
    snapshot_pause(reader->snapshot);
    return repository_find_commit(repository, expression, reader->request->deadline, error);
}

/* Leaves `*found` NULL if the repository lacks a name. */
static bool try_repository(struct range_reader *reader, struct repository *repository,
                           struct commit_range **found, GError **error)
{
    const struct range_request *request = reader->request;
    g_autoptr(GError) problem = NULL;
    snapshot_pause(reader->snapshot);
    if (!repository_settle_head(repository, request->deadline, &problem)) {
        if (g_error_matches(problem, HISTORY_ERROR, HISTORY_ABSENT))
            return true;
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    g_autoptr(CommitRange) range = g_new0(struct commit_range, 1);
    range->repository =
        repository_new(snapshot_root(reader->snapshot), repository->folder, repository->head);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const char *name = reader->names[side];
        if (!name)
            continue;
        range->commits[side] =
            (request->is_kept_to_index ? find_indexed : find_any)(reader, repository, name, error);
        if (!range->commits[side])
            return false;
        if (!*range->commits[side]) {
            reader->unknown = side == SIDE_NEW ? name : reader->unknown;
            return true;
        }
    }
    *found = g_steal_pointer(&range);
    return true;
}

static bool explain_unknown(const struct range_reader *reader, const GPtrArray *repositories,
                            GError **error)
{
    const struct range_request *request = reader->request;
    const revision_vector *revisions = snapshot_revisions(reader->snapshot, error);
    if (!revisions)
        return false;
    snapshot_pause(reader->snapshot);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = revisions->count; request->is_kept_to_index && i-- > 0;)
        g_ptr_array_add(names, g_strdup(revisions->items[i].name));
    bool is_shallow = false;
    for (guint i = 0; i < repositories->len; i++) {
        const struct repository *repository = repositories->pdata[i];
        is_shallow |= repository_is_shallow(repository, request->deadline);
        g_autoptr(ref_vector) refs =
            request->is_kept_to_index
                ? NULL
                : refs_matching(repository->top, GIT_ARGUMENTS("refs/*"), &(bool){false}, NULL);
        for (size_t j = 0; refs && j < refs->count; j++)
            if (g_hash_table_add(seen, g_strdup(refs->items[j].name)))
                g_ptr_array_add(names, g_strdup(refs->items[j].name));
    }
    g_ptr_array_add(names, g_strdup("HEAD"));
    g_autofree char *close = close_names(names, reader->unknown);
    return fail(error, ERROR_NOT_FOUND, "unknown revision '%s'%s; %s%s", reader->unknown,
                request->is_kept_to_index ? " in the indexed history" : "", close,
                is_shallow ? ". The clone is shallow: 'git fetch --unshallow' brings older commits"
                           : "");
}

/* Drops the repositories that have no file which was asked about. */
static bool keep_chosen(const struct range_reader *reader, GPtrArray *repositories, GError **error)
{
    for (guint i = repositories->len; i-- > 0 && repositories->len > 1;) {
        const struct repository *repository = repositories->pdata[i];
        g_autoptr(file_vector) files = snapshot_files(reader->snapshot, repository->folder, error);
        if (!files)
            return false;
        files_keep_admitted(reader->snapshot, files);
        files_keep_paths(files, reader->request->paths);
        if (files->count == 0)
            g_ptr_array_remove_index(repositories, i);
    }
    return true;
}

static struct commit_range *find_range(struct range_reader *reader, GPtrArray *repositories,
                                       GError **error)
{
    const char *place = reader->request->place;
    g_autoptr(CommitRange) range = NULL;
    struct repository *nearest = NULL;
    for (guint i = 0; place && i < repositories->len; i++)
        if (g_str_has_prefix(place, ((struct repository *)repositories->pdata[i])->folder))
            nearest = repositories->pdata[i];
    if (nearest && !try_repository(reader, nearest, &range, error))
        return NULL;
    for (guint i = 0; !(nearest && range) && i < repositories->len; i++) {
        struct repository *repository = repositories->pdata[i];
        g_autoptr(CommitRange) other = NULL;
        if (repository == nearest ||
            (range && g_str_has_prefix(repository->folder, range->repository->folder)))
            continue;
        if (!try_repository(reader, repository, &other, error))
            return NULL;
        if (range && other &&
            (g_strcmp0(range->commits[SIDE_OLD], other->commits[SIDE_OLD]) != 0 ||
             strcmp(range->commits[SIDE_NEW], other->commits[SIDE_NEW]) != 0)) {
            g_set_error(
                error, SEXTANT_ERROR, ERROR_INVALID,
                "the repositories %s and %s both have '%s'; choose one by its project or path",
                range->repository->folder, repository->folder, reader->request->text);
            return NULL;
        }
        if (!range)
            range = g_steal_pointer(&other);
    }
    if (!range)
        explain_unknown(reader, repositories, error);
    return g_steal_pointer(&range);
}

static bool find_start(const struct range_reader *reader, struct commit_range *range,
                       GError **error)
{
    int64_t deadline = reader->request->deadline;
    char **commits = range->commits;
    if (reader->is_from_merge_base) {
        g_autofree char *old = g_steal_pointer(&commits[SIDE_OLD]);
        commits[SIDE_OLD] =
            repository_ask(range->repository, GIT_ARGUMENTS("merge-base", old, commits[SIDE_NEW]),
                           deadline, error);
        return commits[SIDE_OLD] &&
               (*commits[SIDE_OLD] ||
                history_fail(error, HISTORY_ABSENT, "the clone has no common ancestor of %s and %s",
                             reader->names[SIDE_OLD], reader->names[SIDE_NEW]));
    }
    if (commits[SIDE_OLD])
        return true;
    range->log = log_read(range->repository, commits[SIDE_NEW],
                          GIT_ARGUMENTS("--max-count=1", "--no-renames"), "", deadline, error);
    if (!range->log)
        return false;
    if (range->log->commits->count == 0)
        return history_fail(error, HISTORY_LIMIT, "git log passed its limit of time");
    const char *parents = log_commit(range->log, 0)->parents;
    commits[SIDE_OLD] = *parents ? g_strndup(parents, strcspn(parents, " ")) : NULL;
    return true;
}

struct commit_range *commit_range_new(struct snapshot *snapshot,
                                      const struct range_request *request, GError **error)
{
    const char *text = request->text, *dots = strstr(text, "..");
    bool has_three = dots && dots[2] == '.';
    const char *end = dots ? dots + 2 + has_three : text;
    g_autofree char *old = !dots          ? NULL
                           : dots == text ? g_strdup("HEAD")
                                          : g_strndup(text, (size_t)(dots - text));
    g_autofree char *new = g_strdup(*end || !dots ? end : "HEAD");
    struct range_reader reader = {snapshot, request, {old, new}, has_three, old ? old : new};

    g_autoptr(GPtrArray) repositories = query_require_repositories(snapshot, error);
    g_autoptr(CommitRange) range = repositories && keep_chosen(&reader, repositories, error)
                                       ? find_range(&reader, repositories, error)
                                       : NULL;
    return range && find_start(&reader, range, error) ? g_steal_pointer(&range) : NULL;
}

void commit_range_free(struct commit_range *range)
{
    repository_free(range->repository);
    g_clear_pointer(&range->log, log_free);
    g_free(range->commits[SIDE_OLD]);
    g_free(range->commits[SIDE_NEW]);
    g_free(range);
}
