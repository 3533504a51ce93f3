/* Analyses the languages under grammars/: parses a whole file, runs its language's query, and
 * turns the captures into facts. docs/languages.md gives their meaning. For one thread at a time.
 */
#ifndef SEXTANT_EXTRACT_TREESITTER_ENGINE_H
#define SEXTANT_EXTRACT_TREESITTER_ENGINE_H

#include "facts/analysis.h"

/* Raise it with any change to the engine or to tree-sitter that changes what is recorded. */
#define ENGINE_VERSION "4"

struct TSLanguage;

/* What a grammar lacks of its language. A text with errors is parsed again with that rewritten. */
enum rewrite {
    REWRITE_NOTHING,
    REWRITE_CONTINUATIONS, /* continuation.h */
    REWRITE_LUAJIT,        /* luajit.h */
    REWRITE_TYPESCRIPT,    /* typescript.h */
    REWRITE_ITEM_MACROS,   /* item_macros.h; before the first parse, since they are no errors */
};

struct grammar_spec {
    const struct TSLanguage *(*grammar)(void);
    const char *query;
    enum rewrite rewrite;
};

/* By language, from LANGUAGE_FIRST_GRAMMAR on. Naming it links every grammar into a program. */
extern const struct grammar_spec grammar_specs[];

/* Replaces the contents of `analysis`. A NUL must follow `text`, which must outlive it. Past a
 * limit, every word is a plain reference, and the analysis says why. */
void engine_run(const struct grammar_spec *spec, struct analysis *analysis, struct slice text,
                enum language language);

#endif
