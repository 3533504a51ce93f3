/* The inside of a struct source. Private to snapshot/. */
#ifndef SEXTANT_SNAPSHOT_SOURCE_PARTS_H
#define SEXTANT_SNAPSHOT_SOURCE_PARTS_H

#include "snapshot/precise.h"
#include "snapshot/snapshot_parts.h"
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

/* Loads `other` in place of `file`. */
void source_load_overlay(struct source *source, struct snapshot *snapshot,
                         const struct indexed_file *file, const struct overlay_file *other);

/* The language that the index's settings give such a file. */
enum language source_buffer_language(struct snapshot *snapshot, const char *path,
                                     struct slice text);

/* Analyses `text` in `language`, and replaces the records, language and size of `file`, and the
 * contents of its `word_flags` if it has those. */
void overlay_file_pack(struct overlay_file *file, struct slice text, enum language language);

/* Gives `file`, which is packed, the compiler's facts for the lines that it shares with `stored`.
 */
void overlay_file_carry_entities(struct overlay_file *file, struct source *stored);

#endif
