/* A long body, compressed as it is written. Markup is many times the size of the file that it
 * shows, but repeats itself so much that it packs to less. */
#ifndef SEXTANT_WEB_HTTP_PACKED_BODY_H
#define SEXTANT_WEB_HTTP_PACKED_BODY_H

#include "util/slice.h"

#include <glib.h>

struct body_packer;

struct body_packer *body_packer_new(void);
void body_packer_add(struct body_packer *packer, struct slice text);

/* Frees the packer, and gives the gzip stream, which the caller owns, and the length of its text.
 */
GString *body_packer_finish(struct body_packer *packer, size_t *length);

/* Gives the text back piece by piece, for a client that takes no gzip. */
struct body_unpacker;

/* Takes ownership of `packed`. */
struct body_unpacker *body_unpacker_new(GString *packed);
void body_unpacker_free(struct body_unpacker *unpacker);

/* The number of bytes put in `buffer`; 0 at the end. */
size_t body_unpacker_read(struct body_unpacker *unpacker, char *buffer, size_t size);

#endif
