/* A profile's flame graph, as SVG whose frames are links. */
#ifndef SEXTANT_WEB_HTML_FLAME_H
#define SEXTANT_WEB_HTML_FLAME_H

#include "measure/hot.h"
#include "web/http/request.h"

/* Zooms in on the frame in the argument `zoom`, and marks the names that hold `find`. */
void flame_write(GString *out, const struct request *request, const struct profile *profile);

#endif
