#include "extract/treesitter/parse_table.h"

#include <glib.h>
#include <src/parser.h> /* the runtime's contract with generated parsers */
#include <string.h>

/* A later one may lay its tables out differently. */
G_STATIC_ASSERT(TREE_SITTER_LANGUAGE_VERSION == 15);

/* `list` is a count of groups. Each group is a value, a count of symbols, and those symbols. */
static void expand_state(const uint16_t *list, uint16_t *row)
{
    for (uint16_t groups = *list++; groups; groups--) {
        uint16_t value = *list++;
        for (uint16_t symbols = *list++; symbols; symbols--)
            row[*list++] = value;
    }
}

const TSLanguage *parse_table_expand(const TSLanguage *grammar)
{
    size_t width = grammar->symbol_count, full_rows = grammar->large_state_count;
    uint16_t *table = g_new0(uint16_t, grammar->state_count * width);
    memcpy(table, grammar->parse_table, full_rows * width * sizeof *table);
    for (size_t state = full_rows; state < grammar->state_count; state++)
        expand_state(grammar->small_parse_table + grammar->small_parse_table_map[state - full_rows],
                     table + state * width);

    TSLanguage *copy = g_new0(TSLanguage, 1);
    bool is_current = grammar->abi_version == TREE_SITTER_LANGUAGE_VERSION;
    memcpy(copy, grammar, is_current ? sizeof *copy : offsetof(TSLanguage, name));
    copy->parse_table = table;
    copy->large_state_count = grammar->state_count;
    return copy;
}
