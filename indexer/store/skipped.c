#include "store/skipped.h"

#include "store/database.h"

file_problem_vector *store_skipped(struct store *store, struct slice from, struct slice to,
                                   GError **error)
{
    store_resume(store);
    g_autoptr(file_problem_vector) skipped = file_problem_vector_new();
    /* By content: at the root, the range of paths is every file. */
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT path, problem FROM file WHERE" IN_GENERATION "AND content = 0"
                 " AND +path >= ?2 AND +path < ?3 AND problem NOT NULL ORDER BY +path",
                 INT(store->generation), BLOB(from), BLOB(to));
    while (db_next(store, rows))
        *vector_push(skipped) =
            (struct file_problem){slice_dup(db_column(rows, 0)), db_column_dup(rows, 1), true};
    return db_check(store, error) ? g_steal_pointer(&skipped) : NULL;
}
