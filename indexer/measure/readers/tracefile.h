/* Coverage as it is read, before its paths are matched to the tree. Repeated records are summed as
 * they come, so memory follows the size of the program, not of the tracefile. */
#ifndef SEXTANT_MEASURE_READERS_TRACEFILE_H
#define SEXTANT_MEASURE_READERS_TRACEFILE_H

#include "measure/readers/input.h"
#include "store/records/import_records.h"

struct traced_file {
    const char *path;
    struct coverage_record record; /* with repeats and in any order, until it is settled */
    size_t settled_size;
    uint32_t conflict; /* a line for which two records give different checksums, or 0 */
};

struct tracefile {
    GStringChunk *strings; /* equal strings have one address */
    GHashTable *files;     /* struct traced_file, by path */
    GTree *tests;          /* their names are the keys */
};

void tracefile_init(struct tracefile *tracefile);
void tracefile_release(struct tracefile *tracefile);

/* The file at `path`, which is added if it is new. */
struct traced_file *tracefile_file(struct tracefile *tracefile, const char *path);

/* False if `symbol` is NULL or empty. */
bool tracefile_add_function(struct tracefile *tracefile, struct traced_file *file,
                            const char *symbol, uint32_t line, uint64_t hits);

/* Settles every file, and drops those without line counts. False if none is left. */
bool tracefile_settle(struct tracefile *tracefile);

/* Sorts the lists and sums their repeats. The second does so only once they have grown enough. */
void traced_file_settle(struct traced_file *file);
void traced_file_tidy(struct traced_file *file);

/* Adds the counts of `other`, and settles. */
void traced_file_merge(struct traced_file *file, const struct traced_file *other);

/* What struct covered_line keeps of a checksum; never 0. */
uint32_t checksum_digest(const char *checksum);

/* The readers, which settle every file; input_check tells how it went. */
void lcov_read(struct input *input, struct tracefile *tracefile);
void gcov_read(struct input *input, struct tracefile *tracefile);
void llvm_cov_read(struct input *input, struct tracefile *tracefile);

#endif
