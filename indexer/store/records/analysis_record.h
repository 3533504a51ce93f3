/* Reads an analysis record, a section or a name at a time.
 *
 * Any bytes are safe to read: what makes no sense sets `is_damaged`, and whatever is handed out
 * lies within the text. */
#ifndef SEXTANT_STORE_RECORDS_ANALYSIS_RECORD_H
#define SEXTANT_STORE_RECORDS_ANALYSIS_RECORD_H

#include "facts/hit_range.h"
#include "facts/module_clause.h"
#include "store/records/saved_form.h"
#include "store/records/text_record.h"

/* A name that is spelt out, or else is `length` bytes of the text. */
struct stored_name {
    const char *spelt;
    uint32_t length;
};

struct stored_region {
    uint32_t start, end, name_offset;
    struct stored_name name;
    struct slice qualifier;
    uint32_t parent; /* the earlier region that it is a member of, or NONE */
    uint32_t outer;  /* the earlier region that it starts in, or NONE */
    enum kind kind;
};

struct stored_condition {
    uint32_t start, end;
    struct slice expression; /* empty after #else, and for an include guard */
    uint32_t previous;       /* the arm before it in the same #if, or NONE */
    uint32_t outer;          /* the arm that holds it, or NONE */
};

typedef VECTOR(struct stored_condition) arm_vector;

/* Zero is ready for analysis_record_open, which may be called again and again. */
struct analysis_record {
    struct text_record *text;
    enum language language;
    struct slice strings, buckets, names;
    struct slice packed_regions, packed_conditions, packed_spans; /* emptied when read */
    struct slice packed_clauses;
    u32_vector facts;
    VECTOR(struct stored_region) regions; /* by start */
    arm_vector conditions;                /* by start */
    VECTOR(struct span) spans;
    module_clause_vector clauses;
    struct saved_form saved;
    bool is_damaged;
};

/* Borrows `bytes` and `text`, which must be open. */
void analysis_record_open(struct analysis_record *record, struct slice bytes,
                          struct text_record *text);
void analysis_record_release(struct analysis_record *record);

/* Each appends to an array of struct hit: a name's in order, or all, name by name. */
void analysis_record_hits_of(struct analysis_record *record, struct slice name, hit_vector *hits);
void analysis_record_hits(struct analysis_record *record, hit_vector *hits);

/* As the last two, by whether `name` has data, but within `range`. `hits` must start empty. */
void analysis_record_hits_in(struct analysis_record *record, struct slice name,
                             struct hit_range *range, hit_vector *hits);

/* Each fills its vector, the first time. */
void analysis_record_read_regions(struct analysis_record *record);
void analysis_record_read_conditions(struct analysis_record *record);
void analysis_record_read_spans(struct analysis_record *record);
void analysis_record_read_clauses(struct analysis_record *record);

struct slice analysis_record_region_name(struct analysis_record *record,
                                         const struct stored_region *region);

#endif
