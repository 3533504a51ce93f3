/* The lists of files that cscope is given. */
#include "base/lines.h"
#include "cli/compat/cscope.h"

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

static bool read_list(const char *path, GPtrArray *files, GError **error)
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
        else if (name[1 + strspn(name + 1, "kq")])
            return fail(error, ERROR_INVALID, "option '%s' in %s is not supported", name, path);
    }
}

GPtrArray *cscope_listed_files(const struct cscope_options *options, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (char **source = options->sources; *source; source++)
        g_ptr_array_add(files, g_canonicalize_filename(*source, NULL));
    const char *list = options->name_file;
    if (!list && files->len == 0 && g_file_test(default_list, G_FILE_TEST_EXISTS))
        list = default_list;
    return !list || read_list(list, files, error) ? g_steal_pointer(&files) : NULL;
}
