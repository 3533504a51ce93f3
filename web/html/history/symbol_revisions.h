/* A symbol through the indexed revisions, on its own page and on /revisions. */
#ifndef SEXTANT_WEB_HTML_HISTORY_SYMBOL_REVISIONS_H
#define SEXTANT_WEB_HTML_HISTORY_SYMBOL_REVISIONS_H

#include "git/diff.h"
#include "query/changes/symbol_history.h"
#include "query/symbols/entities.h"
#include "web/http/request.h"

/* What /revisions is asked about. It borrows its strings; `path` may be NULL, and `kind` 0. */
struct followed_symbol {
    const char *name, *path;
    enum kind kind;
};

/* With the work tree as the last state. The caller owns it; NULL is failure. */
struct symbol_history *followed_symbol_history(const struct request *request,
                                               const struct followed_symbol *symbol,
                                               size_t files_max, GError **error);

/* What a state is called on a page, and in the arguments r1 and r2. */
const char *symbol_state_label(const struct symbol_state *state);
const char *symbol_state_argument(const struct symbol_state *state);

/* For an attribute: the page of a file in that state. The caller ends it. */
void symbol_state_url(GString *out, const struct request *request, const struct symbol_state *state,
                      const char *path);

/* The changes, newest first, each with a link to its diff. All but `shown` are folded away. */
void symbol_revisions_write_changes(GString *out, const struct request *request,
                                    const struct followed_symbol *symbol,
                                    const struct symbol_history *history, size_t shown);

/* A form that compares two states, of which `sides` are chosen. */
void symbol_revisions_write_form(GString *out, const struct request *request,
                                 const struct followed_symbol *symbol,
                                 const struct symbol_history *history,
                                 const size_t sides[SIDE_COUNT]);

/* The states around the last change; false if there is none. */
bool symbol_revisions_last_change(const struct symbol_history *history, size_t sides[SIDE_COUNT]);

/* For a symbol's page, if the index has revisions: a row of a <dl>. */
bool symbol_revisions_write_row(GString *out, const struct request *request,
                                const struct entity_info *info, GError **error);

/* For a name that the snapshot does not define: a paragraph, if some revision does. */
void symbol_revisions_write_elsewhere(GString *out, const struct request *request,
                                      const char *name);

#endif
