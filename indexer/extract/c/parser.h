/* The state of a walk over one run of tokens, and how it records what it finds. Private to the
 * parser's own files.
 *
 * Functions that parse take a range of tokens that cuts no group, and return where they stopped.
 * The token at the end of a range can always be looked at. */
#ifndef SEXTANT_EXTRACT_C_PARSER_H
#define SEXTANT_EXTRACT_C_PARSER_H

#include "extract/c/angles.h"
#include "extract/c/reading.h"
#include "extract/scan/scan.h"

struct binding {
    uint32_t word;
    uint32_t offset; /* of the definition; NONE where that is not local, but hides one that is */
    uint32_t hidden; /* what the word's entry in `visible` was before */
    enum kind kind;
    bool is_new; /* no earlier pass has seen it */
};

struct parser {
    struct analysis *analysis;
    struct readings *readings;
    bool is_cxx;
    enum context context; /* of the statement in hand */
    uint32_t region;      /* the innermost, or NONE */
    uint32_t class_word;  /* the name of the class whose members are being read, or NONE */
    uint32_t module_word; /* the module that the file is part of, as "a::b"; or NONE */
    unsigned depth;

    VECTOR(struct binding) bindings;    /* of all open scopes, outermost first */
    size_t scope;                       /* where the innermost starts among them */
    u32_vector visible;                 /* by word: its innermost binding plus one, or 0 */
    u32_vector label_of;                /* by word: the offset of its latest label */
    VECTOR(const struct token *) jumps; /* to labels of the open functions */
    uint32_t function_start;
    GHashTable *earlier_regions; /* by the offsets of their names and closing braces; NULL in a
                                  * file's first pass */
};

/* Prepares for a run of the analysis's tokens. Zero, with `readings` set, is ready for this. */
void parser_start(struct parser *parser, struct analysis *analysis, bool is_first_pass);

/* Frees its buffers; it may be started again. */
void parser_release(struct parser *parser);

/* Guards recursion. If it returns true, parser_leave must follow; if not, the range is left as
 * plain names, and the analysis says so. */
bool parser_enter(struct parser *parser);
void parser_leave(struct parser *parser);

/* The occurrence of a name; NULL if an earlier pass has settled it. */
static inline struct occurrence *parser_fact(const struct parser *parser, const struct token *name)
{
    return name->flags & TOKEN_SETTLED ? NULL : token_occurrence(parser->analysis, name);
}

static inline uint32_t parser_word(const struct parser *parser, const struct token *name)
{
    return token_occurrence(parser->analysis, name)->word;
}

/* Notes, and tells, what the file has shown a name to be: flags of enum known. */
static inline void parser_learn(struct parser *parser, const struct token *name, unsigned known)
{
    parser->analysis->words.words.items[parser_word(parser, name)].known |= known;
}

static inline bool parser_knows(const struct parser *parser, const struct token *name,
                                unsigned known)
{
    return name->kind == TOKEN_NAME &&
           (parser->analysis->words.words.items[parser_word(parser, name)].known & known);
}

/* The argument, local or template parameter that a name would refer to, or NULL. */
static inline const struct binding *parser_binding(const struct parser *parser,
                                                   const struct token *name)
{
    uint32_t entry = parser->visible.items[parser_word(parser, name)];
    return entry && parser->bindings.items[entry - 1].offset != NONE
               ? &parser->bindings.items[entry - 1]
               : NULL;
}

static inline bool parser_is_variable(const struct parser *parser, const struct token *name)
{
    bool is_alone = name->kind == TOKEN_NAME && name[1].kind != TOKEN_SCOPE &&
                    name[-1].kind != TOKEN_SCOPE && !token_selects_member(name[-1].kind);
    const struct binding *binding = is_alone ? parser_binding(parser, name) : NULL;
    return binding && binding->kind != KIND_TYPEDEF;
}

/* Returns what scope_close needs. */
size_t scope_open(struct parser *parser);
void scope_close(struct parser *parser, size_t outer);

/* Records a definition or declaration. The second also makes it visible in the open scope. */
void declare(struct parser *parser, const struct token *name, enum role role, enum kind kind);
void declare_local(struct parser *parser, const struct token *name, enum role role, enum kind kind);

/* Binds a reference, if its name is visible. */
void refer(struct parser *parser, const struct token *name);

/* Takes back what uses_mark guessed from the names of a range. */
void unmark_uses(struct parser *parser, const struct token *first, const struct token *end);

/* Records that a name is a keyword here, such as `override`. */
void mark_keyword(struct parser *parser, const struct token *name);

/* Labels are visible in their whole function, so jumps are bound when it ends. */
struct label_scope {
    uint32_t outer_start;
    size_t first_jump;
};
struct label_scope labels_open(struct parser *parser, const struct token *body);
void labels_define(struct parser *parser, const struct token *name);
void labels_jump(struct parser *parser, const struct token *name);
void labels_mention(struct parser *parser, const struct token *name); /* if there is such a label */
void labels_close(struct parser *parser, struct label_scope scope);

/* Enters a region that runs from `first` through `last`, named `word` at the token `name`.
 * The caller leaves it by putting `parser->region` back. */
void region_enter(struct parser *parser, enum kind kind, const struct token *name, uint32_t word,
                  const struct token *first, const struct token *last);

#endif
