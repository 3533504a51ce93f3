/* The tree that the MCP server answers about. It gets an index at the first question, if it has
 * none. */
#ifndef SEXTANT_MCP_WORKSPACE_H
#define SEXTANT_MCP_WORKSPACE_H

#include "config/index_location.h"
#include "snapshot/snapshot.h"

struct workspace;

/* Enters `folder`, unless that is NULL. The caller owns the result; NULL is failure. */
struct workspace *workspace_new(const char *folder, struct index_choice index, GError **error);

/* Stops a run that is still indexing. */
void workspace_free(struct workspace *workspace);

/* A snapshot that has begun, which the caller frees. Makes its root the working directory, so that
 * paths start there. Fails with ERROR_BUSY if the first index takes longer than a client waits;
 * the run goes on. */
struct snapshot *workspace_begin(struct workspace *workspace, GError **error);

/* The root, if the client started the server somewhere else; or NULL. Borrowed. */
const char *workspace_other_root(const struct workspace *workspace);

#endif
