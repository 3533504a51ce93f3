/* Which language a file is in. */
#ifndef SEXTANT_TREE_LANGUAGE_H
#define SEXTANT_TREE_LANGUAGE_H

#include "base/facts.h"

/* By its name alone. */
enum language language_of_path(const char *path);

#endif
