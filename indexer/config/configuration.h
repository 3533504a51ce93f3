/* The file sextant.conf. */
#ifndef SEXTANT_CONFIG_CONFIGURATION_H
#define SEXTANT_CONFIG_CONFIGURATION_H

#include "config/settings.h"

#define CONFIGURATION_NAME "sextant.conf"

/* Zero stands for no file. Owns its strings. */
struct configuration {
    char *path; /* absolute */
    /* The tree that it speaks of: its `root`, else its own folder. NULL for a file that the user
     * named, which goes with any tree. */
    char *tree;
    struct settings settings;
};

void configuration_clear(struct configuration *configuration);

/* Each fills an empty `configuration`, which the caller clears even after a failure: from the
 * file that the user named, or from the one in `folder` if there is one. */
bool configuration_read(struct configuration *configuration, const char *path, GError **error);
bool configuration_read_in(struct configuration *configuration, const char *folder, GError **error);

/* Whether there is a file, and it counts for the tree at `root`. */
bool configuration_is_for(const struct configuration *configuration, const char *root);

/* Fails if the file was merely found, and `setting` says more than such a file may. Whoever uses a
 * value asks first, so that an option can stand in for one that is refused. */
bool configuration_permits(const struct configuration *configuration, enum setting setting,
                           GError **error);

/* Puts the file and line that gave `setting` before the message of `error`. */
void configuration_blame(const struct configuration *configuration, enum setting setting,
                         GError **error);

#endif
