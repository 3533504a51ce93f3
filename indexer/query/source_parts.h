/* The inside of a struct source. Private to query/. */
#ifndef SEXTANT_QUERY_SOURCE_PARTS_H
#define SEXTANT_QUERY_SOURCE_PARTS_H

#include "query/precise.h"
#include "query/source.h"
#include "store/analysis_record.h"

struct source {
    GString *path;
    byte_vector packed_text, packed_analysis;
    struct text_record text;
    struct analysis_record analysis;
    struct precise precise;
    struct slice whole_text; /* `data` is NULL until all of it is unpacked */
    struct line last_line;   /* where the search for the next one starts; number 0 at first */
    struct query *query;     /* that loaded it; NULL for text that is not in the index */
    struct loaded_measures *measures; /* NULL until they are asked for */
    char *included_if;                /* likewise */
    GError *late_error;               /* of reading either */
};

/* Starts to read the two packed records, as those of `path`. */
void source_open_records(struct source *source, struct query *query, const char *path);

/* Whether the qualified name of a definition or declaration ends with `qualifier` (names parted
 * by "::") and its own name. With `is_rooted`, nothing may come before. */
bool source_has_qualifier(struct source *source, const struct hit *hit, struct slice qualifier,
                          bool is_rooted);

bool source_is_in_unnamed_namespace(struct source *source, uint32_t offset);

void source_forget_measures(struct source *source);

#endif
