#include "cli/compat/tagged_tree.h"

#include "util/path.h"

#include <stdlib.h>

bool tagged_tree_open(struct tagged_tree *tree, const struct tag_place *place, GError **error)
{
    tree->snapshot = snapshot_new(place->index_path);
    if (!snapshot_begin(tree->snapshot, false, error))
        return false;
    g_autofree char *real =
        realpath(place->root ? place->root : snapshot_root(tree->snapshot), NULL);
    const char *root = real ? real : snapshot_root(tree->snapshot);
    tree->root = g_build_filename(root, "/", NULL);
    tree->folder = g_strdup(place->folder ? place->folder : root);
    return true;
}

void tagged_tree_close(struct tagged_tree *tree)
{
    if (tree->snapshot)
        snapshot_free(tree->snapshot);
    g_free(tree->root);
    g_free(tree->folder);
}

char *tagged_tree_path(const struct tagged_tree *tree, const char *typed, GError **error)
{
    g_autofree char *real = realpath(typed, NULL);
    if (!real) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "'%s' not found", typed);
        return NULL;
    }
    const char *ending = g_file_test(real, G_FILE_TEST_IS_DIR) ? "/" : NULL;
    g_autofree char *working = realpath(".", NULL);
    g_autofree char *plain = g_canonicalize_filename(typed, working);
    /* A link in the tree is indexed under its own name; a link to a folder of it is not. */
    g_autofree char *folder = g_path_get_dirname(plain);
    g_autofree char *real_folder = ending ? NULL : realpath(folder, NULL);
    g_autofree char *link =
        real_folder ? g_build_filename(real_folder, path_name(plain), NULL) : NULL;
    const char *const meanings[] = {link ? link : real, real, plain};
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        g_autofree char *path = g_build_filename(meanings[i], ending, NULL);
        if (g_str_has_prefix(path, tree->root))
            return g_strdup(path + strlen(tree->root));
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "'%s' is out of the source project", typed);
    return NULL;
}
