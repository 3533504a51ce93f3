/* What every command that reads the index works with. */
#ifndef SEXTANT_CLI_READER_H
#define SEXTANT_CLI_READER_H

#include "cli/output.h"
#include "query/query.h"

struct arguments;
struct command;

enum sort { SORT_PATH, SORT_HOT, SORT_TOTAL };

struct reader {
    const char *index_path;
    struct query *query; /* begun */
    struct output output;
    unsigned covered; /* BIT(enum covered) of each state in --covered */
    enum sort sort;
};

/* Finds and opens the index, has the command answer, and prints the answer or the error. */
enum exit_status reader_run(const struct command *command, const struct arguments *arguments);

/* Writes the output so far, holding no transaction meanwhile. False once a write has failed. */
bool reader_flush(struct reader *reader);

#endif
