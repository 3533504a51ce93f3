/* From the arguments of a command that takes a name to the request for its lookup. */
#ifndef SEXTANT_CLI_REQUEST_NAME_REQUEST_H
#define SEXTANT_CLI_REQUEST_NAME_REQUEST_H

#include "cmdline/command.h"
#include "query/symbols/lookup.h"

#define NAME_LOOKUP_OPTIONS \
    "at path kind access assume precise resolved covered limit context json db "

/* A request, and what it points to. Zero is empty. */
struct name_request {
    struct lookup_request request;
    file_vector *file;
    char *name; /* taken from a frame of a stack trace; or NULL */
    char **paths, **assumed;
};

/* Fills in all but the roles. The caller clears `named`, even after a failure. */
bool name_request_read(struct name_request *named, struct snapshot *snapshot,
                       const struct arguments *arguments, GError **error);
void name_request_clear(struct name_request *named);

/* Where its name is FILE:LINE[:COLUMN], makes that its place. */
bool name_request_take_place(struct name_request *named, struct snapshot *snapshot, GError **error);

#endif
