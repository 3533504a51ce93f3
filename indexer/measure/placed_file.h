/* What an import says of one file, placed on the text that the file has now. */
#ifndef SEXTANT_MEASURE_PLACED_FILE_H
#define SEXTANT_MEASURE_PLACED_FILE_H

#include "measure/carry.h"
#include "store/records/import.h"

/* Zero is empty. The records borrow from the import_file that they were read from. */
struct placed_file {
    struct coverage_record coverage; /* of coverage */
    struct heat_record heat;         /* of a profile */
    struct carry carry;              /* empty unless the file is edited */
};

/* Both read the record of `file`, and leave `placed` empty if import_file_is_placed denies it. The
 * second loads the file where it needs to. `placed` must be released even if they fail. */
bool placed_file_read(struct placed_file *placed, const struct import *import,
                      const struct import_file *file, struct source *source, GError **error);
bool placed_file_load(struct placed_file *placed, const struct import *import,
                      const struct import_file *file, struct snapshot *snapshot, GError **error);
void placed_file_release(struct placed_file *placed);

/* Sets `stale` and `is_edited` of a file that has its record, and another text than `source`. */
bool import_file_compare(struct import_file *file, const struct import *import,
                         struct source *source, GError **error);

/* Fails unless a record of `import` was read. */
bool import_check_record(const struct import *import, bool was_read, GError **error);

#endif
