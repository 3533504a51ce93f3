/* Under which options Kbuild builds a file, read from the lists in the makefiles above it:
 *
 *     obj-$(CONFIG_EXT4_FS) += ext4/              in fs/Makefile
 *     obj-$(CONFIG_EXT4_FS) += ext4.o             in fs/ext4/Makefile
 *     ext4-$(CONFIG_FS_VERITY) += verity.o
 *
 * No makefile is run, so a name that Make computes is not seen. */
#ifndef SEXTANT_PREPROC_KBUILD_H
#define SEXTANT_PREPROC_KBUILD_H

#include "snapshot/snapshot.h"

/* One way in which a file gets built. It owns its conditions. */
struct build_rule {
    const char *makefile; /* with the line that names the file's object; lasts until snapshot_end */
    uint32_t line;
    GPtrArray *conditions; /* all must hold; outermost first, each as for assumptions_judge */
};

static inline void build_rule_clear(struct build_rule *rule)
{
    g_ptr_array_unref(rule->conditions);
}

DEFINE_OWNING_VECTOR(build_rule_vector, struct build_rule, build_rule_clear)

/* The rules for a source file of C, assembly or Rust, or for a device tree; none for any other.
 * Sets `*is_whole` unless some list that has the file could not be followed. The caller owns the
 * result; NULL is failure. */
build_rule_vector *kbuild_rules(struct snapshot *snapshot, const char *path, bool *is_whole,
                                GError **error);

#endif
