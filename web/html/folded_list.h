/* A list that shows its first items, folds the next away, and counts the rest.
 *
 *     for (struct folded_list list = folded_list(out, count, 8, 100); folded_list_next(&list);)
 *         write_item(out, &items[list.index]);
 */
#ifndef SEXTANT_WEB_HTML_FOLDED_LIST_H
#define SEXTANT_WEB_HTML_FOLDED_LIST_H

#include <glib.h>
#include <stdbool.h>

struct folded_list {
    GString *out;
    size_t count, shown, written_max;
    size_t index; /* of the item to write */
};

struct folded_list folded_list(GString *out, size_t count, size_t shown, size_t written_max);

/* Starts the next item; or ends the list, and gives false. */
bool folded_list_next(struct folded_list *list);

#endif
