/* The inside of a struct source. Private to snapshot/. */
#ifndef SEXTANT_SNAPSHOT_SOURCE_PARTS_H
#define SEXTANT_SNAPSHOT_SOURCE_PARTS_H

#include "snapshot/precise.h"
#include "snapshot/source.h"
#include "store/records/analysis_record.h"

struct source {
    struct indexed_file file;
    byte_vector packed_text, packed_analysis;
    struct text_record text;
    struct analysis_record analysis;
    struct precise precise;
    struct slice whole_text;   /* `data` is NULL until all of it is unpacked */
    struct line last_line;     /* where the search for the next one starts; number 0 at first */
    struct snapshot *snapshot; /* that loaded it; NULL for text that is not in the index */
    cache derived;
    GError *late_error; /* of reading what is in `derived` */
};

/* Starts to read the two packed records. `snapshot` may be NULL. */
void source_open_records(struct source *source, struct snapshot *snapshot,
                         const struct indexed_file *file);

/* Analyses `text` in `language`, or for LANGUAGE_TEXT as the file at `path`, and replaces the two
 * records. Unless `word_flags` is NULL, it gets each word's enum word_flag. */
enum language pack_buffer(struct snapshot *snapshot, const char *path, struct slice text,
                          enum language language, byte_vector *packed_text,
                          byte_vector *packed_analysis, GHashTable *word_flags);

#endif
