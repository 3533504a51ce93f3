/* Projects: the top-level folders of an index that was made with --projects. */
#ifndef SEXTANT_QUERY_PROJECTS_H
#define SEXTANT_QUERY_PROJECTS_H

#include "query/query.h"

/* Their names in bytewise order; none for any other index. The caller frees them with g_strfreev;
 * NULL is failure. */
char **query_projects(struct query *query, GError **error);

/* Until query_end, questions about the whole index see only the files of these projects; a file or
 * folder that is asked for by name is still found. Each of `choices`, which ends with NULL, is a
 * name or else a list with commas. No choice means all. Fails with ERROR_INVALID on a name that
 * is not a project. */
bool query_choose_projects(struct query *query, const char *const *choices, GError **error);

#endif
