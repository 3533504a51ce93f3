/* Finds out how a tree's files are compiled. */
#ifndef SEXTANT_CLANG_COMMANDS_H
#define SEXTANT_CLANG_COMMANDS_H

#include "base/error.h"

/* One way to compile one file. */
struct compile_command {
    char *path;      /* relative to the root; that of a unity source outside it is absolute */
    char **included; /* the indexed sources that a unity source is made of; else NULL */
    char **flags;    /* as flags_for_clang gives them */
    /* The flags are not from a build, so an error may mean that they are wrong. */
    bool is_guess;
};

struct command_sources {
    const char *root;             /* absolute, with no links in it */
    GHashTable *paths;            /* has the indexed files as its keys */
    const char *const *databases; /* absolute; ends with NULL. If NULL, they are looked for */
    const char *const *projects;  /* folders to look in besides the root; likewise, or NULL */
    const char *flags;            /* for the sources that no database lists; or NULL */
    /* Told of a file that was found, not asked for, and is no use. */
    void (*on_unusable)(const char *message, void *data);
    void *data;
};

/* An array of struct compile_command that frees them, in order of path; NULL is failure. */
GArray *commands_find(const struct command_sources *sources, GError **error);

/* Whether a file is one that is compiled, not included, by its name. */
bool commands_is_source(const char *path);

#endif
