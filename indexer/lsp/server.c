#include "lsp/server.h"

#include "lsp/positions.h"
#include "lsp/saves.h"
#include "util/path.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void document_free(void *data)
{
    struct document *document = data;
    g_free(document->uri);
    buffer_free(document->buffer);
    g_free(document);
}

void server_init(struct lsp_server *server, struct index_choice index)
{
    *server =
        (struct lsp_server){.index = index,
                            .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .documents = g_ptr_array_new_with_free_func(document_free),
                            .saves = saves_new()};
    output_open(&server->output);
}

void server_clear(struct lsp_server *server)
{
    saves_free(server->saves);
    g_ptr_array_unref(server->documents);
    g_hash_table_unref(server->by_path);
    snapshot_free(server->saved);
    g_free(server->index_path);
    g_free(server->folder);
    g_free(server->real_folder);
    g_free(server->root);
}

/* NULL if `uri` is not a local file's. */
static char *file_of(const char *uri)
{
    g_autofree char *file = g_filename_from_uri(uri, NULL, NULL);
    return file ? g_canonicalize_filename(file, "/") : NULL;
}

void server_enter(struct lsp_server *server, const char *folder_uri)
{
    server->folder = file_of(folder_uri);
    server->real_folder = server->folder ? realpath(server->folder, NULL) : NULL;
}

/* A relative --db or $SEXTANT_DB starts where the server was started. */
static char *locate_from(const struct lsp_server *server, const char *folder, GError **error)
{
    if (!index_is_named(server->index) && folder && chdir(folder) != 0) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX, "cannot enter %s: %s", folder,
                    g_strerror(errno));
        return NULL;
    }
    g_autofree char *path = index_locate(server->index, error);
    return path ? g_canonicalize_filename(path, NULL) : NULL;
}

/* From the client's folder, else from that of any open document. */
static char *locate(const struct lsp_server *server, GError **error)
{
    g_autoptr(GError) first = NULL;
    char *path = locate_from(server, server->folder, &first);
    for (guint i = 0; !path && i < server->documents->len; i++) {
        const struct document *document = server->documents->pdata[i];
        g_autofree char *file = file_of(document->uri);
        g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;
        path = folder ? locate_from(server, folder, NULL) : NULL;
    }
    if (!path)
        g_propagate_error(error, g_steal_pointer(&first));
    return path;
}

bool server_begin(struct lsp_server *server, GError **error)
{
    if (!server->index_path) {
        server->index_path = locate(server, error);
        if (!server->index_path)
            return false;
        server->saved = snapshot_new(server->index_path);
    }
    /* Before the generation is pinned, so that it has whatever the updates published. */
    bool is_current = saves_are_over(server->saves);
    for (guint i = server->documents->len; is_current && i-- > 0;)
        if (((struct document *)server->documents->pdata[i])->is_closed)
            g_ptr_array_remove_index(server->documents, i);
    if (!snapshot_begin(server->saved, false, error))
        return false;
    const char *root = snapshot_root(server->saved);
    g_free(server->root);
    server->root = realpath(root, NULL);
    server->root = server->root ? server->root : g_strdup(root);
    return true;
}

void server_end(struct lsp_server *server)
{
    g_hash_table_remove_all(server->by_path);
    if (server->saved)
        snapshot_end(server->saved);
}

bool server_refresh(struct lsp_server *server, GError **error)
{
    for (guint i = 0; i < server->documents->len; i++) {
        const struct document *document = server->documents->pdata[i];
        g_autofree char *path = server_path(server, document->uri);
        /* Of two URIs for one file, the first stands. */
        if (!g_hash_table_contains(server->by_path, path))
            g_hash_table_insert(server->by_path, g_steal_pointer(&path), document->buffer);
    }
    server->snapshot = snapshot_with_buffers(server->saved, server->by_path, error);
    return server->snapshot != NULL;
}

/* `file` with `to` in place of `from`, if it is inside that. */
static char *moved(const char *file, const char *from, const char *to)
{
    const char *rest = from && to ? path_inside(from, file) : NULL;
    return rest ? g_build_filename(to, rest, NULL) : g_strdup(file);
}

char *server_path(const struct lsp_server *server, const char *uri)
{
    g_autofree char *spelt = file_of(uri);
    if (!spelt)
        return g_strdup(uri);
    g_autofree char *real = realpath(spelt, NULL);
    g_autofree char *file = moved(spelt, server->folder, server->real_folder);
    const char *path = real ? path_inside(server->root, real) : NULL;
    path = path ? path : path_inside(server->root, file);
    return g_strdup(path ? path : file);
}

