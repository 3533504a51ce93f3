/* Prints hits, file by file: as JSON, as path:line:text for a pipe, or for a terminal. It keeps to
 * the bounds, the context and the form that the session asks for. */
#ifndef SEXTANT_CLI_OUTPUT_LISTING_H
#define SEXTANT_CLI_OUTPUT_LISTING_H

#include "cli/output/session.h"
#include "snapshot/source.h"

/* Replaces the contents of `hits` with what is to be shown of a loaded file, or of a range of it.
 * For a long list of files, it runs on several threads at once. */
typedef void hit_chooser(struct source *source, struct hit_range *range, hit_vector *hits,
                         void *data);

/* Lists occurrences. `files` holds struct indexed_file. Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status listing_print(struct session *session, bool as_json, const file_vector *files,
                               hit_chooser *choose, void *data, GError **error);

enum file_verdict { FILE_FAILED, FILE_LEFT_OUT, FILE_SHOWN /* by its path, if it has no hits */ };

struct line_listing {
    bool as_json;
    bool is_by_occurrence; /* as JSON, each hit is a row, and not each line */
    bool is_text_enough;   /* `choose` needs no analysis */
    /* As a hit_chooser, but `hits` starts empty. Sets
     * `error` if it gives FILE_FAILED. */
    enum file_verdict (*choose)(struct source *source, const struct indexed_file *file,
                                struct hit_range *range, hit_vector *hits, void *data,
                                GError **error);
    /* Unless NULL, adds keys to the object of an occurrence. */
    void (*amend_json)(json_t *object, const struct hit *hit, void *data);
    void *data;
};

/* Lists lines, each once. */
enum exit_status listing_print_lines(struct session *session, const file_vector *files,
                                     const struct line_listing *request, GError **error);

#endif
