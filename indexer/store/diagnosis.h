/* Turns a failure of SQLite into a message that names its cause. Private to the store. */
#ifndef SEXTANT_STORE_DIAGNOSIS_H
#define SEXTANT_STORE_DIAGNOSIS_H

#include "store/store.h"

#include <sqlite3.h>

/* Sets the store's error, which it must not have yet, from SQLite's result `code`. */
void diagnose_failure(struct store *store, int code);

/* The errno behind the last failure of `db`, or 0. */
int diagnose_system_error(sqlite3 *db);

#endif
