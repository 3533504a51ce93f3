/* A file's whole text, numbered and coloured, with every name a link. */
#ifndef SEXTANT_WEB_LISTING_H
#define SEXTANT_WEB_LISTING_H

#include "request.h"

/* Writes the file at request->path, which is loaded in request->source, in one pass. */
void listing_write(GString *out, const struct request *request);

#endif
