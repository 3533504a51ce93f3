/* What the pages share to show coverage and profiles. */
#ifndef SEXTANT_WEB_HTML_MEASURED_H
#define SEXTANT_WEB_HTML_MEASURED_H

#include "measure/imports.h"
#include "measure/measures.h"
#include "web/http/request.h"

/* Applies the argument `import` to request->snapshot. */
bool measured_use_import(const struct request *request, GError **error);

bool measured_has(const struct request *request, enum import_kind kind);

bool measured_sorts_hot(const struct request *request);

/* A form for `covered` and `sort=hot` that keeps the arguments in `kept`, which ends with NULL.
 * Nothing if there are no imports. */
void measured_form(GString *out, const struct request *request, const char *const *kept);

/* Begins the URL of a page of coverage or of a profile, with the request's `baseline`. */
void measured_url(GString *out, const struct request *request, const char *route, const char *path);

/* Begins the URL of a function's definition, or else of the search for it. */
void measured_function_url(GString *out, const struct request *request,
                           const struct hot_function *function);

/* A line's number, as a link. */
void measured_line_link(GString *out, const struct request *request, const char *path,
                        uint32_t line);

/* Two cells: that link and the line's text. The file is loaded in request->source. */
void measured_line_cells(GString *out, const struct request *request, uint32_t line);

/* A <select> for `covered`, if there is coverage. `chosen` may be NULL. */
void measured_covered_choice(GString *out, const struct request *request, const char *chosen);

/* A form's sticky arguments. If there are several imports of the kind, `import` and `baseline` get
 * a <select> each, and the result is true. */
bool measured_import_choice(GString *out, const struct request *request, const struct import *used);

/* As percentage_of. */
void measured_percentage(GString *out, uint64_t part, uint64_t whole);

/* A bar and its percentage. With `is_graded`, a low one is marked as poor. */
void measured_bar(GString *out, uint64_t part, uint64_t whole, bool is_graded);

/* Links to the coverage and the profile of request->path, for the kinds that are imported. */
void measured_links(GString *out, const struct request *request);

/* The note on a call that the profile measured; nothing for another. */
void measured_share(GString *out, struct edge_share share);

/* How often a line of results ran, and the share that a call among its hits has in the cost of
 * its callee. The file is loaded in request->source. */
void measured_notes(GString *out, const struct request *request, uint32_t line,
                    const struct hit *hits, size_t count);

/* The coverage of what the folder request->path holds directly, if any has
 * been imported. The caller owns the array; NULL is failure. */
import_file_vector *measured_folder(const struct request *request, GError **error);

/* The cell of an entry of that folder; nothing if the folder has no coverage. */
void measured_folder_cell(GString *out, const struct request *request,
                          const import_file_vector *folder, const char *path);

#endif
