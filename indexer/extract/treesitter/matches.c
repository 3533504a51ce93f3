/* Running a query: from its matches to marks. */
#include "extract/treesitter/query.h"

/* The cursor reports after so many steps, and each costs a look at every unfinished match. */
enum { STEPS_PER_REPORT = 100, OPEN_MATCHES_MAX = 1024 };

/* So many looks at a sibling take as long as a step. */
enum { LOOKS_PER_STEP = 16 };

/* The cursor keeps a depth in 16 bits, and a step takes longer with each level that has a match
 * open. A chain of calls or a sum is as deep as it is long, so one run starts matches only so far
 * below its root, and each node there is the root of another. */
enum { DEPTH_PER_RUN = 500 };

typedef VECTOR(TSNode) node_vector;

static struct range range_of(TSNode node)
{
    return (struct range){ts_node_start_byte(node), ts_node_end_byte(node)};
}

static struct range captured(const TSQueryMatch *match, uint32_t capture)
{
    for (uint16_t i = 0; i < match->capture_count; i++)
        if (match->captures[i].index == capture)
            return range_of(match->captures[i].node);
    return (struct range){0};
}

static bool are_adjacent(struct slice text, struct range first, struct range second)
{
    uint32_t at = first.end;
    while (at < second.start && g_ascii_isspace(text.data[at]))
        at++;
    return at == second.start;
}

static bool holds(const struct predicate *predicate, const TSQueryMatch *match, struct slice text)
{
    struct slice subject = range_text(text, captured(match, predicate->capture));
    switch (predicate->type) {
    case PREDICATE_ANY_OF:
        for (char **word = predicate->words; *word; word++)
            if (slice_equal(subject, slice_of(*word)))
                return true;
        return false;
    case PREDICATE_SAME:
        return slice_equal(subject, range_text(text, captured(match, predicate->other)));
    case PREDICATE_ADJACENT:
        return are_adjacent(text, captured(match, predicate->capture),
                            captured(match, predicate->other));
    case PREDICATE_MATCH:
        return g_regex_match_full(predicate->regex, subject.data, (gssize)subject.length, 0, 0,
                                  NULL, NULL);
    default:
        return true;
    }
}

static void mark_names_in(const GRegex *regex, struct slice text, struct range range,
                          mark_vector *marks)
{
    struct slice subject = range_text(text, range);
    g_autoptr(GMatchInfo) found = NULL;
    g_regex_match_full(regex, subject.data, (gssize)subject.length, 0, 0, &found, NULL);
    for (int start, end; g_match_info_matches(found); g_match_info_next(found, NULL))
        if (g_match_info_fetch_pos(found, 1, &start, &end) && start < end)
            *vector_push(marks) =
                (struct mark){.range = {range.start + (uint32_t)start, range.start + (uint32_t)end},
                              .capture = {.type = MARK_NAME, .value = SPACE_VALUE}};
}

/* A shell may call a function `log::note`, which users look up as they would in C++. */
static void split_off_qualifier(struct slice text, struct mark *mark)
{
    for (uint32_t at = mark->range.end - 1; at-- > mark->range.start + 1;) {
        if (text.data[at] == ':' && text.data[at - 1] == ':') {
            mark->qualifier = (struct range){mark->range.start, at - 1};
            mark->range.start = at + 1;
            return;
        }
    }
}

