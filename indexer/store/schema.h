/* The tables of an index, and what marks a file as one. Private to the store. */
#ifndef SEXTANT_STORE_SCHEMA_H
#define SEXTANT_STORE_SCHEMA_H

#include "base/error.h"

#include <stdint.h>

#define SCHEMA_APPLICATION 0x53585449 /* "SXTI" */
#define SCHEMA_FORMAT 1

/* Turns an empty database into an index with no generation. */
extern const char schema_sql[];

/* Fails with ERROR_FOREIGN unless a file with these marks is an index that we can read. */
bool schema_accepts(const char *path, int64_t application, int64_t format, GError **error);

#endif
