/* The note on a file's page that says under which options it is built. */
#ifndef SEXTANT_WEB_HTML_BUILT_IF_H
#define SEXTANT_WEB_HTML_BUILT_IF_H

#include "preproc/kbuild.h"
#include "web/http/request.h"

/* Writes nothing where there are no rules. The arguments are as kbuild_rules gives them. */
void built_if_write(GString *out, const struct request *request, const build_rule_vector *rules,
                    bool is_whole);

#endif
