/* The questions of GNU Global, which sorts every occurrence of a name into one of three classes.
 *
 * Each hands its tags to the request's visitor, in order and on the caller's thread, and fails
 * with ERROR_INVALID on a bad expression. */
#ifndef SEXTANT_QUERY_TAGS_TAG_H
#define SEXTANT_QUERY_TAGS_TAG_H

#include "snapshot/snapshot.h"

enum tag_class {
    TAG_DEFINITION = 1, /* but not of an argument, local or label */
    TAG_REFERENCE = 2,  /* any other occurrence of a name that has such a definition */
    TAG_SYMBOL = 4,     /* an occurrence of a name that has none */
};

enum tag_files { TAG_SOURCES = 1, TAG_OTHER_FILES = 2 };

/* Borrowed for the visit. */
struct tag {
    struct slice name;
    const char *path;
    uint32_t line;
    struct slice text;
    uint32_t start, length; /* of the match in `text`; for tags_of_paths, in `path` */
};

struct tag_request {
    const char *pattern; /* a POSIX expression, if it has any of their special characters */
    bool is_literal, is_basic, ignores_case;
    bool is_inverted; /* for text and paths */
    unsigned classes; /* for names: TAG_DEFINITION, or either or both of the others */
    unsigned files;   /* for text and paths: of enum tag_files */

    const char *root;   /* where files are read from the disk, if not at the index's own root */
    const char *folder; /* only below it: "" for the root, else it ends with a slash */
    const char *near;   /* such a folder, or a file: it comes first, then what is around; or NULL */
    bool is_one_a_file; /* then only `path` counts, and comes before names in the order */

    bool (*visit)(const struct tag *tag, void *data); /* may pause the query; false ends it */
    void *data;
};

/* The names that match, by name, path and line; a line comes once for each. Without special
 * characters, the pattern must be the whole name. */
bool tags_of_names(struct snapshot *snapshot, const struct tag_request *request, GError **error);

/* The names that it looks up, as query_complete; some may have no tags. */
GPtrArray *tags_list_names(struct snapshot *snapshot, const struct tag_request *request,
                           GError **error);

/* The names that start with the pattern and have tags in the classes, as query_complete. */
GPtrArray *tags_complete_name(struct snapshot *snapshot, const struct tag_request *request,
                              GError **error);

/* The class that a user wants who asks for the pattern at a line: the references if it is defined
 * there, else its definitions, else the symbols. */
bool tags_class_at(struct snapshot *snapshot, const struct tag_request *request, const char *path,
                   uint32_t line, unsigned *class, GError **error);

/* Every tag of one file as it is on disk now, in its order. Fails unless it is a source. */
bool tags_of_file(struct snapshot *snapshot, const struct tag_request *request, const char *path,
                  GError **error);

/* The lines that match, in the files as they are on disk now: those of the index, or `paths`
 * (ending with NULL) unless that is NULL. The tags have no name. */
bool tags_of_text(struct snapshot *snapshot, const struct tag_request *request,
                  const char *const *paths, GError **error);

/* The paths that match, where `^` stands for the request's folder. Tags have no name or text. */
bool tags_of_paths(struct snapshot *snapshot, const struct tag_request *request, GError **error);

enum path_part { PATH_PART_ALL, PATH_PART_FIRST, PATH_PART_LAST };

/* The ends of paths that start with the pattern, as query_complete. */
GPtrArray *tags_complete_path(struct snapshot *snapshot, const struct tag_request *request,
                              enum path_part part, GError **error);

#endif
