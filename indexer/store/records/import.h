/* What is known of an import, and of each file in it, without reading their records. */
#ifndef SEXTANT_STORE_RECORDS_IMPORT_H
#define SEXTANT_STORE_RECORDS_IMPORT_H

#include "util/hash.h"
#include "util/vector.h"

#include <glib.h>

/* The numbers are stored. */
enum import_kind { IMPORT_COVERAGE, IMPORT_PROFILE, IMPORT_KIND_COUNT };

struct import {
    int64_t id; /* never reused */
    char *name;
    enum import_kind kind;
    char *format; /* such as "lcov" or "perf" */
    char *label;  /* the tests that a tracefile names, or the event that a profile counts */
    int64_t date; /* when the imported file was written, in seconds since the epoch */
    int64_t files;
    uint64_t cost;  /* of a whole profile */
    bool is_chosen; /* one of each kind is */
};

void import_clear(struct import *import);

DEFINE_OWNING_VECTOR(import_vector, struct import, import_clear)

enum tally_kind { TALLY_LINES, TALLY_FUNCTIONS, TALLY_BRANCHES, TALLY_COUNT };

struct tally {
    uint64_t hit, total;
};

struct import_file {
    char *path;
    struct content_hash hash; /* of the text that it was matched to */
    char *stale;              /* why its totals do not fit the text; NULL if they do */
    bool is_edited; /* the text has changed, and the counts can be carried onto it; not stored */
    struct tally tallies[TALLY_COUNT];
    GBytes *record; /* a coverage_record or a heat_record; NULL where it was not asked for */
};

/* Whether its counts can be shown on the lines of the text. */
static inline bool import_file_is_placed(const struct import_file *file)
{
    return !file->stale || file->is_edited;
}

static inline void import_file_clear(struct import_file *file)
{
    g_free(file->path);
    g_free(file->stale);
    g_bytes_unref(file->record);
}

DEFINE_OWNING_VECTOR(import_file_vector, struct import_file, import_file_clear)

#endif
