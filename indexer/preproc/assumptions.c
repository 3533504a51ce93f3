#include "preproc/assumptions.h"

#include "facts/name.h"

struct assumptions {
    GHashTable *by_name; /* struct assumption */
};

static bool add_item(struct assumptions *assumptions, const char *item, GError **error)
{
    g_autofree char *copy = g_strdup(item);
    const char *text = g_strstrip(copy);
    const char *name = text + (*text == '!');
    const char *end = name;
    while (is_name_byte(*end))
        end++;
    if (end == name || g_ascii_isdigit(*name) || (*end && (*end != '=' || name != text)))
        return fail(error, ERROR_INVALID, "cannot assume '%s': write NAME, !NAME or NAME=NUMBER",
                    item);
    struct assumption assumption = {name == text, {.bits = name == text, .is_known = true}};
    if (*end)
        assumption.value = condition_value(NULL, end + 1);
    if (!assumption.value.is_known)
        return fail(error, ERROR_INVALID, "cannot assume '%s': its value is no number", item);
    g_hash_table_insert(assumptions->by_name, g_strndup(name, (size_t)(end - name)),
                        g_memdup2(&assumption, sizeof assumption));
    return true;
}

struct assumptions *assumptions_new(const char *const *items, GError **error)
{
    struct assumptions *assumptions = g_new(struct assumptions, 1);
    assumptions->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (; *items && assumptions; items++)
        if (!add_item(assumptions, *items, error))
            g_clear_pointer(&assumptions, assumptions_free);
    return assumptions;
}

void assumptions_free(struct assumptions *assumptions)
{
    if (assumptions)
        g_hash_table_unref(assumptions->by_name);
    g_free(assumptions);
}

const struct assumption *assumptions_of(const struct assumptions *assumptions, struct slice name)
{
    g_autofree char *key = slice_dup(name);
    return g_hash_table_lookup(assumptions->by_name, key);
}

enum truth assumptions_judge(const struct assumptions *assumptions, const char *condition)
{
    struct number value = condition_value(assumptions, condition);
    return !value.is_known ? TRUTH_UNKNOWN : value.bits ? TRUTH_TRUE : TRUTH_FALSE;
}
