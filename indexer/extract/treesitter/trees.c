/* From a text to its marks, by way of one tree, or of several where it has errors. */
#include "extract/treesitter/continuation.h"
#include "extract/treesitter/damage.h"
#include "extract/treesitter/item_macros.h"
#include "extract/treesitter/luajit.h"
#include "extract/treesitter/query.h"
#include "extract/treesitter/typescript.h"

enum { QUERY_STEPS_PER_BYTE = 8, SPARE_QUERY_STEPS = 10000 };

static bool mark_tree(const struct compiled_query *compiled, const TSTree *tree, struct slice text,
                      mark_vector *marks)
{
    return tree &&
           compiled_query_mark_tree(compiled, ts_tree_root_node(tree), text,
                                    text.length * QUERY_STEPS_PER_BYTE + SPARE_QUERY_STEPS, marks);
}

/* Moves a range from a damaged statement's text to the file, and cuts it at the statement's end.
 * False, with nothing left of it, if it starts elsewhere. */
static bool move_range(const struct damage *damage, struct range *range)
{
    uint32_t length = damage->range.end - damage->range.start;
    bool is_inside = range->end && range->start - damage->start < length;
    *range = is_inside
                 ? (struct range){damage->range.start + range->start - damage->start,
                                  damage->range.start + MIN(range->end - damage->start, length)}
                 : (struct range){0};
    return is_inside;
}

/* Takes what error recovery makes of the statement by itself. */
static bool mark_damage(struct engine_parser *parser, const struct compiled_query *compiled,
                        const struct damage *damage, mark_vector *marks)
{
    struct slice text = slice_of_string(damage->text);
    size_t kept = marks->count;
    TSTree *tree = engine_parse(parser, text);
    bool ok = mark_tree(compiled, tree, text, marks);
    g_clear_pointer(&tree, ts_tree_delete);
    for (size_t i = kept; i < marks->count; i++) {
        struct mark mark = marks->items[i];
        move_range(damage, &mark.extent);
        move_range(damage, &mark.qualifier);
        if (mark.after)
            mark.after = MIN(mark.after + damage->range.start - damage->start, damage->range.end);
        if (move_range(damage, &mark.range))
            marks->items[kept++] = mark;
    }
    marks->count = kept;
    return ok;
}

/* Marks the text without its damaged statements, and then each of those. */
static bool mark_around_damage(struct engine_parser *parser, const struct compiled_query *compiled,
                               const TSTree *tree, struct slice text, mark_vector *marks)
{
    size_t known = marks->count;
    damage_vector found = damage_find(parser, ts_tree_root_node(tree), text);
    g_autofree char *rest = g_memdup2(text.data, text.length);
    VECTOR_FOREACH (const struct damage, damage, &found)
        for (uint32_t at = damage->range.start; at < damage->range.end; at++)
            rest[at] = rest[at] == '\n' ? '\n' : ' ';
    TSTree *mended = found.count ? engine_parse(parser, (struct slice){rest, text.length}) : NULL;
    bool ok = mark_tree(compiled, mended, text, marks);
    g_clear_pointer(&mended, ts_tree_delete);
    VECTOR_FOREACH (const struct damage, damage, &found)
        ok = ok && mark_damage(parser, compiled, damage, marks);
    damage_release(&found);
    if (!ok)
        marks->count = known;
    return ok;
}

static bool has_error(const TSTree *tree)
{
    return tree && ts_node_has_error(ts_tree_root_node(tree));
}

/* The text to parse again after an error, which the caller owns; or NULL. */
static char *rewrite_after_error(enum rewrite rewrite, struct slice text, mark_vector *marks)
{
    switch (rewrite) {
    case REWRITE_CONTINUATIONS:
        return continuation_join(text, marks);
    case REWRITE_LUAJIT:
        return luajit_rewrite(text);
    case REWRITE_TYPESCRIPT:
        return typescript_rewrite(text);
    default:
        return NULL;
    }
}

bool compiled_query_mark_text(const struct compiled_query *compiled, struct slice text,
                              mark_vector *marks)
{
    g_autofree char *unwrapped = compiled->rewrite == REWRITE_ITEM_MACROS
                                     ? item_macros_unwrap(compiled->grammar, text)
                                     : NULL;
    struct slice parsed = {unwrapped ? unwrapped : text.data, text.length};
    struct engine_parser parser = engine_parser_new(compiled->grammar, text.length);
    TSTree *tree = engine_parse(&parser, parsed);
    g_autofree char *rewritten =
        has_error(tree) ? rewrite_after_error(compiled->rewrite, text, marks) : NULL;
    if (rewritten) {
        parsed.data = rewritten;
        ts_tree_delete(tree);
        tree = engine_parse(&parser, parsed);
    }
    /* The predicates of a sound tree see the text as it was written. */
    bool ok = (has_error(tree) && mark_around_damage(&parser, compiled, tree, parsed, marks)) ||
              mark_tree(compiled, tree, text, marks);
    g_clear_pointer(&tree, ts_tree_delete);
    engine_parser_release(&parser);
    return ok;
}
