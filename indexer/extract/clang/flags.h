/* Turns a compiler's command into flags that are safe to give libclang. Only those that change
 * what the source means are kept, so nothing is written, loaded or run. */
#ifndef SEXTANT_EXTRACT_CLANG_FLAGS_H
#define SEXTANT_EXTRACT_CLANG_FLAGS_H

#include "util/error.h"

/* Splits a command as a shell would, expanding nothing. The caller frees with g_strfreev. */
char **flags_split(const char *command, GError **error);

/* Whether some reader of the index may not read the file at `path`. */
bool flags_file_is_private(const char *path, const char *index_path);

/* The text of a file of commands or flags, without a BOM. The caller owns it; NULL is failure. A
 * private file fails, since its words would reach the index. */
char *flags_read_file(const char *path, const char *index_path, GError **error);

/* Flags may make headers appear here. It does not exist on disk. */
#define FLAGS_VIRTUAL_FOLDER "/nonexistent/compiler"

/* Starts a flag for the worker itself. The rest is a regular expression for the #if lines that
 * libclang may decide otherwise than the build's compiler. */
#define FLAGS_UNKNOWN "--unknown="

/* An empty table for the compilers that commands name, so that each is looked at once. The caller
 * owns it. */
GHashTable *flags_compilers_new(void);

struct flag_context {
    GHashTable *compilers;
    const char *directory; /* absolute: what relative paths start from */
    const char *source;
    /* Where the tree was when the command was written, and where that is now; or NULL. */
    const char *moved_from, *moved_to;
    /* The source of each precompiled header, by that one's path less `.gch` or `.pch`; or NULL. */
    GHashTable *precompiled;
    const char *index_path;
};

/* `path` as it is now, absolute. The caller owns it. */
char *flags_locate(const struct flag_context *context, const char *path);

/* `words` starts with the compiler, or with what launches it. Paths in the result are absolute,
 * and each is an argument of its own. The caller frees with g_strfreev. */
char **flags_for_clang(char **words, const struct flag_context *context);

#endif
