#include "extract/treesitter/item_macros.h"

#include "extract/scan/text.h"
#include "facts/name.h"
#include "util/vector.h"

/* The arguments of a macro are parsed once more for each macro that they are in. */
enum { DEPTH_MAX = 4 };

/* The offsets of `!`, `{` and `}`. */
struct invocation {
    uint32_t bang, open, close;
};
DEFINE_VECTOR(invocation_vector, struct invocation)

static size_t word_end(struct slice text, size_t at)
{
    while (is_name_byte(byte_at(text, at)))
        at++;
    return at;
}

/* Past white space and comments, which nest. */
static size_t code_start(struct slice text, size_t at)
{
    for (size_t depth = 0; at < text.length;) {
        char byte = text.data[at], next = byte_at(text, at + 1);
        if ((byte == '/' && next == '*') || (depth && byte == '*' && next == '/')) {
            depth = byte == '/' ? depth + 1 : depth - 1;
            at += 2;
        } else if (!depth && byte == '/' && next == '/') {
            at = line_end_from(text, at);
        } else if (depth || g_ascii_isspace(byte)) {
            at++;
        } else {
            break;
        }
    }
    return at;
}

static size_t count_hashes(struct slice text, size_t at, size_t most)
{
    size_t count = 0;
    while (count < most && byte_at(text, at + count) == '#')
        count++;
    return count;
}

static size_t quoted_end(struct slice text, size_t quote)
{
    size_t at = quote + 1;
    while (at < text.length && text.data[at] != text.data[quote])
        at += text.data[at] == '\\' ? 2 : 1;
    return at + 1;
}

/* Past a word, a literal or one byte. The `'` of a lifetime is such a byte. */
static size_t token_end(struct slice text, size_t start)
{
    char first = text.data[start];
    if (first == '"' ||
        (first == '\'' && (byte_at(text, start + 1) == '\\' || byte_at(text, start + 2) == '\'' ||
                           byte_at(text, word_end(text, start + 1)) == '\'')))
        return quoted_end(text, start);
    size_t at = word_end(text, start), hashes = count_hashes(text, at, UINT8_MAX);
    if (at == start || byte_at(text, at + hashes) != '"' ||
        !is_listed_word((struct slice){text.data + start, at - start}, "r br cr"))
        return MAX(at, start + 1);
    for (at += hashes + 1; at < text.length; at++)
        if (text.data[at] == '"' && count_hashes(text, at + 1, hashes) == hashes)
            break;
    return at + 1 + hashes;
}

static bool starts_item(struct slice text, size_t at)
{
    size_t end = word_end(text, at);
    return byte_at(text, end) == (end == at ? '#' : '!') ||
           is_listed_word((struct slice){text.data + at, end - at},
                          "async const enum extern fn impl mod pub static struct trait type "
                          "union unsafe use");
}

/* Those that start a statement, and whose arguments start as an item does. */
static invocation_vector find_invocations(struct slice text)
{
    invocation_vector found = {0}, open = {0}; /* a brace that is no macro's has no `bang` */
    size_t depth = 0;
    uint32_t bang = 0;
    bool is_in_first_path = true;
    for (size_t at = 0; (at = code_start(text, at)) < text.length; at = token_end(text, at)) {
        char byte = text.data[at];
        if (byte == '{') {
            bool has_items =
                bang && depth < DEPTH_MAX && starts_item(text, code_start(text, at + 1));
            *vector_push(&open) = (struct invocation){has_items ? bang : 0, (uint32_t)at, 0};
            depth += has_items;
        } else if (byte == '}' && open.count && open.items[--open.count].bang) {
            open.items[open.count].close = (uint32_t)at;
            *vector_push(&found) = open.items[open.count];
            depth--;
        }
        bool follows_name = at && is_name_byte(text.data[at - 1]);
        bang = byte == '!' && is_in_first_path && follows_name ? (uint32_t)at : 0;
        is_in_first_path = byte == ';' || byte == '{' || byte == '}' || byte == ']' ||
                           (is_in_first_path && (is_name_byte(byte) || byte == ':'));
    }
    vector_release(&open);
    return found;
}

/* A function with no body gets one from the macro, so as an item it would lose its definition. */
static bool are_whole_items(struct engine_parser *parser, struct slice arguments)
{
    TSTree *tree = engine_parse(parser, arguments);
    if (!tree)
        return false;
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    bool are_whole = !ts_node_has_error(ts_tree_root_node(tree));
    for (bool has_item = ts_tree_cursor_goto_first_child(&cursor); has_item && are_whole;
         has_item = ts_tree_cursor_goto_next_sibling(&cursor))
        are_whole = strcmp(ts_node_type(ts_tree_cursor_current_node(&cursor)),
                           "function_signature_item") != 0;
    ts_tree_cursor_delete(&cursor);
    ts_tree_delete(tree);
    return are_whole;
}

/* The empty braces take the two bytes after the `!`. */
static bool has_room(struct slice text, struct invocation macro)
{
    for (uint32_t at = macro.bang + 1; at <= macro.bang + 2; at++)
        if (at != macro.open && !g_ascii_isspace(text.data[at]))
            return false;
    return true;
}

char *item_macros_unwrap(const TSLanguage *grammar, struct slice text)
{
    invocation_vector found = find_invocations(text);
    if (!found.count)
        return NULL;
    char *plain = NULL;
    struct engine_parser parser = engine_parser_new(grammar, text.length);
    VECTOR_FOREACH (const struct invocation, macro, &found) {
        struct slice arguments = {text.data + macro->open + 1, macro->close - macro->open - 1};
        if (!has_room(text, *macro) || !are_whole_items(&parser, arguments))
            continue;
        plain = plain ? plain : g_memdup2(text.data, text.length);
        plain[macro->open] = plain[macro->close] = ' ';
        plain[macro->bang + 1] = '{';
        plain[macro->bang + 2] = '}';
    }
    engine_parser_release(&parser);
    vector_release(&found);
    return plain;
}
