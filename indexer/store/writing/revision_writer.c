#include "store/writing/revision_writer.h"

#include "store/database.h"

/* Every lookup parses the schema, so an index without revisions lacks these. */
static const char tables_sql[] =
    "CREATE TABLE revision(id INTEGER PRIMARY KEY, first, last, name, head, date, depth, files,"
    " state, digest, heads, members, contents);"
    "CREATE TABLE version(path, id, content INT, size, language, source, problem,"
    " PRIMARY KEY(path, id)) WITHOUT ROWID;"
    "CREATE INDEX version_by_content ON version(content, size, language)";

void new_revision_add_contents(struct new_revision *revision, const file_version_vector *versions)
{
    VECTOR_FOREACH (const struct file_version, version, versions) {
        if (version->content && bitmap_has(&revision->members, version->id)) {
            bitmap_add(&revision->contents, version->content);
            revision->revision.files++;
        }
    }
}

int64_t revision_digest(const bitmap *members, const char *heads, int64_t state)
{
    uint64_t seed = XXH3_64bits_withSeed(heads, strlen(heads), (uint64_t)state);
    return (int64_t)XXH3_64bits_withSeed(members->items, members->count, seed);
}

void new_revision_release(struct new_revision *revision)
{
    indexed_revision_clear(&revision->revision);
    g_free(revision->heads);
    vector_release(&revision->members);
    vector_release(&revision->contents);
}

void revision_changes_release(struct revision_changes *changes)
{
    VECTOR_FOREACH (struct new_revision, revision, &changes->added)
        new_revision_release(revision);
    vector_release(&changes->added);
    vector_release(&changes->removed);
    vector_release(&changes->versions);
}

bool writer_file_versions(struct store *store, file_version_vector *versions, GStringChunk *strings,
                          GError **error)
{
    sqlite3_stmt *rows =
        db_has_revisions(store)
            ? db_query(store, "SELECT id, path, source, content, size, problem FROM version"
                              " ORDER BY path")
            : NULL;
    while (db_next(store, rows)) {
        const char *path = (const char *)sqlite3_column_text(rows, 1);
        const char *problem = (const char *)sqlite3_column_text(rows, 5);
        struct file_version *version = vector_push(versions);
        *version = (struct file_version){
            .id = sqlite3_column_int64(rows, 0),
            .path = g_string_chunk_insert_const(strings, path ? path : ""),
            .content = sqlite3_column_int64(rows, 3),
            .size = sqlite3_column_int64(rows, 4),
            .problem = problem ? g_string_chunk_insert_const(strings, problem) : NULL};
        struct slice source = db_column(rows, 2);
        memcpy(&version->source, source.data, MIN(source.length, sizeof version->source));
    }
    return db_check(store, error);
}

/* With those of earlier generations, which a reader may still have. */
static void find_tree_contents(struct store *store, bitmap *contents)
{
    bitmap_add(contents, 0); /* so that it is never empty */
    for (sqlite3_stmt *rows = db_query(store, "SELECT content FROM file"); db_next(store, rows);)
        bitmap_add(contents, sqlite3_column_int64(rows, 0));
}

