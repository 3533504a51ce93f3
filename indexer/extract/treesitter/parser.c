#include "extract/treesitter/parser.h"

#include <glib.h>

/* The parser reports after so many operations. Real code takes under one a byte. */
enum { OPERATIONS_PER_REPORT = 100, OPERATIONS_PER_BYTE = 8, SPARE_OPERATIONS = 50000 };
enum { OPERATIONS_MAX = 4000000 };

/* A lexer that looks far ahead again and again does no operations, but it has to read. */
enum { CHUNK_BYTES = 256, READS_PER_BYTE = 100, SPARE_READS = 16 << 20 };

/* The tree of real code takes up to some 50 times its text, but that of a bare list 300 times. */
enum { MEMORY_MAX = 96 << 20 };

/* Error recovery may copy an ever longer list in each operation. */
enum { BYTES_TAKEN_PER_OPERATION = 256 };

struct engine_parser engine_parser_new(const TSLanguage *grammar, size_t size)
{
    struct engine_parser parser = {
        .start = engine_memory(),
        .operations = MIN((int64_t)size * OPERATIONS_PER_BYTE + SPARE_OPERATIONS, OPERATIONS_MAX),
        .bytes = (int64_t)size * READS_PER_BYTE + SPARE_READS};
    engine_pool_open();
    parser.parser = ts_parser_new();
    ts_parser_set_language(parser.parser, grammar);
    return parser;
}

void engine_parser_release(struct engine_parser *parser)
{
    ts_parser_delete(parser->parser);
    engine_pool_close();
}

bool engine_parser_is_spent(const struct engine_parser *parser)
{
    return parser->operations < 0 || parser->bytes < 0;
}

static bool note_progress(TSParseState *state)
{
    struct engine_parser *parser = state->payload;
    parser->operations -= OPERATIONS_PER_REPORT;
    struct engine_memory now = engine_memory();
    if (now.held - parser->start.held > MEMORY_MAX ||
        (now.taken - parser->start.taken) / BYTES_TAKEN_PER_OPERATION > parser->operations)
        parser->operations = -1;
    return engine_parser_is_spent(parser);
}

static const char *read_chunk(void *payload, uint32_t offset, TSPoint point G_GNUC_UNUSED,
                              uint32_t *length)
{
    struct engine_parser *parser = payload;
    offset = MIN(offset, (uint32_t)parser->text.length);
    uint32_t left = (uint32_t)parser->text.length - offset;
    *length = engine_parser_is_spent(parser) ? 0 : MIN(left, CHUNK_BYTES);
    parser->bytes -= *length;
    return parser->text.data + offset;
}

TSTree *engine_parse(struct engine_parser *parser, struct slice text)
{
    if (engine_parser_is_spent(parser))
        return NULL;
    parser->text = text;
    parser->operations -= OPERATIONS_PER_REPORT / 2; /* for the last, which it does not report */
    TSInput input = {.payload = parser, .read = read_chunk, .encoding = TSInputEncodingUTF8};
    TSTree *tree = ts_parser_parse_with_options(parser->parser, NULL, input,
                                                (TSParseOptions){parser, note_progress});
    if (engine_parser_is_spent(parser))
        g_clear_pointer(&tree, ts_tree_delete);
    return tree;
}
