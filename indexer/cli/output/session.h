/* What every command that reads the index works with. */
#ifndef SEXTANT_CLI_OUTPUT_SESSION_H
#define SEXTANT_CLI_OUTPUT_SESSION_H

#include "cli/output/time_limit.h"
#include "cmdline/output.h"
#include "snapshot/snapshot.h"

enum sort { SORT_PATH, SORT_HOT, SORT_TOTAL };

struct session {
    const char *index_path;
    struct snapshot *snapshot; /* begun */
    struct output output;
    unsigned covered; /* BIT(enum covered) of each state in --covered */
    enum sort sort;
    struct time_limit *time_limit; /* of a command that takes --time-limit; else NULL */
};

/* Writes the output so far, holding no transaction meanwhile. False once a write has failed. */
bool session_flush(struct session *session);

#endif
