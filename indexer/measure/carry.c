#include "measure/carry.h"

#include "git/diff.h"
#include "snapshot/line_map.h"
#include "util/count.h"
#include "util/hash.h"
#include "util/order.h"

struct keyed_function {
    uint32_t name, number;
    uint64_t body; /* a hash of its lines of code */
};
typedef VECTOR(struct keyed_function) keyed_vector;

/* One of the two texts. */
struct text_side {
    const struct fingerprint *print;
    keyed_vector left; /* the functions that have no counterpart yet */
    bool *is_paired;   /* by line less one */
};

static const struct function_span *span_of(const struct text_side *side,
                                           const struct keyed_function *function)
{
    return &side->print->functions.items[function->number];
}

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed_function *a = left, *b = right;
    return a->name != b->name ? count_compare(a->name, b->name) : count_compare(a->body, b->body);
}

static struct text_side side_of(const struct fingerprint *print)
{
    struct text_side side = {print, .is_paired = g_new0(bool, print->lines.count + 1)};
    for (uint32_t i = 0; i < print->functions.count; i++) {
        const struct function_span *span = &print->functions.items[i];
        struct keyed_function function = {span->name, i, 0};
        for (uint32_t line = span->first_line; line <= span->last_line; line++)
            if (fingerprint_has_code(print, line))
                function.body = XXH3_64bits_withSeed(&print->lines.items[line - 1],
                                                     sizeof(uint32_t), function.body);
        *vector_push(&side.left) = function;
    }
    vector_sort(&side.left, compare_keyed);
    return side;
}

static void pair_lines(struct carry *carry, struct text_side *sides, uint32_t old, uint32_t new)
{
    if (sides[SIDE_OLD].is_paired[old - 1] || sides[SIDE_NEW].is_paired[new - 1])
        return;
    carry->lines.items[old - 1] = new;
    sides[SIDE_OLD].is_paired[old - 1] = sides[SIDE_NEW].is_paired[new - 1] = true;
}

static void pair_functions(struct carry *carry, struct text_side *sides, struct keyed_function *old,
                           struct keyed_function *new)
{
    const struct function_span *from = span_of(&sides[SIDE_OLD], old);
    const struct function_span *to = span_of(&sides[SIDE_NEW], new);
    bool is_changed = old->body != new->body;
    carry->functions.items[old->number] =
        (struct carried_function){from->definition, to->definition, to->line, is_changed};
    for (uint32_t a = from->first_line, b = to->first_line;
         !is_changed && a <= from->last_line && b <= to->last_line;) {
        if (!fingerprint_has_code(sides[SIDE_OLD].print, a))
            a++;
        else if (!fingerprint_has_code(sides[SIDE_NEW].print, b))
            b++;
        else
            pair_lines(carry, sides, a++, b++);
    }
    old->number = new->number = NONE;
}

/* Pairs those that have the same key, in the order of the text. */
static void pair_left_functions(struct carry *carry, struct text_side *sides, bool by_body)
{
    keyed_vector *old = &sides[SIDE_OLD].left, *new = &sides[SIDE_NEW].left;
    for (size_t i = 0, j = 0; i < old->count && j < new->count;) {
        int order = by_body ? compare_keyed(&old->items[i], &new->items[j])
                            : count_compare(old->items[i].name, new->items[j].name);
        if (order == 0)
            pair_functions(carry, sides, &old->items[i], &new->items[j]);
        i += order <= 0;
        j += order >= 0;
    }
    for (int side = 0; side < SIDE_COUNT; side++)
        VECTOR_KEEP(struct keyed_function, function, &sides[side].left, function->number != NONE);
}

static int compare_in_text_order(const void *left, const void *right)
{
    const struct keyed_function *a = left, *b = right;
    return a->name != b->name ? count_compare(a->name, b->name)
                              : count_compare(a->number, b->number);
}

struct keyed_line {
    uint32_t line;
    uint32_t key; /* with the name of its function, so that no `}` is taken for another's */
};
typedef VECTOR(struct keyed_line) keyed_line_vector;

static keyed_line_vector left_lines(const struct text_side *side)
{
    const struct fingerprint *print = side->print;
    g_autofree uint32_t *owners = g_new0(uint32_t, print->lines.count + 1);
    VECTOR_FOREACH (const struct function_span, span, &print->functions)
        for (uint32_t line = span->first_line; line <= span->last_line; line++)
            owners[line - 1] = span->name;
    keyed_line_vector lines = {0};
    for (uint32_t i = 0; i < print->lines.count; i++)
        if (print->lines.items[i] && !side->is_paired[i])
            *vector_push(&lines) = (struct keyed_line){i + 1, print->lines.items[i] ^ owners[i]};
    return lines;
}

enum { KEY_WIDTH = sizeof "01234567" };

static GString *text_of_keys(const struct keyed_line *lines, size_t count)
{
    GString *text = g_string_sized_new(count * KEY_WIDTH);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%08x\n", lines[i].key);
    return text;
}

