/* The part of the search form that chooses projects. */
#ifndef SEXTANT_WEB_HTML_PROJECT_CHOICE_H
#define SEXTANT_WEB_HTML_PROJECT_CHOICE_H

#include "web/http/request.h"

/* For struct search_request; borrowed. NULL if the request chooses none, or has `searchall` or
 * one of OpenGrok's groups, whose members we cannot know. An index without projects ignores the
 * choice, since OpenGrok's links always make one. */
const char *const *project_choice_read(const struct request *request);

/* The project that holds request->path, or NULL. The caller frees it. */
char *project_choice_of_path(const struct request *request);

/* A link to each project's folder, if there are any. */
void project_choice_write_links(GString *out, const struct request *request);

/* A box for each project, or nothing if there are none. Unless `is_open`, they are folded away. */
void project_choice_write(GString *out, const struct request *request, bool is_open);

#endif
