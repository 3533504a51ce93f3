#include "store/writing/units.h"

#include "facts/entity_table.h"
#include "store/writing/entity_table_writer.h"
#include "store/writing/writer.h"
#include "util/path.h"
#include "util/vector.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

void entity_schema_create(struct store *store)
{
    db_write(store);
    if (has_entity_schema(store))
        return;
    db_script(store, "CREATE TABLE unit(key INTEGER PRIMARY KEY, path, outcome, problem, inputs);"
                     "CREATE TABLE input(id INTEGER PRIMARY KEY, path, content, hash, view,"
                     " first, last);"
                     "CREATE INDEX input_by_path ON input(path);"
                     "CREATE INDEX input_by_view ON input(view);"
                     "CREATE TABLE view(id INTEGER PRIMARY KEY, content, hash, data,"
                     " UNIQUE(content, hash));"
                     "CREATE TABLE view_key(key, view, flags, PRIMARY KEY(key, view))"
                     " WITHOUT ROWID;");
    db_set_meta(store, "has_view_tables", INT(true));
}

static const char *keep_column(struct unit_table *unit_table, sqlite3_stmt *row, int column)
{
    g_autofree char *value = db_column_dup(row, column);
    return value ? g_string_chunk_insert_const(unit_table->strings, value) : NULL;
}

static int compare_input_id(const void *id, const void *input)
{
    int64_t other = ((const struct unit_input *)input)->id;
    return (*(const int64_t *)id > other) - (*(const int64_t *)id < other);
}

static void read_inputs_of(struct store *store, const struct unit_table *unit_table,
                           struct slice ids, u32_vector *indexes)
{
    for (struct reader reader = reader_of(ids); reader.left;) {
        int64_t id = (int64_t)get_varint(&reader);
        const struct unit_input *input =
            unit_table->inputs.count
                ? bsearch(&id, unit_table->inputs.items, unit_table->inputs.count, sizeof *input,
                          compare_input_id)
                : NULL;
        if (input)
            *vector_push(indexes) = (uint32_t)(input - unit_table->inputs.items);
        else
            db_damaged(store, "a unit names an input that is not there");
    }
}

static void read_unit_table(struct unit_table *unit_table, struct store *store)
{
    *unit_table = (struct unit_table){.strings = g_string_chunk_new(1 << 12)};
    g_autofree char *warnings = db_meta_string(store, "clang_warnings");
    unit_table->warnings = warnings ? g_string_chunk_insert(unit_table->strings, warnings) : NULL;
    if (!has_entity_schema(store))
        return;
    sqlite3_stmt *rows =
        db_query(store, "SELECT path, content, hash, view, id FROM input"
                        " WHERE last = " OPEN_ENDED " AND path NOT NULL ORDER BY id");
    while (db_next(store, rows))
        *vector_push(&unit_table->inputs) =
            (struct unit_input){keep_column(unit_table, rows, 0), sqlite3_column_int64(rows, 1),
                                sqlite3_column_int64(rows, 2), sqlite3_column_int64(rows, 3),
                                sqlite3_column_int64(rows, 4)};
    rows = db_query(store, "SELECT key, path, outcome, problem, inputs FROM unit");
    while (db_next(store, rows)) {
        struct unit_record unit = {.key = sqlite3_column_int64(rows, 0),
                                   .path = keep_column(unit_table, rows, 1),
                                   .outcome = sqlite3_column_int(rows, 2),
                                   .problem = keep_column(unit_table, rows, 3)};
        read_inputs_of(store, unit_table, db_column(rows, 4), &unit.inputs);
        *vector_push(&unit_table->units) = unit;
    }
}

bool unit_table_load(struct unit_table *unit_table, struct store *store, GError **error)
{
    read_unit_table(unit_table, store);
    return db_check(store, error);
}

void unit_table_release(struct unit_table *unit_table)
{
    VECTOR_FOREACH (struct unit_record, unit, &unit_table->units)
        vector_release(&unit->inputs);
    vector_release(&unit_table->units);
    vector_release(&unit_table->inputs);
    g_clear_pointer(&unit_table->strings, g_string_chunk_free);
    g_clear_pointer(&unit_table->input_places, g_hash_table_unref);
}

static char *input_key(const struct unit_input *input)
{
    return g_strdup_printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %s", input->content, input->hash,
                           input->entity_table, input->path);
}

void unit_add_input(struct unit_table *unit_table, struct unit_record *unit,
                    struct unit_input input)
{
    if (!unit_table->input_places) {
        unit_table->input_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < unit_table->inputs.count; i++)
            g_hash_table_insert(unit_table->input_places, input_key(&unit_table->inputs.items[i]),
                                GSIZE_TO_POINTER(i + 1));
    }
    g_autofree char *key = input_key(&input);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(unit_table->input_places, key));
    if (!number) {
        input.path = g_string_chunk_insert_const(unit_table->strings, input.path);
        *vector_push(&unit_table->inputs) = input;
        number = unit_table->inputs.count;
        g_hash_table_insert(unit_table->input_places, g_steal_pointer(&key),
                            GSIZE_TO_POINTER(number));
    }
    *vector_push(&unit->inputs) = (uint32_t)number - 1;
}