/* Most edits are in one place, and then no git is needed. */
static void pair_left_lines(struct carry *carry, struct text_side *sides)
{
    keyed_line_vector old = left_lines(&sides[SIDE_OLD]), new = left_lines(&sides[SIDE_NEW]);
    size_t start = 0;
    for (; start < MIN(old.count, new.count) && old.items[start].key == new.items[start].key;
         start++)
        pair_lines(carry, sides, old.items[start].line, new.items[start].line);
    while (start < MIN(old.count, new.count) && vector_last(&old)->key == vector_last(&new)->key)
        pair_lines(carry, sides, old.items[--old.count].line, new.items[--new.count].line);
    if (start < MIN(old.count, new.count) && start + 1 < MAX(old.count, new.count)) {
        g_autoptr(GString) before = text_of_keys(old.items + start, old.count - start);
        g_autoptr(GString) after = text_of_keys(new.items + start, new.count - start);
        g_autoptr(line_map) map = line_map_between(slice_of_string(before), slice_of_string(after));
        VECTOR_FOREACH (const struct moved_line, moved, map)
            pair_lines(carry, sides, old.items[start + moved->old_start / KEY_WIDTH].line,
                       new.items[start + moved->new_start / KEY_WIDTH].line);
    }
    vector_release(&old);
    vector_release(&new);
}

void carry_between(struct carry *carry, const struct fingerprint *old,
                   const struct fingerprint *new)
{
    struct text_side sides[SIDE_COUNT] = {side_of(old), side_of(new)};
    for (size_t i = 0; i < old->lines.count; i++)
        *vector_push(&carry->lines) = 0;
    VECTOR_FOREACH (const struct function_span, span, &old->functions)
        *vector_push(&carry->functions) =
            (struct carried_function){span->definition, NONE, 0, true};

    pair_left_functions(carry, sides, true);
    VECTOR_FOREACH (const struct keyed_function, function, &sides[SIDE_NEW].left)
        *vector_push(&carry->changed) = span_of(&sides[SIDE_NEW], function)->definition;
    vector_sort(&carry->changed, compare_u32);
    for (int side = 0; side < SIDE_COUNT; side++)
        vector_sort(&sides[side].left, compare_in_text_order);
    pair_left_functions(carry, sides, false);
    pair_left_lines(carry, sides);

    for (int side = 0; side < SIDE_COUNT; side++) {
        vector_release(&sides[side].left);
        g_free(sides[side].is_paired);
    }
}

void carry_release(struct carry *carry)
{
    vector_release(&carry->lines);
    vector_release(&carry->functions);
    vector_release(&carry->changed);
}

uint32_t carry_line(const struct carry *carry, uint32_t line)
{
    return line - 1 < carry->lines.count ? carry->lines.items[line - 1] : 0;
}

struct carried_function carry_function(const struct carry *carry, uint32_t definition,
                                       uint32_t line)
{
    VECTOR_FOREACH_BETWEEN (struct carried_function, function, &carry->functions, old_definition,
                            definition, definition)
        return *function;
    line = carry_line(carry, line);
    return (struct carried_function){definition, NONE, line, line == 0};
}

bool carry_is_changed(const struct carry *carry, uint32_t definition)
{
    return vector_search(&carry->changed, &definition, compare_u32) != NULL;
}

static int compare_function_lines(const void *left, const void *right)
{
    const struct covered_function *a = left, *b = right;
    return count_compare(a->line, b->line);
}

void carry_coverage(const struct carry *carry, struct coverage_record *record)
{
    VECTOR_KEEP(struct covered_line, line, &record->lines,
                (line->line = carry_line(carry, line->line)) != 0);
    VECTOR_KEEP(struct covered_branch, branch, &record->branches,
                (branch->line = carry_line(carry, branch->line)) != 0);
    VECTOR_FOREACH (struct covered_function, function, &record->functions) {
        struct carried_function now = carry_function(carry, function->definition, function->line);
        uint32_t line = carry_line(carry, function->line);
        function->is_stale = now.is_changed;
        function->line = line ? line : now.line;
        function->definition = now.definition;
    }
    vector_sort(&record->lines, compare_u32);
    vector_sort(&record->branches, compare_u32);
    vector_sort(&record->functions, compare_function_lines);
}

static bool keep_unchanged(const struct carry *carry, uint32_t *definition)
{
    struct carried_function now = carry_function(carry, *definition, 0);
    *definition = now.definition;
    return !now.is_changed;
}

void carry_heat(const struct carry *carry, struct heat_record *record)
{
    VECTOR_KEEP(struct hot_line, line, &record->lines,
                (line->line = carry_line(carry, line->line)) != 0);
    VECTOR_KEEP(struct hot_definition, function, &record->definitions,
                keep_unchanged(carry, &function->definition));
    VECTOR_KEEP(struct hot_call, call, &record->calls, keep_unchanged(carry, &call->definition));
    vector_sort(&record->lines, compare_u32);
    vector_sort(&record->definitions, compare_u32);
    vector_sort(&record->calls, compare_u32);
}
