#include "extract/treesitter/damage.h"

#include "extract/scan/text.h"

enum {
    JOINED_MAX = 6,       /* statements: a decorator or a label parses only with what follows */
    DEPTH_MAX = 32,       /* of the blocks that are searched */
    FLAT_ROWS_MAX = 2000, /* of a block that is not indented */
    ONE_LINE_BYTES = 80,  /* so little damage is not worth a second search */
};

/* A line that starts with a token. */
struct source_row {
    uint32_t start, indent;
    bool continues; /* the statement before it */
};

struct error_search {
    struct engine_parser *parser;
    struct slice text;
    VECTOR(struct source_row) rows; /* and one more, at the end of the text */
    damage_vector found;
};

/* The lines that open and close the blocks around some rows. */
struct statement_context {
    GString *before, *after;
    unsigned depth;
};

/* Whether a line that follows a deeper one goes on with the statement around that. */
static bool continues_after_block(struct slice line)
{
    return !is_ascii_letter(*line.data)
               ? !strchr("@#", *line.data)
               : is_listed_word(ascii_word_at(line.data, slice_end(line)),
                                "case catch default do done elif else elseif end esac except fi "
                                "finally then until where");
}

static void note_token(struct error_search *search, uint32_t offset)
{
    const char *text = search->text.data;
    uint32_t start = offset;
    while (start && (text[start - 1] == ' ' || text[start - 1] == '\t'))
        start--;
    const struct source_row *last = search->rows.count ? vector_last(&search->rows) : NULL;
    if ((start && text[start - 1] != '\n') || (last && last->start >= start))
        return;
    uint32_t indent = indentation_of(text + start);
    bool ends_block = last && last->indent > indent;
    bool continues = strchr("{})]", text[offset]) ||
                     (ends_block && continues_after_block(slice_from(search->text, offset)));
    *vector_push(&search->rows) = (struct source_row){start, indent, continues};
}

static void note_lines(struct error_search *search, uint32_t start, uint32_t end)
{
    for (size_t at = start; at < end; at++) {
        if (!g_ascii_isspace(search->text.data[at])) {
            note_token(search, (uint32_t)at);
            at = line_end_from((struct slice){search->text.data, end}, at);
        }
    }
}

