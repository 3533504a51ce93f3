/* Writers that append to a buffer, one for each context that outside text can land in. Whatever
 * comes from a request or from the index goes through one of the escapers. */
#ifndef SEXTANT_WEB_HTTP_HTML_H
#define SEXTANT_WEB_HTTP_HTML_H

#include "util/slice.h"

#include <glib.h>
#include <stdint.h>

/* Our own markup, as it is. */
void html_markup(GString *out, const char *markup);

/* Between tags, and inside a quoted attribute. A NUL, or a byte that is not UTF-8, is written as
 * U+FFFD. */
void html_text(GString *out, struct slice text);
void html_attribute(GString *out, struct slice value);

/* Between the tags of an XML document, which cannot hold most control characters either. */
void html_xml_text(GString *out, struct slice text);

/* Percent-encoded, so that every byte survives; a path keeps its slashes. The result is safe in
 * an attribute and in a header alike. */
void html_url_path(GString *out, struct slice path);
void html_url_argument(GString *out, struct slice value);

/* The value of an extended header parameter such as `filename*` (RFC 8187). */
void html_header_parameter(GString *out, struct slice value);

/* 1234567, for URLs, anchors and whatever clients parse. */
void html_number(GString *out, uint64_t number);

/* For people: 1,234,567; 1.2 MB; and <time> elements in UTC, the last with only the day. */
void html_count(GString *out, uint64_t count);
void html_size(GString *out, uint64_t bytes);
void html_time(GString *out, int64_t seconds_since_epoch);
void html_date(GString *out, int64_t seconds_since_epoch);

/* "Sun, 06 Nov 1994 08:49:37 GMT", for headers and feeds. */
void html_http_date(GString *out, int64_t seconds_since_epoch);

/* A field that a form sends without showing it. */
void html_hidden_input(GString *out, const char *name, const char *value);

/* One choice of a <select>. */
void html_option(GString *out, const char *value, const char *label, bool is_selected);

#endif
