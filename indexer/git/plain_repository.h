/* Git stops at an invalid value of a setting such as diff.algorithm, even if the command does not
 * use it, and `-c` cannot overrule that. So it is shown the repository without its settings. */
#ifndef SEXTANT_GIT_PLAIN_REPOSITORY_H
#define SEXTANT_GIT_PLAIN_REPOSITORY_H

#include "git/git.h"

/* As git_run_cached, for a call from the top of a work tree. If git refuses, this tries again
 * without the repository's settings; if that fails too, the error is the first one. */
GBytes *git_run_despite_settings(const struct git_call *call, GError **error);

#endif
