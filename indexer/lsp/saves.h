/* Updates of saved files. Each is a run of `sextant-index` that nobody waits for, and that goes on
 * if the server ends. They do not pile up: one that finds the index busy leaves its path there. */
#ifndef SEXTANT_LSP_SAVES_H
#define SEXTANT_LSP_SAVES_H

#include "config/index_location.h"
#include "util/error.h"

struct saves;

/* The caller owns the result. */
struct saves *saves_new(void);
void saves_free(struct saves *saves);

/* Starts to update `file`, an absolute path. */
bool saves_add(struct saves *saves, struct index_choice index, const char *file, GError **error);

bool saves_are_over(struct saves *saves);

/* What the last run that failed said, once; else NULL. The caller frees it. */
char *saves_take_failure(struct saves *saves);

#endif