static int compare_offsets(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Adds `sign` times the precise tokens of a path to the totals. */
static void count_path(struct store *store, int64_t generation, const char *path, int sign,
                       int64_t *files, int64_t *tokens)
{
    byte_vector entity_tables = {0};
    u32_vector offsets = {0};
    entity_tables_of_path(store, generation, path, &entity_tables);
    struct reader entities = reader_of(slice_of_bytes(&entity_tables));
    for (struct entity entity; entity_next(&entities, &entity);) {
        struct reader uses = reader_of(entity.uses);
        for (struct entity_use use = {0}; entity_next_use(&uses, &use);)
            if (!use.is_implicit)
                *vector_push(&offsets) = use.offset;
    }
    vector_sort(&offsets, compare_offsets);
    for (size_t i = 0; i < offsets.count; i++)
        *tokens += i == 0 || offsets.items[i] != offsets.items[i - 1] ? sign : 0;
    *files += entity_tables.count ? sign : 0;
    vector_release(&entity_tables);
    vector_release(&offsets);
}

static void update_totals(struct store *store, GHashTable *changed_paths)
{
    int64_t files = db_meta(store, "precise_files");
    int64_t tokens = db_meta(store, "precise_tokens");
    GHashTableIter each;
    g_hash_table_iter_init(&each, changed_paths);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        count_path(store, store->generation, path, -1, &files, &tokens);
        count_path(store, store->generation + 1, path, 1, &files, &tokens);
    }
    db_set_meta(store, "precise_files", INT(files));
    db_set_meta(store, "precise_tokens", INT(tokens));
}

static void insert_input(struct store *store, struct unit_input *input)
{
    db_run(store, "INSERT INTO input VALUES (NULL, ?, ?, ?, ?, ?, " OPEN_ENDED ")",
           BLOB(slice_of(input->path)), INT(input->content), INT(input->hash),
           INT(input->entity_table), INT(store->generation + 1));
    input->id = sqlite3_last_insert_rowid(store->db);
}

/* Returns whether any began or ended. */
static bool write_inputs(struct store *store, struct unit_table *unit_table)
{
    g_autofree bool *is_needed = g_new0(bool, unit_table->inputs.count + 1);
    VECTOR_FOREACH (const struct unit_record, unit, &unit_table->units)
        for (size_t i = 0; !unit->is_dropped && i < unit->inputs.count; i++)
            is_needed[unit->inputs.items[i]] = true;
    g_autoptr(GHashTable) changed_paths = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_changed = false;
    for (size_t i = 0; i < unit_table->inputs.count; i++) {
        struct unit_input *input = &unit_table->inputs.items[i];
        if (is_needed[i] == (input->id != 0))
            continue;
        if (input->id) {
            db_run(store, "UPDATE input SET last = ? WHERE id = ?", INT(store->generation),
                   INT(input->id));
            db_set_meta(store, "has_garbage", INT(true));
        } else {
            insert_input(store, input);
        }
        has_changed = true;
        if (input->entity_table && !db_is_shard(store))
            g_hash_table_add(changed_paths, (char *)input->path);
    }
    update_totals(store, changed_paths);
    return has_changed;
}

static void write_unit(struct store *store, const struct unit_table *unit_table,
                       const struct unit_record *unit)
{
    byte_vector ids = {0};
    VECTOR_FOREACH (const uint32_t, index, &unit->inputs)
        put_varint(&ids, (uint64_t)unit_table->inputs.items[*index].id);
    db_run(store, "INSERT INTO unit VALUES (?, ?, ?, ?, ?)", INT(unit->key),
           BLOB(slice_of(unit->path)), INT(unit->outcome), TEXT(unit->problem),
           BLOB(slice_of_bytes(&ids)));
    vector_release(&ids);
}

bool writer_save_unit(struct store *store, struct unit_table *unit_table, struct unit_record *unit,
                      GError **error)
{
    entity_schema_create(store);
    VECTOR_FOREACH (const uint32_t, index, &unit->inputs)
        if (!unit_table->inputs.items[*index].id)
            insert_input(store, &unit_table->inputs.items[*index]);
    write_unit(store, unit_table, unit);
    unit->is_new = false;
    db_commit(store);
    return db_check(store, error);
}

void writer_drop_units(struct store *store, struct unit_table *unit_table)
{
    db_write(store);
    VECTOR_FOREACH (struct unit_record, unit, &unit_table->units) {
        if (!unit->is_dropped)
            continue;
        db_run(store, "DELETE FROM unit WHERE key = ?", INT(unit->key));
        vector_release(&unit->inputs);
    }
    VECTOR_KEEP(struct unit_record, unit, &unit_table->units, !unit->is_dropped);
}

