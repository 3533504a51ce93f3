/* Whether the server can give its pages. All threads share what it remembers. */
#ifndef SEXTANT_WEB_HTTP_HEALTH_H
#define SEXTANT_WEB_HTTP_HEALTH_H

#include "snapshot/snapshot.h"

/* If a page failed because the index is damaged, health_check fails until the file changes. */
void health_note_failure(const struct snapshot *snapshot, const GError *error);

/* Quick, whatever the size of the index. `query` has begun. */
bool health_check(struct snapshot *snapshot, GError **error);

#endif
