#include "git/follow.h"

#include "git/renames.h"

/* The log of one name from one commit back. */
struct name_log {
    const char *start, *name;
    struct log *log;
    guint limit; /* with which `log` was read */
    guint next;
    bool is_of_earlier_file;
    /* Git's simplified graph, read at the first rename or deletion. The log ends at a rename. It
     * goes on past a deletion, as git's does, but is then about an earlier file. */
    GHashTable *parents;   /* by id; a rename has none */
    GHashTable *deletions; /* ids, as are the next two */
    GHashTable *reached, *reached_alive;
};

struct follower {
    const struct repository *repository;
    int64_t deadline;
    guint limit;
    struct log *result;
    GPtrArray *name_logs;
    GHashTable *shown; /* by id: the index in the result */
    /* The changes that were taken, by commit, is_of_earlier_file and name, since two logs can meet.
     * The value says whether the change is a rename that ends its log. */
    GHashTable *visited;
};

static void name_log_free(void *data)
{
    struct name_log *name_log = data;
    g_clear_pointer(&name_log->log, log_free);
    g_clear_pointer(&name_log->parents, g_hash_table_unref);
    g_clear_pointer(&name_log->deletions, g_hash_table_unref);
    g_clear_pointer(&name_log->reached, g_hash_table_unref);
    g_clear_pointer(&name_log->reached_alive, g_hash_table_unref);
    g_free(name_log);
}

/* The string lasts as long as the result. */
static const char *keep(struct follower *follower, const char *string)
{
    GBytes *copy = g_bytes_new(string, strlen(string) + 1);
    g_ptr_array_add(follower->result->outputs, copy);
    return g_bytes_get_data(copy, NULL);
}

/* `option` may be NULL. The result's strings last as long as the follower's result. */
static struct log *read_log(struct follower *follower, const struct name_log *name_log, guint limit,
                            const char *option, GError **error)
{
    g_autofree char *count = g_strdup_printf("--max-count=%d", (int)MIN(limit, G_MAXINT));
    struct log *log = log_read(follower->repository, name_log->start,
                               GIT_ARGUMENTS(count, "--no-renames", "-c", option), name_log->name,
                               follower->deadline, error);
    if (log) {
        g_ptr_array_add(follower->result->outputs, g_bytes_ref(log->outputs->pdata[0]));
        follower->result->is_cut_short |= log->is_cut_short;
    }
    return log;
}

static void add_name_log(struct follower *follower, const char *start, const char *name,
                         bool is_of_earlier_file)
{
    struct name_log *name_log = g_new(struct name_log, 1);
    *name_log = (struct name_log){keep(follower, start), name, .limit = follower->limit,
                                  .is_of_earlier_file = is_of_earlier_file};
    g_ptr_array_add(follower->name_logs, name_log);
}

/* Reads it if it is new, or if its commits are used up and git may have more. */
static bool fill(struct follower *follower, struct name_log *name_log, GError **error)
{
    if (name_log->log) {
        if (name_log->next < name_log->limit)
            return true;
        name_log->limit = G_MAXUINT;
        log_free(name_log->log);
    }
    name_log->log = read_log(follower, name_log, name_log->limit, NULL, error);
    return name_log->log != NULL;
}

static bool read_graph(struct follower *follower, struct name_log *name_log, GError **error)
{
    g_autoptr(Log) graph = read_log(follower, name_log, G_MAXUINT, "--parents", error);
    if (!graph)
        return false;
    name_log->parents = g_hash_table_new(g_str_hash, g_str_equal);
    name_log->deletions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < graph->commits->count; i++) {
        const struct commit *commit = log_commit(graph, i);
        const struct change *change = log_change_of(graph, commit, name_log->name);
        g_hash_table_insert(name_log->parents, (char *)commit->id, (char *)commit->parents);
        if (change && change->status == 'D')
            g_hash_table_add(name_log->deletions, (char *)commit->id);
    }
    return true;
}

/* Makes `*reached` the commits that the log's first leads to, short of `barred`, which may be NULL.
 */
static void reach(const struct name_log *name_log, GHashTable *barred, GHashTable **reached)
{
    g_clear_pointer(reached, g_hash_table_unref);
    *reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pending, g_strdup(log_commit(name_log->log, 0)->id));
    while (pending->len) {
        g_autofree char *id = g_ptr_array_steal_index(pending, pending->len - 1);
        const char *parents = g_hash_table_lookup(name_log->parents, id);
        if ((barred && g_hash_table_contains(barred, id)) ||
            !g_hash_table_add(*reached, g_steal_pointer(&id)) || !parents)
            continue;
        g_auto(GStrv) ids = g_strsplit(parents, " ", -1);
        for (char **parent = ids; *parent; parent++)
            g_ptr_array_add(pending, g_strdup(*parent));
    }
}

