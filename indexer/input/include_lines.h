/* A quick look at what a file includes, for choosing files before any is analysed. It also finds
 * directives in comments and in arms that are ruled out. */
#ifndef SEXTANT_INPUT_INCLUDE_LINES_H
#define SEXTANT_INPUT_INCLUDE_LINES_H

/* The name in the next #include of `*text`, which it moves on; or NULL. The caller frees it. */
char *include_next_name(const char **text);

#endif
