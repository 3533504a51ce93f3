/* What an import holds, and how it is packed. A record that was read borrows its strings from the
 * bytes; reading is false if those are damaged. Zero is an empty record. A `definition` is the
 * offset of a function's name in the text that the import was matched to. */
#ifndef SEXTANT_STORE_RECORDS_IMPORT_RECORDS_H
#define SEXTANT_STORE_RECORDS_IMPORT_RECORDS_H

#include "facts/facts.h"
#include "util/vector.h"

struct function_span {
    uint32_t definition;
    uint32_t name; /* a hash of its qualified name */
    uint32_t line, first_line, last_line;
};

/* The text that was measured, as far as a diff needs it. Being hashes, it tells nothing of a file
 * that is later kept out of the index. It is empty in format 1. */
struct fingerprint {
    u32_vector lines;                       /* a hash of each; 0 where there is no code */
    VECTOR(struct function_span) functions; /* in order of definition */
};

struct covered_line {
    uint32_t line;
    uint32_t checksum; /* a hash of the tracefile's checksum, or 0; not stored */
    uint64_t hits;
};

struct covered_branch {
    uint32_t line;
    uint32_t block; /* with `branch`, tells it from others on the line; neither is stored */
    uint64_t branch;
    uint64_t taken;
    bool is_evaluated, is_exception;
};

struct covered_function {
    const char *symbol;
    uint32_t line;       /* 0 if the tracefile gives none */
    uint32_t definition; /* or NONE */
    uint64_t hits;
    bool is_stale; /* it has changed since; not stored */
};

/* One file's coverage. Each list is in order of line. */
struct coverage_record {
    VECTOR(struct covered_line) lines;
    VECTOR(struct covered_branch) branches;
    VECTOR(struct covered_function) functions;
    struct fingerprint fingerprint;
};

/* `self` was spent just there; `total` also in what was called from there. */
struct cost {
    uint64_t self, total;
};

struct hot_line {
    uint32_t line;
    struct cost cost;
};

struct hot_definition {
    uint32_t definition;
    uint32_t function; /* its place in the profile_record */
    struct cost cost;
};

struct hot_call {
    uint32_t definition; /* of the caller */
    const char *callee;  /* unqualified */
    uint64_t cost, callee_total;
};

/* One file's part of a profile. Each list is in order of its first field. */
struct heat_record {
    VECTOR(struct hot_line) lines;
    VECTOR(struct hot_definition) definitions;
    VECTOR(struct hot_call) calls;
    struct fingerprint fingerprint;
};

struct hot_function {
    const char *name;
    const char *path; /* NULL where it is unresolved */
    uint32_t line, definition;
    uint32_t candidates; /* how many definitions fit, where several do; else 0 */
    struct cost cost;
    bool is_jit;
    const char *search_name; /* finds the candidates, where `name` would not; else NULL */
    bool is_stale;           /* it has changed since; not stored */
    struct cost before;      /* in a baseline; not stored */
};

struct function_line {
    uint32_t function, line;
    struct cost cost;
};

struct hot_edge {
    uint32_t caller, callee;
    uint64_t cost;
    bool is_inlined;
};

/* A box of the flame graph. Its parent comes before it. */
struct hot_frame {
    uint32_t parent; /* or NONE */
    uint32_t function;
    uint64_t cost;
    bool is_inlined;
};

struct profile_record {
    VECTOR(struct hot_function) functions;
    VECTOR(struct hot_edge) edges;
    VECTOR(struct hot_frame) frames;
    VECTOR(struct function_line) lines; /* each function's hottest, by function and then heat */
    bool frames_are_estimated;          /* the profile has calls, but no stacks */
};

/* The caller owns the bytes. */
GBytes *coverage_record_write(const struct coverage_record *record);
GBytes *heat_record_write(const struct heat_record *record);
GBytes *profile_record_write(const struct profile_record *record);

/* Each fills an empty record, which must be released whether or not that fails. */
bool coverage_record_read(struct coverage_record *record, GBytes *bytes);
bool heat_record_read(struct heat_record *record, GBytes *bytes);
bool profile_record_read(struct profile_record *record, GBytes *bytes);

void fingerprint_release(struct fingerprint *fingerprint);
void coverage_record_release(struct coverage_record *record);
void heat_record_release(struct heat_record *record);
void profile_record_release(struct profile_record *record);

#endif