/* Works out which of the remaining commits count, after a deletion or after the commit `rename`. */
static bool prune(struct follower *follower, struct name_log *name_log, const char *rename,
                  GError **error)
{
    if (name_log->next >= name_log->log->commits->count && name_log->next < name_log->limit)
        return true;
    if (!name_log->parents && !read_graph(follower, name_log, error))
        return false;
    if (rename)
        g_hash_table_remove(name_log->parents, rename);
    reach(name_log, NULL, &name_log->reached);
    reach(name_log, name_log->deletions, &name_log->reached_alive);
    return true;
}

/* Starts a log for each parent that has the file under another name, and records the first
 * such name in `change`. */
static bool follow_renames(struct follower *follower, const struct commit *commit,
                           struct change *change, GError **error)
{
    g_auto(GStrv) parents = g_strsplit(commit->parents, " ", -1);
    for (size_t i = 0; parents[i] && change->statuses[i]; i++) {
        g_autofree char *old_name = NULL;
        if (change->statuses[i] == 'A' &&
            !rename_source(follower->repository, parents[i], commit->id, change->name,
                           follower->deadline, &old_name, error))
            return false;
        if (!old_name)
            continue;
        const char *kept = keep(follower, old_name);
        add_name_log(follower, parents[i], kept, change->is_of_earlier_file);
        change->old_name = change->old_name ? change->old_name : kept;
    }
    return true;
}

/* A commit comes once, though it may have changed both this file and an earlier one. */
static void show(struct follower *follower, struct commit commit, struct change change)
{
    struct log *result = follower->result;
    void *index = NULL;
    if (g_hash_table_lookup_extended(follower->shown, commit.id, NULL, &index)) {
        struct change *shown = &result->changes->items[GPOINTER_TO_UINT(index)];
        if (shown->is_of_earlier_file && !change.is_of_earlier_file)
            *shown = change;
        return;
    }
    commit.first_change = result->changes->count;
    commit.change_count = 1;
    g_hash_table_insert(follower->shown, (char *)commit.id, GUINT_TO_POINTER(commit.first_change));
    *vector_push(result->commits) = commit;
    *vector_push(result->changes) = change;
}

static bool take_next(struct follower *follower, struct name_log *name_log, GError **error)
{
    struct commit commit = *log_commit(name_log->log, name_log->next++);
    /* Git also lists the commits of a folder that once had the name. */
    const struct change *own = log_change_of(name_log->log, &commit, name_log->name);
    if (!own || (name_log->reached && !g_hash_table_contains(name_log->reached, commit.id)))
        return true;
    struct change change = *own;
    change.is_of_earlier_file =
        name_log->is_of_earlier_file || change.status == 'D' ||
        (name_log->reached && !g_hash_table_contains(name_log->reached_alive, commit.id));
    g_autofree char *key =
        g_strdup_printf("%s %d %s", commit.id, change.is_of_earlier_file, change.name);
    void *is_rename = NULL;
    if (!g_hash_table_lookup_extended(follower->visited, key, NULL, &is_rename)) {
        bool ok = follow_renames(follower, &commit, &change, error);
        show(follower, commit, change);
        if (!ok)
            return false;
        is_rename = GINT_TO_POINTER(change.old_name && change.status == 'A');
        g_hash_table_insert(follower->visited, g_steal_pointer(&key), is_rename);
    }
    if (is_rename)
        return prune(follower, name_log, commit.id, error);
    return change.status != 'D' || name_log->parents || prune(follower, name_log, NULL, error);
}

static int64_t next_time(const struct name_log *name_log)
{
    return log_commit(name_log->log, name_log->next)->commit_time;
}

static bool follow(struct follower *follower, GError **error)
{
    while (follower->result->commits->count < follower->limit) {
        struct name_log *newest = NULL;
        for (guint i = 0; i < follower->name_logs->len; i++) {
            struct name_log *name_log = follower->name_logs->pdata[i];
            if (!fill(follower, name_log, error))
                return false;
            if (name_log->next < name_log->log->commits->count &&
                (!newest || next_time(name_log) > next_time(newest)))
                newest = name_log;
        }
        if (!newest)
            return true;
        if (!take_next(follower, newest, error))
            return false;
    }
    return true;
}

struct log *log_follow(const struct repository *repository, const char *name, guint limit,
                       int64_t deadline, GError **error)
{
    g_autoptr(Log) result = log_new();
    g_autoptr(GPtrArray) name_logs = g_ptr_array_new_with_free_func(name_log_free);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct follower follower = {repository, deadline, limit, result, name_logs, shown, visited};
    add_name_log(&follower, repository->head, name, false);
    g_autoptr(GError) problem = NULL;
    if (!follow(&follower, &problem) && !g_error_matches(problem, HISTORY_ERROR, HISTORY_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    result->is_cut_short |= problem != NULL;
    return g_steal_pointer(&result);
}
