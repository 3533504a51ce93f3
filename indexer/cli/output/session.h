/* What every command that reads the index works with. */
#ifndef SEXTANT_CLI_OUTPUT_SESSION_H
#define SEXTANT_CLI_OUTPUT_SESSION_H

#include "cli/output/time_limit.h"
#include "cmdline/output.h"
#include "snapshot/snapshot.h"

enum sort { SORT_PATH, SORT_HOT, SORT_TOTAL };

/* What stands for the rows of a file: themselves, its path, or its path and their number. */
enum file_summary { SUMMARY_NONE, SUMMARY_PATH, SUMMARY_COUNT };

/* Which rows of an answer are shown. A row is a line of source, an object of JSON, or an entry of a
 * table, with any context around it. */
struct bounds {
    size_t skip, limit; /* SIZE_MAX for no limit */
    size_t byte_limit;  /* no row starts after so much output has been kept */
    int64_t deadline;   /* unless 0, the monotonic time at which to stop counting what is left */
    size_t rows, shown; /* so far */
    bool is_cut_short;  /* time ran out, so there may be more rows */
};

struct session {
    const char *index_path;
    struct snapshot *snapshot; /* begun */
    struct output output;
    struct bounds bounds;
    guint before, after; /* lines of context */
    bool has_context;    /* and so `--` between groups, which grep prints for -C0 too */
    guint file_limit;    /* lines of each file; G_MAXUINT for all */
    enum file_summary summary;
    bool as_vimgrep;
    bool is_thorough; /* see snapshot_ask_fresh_thoroughly */
    unsigned covered; /* BIT(enum covered) of each state in --covered */
    enum sort sort;
    guint seconds;                 /* a server's limit for any command; else 0 */
    struct time_limit *time_limit; /* from that or from --time-limit; else NULL */
};

/* Writes the output so far, holding no transaction meanwhile. False once a write has failed. */
bool session_flush(struct session *session);

/* Whether the number of rows is all that is printed, as with --count. */
static inline bool session_only_counts(const struct session *session)
{
    return session->bounds.limit == 0;
}

/* Counts one more row of the answer, and tells whether to show it. */
bool session_admit_row(struct session *session);

/* If none of the next `count` rows is to be shown, counts them and gives true. */
bool session_pass_over(struct session *session, size_t count);

/* How many rows came after the last that was shown. */
size_t session_rows_left(const struct session *session);

#endif
