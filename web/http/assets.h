/* The files of static/, which embed_assets.cmake compiles in. */
#ifndef SEXTANT_WEB_HTTP_ASSETS_H
#define SEXTANT_WEB_HTTP_ASSETS_H

#include <stddef.h>

struct asset {
    const char *name;
    const char *media_type;
    const unsigned char *bytes;
    size_t length;
};

/* Ends with a NULL name. */
extern const struct asset assets[];

/* A digest of them all: in a URL, it lets a browser keep them for good. */
extern const char assets_version[];

#endif
