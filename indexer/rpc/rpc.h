/* JSON-RPC messages on stdin and stdout, for the language server and the MCP server. */
#ifndef SEXTANT_RPC_RPC_H
#define SEXTANT_RPC_RPC_H

#include "cmdline/output.h"
#include "util/error.h"

enum rpc_code {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_UNSUPPORTED_VERSION = -32022,
    RPC_REQUEST_FAILED = -32803,
};

/* How one message is told from the next. */
enum rpc_framing { RPC_BY_CONTENT_LENGTH, RPC_BY_LINE };

/* Call it before the others. */
void rpc_start(enum rpc_framing framing);

/* Whether no further message has begun to arrive. */
bool rpc_is_quiet(void);

/* The body of the next message, which the caller owns. NULL at the end of the input, and with
 * `error` if no more can be told apart. */
GString *rpc_read(GError **error);

/* Takes what is not Unicode for U+FFFD, since a change that is lost would spoil a document for
 * good. The caller owns the result; NULL is failure. */
json_t *rpc_parse(const GString *body, GError **error);

/* Each sends one message. `result` is JSON. A refusal's `id` is NULL if the request had none that
 * could be read; it is then null, or by line left out, as MCP has it. */
void rpc_reply(struct output *output, const json_t *id, const GString *result);
void rpc_refuse(struct output *output, const json_t *id, enum rpc_code code, const char *message);
void rpc_warn(struct output *output, const char *message); /* as the language server shows it */

/* As rpc_refuse. Takes over the reference to `data`, which may be NULL. */
void rpc_refuse_with(struct output *output, const json_t *id, enum rpc_code code,
                     const char *message, json_t *data);

/* Each takes over the reference to `value`, and appends it to `text`: as it is, and as the next
 * element of an array whose opening bracket is there. Lists grow as text because a tree of
 * 100,000 locations would take twenty times the memory. */
void rpc_append(GString *text, json_t *value);
void rpc_append_element(GString *text, json_t *value);

#endif
