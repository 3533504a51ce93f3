/* An import that is being put together. Private to measure/import/. */
#ifndef SEXTANT_MEASURE_IMPORT_BUILDER_H
#define SEXTANT_MEASURE_IMPORT_BUILDER_H

#include "measure/import/import.h"
#include "measure/import/path_matcher.h"
#include "measure/readers/samples.h"
#include "measure/readers/tracefile.h"
#include "snapshot/source.h"

struct import_builder {
    struct snapshot *snapshot;
    struct path_matcher *matcher;
    struct import_report *report;
    int64_t measured_at; /* at the latest, in nanoseconds since the epoch */
    import_file_vector *files;
    GBytes *record;         /* of a profile; else NULL */
    GPtrArray *newer_paths; /* owned: files saved since, whose measured lines still seem to fit */
};

#define import_builder_note(builder, ...) \
    g_ptr_array_add((builder)->report->notes, g_strdup_printf(__VA_ARGS__))

bool build_coverage(struct import_builder *builder, const struct tracefile *tracefile,
                    GError **error);
bool build_profile(struct import_builder *builder, const struct samples *samples, GError **error);

/* Ties each function of a settled file to its definition in `source`. Gives the reason, which the
 * caller frees, if the text must be another than was measured; else NULL. */
char *placement_settle(struct traced_file *file, struct source *source);

#endif
