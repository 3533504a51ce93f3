#include "input/commit_walk.h"

#include "git/heads.h"
#include "util/bytes.h"
#include "util/path.h"

#include <stdlib.h>

enum { FOLDER_DEPTH_MAX = 200, LINKS_FOLLOWED_MAX = 40 };

struct commit_walker {
    struct commit_tree *tree;
    const struct commit_rules *rules;
    const char *top;
    GString *path; /* of the entry in hand, relative to the root */
};

static struct commit_file *add_entry(struct commit_walker *walker, const char *blob,
                                     const char *problem)
{
    GStringChunk *strings = walker->tree->strings;
    *vector_push(&walker->tree->files) = (struct commit_file){
        g_string_chunk_insert(strings, walker->path->str), walker->top,
        blob ? g_string_chunk_insert(strings, blob) : NULL, .problem = problem};
    return vector_last(&walker->tree->files);
}

/* Until commit_tree_finish, its `target` is the text of the link. */
static bool add_link(struct commit_walker *walker, const char *id, GError **error)
{
    g_autoptr(byte_vector) text = byte_vector_new();
    if (!object_read(walker->rules->reader, walker->top, id, NULL, text, error))
        return false;
    add_entry(walker, NULL, NULL)->target =
        g_string_chunk_insert(walker->tree->strings, (const char *)text->items);
    return true;
}

