/* An import that is being put together. Private to overlay/. */
#ifndef SEXTANT_OVERLAY_DRAFT_H
#define SEXTANT_OVERLAY_DRAFT_H

#include "overlay/import.h"
#include "overlay/path_matcher.h"
#include "overlay/samples.h"
#include "overlay/tracefile.h"

struct draft {
    struct query *query;
    struct path_matcher *matcher;
    struct import_report *report;
    GArray *files;  /* struct import_file */
    GBytes *record; /* of a profile; else NULL */
};

#define draft_note(draft, ...) g_ptr_array_add((draft)->report->notes, g_strdup_printf(__VA_ARGS__))

bool draft_coverage(struct draft *draft, struct tracefile *tracefile, GError **error);
bool draft_profile(struct draft *draft, const struct samples *samples, GError **error);

#endif
