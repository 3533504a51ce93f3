#include "update/pending.h"

#include "input/encodings.h"
#include "input/language.h"
#include "input/read.h"
#include "update/run.h"
#include "util/bytes.h"

#include <fcntl.h>

struct pending {
    struct run run;
    pending_file_vector files;
};

static void add_gone(struct pending *pending, const struct file_state *old)
{
    if (old->content)
        *vector_push(&pending->files) =
            (struct pending_file){{old->path, .problem = "it is gone"}, old->content};
}

/* Leaves in the tree only the files that must be read, and lists the others that differ. */
static void compare(struct pending *pending, int64_t **contents)
{
    struct run *run = &pending->run;
    size_t at = 0, kept = 0;
    *contents = g_new(int64_t, run->tree.files.count);
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files) {
        int order = 1;
        while (at < run->known.count && (order = strcmp(run->known.items[at].path, file->path)) < 0)
            add_gone(pending, &run->known.items[at++]);
        const struct file_state *old = order == 0 ? &run->known.items[at++] : NULL;
        if (file->problem && old) {
            add_gone(pending, old);
        } else if (!file->problem && !(old && stamp_equal(old->stamp, file->stamp))) {
            (*contents)[kept] = old ? old->content : 0;
            run->tree.files.items[kept++] = *file;
        }
    }
    run->tree.files.count = kept;
    while (at < run->known.count)
        add_gone(pending, &run->known.items[at++]);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct pending_file *)a)->found.path,
                  ((const struct pending_file *)b)->found.path);
}

static bool list_files(struct pending *pending, GError **error)
{
    struct run *run = &pending->run;
    g_autofree int64_t *contents = NULL;
    compare(pending, &contents);
    if (run->tree.files.count &&
        !tree_find_encodings(&run->tree, run->setup.root,
                             settings_list(&run->setup.settings, SETTING_ENCODING), error))
        return false;
    for (size_t i = 0; i < run->tree.files.count; i++)
        *vector_push(&pending->files) =
            (struct pending_file){run->tree.files.items[i], contents[i]};
    vector_sort(&pending->files, compare_paths);
    return true;
}

struct pending *pending_find(struct store *store, const char *path, GError **error)
{
    struct pending *pending = g_new0(struct pending, 1);
    struct run *run = &pending->run;
    run->scope = path ? g_strdupv((char *[]){(char *)path, NULL}) : NULL;
    run_start(run, store);
    bool ok =
        setup_dry(&run->setup, store, error) && run_walk(run, error) && list_files(pending, error);
    if (!ok)
        g_clear_pointer(&pending, pending_free);
    return pending;
}

void pending_free(struct pending *pending)
{
    if (!pending)
        return;
    run_end(&pending->run);
    g_strfreev(pending->run.scope);
    setup_clear(&pending->run.setup);
    vector_release(&pending->files);
    g_free(pending);
}

const pending_file_vector *pending_files(const struct pending *pending)
{
    return &pending->files;
}

const struct pending_file *pending_file_at(const struct pending *pending, const char *path)
{
    return vector_search(&pending->files, &(struct pending_file){.found.path = path},
                         compare_paths);
}

bool pending_read(const struct pending *pending, const struct pending_file *file,
                  struct pending_text *read, GError **error)
{
    const struct run *run = &pending->run;
    const struct tree_file *found = &file->found;
    *read = (struct pending_text){0};
    g_autofree char *path = g_build_filename(run->setup.root, found->path, NULL);
    byte_vector bytes = {0};
    const char *problem =
        found->problem
            ? found->problem
            : read_source_in(found->encoding.name, AT_FDCWD, path, found->is_link,
                             run_setting(run, SETTING_MAX_FILE_SIZE), &bytes, &read->stamp);
    if (problem || read_convert(slice_of_bytes(&bytes), found->encoding.name, &read->text)) {
        vector_release(&bytes);
        pending_text_clear(read);
        return check_no_shortage(problem, path, error);
    }
    *(read->text ? &read->saved : &read->text) = g_bytes_new_take(bytes.items, bytes.count);
    read->language =
        language_of_path(found->path, settings_list(&run->setup.settings, SETTING_LANGUAGE));
    if (read->language == LANGUAGE_TEXT)
        read->language = language_of_text(found->path, slice_of_gbytes(read->text));
    return true;
}

void pending_text_clear(struct pending_text *read)
{
    g_clear_pointer(&read->text, g_bytes_unref);
    g_clear_pointer(&read->saved, g_bytes_unref);
}
