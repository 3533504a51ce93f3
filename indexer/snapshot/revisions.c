#include "snapshot/revisions.h"

#include "git/repository.h"
#include "util/close_names.h"

static void clear_revisions(void *list)
{
    revision_vector_free(*(revision_vector **)list);
}

const revision_vector *snapshot_revisions(struct snapshot *snapshot, GError **error)
{
    static const struct cache_slot slot = {sizeof(revision_vector *), clear_revisions};
    revision_vector **list = snapshot_cache(snapshot, &slot);
    if (!*list)
        *list = store_revisions(snapshot_store(snapshot), error);
    return *list;
}

static void explain_unknown(const revision_vector *revisions, const char *typed, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = revisions->count; i-- > 0;)
        g_ptr_array_add(names, revisions->items[i].name);
    g_autofree char *advice =
        names->len
            ? close_names(names, typed)
            : g_strdup("the index has none, until 'sextant index --revisions GLOB' names some");
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "unknown revision '%s'; %s", typed, advice);
}

const struct indexed_revision *snapshot_find_revision(struct snapshot *snapshot, const char *name,
                                                      GError **error)
{
    const revision_vector *revisions = snapshot_revisions(snapshot, error);
    if (!revisions)
        return NULL;
    const struct indexed_revision *by_id = NULL;
    bool is_id = revision_is_id(name);
    VECTOR_FOREACH (const struct indexed_revision, revision, revisions) {
        if (strcmp(revision->name, name) == 0)
            return revision;
        if (!is_id || g_ascii_strncasecmp(revision->commit, name, strlen(name)) != 0)
            continue;
        is_id = !by_id || strcmp(by_id->commit, revision->commit) == 0;
        by_id = by_id ? by_id : revision;
    }
    if (by_id && is_id)
        return by_id;
    explain_unknown(revisions, name, error);
    return NULL;
}

bool snapshot_pick_revision(struct snapshot *snapshot, const char *name, GError **error)
{
    if (!name || !*name)
        return true;
    const struct indexed_revision *revision = snapshot_find_revision(snapshot, name, error);
    return revision && store_pick_revision(snapshot_store(snapshot), revision->id, error);
}

const struct indexed_revision *snapshot_revision(struct snapshot *snapshot)
{
    int64_t id = store_picked_revision(snapshot_store(snapshot));
    const revision_vector *revisions = id ? snapshot_revisions(snapshot, NULL) : NULL;
    for (size_t i = 0; revisions && i < revisions->count; i++)
        if (revisions->items[i].id == id)
            return &revisions->items[i];
    return NULL;
}

struct snapshot *snapshot_open_revision(struct snapshot *snapshot,
                                        const struct indexed_revision *revision, GError **error)
{
    struct store_version version = store_version(snapshot_store(snapshot));
    version.revision = revision ? revision->id : 0;
    struct snapshot *other = snapshot_new(snapshot_index_path(snapshot));
    if (snapshot_begin(other, false, error) &&
        store_adopt_version(snapshot_store(other), &version, error))
        return other;
    snapshot_free(other);
    return NULL;
}
