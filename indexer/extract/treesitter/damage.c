#include "extract/treesitter/damage.h"

#include "util/lines.h"

/* A decorator or a label looks like a statement, but parses only with what follows. */
enum { JOINED_MAX = 6, DEPTH_MAX = 32, FLAT_ROWS_MAX = 2000, ONE_LINE_BYTES = 80 };

/* A line that starts with a token. */
struct source_row {
    uint32_t start, indent;
    bool goes_on; /* with the statement before it */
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

static void note_token(struct error_search *finder, uint32_t offset)
{
    const char *text = finder->text.data;
    uint32_t start = offset;
    while (start && (text[start - 1] == ' ' || text[start - 1] == '\t'))
        start--;
    const struct source_row *last = finder->rows.count ? vector_last(&finder->rows) : NULL;
    if ((start && text[start - 1] != '\n') || (last && last->start >= start))
        return;
    /* So do `else` and `done`, which come straight after a block. */
    bool ends_block = last && last->indent > offset - start && text[start - 2] != '\n';
    bool goes_on = ends_block || strchr("{})]", text[offset]);
    *vector_push(&finder->rows) = (struct source_row){start, offset - start, goes_on};
}

static void note_lines(struct error_search *finder, uint32_t start, uint32_t end)
{
    for (size_t at = start; at < end; at++) {
        if (!g_ascii_isspace(finder->text.data[at])) {
            note_token(finder, (uint32_t)at);
            at = line_end_from((struct slice){finder->text.data, end}, at);
        }
    }
}

static void find_rows(struct error_search *finder, TSNode root, bool splits_tokens)
{
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    for (bool has_more = true; has_more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool is_comment = ts_node_is_extra(node) && !ts_node_is_error(node);
        if (!is_comment && ts_tree_cursor_goto_first_child(&cursor))
            continue;
        uint32_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
        if (!is_comment)
            note_lines(finder, start, splits_tokens ? end : MIN(start + 1, end));
        while (has_more && !ts_tree_cursor_goto_next_sibling(&cursor))
            has_more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
}

static struct range range_of_rows(const struct error_search *finder, size_t first, size_t end)
{
    return (struct range){finder->rows.items[first].start, finder->rows.items[end].start};
}

static void append_rows(const struct error_search *finder, size_t first, size_t end, GString *out)
{
    struct slice rows = range_text(finder->text, range_of_rows(finder, first, end));
    append_slice(out, rows);
}

static GString *set_rows(const struct error_search *finder, const struct statement_context *setting,
                         size_t first, size_t end)
{
    GString *text = g_string_new_len(setting->before->str, (gssize)setting->before->len);
    append_rows(finder, first, end, text);
    return g_string_append_len(text, setting->after->str, (gssize)setting->after->len);
}

static bool parses(struct error_search *finder, const struct statement_context *setting,
                   size_t first, size_t end)
{
    if (engine_parser_is_spent(finder->parser))
        return false;
    g_autoptr(GString) text = set_rows(finder, setting, first, end);
    TSTree *tree = engine_parse(finder->parser, slice_of_string(text));
    bool is_clean = tree && !ts_node_has_error(ts_tree_root_node(tree));
    g_clear_pointer(&tree, ts_tree_delete);
    return is_clean;
}

/* The first row after `row` that is no deeper than `indent`, or `end`. */
static size_t past_deeper(const struct error_search *finder, size_t row, size_t end,
                          uint32_t indent)
{
    while (++row < end && finder->rows.items[row].indent > indent)
        continue;
    return row;
}

static size_t statement_end(const struct error_search *finder, size_t first, size_t end)
{
    size_t row = first;
    do
        row = past_deeper(finder, row, end, finder->rows.items[first].indent);
    while (row < end && finder->rows.items[row].goes_on);
    return row;
}

/* Appends the rows from `first` to `end` that are no deeper than `indent`. */
static void append_frame(const struct error_search *finder, size_t first, size_t end,
                         uint32_t indent, GString *out)
{
    for (size_t row = first; row < end; row++)
        if (finder->rows.items[row].indent <= indent)
            append_rows(finder, row, row + 1, out);
}

static void search_block(struct error_search *finder, const struct statement_context *outer,
                         size_t first, size_t end);

/* Searches the blocks of a statement. False if its own lines are damaged. */
static bool search_statement(struct error_search *finder, const struct statement_context *outer,
                             size_t first, size_t end)
{
    uint32_t indent = finder->rows.items[first].indent;
    size_t known = finder->found.count;
    bool is_frame_clean = outer->depth < DEPTH_MAX;
    for (size_t row = first, next; is_frame_clean && row < end; row = next) {
        next = past_deeper(finder, row, end, indent);
        if (next == row + 1)
            continue;
        g_autoptr(GString) before = g_string_new(outer->before->str);
        g_autoptr(GString) after = g_string_new(NULL);
        append_frame(finder, first, row + 1, indent, before);
        append_frame(finder, next, end, indent, after);
        g_string_append(after, outer->after->str);
        struct statement_context setting = {before, after, outer->depth + 1};
        /* A long head goes on in deeper rows. */
        size_t body = row + 1, body_max = MIN(row + JOINED_MAX, next - 1);
        for (; !(is_frame_clean = parses(finder, &setting, row, row)) && body < body_max; body++)
            append_rows(finder, body, body + 1, before);
        if (is_frame_clean)
            search_block(finder, &setting, body, next);
    }
    return finder->found.count > known;
}

/* Whether `row` closes a block whose last line is not indented, as a here-document's is not. */
static bool closes_flat_block(const struct error_search *finder, size_t row, uint32_t indent)
{
    const struct source_row *rows = finder->rows.items;
    const char *text = finder->text.data + rows[row].start;
    return rows[row].indent == indent && rows[row - 1].indent <= indent &&
           strchr("})]", text[indent]) && !strchr("{([", text[-2]);
}

/* Searches such a block, if `first` opens one. Returns the row after it, or else `first`. */
static size_t search_flat_block(struct error_search *finder, const struct statement_context *outer,
                                size_t first, size_t end)
{
    size_t last = first + 1;
    end = MIN(end, first + FLAT_ROWS_MAX);
    while (last < end && !closes_flat_block(finder, last, finder->rows.items[first].indent))
        last++;
    if (last == end || outer->depth == DEPTH_MAX)
        return first;
    g_autoptr(GString) before = g_string_new(outer->before->str);
    g_autoptr(GString) after = g_string_new(NULL);
    append_rows(finder, first, first + 1, before);
    append_rows(finder, last, last + 1, after);
    struct statement_context setting = {before, g_string_append(after, outer->after->str),
                                        outer->depth + 1};
    if (!parses(finder, &setting, first, first))
        return first;
    search_block(finder, &setting, first + 1, last);
    return last + 1;
}

/* For a statement that does not parse. Returns the row to go on from. */
static size_t search_damaged(struct error_search *finder, const struct statement_context *setting,
                             size_t first, size_t end)
{
    size_t next = statement_end(finder, first, end);
    if (search_statement(finder, setting, first, next))
        return next;
    size_t past_block = search_flat_block(finder, setting, first, end);
    if (past_block > first)
        return past_block;
    *vector_push(&finder->found) =
        (struct damage){range_of_rows(finder, first, next), set_rows(finder, setting, first, next),
                        (uint32_t)setting->before->len};
    return next;
}

static void search_block(struct error_search *finder, const struct statement_context *outer,
                         size_t first, size_t end)
{
    g_autoptr(GString) before = g_string_new(outer->before->str);
    const struct statement_context setting = {before, outer->after, outer->depth};
    size_t clean = first, clean_end = first; /* the latest statement that parsed */
    while (first < end && !engine_parser_is_spent(finder->parser)) {
        size_t next = statement_end(finder, first, end);
        bool is_clean = parses(finder, &setting, first, next);
        /* One statement may let in the rest, as the constants of a Java enum do its methods. */
        if (!is_clean && clean < clean_end) {
            size_t length = before->len;
            append_rows(finder, clean, clean_end, before);
            is_clean = parses(finder, &setting, first, next);
            g_string_truncate(before, is_clean ? before->len : length);
        }
        for (int joined = 1; !is_clean && joined < JOINED_MAX && next < end; joined++) {
            next = statement_end(finder, next, end);
            is_clean = parses(finder, &setting, first, next);
        }
        if (is_clean) {
            clean = first;
            clean_end = next;
        }
        first = is_clean ? next : search_damaged(finder, &setting, first, end);
    }
}

/* Returns how many bytes are damaged. */
static size_t search_rows(struct error_search *finder)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    *vector_push(&finder->rows) = (struct source_row){.start = (uint32_t)finder->text.length};
    search_block(finder, &(struct statement_context){nothing, nothing, 0}, 0,
                 finder->rows.count - 1);
    vector_release(&finder->rows);
    size_t bytes = 0;
    VECTOR_FOREACH (const struct damage, damage, &finder->found)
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
