/* Supplies and counts the memory that tree-sitter holds. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_MEMORY_H
#define SEXTANT_EXTRACT_TREESITTER_MEMORY_H

#include <stdint.h>

/* In bytes as they were asked for, so the same work always makes the same difference. */
struct engine_memory {
    int64_t held;
    int64_t taken; /* in all, freed or not */
};

/* That of this thread. */
struct engine_memory engine_memory(void);

/* A tree takes a small block for each node. Between these calls, this thread's small blocks come
 * from a pool, which is faster than malloc. All of them must be given back before it closes. */
void engine_pool_open(void);
void engine_pool_close(void);

#endif
