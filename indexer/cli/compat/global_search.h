/* The commands of `global` that print tags or names. */
#ifndef SEXTANT_CLI_COMPAT_GLOBAL_SEARCH_H
#define SEXTANT_CLI_COMPAT_GLOBAL_SEARCH_H

#include "cli/compat/global_options.h"
#include "cli/compat/tagged_tree.h"

/* Answers from `project`, and from the libraries in $GTAGSLIBPATH. Reports any failure. */
enum global_status global_search(const struct global_options *options,
                                 const struct tagged_tree *project);

#endif