char *server_uri(const struct lsp_server *server, const char *path)
{
    const struct buffer *buffer = g_hash_table_lookup(server->by_path, path);
    for (guint i = 0; buffer && i < server->documents->len; i++) {
        const struct document *document = server->documents->pdata[i];
        if (document->buffer == buffer)
            return g_strdup(document->uri);
    }
    g_autofree char *real = g_canonicalize_filename(path, server->root);
    g_autofree char *spelt = moved(real, server->real_folder, server->folder);
    return g_filename_to_uri(spelt, NULL, NULL);
}

const char *document_uri(json_t *params, GError **error)
{
    const char *uri = NULL;
    if (json_unpack(params, "{s{ss}}", "textDocument", "uri", &uri) != 0)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "textDocument.uri is missing");
    return uri;
}

static struct document *document_named(const struct lsp_server *server, const char *uri)
{
    for (guint i = 0; i < server->documents->len; i++)
        if (strcmp(((struct document *)server->documents->pdata[i])->uri, uri) == 0)
            return server->documents->pdata[i];
    return NULL;
}

static struct document *open_document(const struct lsp_server *server, json_t *params,
                                      GError **error)
{
    const char *uri = document_uri(params, error);
    struct document *document = uri ? document_named(server, uri) : NULL;
    if (uri && (!document || document->is_closed)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "%s is not open", uri);
        return NULL;
    }
    return document;
}

/* `change` has a text, and the range that it replaces unless that is all. */
static bool apply(struct buffer *buffer, json_t *change, GError **error)
{
    json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
    struct slice old = buffer_text(buffer);
    size_t start = 0, end = old.length;
    if (!json_is_string(text))
        return fail(error, ERROR_INVALID, "the text of a document is missing");
    if (json_is_object(range) &&
        (!position_offset(json_object_get(range, "start"), old, &start, error) ||
         !position_offset(json_object_get(range, "end"), old, &end, error)))
        return false;
    buffer_edit(buffer, MIN(start, end), MAX(start, end),
                (struct slice){json_string_value(text), json_string_length(text)});
    return true;
}

/* The languages that a document's languageId may stand for. */
static uint64_t languages_of_id(const char *id)
{
    static const char *const types[][2] = {
        {"shellscript", "bash"}, {"javascriptreact", "javascript"}, {"typescriptreact", "tsx"},
        {"cuda-cpp", "cuda"},    {"objective-cpp", "objcpp"},       {"nasm", "assembly"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_strcmp0(id, types[i][0]) == 0)
            return languages_of_type(types[i][1]);
    return id ? languages_of_type(id) : 0;
}

bool server_open(struct lsp_server *server, json_t *params, GError **error)
{
    const char *uri = document_uri(params, error);
    if (!uri)
        return false;
    g_ptr_array_remove(server->documents, document_named(server, uri));
    json_t *item = json_object_get(params, "textDocument");
    uint64_t languages = languages_of_id(json_string_value(json_object_get(item, "languageId")));
    struct document *document = g_new(struct document, 1);
    *document = (struct document){g_strdup(uri), .buffer = buffer_new(languages)};
    if (!apply(document->buffer, item, error)) {
        document_free(document);
        return false;
    }
    g_ptr_array_add(server->documents, document);
    return true;
}

bool server_change(struct lsp_server *server, json_t *params, GError **error)
{
    struct document *document = open_document(server, params, error);
    json_t *changes = json_object_get(params, "contentChanges");
    for (size_t i = 0; document && i < json_array_size(changes); i++)
        if (!apply(document->buffer, json_array_get(changes, i), error))
            return false;
    return document != NULL;
}

bool server_save(struct lsp_server *server, json_t *params, GError **error)
{
    const char *uri = document_uri(params, error);
    bool ok = uri && server_begin(server, error);
    server_end(server);
    if (!ok)
        return false;
    g_autofree char *path = server_path(server, uri);
    if (g_path_is_absolute(path) || strcmp(path, uri) == 0)
        return true;
    g_autofree char *file = g_build_filename(server->root, path, NULL);
    return saves_add(server->saves, (struct index_choice){server->index_path, server->index.config},
                     file, error);
}

bool server_close(struct lsp_server *server, json_t *params, GError **error)
{
    struct document *document = open_document(server, params, error);
    if (!document)
        return false;
    g_autofree char *file = file_of(document->uri);
    g_autofree char *saved = NULL;
    size_t length;
    if (file && !saves_are_over(server->saves) &&
        g_file_get_contents(file, &saved, &length, NULL) &&
        buffer_replace_by_saved(document->buffer, (struct slice){saved, length})) {
        document->is_closed = true;
    } else {
        g_ptr_array_remove(server->documents, document);
    }
    return true;
}
