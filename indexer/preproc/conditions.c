
#include "preproc/conditions.h"

#include "facts/name.h"

/* Every occurrence under a condition repeats it, so long ones would make answers quadratic. */
enum { CONDITIONS_BYTES_MAX = 4096, SEPARATOR_BYTES = sizeof " && !()" - 1 };

/* Takes an arm's share of the bytes that are `left`, if it fits; if not, none are left. */
static bool fits(const struct stored_condition *arm, size_t *left)
{
    size_t needed = arm->expression.length + SEPARATOR_BYTES;
    *left -= MIN(needed, *left);
    return *left > 0;
}

/* Whether the expression is `defined(NAME)` and no more. */
static bool is_defined_test(struct slice test)
{
    struct slice prefix = slice_of("defined(");
    size_t at = prefix.length;
    if (!slice_starts_with(test, prefix))
        return false;
    while (at < test.length && is_name_byte(test.data[at]))
        at++;
    return at + 1 == test.length && test.data[at] == ')';
}

static void append_wrapped(GString *out, const char *before, struct slice test, const char *after)
{
    g_string_append(out, before);
    append_slice(out, test);
    g_string_append(out, after);
}

static void append_negated(GString *out, struct slice test)
{
    struct slice rest = {test.data + 1, test.length - 1};
    if (is_defined_test(test))
        append_wrapped(out, "!", test, "");
    else if (test.data[0] == '!' && is_defined_test(rest))
        append_wrapped(out, "", rest, "");
    else
        append_wrapped(out, "!(", test, ")");
}

static bool binds_loosely(struct slice test)
{
    return memmem(test.data, test.length, "||", 2) || memchr(test.data, '?', test.length);
}

/* An arm holds if its own test does, and that of no arm before it. */
static void append_arm(const struct stored_condition *arms, uint32_t index, size_t *left,
                       GString *out)
{
    if (!fits(&arms[index], left)) {
        g_string_append(out, "...");
        return;
    }
    g_autoptr(slice_vector) earlier = slice_vector_new();
    for (uint32_t at = arms[index].previous; at != NONE && *left; at = arms[at].previous) {
        if (!fits(&arms[at], left))
            g_string_append(out, "...");
        else if (arms[at].expression.length)
            *vector_push(earlier) = arms[at].expression;
    }
    for (guint i = earlier->count; i-- > 0;) {
        g_string_append(out, out->len ? " && " : "");
        append_negated(out, earlier->items[i]);
    }
    struct slice own = arms[index].expression;
    if (out->len && binds_loosely(own))
        append_wrapped(out, " && (", own, ")");
    else if (own.length)
        append_wrapped(out, out->len ? " && " : "", own, "");
}

uint32_t source_arm_at(struct source *source, uint32_t offset)
{
    const struct stored_condition *arms = source_arms(source)->items;
    uint32_t at = (uint32_t)VECTOR_LOWER_BOUND(struct stored_condition, source_arms(source), start,
                                               offset + 1) -
                  1;
    while (at != NONE && offset >= arms[at].end)
        at = arms[at].outer;
    return at;
}

bool source_is_unconditional(struct source *source, uint32_t offset, uint32_t use)
{
    const struct stored_condition *arms = source_arms(source)->items;
    for (uint32_t at = source_arm_at(source, offset); at != NONE; at = arms[at].outer) {
        bool is_guard = !arms[at].expression.length && arms[at].previous == NONE;
        if (!is_guard && (use < arms[at].start || use >= arms[at].end))
            return false;
    }
    return true;
}

static bool are_opposite(struct slice negated, struct slice plain)
{
    return negated.length == plain.length + 1 && *negated.data == '!' && is_defined_test(plain) &&
           slice_equal((struct slice){negated.data + 1, plain.length}, plain);
}

/* Whether `arm` holds only where `other` does not. */
static bool denies(const struct stored_condition *arms, uint32_t arm, uint32_t other)
{
    enum { ARMS_MAX = 200 };
    uint32_t at = arms[arm].previous;
    for (int i = 0; at != NONE && i < ARMS_MAX; i++, at = arms[at].previous)
        if (at == other || (arms[at].expression.length &&
                            slice_equal(arms[at].expression, arms[other].expression)))
            return true;
    return are_opposite(arms[arm].expression, arms[other].expression);
}

bool source_arms_exclude(struct source *source, uint32_t a, uint32_t b)
{
    enum { NESTING_MAX = 16 };
    const struct stored_condition *arms = source_arms(source)->items;
    uint32_t left = source_arm_at(source, a), innermost = source_arm_at(source, b);
    for (int i = 0; left != NONE && i < NESTING_MAX; i++, left = arms[left].outer) {
        uint32_t right = innermost;
        for (int j = 0; right != NONE && right != left && j < NESTING_MAX;
             j++, right = arms[right].outer)
            if (denies(arms, left, right) || denies(arms, right, left))
                return true;
    }
    return false;
}

char **source_conditions(struct source *source, uint32_t offset)
{
    uint32_t innermost = source_arm_at(source, offset);
    const struct stored_condition *arms = source_arms(source)->items;
    GPtrArray *conditions = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    size_t left = CONDITIONS_BYTES_MAX;
    for (uint32_t at = innermost; at != NONE && left; at = arms[at].outer) {
        g_string_truncate(text, 0);
        append_arm(arms, at, &left, text);
        if (text->len)
            g_ptr_array_insert(conditions, 0, g_strdup(text->str));
    }
    g_ptr_array_add(conditions, NULL);
    return (char **)g_ptr_array_free(conditions, FALSE);
}

char *source_condition_text(struct source *source, uint32_t offset)
{
    g_auto(GStrv) conditions = source_conditions(source, offset);
    GString *text = g_string_new(NULL);
    for (char **condition = conditions; *condition; condition++) {
        bool wraps = conditions[1] && binds_loosely(slice_of(*condition));
        g_string_append(text, text->len ? " && " : "");
        append_wrapped(text, wraps ? "(" : "", slice_of(*condition), wraps ? ")" : "");
    }
    return g_string_free(text, FALSE);
}
