/* Which index a command means, and which sextant.conf. */
#ifndef SEXTANT_CLI_INDEX_LOCATION_H
#define SEXTANT_CLI_INDEX_LOCATION_H

#include "base/configuration.h"

/* Makes `path`, unless it is NULL, the configuration of this process and of those it starts. */
void configuration_choose(const char *path);

/* Reads the chosen file or $SEXTANT_CONFIG; else the nearest sextant.conf at or above the working
 * directory, unless an index of another tree is nearer; else nothing. The caller clears the
 * empty `configuration` even after a failure. */
bool configuration_locate(struct configuration *configuration, GError **error);

/* `db_option` (NULL if not given), else $SEXTANT_DB, else what the configuration says, else the
 * nearest .sextant/index.db at or above the working directory. A path that was named need not
 * exist. The caller frees the result; NULL is failure, with ERROR_NO_INDEX where the search found
 * nothing. */
char *index_locate(const char *db_option, GError **error);

/* Sets `*path`, which the caller frees, to the index that a file names, or that of the root that it
 * names; else to NULL. */
bool index_configured(const struct configuration *configuration, char **path, GError **error);

/* For an index that nobody named: fails if a link, which may have come with a checkout, leads it
 * out of `folder`. Both are absolute. */
bool index_check_found(const char *index_path, const char *folder, GError **error);

/* Whether $SEXTANT_DB or $SEXTANT_CONFIG says which index is meant. */
bool index_is_named(void);

/* Zero is empty. Owns all that it points to. */
struct update_location {
    char *index_path;
    char *root;         /* the tree that was named, or NULL */
    char *default_root; /* for an index that remembers none */
    bool default_root_is_guess;
    struct configuration configuration;
};

/* The same for a command that may create the index: `tree`, unless NULL, stands in for the
 * search, and a search that finds nothing gives the place in the working directory. The caller
 * clears `location` even after a failure. */
bool index_locate_for_update(struct update_location *location, const char *db_option,
                             const char *tree, GError **error);
void update_location_clear(struct update_location *location);

#endif
