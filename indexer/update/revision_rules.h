/* What the work tree and its settings say about a path of a revision. Private to update/. */
#ifndef SEXTANT_UPDATE_REVISION_RULES_H
#define SEXTANT_UPDATE_REVISION_RULES_H

#include "input/excludes.h"
#include "update/run.h"

struct revision_rules {
    const struct run *run; /* after its walk */
    struct excludes *excludes;
    GHashTable *is_private; /* by path, of those that the walk did not admit */
    uint64_t reading;       /* a hash of the settings that decide what a blob becomes */
    uint64_t listing;       /* of those, and of the ones that decide which paths are taken */
    bool has_private_repository;
};

/* `repositories` are the tree's. */
void revision_rules_init(struct revision_rules *rules, const struct run *run,
                         const GPtrArray *repositories);
void revision_rules_release(struct revision_rules *rules);

/* False if there is a list of files, and it lacks this one. */
bool revision_rules_list(const struct revision_rules *rules, const char *path);

/* Whether the file at that path today, or else the nearest folder, is more private than the index.
 * Its earlier texts are then left out too. */
bool revision_rules_is_private(struct revision_rules *rules, const char *path);

struct encoding revision_rules_encoding(const struct revision_rules *rules, const char *path);

#endif
