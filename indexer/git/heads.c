#include "git/heads.h"

#include "git/repository.h"
#include "util/path.h"

struct heads {
    const char *root;
    GHashTable *seen; /* folders */
    GString *last_folder;
    GString *text;
};

void heads_append(GString *text, const char *folder, const char *head)
{
    g_string_append_printf(text, "%s ", head);
    g_string_append_uri_escaped(text, folder, "/", FALSE);
    g_string_append_c(text, '\n');
}

static void record(struct heads *heads, const char *folder)
{
    g_autoptr(Repository) repository = repository_new(heads->root, folder, "");
    /* A failure is met again, and explained, when someone asks for history. */
    repository_settle_head(repository, git_deadline(), NULL);
    heads_append(heads->text, folder, repository->head);
}

struct heads *heads_new(const char *root)
{
    struct heads *heads = g_new(struct heads, 1);
    *heads = (struct heads){root, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_string_new(NULL), g_string_new(NULL)};
    g_autofree char *top = repository_top_around(root);
    if (top)
        record(heads, "");
    return heads;
}

void heads_note_file(struct heads *heads, const char *path)
{
    struct slice parent = path_folder(path);
    if (slice_equal(parent, slice_of_string(heads->last_folder)))
        return;
    g_string_append_len(g_string_truncate(heads->last_folder, 0), path, (gssize)parent.length);

    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        char *folder = g_strndup(path, (size_t)(slash + 1 - path));
        if (!g_hash_table_add(heads->seen, folder))
            continue;
        g_autofree char *marker = g_build_filename(heads->root, folder, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            record(heads, folder);
    }
}

char *heads_finish(struct heads *heads)
{
    char *text = g_string_free(heads->text, FALSE);
    g_hash_table_unref(heads->seen);
    g_string_free(heads->last_folder, TRUE);
    g_free(heads);
    return text;
}

GPtrArray *heads_parse(const char *text, const char *root)
{
    GPtrArray *repositories = g_ptr_array_new_with_free_func((GDestroyNotify)repository_free);
    struct slice rest = slice_of(text), id, encoded;
    while (git_next_field(&rest, ' ', &id) && git_next_field(&rest, '\n', &encoded)) {
        g_autofree char *head = slice_dup(id);
        g_autofree char *folder =
            g_uri_unescape_segment(encoded.data, encoded.data + encoded.length, NULL);
        if (folder)
            g_ptr_array_add(repositories,
                            repository_new(root, folder, revision_is_id(head) ? head : ""));
    }
    return repositories;
}
