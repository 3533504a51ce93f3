#include "input/tree.h"

#include "input/git_ignored.h"

#include <errno.h>
#include <stdlib.h>

bool problem_withholds(const char *problem)
{
    if (!problem)
        return false;
    const char *const withholding[] = {
        PROBLEM_PRIVATE,          g_strerror(EACCES),         PROBLEM_LINK_TO_LEFT_OUT,
        PROBLEM_LINK_LEAVES_ROOT, PROBLEM_LISTED_BUT_IGNORED, NULL};
    return g_strv_contains(withholding, problem);
}

void tree_release(struct tree *tree)
{
    vector_release(&tree->files);
    vector_release(&tree->warnings);
    g_clear_pointer(&tree->unmatched, g_ptr_array_unref);
    g_clear_pointer(&tree->strings, g_string_chunk_free);
    g_clear_pointer(&tree->trimmed_tops, g_hash_table_unref);
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const struct tree_file *)a)->path, ((const struct tree_file *)b)->path);
}

void tree_sort(struct tree *tree)
{
    vector_sort(&tree->files, compare_files);
    size_t kept = 0;
    VECTOR_FOREACH (const struct tree_file, file, &tree->files)
        if (kept == 0 || compare_files(file, &tree->files.items[kept - 1]) != 0)
            tree->files.items[kept++] = *file;
    tree->files.count = kept;
}

const struct tree_file *tree_find(const struct tree *tree, const char *path)
{
    return vector_search(&tree->files, &(struct tree_file){.path = path}, compare_files);
}

char *tree_explain_size_limit(int64_t size_limit)
{
    g_autofree char *limit = g_format_size_full((guint64)size_limit, G_FORMAT_SIZE_IEC_UNITS);
    return g_strdup_printf("larger than the size limit of %s", limit);
}

char *tree_explain_exclusion(const struct tree *tree, const char *root)
{
    g_autofree char *path = g_build_filename(root, tree->first_excluded, NULL);
    if (tree->excluded_by)
        return g_strdup_printf("the exclude pattern '%s' leaves out %s", tree->excluded_by,
                               tree->first_excluded);
    g_autofree char *rule = git_explain_ignored(path);
    return g_strdup_printf("%s leaves out %s (see --no-gitignore)", rule, tree->first_excluded);
}

bool tree_has_source(const struct tree *tree)
{
    VECTOR_FOREACH (const struct tree_file, file, &tree->files)
        if (!file->problem)
            return true;
    return false;
}
