/* Settles what a run is to do, from its request and from what the index remembers. Private to
 * update/. */
#ifndef SEXTANT_UPDATE_SETUP_H
#define SEXTANT_UPDATE_SETUP_H

#include "config/saved_settings.h"
#include "store/writing/writer.h"
#include "update/update.h"

/* Zero is empty. Owns all that it points to. */
struct setup {
    char *index_path, *root; /* absolute, with no links */
    enum store_kind kind;
    struct saved_settings saved_settings;
    struct settings settings; /* those that count */
};

/* Checks the root that was asked for, and makes the index's folder. Sets `index_path`. */
bool setup_prepare(struct setup *setup, const struct update_request *request, GError **error);

/* Reads the whole index to tell. If there is none, it makes one as private as `root`. */
bool setup_is_damaged(const struct setup *setup, const char *root);

/* With the lock held: fills in the rest, and opens the index, which the caller closes. If the
 * request has `force`, a damaged index is first replaced by an empty one. */
struct store *setup_open(struct setup *setup, const struct update_request *request, GError **error);

/* Likewise with only `index_path` set, taking all else from what the index remembers. Fails with
 * ERROR_NO_INDEX unless a run has finished it. An old format stays unless it `upgrades`. */
struct store *setup_reopen(struct setup *setup, bool upgrades, GError **error);

/* Fills all of it as a run with no options would, from an index that is open for reading. */
bool setup_dry(struct setup *setup, struct store *store, GError **error);

void setup_clear(struct setup *setup);

#endif
