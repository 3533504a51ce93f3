#include "input/stamps.h"

#include "util/parallel.h"

#include <fcntl.h>
#include <unistd.h>

enum { FILES_PER_TURN = 512 };

struct stamping {
    struct tree *tree;
    const struct walk_rules *rules;
    int root;
};

static bool is_admitted(const struct walk_rules *rules, const char *path, const struct stat *status,
                        size_t *cursor)
{
    if (!S_ISREG(status->st_mode) || status->st_size > rules->size_limit)
        return false;
    if (rules->was_admitted && rules->was_admitted(path, stamp_of(status), cursor, rules->data))
        return true;
    g_autofree char *absolute = g_build_filename(rules->root, path, NULL);
    return readers_include(readers_of_source(absolute, status), rules->readers);
}

/* A name in an open folder is found sooner than a path from the root. */
static int open_folder(int root, struct slice folder)
{
    g_autofree char *path = slice_dup(folder);
    return openat(root, *path ? path : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static void stamp_some(size_t turn, void *data)
{
    const struct stamping *stamping = data;
    size_t end = MIN((turn + 1) * FILES_PER_TURN, stamping->tree->files.count);
    size_t cursor = 0;
    struct slice folder_path = slice_of("");
    int folder = -1;
    for (size_t i = turn * FILES_PER_TURN; i < end; i++) {
        struct tree_file *file = &stamping->tree->files.items[i];
        if (!file->needs_stamp)
            continue;
        if (folder < 0 || !slice_equal(folder_path, path_folder(file->path))) {
            if (folder >= 0)
                close(folder);
            folder_path = path_folder(file->path);
            folder = open_folder(stamping->root, folder_path);
        }
        struct stat status;
        if (folder >= 0 &&
            fstatat(folder, file->path + folder_path.length, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            is_admitted(stamping->rules, file->path, &status, &cursor)) {
            file->stamp = stamp_of(&status);
            file->needs_stamp = false;
        }
    }
    if (folder >= 0)
        close(folder);
}

void tree_stamp_files(struct tree *tree, const struct walk_rules *rules, int root)
{
    parallel_for((tree->files.count + FILES_PER_TURN - 1) / FILES_PER_TURN, rules->threads,
                 stamp_some, &(struct stamping){tree, rules, root});
}
