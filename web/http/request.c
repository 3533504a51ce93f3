#include "web/http/request.h"

#include "snapshot/files.h"

/* Clients join "/xref/" and the API's "/a/b.c". */
static void drop_repeated_slashes(char *path)
{
    char *end = path;
    for (const char *at = path; *at; at++)
        if (at[0] != '/' || at[1] != '/')
            *end++ = *at;
    *end = '\0';
}

void request_init(struct request *request, const char *base_path, const char *encoded_path)
{
    *request = (struct request){
        .base_path = base_path,
        .url_path = g_uri_unescape_string(encoded_path, NULL),
        .arguments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .given = g_ptr_array_new_with_free_func(g_free),
        .projects = g_ptr_array_new_null_terminated(1, g_free, TRUE),
    };
    request->malformed = !request->url_path;
    if (request->url_path)
        drop_repeated_slashes(request->url_path);
}

static const char *usual_name(const char *name)
{
    static const char *const aliases[][2] = {
        {"q", "full"},           {"def", "defs"},           {"symbol", "refs"},
        {"projects", "project"}, {"projects[]", "project"}, {"revision", "r"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (strcmp(name, aliases[i][0]) == 0)
            return aliases[i][1];
    return name;
}

static char *without_outer_slashes(const char *path)
{
    path += strspn(path, "/");
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

void request_add_argument(struct request *request, const char *encoded_name,
                          const char *encoded_value)
{
    g_autofree char *given_name = g_uri_unescape_string(encoded_name, NULL);
    const char *name = given_name ? usual_name(given_name) : NULL;
    g_autofree char *value = g_uri_unescape_string(encoded_value, NULL);
    request->malformed |= name && !value;
    if (name && value) {
        g_ptr_array_add(request->given, g_strdup(given_name));
        g_ptr_array_add(request->given, g_strdup(value));
    }
    if (!name || !value || request_argument(request, name))
        return;
    if (strcmp(name, "assume") == 0 && *g_strstrip(value))
        request->assumed = g_strsplit(value, ",", -1);
    if (strcmp(name, "path") == 0 && !request->path_argument)
        request->path_argument = without_outer_slashes(value);
    bool keeps_blanks = strcmp(name, "text") == 0 || strcmp(name, "regex") == 0;
    if (strcmp(name, "project") != 0)
        g_hash_table_insert(request->arguments, g_strdup(name),
                            g_strdup(keeps_blanks ? value : g_strstrip(value)));
    else if (*value)
        g_ptr_array_add(request->projects, g_steal_pointer(&value));
}

void request_clear(struct request *request)
{
    g_free(request->url_path);
    g_free(request->origin);
    g_strfreev(request->assumed);
    g_free(request->path_argument);
    g_hash_table_unref(request->arguments);
    g_ptr_array_unref(request->given);
    g_ptr_array_unref(request->projects);
}

const char *request_argument(const struct request *request, const char *name)
{
    const char *value = g_hash_table_lookup(request->arguments, name);
    return value && *value ? value : NULL;
}

const char *request_argument_as_given(const struct request *request, const char *name)
{
    for (guint i = 0; i < request->given->len; i += 2)
        if (strcmp(usual_name(request->given->pdata[i]), name) == 0 &&
            *(char *)request->given->pdata[i + 1])
            return request->given->pdata[i + 1];
    return NULL;
}

bool request_is_true(const struct request *request, const char *name)
{
    const char *value = request_argument(request, name);
    return value && g_ascii_strcasecmp(value, "true") == 0;
}

guint request_number(const struct request *request, const char *name, guint minimum, guint fallback)
{
    const char *text = request_argument(request, name);
    guint64 number = 0;
    if (text && g_ascii_string_to_unsigned(text, 10, minimum, G_MAXINT, &number, NULL))
        return (guint)number;
    return fallback;
}

bool request_load_file(const struct request *request, GError **error)
{
    g_autoptr(file_vector) found = snapshot_file(request->snapshot, request->path, error);
    if (!found)
        return false;
    if (found->count == 0)
        return fail(error, ERROR_NOT_FOUND, "the index has no file /%s", request->path);
    return source_load(request->source, request->snapshot, &found->items[0], error);
}

static int compare_folders_first(const void *left, const void *right)
{
    const struct indexed_file *a = left, *b = right;
    int order = g_str_has_suffix(b->path, "/") - g_str_has_suffix(a->path, "/");
    return order ? order : strcmp(a->path, b->path);
}

file_vector *request_list_folder(const struct request *request, GError **error)
{
    size_t length = strlen(request->path);
    g_autofree char *folder = g_strndup(request->path, length ? length - 1 : 0);
    g_autoptr(file_vector) entries = snapshot_folder(request->snapshot, folder, error);
    if (!entries)
        return NULL;
    if (length > 0 && (entries->count == 0 || !*folder || request->path[length - 1] != '/')) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "the index has no folder /%s",
                    request->path);
        return NULL;
    }
    vector_sort(entries, compare_folders_first);
    return g_steal_pointer(&entries);
}
