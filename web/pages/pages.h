/* The pages, a file each. The route table says which URL leads to which. */
#ifndef SEXTANT_WEB_PAGES_PAGES_H
#define SEXTANT_WEB_PAGES_PAGES_H

#include "web/http/reply.h"
#include "web/http/request.h"

/* Fills `reply`. After a failure, whatever it wrote is dropped for the route's failure page. */
typedef bool page_function(const struct request *request, struct reply *reply, GError **error);

/* Replaces `reply` with an explanation, without reading the index. */
typedef void failure_function(const struct request *request, struct reply *reply,
                              const GError *error);

page_function page_home;
page_function page_search;
page_function page_symbol; /* a search that leaves its project rather than find nothing */
page_function page_more;
page_function page_xref; /* one of the next two */
page_function page_folder;
page_function page_file;
page_function page_raw;
page_function page_download;
page_function page_coverage;
page_function page_coverage_root; /* adds the slash */
page_function page_hot;
page_function page_entity;
page_function page_callers;
page_function page_callees;
page_function page_paths;
page_function page_implementations;
page_function page_includes;
page_function page_includers;
page_function page_history;
page_function page_diff;
page_function page_commit;
page_function page_revisions;
page_function page_switch;
page_function page_permalink;
page_function page_rss;
page_function page_find;
page_function page_include;
page_function page_tree;
page_function page_card;
page_function page_opensearch;
page_function page_asset;
page_function page_favicon;
page_function page_health;
page_function page_metrics;

failure_function page_failure;
failure_function page_health_failure;
failure_function page_metrics_failure;

enum http_status page_failure_status(const GError *error);

/* OpenGrok's links to a search's only match: /xref/PATH?mo=OFFSET.
 * Not beside `fi`, which means that OpenGrok has already turned it into a line. */
bool match_offset_is_given(const struct request *request);

/* Redirects to its line. */
page_function page_match_offset;

#endif
