/* Each of cscope's queries, as a question for query/. */
#include "cli/compat/cscope.h"
#include "query/calls/calls.h"
#include "query/calls/code_places.h"
#include "query/tags/name_set.h"
#include "query/tags/tag.h"
#include "query/text/includers.h"
#include "query/text/regex.h"
#include "snapshot/sweep.h"

#include <stdlib.h>

struct cscope_search {
    struct snapshot *snapshot;
    const struct cscope_options *options;
    char *pattern;
    struct viewpoint viewpoint; /* zero where paths start at the root */
    GString *rows, *inner_rows; /* those that are in a function come last for some queries */

    /* What the hits of a file come from: one of these. */
    struct name_set *names;
    struct regex *included;
    GHashTable *sites; /* by path: an array of struct hit */
};

static char *shown_path(const struct cscope_search *finder, const char *path)
{
    const struct cscope_options *options = finder->options;
    GString *shown = g_string_new(NULL);
    viewpoint_path(&finder->viewpoint, path, shown);
    if (options->is_global) {
        g_string_replace(shown, "%", "%25", 0);
        g_string_replace(shown, " ", "%20", 0);
        g_string_replace(shown, "\t", "%09", 0);
    }
    return g_string_free(shown, FALSE);
}

static bool find_hits(const struct cscope_search *finder, struct source *source, const char *path,
                      hit_vector *hits, GError **error)
{
    if (finder->included)
        return includers_hits(finder->included, source, hits, error);
    if (finder->names) {
        name_set_hits(finder->names, source, hits);
        return true;
    }
    const hit_vector *sites = g_hash_table_lookup(finder->sites, path);
    hits->count = 0;
    vector_append(hits, sites->items, sites->count);
    return true;
}

static struct slice context_of(const struct cscope_search *finder, struct source *source,
                               const struct hit *hit)
{
    enum cscope_field field = finder->options->field;
    return field == FIELD_DEFINITION                              ? slice_of(finder->pattern)
           : field == FIELD_CALLEES || finder->options->is_global ? hit->name
           : field == FIELD_INCLUDERS                             ? (struct slice){0}
                                      : code_caller_at(source, hit->offset).name;
}

/* Leaves the rows outside functions in `found`, then a NUL, then the others. */
static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error)
{
    const struct cscope_search *finder = data;
    enum cscope_field field = finder->options->field;
    if (!find_hits(finder, source, file->path, hits, error))
        return false;
    g_autofree char *path = shown_path(finder, file->path);
    g_autoptr(GString) inner = g_string_new(NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct line line = source_line_at(source, hit->offset);
        if (field == FIELD_ASSIGNMENTS && !code_assigns(source, hit))
            continue;
        struct slice context = context_of(finder, source, hit);
        if (!g_hash_table_add(shown, g_strdup_printf("%u %.*s", line.number, (int)context.length,
                                                     context.data ? context.data : "")))
            continue;
        bool comes_last = context.data && (field == FIELD_SYMBOL || field == FIELD_ASSIGNMENTS);
        cscope_row_of_code(comes_last ? inner : found, path, context, source, hit);
    }
    g_string_append_len(g_string_append_c(found, 0), inner->str, (gssize)inner->len);
    return true;
}

static bool take(const struct indexed_file *file G_GNUC_UNUSED, struct slice found, void *data)
{
    struct cscope_search *finder = data;
    g_string_append(finder->rows, found.data);
    g_string_append(finder->inner_rows, found.data + strlen(found.data) + 1);
    return true;
}

static bool list_hits(struct cscope_search *finder, const file_vector *files, GError **error)
{
    struct sweep_job job = {.examine = examine, .take = take, .data = finder};
    return sweep_files(finder->snapshot, files, &job, error);
}

/* The names that the pattern matches as a whole. */
static GPtrArray *find_names(const struct cscope_search *finder, GError **error)
{
    const char *pattern = finder->pattern;
    bool is_cxx_name = strstr(pattern, "::") || (g_str_has_prefix(pattern, "operator") &&
                                                 !strpbrk(pattern + strlen("operator"), "._"));
    bool is_regex = !is_cxx_name && posix_pattern_is_regex(pattern);
    g_autofree char *whole = g_strdup_printf(strchr(pattern, '|') ? "^(%s)$" : "^%s$", pattern);
    struct tag_request request = {
        .pattern = is_regex ? whole : pattern,
        .is_literal = !is_regex,
        .ignores_case = finder->options->ignores_case && !is_cxx_name,
        .classes = finder->options->field == FIELD_DEFINITION ? TAG_DEFINITION : TAG_SYMBOL};
    return tags_list_names(finder->snapshot, &request, error);
}

static bool list_names(struct cscope_search *finder, GError **error)
{
    g_autoptr(GPtrArray) names = find_names(finder, error);
    bool wants_definitions = finder->options->field == FIELD_DEFINITION;
    finder->names = names ? name_set_new(finder->snapshot, names, wants_definitions, error) : NULL;
    bool ok = finder->names && list_hits(finder, name_set_files(finder->names), error);
    name_set_free(finder->names);
    return ok;
}

