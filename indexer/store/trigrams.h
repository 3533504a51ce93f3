/* Which contents hold a run of three bytes. ASCII case is folded, and no trigram holds an LF.
 *
 * A content is in one segment, so a question is put to each in turn, and can leave one as soon as
 * nothing in it is left. All of that must end before store_pause. */
#ifndef SEXTANT_STORE_TRIGRAMS_H
#define SEXTANT_STORE_TRIGRAMS_H

#include "store/store.h"

DEFINE_VECTOR(id_vector, int64_t)

/* Appends the ids of the segments, largest first. */
bool store_segments(struct store *store, id_vector *segments, GError **error);

/* One trigram's contents in one segment, still packed. */
struct trigram_list;

/* Never fails; trigram_list_close tells. */
struct trigram_list *trigram_list_open(struct store *store, int64_t segment, const char trigram[3]);
bool trigram_list_close(struct trigram_list *list, GError **error);

/* In bytes, which is what reading it costs. */
size_t trigram_list_size(const struct trigram_list *list);

/* Replaces `contents` with their ids, rising. Some may be in no file of the generation. */
void trigram_list_read(struct trigram_list *list, id_vector *contents);

/* Drops from `contents`, which rise, those that the list lacks. */
void trigram_list_narrow(struct trigram_list *list, id_vector *contents);

/* Drops large contents that cannot hold `text` with its lower-case letters in lower case. */
bool store_narrow_by_case(struct store *store, int64_t segment, struct slice text,
                          id_vector *contents, GError **error);

#endif
