/* Stores an entity table, with keys for what the word postings cannot find in it. */
#include "store/writing/entity_table_writer.h"
#include "facts/entity_table.h"
#include "store/records/analysis_record.h"
#include "store/writing/units.h"

enum { COMPRESSION_LEVEL = 1, UNCOMMITTED_ENTITY_TABLE_BYTES_MAX = 8 << 20 };

bool writer_content_is(struct store *store, int64_t content, struct slice hash)
{
    return db_integer(store, "SELECT hash = ? FROM content WHERE id = ?", BLOB(hash), INT(content));
}

static void add_key(struct store *store, struct db_value key, int64_t entity_table, unsigned flags)
{
    db_run(store,
           "INSERT INTO view_key VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET flags = flags | ?3",
           key, INT(entity_table), INT(flags));
}

static unsigned flags_of_use(enum role role, bool is_local)
{
    if (role == ROLE_DEF)
        return WORD_NAME | WORD_DEF | (is_local ? 0 : WORD_GLOBAL_DEF);
    return WORD_NAME | (role == ROLE_DECL ? WORD_DECL : 0);
}

static unsigned posted_flags(struct analysis_record *analysis, struct slice name, hit_vector *hits)
{
    unsigned flags = 0;
    hits->count = 0;
    analysis_record_hits_of(analysis, name, hits);
    VECTOR_FOREACH (const struct hit, hit, hits)
        flags |= flags_of_use(hit->role, hit->binding != NONE);
    return flags;
}

static void add_detail_keys(struct store *store, const struct entity *entity, int64_t entity_table)
{
    struct reader details = reader_of(entity->details);
    for (struct entity_detail detail; entity_next_detail(&details, &detail);) {
        if (detail.kind == DETAIL_MANGLED)
            add_key(store, INT(mangled_key(detail.text)), entity_table, WORD_NAME);
        else if (detail.kind == DETAIL_BASE || detail.kind == DETAIL_OVERRIDES)
            add_key(store, INT(detail.first), entity_table, WORD_NAME);
    }
}

static void add_keys(struct store *store, struct analysis_record *analysis,
                     struct slice entity_table, int64_t id)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    struct slice name = {0};
    unsigned posted = 0;
    struct reader entities = reader_of(entity_table);
    for (struct entity entity; entity_next(&entities, &entity); name = entity.name) {
        if (!slice_equal(name, entity.name))
            posted = posted_flags(analysis, entity.name, hits);
        unsigned flags = 0;
        struct reader uses = reader_of(entity.uses);
        for (struct entity_use use = {0}; entity_next_use(&uses, &use);)
            flags |= flags_of_use(use.role, entity.is_local);
        if (flags & ~posted)
            add_key(store, BLOB(entity.name), id, flags);
        add_detail_keys(store, &entity, id);
    }
}

static bool index_entity_table(struct store *store, int64_t content, struct slice entity_table,
                               int64_t id, GError **error)
{
    byte_vector packed_text = {0};
    byte_vector packed_analysis = {0};
    bool ok = store_read_content(store, content, &packed_text, &packed_analysis, error);
    if (ok) {
        struct text_record text = {0};
        struct analysis_record analysis = {0};
        text_record_open(&text, slice_of_bytes(&packed_text));
        analysis_record_open(&analysis, slice_of_bytes(&packed_analysis), &text);
        add_keys(store, &analysis, entity_table, id);
        analysis_record_release(&analysis);
        text_record_release(&text);
    }
    vector_release(&packed_text);
    vector_release(&packed_analysis);
    return ok;
}

int64_t entity_table_find(struct store *store, int64_t content, int64_t hash)
{
    return has_entity_schema(store)
               ? db_integer(store, "SELECT id FROM view WHERE content = ? AND hash = ?",
                            INT(content), INT(hash))
               : 0;
}

bool entity_table_insert(struct store *store, int64_t content, struct slice entity_table,
                         struct slice packed, int64_t *id, GError **error)
{
    entity_schema_create(store);
    db_run(store, "INSERT INTO view VALUES (NULL, ?, ?, ?)", INT(content),
           INT(XXH3_64bits(entity_table.data, entity_table.length)), BLOB(packed));
    *id = sqlite3_last_insert_rowid(store->db);
    db_set_meta(store, "has_garbage", INT(true)); /* if this run does not publish */
    /* A shard lacks the analyses of other shards' files, so its keys are left to the merge. */
    if (!db_is_shard(store) && !index_entity_table(store, content, entity_table, *id, error))
        return false;
    store->uncommitted_bytes += packed.length;
    if (store->uncommitted_bytes > UNCOMMITTED_ENTITY_TABLE_BYTES_MAX)
        db_commit(store);
    return db_check(store, error);
}

bool writer_add_entity_table(struct store *store, int64_t content, struct slice entity_table,
                             int64_t *id, GError **error)
{
    int64_t hash = (int64_t)XXH3_64bits(entity_table.data, entity_table.length);
    *id = entity_table_find(store, content, hash);
    if (*id)
        return db_check(store, error);
    size_t room = ZSTD_compressBound(entity_table.length);
    g_autofree char *buffer = g_malloc(room);
    struct slice packed = {buffer, ZSTD_compress(buffer, room, entity_table.data,
                                                 entity_table.length, COMPRESSION_LEVEL)};
    return entity_table_insert(store, content, entity_table, packed, id, error);
}
