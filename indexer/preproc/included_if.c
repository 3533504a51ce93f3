#include "preproc/included_if.h"

#include "preproc/conditions.h"
#include "preproc/include_graph.h"

/* A header that a target selects has few includers, and any other is not worth the reading. */
enum { SELECTED_MENTIONS_MAX = 16 };

/* Adds the distinct conditions under which `includer` includes `path`. False if one is empty. */
static bool add_conditions(struct source *includer, const char *path, GPtrArray *conditions)
{
    VECTOR_FOREACH (const struct include, include, source_includes(includer)) {
        if (!include_may_mean(include, path))
            continue;
        g_autofree char *condition = source_condition_text(includer, include->start);
        if (!*condition || conditions->len == SELECTED_MENTIONS_MAX)
            return false;
        if (!g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, NULL))
            g_ptr_array_add(conditions, g_steal_pointer(&condition));
    }
    return true;
}

static char *inclusion_condition(struct snapshot *snapshot, const char *path, GError **error)
{
    g_autoptr(file_vector) mentions =
        possible_includers(snapshot, path, SELECTED_MENTIONS_MAX, error);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(Source) includer = source_new();
    bool is_conditional = mentions != NULL;
    for (size_t i = 0; is_conditional && i < mentions->count; i++) {
        const struct indexed_file *mention = &mentions->items[i];
        if (language_has_preprocessor(mention->language) && strcmp(mention->path, path) != 0)
            is_conditional = source_load(includer, snapshot, mention, error) &&
                             add_conditions(includer, path, conditions);
    }
    return is_conditional ? g_strjoinv(" || ", (char **)conditions->pdata) : g_strdup("");
}

static void clear_condition(void *data)
{
    g_free(*(char **)data);
}

const char *source_included_if(struct source *source, const struct hit *hit)
{
    static const struct cache_slot slot = {sizeof(char *), clear_condition};
    const char *path = source_file(source)->path;
    if (hit->role != ROLE_DEF || hit->binding != NONE || hit->kind == KIND_MEMBER ||
        !source_snapshot(source) || !language_has_preprocessor(source_language(source)) ||
        path_is_translation_unit(path))
        return "";
    char **condition = source_cache(source, &slot);
    if (!*condition)
        *condition = inclusion_condition(source_snapshot(source), path, source_late_error(source));
    return *condition;
}
