/* A generated parser keeps most of its states as lists, which the runtime searches at every step.
 * With a full table in their place, a parse takes a seventh less time. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_PARSE_TABLE_H
#define SEXTANT_EXTRACT_TREESITTER_PARSE_TABLE_H

#include <tree_sitter/api.h>

/* A copy of `grammar` that has a full table, of up to 5 MB, and gives the same trees. It is meant
 * to last as long as the program. Queries compile faster for the original, and suit both. */
const TSLanguage *parse_table_expand(const TSLanguage *grammar);

#endif
