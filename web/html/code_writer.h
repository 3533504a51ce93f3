/* Lines of code in colour, with every name a link, for listings and diffs alike. */
#ifndef SEXTANT_WEB_HTML_CODE_WRITER_H
#define SEXTANT_WEB_HTML_CODE_WRITER_H

#include "web/http/reply.h"
#include "web/http/request.h"

struct code_writer {
    /* The caller sets these, and lends what they point to. */
    GString *out;
    struct reply *reply;           /* whose body that is, to be packed as it grows; or NULL */
    const struct request *request; /* its path is the file's in the index, or "" if it has none */
    struct source *source;         /* loaded */
    bool is_indexed;               /* the text is the index's, not an old revision's */
    /* The page that lists the text, as for an attribute, where a local leads to its definition: ""
     * for this one. NULL if there is none. */
    const char *text_url;

    bool is_code;           /* else it gets no colours or links */
    u32_vector line_starts; /* of code */
    struct hit_range range;
    hit_vector *hits; /* those in the range */
    const struct span *spans;
    size_t span_count;
    size_t next_hit, next_span; /* the first of each that does not end before the cursor */
};

void code_writer_begin(struct code_writer *writer);
void code_writer_end(struct code_writer *writer);

/* Writes the bytes of a line from `start` to `end`. Calls must go forwards through the text. */
void code_writer_write(struct code_writer *writer, struct line line, size_t start, size_t end);

#endif
