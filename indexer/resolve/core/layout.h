/* What the paths of declarations tell: which are copies, ports, or parts of another program.
 * Private to resolve/. */
#ifndef SEXTANT_RESOLVE_CORE_LAYOUT_H
#define SEXTANT_RESOLVE_CORE_LAYOUT_H

#include "resolve/core/resolver.h"
#include "util/path.h"

static inline const char *path_of(const struct declaration *declaration)
{
    return declaration->file->indexed.path;
}

static inline bool is_in_unit(const struct declaration *declaration)
{
    return path_is_translation_unit(path_of(declaration));
}

/* As tools/lib/list.c is of lib/list.c, and .backup/main.c of main.c; but win/main.c is a port. */
bool is_copy_of_any(const struct declaration *one, struct declarations others);

/* As arch/x86/include/asm/io.h is of include/generic/io.h. */
bool is_port_of_any(const struct declaration *one, struct declarations others);

/* Whether it lies in a folder with its own headers, and the file at `from` does not. */
bool is_in_other_program(struct resolver *resolver, const struct declaration *one,
                         const char *from);

/* Leaves those out, unless nothing else is left. */
struct declarations keep_same_program(struct resolver *resolver, const char *from,
                                      struct declarations list);

/* Whether a header lies where a file would look before it looks in the tree's include/. */
bool is_near(const char *header, const char *file);

/* Whether a header lies in another part of the tree, and on no search path that a port would add.
 */
bool is_remote(const struct declaration *one, const char *file, struct declarations public);

/* Those in the files whose paths are nearest to that of `file`. */
struct declarations keep_nearest(struct resolver *resolver, const struct code_file *file,
                                 struct declarations list);

/* Whether the top folder of `path` is a program of its own, as the kernel's tools/ is: its include/
 * has several of the folders that the tree's has. */
bool has_own_headers(struct resolver *resolver, const char *path);

size_t count_files(struct declarations list);

#endif
