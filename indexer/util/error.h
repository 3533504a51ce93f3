/* Errors are GErrors of one domain. A message is lower case, complete, and fit to show a user. */
#ifndef SEXTANT_UTIL_ERROR_H
#define SEXTANT_UTIL_ERROR_H

#include <errno.h>
#include <glib.h>
#include <stdbool.h>

#define SEXTANT_ERROR g_quark_from_static_string("sextant")

enum error_code {
    ERROR_FAILED,    /* the system refused: a full disk, a permission */
    ERROR_INVALID,   /* the request makes no sense */
    ERROR_NOT_FOUND, /* the request names something that the index lacks */
    ERROR_NO_INDEX,  /* there is no index, or no run has finished it yet */
    ERROR_CORRUPT,   /* our file, but damaged */
    ERROR_FOREIGN,   /* not our file, or a newer format: never overwrite it */
    ERROR_BUSY,      /* another run holds the lock */
    ERROR_IMPORTS,   /* coverage and profiles cannot be read, though the index can */
};

/* Sets `*error` and returns false, so that a failing path is one statement. */
#define fail(error, code, ...) (g_set_error(error, SEXTANT_ERROR, code, __VA_ARGS__), false)

/* As fail, with the cause that errno gives. */
static inline bool fail_to_write(const char *path, GError **error)
{
    return fail(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
}

#endif
