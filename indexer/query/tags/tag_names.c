/* The questions of tag.h about names. */
#include "query/symbols/names.h"
#include "query/tags/tag_parts.h"
#include "query/text/regex.h"
#include "snapshot/files.h"
#include "util/order.h"

#include <stdlib.h>

struct name_pattern {
    struct regex *regex;
    struct regex_matcher *matcher;
};

static bool name_matches(struct slice name, void *data)
{
    const struct name_pattern *pattern = data;
    return regex_matches(pattern->regex, pattern->matcher, name);
}

/* What every name that the expression matches starts with. */
static char *anchored_prefix(const char *expression)
{
    if (*expression != '^' || strchr(expression, '|'))
        return g_strdup("");
    size_t length = strspn(expression + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    bool is_last_optional =
        length && expression[length + 1] && strchr("*?{+", expression[length + 1]);
    return g_strndup(expression + 1, length - is_last_optional);
}

static GPtrArray *names_matching(struct snapshot *snapshot, const struct tag_request *request,
                                 const char *expression, enum word_flag use, GError **error)
{
    unsigned flags = REGEX_BYTES | (request->ignores_case ? REGEX_IGNORE_CASE : 0);
    struct name_pattern pattern = {regex_new(expression, flags, NULL, error), regex_matcher_new(0)};
    g_autofree char *prefix = anchored_prefix(expression);
    struct name_choice choice = {
        .prefix = prefix, .flags = use, .accepts = name_matches, .data = &pattern};
    GPtrArray *names = pattern.regex ? query_choose_names(snapshot, &choice, error) : NULL;
    if (names && regex_gave_up(pattern.matcher)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "the pattern takes too many steps");
        g_clear_pointer(&names, g_ptr_array_unref);
    }
    regex_free(pattern.regex);
    regex_matcher_free(pattern.matcher);
    return names;
}

/* The names that start with the pattern, as plain text, and go on as `rest` says. */
static GPtrArray *names_starting(struct snapshot *snapshot, const struct tag_request *request,
                                 const char *rest, enum word_flag use, GError **error)
{
    g_autoptr(GString) expression = g_string_new("^");
    regex_append_literal(expression, slice_of(request->pattern));
    return names_matching(snapshot, request, g_string_append(expression, rest)->str, use, error);
}

static bool is_regex(const struct tag_request *request)
{
    return !request->is_literal && posix_pattern_is_regex(request->pattern);
}

GPtrArray *tags_list_names(struct snapshot *snapshot, const struct tag_request *request,
                           GError **error)
{
    enum word_flag use = request->classes & TAG_SYMBOL ? WORD_NAME : WORD_GLOBAL_DEF;
    if (is_regex(request)) {
        g_autofree char *expression = tag_expression(request);
        return names_matching(snapshot, request, expression, use, error);
    }
    if (request->ignores_case)
        return names_starting(snapshot, request, "$", use, error);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (*request->pattern)
        g_ptr_array_add(names, g_strdup(request->pattern));
    return names;
}

bool tags_of_names(struct snapshot *snapshot, const struct tag_request *request, GError **error)
{
    bool is_one_name = !is_regex(request) && !request->ignores_case;
    g_autoptr(GPtrArray) names = tags_list_names(snapshot, request, error);
    return names && tag_sweep(snapshot, request, names, is_one_name, error);
}

static bool holds(const GPtrArray *sorted, const char *name)
{
    return sorted->len && bsearch(&name, sorted->pdata, sorted->len, sizeof name, compare_strings);
}

GPtrArray *tags_complete_name(struct snapshot *snapshot, const struct tag_request *request,
                              GError **error)
{
    g_autoptr(GPtrArray) defined = names_starting(snapshot, request, "", WORD_GLOBAL_DEF, error);
    if (!defined || request->classes == TAG_DEFINITION)
        return g_steal_pointer(&defined);
    g_autoptr(GPtrArray) used = names_starting(snapshot, request, "", WORD_USED, error);
    if (!used)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < used->len; i++)
        if (request->classes & (holds(defined, used->pdata[i]) ? TAG_REFERENCE : TAG_SYMBOL))
            g_ptr_array_add(names, g_strdup(used->pdata[i]));
    return g_steal_pointer(&names);
}

struct context {
    const char *path;
    uint32_t line;
    bool has_many_names;
    unsigned class;
};

static bool note_definition(const struct tag *tag, void *data)
{
    struct context *context = data;
    bool is_here = tag->line == context->line && strcmp(tag->path, context->path) == 0;
    context->class = is_here ? TAG_REFERENCE : TAG_DEFINITION;
    /* For each name, the file itself comes first. */
    return !is_here && (context->has_many_names || strcmp(tag->path, context->path) == 0);
}

bool tags_class_at(struct snapshot *snapshot, const struct tag_request *request, const char *path,
                   uint32_t line, unsigned *class, GError **error)
{
    struct context context = {path, line, request->ignores_case, TAG_SYMBOL};
    struct tag_request definitions = {.pattern = request->pattern,
                                      .is_literal = true,
                                      .ignores_case = request->ignores_case,
                                      .classes = TAG_DEFINITION,
                                      .folder = "",
                                      .near = path,
                                      .visit = note_definition,
                                      .data = &context};
    bool ok = tags_of_names(snapshot, &definitions, error);
    *class = context.class;
    return ok;
}

/* `classes` remembers the answer for each name. 0 is failure. */
static unsigned class_of_use(struct snapshot *snapshot, struct slice name, GHashTable *classes,
                             GError **error)
{
    g_autofree char *word = slice_dup(name);
    unsigned class = GPOINTER_TO_UINT(g_hash_table_lookup(classes, word));
    g_autoptr(file_vector) files =
        class ? NULL : snapshot_files_with_word(snapshot, word, WORD_GLOBAL_DEF, error);
    if (files) {
        class = files->count ? TAG_REFERENCE : TAG_SYMBOL;
        g_hash_table_insert(classes, g_steal_pointer(&word), GUINT_TO_POINTER(class));
    }
    return class;
}

static bool visit_file(struct snapshot *snapshot, const struct tag_request *request,
                       struct source *source, const char *path, GError **error)
{
    g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(source, hits);
    VECTOR_FOREACH (struct hit, hit, hits) {
        if (!tag_hit_passes(request->classes, hit))
            continue;
        unsigned class = request->classes == TAG_DEFINITION
                             ? TAG_DEFINITION
                             : class_of_use(snapshot, hit->name, classes, error);
        if (!(class & request->classes) && class)
            continue;
        struct tag tag = tag_of_hit(source, hit);
        tag.path = path;
        if (!class || !request->visit(&tag, request->data) || request->is_one_a_file)
            return class != 0;
    }
    return true;
}

bool tags_of_file(struct snapshot *snapshot, const struct tag_request *request, const char *path,
                  GError **error)
{
    g_autoptr(file_vector) file = snapshot_file(snapshot, path, error);
    if (!file)
        return false;
    if (file->count == 0 || !tag_is_source(&file->items[0]))
        return fail(error, ERROR_NOT_FOUND, "'%s' is not a source file", path);
    if (!g_str_has_prefix(path, request->folder))
        return true;
    g_autoptr(Source) source = source_new();
    return tag_load_present(source, snapshot, request, path, error) &&
           visit_file(snapshot, request, source, path, error);
}
