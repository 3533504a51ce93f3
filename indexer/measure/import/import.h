/* Imports coverage or a profile: reads it, matches it to the index, and stores it in one
 * transaction. A file that is refused changes nothing. */
#ifndef SEXTANT_MEASURE_IMPORT_IMPORT_H
#define SEXTANT_MEASURE_IMPORT_IMPORT_H

#include "snapshot/snapshot.h"
#include "store/records/import.h"

struct import_request {
    const char *path;        /* "-" is stdin */
    const char *name;        /* NULL to take the file's */
    const char *event;       /* of a profile; NULL for its first */
    const char *const *maps; /* FROM=TO; ends with NULL, or is NULL */
};

struct import_report {
    struct import import;
    bool has_replaced;
    struct tally tallies[TALLY_COUNT]; /* of the files that were matched */
    size_t unmatched_files;
    size_t functions, resolved_functions;
    uint64_t resolved_cost;
    GPtrArray *notes; /* strings: what was not matched, is stale, or was left out */
};

/* The report must be cleared whether or not this fails. */
bool import_run(struct snapshot *snapshot, const struct import_request *request,
                struct import_report *report, GError **error);
void import_report_clear(struct import_report *report);

/* Makes the import the one of its kind that is shown unless another is asked for. */
bool import_choose(struct snapshot *snapshot, const char *name, GError **error);

bool import_remove(struct snapshot *snapshot, const char *name, GError **error);

#endif
