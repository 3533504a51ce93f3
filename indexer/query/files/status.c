#include "query/files/status.h"

#include "store/writing/snapshot.h"

bool query_status(struct snapshot *snapshot, struct index_status *status, GError **error)
{
    return store_status(snapshot_store(snapshot), status, error);
}

bool query_precision_status(struct snapshot *snapshot, struct precision_status *status,
                            GError **error)
{
    return store_precision_status(snapshot_store(snapshot), status, error);
}

file_problem_vector *query_problems(struct snapshot *snapshot, GError **error)
{
    return store_problems(snapshot_store(snapshot), error);
}

bool query_check(struct snapshot *snapshot, struct check_totals *totals, GError **error)
{
    return store_check(snapshot_store(snapshot), totals, error) &&
           store_check_imports(snapshot_store(snapshot), error);
}

bool query_check_briefly(struct snapshot *snapshot, GError **error)
{
    return store_check_briefly(snapshot_store(snapshot), error);
}

bool query_snapshot(struct snapshot *snapshot, const char *path, GPtrArray *replaced_imports,
                    GError **error)
{
    return store_snapshot(snapshot_store(snapshot), path, replaced_imports, error);
}

char **query_warnings(struct snapshot *snapshot, GError **error)
{
    g_autofree char *lines = store_warnings(snapshot_store(snapshot), error);
    return lines ? g_strsplit(lines, "\n", -1) : NULL;
}
