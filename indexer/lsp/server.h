/* What the server knows between messages: where the index is, and which documents are open. */
#ifndef SEXTANT_LSP_SERVER_H
#define SEXTANT_LSP_SERVER_H

#include "config/index_location.h"
#include "query/editor/subject.h"
#include "rpc/rpc.h"
#include "snapshot/buffer.h"

struct document {
    char *uri; /* as the client spells it */
    struct buffer *buffer;
    bool is_closed; /* but kept, since the index may not have its last save yet */
};

struct lsp_server {
    struct output output;
    struct index_choice index;
    char *index_path;           /* NULL until an index is found */
    struct snapshot *saved;     /* likewise */
    struct snapshot *snapshot;  /* the same with the open documents; set by server_refresh */
    GHashTable *by_path;        /* their buffers; likewise */
    GPtrArray *documents;       /* struct document */
    char *folder, *real_folder; /* the client's, as it spells it and without links; or NULL */
    char *root;                 /* the index's, without links; set by server_begin */
    struct saves *saves;
    bool takes_markdown, takes_nested_symbols;
    /* The SymbolKinds that the client takes in each answer, as sets of BIT(kind). */
    uint64_t document_kinds, workspace_kinds;
};

/* Borrows what `index` points to. */
void server_init(struct lsp_server *server, struct index_choice index);
void server_clear(struct lsp_server *server);

/* Makes the client's folder the one from which the index is looked for. */
void server_enter(struct lsp_server *server, const char *folder_uri);

/* Finds the index if that is still to do, and begins its query. Call server_end even if it fails.
 */
bool server_begin(struct lsp_server *server, GError **error);
void server_end(struct lsp_server *server);

/* Between those two: readies the workspace for a question. */
bool server_refresh(struct lsp_server *server, GError **error);

/* Between the paths of the workspace and URIs; the caller frees each result. What lies outside the
 * root has an absolute path, and what is no file keeps its URI for a path. */
char *server_path(const struct lsp_server *server, const char *uri);
char *server_uri(const struct lsp_server *server, const char *path);

/* The notifications about documents, which get their parameters. */
bool server_open(struct lsp_server *server, json_t *params, GError **error);
bool server_change(struct lsp_server *server, json_t *params, GError **error);
bool server_save(struct lsp_server *server, json_t *params, GError **error);
bool server_close(struct lsp_server *server, json_t *params, GError **error);

/* The URI of the document that `params` are about, borrowed; NULL is failure. */
const char *document_uri(json_t *params, GError **error);

#endif
