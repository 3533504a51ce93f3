/* How many uses of each sort a lookup has in each file. */
#ifndef SEXTANT_QUERY_SYMBOLS_USE_COUNTS_H
#define SEXTANT_QUERY_SYMBOLS_USE_COUNTS_H

#include "query/symbols/entities.h"

/* `n += 1` is both a write and a read. The name of a type is among the other uses. */
enum use_group {
    USES_ALL,
    USES_CALL,
    USES_WRITE,
    USES_READ,
    USES_ADDRESS,
    USES_OTHER,
    USE_GROUP_COUNT
};

/* "all", the name of an access, or "other". */
const char *use_group_name(enum use_group group);

bool use_group_has(enum use_group group, const struct hit *hit);

struct use_count {
    size_t sure[USE_GROUP_COUNT], unsure[USE_GROUP_COUNT];
};

struct file_uses {
    struct indexed_file file;
    struct use_count count;
};

struct use_counts {
    VECTOR(struct file_uses) files; /* those that have any, in the order given */
    struct use_count total;
    /* There were too many files to resolve each use, so all that might be the symbol's were counted
     * as sure. */
    bool is_upper_bound;
};

struct use_filter {
    const struct entity_info *symbol; /* the one that the lookup finds; or NULL */
    bool drops_locals;
    unsigned covered; /* as for source_keep_covered */
};

/* As lookup_hits, for those that pass. */
void lookup_uses(struct lookup *lookup, struct source *source, const struct use_filter *filter,
                 hit_vector *hits);

/* `files` are among those of the lookup. The caller releases `counts->files`, even after a failure.
 */
bool lookup_count_uses(struct lookup *lookup, struct snapshot *snapshot, const file_vector *files,
                       const struct use_filter *filter, struct use_counts *counts, GError **error);

#endif
