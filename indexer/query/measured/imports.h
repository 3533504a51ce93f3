/* The coverage and the profiles that have been imported. They are first looked for when a question
 * needs them, and what is borrowed from here lasts until query_end. A failure to read them is
 * ERROR_IMPORTS. */
#ifndef SEXTANT_QUERY_MEASURED_IMPORTS_H
#define SEXTANT_QUERY_MEASURED_IMPORTS_H

#include "query/query.h"
#include "store/import.h"

/* Of struct import, by name. NULL is failure. */
const GArray *query_imports(struct query *query, GError **error);

/* Until query_end there are no imports, and a question that needs one fails with a copy of
 * `failure`. What was borrowed from here ends. */
void query_omit_imports(struct query *query, const GError *failure);

/* Fails with ERROR_NOT_FOUND, and names the imports that there are. */
const struct import *query_import_named(struct query *query, const char *name, GError **error);

/* Until query_end, answers come from this import rather than the chosen one of its kind. */
bool query_use_import(struct query *query, const char *name, GError **error);

/* The import of a kind that answers come from. The first sets NULL where there is none; the
 * second then fails with ERROR_NOT_FOUND. */
bool query_import(struct query *query, enum import_kind kind, const struct import **import,
                  GError **error);
const struct import *query_need_import(struct query *query, enum import_kind kind, GError **error);

/* The files of an import at `path`, or below it if it is "" or ends in a slash: struct import_file,
 * in order. Those whose text has changed since are stale. The caller owns the array. */
GArray *query_import_files(struct query *query, const struct import *import, const char *path,
                           bool with_records, GError **error);

/* The profile_record of a profile. The caller owns it; NULL is failure. */
GBytes *query_import_record(struct query *query, const struct import *import, GError **error);

bool query_content_hash(struct query *query, int64_t content, struct content_hash *hash,
                        GError **error);

/* Fails unless a record of `import` was read. */
bool import_check_record(const struct import *import, bool was_read, GError **error);

/* "coverage" or "profile", and "lines", "functions" or "branches". Static. */
const char *import_kind_name(enum import_kind kind);
const char *tally_name(enum tally_kind kind);

void tallies_add(struct tally sums[TALLY_COUNT], const struct tally more[TALLY_COUNT]);

/* As lcov prints it, such as "75.1%": 0.0 only for nothing, 100.0 only for all, "-" of nothing. */
struct percentage {
    char text[sizeof "100.0%"];
};
struct percentage percentage_of(uint64_t part, uint64_t whole);

#endif
