/* Which index a command means, and which sextant.conf. */
#ifndef SEXTANT_CONFIG_INDEX_LOCATION_H
#define SEXTANT_CONFIG_INDEX_LOCATION_H

#include "config/configuration.h"

/* What a command's options name. Each is NULL if not given, and $SEXTANT_DB or $SEXTANT_CONFIG then
 * stands in for it. Borrowed. */
struct index_choice {
    const char *db, *config;
};

/* Reads the chosen file or $SEXTANT_CONFIG; else the nearest sextant.conf at or above the working
 * directory, unless an index of another tree is nearer; else nothing. The caller clears the
 * empty `configuration` even after a failure. */
bool configuration_locate(struct configuration *configuration, struct index_choice choice,
                          GError **error);

/* The chosen index, else $SEXTANT_DB, else what the configuration says, else the
 * nearest .sextant/index.db at or above the working directory. A path that was named need not
 * exist. The caller frees the result; NULL is failure, with ERROR_NO_INDEX where the search found
 * nothing. */
char *index_locate(struct index_choice choice, GError **error);

/* Sets `*path`, which the caller frees, to the index that a file names, or that of the root that it
 * names; else to NULL. */
bool index_configured(const struct configuration *configuration, char **path, GError **error);

/* For an index that nobody named: fails if a link, which may have come with a checkout, leads it
 * out of `folder`. Both are absolute. */
bool index_check_found(const char *index_path, const char *folder, GError **error);

/* Whether an option or a variable says which index is meant. */
bool index_is_named(struct index_choice choice);

/* Zero is empty. Owns all that it points to. */
struct update_location {
    char *index_path;
    char *root;         /* the tree that was named, or NULL */
    char *default_root; /* for an index that remembers none */
    bool default_root_is_guess;
    bool root_is_found; /* a sextant.conf that nobody named chose it */
    struct configuration configuration;
};

/* The same for a command that may create the index: `tree`, unless NULL, stands in for the
 * search, and a search that finds nothing gives the place in the working directory. The caller
 * clears `location` even after a failure. */
bool index_locate_for_update(struct update_location *location, struct index_choice choice,
                             const char *tree, GError **error);

/* Unless --db or $SEXTANT_DB has named it, makes `index_path` that of a shard beside the index. */
bool update_location_use_shard(struct update_location *location, struct index_choice choice,
                               unsigned number, unsigned count, GError **error);
void update_location_clear(struct update_location *location);

/* The nearest sextant.conf above `root`, if it has exclude patterns for a larger tree, and so is
 * not used for this one; else NULL. The caller owns the path. */
char *configuration_passed_over(const char *root);

#endif
