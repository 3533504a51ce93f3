/* The parts of a name that a macro may have been given, to paste it from. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_MACROS_NAME_FRAGMENTS_H
#define SEXTANT_RESOLVE_MACROS_NAME_FRAGMENTS_H

#include "snapshot/snapshot.h"

/* A longer name has no fragments. */
enum { FRAGMENTS_NAME_BYTES_MAX = 160 };

struct fragment {
    char *prefix, *text, *suffix;
    bool is_odd; /* it is not cut where words are usually joined */
    /* The files in which a macro has each of the three, in order of path. NULL until they are
     * found; the last two also if that part is empty, or no file has the fragment. */
    file_vector *files, *with_prefix, *with_suffix;
};

static inline void fragment_clear(struct fragment *fragment)
{
    g_free(fragment->prefix);
    g_free(fragment->text);
    g_free(fragment->suffix);
    g_clear_pointer(&fragment->files, file_vector_free);
    g_clear_pointer(&fragment->with_prefix, file_vector_free);
    g_clear_pointer(&fragment->with_suffix, file_vector_free);
}

DEFINE_OWNING_VECTOR(fragment_vector, struct fragment, fragment_clear)

/* Whether pasting may have joined two parts of `name` at that index. */
bool name_has_boundary(const char *name, size_t at);

/* An array of struct fragment, the likeliest first, which the caller owns. */
fragment_vector *fragments_of(const char *name);

bool fragment_find_files(struct fragment *fragment, struct snapshot *snapshot, size_t limit,
                         GError **error);

/* Whether some macros have what stands before and after a fragment that has files. */
bool fragment_has_its_rest(const struct fragment *fragment);

/* Whether macros have all the parts of `name`, cut in some way. */
bool name_may_be_pasted(struct snapshot *snapshot, const char *name, bool *may_be, GError **error);

#endif