static void find_rows(struct error_search *search, TSNode root, bool splits_tokens)
{
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    for (bool has_more = true; has_more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool is_comment = ts_node_is_extra(node) && !ts_node_is_error(node);
        if (!is_comment && ts_tree_cursor_goto_first_child(&cursor))
            continue;
        uint32_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
        if (!is_comment)
            note_lines(search, start, splits_tokens ? end : MIN(start + 1, end));
        while (has_more && !ts_tree_cursor_goto_next_sibling(&cursor))
            has_more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
}

static struct range range_of_rows(const struct error_search *search, size_t first, size_t end)
{
    return (struct range){search->rows.items[first].start, search->rows.items[end].start};
}

static void append_rows(const struct error_search *search, size_t first, size_t end, GString *out)
{
    struct slice rows = range_text(search->text, range_of_rows(search, first, end));
    append_slice(out, rows);
}

static GString *rows_in_context(const struct error_search *search,
                                const struct statement_context *context, size_t first, size_t end)
{
    GString *text = g_string_new_len(context->before->str, (gssize)context->before->len);
    append_rows(search, first, end, text);
    return g_string_append_len(text, context->after->str, (gssize)context->after->len);
}

static bool parses(struct error_search *search, const struct statement_context *context,
                   size_t first, size_t end)
{
    if (engine_parser_is_spent(search->parser))
        return false;
    g_autoptr(GString) text = rows_in_context(search, context, first, end);
    TSTree *tree = engine_parse(search->parser, slice_of_string(text));
    bool is_clean = tree && !ts_node_has_error(ts_tree_root_node(tree));
    g_clear_pointer(&tree, ts_tree_delete);
    return is_clean;
}

/* The first row after `row` that is no deeper than `indent`, or `end`. */
static size_t past_deeper(const struct error_search *search, size_t row, size_t end,
                          uint32_t indent)
{
    while (++row < end && search->rows.items[row].indent > indent)
        continue;
    return row;
}

static size_t statement_end(const struct error_search *search, size_t first, size_t end)
{
    size_t row = first;
    do
        row = past_deeper(search, row, end, search->rows.items[first].indent);
    while (row < end && search->rows.items[row].continues);
    return row;
}

/* Appends the rows from `first` to `end` that are no deeper than `indent`. */
static void append_outer_rows(const struct error_search *search, size_t first, size_t end,
                              uint32_t indent, GString *out)
{
    for (size_t row = first; row < end; row++)
        if (search->rows.items[row].indent <= indent)
            append_rows(search, row, row + 1, out);
}

static void search_block(struct error_search *search, const struct statement_context *outer,
                         size_t first, size_t end);

/* Searches the blocks of a statement. False if its own lines are damaged. */
static bool search_statement(struct error_search *search, const struct statement_context *outer,
                             size_t first, size_t end)
{
    uint32_t indent = search->rows.items[first].indent;
    size_t known = search->found.count;
    bool is_context_clean = outer->depth < DEPTH_MAX;
    for (size_t row = first, next; is_context_clean && row < end; row = next) {
        next = past_deeper(search, row, end, indent);
        if (next == row + 1)
            continue;
        g_autoptr(GString) before = g_string_new(outer->before->str);
        g_autoptr(GString) after = g_string_new(NULL);
        append_outer_rows(search, first, row + 1, indent, before);
        append_outer_rows(search, next, end, indent, after);
        g_string_append(after, outer->after->str);
        struct statement_context context = {before, after, outer->depth + 1};
        /* A long head goes on in deeper rows. */
        size_t body = row + 1, body_max = MIN(row + JOINED_MAX, next - 1);
        for (; !(is_context_clean = parses(search, &context, row, row)) && body < body_max; body++)
            append_rows(search, body, body + 1, before);
        if (is_context_clean)
            search_block(search, &context, body, next);
    }
    return search->found.count > known;
}

/* Whether `row` closes a block whose last line is not indented, as a here-document's is not. */
static bool closes_flat_block(const struct error_search *search, size_t row, uint32_t indent)
{
    const struct source_row *rows = search->rows.items;
    const char *text = search->text.data + rows[row].start;
    return rows[row].indent == indent && rows[row - 1].indent <= indent &&
           strchr("})]", *skip_blanks(text)) && !strchr("{([", text[-2]);
}

/* Searches such a block, if `first` opens one. Returns the row after it, or else `first`. */
static size_t search_flat_block(struct error_search *search, const struct statement_context *outer,
                                size_t first, size_t end)
{
    size_t last = first + 1;
    end = MIN(end, first + FLAT_ROWS_MAX);
    while (last < end && !closes_flat_block(search, last, search->rows.items[first].indent))
        last++;
    if (last == end || outer->depth == DEPTH_MAX)
        return first;
    g_autoptr(GString) before = g_string_new(outer->before->str);
    g_autoptr(GString) after = g_string_new(NULL);
    append_rows(search, first, first + 1, before);
    append_rows(search, last, last + 1, after);
    struct statement_context context = {before, g_string_append(after, outer->after->str),
                                        outer->depth + 1};
    if (!parses(search, &context, first, first))
        return first;
    search_block(search, &context, first + 1, last);
    return last + 1;
}

/* For a statement that does not parse. Returns the row to go on from. */
static size_t search_damaged(struct error_search *search, const struct statement_context *context,
                             size_t first, size_t end)
{
    size_t next = statement_end(search, first, end);
    if (search_statement(search, context, first, next))
        return next;
    size_t past_block = search_flat_block(search, context, first, end);
    if (past_block > first)
        return past_block;
    *vector_push(&search->found) = (struct damage){range_of_rows(search, first, next),
                                                   rows_in_context(search, context, first, next),
                                                   (uint32_t)context->before->len};
    return next;
}

static void search_block(struct error_search *search, const struct statement_context *outer,
                         size_t first, size_t end)
{
    g_autoptr(GString) before = g_string_new(outer->before->str);
    const struct statement_context context = {before, outer->after, outer->depth};
    size_t clean = first, clean_end = first; /* the latest statement that parsed */
    while (first < end && !engine_parser_is_spent(search->parser)) {
        size_t next = statement_end(search, first, end);
        bool is_clean = parses(search, &context, first, next);
        /* One statement may let in the rest, as the constants of a Java enum do its methods. */
        if (!is_clean && clean < clean_end) {
            size_t length = before->len;
            append_rows(search, clean, clean_end, before);
            is_clean = parses(search, &context, first, next);
            g_string_truncate(before, is_clean ? before->len : length);
        }
        for (int joined = 1; !is_clean && joined < JOINED_MAX && next < end; joined++) {
            next = statement_end(search, next, end);
            is_clean = parses(search, &context, first, next);
        }
        if (is_clean) {
            clean = first;
            clean_end = next;
        }
        first = is_clean ? next : search_damaged(search, &context, first, end);
    }
}

/* Returns how many bytes are damaged. */
static size_t search_rows(struct error_search *search)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    *vector_push(&search->rows) = (struct source_row){.start = (uint32_t)search->text.length};
    search_block(search, &(struct statement_context){nothing, nothing, 0}, 0,
                 search->rows.count - 1);
    vector_release(&search->rows);
    size_t bytes = 0;
    VECTOR_FOREACH (const struct damage, damage, &search->found)
        bytes += damage->range.end - damage->range.start;
    return bytes;
}

damage_vector damage_find(struct engine_parser *parser, TSNode root, struct slice text)
{
    struct error_search by_tokens = {.parser = parser, .text = text}, by_lines = by_tokens;
    find_rows(&by_tokens, root, false);
    size_t bytes = search_rows(&by_tokens);
    if (bytes <= ONE_LINE_BYTES)
        return by_tokens.found;
    /* Tokens keep the lines of a string together, but a stray quote makes strings of code. */
    find_rows(&by_lines, root, true);
    bool is_smaller = search_rows(&by_lines) < bytes && by_lines.found.count;
    damage_release(is_smaller ? &by_tokens.found : &by_lines.found);
    return is_smaller ? by_lines.found : by_tokens.found;
}

void damage_release(damage_vector *found)
{
    VECTOR_FOREACH (struct damage, damage, found)
        g_string_free(damage->text, TRUE);
    vector_release(found);
}
