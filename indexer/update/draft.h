/* Where a first run puts its records: INDEX-being-filled, which then takes the place of the empty
 * index.
 *
 * Nobody reads a draft, so it needs no write-ahead log, and each page is written once. It has a
 * rollback journal, so the next run can take up what a killed one left. Private to update/. */
#ifndef SEXTANT_UPDATE_DRAFT_H
#define SEXTANT_UPDATE_DRAFT_H

#include "store/writing/writer.h"

/* Makes a draft, for which writer_start has been called. The caller closes it. */
struct store *draft_start(const char *index_path, const struct publication *publication,
                          GError **error);

/* Closes the empty index, and gives the draft that this run has filled, open in its place. */
struct store *draft_finish(struct store *index, GError **error);

/* Takes an open index, and gives it back open. If it was never published, the draft that an earlier
 * run left has taken its place. Any other draft is removed, and with `checks` a damaged one too. */
struct store *draft_adopt(struct store *index, bool checks, GError **error);

#endif
