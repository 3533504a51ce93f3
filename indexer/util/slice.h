/* Bytes that someone else owns. They need not end in NUL, nor be UTF-8. */
#ifndef SEXTANT_UTIL_SLICE_H
#define SEXTANT_UTIL_SLICE_H

#include "util/vector.h"

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct slice {
    const char *data;
    size_t length;
};
DEFINE_VECTOR(slice_vector, struct slice)

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, strlen(string)};
}

static inline struct slice slice_of_gbytes(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return (struct slice){data ? data : "", length};
}

/* An ASCII capital as its small letter. */
static inline uint8_t fold_byte(char byte)
{
    return (uint8_t)byte | ((uint8_t)(byte - 'A') < 26 ? 0x20 : 0);
}

static inline bool slice_equal(struct slice a, struct slice b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_starts_with(struct slice text, struct slice prefix)
{
    return text.length >= prefix.length &&
           slice_equal((struct slice){text.data, prefix.length}, prefix);
}

/* Bytewise, as strcmp. */
static inline int slice_compare(struct slice a, struct slice b)
{
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* Without the white space at its start. */
static inline struct slice slice_skip_space(struct slice text)
{
    while (text.length && g_ascii_isspace(*text.data))
        text = (struct slice){text.data + 1, text.length - 1};
    return text;
}

/* With a NUL after it. The caller frees it. */
static inline char *slice_dup(struct slice text)
{
    return g_strndup(text.data, text.length);
}

static inline struct slice slice_of_string(const GString *string)
{
    return (struct slice){string->str, string->len};
}

static inline GString *append_slice(GString *string, struct slice text)
{
    return g_string_append_len(string, text.data, (gssize)text.length);
}

/* The one copy of `text` in `strings`: equal texts get equal pointers. */
static inline const char *intern_slice(GStringChunk *strings, struct slice text)
{
    char short_copy[128];
    g_autofree char *long_copy = text.length < sizeof short_copy ? NULL : slice_dup(text);
    if (!long_copy) {
        memcpy(short_copy, text.length ? text.data : "", text.length);
        short_copy[text.length] = 0;
    }
    return g_string_chunk_insert_const(strings, long_copy ? long_copy : short_copy);
}

#endif
