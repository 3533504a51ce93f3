/* What a sextant.conf may say if nobody named it. It may have come with a checkout, so it may only
 * narrow or describe what is under its own folder. */
#ifndef SEXTANT_CONFIG_CONFINEMENT_H
#define SEXTANT_CONFIG_CONFINEMENT_H

#include "config/settings.h"

/* Whether `path`, which need not exist, is at or below `folder` once links are resolved. Both are
 * absolute. A broken link may lead anywhere, and what is in .git or its like does not count. */
bool path_is_confined(const char *path, const char *folder);

/* Likewise for an index and the files beside it. */
bool index_is_confined(const char *index_path, const char *folder);

/* Whether a file that was found in `folder` may give `setting` its value in `settings`. */
bool setting_is_confined(const struct settings *settings, enum setting setting, const char *folder);

/* Returns false, with an error that says how else `setting` can be given. */
bool setting_refuse_unconfined(enum setting setting, GError **error);

#endif
