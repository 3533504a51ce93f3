/* Prints occurrences, file by file: as JSON, as path:line:text for a pipe, or for a terminal. */
#ifndef SEXTANT_CLI_LISTING_H
#define SEXTANT_CLI_LISTING_H

#include "cli/reader.h"
#include "query/source.h"

/* Replaces the contents of `hits` with what is to be shown of a loaded file. */
typedef void hit_chooser(struct source *source, GArray *hits, void *data);

/* `files` holds struct indexed_file. Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status listing_print(struct reader *reader, bool as_json, const GArray *files,
                               hit_chooser *choose, void *data, GError **error);

#endif
