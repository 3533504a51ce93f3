/* The languages. The scanner's own have a row in language.c; each of the others is a folder under
 * grammars/. An index stores a language's name, so the numbers may change. */
#ifndef SEXTANT_FACTS_LANGUAGE_H
#define SEXTANT_FACTS_LANGUAGE_H

#include "util/slice.h"

#include <stdint.h>

enum language {
    LANGUAGE_TEXT,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_C_OR_CXX, /* headers and fragments: their content decides */
    LANGUAGE_CUDA,
    LANGUAGE_OPENCL,
    LANGUAGE_OBJC,
    LANGUAGE_OBJCXX,
    /* Generators of C. The first of each pair becomes the second if its code turns out to be C++.
     */
    LANGUAGE_DYNASM,
    LANGUAGE_DYNASM_CXX,
    LANGUAGE_YACC,
    LANGUAGE_YACC_CXX,
    LANGUAGE_LEX,
    LANGUAGE_LEX_CXX,
    LANGUAGE_ASSEMBLY,
    LANGUAGE_TABLEGEN,
    LANGUAGE_KCONFIG, /* from here on, see language_is_build */
    LANGUAGE_DEFCONFIG,
    LANGUAGE_MAKE,
    LANGUAGE_CMAKE,
    LANGUAGE_DEVICETREE,
    LANGUAGE_DT_BINDING,
    LANGUAGE_FIRST_GRAMMAR,
    LANGUAGE_LIMIT = 64 /* a set of them is a uint64_t */
};

/* Each list has blanks between its words. */
struct language_spec {
    const char *name;
    const char *types;        /* what type: and --type also call it; languages may share one */
    const char *files;        /* whole names, "*.suffix" or "prefix.*" */
    const char *interpreters; /* as a #! line names them, less any version */
    const char *version;      /* when it changes, indexes analyse the language's files again */
};

extern const struct language_spec language_specs[];
extern const enum language language_count;

static inline const char *language_name(enum language language)
{
    return language_specs[language].name;
}

/* Whether it says how a program is configured and built, or for what hardware, and is none. */
static inline bool language_is_build(enum language language)
{
    return language >= LANGUAGE_KCONFIG && language < LANGUAGE_FIRST_GRAMMAR;
}

/* Device trees have it too, but their macros are nothing to a program. */
static inline bool language_has_preprocessor(enum language language)
{
    return language != LANGUAGE_TEXT && language < LANGUAGE_KCONFIG;
}

static inline bool language_is_c_family(enum language language)
{
    return language >= LANGUAGE_C && language <= LANGUAGE_LEX_CXX;
}

/* Whether it is one of that family whose C or C++ lies between parts with a syntax of their own. */
static inline bool language_embeds_c(enum language language)
{
    return language >= LANGUAGE_DYNASM && language <= LANGUAGE_LEX_CXX;
}

static inline bool language_is_dynasm(enum language language)
{
    return language == LANGUAGE_DYNASM || language == LANGUAGE_DYNASM_CXX;
}

/* Whether it has all of C++. */
static inline bool language_is_cxx(enum language language)
{
    return language == LANGUAGE_CXX || language == LANGUAGE_CUDA || language == LANGUAGE_OBJCXX ||
           language == LANGUAGE_DYNASM_CXX || language == LANGUAGE_YACC_CXX ||
           language == LANGUAGE_LEX_CXX;
}

/* The language in which to read a piece of a file's code by itself. */
static inline enum language language_of_code(enum language language)
{
    if (!language_embeds_c(language))
        return language;
    return language_is_cxx(language) ? LANGUAGE_CXX : LANGUAGE_C;
}

static inline bool language_is_objective(enum language language)
{
    return language == LANGUAGE_OBJC || language == LANGUAGE_OBJCXX;
}

/* LANGUAGE_TEXT for a name that this build does not know. */
enum language language_named(struct slice name);

/* The set of the languages that users call `type`, in any case; it may be empty. */
uint64_t languages_of_type(const char *type);

/* The language that a rule such as "python:*.cfg" names; language_count if it names none. */
enum language language_of_rule(const char *rule);

/* The names that users may give, with commas. The caller frees it. */
char *language_list(void);

/* Takes the first word off a list; empty at its end. */
struct slice language_next_word(const char **list);

/* Whether a file of the C family is compiled by itself, as a rule, rather than included. */
bool path_is_translation_unit(const char *path);

/* Whether it is neither that nor a header, as opcodes.def and table.inc are. */
bool path_is_included_text(const char *path);

#endif
