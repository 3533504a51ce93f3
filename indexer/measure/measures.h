/* What the imports in use say about a loaded file. They are read when first asked for; a failure
 * shows in source_check. After an edit, lines that are the same keep their counts, and functions
 * that have changed have none. Pointers last until the next source_load. */
#ifndef SEXTANT_MEASURE_MEASURES_H
#define SEXTANT_MEASURE_MEASURES_H

#include "measure/placed_file.h"

struct measures {
    const struct import *imports[IMPORT_KIND_COUNT];    /* NULL where none is in use */
    const struct import_file *files[IMPORT_KIND_COUNT]; /* NULL where it lacks this file */
    struct coverage_record coverage;
    struct heat_record heat;
    u32_vector stale_functions[IMPORT_KIND_COUNT]; /* the offsets of their names, in order */
};

const struct measures *source_measures(struct source *source);

/* A text that is in no snapshot, such as a commit's, has no measures until this gives it those of
 * the file at `path`. Call it right after the load; both are borrowed until the next. */
void source_measure_as(struct source *source, struct snapshot *snapshot, const char *path);

/* COVERED_PARTLY ran, but left a branch untaken or, for a function, a line. */
enum covered { COVERED_YES, COVERED_NO, COVERED_PARTLY, COVERED_UNKNOWN };

/* "yes", "no" and "partial", then NULL. */
extern const char *const covered_names[];

/* A list such as "yes,partial", or NULL, as a set of BIT(enum covered). */
bool covered_parse(const char *list, unsigned *states, GError **error);

/* Counts are -1 where there is no data. */
struct line_coverage {
    enum covered state;
    int64_t hits;
    const struct covered_branch *branches;
    size_t branch_count, branches_taken;
};

struct line_coverage source_line_coverage(struct source *source, uint32_t line);

/* Of the function around `offset`; its template instances are summed. */
int64_t source_function_hits(struct source *source, uint32_t offset);
enum covered source_function_covered(struct source *source, uint32_t offset);

/* NULL where no sample fell. */
const struct hot_line *source_line_heat(struct source *source, uint32_t line);
const struct hot_definition *source_function_heat(struct source *source, uint32_t offset);

/* What the function around a call spent in functions of that name, and what those cost in all;
 * both 0 where the profile has no such edge. */
struct edge_share {
    uint64_t cost, callee_total;
};
struct edge_share source_edge_share(struct source *source, const struct hit *call);

/* A function's definition has the state of the function, any other hit that of its line. */
enum covered source_hit_covered(struct source *source, const struct hit *hit);

/* Keeps the hits whose state is in `states`, a set of BIT(enum covered); 0 keeps all. */
void source_keep_covered(struct source *source, hit_vector *hits, unsigned states);

/* Of the hottest of some hits: the cost of its call or line, then of its function, then how often
 * the line ran. */
struct heat_rank {
    uint64_t keys[3];
};
struct heat_rank source_hottest_rank(struct source *source, const struct hit *hits, size_t count);

/* A copy of `hits`, hottest first. The caller owns it. */
hit_vector *source_hits_by_heat(struct source *source, const hit_vector *hits);

/* Hottest first. */
int heat_rank_compare(const struct heat_rank *a, const struct heat_rank *b);

/* Fails unless there are imports to filter by `states`, and to sort by if `sorts_hot`. */
bool measure_check_available(struct snapshot *snapshot, unsigned states, bool sorts_hot,
                             GError **error);

#endif
