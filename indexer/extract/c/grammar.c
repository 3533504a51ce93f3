#include "extract/c/grammar.h"

#include "facts/words.h"

#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_cpp(void);

/* Each element is written in so many bytes, so that a node's offset tells its element. */
enum { ELEMENT_WIDTH = 7, REMEMBERED_MAX = 1 << 16 };

struct grammar {
    TSParser *parser; /* made at first need */
    struct word_table texts;
    VECTOR(struct parse) parses; /* by text */
    GString *text, *source;
};

static void forget(struct grammar *grammar)
{
    word_table_reset(&grammar->texts, &(struct word_table){0});
    grammar->parses.count = 0;
}

struct grammar *grammar_new(void)
{
    struct grammar *grammar = g_new0(struct grammar, 1);
    grammar->text = g_string_new(NULL);
    grammar->source = g_string_new(NULL);
    forget(grammar);
    return grammar;
}

void grammar_free(struct grammar *grammar)
{
    g_clear_pointer(&grammar->parser, ts_parser_delete);
    word_table_release(&grammar->texts);
    vector_release(&grammar->parses);
    g_string_free(grammar->text, TRUE);
    g_string_free(grammar->source, TRUE);
    g_free(grammar);
}

static const char *spelling(enum element element)
{
    static const char *const spellings[] = {
        [ELEMENT_TYPE] = "int",     [ELEMENT_TAG] = "struct",  [ELEMENT_CLASS_TAG] = "struct",
        [ELEMENT_POINTER] = "*",    [ELEMENT_REFERENCE] = "&", [ELEMENT_ARRAY] = "[]",
        [ELEMENT_BINDINGS] = "[x]", [ELEMENT_OPEN] = "(",      [ELEMENT_CLOSE] = ")",
    };
    return element_is_name(element) ? "x" : element_is_group(element) ? "()" : spellings[element];
}

static bool is_a(TSNode node, const char *type)
{
    return strcmp(ts_node_type(node), type) == 0;
}

static TSNode field(TSNode node, const char *name)
{
    return ts_node_child_by_field_name(node, name, (uint32_t)strlen(name));
}

/* Follows a declarator inwards. The last thing applied to the name says what it is. */
static struct parse read_declarator(TSNode node, size_t start)
{
    uint8_t parameters = NO_ELEMENT;
    while (!ts_node_is_null(node)) {
        if (is_a(node, "identifier") || is_a(node, "structured_binding_declarator"))
            return (struct parse){
                true, (uint8_t)((ts_node_start_byte(node) - start) / ELEMENT_WIDTH), parameters};
        if (is_a(node, "function_declarator"))
            parameters =
                (uint8_t)((ts_node_start_byte(field(node, "parameters")) - start) / ELEMENT_WIDTH);
        else if (!is_a(node, "parenthesized_declarator"))
            parameters = NO_ELEMENT;
        TSNode inner = field(node, "declarator");
        node = ts_node_is_null(inner) ? ts_node_named_child(node, 0) : inner;
    }
    return (struct parse){0};
}

/* Parses the text between `before` and `after`. NULL unless that is one clean declaration. */
static TSTree *parse_within(struct grammar *grammar, const char *before, const char *after)
{
    if (!grammar->parser) {
        grammar->parser = ts_parser_new();
        if (!ts_parser_set_language(grammar->parser, tree_sitter_cpp()))
            g_error("the C++ grammar does not fit the tree-sitter runtime");
    }
    g_string_printf(grammar->source, "%s%s%s", before, grammar->text->str, after);
    TSTree *tree = ts_parser_parse_string(grammar->parser, NULL, grammar->source->str,
                                          (uint32_t)grammar->source->len);
    TSNode root = ts_tree_root_node(tree);
    if (ts_node_has_error(root) || ts_node_named_child_count(root) != 1 ||
        !is_a(ts_node_named_child(root, 0), "declaration"))
        g_clear_pointer(&tree, ts_tree_delete);
    return tree;
}

/* Whatever parses as a parameter is a declaration or a type; only a declaration parses after
 * `static`. */
static struct parse parse_text(struct grammar *grammar)
{
    static const char specifier[] = "static ";
    TSTree *tree = parse_within(grammar, specifier, ";");
    struct parse parse = {.name = NO_ELEMENT, .parameters = NO_ELEMENT};
    if (tree)
        parse =
            read_declarator(field(ts_node_named_child(ts_tree_root_node(tree), 0), "declarator"),
                            strlen(specifier));
    else
        parse.is_valid = (tree = parse_within(grammar, "static void f(const ", ", int);")) != NULL;
    g_clear_pointer(&tree, ts_tree_delete);
    return parse;
}

struct parse grammar_parse(struct grammar *grammar, const uint8_t *elements, size_t count)
{
    if (grammar->parses.count == REMEMBERED_MAX)
        forget(grammar);
    g_string_set_size(grammar->text, count * ELEMENT_WIDTH);
    memset(grammar->text->str, ' ', grammar->text->len);
    for (size_t i = 0; i < count; i++) {
        const char *word = spelling(elements[i]);
        /* A dropped macro may have parted `unsigned` from `int`. */
        if (elements[i] != ELEMENT_TYPE || i == 0 || elements[i - 1] != ELEMENT_TYPE)
            memcpy(grammar->text->str + i * ELEMENT_WIDTH, word, strnlen(word, ELEMENT_WIDTH));
    }
    uint32_t number = word_table_intern_copy(&grammar->texts, slice_of_string(grammar->text));
    if (number == grammar->parses.count) {
        struct parse parse = parse_text(grammar);
        *vector_push(&grammar->parses) = parse;
    }
    return grammar->parses.items[number];
}
