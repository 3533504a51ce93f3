#include "query/query.h"

#include "query/session.h"
#include "query/status.h"
#include "store/remembered.h"
#include "store/snapshot.h"

struct query *query_new(const char *index_path)
{
    struct query *query = g_new0(struct query, 1);
    query->index_path = g_strdup(index_path);
    query->imports = &query->own_imports;
    g_mutex_init(&query->own_imports.lock);
    return query;
}

void query_free(struct query *query)
{
    if (!query)
        return;
    query_forget_imports(query);
    g_mutex_clear(&query->own_imports.lock);
    store_close(query->store);
    g_free(query->index_path);
    g_free(query->root);
    g_free(query);
}

void query_admit_unfinished(struct query *query)
{
    query->may_be_unfinished = true;
}

bool query_begin(struct query *query, GError **error)
{
    if (query->store && store_is_replaced(query->store))
        g_clear_pointer(&query->store, store_close);
    if (!query->store)
        query->store = store_open(query->index_path, error);
    g_clear_pointer(&query->root, g_free);
    if (query->store && store_begin(query->store, query->may_be_unfinished, error)) {
        query->has_views = store_has_views(query->store);
        query->root = store_root(query->store, error);
    }
    if (!query->root)
        g_clear_pointer(&query->store, store_close);
    return query->root != NULL;
}

void query_pause(struct query *query)
{
    if (query->store)
        store_pause(query->store);
}

bool query_confirm(struct query *query, GError **error)
{
    return store_confirm(query->store, error);
}

void query_end(struct query *query)
{
    query_forget_imports(query);
    if (query->store)
        store_end(query->store);
}

const char *query_root(const struct query *query)
{
    return query->root;
}

int64_t query_generation(const struct query *query)
{
    return store_generation(query->store);
}

bool query_status(struct query *query, struct index_status *status, GError **error)
{
    return store_status(query->store, status, error);
}

bool query_has_precision(const struct query *query)
{
    return query->has_views;
}

bool query_precision_status(struct query *query, struct precision_status *status, GError **error)
{
    return store_precision_status(query->store, status, error);
}

GArray *query_problems(struct query *query, GError **error)
{
    return store_problems(query->store, error);
}

bool query_settings(struct query *query, struct settings *settings, GError **error)
{
    struct recipe recipe = {0};
    bool ok = store_recipe(query->store, &recipe, error);
    recipe_settle(&recipe, settings);
    recipe_clear(&recipe);
    return ok;
}

bool query_check(struct query *query, struct check_totals *totals, GError **error)
{
    return store_check(query->store, totals, error) && store_check_imports(query->store, error);
}

bool query_check_briefly(struct query *query, GError **error)
{
    return store_check_briefly(query->store, error);
}

struct stamp query_stamp(const struct query *query)
{
    struct stat status;
    return stat(query->index_path, &status) == 0 ? stamp_of(&status) : (struct stamp){0};
}

bool query_snapshot(struct query *query, const char *path, GPtrArray *replaced_imports,
                    GError **error)
{
    return store_snapshot(query->store, path, replaced_imports, error);
}
