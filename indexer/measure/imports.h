/* The coverage and the profiles that have been imported. They are first looked for when a question
 * needs them, and what is borrowed from here lasts until snapshot_end. A failure to read them is
 * ERROR_IMPORTS. */
#ifndef SEXTANT_MEASURE_IMPORTS_H
#define SEXTANT_MEASURE_IMPORTS_H

#include "snapshot/source.h"
#include "store/records/import.h"

/* By name. NULL is failure. */
const import_vector *measure_imports(struct snapshot *snapshot, GError **error);

/* Until snapshot_end there are no imports, and a question that needs one fails with a copy of
 * `failure`. What was borrowed from here ends. */
void measure_omit_imports(struct snapshot *snapshot, const GError *failure);

/* Fails with ERROR_NOT_FOUND, and names the imports that there are. */
const struct import *measure_import_named(struct snapshot *snapshot, const char *name,
                                          GError **error);

/* The same for one to compare `import` with, which must be of its kind. */
const struct import *measure_baseline(struct snapshot *snapshot, const struct import *import,
                                      const char *name, GError **error);

/* Until snapshot_end, answers come from this import rather than the chosen one of its kind. */
bool measure_use_import(struct snapshot *snapshot, const char *name, GError **error);

/* The import of a kind that answers come from. The first sets NULL where there is none; the
 * second then fails with ERROR_NOT_FOUND. */
bool measure_import(struct snapshot *snapshot, enum import_kind kind, const struct import **import,
                    GError **error);
const struct import *measure_require_import(struct snapshot *snapshot, enum import_kind kind,
                                            GError **error);

/* The files of an import at `path`, or below it if it is "" or ends in a slash: struct import_file,
 * in order. Those whose code has changed since are stale. Those that are edited have their records
 * in any case. The caller owns the array. */
import_file_vector *measure_import_files(struct snapshot *snapshot, const struct import *import,
                                         const char *path, bool with_records, GError **error);

/* The same for a loaded text of the file at `path`, with its record: a list of one, or an empty
 * list. */
import_file_vector *measure_source_file(struct snapshot *snapshot, const char *path,
                                        struct source *source, const struct import *import,
                                        GError **error);

/* The profile_record of a profile. The caller owns it; NULL is failure. */
GBytes *measure_import_record(struct snapshot *snapshot, const struct import *import,
                              GError **error);

/* "coverage" or "profile", and "lines", "functions" or "branches". Static. */
const char *import_kind_name(enum import_kind kind);
const char *tally_name(enum tally_kind kind);

void tallies_add(struct tally sums[TALLY_COUNT], const struct tally more[TALLY_COUNT]);

/* Such as "75.1%" or "<0.1%": 0.0 only for nothing, 100.0 only for all, "-" of nothing. */
struct percentage {
    char text[sizeof "100.0%"];
};
struct percentage percentage_of(uint64_t part, uint64_t whole);

#endif
