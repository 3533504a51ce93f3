#include "snapshot/lag.h"

#include "input/read.h"
#include "snapshot/files.h"
#include "store/imports/imports.h"

#include <errno.h>
#include <stdlib.h>

static bool has_any_file(struct snapshot *snapshot)
{
    enum { TRIED = 1000 };
    g_autoptr(GString) end = end_of_prefix("");
    g_autoptr(file_vector) files = store_files_between(snapshot_store(snapshot), slice_of(""),
                                                       slice_of_string(end), TRIED, NULL);
    for (size_t i = 0; files && i < files->count; i++) {
        g_autofree char *path =
            g_build_filename(snapshot_root(snapshot), files->items[i].path, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return files && files->count == 0;
}

bool snapshot_find_tree(struct snapshot *snapshot, GError **error)
{
    g_autoptr(GDir) root = g_dir_open(snapshot_root(snapshot), 0, NULL);
    if (!root && is_shortage(g_strerror(errno)))
        return true; /* a walk will report it */
    /* An index in its tree knows the root only by the way there, so a copy of it that was put
     * elsewhere takes some other folder for the root. */
    g_autofree char *index = realpath(snapshot_index_path(snapshot), NULL);
    const char *inside = index ? path_inside(snapshot_root(snapshot), index) : NULL;
    bool may_be_astray = inside && !g_str_has_prefix(inside, ".sextant/");
    return (root && g_dir_read_name(root) && (!may_be_astray || has_any_file(snapshot))) ||
           fail(error, ERROR_NOT_FOUND, "the tree is not at hand");
}

bool lag_is_change(struct snapshot *snapshot, const struct pending_file *file,
                   const struct pending_text *read)
{
    if (!read->text || !file->content)
        return read->text || file->content;
    struct content_hash stored, now = content_hash_of(slice_of_gbytes(read->text));
    return !store_content_hash(snapshot_store(snapshot), file->content, &stored, NULL) ||
           memcmp(&stored, &now, sizeof now) != 0;
}

bool snapshot_lag(struct snapshot *snapshot, struct lag *lag, GError **error)
{
    *lag = (struct lag){0};
    struct pending *pending = snapshot_find_tree(snapshot, error)
                                  ? pending_find(snapshot_store(snapshot), NULL, error)
                                  : NULL;
    if (!pending)
        return false;
    VECTOR_FOREACH (const struct pending_file, file, pending_files(pending)) {
        struct pending_text read;
        if (!pending_read(pending, file, &read, error)) {
            pending_free(pending);
            return false;
        }
        if (lag_is_change(snapshot, file, &read))
            ++*(!read.text ? &lag->removed : file->content ? &lag->changed : &lag->added);
        pending_text_clear(&read);
    }
    pending_free(pending);
    return true;
}