void revisions_publish(struct store *store, const struct revision_changes *changes,
                       int64_t generation)
{
    if (!db_has_revisions(store)) {
        if (!changes->added.count)
            return;
        db_script(store, tables_sql);
        db_set_meta(store, "has_revisions", INT(true));
    }
    VECTOR_FOREACH (const struct file_version, version, &changes->versions) {
        struct slice source = {(const char *)&version->source, sizeof version->source};
        db_run(store,
               "INSERT INTO version VALUES (?, ?, ?, ?,"
               " (SELECT language FROM content WHERE id = ?3), ?, ?)",
               BLOB(slice_of(version->path)), INT(version->id), INT(version->content),
               INT(version->size), BLOB(source), TEXT(version->problem));
    }
    VECTOR_FOREACH (const int64_t, id, &changes->removed) {
        db_run(store, "UPDATE revision SET last = ? WHERE id = ?", INT(generation - 1), INT(*id));
        db_set_meta(store, "has_garbage", INT(true));
    }
    VECTOR_FOREACH (const struct new_revision, added, &changes->added) {
        const struct indexed_revision *revision = &added->revision;
        db_run(store,
               "INSERT INTO revision VALUES (NULL, ?, " OPEN_ENDED
               ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               INT(generation), BLOB(slice_of(revision->name)), TEXT(revision->commit),
               INT(revision->date), INT(added->depth), INT(revision->files), INT(revision->state),
               INT(revision->digest), TEXT(added->heads), BLOB(slice_of_bytes(&added->members)),
               BLOB(slice_of_bytes(&added->contents)));
    }
    bitmap contents = {0};
    find_tree_contents(store, &contents);
    db_set_meta(store, "tree_contents", BLOB(slice_of_bytes(&contents)));
    vector_release(&contents);
}

static void unite_revisions(struct store *store, bitmap *members, bitmap *contents)
{
    sqlite3_stmt *rows = db_query(store, "SELECT members, contents FROM revision");
    while (db_next(store, rows)) {
        bitmap_add_all(members, db_column(rows, 0));
        bitmap_add_all(contents, db_column(rows, 1));
    }
}

bool revisions_tidy(struct store *store, bitmap *used)
{
    if (!db_has_revisions(store))
        return false;
    db_run(store, "DELETE FROM revision WHERE last < ?", INT(store->generation));
    bool has_dropped = sqlite3_changes(store->db) > 0;
    bitmap members = {0};
    unite_revisions(store, &members, used);
    /* SQLite lets a statement go on after its current row is deleted. */
    sqlite3_stmt *rows =
        has_dropped ? db_query(store, "SELECT id, path FROM version ORDER BY path, id") : NULL;
    while (db_next(store, rows)) {
        int64_t id = sqlite3_column_int64(rows, 0);
        g_autofree char *path = bitmap_has(&members, id) ? NULL : db_column_dup(rows, 1);
        if (path)
            db_run(store, "DELETE FROM version WHERE path = ? AND id = ?", BLOB(slice_of(path)),
                   INT(id));
    }
    vector_release(&members);
    return db_integer(store, "SELECT 1 FROM revision WHERE last < " OPEN_ENDED " LIMIT 1");
}

static bool has_all(const bitmap *set, const bitmap *some)
{
    for (size_t i = 0; i < some->count; i++)
        if (some->items[i] & ~(i < set->count ? set->items[i] : 0))
            return false;
    return true;
}

static bool are_equal(const bitmap *a, const bitmap *b)
{
    return has_all(a, b) && has_all(b, a);
}

void revisions_check(struct store *store)
{
    if (!db_has_revisions(store))
        return;
    if (db_integer(store, "SELECT 1 FROM version WHERE (content = 0) != (problem NOT NULL) OR"
                          " content != 0 AND content NOT IN (SELECT id FROM content)"))
        db_damaged(store, "a revision's file has no content");
    bitmap members = {0}, contents = {0}, versions = {0}, held = {0}, in_tree = {0};
    unite_revisions(store, &members, &contents);
    sqlite3_stmt *rows = db_query(store, "SELECT id, content FROM version");
    while (db_next(store, rows)) {
        bitmap_add(&versions, sqlite3_column_int64(rows, 0));
        if (sqlite3_column_int64(rows, 1))
            bitmap_add(&held, sqlite3_column_int64(rows, 1));
    }
    if (!are_equal(&members, &versions) || !are_equal(&contents, &held))
        db_damaged(store, "the revisions and their files do not tally");
    find_tree_contents(store, &in_tree);
    const bitmap *recorded = db_picked_contents(store);
    if (!recorded || !has_all(recorded, &in_tree))
        db_damaged(store, "the list of the work tree's contents lacks one");
    vector_release(&members);
    vector_release(&contents);
    vector_release(&versions);
    vector_release(&held);
    vector_release(&in_tree);
}
