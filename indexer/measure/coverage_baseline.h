/* What coverage has gained and lost since a baseline. Both are carried onto today's text first. */
#ifndef SEXTANT_MEASURE_COVERAGE_BASELINE_H
#define SEXTANT_MEASURE_COVERAGE_BASELINE_H

#include "measure/imports.h"

enum line_change {
    LINES_GAINED,    /* ran, and did not in the baseline or are new since */
    LINES_LOST,      /* ran only in the baseline */
    LINES_NEW_UNRUN, /* are new or changed since the baseline, and never ran */
    LINE_CHANGE_COUNT
};

struct coverage_change {
    struct import_file file; /* with zero tallies, if only the baseline has it */
    bool is_known;           /* false if the counts of either have no place in the text */
    u32_vector lines[LINE_CHANGE_COUNT];
};

static inline void coverage_change_clear(struct coverage_change *change)
{
    import_file_clear(&change->file);
    for (int i = 0; i < LINE_CHANGE_COUNT; i++)
        vector_release(&change->lines[i]);
}

DEFINE_OWNING_VECTOR(coverage_change_vector, struct coverage_change, coverage_change_clear)

/* For the files of either import at `path`, as measure_import_files has it, in order. The caller
 * owns the list; NULL is failure. */
coverage_change_vector *coverage_changes(struct snapshot *snapshot, const struct import *import,
                                         const struct import *baseline, const char *path,
                                         GError **error);

/* Whether any of its lines has changed its state, or that is not known. */
bool coverage_change_is_news(const struct coverage_change *change);

/* "Gained", "Lost" or "New, never run". Static. */
const char *line_change_title(enum line_change change);

#endif
