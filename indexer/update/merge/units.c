/* Joins the shards' units. A header that units of several shards saw alike keeps one entity table.
 */
#include "update/merge/merge_parts.h"

#include <assert.h>

/* Gives an input of `shard` the index's ids. */
static bool translate(struct merge *merge, const struct shard *shard, struct unit_input *input,
                      GError **error)
{
    if (input->content <= 0)
        return true;
    const struct shard_file *file = shard_set_file(&merge->set, input->path);
    if (shard_file_text(file) != input->content) {
        /* It changed after the unit was parsed, so the next run parses that again. */
        *input = (struct unit_input){.path = input->path, .content = CONTENT_UNSETTLED};
        return true;
    }
    input->content = file->content->merged_id;
    return !input->entity_table ||
           shard_copy_entity_table(merge->index, shard->store, input->content, &input->entity_table,
                                   error);
}

static const char *keep(struct unit_table *unit_table, const char *text)
{
    return text ? g_string_chunk_insert_const(unit_table->strings, text) : NULL;
}

/* `keys` are those of the units so far: a database may list one command twice. */
static void add_units(struct unit_table *merged, struct unit_table *own, GHashTable *keys)
{
    /* As if one unit had every input, so that each is looked up once. */
    struct unit_record all = {0};
    VECTOR_FOREACH (struct unit_input, input, &own->inputs) {
        input->id = 0;
        unit_add_input(merged, &all, *input);
    }
    VECTOR_FOREACH (struct unit_record, unit, &own->units) {
        if (!g_hash_table_add(keys, g_memdup2(&unit->key, sizeof unit->key)))
            continue;
        struct unit_record *copy = vector_push(&merged->units);
        *copy = (struct unit_record){unit->key, keep(merged, unit->path), unit->outcome,
                                     keep(merged, unit->problem), .is_new = true};
        VECTOR_FOREACH (const uint32_t, index, &unit->inputs) {
            assert(*index < all.inputs.count);
            *vector_push(&copy->inputs) = all.inputs.items[*index];
        }
    }
    vector_release(&all.inputs);
}

static bool add_shard(struct merge *merge, const struct shard *shard, struct unit_table *merged,
                      GHashTable *keys, GError **error)
{
    struct unit_table own;
    bool ok = unit_table_load(&own, shard->store, error);
    VECTOR_FOREACH (struct unit_input, input, &own.inputs)
        ok = ok && translate(merge, shard, input, error);
    if (ok)
        add_units(merged, &own, keys);
    merged->warnings = keep(merged, own.warnings);
    unit_table_release(&own);
    return ok;
}

bool merge_units(struct merge *merge, struct unit_table *unit_table, GError **error)
{
    bool ok = unit_table_load(unit_table, merge->index, error);
    VECTOR_FOREACH (struct unit_record, unit, &unit_table->units)
        unit->is_dropped = true;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    VECTOR_FOREACH (const struct shard, shard, &merge->set.shards)
        ok = ok && add_shard(merge, shard, unit_table, keys, error);
    struct precision_status status = {0};
    ok = ok && store_precision_status(merge->set.shards.items->store, &status, error);
    unit_table->version = keep(unit_table, status.version);
    unit_table->missing = keep(unit_table, status.missing);
    precision_status_clear(&status);
    merge->publication.unit_table = unit_table;
    return ok;
}