bool unit_table_publish(struct store *store, struct unit_table *unit_table)
{
    bool has_changed = false;
    if (unit_table->units.count || unit_table->inputs.count) {
        entity_schema_create(store);
        has_changed = write_inputs(store, unit_table);
    }
    writer_drop_units(store, unit_table);
    VECTOR_FOREACH (const struct unit_record, unit, &unit_table->units)
        if (unit->is_new)
            write_unit(store, unit_table, unit);
    db_set_meta(store, "units_parsed", INT(unit_table->parsed));
    db_set_meta(store, "clang_version", TEXT(unit_table->version));
    db_set_meta(store, "clang_missing", TEXT(unit_table->missing));
    db_set_meta(store, "clang_warnings", TEXT(unit_table->warnings));
    return has_changed;
}

bool writer_publish_before_units(struct store *store, struct publication *publication,
                                 const char *missing, GError **error)
{
    assert(store->generation == 0);
    struct publication first = *publication;
    first.unit_table =
        &(struct unit_table){.missing = missing, .warnings = publication->unit_table->warnings};
    if (!writer_publish(store, &first, error))
        return false;
    publication->added.count = 0;
    revision_changes_release(&publication->revisions);
    publication->revisions = (struct revision_changes){0};
    bool ok = writer_tidy(store, error);
    if (!ok)
        g_prefix_error(error, "the index is published, but its clean-up failed: ");
    store->generation = 1;
    return ok;
}

#define OUTDATED_INPUTS                                                                          \
    " path = ?1 AND last = " OPEN_ENDED                                                          \
    " AND view > 0 AND NOT EXISTS (SELECT 1 FROM view JOIN file"                                 \
    " USING (content) WHERE view.id = input.view AND file.path = ?1 AND file.last = " OPEN_ENDED \
    ")"

/* Units name an input by its id, so it is the copy that ends. Returns whether there were any. */
static bool withdraw_entity_tables(struct store *store, const char *path)
{
    db_run(store,
           "INSERT INTO input SELECT NULL, path, content, hash, view, first, ?2 FROM input"
           " WHERE" OUTDATED_INPUTS,
           BLOB(slice_of(path)), INT(store->generation));
    db_run(store, "UPDATE input SET content = ?2, view = 0, first = ?3 WHERE" OUTDATED_INPUTS,
           BLOB(slice_of(path)), INT(CONTENT_UNSETTLED), INT(store->generation + 1));
    return sqlite3_changes(store->db) > 0;
}

void unit_table_outdate(struct store *store, const struct publication *publication)
{
    if (!has_entity_schema(store))
        return;
    g_autoptr(GHashTable) former = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) withdrawn = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < publication->removed.count; i++) {
        char *path = (char *)publication->removed.items[i];
        g_hash_table_add(former, path);
        if (withdraw_entity_tables(store, path))
            g_hash_table_add(withdrawn, path);
    }
    update_totals(store, withdrawn);
    /* A new file may hide a header of the same name. */
    VECTOR_FOREACH (const struct file_state, file, &publication->added)
        if (!g_hash_table_contains(former, file->path))
            db_run(store,
                   "UPDATE input SET content = ?2 WHERE last = " OPEN_ENDED
                   " AND substr(path, -length(?1)) = ?1"
                   " AND substr(path, -length(?1) - 1, 1) IN (x'2f', x'')",
                   BLOB(slice_of(path_name(file->path))), INT(CONTENT_UNSETTLED));
}

bool unit_table_tidy(struct store *store)
{
    if (!has_entity_schema(store))
        return false;
    db_run(store, "DELETE FROM input WHERE last < ?", INT(store->generation));
    db_run(store, "DELETE FROM view WHERE NOT EXISTS (SELECT 1 FROM input WHERE view = +view.id)");
    if (sqlite3_changes(store->db))
        db_run(store, "DELETE FROM view_key WHERE view NOT IN (SELECT id FROM view)");
    return db_integer(store, "SELECT 1 FROM input WHERE last < " OPEN_ENDED " LIMIT 1");
}

void unit_table_check(struct store *store)
{
    if (!has_entity_schema(store))
        return;
    if (!db_is_shard(store) &&
        db_integer(store,
                   "SELECT 1 FROM input WHERE view > 0 AND last = " OPEN_ENDED
                   " AND NOT EXISTS (SELECT 1 FROM view JOIN file USING (content) WHERE"
                   " view.id = input.view AND file.path = input.path AND file.last = " OPEN_ENDED
                   ")"))
        db_damaged(store, "the compiler's facts for a file are missing, or are of other text");
    if (db_integer(store, "SELECT 1 FROM view_key WHERE view NOT IN (SELECT id FROM view)"))
        db_damaged(store, "a name leads to compiler's facts that are not there");
    byte_vector entity_table = {0};
    for (sqlite3_stmt *rows = db_query(store, "SELECT hash, data FROM view"); db_next(store, rows);
         entity_table.count = 0)
        entity_table_unpack(store, rows, &entity_table);
    vector_release(&entity_table);
    struct unit_table unit_table;
    read_unit_table(&unit_table, store);
    unit_table_release(&unit_table);
}
