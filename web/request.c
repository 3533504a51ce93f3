#include "request.h"

#include "query/files.h"

void request_init(struct request *request, const char *base_path, const char *encoded_path)
{
    *request = (struct request){
        .base_path = base_path,
        .url_path = g_uri_unescape_string(encoded_path, NULL),
        .arguments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .projects = g_ptr_array_new_null_terminated(1, g_free, TRUE),
    };
    request->malformed = !request->url_path;
}

void request_add_argument(struct request *request, const char *name, const char *encoded_value)
{
    bool is_project = strcmp(name, "project") == 0 || strcmp(name, "projects") == 0;
    if (is_project ? !*encoded_value : g_hash_table_contains(request->arguments, name))
        return;
    char *value = g_uri_unescape_string(encoded_value, NULL);
    if (value && is_project)
        g_ptr_array_add(request->projects, value);
    else if (value)
        g_hash_table_insert(request->arguments, g_strdup(name), g_strstrip(value));
    else
        request->malformed = true;
}

void request_clear(struct request *request)
{
    g_free(request->url_path);
    g_free(request->origin);
    g_hash_table_unref(request->arguments);
    g_ptr_array_unref(request->projects);
}

const char *request_argument(const struct request *request, const char *name)
{
    const char *value = g_hash_table_lookup(request->arguments, name);
    return value && *value ? value : NULL;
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
    g_autoptr(GArray) found = query_file(request->query, request->path, error);
    if (!found)
        return false;
    if (found->len == 0)
        return fail(error, ERROR_NOT_FOUND, "the index has no file /%s", request->path);
    return source_load(request->source, request->query,
                       &g_array_index(found, struct indexed_file, 0), error);
}

static int compare_folders_first(const void *left, const void *right)
{
    const struct indexed_file *a = left, *b = right;
    int order = g_str_has_suffix(b->path, "/") - g_str_has_suffix(a->path, "/");
    return order ? order : strcmp(a->path, b->path);
}

GArray *request_list_folder(const struct request *request, GError **error)
{
    size_t length = strlen(request->path);
    g_autofree char *folder = g_strndup(request->path, length ? length - 1 : 0);
    g_autoptr(GArray) entries = query_folder(request->query, folder, error);
    if (!entries)
        return NULL;
    if (length > 0 && (entries->len == 0 || !*folder || request->path[length - 1] != '/')) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "the index has no folder /%s",
                    request->path);
        return NULL;
    }
    g_array_sort(entries, compare_folders_first);
    return g_steal_pointer(&entries);
}