static void mark_match(const struct compiled_query *compiled, const TSQueryMatch *match,
                       struct slice text, mark_vector *marks)
{
    const struct pattern *pattern = &compiled->patterns[match->pattern_index];
    VECTOR_FOREACH (const struct predicate, predicate, &pattern->predicates) {
        if (holds(predicate, match, text) == predicate->is_negated)
            return;
        if (predicate->type == PREDICATE_NAMES)
            mark_names_in(predicate->regex, text, captured(match, predicate->capture), marks);
    }
    struct mark mark = {.properties = pattern->properties, .pattern = match->pattern_index};
    for (uint16_t i = 0; match->capture_count > 1 && i < match->capture_count; i++) {
        enum mark_type type = compiled->captures[match->captures[i].index].type;
        if (type == MARK_EXTENT)
            mark.extent = range_of(match->captures[i].node);
        else if (type == MARK_QUALIFIER)
            mark.qualifier = range_of(match->captures[i].node);
        else if (type == MARK_AFTER)
            mark.after = range_of(match->captures[i].node).end;
    }
    for (uint16_t i = 0; i < match->capture_count; i++) {
        mark.capture = compiled->captures[match->captures[i].index];
        mark.range = range_of(match->captures[i].node);
        /* What error recovery supplies is empty. */
        if (mark.capture.type == MARK_IGNORED || mark.capture.type > MARK_NAME ||
            mark.range.start == mark.range.end)
            continue;
        *vector_push(marks) = mark;
        if (mark.capture.type == MARK_NAME ||
            (mark.capture.type == MARK_DEFINITION && mark.extent.end))
            split_off_qualifier(text, vector_last(marks));
    }
}

struct budget {
    const TSQueryCursor *cursor;
    uint64_t steps; /* left */
};

static bool is_spent(const struct budget *budget)
{
    return budget->steps == 0 || ts_query_cursor_did_exceed_match_limit(budget->cursor);
}

static bool note_progress(TSQueryCursorState *state)
{
    struct budget *budget = state->payload;
    budget->steps -= MIN(budget->steps, STEPS_PER_REPORT);
    return is_spent(budget);
}

/* At each node the cursor looks ahead to a named sibling, and does not report it. Only an error
 * can hold a long row of unnamed ones, such as brackets that were left open. */
static uint64_t steps_in_errors(TSNode root)
{
    uint64_t looks = 0, row = 0;
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    for (bool has_more = true; has_more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        row = ts_node_is_named(node) ? 0 : row + 1;
        looks += row;
        if (ts_node_has_error(node) && ts_tree_cursor_goto_first_child(&cursor))
            continue;
        while (has_more && !ts_tree_cursor_goto_next_sibling(&cursor))
            has_more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
    return looks / LOOKS_PER_STEP;
}

static void add_deep_roots(TSNode root, node_vector *roots)
{
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    unsigned depth = 0;
    for (bool has_more = true; has_more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool may_go_deeper = ts_node_descendant_count(node) - 1 > DEPTH_PER_RUN - depth;
        if (may_go_deeper && depth == DEPTH_PER_RUN) {
            *vector_push(roots) = node;
        } else if (may_go_deeper && ts_tree_cursor_goto_first_child(&cursor)) {
            depth++;
            continue;
        }
        for (; has_more && !ts_tree_cursor_goto_next_sibling(&cursor); depth--)
            has_more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
}

bool compiled_query_mark_tree(const struct compiled_query *compiled, TSNode root, struct slice text,
                              uint64_t steps, mark_vector *marks)
{
    if (steps_in_errors(root) > steps)
        return false;
    TSQueryCursor *cursor = ts_query_cursor_new();
    struct budget budget = {cursor, steps};
    TSQueryCursorOptions options = {&budget, note_progress};
    ts_query_cursor_set_match_limit(cursor, OPEN_MATCHES_MAX);
    ts_query_cursor_set_max_start_depth(cursor, DEPTH_PER_RUN);
    node_vector roots = {0};
    *vector_push(&roots) = root;
    for (size_t i = 0; i < roots.count && !is_spent(&budget); i++) {
        ts_query_cursor_exec_with_options(cursor, compiled->query, roots.items[i], &options);
        for (TSQueryMatch match; !is_spent(&budget) && ts_query_cursor_next_match(cursor, &match);)
            mark_match(compiled, &match, text, marks);
        add_deep_roots(roots.items[i], &roots);
    }
    vector_release(&roots);
    bool is_whole = !is_spent(&budget);
    ts_query_cursor_delete(cursor);
    return is_whole;
}
