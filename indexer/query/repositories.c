#include "query/repositories.h"

#include "history/heads.h"
#include "query/session.h"
#include "store/heads.h"

GPtrArray *query_repositories(struct query *query, GError **error)
{
    g_autofree char *text = store_heads(query->store, error);
    return text ? heads_parse(text, query->root) : NULL;
}

bool query_has_history(struct query *query, const char *path)
{
    g_autofree char *text = store_heads(query->store, NULL);
    return text && heads_cover(text, path);
}

struct repository *query_repository_of(struct query *query, const char *path, int64_t deadline,
                                       GError **error)
{
    g_autoptr(GPtrArray) repositories = query_repositories(query, error);
    if (!repositories)
        return NULL;
    query_pause(query);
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
