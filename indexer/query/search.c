#include "query/search.h"

#include "base/path.h"
#include "query/files.h"
#include "query/lookup.h"
#include "query/names.h"
#include "query/projects.h"

enum { SUGGESTION_LIMIT = 8, SUGGESTION_BUDGET_MS = 100 };

static const struct {
    const char *name;
    unsigned roles;      /* that its name may have; 0 for any */
    unsigned word_flags; /* of the names that it can find; 0 if it holds no name */
} field_table[SEARCH_FIELD_COUNT] = {
    [SEARCH_DEFS] = {"defs", BIT(ROLE_DEF), WORD_DEF},
    [SEARCH_REFS] = {"refs", 0, WORD_NAME},
    [SEARCH_PATH] = {"path", 0, 0},
};

struct search {
    struct query *query;
    struct lookup *lookups[SEARCH_FIELD_COUNT]; /* NULL for a field without a name */
    GArray *files;
    GArray *field_hits; /* scratch: the hits of one field in one file */
};

const char *search_field_name(enum search_field field)
{
    return field_table[field].name;
}

static bool open_lookups(struct search *search, const struct search_request *request,
                         GError **error)
{
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        if (!request->fields[field] || !field_table[field].word_flags)
            continue;
        struct lookup_request lookup = {.name = request->fields[field],
                                        .roles = field_table[field].roles};
        search->lookups[field] = lookup_new(search->query, &lookup, error);
        if (!search->lookups[field])
            return false;
    }
    return true;
}

/* The shortest list of postings, or NULL if no field holds a name. */
static const GArray *rarest_files(const struct search *search)
{
    const GArray *rarest = NULL;
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        const GArray *files = search->lookups[field] ? lookup_files(search->lookups[field]) : NULL;
        if (files && (!rarest || files->len < rarest->len))
            rarest = files;
    }
    return rarest;
}

static bool path_passes(const struct search_request *request, const char *path)
{
    const char *filter = request->fields[SEARCH_PATH];
    if (request->file && strcmp(request->file, path) != 0)
        return false;
    if (!filter)
        return true;
    if (filter[0] == '/')
        return query_path_matches(filter + 1, path);
    return strcasestr(path, filter) || query_path_matches(filter, path);
}

static int compare_paths(const void *left, const void *right)
{
    const struct indexed_file *a = left, *b = right;
    return strcmp(a->path, b->path);
}

static bool is_in_all_postings(const struct search *search, const struct indexed_file *file,
                               const GArray *known)
{
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        const GArray *files = search->lookups[field] ? lookup_files(search->lookups[field]) : known;
        if (files != known && !bsearch(file, files->data, files->len, sizeof *file, compare_paths))
            return false;
    }
    return true;
}

/* Reads the file where postings alone cannot tell. Clears `*matches` if a field has no hit. */
static bool confirm(struct search *search, struct source *source, const struct indexed_file *file,
                    bool *matches, GError **error)
{
    for (int field = 0; field < SEARCH_FIELD_COUNT && *matches; field++) {
        struct lookup *lookup = search->lookups[field];
        if (!lookup || lookup_is_exact(lookup))
            continue;
        if (!source_load(source, search->query, file, error))
            return false;
        lookup_hits(lookup, source, search->field_hits);
        if (!source_check(source, error))
            return false;
        *matches = search->field_hits->len > 0;
    }
    return true;
}

static bool keep_matches(struct search *search, const struct search_request *request,
                         const GArray *candidates, GError **error)
{
    struct source *source = source_new();
    bool ok = true;
    for (guint i = 0; ok && i < candidates->len; i++) {
        struct indexed_file file = g_array_index(candidates, struct indexed_file, i);
        bool matches =
            path_passes(request, file.path) && is_in_all_postings(search, &file, candidates);
        ok = confirm(search, source, &file, &matches, error);
        if (ok && matches) {
            file.path = g_strdup(file.path);
            g_array_append_val(search->files, file);
        }
    }
    source_free(source);
    return ok;
}

static bool find_files(struct search *search, const struct search_request *request, GError **error)
{
    const GArray *postings = rarest_files(search);
    if (postings)
        return keep_matches(search, request, postings, error);

    g_autoptr(GArray) all = query_files(search->query, request->file ? request->file : "", error);
    return all && keep_matches(search, request, all, error);
}

static int compare_folders_then_names(const void *left, const void *right)
{
    const struct indexed_file *a = left, *b = right;
    int order = slice_compare(path_folder(a->path), path_folder(b->path));
    return order ? order : strcmp(a->path, b->path);
}

struct search *search_new(struct query *query, const struct search_request *request, GError **error)
{
    if (request->projects && !query_choose_projects(query, request->projects, error))
        return NULL;
    struct search *search = g_new0(struct search, 1);
    search->query = query;
    search->files = file_list_new();
    search->field_hits = g_array_new(FALSE, FALSE, sizeof(struct hit));

    if (!open_lookups(search, request, error) || !find_files(search, request, error)) {
        search_free(search);
        return NULL;
    }
    g_array_sort(search->files, compare_folders_then_names);
    return search;
}

void search_free(struct search *search)
{
    if (!search)
        return;
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        lookup_free(search->lookups[field]);
    g_array_unref(search->files);
    g_array_unref(search->field_hits);
    g_free(search);
}

const GArray *search_files(const struct search *search)
{
    return search->files;
}

static int compare_offsets(const void *left, const void *right)
{
    const struct hit *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

void search_hits(struct search *search, struct source *source, GArray *hits)
{
    g_array_set_size(hits, 0);
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        if (!search->lookups[field])
            continue;
        lookup_hits(search->lookups[field], source, search->field_hits);
        g_array_append_vals(hits, search->field_hits->data, search->field_hits->len);
    }
    g_array_sort(hits, compare_offsets);

    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        struct hit hit = g_array_index(hits, struct hit, i);
        if (kept == 0 || g_array_index(hits, struct hit, kept - 1).offset != hit.offset)
            g_array_index(hits, struct hit, kept++) = hit;
    }
    g_array_set_size(hits, kept);
}

GPtrArray *search_suggest(struct search *search, enum search_field field, GError **error)
{
    const struct lookup *lookup = search->lookups[field];
    if (!lookup || lookup_files(lookup)->len > 0)
        return g_ptr_array_new();
    return query_suggest(search->query, lookup_name(lookup), field_table[field].word_flags,
                         SUGGESTION_LIMIT, SUGGESTION_BUDGET_MS, error);
}
