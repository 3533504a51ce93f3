/* Rules of the form "VALUE: GLOB", as the settings `language` and `encoding` have. A glob with a
 * slash matches the path from the root, and any other the name; both in any case. */
#ifndef SEXTANT_INPUT_PATH_RULE_H
#define SEXTANT_INPUT_PATH_RULE_H

/* The last that fits, as in an ignore file; or NULL. `rules` ends with NULL, or is NULL. */
const char *path_rule_find(const char *const *rules, const char *path);

#endif
