/* OpenGrok's links to a search's only match: /xref/PATH?mo=OFFSET. */
#ifndef SEXTANT_WEB_MATCH_OFFSET_H
#define SEXTANT_WEB_MATCH_OFFSET_H

#include "pages/pages.h"

/* Not beside `fi`, which means that OpenGrok has already turned it into a line. */
bool match_offset_is_given(const struct request *request);

/* Redirects to its line. */
page_function page_match_offset;

#endif
