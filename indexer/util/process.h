/* Finding our other programs, and reading from programs that we start. */
#ifndef SEXTANT_UTIL_PROCESS_H
#define SEXTANT_UTIL_PROCESS_H

#include "util/error.h"

#include <sys/types.h>

/* The path of the program `name`: in this program's folder, else in ../libexec/sextant. The caller
 * frees it; NULL is failure. */
char *program_find(const char *name, GError **error);

enum { CHILD_STDOUT, CHILD_STDERR, CHILD_PIPES };

/* A program that was started with G_SPAWN_DO_NOT_REAP_CHILD. */
struct child {
    GPid pid;                     /* 0 where there is none */
    int pipes[CHILD_PIPES];       /* negative once closed, and for one that is not read */
    GString *output[CHILD_PIPES]; /* borrowed; what comes through each is appended */
};

/* Waits at most `milliseconds` for output from any of the children, and reads what there is. */
void children_read(struct child *children, size_t count, int milliseconds);

/* Whether all its output has been read. */
bool child_is_done(const struct child *child);

/* Waits for its end, after killing it unless it is done. Gives the status from waitpid. */
int child_reap(struct child *child);

#endif
