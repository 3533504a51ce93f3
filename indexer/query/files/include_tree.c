#include "query/files/include_tree.h"

#include "preproc/conditions.h"
#include "preproc/target.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

struct include_search {
    struct snapshot *snapshot;
    const struct include_request *request;
    struct include_tree *tree;
    struct target *target; /* NULL if nothing is assumed */
    struct source *source;
    inclusion_vector *inclusions;
    size_t files_left;
};

static bool is_wanted(const struct include_search *search, const struct include_step *step)
{
    const struct include_request *request = search->request;
    const struct indexed_file *file = include_step_file(step, request->wants_includers);
    return !(step->inclusion.is_unsure && request->only_resolved) &&
           (file->path ? path_filters_pass(request->paths, file->path) &&
                             snapshot_admits(search->snapshot, file)
                       : path_filters_pass(request->paths, ""));
}

/* Adds the directives of a file; unless `only` is NULL, those that include that path. */
static bool add_steps_in(struct include_search *search, struct indexed_file file, const char *only,
                         unsigned depth, GError **error)
{
    struct include_tree *tree = search->tree;
    if (!file_inclusions(search->snapshot, &file, only, search->inclusions, error))
        return false;
    if (!search->inclusions->count)
        return true;
    if (!source_load(search->source, search->snapshot, &file, error))
        return false;
    VECTOR_FOREACH (const struct inclusion, inclusion, search->inclusions) {
        uint32_t offset = inclusion->include.start;
        struct include_step step = {file, *inclusion, .depth = depth};
        if (!is_wanted(search, &step))
            continue;
        if (search->target && target_excludes_arm(search->target, search->source, offset)) {
            tree->left_out++;
            continue;
        }
        g_autofree char *condition = source_condition_text(search->source, offset);
        step.condition = g_string_chunk_insert_const(tree->strings, condition);
        step.line = source_line_number(search->source, offset);
        *vector_push(&tree->steps) = step;
    }
    return source_check(search->source, error);
}

static bool follow(struct include_search *search, struct indexed_file file, unsigned depth,
                   GError **error)
{
    if (!search->request->wants_includers)
        return add_steps_in(search, file, NULL, depth, error);
    g_autoptr(file_vector) files = possible_includers(search->snapshot, file.path, SIZE_MAX, error);
    if (!files)
        return false;
    search->tree->is_cut = depth > 1 && files->count > search->files_left;
    search->files_left -= MIN(search->files_left, files->count);
    files_keep_paths(files, search->request->paths);
    for (size_t i = 0; i < files->count && !search->tree->is_cut; i++)
        if (!add_steps_in(search, files->items[i], file.path, depth, error))
            return false;
    return true;
}

bool query_include_tree(struct snapshot *snapshot, const struct include_request *request,
                        struct include_tree *tree, GError **error)
{
    *tree = (struct include_tree){.strings = g_string_chunk_new(1 << 10)};
    g_autoptr(Source) source = source_new();
    g_autoptr(inclusion_vector) inclusions = inclusion_vector_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct include_search search = {
        snapshot, request, tree, NULL, source, inclusions, INCLUDE_TREE_FILES_MAX};
    g_hash_table_add(seen, (char *)request->file->path);
    bool ok =
        (!request->assumed || (search.target = target_new(snapshot, request->assumed, error))) &&
        follow(&search, *request->file, 1, error);
    tree->direct_count = tree->steps.count;
    for (size_t next = 0; ok && next < tree->steps.count && !tree->is_cut; next++) {
        struct include_step step = tree->steps.items[next];
        struct indexed_file file = *include_step_file(&step, request->wants_includers);
        size_t first = tree->steps.count;
        if (step.depth >= request->depth || !file.path)
            continue;
        tree->steps.items[next].is_repeat = !g_hash_table_add(seen, (char *)file.path);
        if (tree->steps.items[next].is_repeat)
            continue;
        ok = follow(&search, file, step.depth + 1, error);
        tree->steps.items[next].first_next = first;
        tree->steps.items[next].next_count = tree->steps.count - first;
    }
    target_free(search.target);
    return ok;
}

void include_tree_release(struct include_tree *tree)
{
    vector_release(&tree->steps);
    g_clear_pointer(&tree->strings, g_string_chunk_free);
}
