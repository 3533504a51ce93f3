/* A move that leaves a stub behind is a copy to git, and one onto an existing file is seen only
 * with
 * --break-rewrites. That option is ten times slower, so it is kept for the commits that also change
 * a file which is left out. */
#include "query/files/later_names.h"

#include "git/log.h"

/* More names than this do not go on git's command line; it is asked about all files. */
enum { NAMES_ASKED_MAX = 500 };

struct later_move {
    const char *from, *to;
    bool is_rename, is_to_left_out;
    bool is_earlier; /* than the start, on a branch that was merged later */
};

struct later_names {
    const struct repository *repository;
    struct left_out *rules;
    int64_t deadline, start_time;
    GHashTable *followed;            /* the names that git is asked about */
    bool has_new_names;              /* since git was last asked, and not left out */
    GStringChunk *strings;           /* holds those */
    VECTOR(struct later_move) moves; /* oldest first */
};

static struct log *read_whole(const struct later_names *later, const char *const *options,
                              const char *const *commits, GError **error)
{
    g_autofree void *names = g_hash_table_size(later->followed) <= NAMES_ASKED_MAX
                                 ? g_hash_table_get_keys_as_array(later->followed, NULL)
                                 : NULL;
    g_autoptr(Log) log =
        log_read_several(later->repository, commits, options, names, later->deadline, error);
    if (!log || !log->is_cut_short)
        return g_steal_pointer(&log);
    g_set_error(error, HISTORY_ERROR, HISTORY_LIMIT, "git log passed its limit of time");
    return NULL;
}

/* The same commits again, of those that change a file which is left out. */
static struct log *read_rewrites(const struct later_names *later, const struct log *log,
                                 GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    VECTOR_FOREACH (const struct commit, commit, log->commits) {
        const char *reason = NULL;
        for (guint i = 0; i < commit->change_count && !reason; i++) {
            const struct change *change = log_change(log, commit, i);
            if (change->status == 'M' && !left_out_why(later->rules, change->name, &reason, error))
                return NULL;
        }
        if (reason)
            g_ptr_array_add(ids, (char *)commit->id);
    }
    if (ids->len == 0)
        return log_new();
    return read_whole(later,
                      GIT_ARGUMENTS("--no-walk=unsorted", "--full-diff", "--break-rewrites",
                                    "--find-copies", "--diff-filter=RC"),
                      (const char *const *)ids->pdata, error);
}

static bool add_moves(struct later_names *later, const struct log *log, const struct commit *commit,
                      GError **error)
{
    for (guint i = 0; i < commit->change_count; i++) {
        const struct change *change = log_change(log, commit, i);
        const char *from =
            change->old_name ? g_hash_table_lookup(later->followed, change->old_name) : NULL;
        const char *reason = NULL;
        if (!from)
            continue;
        if (!left_out_why(later->rules, change->name, &reason, error))
            return false;
        char *to = g_string_chunk_insert_const(later->strings, change->name);
        later->has_new_names |= g_hash_table_add(later->followed, to) && !reason;
        *vector_push(&later->moves) =
            (struct later_move){from, to, change->status == 'R', reason != NULL,
                                commit->commit_time < later->start_time};
    }
    return true;
}

static bool read_moves(struct later_names *later, const char *const *commits, GError **error)
{
    g_autoptr(Log) log = read_whole(
        later, GIT_ARGUMENTS("--topo-order", "--full-diff", "--find-copies"), commits, error);
    g_autoptr(Log) rewrites = log ? read_rewrites(later, log, error) : NULL;
    if (!rewrites)
        return false;
    later->moves.count = 0;
    for (guint i = log->commits->count, next = rewrites->commits->count; i-- > 0;) {
        const struct commit *commit = log_commit(log, i);
        bool has_rewrites = next > 0 && strcmp(log_commit(rewrites, next - 1)->id, commit->id) == 0;
        if (!add_moves(later, log, commit, error) ||
            (has_rewrites && !add_moves(later, rewrites, log_commit(rewrites, --next), error)))
            return false;
    }
    return true;
}

struct later_names *later_names_new(const struct repository *repository, struct left_out *rules,
                                    const char *start, const char *const *tips,
                                    const char *const *names, int64_t deadline, GError **error)
{
    g_autofree char *time = repository_ask(
        repository, GIT_ARGUMENTS("rev-list", "--timestamp", "--max-count=1", start, "--"),
        deadline, error);
    if (!time)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)tips);
    g_strv_builder_add_many(builder, "--not", start, NULL);
    g_auto(GStrv) commits = g_strv_builder_end(builder);

    g_autoptr(LaterNames) later = g_new(struct later_names, 1);
    *later = (struct later_names){repository,
                                  rules,
                                  deadline,
                                  g_ascii_strtoll(time, NULL, 10),
                                  g_hash_table_new(g_str_hash, g_str_equal),
                                  .strings = g_string_chunk_new(1 << 10)};
    for (; *names; names++)
        g_hash_table_add(later->followed, g_string_chunk_insert_const(later->strings, *names));
    for (bool is_whole = false; !is_whole;) {
        is_whole = g_hash_table_size(later->followed) > NAMES_ASKED_MAX;
        later->has_new_names = false;
        if (!read_moves(later, (const char *const *)commits, error))
            return NULL;
        is_whole |= !later->has_new_names;
    }
    return g_steal_pointer(&later);
}

void later_names_free(struct later_names *later)
{
    g_hash_table_unref(later->followed);
    g_string_chunk_free(later->strings);
    vector_release(&later->moves);
    g_free(later);
}

/* A name that another branch had given up again before the start never held the start's text. */
static bool was_undone_earlier(const struct later_names *later, const struct later_move *move)
{
    for (const struct later_move *next = move + 1; next <= vector_last(&later->moves); next++)
        if (next->from == move->to && next->is_rename)
            return next->is_earlier;
    return false;
}

bool later_names_withhold(const struct later_names *later, const char *name)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_hash_table_add(taken, g_hash_table_lookup(later->followed, name));
    VECTOR_FOREACH (const struct later_move, move, &later->moves) {
        if (!g_hash_table_contains(taken, move->from))
            continue;
        if (move->is_to_left_out && !was_undone_earlier(later, move))
            return true;
        g_hash_table_add(taken, (char *)move->to);
    }
    return false;
}

const char *later_names_last(const struct later_names *later, const char *name)
{
    VECTOR_FOREACH (const struct later_move, move, &later->moves)
        if (move->is_rename && strcmp(move->from, name) == 0)
            name = move->to;
    return name;
}
