/* The questions that the server answers. Each is asked of a refreshed workspace. */
#ifndef SEXTANT_LSP_REQUESTS_H
#define SEXTANT_LSP_REQUESTS_H

#include "lsp/positions.h"
#include "lsp/server.h"

struct lsp_request {
    struct lsp_server *server;
    json_t *params;
    GString *result; /* JSON; the opening bracket of a list is there already */

    /* For a request about a document, and then for one about a place in it. */
    char *path;
    struct source *source;
    uint32_t offset;
    struct subject subject;
};

typedef bool request_handler(struct lsp_request *request, GError **error);

request_handler answer_definition, answer_declaration, answer_implementation, answer_references,
    answer_hover, answer_document_symbols, answer_workspace_symbols, answer_prepare_calls,
    answer_incoming_calls, answer_outgoing_calls;

/* The protocol's SymbolKind, as far as it is used here. */
enum symbol_kind {
    SYMBOL_KIND_FILE = 1,
    SYMBOL_KIND_NAMESPACE = 3,
    SYMBOL_KIND_CLASS = 5,
    SYMBOL_KIND_FIELD = 8,
    SYMBOL_KIND_ENUM = 10,
    SYMBOL_KIND_INTERFACE = 11,
    SYMBOL_KIND_FUNCTION = 12,
    SYMBOL_KIND_VARIABLE = 13,
    SYMBOL_KIND_CONSTANT = 14,
    SYMBOL_KIND_ARRAY = 18,
    SYMBOL_KIND_ENUM_MEMBER = 22,
    SYMBOL_KIND_STRUCT = 23,
};

/* The kinds in a client's `symbolKind.valueSet`, which may be NULL, as a set of BIT(kind). */
uint64_t symbol_kinds_declared(json_t *value_set);

/* The bytes that a definition or declaration spans, its name among them. */
struct span symbol_span(struct source *source, const struct hit *hit);

/* The name, kind, range and selectionRange that several kinds of reply share. The caller owns the
 * result. */
json_t *symbol_json(struct ruler *ruler, const struct hit *hit, uint64_t declared_kinds);

#endif
