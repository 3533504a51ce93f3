/* Finds out how a tree's files are compiled. */
#ifndef SEXTANT_EXTRACT_CLANG_COMMANDS_H
#define SEXTANT_EXTRACT_CLANG_COMMANDS_H

#include "util/error.h"
#include "util/vector.h"

/* One way to compile one file. */
struct compile_command {
    char *path;      /* relative to the root; that of a unity source outside it is absolute */
    char **included; /* the indexed sources that a unity source is made of; else NULL */
    char **flags;    /* as flags_for_clang gives them */
    /* The flags are not from a build, so an error may mean that they are wrong. */
    bool is_guess;
};

static inline void compile_command_clear(struct compile_command *command)
{
    g_free(command->path);
    g_strfreev(command->included);
    g_strfreev(command->flags);
}

DEFINE_OWNING_VECTOR(compile_command_vector, struct compile_command, compile_command_clear)

struct command_sources {
    const char *root;       /* absolute, with no links in it */
    const char *index_path; /* a file that its readers may not read is not used */
    /* Gives a table with the indexed files as its keys. Most trees have no commands, and need none.
     */
    GHashTable *(*paths)(void *data);
    const char *const *databases; /* absolute; ends with NULL. If NULL, they are looked for */
    const char *const *projects;  /* folders to look in besides the root; likewise, or NULL */
    const char *flags;            /* for the sources that no database lists; or NULL */
    /* Told of a file that was found, not asked for, and is no use. */
    void (*on_unusable)(const char *message, void *data);
    void *data;
};

/* An array of struct compile_command that frees them, in order of path; NULL is failure. */
compile_command_vector *commands_find(const struct command_sources *sources, GError **error);

/* Whether a file is one that is compiled, not included, by its name. */
bool commands_is_source(const char *path);

#endif
