/* Lists of patterns in the syntax of .gitignore. */
#ifndef SEXTANT_INPUT_IGNORE_H
#define SEXTANT_INPUT_IGNORE_H

#include <stdbool.h>

struct ignore_rule {
    char *glob;
    bool is_negated, is_for_folders, is_anchored;
};

struct ignore_list;

/* Patterns are relative to the source root. */
struct ignore_list *ignore_list_new(void);
void ignore_list_free(struct ignore_list *list); /* accepts NULL */

/* A later pattern overrules an earlier one. */
void ignore_list_add(struct ignore_list *list, const char *pattern);

/* The last rule that matches `path`, negated or not; or NULL. */
const struct ignore_rule *ignore_list_last_match(const struct ignore_list *list, const char *path,
                                                 bool is_folder);

/* The rule that excludes `path` itself, or NULL. The folders above it are not looked at. */
const struct ignore_rule *ignore_list_match(const struct ignore_list *list, const char *path,
                                            bool is_folder);

#endif
