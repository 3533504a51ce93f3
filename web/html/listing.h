/* A file's whole text, numbered and coloured, with every name a link. */
#ifndef SEXTANT_WEB_HTML_LISTING_H
#define SEXTANT_WEB_HTML_LISTING_H

#include "preproc/target.h"
#include "web/http/reply.h"
#include "web/http/request.h"

/* Writes what stands before a line's number. It is called for each line in turn. */
typedef void column_function(GString *out, uint32_t line, void *data);

struct listing_options {
    bool is_indexed;         /* the text is the index's, not an old revision's */
    column_function *column; /* or NULL */
    void *column_data;
    const struct target *target; /* which has surveyed the file: dims what it rules out; or NULL */
};

/* Writes the file at request->path, which is loaded in request->source, in one pass. */
void listing_write(struct reply *reply, const struct request *request,
                   const struct listing_options *options);

#endif
