#include "input/path_list.h"

#include "util/lines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool read_paths(FILE *stream, const char *name, GPtrArray *paths, GError **error)
{
    g_autofree char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) >= 0;) {
        if (strlen(line) != (size_t)length)
            return fail(error, ERROR_INVALID, "%s holds a NUL byte; list one file on each line",
                        name);
        char *rest = line + bom_length(slice_of(line));
        for (char *path; (path = strsep(&rest, "\r"));)
            if (*g_strchomp(path))
                g_ptr_array_add(paths, g_strdup(path));
    }
    return !ferror(stream) ||
           fail(error, ERROR_FAILED, "cannot read %s: %s", name, g_strerror(errno));
}

static const char *list_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

char **path_list_read_any(const char *path, GError **error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *stream = is_stdin ? stdin : fopen(path, "r");
    if (!stream) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot read %s: %s", path,
                    g_strerror(errno));
        return NULL;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    bool ok = read_paths(stream, list_name(path), paths, error);
    if (!is_stdin)
        fclose(stream);
    return ok ? (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE) : NULL;
}

char **path_list_read(const char *path, GError **error)
{
    g_auto(GStrv) paths = path_list_read_any(path, error);
    bool ok = paths && (*paths || fail(error, ERROR_INVALID, "%s lists no files", list_name(path)));
    return ok ? g_steal_pointer(&paths) : NULL;
}
