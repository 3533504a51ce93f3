/* The column of a listing that says which commit last changed each line. */
#ifndef SEXTANT_WEB_HTML_HISTORY_ANNOTATIONS_H
#define SEXTANT_WEB_HTML_HISTORY_ANNOTATIONS_H

#include "git/blame.h"
#include "web/html/listing.h"

struct annotations {
    const struct request *request;
    const struct blame *blame;
    int64_t oldest, newest; /* of the file's commits */
    uint32_t last_label;    /* the line that last named its commit */
};

/* Borrows both. The result is the data for annotations_write. */
struct annotations annotations_of(const struct request *request, const struct blame *blame);

column_function annotations_write;

#endif
