/* Joins the shards' revisions. Each shard has every revision, with its own share of the files. */
#include "update/merge/merge_parts.h"

struct version_join {
    GHashTable *ids; /* by source: the id in the index, plus one */
    int64_t next_id;
    struct revision_changes *changes;
};

static int64_t id_in_index(struct version_join *join, const struct shard *shard,
                           const struct file_version *version)
{
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(join->ids, &version->source));
    if (known)
        return (int64_t)known - 1;
    const struct shard_content *content = shard_content_find(&shard->contents, version->content);
    struct file_version *copy = vector_push(&join->changes->versions);
    *copy = *version;
    copy->content = content ? content->merged_id : 0;
    copy->id = join->next_id++;
    /* Several shards have a link that has had several targets. */
    g_hash_table_insert(join->ids, (void *)&version->source, GSIZE_TO_POINTER(copy->id + 1));
    return copy->id;
}

/* `joined` are in the order of the shard's own. */
static void add_members(struct version_join *join, const struct shard *shard,
                        struct new_revision *joined)
{
    VECTOR_FOREACH (const struct file_version, version, &shard->revisions.versions) {
        int64_t id = id_in_index(join, shard, version);
        for (size_t i = 0; i < shard->revisions.added.count; i++)
            if (bitmap_has(&shard->revisions.added.items[i].members, version->id))
                bitmap_add(&joined[i].members, id);
    }
}

static void join_revisions(struct merge *merge, const file_version_vector *known)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(content_hash_hash, content_hash_equal);
    struct revision_changes *changes = &merge->publication.revisions;
    struct version_join join = {ids, 0, changes};
    VECTOR_FOREACH (struct file_version, version, known) {
        g_hash_table_insert(ids, &version->source, GSIZE_TO_POINTER(version->id + 1));
        join.next_id = MAX(join.next_id, version->id + 1);
    }
    VECTOR_FOREACH (const struct new_revision, model, &merge->set.shards.items->revisions.added)
        *vector_push(&changes->added) =
            (struct new_revision){.revision = {.name = g_strdup(model->revision.name),
                                               .commit = g_strdup(model->revision.commit),
                                               .date = model->revision.date,
                                               .state = model->revision.state},
                                  .depth = model->depth,
                                  .heads = g_strdup(model->heads)};
    VECTOR_FOREACH (const struct shard, shard, &merge->set.shards)
        add_members(&join, shard, changes->added.items);
}

/* Completes a joined revision, and returns true; or releases it, if the index has just that. */
static bool complete_if_new(struct new_revision *joined, GHashTable *going,
                            const file_version_vector *known, const file_version_vector *added)
{
    struct indexed_revision *revision = &joined->revision;
    revision->digest = revision_digest(&joined->members, joined->heads, revision->state);
    const struct indexed_revision *old = g_hash_table_lookup(going, revision->name);
    if (old && old->digest == revision->digest) {
        g_hash_table_remove(going, revision->name);
        new_revision_release(joined);
        return false;
    }
    new_revision_add_contents(joined, known);
    new_revision_add_contents(joined, added);
    return true;
}

bool merge_revisions(struct merge *merge, struct excludes *excludes, GError **error)
{
    g_autoptr(revision_vector) indexed = store_revisions(merge->index, error);
    file_version_vector known = {0};
    bool ok = indexed && writer_file_versions(merge->index, &known, merge->set.strings, error);
    if (ok) {
        struct revision_changes *changes = &merge->publication.revisions;
        g_autoptr(GHashTable) going = g_hash_table_new(g_str_hash, g_str_equal);
        VECTOR_FOREACH (struct indexed_revision, revision, indexed)
            g_hash_table_insert(going, revision->name, revision);
        join_revisions(merge, &known);
        VECTOR_KEEP(struct new_revision, joined, &changes->added,
                    complete_if_new(joined, going, &known, &changes->versions));
        VECTOR_FOREACH (const struct indexed_revision, revision, indexed)
            if (g_hash_table_contains(going, revision->name))
                *vector_push(&changes->removed) = revision->id;
        VECTOR_FOREACH (const struct file_version, version, &known)
            merge->publication.must_purge |= changes->removed.count && version->content &&
                                             merge_withholds(merge, excludes, version->path);
    }
    vector_release(&known);
    return ok;
}
