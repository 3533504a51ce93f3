#include "query/files/repositories.h"

#include "git/heads.h"
#include "store/store.h"

GPtrArray *query_repositories(struct snapshot *snapshot, GError **error)
{
    g_autofree char *text = store_heads(snapshot_store(snapshot), error);
    return text ? heads_parse(text, snapshot_root(snapshot)) : NULL;
}

bool query_has_history(struct snapshot *snapshot, const char *path)
{
    g_autofree char *text = store_heads(snapshot_store(snapshot), NULL);
    return text && heads_cover(text, path);
}

struct repository *query_repository_of(struct snapshot *snapshot, const char *path,
                                       int64_t deadline, GError **error)
{
    g_autoptr(GPtrArray) repositories = query_repositories(snapshot, error);
    if (!repositories)
        return NULL;
    snapshot_pause(snapshot);
    for (guint i = repositories->len; i-- > 0;) {
        struct repository *repository = repositories->pdata[i];
        if (!g_str_has_prefix(path, repository->folder))
            continue;
        return repository_settle_head(repository, deadline, error)
                   ? g_ptr_array_steal_index(repositories, i)
                   : NULL;
    }
    g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT,
                "/%s was in no git repository when it was indexed", path);
    return NULL;
}
