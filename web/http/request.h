/* What a client asked for, decoded, and free of the HTTP library. */
#ifndef SEXTANT_WEB_HTTP_REQUEST_H
#define SEXTANT_WEB_HTTP_REQUEST_H

#include "snapshot/source.h"

struct request {
    const char *base_path; /* "" or "/source", in need of no escaping; borrowed */
    char *url_path;        /* NULL if it cannot be decoded */
    char *origin;          /* "https://host", as the client sees us; not escaped */
    const char *accept;    /* the header, or NULL; borrowed */
    GHashTable *arguments;
    GPtrArray *given;    /* the name and then the value of each argument, all as they came */
    char *path_argument; /* with its blanks, but no slash at either end; or NULL */
    GPtrArray *projects; /* every `project` argument; ends with NULL */
    char **assumed;      /* the `assume` argument, cut at its commas; or NULL */
    bool malformed;      /* the URL has a broken escape or a NUL */

    /* Lent to a page while it runs. */
    const char *path;    /* what follows the route's prefix */
    bool is_search;      /* otherwise `full`, `path` and the like are the page's own arguments */
    const char *project; /* that holds the file that is shown; or NULL */
    struct snapshot *snapshot;     /* begun, for a route that reads the index */
    struct source *source;         /* for the page to load files into */
    const GError *imports_failure; /* why the page is without coverage and profiles; or NULL */
};

/* Both take text that is still percent-encoded. An argument's first value that is not empty
 * counts, except for projects. One that OpenGrok has several names for is kept under the search
 * page's. */
void request_init(struct request *request, const char *base_path, const char *encoded_path);
void request_add_argument(struct request *request, const char *encoded_name,
                          const char *encoded_value);

void request_clear(struct request *request);

/* Without blanks around it, but for `text` and `regex`; NULL if absent or empty. Borrowed. */
const char *request_argument(const struct request *request, const char *name);

/* The same, with any blanks. */
const char *request_argument_as_given(const struct request *request, const char *name);

/* Whether it is "true", in any case. */
bool request_is_true(const struct request *request, const char *name);

/* `fallback` unless the argument is a number of at least `minimum`. */
guint request_number(const struct request *request, const char *name, guint minimum,
                     guint fallback);

/* Loads the file at request->path into request->source, or fails with ERROR_NOT_FOUND. */
bool request_load_file(const struct request *request, GError **error);

/* The entries of the folder at request->path, which has its slash, as snapshot_folder gives them
 * but with folders first. Fails with ERROR_NOT_FOUND. */
file_vector *request_list_folder(const struct request *request, GError **error);

#endif
