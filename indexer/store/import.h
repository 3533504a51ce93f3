/* What is known of an import, and of each file in it, without reading their records. */
#ifndef SEXTANT_STORE_IMPORT_H
#define SEXTANT_STORE_IMPORT_H

#include "base/hash.h"

#include <glib.h>

/* The numbers are stored. */
enum import_kind { IMPORT_COVERAGE, IMPORT_PROFILE, IMPORT_KIND_COUNT };

struct import {
    int64_t id; /* never reused */
    char *name;
    enum import_kind kind;
    char *format; /* "lcov", "perf", "folded" or "callgrind" */
    char *label;  /* the tests that a tracefile names, or the event that a profile counts */
    int64_t date; /* when the imported file was written, in seconds since the epoch */
    int64_t files;
    uint64_t cost;  /* of a whole profile */
    bool is_chosen; /* one of each kind is */
};

enum tally_kind { TALLY_LINES, TALLY_FUNCTIONS, TALLY_BRANCHES, TALLY_COUNT };

struct tally {
    uint64_t hit, total;
};

struct import_file {
    char *path;
    struct content_hash hash; /* of the text that it was matched to */
    char *stale;              /* why the data does not fit the text; NULL if it does */
    struct tally tallies[TALLY_COUNT];
    GBytes *record; /* a coverage_record or a heat_record; NULL where it was not asked for */
};

void import_clear(struct import *import);

/* An empty array of struct import_file that frees what they own. */
GArray *import_file_list_new(void);

#endif
