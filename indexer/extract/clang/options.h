/* The options of gcc and clang that change what a source means, in all their spellings. */
#ifndef SEXTANT_EXTRACT_CLANG_OPTIONS_H
#define SEXTANT_EXTRACT_CLANG_OPTIONS_H

enum option_effect {
    EFFECT_NONE,          /* it is dropped */
    EFFECT_SWITCH,        /* libclang gets its name and value as one argument */
    EFFECT_GCC_SWITCH,    /* the same, unless the compiler is clang */
    EFFECT_UNKNOWN,       /* its name is an expression for FLAGS_UNKNOWN */
    EFFECT_SPECS,         /* a file of gcc's that may add any option */
    EFFECT_FOLDER,        /* to search for headers; may start with `=` for the system root */
    EFFECT_PATH,          /* any other path */
    EFFECT_FORCED_HEADER, /* read before the source */
    EFFECT_PRECOMPILED,   /* the same, as a precompiled header */
    EFFECT_PREFIX,        /* for the next effect */
    EFFECT_AFTER_PREFIX,  /* a folder to search, less that prefix */
    EFFECT_IN_SYSROOT,    /* a folder to search, less the system root */
    EFFECT_BARRIER,       /* the -I folders before it serve only #include "..." */
    EFFECT_SYSROOT,
    EFFECT_LANGUAGE,
    EFFECT_STANDARD,
    EFFECT_ANSI,
};

/* The strings are static, or borrowed from the words. */
struct compiler_option {
    enum option_effect effect;
    const char *name; /* as clang usually spells it */
    const char *value;
};

/* gcc also takes --NAME for -fNAME, --machine-NAME for -mNAME, and the start of a long option for
 * the whole. Returns the usual spelling, which the caller owns. */
char *option_respell(const char *word);

/* Reads the option that `words`, which end with NULL, start with. Returns the words after it. */
char **option_read(char **words, struct compiler_option *option);

#endif