/* One that is not at hand is left out, as from a checkout that did not fetch it. */
static bool add_submodule(struct commit_walker *walker, const char *id, GError **error)
{
    struct commit_tree *tree = walker->tree;
    g_autofree char *folder = g_strconcat(walker->path->str, "/", NULL);
    g_autoptr(Repository) repository = repository_new(walker->rules->root, folder, "");
    g_autofree char *real = realpath(repository->top, NULL);
    size_t files_before = tree->files.count, heads_before = tree->heads->len;
    struct commit_object commit;
    g_autoptr(GError) problem = NULL;
    bool is_there = g_strcmp0(real, repository->top) == 0 && repository_starts_at(real);
    if (is_there && object_read_commit(walker->rules->reader, real, id, &commit, &problem) &&
        commit_tree_add(tree, walker->rules, repository, &commit, &problem))
        return true;
    if (git_is_shortage(problem)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    tree->files.count = files_before;
    g_string_truncate(tree->heads, heads_before);
    add_entry(walker, NULL, "a submodule whose commit cannot be read");
    g_ptr_array_add(tree->warnings,
                    g_strdup_printf("the submodule %s is left out: %s", walker->path->str,
                                    problem ? problem->message : "it is not checked out"));
    return true;
}

/* Git itself refuses to check out any other. */
static bool is_plain_name(const char *name)
{
    return *name && !strchr(name, '/') && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

static bool walk_tree(struct commit_walker *walker, const char *id, const char *inner,
                      unsigned depth, GError **error);

static bool visit_entry(struct commit_walker *walker, const struct tree_entry *entry,
                        unsigned depth, GError **error)
{
    struct excludes *excludes = walker->rules->excludes;
    bool is_folder = entry->type == TREE_ENTRY_FOLDER || entry->type == TREE_ENTRY_SUBMODULE;
    if (!is_plain_name(entry->name) || excludes_match_name(excludes, entry->name) ||
        excludes_match(excludes, walker->path->str, is_folder))
        return true;
    if (entry->type == TREE_ENTRY_LINK)
        return add_link(walker, entry->id, error);
    if (entry->type == TREE_ENTRY_SUBMODULE)
        return add_submodule(walker, entry->id, error);
    if (entry->type == TREE_ENTRY_FILE) {
        add_entry(walker, entry->id, NULL);
    } else if (depth >= FOLDER_DEPTH_MAX) {
        add_entry(walker, NULL, "folders nest too deeply");
    } else {
        g_string_append_c(walker->path, '/');
        return walk_tree(walker, entry->id, "", depth + 1, error);
    }
    return true;
}

/* `inner` is what is left of the way down to the root, with its slash. */
static bool walk_tree(struct commit_walker *walker, const char *id, const char *inner,
                      unsigned depth, GError **error)
{
    g_autoptr(byte_vector) bytes = byte_vector_new();
    bool ok = object_read(walker->rules->reader, walker->top, id, NULL, bytes, error);
    struct slice rest = slice_of_bytes(bytes);
    struct slice next_inner = {inner, strcspn(inner, "/")};
    size_t length = walker->path->len;
    for (struct tree_entry entry; ok && tree_entry_next(&rest, id, &entry);) {
        if (!*inner) {
            g_string_append(walker->path, entry.name);
            ok = visit_entry(walker, &entry, depth, error);
            g_string_truncate(walker->path, length);
        } else if (entry.type == TREE_ENTRY_FOLDER &&
                   slice_equal(slice_of(entry.name), next_inner)) {
            ok = walk_tree(walker, entry.id, inner + next_inner.length + 1, depth, error);
        }
    }
    return ok;
}

bool commit_tree_add(struct commit_tree *tree, const struct commit_rules *rules,
                     const struct repository *repository, const struct commit_object *commit,
                     GError **error)
{
    if (!tree->strings)
        *tree = (struct commit_tree){.strings = g_string_chunk_new(1 << 16),
                                     .heads = g_string_new(NULL),
                                     .warnings = g_ptr_array_new_with_free_func(g_free)};
    if (repository_is_private(repository, rules->index_path))
        return history_fail(error, HISTORY_WITHHELD,
                            "its repository is private, and the index is not");
    heads_append(tree->heads, repository->folder, commit->id);
    g_autoptr(GString) path = g_string_new(repository->folder);
    struct commit_walker walker = {tree, rules, g_intern_string(repository->top), path};
    return walk_tree(&walker, commit->tree, repository->inner, 0, error);
}

static int compare_commit_files(const void *a, const void *b)
{
    return strcmp(((const struct commit_file *)a)->path, ((const struct commit_file *)b)->path);
}

/* The file that `link` leads to, by way of any other links; else NULL, and `*problem` says why. */
static const struct commit_file *follow_link(const struct commit_tree *tree,
                                             const struct commit_file *link, const char **problem)
{
    g_autoptr(GString) reached = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(link->path);
    const struct commit_file *file = NULL;
    *problem = "a link that leaves the root";
    for (unsigned followed = 0; rest->len && followed <= LINKS_FOLLOWED_MAX;) {
        size_t length = strcspn(rest->str, "/"), folder_length = reached->len;
        g_autofree char *name = g_strndup(rest->str, length);
        g_string_erase(rest, 0, (gssize)(length + strspn(rest->str + length, "/")));
        if (!*name || (strcmp(name, "..") == 0 && !reached->len))
            return NULL;
        if (strcmp(name, "..") == 0)
            g_string_truncate(reached, MAX(path_folder(reached->str).length, 1) - 1);
        else if (strcmp(name, ".") != 0)
            g_string_append_printf(reached, "%s%s", reached->len ? "/" : "", name);
        file = vector_search(&tree->files, &(struct commit_file){.path = reached->str},
                             compare_commit_files);
        if (file && file->target) {
            g_string_prepend(g_string_prepend(rest, rest->len ? "/" : ""), file->target);
            g_string_truncate(reached, folder_length);
            followed++;
        }
    }
    *problem = "a link to no file that is indexed";
    return file && file->blob ? file : NULL;
}

void commit_tree_finish(struct commit_tree *tree, const struct commit_rules *rules)
{
    vector_sort(&tree->files, compare_commit_files);
    /* Into another list, since one link may lead through another. */
    struct commit_tree followed = {0};
    VECTOR_FOREACH (const struct commit_file, file, &tree->files) {
        if ((followed.files.count &&
             compare_commit_files(vector_last(&followed.files), file) == 0) ||
            (file->target && rules->skips_file_links))
            continue;
        const char *problem = NULL;
        const struct commit_file *end = file->target ? follow_link(tree, file, &problem) : NULL;
        *vector_push(&followed.files) =
            end       ? (struct commit_file){file->path, end->top, end->blob, .target = end->path}
            : problem ? (struct commit_file){file->path, file->top, .problem = problem}
                      : *file;
    }
    vector_release(&tree->files);
    tree->files = followed.files;
}

void commit_tree_release(struct commit_tree *tree)
{
    vector_release(&tree->files);
    g_clear_pointer(&tree->strings, g_string_chunk_free);
    g_clear_pointer(&tree->warnings, g_ptr_array_unref);
    if (tree->heads)
        g_string_free(g_steal_pointer(&tree->heads), TRUE);
}
