/* Runs the git command, within limits of time and output. Safe in any number of threads. */
#ifndef SEXTANT_GIT_GIT_H
#define SEXTANT_GIT_GIT_H

#include "util/error.h"
#include "util/slice.h"

#include <stdint.h>

#define HISTORY_ERROR g_quark_from_static_string("sextant-history")

enum history_error {
    HISTORY_ABSENT,   /* no repository, commit or tracked file to ask about */
    HISTORY_REFUSED,  /* git is missing, or failed; the message has its words */
    HISTORY_WITHHELD, /* the text is that of a path that the index leaves out */
    HISTORY_LIMIT,    /* it took too long, or gave too much */
};

#define history_fail(error, code, ...) (g_set_error(error, HISTORY_ERROR, code, __VA_ARGS__), false)

/* The moment at which a question that starts now must give up, in g_get_monotonic_time's terms. */
int64_t git_deadline(void);

struct git_call {
    const char *folder;           /* absolute; git looks for no repository above it */
    const char *const *arguments; /* ends with NULL; paths are literal */
    int64_t deadline;
    bool may_exit_1;    /* which is how some commands say "no" */
    bool *is_cut_short; /* if not NULL, a limit sets it and gives the output so far */
    /* If not NULL, the top of the work tree that holds `folder`. Git then answers whoever owns it,
     * so this is only for commands that start no program which a repository can name, such as
     * ls-files, check-ignore and check-attr. */
    const char *work_tree;
    const char *common_folder; /* if not NULL, stands in for the repository's own */
    bool has_empty_index;      /* as if no file were tracked */
    GString *warnings;         /* if not NULL, gets the standard error of a call that succeeds */
};

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The standard output, with a NUL after it. The caller owns it; NULL is failure. */
GBytes *git_run(const struct git_call *call, GError **error);

/* Starts a git that talks through `socket`, and complains into the file `complaints`. The caller
 * sets its limits, and reaps it. */
bool git_start(const struct git_call *call, int socket, int complaints, GPid *pid, GError **error);

/* A shortage of processes, descriptors or memory says nothing of the repository, so a run must not
 * go on without the answer. The first returns false; the second accepts NULL. */
bool git_fail_for_shortage(const char *cause, GError **error);
bool git_is_shortage(const GError *failure);

/* As git_run, from a cache in memory, for a call that names commits only by their ids. */
GBytes *git_run_cached(const struct git_call *call, GError **error);

static inline struct slice git_output(GBytes *output)
{
    return slice_of_gbytes(output);
}

/* Takes from `rest` up to the next `terminator`. Without one, the output was cut: false. */
bool git_next_field(struct slice *rest, char terminator, struct slice *field);

/* The folder of the user's own git/ignore and its like, or NULL. The caller owns it. */
char *git_user_folder(void);

#endif
