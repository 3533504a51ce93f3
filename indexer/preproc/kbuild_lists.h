/* The lists that one folder's Kbuild and Makefile assign to. Private to kbuild.c. */
#ifndef SEXTANT_PREPROC_KBUILD_LISTS_H
#define SEXTANT_PREPROC_KBUILD_LISTS_H

#include "snapshot/snapshot.h"

/* An assignment such as `ext4-$(CONFIG_FS_VERITY) += verity.o`. */
struct assignment {
    const char *makefile;
    const char *list;  /* "ext4"; or all of the name of a plain variable */
    bool is_plain;     /* the name does not end in -y, -m, -objs or a reference */
    char **conditions; /* of the blocks around it, and then of its name */
};

struct list_item {
    const struct assignment *assignment;
    uint32_t line;
    const struct list_item *next; /* of the same item, further down */
};

/* The first place where the makefiles of `folder` ("" or "fs/ext4/") list `item`, or NULL. An item
 * is a word such as verity.o or $(files), less any $(obj)/ before it and any slash after it.
 * Borrowed until snapshot_end. Does nothing if `*error` is set. */
const struct list_item *kbuild_listing(struct snapshot *snapshot, const char *folder,
                                       const char *item, GError **error);

#endif
