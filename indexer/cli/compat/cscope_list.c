/* The lists of files that cscope is given. */
#include "cli/compat/cscope.h"
#include "input/include_lines.h"
#include "util/lines.h"
#include "util/path.h"

static const char default_list[] = "cscope.files";

/* Takes the next name off `*text`. Blanks part names, but not between double quotes. */
static char *next_name(const char **text)
{
    const char *at = *text + strspn(*text, " \t\r\n");
    if (!*at)
        return NULL;
    GString *name = g_string_new(NULL);
    bool is_quoted = *at == '"';
    for (at += is_quoted; *at && !strchr(is_quoted ? "\"\r\n" : " \t\r\n", *at); at++) {
        at += is_quoted && *at == '\\' && (at[1] == '"' || at[1] == '\\');
        g_string_append_c(name, *at);
    }
    *text = at + (*at != 0);
    return g_string_free(name, FALSE);
}

/* Takes a word of options such as `-kq` or `-Iinclude`. The value of -I or -p may be the next word
 * of `*rest`. Only -I bears on the index. */
static bool take_options(const char *word, const char **rest, GPtrArray *include_folders)
{
    const char *letter = word + 1 + strspn(word + 1, "ckqT");
    if (*letter != 'I' && *letter != 'p')
        return !*letter;
    g_autofree char *value = letter[1] ? g_strdup(letter + 1) : next_name(rest);
    if (value && *letter == 'I')
        g_ptr_array_add(include_folders, g_canonicalize_filename(value, NULL));
    return value && (*letter == 'I' || g_ascii_isdigit(*value));
}

static bool read_list(const char *path, GPtrArray *files, GPtrArray *include_folders,
                      GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &text, NULL, error))
        return false;
    const char *rest = text + bom_length(slice_of(text));
    for (;;) {
        g_autofree char *name = next_name(&rest);
        if (!name)
            return files->len || fail(error, ERROR_INVALID, "%s lists no files", path);
        if (*name != '-')
            g_ptr_array_add(files, g_canonicalize_filename(name, NULL));
        else if (!take_options(name, &rest, include_folders))
            return fail(error, ERROR_INVALID,
                        "option '%s' in %s is none of -I DIR, -c, -k, -p NUMBER, -q and -T", name,
                        path);
    }
}

/* The caller frees the result; NULL if no folder has the header. */
static char *find_header(const char *name, const GPtrArray *folders)
{
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_canonicalize_filename(name, folders->pdata[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* Headers outside the working directory are left out, or `-I /usr/include` would move the root. */
static void add_included_headers(GPtrArray *files, const GPtrArray *folders)
{
    g_autofree char *working = g_canonicalize_filename(".", NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->len; i++)
        g_hash_table_add(listed, files->pdata[i]);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = NULL;
        if (!g_file_test(files->pdata[i], G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(files->pdata[i], &text, NULL, NULL))
            continue;
        const char *rest = text;
        for (char *name; (name = include_next_name(&rest)); g_free(name)) {
            g_autofree char *header = find_header(name, folders);
            if (!header || !path_inside(working, header) || g_hash_table_contains(listed, header))
                continue;
            g_hash_table_add(listed, header);
            g_ptr_array_add(files, g_steal_pointer(&header));
        }
    }
}

GPtrArray *cscope_listed_files(const struct cscope_options *options, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (char **source = options->sources; *source; source++)
        g_ptr_array_add(files, g_canonicalize_filename(*source, NULL));
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < options->include_folders->len; i++)
        g_ptr_array_add(folders, g_canonicalize_filename(options->include_folders->pdata[i], NULL));
    const char *list = options->name_file;
    if (!list && files->len == 0 && g_file_test(default_list, G_FILE_TEST_EXISTS))
        list = default_list;
    if (list && !read_list(list, files, folders, error))
        return NULL;
    if (folders->len)
        add_included_headers(files, folders);
    return g_steal_pointer(&files);
}
