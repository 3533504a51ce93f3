#include "store/revisions.h"

#include "store/database.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const struct indexed_revision *)a)->name,
                      ((const struct indexed_revision *)b)->name);
}

revision_vector *store_revisions(struct store *store, GError **error)
{
    store_resume(store);
    g_autoptr(revision_vector) revisions = revision_vector_new();
    sqlite3_stmt *rows =
        db_has_revisions(store)
            ? db_query(store,
                       "SELECT id, name, head, date, files, state, digest FROM revision"
                       " WHERE" IN_GENERATION "ORDER BY date, depth, head",
                       INT(store->generation))
            : NULL;
    while (db_next(store, rows))
        *vector_push(revisions) =
            (struct indexed_revision){sqlite3_column_int64(rows, 0), slice_dup(db_column(rows, 1)),
                                      slice_dup(db_column(rows, 2)), sqlite3_column_int64(rows, 3),
                                      sqlite3_column_int64(rows, 4), sqlite3_column_int64(rows, 5),
                                      sqlite3_column_int64(rows, 6)};
    /* The names of one commit go by their numbers, which SQL cannot do. */
    for (size_t first = 0, end = 0; first < revisions->count; first = end) {
        while (end < revisions->count &&
               strcmp(revisions->items[first].commit, revisions->items[end].commit) == 0)
            end++;
        qsort(revisions->items + first, end - first, sizeof *revisions->items, compare_names);
    }
    return db_check(store, error) ? g_steal_pointer(&revisions) : NULL;
}

void db_forget_revision(struct store *store)
{
    vector_release(&store->picked.files);
    vector_release(&store->picked.contents);
    g_free(store->picked.heads);
    store->picked = (struct picked_revision){0};
}

bool store_pick_revision(struct store *store, int64_t id, GError **error)
{
    db_forget_revision(store);
    if (!id)
        return true;
    store_resume(store);
    struct picked_revision *picked = &store->picked;
    sqlite3_stmt *row = db_query(
        store, "SELECT date, files, heads, members, contents FROM revision WHERE id = ?", INT(id));
    if (db_next(store, row)) {
        *picked =
            (struct picked_revision){id, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                     slice_dup(db_column(row, 2)), .knows_contents = true};
        bitmap_add_all(&picked->files, db_column(row, 3));
        bitmap_add_all(&picked->contents, db_column(row, 4));
    } else {
        db_damaged(store, "a revision is missing");
    }
    sqlite3_reset(row);
    return db_check(store, error);
}

int64_t store_picked_revision(const struct store *store)
{
    return store->picked.id;
}

bool db_has_revisions(struct store *store)
{
    return db_meta(store, "has_revisions");
}

const bitmap *db_picked_contents(struct store *store)
{
    struct picked_revision *picked = &store->picked;
    if (!picked->knows_contents) {
        sqlite3_stmt *row = db_select_meta(store, "tree_contents");
        if (db_next(store, row))
            bitmap_add_all(&picked->contents, db_column(row, 0));
        sqlite3_reset(row);
        picked->knows_contents = true;
    }
    return picked->id || picked->contents.count ? &picked->contents : NULL;
}
