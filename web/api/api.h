/* OpenGrok's REST API under /api/v1, and our commands under /api/v1/sextant. docs/openapi.json
 * describes the replies. */
#ifndef SEXTANT_WEB_API_API_H
#define SEXTANT_WEB_API_API_H

#include "query/symbols/occurrence_json.h"
#include "web/pages/pages.h"

page_function api_search;
page_function api_suggest;
page_function api_projects;
page_function api_project_files;
page_function api_ping;
page_function api_index_time;
page_function api_commands;
page_function api_command;
page_function api_unknown;

/* For these, request->path is the argument `path`, without slashes at its ends. */
page_function api_annotation;
page_function api_history;
page_function api_content;
page_function api_definitions;
page_function api_genre;
page_function api_list;

failure_function api_failure;

/* What they share. */

#define MEDIA_JSON "application/json"

enum { API_LINE_BYTES = 1000, API_DEFAULT_COUNT = 1000 };

/* Takes over `value`, and makes it the whole reply. */
void api_reply(struct reply *reply, json_t *value);

/* Takes over `value`, and appends it to a reply that is too long to build as one tree. */
void api_append(struct reply *reply, json_t *value);

/* The same, for an element of an array: after a comma, unless it is the first. */
void api_append_element(struct reply *reply, json_t *value);

/* "/a/b", as OpenGrok spells both a file and a folder. The caller owns it. */
json_t *api_path_json(const char *path);

/* "2026-01-05T02:00:00.000+00:00", or "" if out of range. The caller frees it. */
char *api_date(int64_t seconds_since_epoch);

/* Of something that began at a monotonic time. */
json_int_t api_milliseconds_since(int64_t started);

/* Sets the keys, which OpenGrok lacks, that tell of a lower bound and of missing results. */
void api_admit_gaps(json_t *object, bool is_at_least, bool is_partial);

#endif
