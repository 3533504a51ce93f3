/* The line mode of cscope, and of gtags-cscope: what its parts share. */
#ifndef SEXTANT_CLI_COMPAT_CSCOPE_H
#define SEXTANT_CLI_COMPAT_CSCOPE_H

#include "cli/output/paths.h"
#include "snapshot/source.h"

/* Each is asked for by its digit. */
enum cscope_field {
    FIELD_SYMBOL,
    FIELD_DEFINITION,
    FIELD_CALLEES,
    FIELD_CALLERS,
    FIELD_TEXT,
    FIELD_CHANGE, /* only the screen changes anything */
    FIELD_EGREP,
    FIELD_FILE,
    FIELD_INCLUDERS,
    FIELD_ASSIGNMENTS,
};

/* The strings are borrowed from argv. */
struct cscope_options {
    const char *reference_file, *name_file, *prefix; /* -f, -i, -P; each may be NULL */
    char **sources;                                  /* ends with NULL */
    GPtrArray *include_folders;                      /* -I */
    enum cscope_field field;
    const char *pattern; /* NULL if no field was given */
    bool is_global;      /* started as gtags-cscope */
    bool builds_only, skips_update, is_one_shot, is_interactive;
    bool ignores_case, is_verbose, wants_absolute;
};

/* An index, and how its paths are shown. Zero is empty. */
struct cscope_database {
    struct snapshot *snapshot;
    char *index_path;
    bool is_seen_from_here; /* no file stands for it, so paths start at the working directory */
};

/* Finds the index that the options mean. */
bool cscope_database_open(struct cscope_database *database, const struct cscope_options *options,
                          GError **error);
void cscope_database_clear(struct cscope_database *database);

/* Makes or updates that index, and the file that stands for it. A failure may leave `error` unset:
 * the indexer has then explained it. */
bool cscope_database_build(const struct cscope_options *options, GError **error);

/* The absolute paths that the operands, -i or cscope.files list, and the headers that those
 * include from a folder given with -I; none if there is no list. The caller owns the array, which
 * frees them; NULL is failure. */
GPtrArray *cscope_listed_files(const struct cscope_options *options, GError **error);

/* Appends a row to `rows` for each match of the options' field and pattern. Fails with
 * ERROR_INVALID on a bad pattern. */
bool cscope_find(const struct cscope_database *database, const struct cscope_options *options,
                 GString *rows, GError **error);

/* The same two for gtags-cscope, which asks `global`; that explains its own failures. */
bool cscope_global_build(GError **error);
bool cscope_global_find(const struct cscope_options *options, GString *rows, GError **error);

/* A row of cscope's answer: PATH CONTEXT LINE TEXT.
 * Appends all but the text and the line end. A `context` of NULL data is written <global>. */
void cscope_row_start(GString *rows, const char *path, struct slice context, uint32_t line);

/* Appends the rest of a row: `text` as it is. */
void cscope_row_end(GString *rows, struct slice text);

/* Appends a whole row for the line of a hit, which goes without its comments and with single
 * blanks.
 */
void cscope_row_of_code(GString *rows, const char *path, struct slice context,
                        struct source *source, const struct hit *hit);

#endif
