/* A profile's flame graph, as SVG whose frames are links. */
#ifndef SEXTANT_WEB_HTML_FLAME_H
#define SEXTANT_WEB_HTML_FLAME_H

#include "measure/flame.h"
#include "web/http/request.h"

/* Zooms in on the frame in the argument `zoom`, and marks the names that hold `find`. With a
 * baseline, a frame's colour shows its change. If the argument `invert` is given, the caller has
 * inverted the profile. */
void flame_write(GString *out, const struct request *request, const struct profile *profile);

#endif
