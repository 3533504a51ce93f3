#include "update/revision_names.h"

#include "git/refs.h"

static bool is_submodule(const struct repository *outer, const struct repository *inner)
{
    g_autofree char *name = repository_name_of(outer, inner->folder);
    name[strlen(name) - 1] = 0;
    struct git_call call = {outer->top, GIT_ARGUMENTS("ls-files", "--stage", "--", name),
                            .deadline = git_deadline()};
    g_autoptr(GBytes) output = git_run(&call, NULL);
    return output && g_str_has_prefix(git_output(output).data, "160000 ");
}

/* The tags of a library that lies inside another repository are no revisions of the tree. */
static bool has_own_revisions(const struct run *run, const GPtrArray *repositories, guint index)
{
    const struct repository *repository = repositories->pdata[index];
    for (guint i = 0; i < index; i++) {
        const struct repository *outer = repositories->pdata[i];
        if (g_str_has_prefix(repository->folder, outer->folder))
            return run_setting(run, SETTING_PROJECTS) && !strchr(repository->folder, '/')[1] &&
                   !is_submodule(outer, repository);
    }
    return true;
}

static void add_commit(named_revision_vector *revisions, GHashTable *places, const char *name,
                       struct named_commit commit)
{
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name)); /* from 1 */
    if (!place || place > revisions->count) {
        *vector_push(revisions) = (struct named_revision){.name = g_strdup(name)};
        place = revisions->count;
        g_hash_table_insert(places, vector_last(revisions)->name, GSIZE_TO_POINTER(place));
    }
    struct named_revision *revision = &revisions->items[place - 1];
    *vector_push(&revision->commits) = commit;
    revision->date = MAX(revision->date, commit.commit.time);
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct named_revision *a = left, *b = right;
    return (a->date < b->date) - (a->date > b->date);
}

static int64_t count_ancestors(const struct named_commit *named)
{
    struct git_call call = {named->repository->top,
                            GIT_ARGUMENTS("rev-list", "--count", named->commit.id, "--"),
                            .deadline = git_deadline()};
    g_autoptr(GBytes) output = git_run_cached(&call, NULL);
    return output ? g_ascii_strtoll(git_output(output).data, NULL, 10) : 0;
}

/* A rebase or an import makes many commits within one second. */
static void settle_ties(named_revision_vector *revisions)
{
    struct named_revision *items = revisions->items;
    for (size_t first = 0, end = 0; first < revisions->count; first = end) {
        bool is_tie = false;
        for (; end < revisions->count && items[end].date == items[first].date; end++)
            is_tie |= strcmp(items[end].commits.items->commit.id,
                             items[first].commits.items->commit.id) != 0;
        for (size_t i = first; is_tie && i < end; i++)
            items[i].depth = count_ancestors(items[i].commits.items);
    }
}

static void warn_of_unmatched(struct run *run, const GPtrArray *repositories,
                              const char *const *patterns, const bool *has_matched)
{
    bool is_shallow = false;
    for (size_t i = 0; patterns[i]; i++) {
        if (has_matched[i] || *patterns[i] == '!')
            continue;
        for (guint j = 0; j < repositories->len && !is_shallow; j++)
            is_shallow = repository_is_shallow(repositories->pdata[j], git_deadline());
        run_warn(run, "the revisions pattern '%s' matches no tag or branch%s", patterns[i],
                 !repositories->len ? ": the tree is in no git repository"
                 : is_shallow ? ": the clone is shallow, and 'git fetch --tags' may bring some"
                              : "");
    }
}

named_revision_vector *revision_names_find(struct run *run, const GPtrArray *repositories,
                                           struct object_reader *reader, GError **error)
{
    const char *const *patterns = settings_list(&run->setup.settings, SETTING_REVISIONS);
    g_autoptr(named_revision_vector) revisions = named_revision_vector_new();
    if (!patterns)
        return g_steal_pointer(&revisions);
    g_autofree bool *has_matched = g_new0(bool, g_strv_length((char **)patterns));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < repositories->len; i++) {
        const struct repository *repository = repositories->pdata[i];
        if (!has_own_revisions(run, repositories, i))
            continue;
        g_autoptr(ref_vector) refs = refs_matching(repository->top, patterns, has_matched, error);
        if (!refs) {
            g_prefix_error(error, "cannot list the revisions of %s (see --forget revisions): ",
                           repository->top);
            return NULL;
        }
        VECTOR_FOREACH (const struct ref, ref, refs) {
            struct named_commit named = {.repository = repository};
            g_autoptr(GError) problem = NULL;
            if (object_read_commit(reader, repository->top, ref->id, &named.commit, &problem)) {
                add_commit(revisions, places, ref->name, named);
            } else if (git_is_shortage(problem)) {
                g_propagate_prefixed_error(error, g_steal_pointer(&problem),
                                           "cannot read the revision %s: ", ref->name);
                return NULL;
            } else {
                run_warn(run, "revision %s: not indexed, since %s", ref->name,
                         problem->code == HISTORY_ABSENT ? "it leads to no commit"
                                                         : problem->message);
            }
        }
    }
    warn_of_unmatched(run, repositories, patterns, has_matched);
    vector_sort(revisions, compare_newest_first);
    settle_ties(revisions);
    return g_steal_pointer(&revisions);
}