static void add_site(struct cscope_search *finder, const struct call_site *site, file_vector *files,
                     GStringChunk *strings)
{
    hit_vector *hits = g_hash_table_lookup(finder->sites, site->file->path);
    if (!hits) {
        struct indexed_file file = *site->file;
        *vector_push(files) = file;
        hits = hit_vector_new();
        g_hash_table_insert(finder->sites, (char *)file.path, hits);
    }
    struct hit hit = {.name = slice_of(g_string_chunk_insert_const(strings, site->name)),
                      .offset = site->offset};
    *vector_push(hits) = hit;
}

static void sort_sites(void *path G_GNUC_UNUSED, void *hits, void *data G_GNUC_UNUSED)
{
    vector_sort((hit_vector *)hits, hit_compare_offsets);
}

static bool list_calls(struct cscope_search *finder, enum call_direction direction, GError **error)
{
    g_autoptr(GPtrArray) names = find_names(finder, error);
    g_autoptr(file_vector) files = file_vector_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 12);
    g_autoptr(GHashTable) sites =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)hit_vector_free);
    finder->sites = sites;
    bool ok = names != NULL;
    for (guint i = 0; ok && i < names->len; i++) {
        struct call_graph graph;
        ok = query_calls(
            finder->snapshot,
            &(struct call_request){
                {.name = names->pdata[i], .access = ACCESS_CALL}, direction, 1, .is_by_name = true},
            &graph, error);
        VECTOR_FOREACH (const struct call_site, site, &graph.sites)
            add_site(finder, site, files, strings);
        call_graph_release(&graph);
    }
    g_hash_table_foreach(sites, sort_sites, NULL);
    files_sort(files);
    return ok && list_hits(finder, files, error);
}

static bool list_includers(struct cscope_search *finder, GError **error)
{
    bool ignores_case = finder->options->ignores_case;
    g_autofree char *expression = posix_pattern_translate(finder->pattern, false);
    finder->included = regex_new(expression, ignores_case ? REGEX_IGNORE_CASE : 0, NULL, error);
    g_autoptr(file_vector) files =
        finder->included ? includers_files(finder->snapshot, expression, ignores_case, error)
                         : NULL;
    bool ok = files && list_hits(finder, files, error);
    regex_free(finder->included);
    return ok;
}

static bool append_tag(const struct tag *tag, void *data)
{
    struct cscope_search *finder = data;
    const char *prefix = finder->options->prefix;
    bool is_file = finder->options->field == FIELD_FILE;
    g_autofree char *path = shown_path(finder, tag->path);
    g_autofree char *prefixed =
        prefix && !is_file && *path != '/' ? g_strconcat(prefix, "/", path, NULL) : NULL;
    struct slice unknown = slice_of("<unknown>");
    cscope_row_start(finder->rows, prefixed ? prefixed : path, unknown, tag->line);
    cscope_row_end(finder->rows, is_file ? unknown : tag->text);
    return true;
}

static bool list(struct cscope_search *finder, GError **error)
{
    enum cscope_field field = finder->options->field;
    struct tag_request request = {.pattern = finder->options->pattern,
                                  .is_literal = field == FIELD_TEXT || field == FIELD_CHANGE,
                                  .ignores_case = finder->options->ignores_case,
                                  .files = TAG_SOURCES,
                                  .folder = "",
                                  .visit = append_tag,
                                  .data = finder};
    switch (field) {
    case FIELD_CALLEES:
    case FIELD_CALLERS:
        return list_calls(finder, field == FIELD_CALLERS ? CALLERS : CALLEES, error);
    case FIELD_TEXT:
    case FIELD_CHANGE:
    case FIELD_EGREP:
        return tags_of_text(finder->snapshot, &request, NULL, error);
    case FIELD_FILE:
        return tags_of_paths(finder->snapshot, &request, error);
    case FIELD_INCLUDERS:
        return list_includers(finder, error);
    default:
        return list_names(finder, error);
    }
}

/* cscope's paths start where it built, which is the root unless its list led elsewhere. */
static void choose_viewpoint(struct cscope_search *finder, const struct cscope_database *database)
{
    struct viewpoint *viewpoint = &finder->viewpoint;
    *viewpoint = viewpoint_of(database->snapshot);
    g_autofree char *index = realpath(database->index_path, NULL);
    if (!viewpoint->root || (database->is_seen_from_here && !finder->options->wants_absolute))
        return;
    if (!finder->options->wants_absolute && ((index && g_str_has_prefix(index, viewpoint->root)) ||
                                             strcmp(viewpoint->root, viewpoint->working) == 0))
        viewpoint_clear(viewpoint);
    else
        *viewpoint->working = 0; /* which shares nothing with the root, so paths are absolute */
}

bool cscope_find(const struct cscope_database *database, const struct cscope_options *options,
                 GString *rows, GError **error)
{
    g_autofree char *pattern = g_strchomp(g_strdup(options->pattern));
    g_autoptr(GString) inner_rows = g_string_new(NULL);
    struct cscope_search finder = {database->snapshot, options, pattern, .rows = rows,
                                   .inner_rows = inner_rows};
    bool ok = snapshot_begin(database->snapshot, false, error);
    if (ok) {
        choose_viewpoint(&finder, database);
        ok = list(&finder, error);
    }
    snapshot_end(database->snapshot);
    viewpoint_clear(&finder.viewpoint);
    g_string_append_len(rows, inner_rows->str, (gssize)inner_rows->len);
    return ok;
}
