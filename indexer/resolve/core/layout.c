#include "resolve/core/layout.h"

#include "preproc/reach.h"
#include "snapshot/files.h"

bool is_copy_of_any(const struct declaration *one, struct declarations others)
{
    FOREACH_DECLARATION (other, others) {
        size_t length = strlen(path_of(one)), tail = strlen(path_of(other));
        if (length > tail && path_of(one)[length - tail - 1] == '/' &&
            (strchr(path_of(other), '/') || *path_of(one) == '.') &&
            g_str_has_suffix(path_of(one), path_of(other)))
            return true;
    }
    return false;
}

bool is_port_of_any(const struct declaration *one, struct declarations others)
{
    FOREACH_DECLARATION (other, others)
        if (strcmp(path_name(path_of(one)), path_name(path_of(other))) == 0 &&
            strstr(path_of(one), "/include/"))
            return !is_copy_of_any(one, others);
    return false;
}

bool has_own_headers(struct resolver *resolver, const char *path)
{
    static const char question;
    const char *top = resolver_intern(resolver, (struct slice){path, strcspn(path, "/")});
    unsigned *shared = resolver_memo(resolver, &question, top, NULL, 0, sizeof *shared);
    if (*shared || resolver->error)
        return *shared > 2;
    g_autofree char *folder = g_strconcat(top, "/include", NULL);
    g_autoptr(file_vector) own = snapshot_folder(resolver->snapshot, folder, &resolver->error);
    g_autoptr(file_vector) public =
        own && own->count ? snapshot_folder(resolver->snapshot, "include", &resolver->error) : NULL;
    *shared = 1;
    for (size_t i = 0; public && i < own->count; i++)
        *shared += g_str_has_suffix(own->items[i].path, "/") &&
                   vector_search(
                       public, &(struct indexed_file){.path = own->items[i].path + strlen(top) + 1},
                       file_compare);
    return *shared > 2;
}

bool is_in_other_program(struct resolver *resolver, const struct declaration *one, const char *from)
{
    return strncmp(path_of(one), from, strcspn(from, "/") + 1) != 0 &&
           has_own_headers(resolver, path_of(one));
}

struct declarations keep_same_program(struct resolver *resolver, const char *from,
                                      struct declarations list)
{
    if (list.count > 1)
        PREFER_DECLARATIONS(resolver, each, list, !is_in_other_program(resolver, each, from));
    return list;
}

bool is_near(const char *header, const char *file)
{
    size_t shared = 0, folders = 0;
    for (size_t at = 0; header[at] && header[at] == file[at]; at++) {
        shared = header[at] == '/' ? at + 1 : shared;
        folders += header[at] == '/';
    }
    return folders > 1 || !strchr(header + shared, '/') ||
           (folders && strstr(header + shared, "include/"));
}

bool is_remote(const struct declaration *one, const char *file, struct declarations public)
{
    size_t top_folder = strcspn(file, "/") + 1;
    return strncmp(path_of(one), file, top_folder) != 0 &&
           (!strstr(path_of(one), "/include/") || is_copy_of_any(one, public));
}

size_t count_files(struct declarations list)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += i == 0 || list.items[i]->file != list.items[i - 1]->file;
    return count;
}

/* The best guess where the includes tell nothing. */
struct declarations keep_nearest(struct resolver *resolver, const struct code_file *file,
                                 struct declarations list)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOREACH_DECLARATION (each, list)
        if (!paths->len || paths->pdata[paths->len - 1] != path_of(each))
            g_ptr_array_add(paths, (char *)path_of(each));
    paths_keep_likeliest(paths, file->indexed.path);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < paths->len; i++)
        g_hash_table_add(kept, paths->pdata[i]);
    KEEP_DECLARATIONS(resolver, each, list, g_hash_table_contains(kept, path_of(each)));
    return list;
}
