#include "preproc/assumptions.h"

#include "facts/kconfig.h"
#include "facts/name.h"

struct assumptions {
    GHashTable *by_name; /* struct assumption */
    bool has_options, has_all_options;
};

static struct assumption flag(bool is_defined)
{
    return (struct assumption){is_defined, .value = {.bits = is_defined, .is_known = true}};
}

static void assume(struct assumptions *assumptions, const char *name, struct assumption assumption)
{
    const struct assumption *before = g_hash_table_lookup(assumptions->by_name, name);
    if (!assumption.is_implied || !before || before->is_implied)
        g_hash_table_insert(assumptions->by_name, g_strdup(name),
                            g_memdup2(&assumption, sizeof assumption));
}

/* As Kconfig defines them for y, m or n. */
static void assume_option(struct assumptions *assumptions, const char *name, char value)
{
    g_autofree char *module = g_strconcat(name, OPTION_MODULE_SUFFIX, NULL);
    struct assumption as_module = flag(value == 'm');
    as_module.is_implied = true;
    assume(assumptions, name, flag(value == 'y'));
    assume(assumptions, module, as_module);
}

static bool add_item(struct assumptions *assumptions, const char *item, GError **error)
{
    g_autofree char *copy = g_strdup(item);
    const char *text = g_strstrip(copy);
    const char *name = text + (*text == '!');
    bool is_option = g_str_has_prefix(name, OPTION_PREFIX);
    assumptions->has_options |= is_option;
    if (strcmp(text, ASSUME_NO_OTHER_OPTION) == 0)
        return assumptions->has_all_options = true;
    const char *end = name;
    while (is_name_byte(*end))
        end++;
    if (end == name || g_ascii_isdigit(*name) || (*end && (*end != '=' || name != text)))
        return fail(error, ERROR_INVALID, "cannot assume '%s': write NAME, !NAME or NAME=NUMBER",
                    item);
    g_autofree char *key = g_strndup(name, (size_t)(end - name));
    if (is_option && strlen(end) == strlen("=y") && strchr("ymn", end[1])) {
        assume_option(assumptions, key, end[1]);
        return true;
    }
    struct assumption assumption = flag(name == text);
    if (*end)
        assumption.value = condition_value(NULL, end + 1);
    if (!assumption.value.is_known && end[1] != '"')
        return fail(error, ERROR_INVALID, "cannot assume '%s': its value is no number", item);
    assume(assumptions, key, assumption);
    return true;
}

struct assumptions *assumptions_new(const char *const *items, GError **error)
{
    struct assumptions *assumptions = g_new0(struct assumptions, 1);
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
    static const struct assumption omitted = {.value.is_known = true, .is_omitted = true};
    const struct assumption *named = g_hash_table_lookup(assumptions->by_name, key);
    return !named && assumptions->has_all_options && option_at(name).length ? &omitted : named;
}

bool assumptions_have_options(const struct assumptions *assumptions)
{
    return assumptions->has_options;
}

enum truth assumptions_judge(const struct assumptions *assumptions, const char *condition)
{
    struct number value = condition_value(assumptions, condition);
    return !value.is_known ? TRUTH_UNKNOWN : value.bits ? TRUTH_TRUE : TRUTH_FALSE;
}
