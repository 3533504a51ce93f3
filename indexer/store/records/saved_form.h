/* How a file was saved, where that may not be as UTF-8. It follows the file's analysis record, so
 * that a download gives the very bytes: converting the text back would not always. */
#ifndef SEXTANT_STORE_RECORDS_SAVED_FORM_H
#define SEXTANT_STORE_RECORDS_SAVED_FORM_H

#include "util/bytes.h"
#include "util/encoding.h"

#include <zstd.h>

/* Zero is plain UTF-8. */
struct saved_form {
    struct encoding declared;
    struct slice packed; /* the bytes as a zstd frame; empty if they are the text */
    uint32_t size;       /* of those bytes */
};

/* `bytes` is empty if they are the text. Appends nothing for plain UTF-8. */
void saved_form_write(ZSTD_CCtx *zstd, struct encoding declared, struct slice bytes,
                      byte_vector *out);

/* Reads what is left of a record, which the result borrows. */
struct saved_form saved_form_read(struct reader *reader);

/* Appends the bytes of a form that has them; false if they are damaged. */
bool saved_form_unpack(const struct saved_form *form, GString *out);

#endif
