/* What the scanner leaves for the parser: tokens, and where the arms of each #if lie. */
#ifndef SEXTANT_EXTRACT_SCAN_SCAN_H
#define SEXTANT_EXTRACT_SCAN_SCAN_H

#include "extract/scan/token.h"
#include "facts/analysis.h"

/* Where an arm of an #if lies among the code tokens; it has the index of its struct condition. */
struct arm {
    uint32_t first, end;
    uint32_t outer;  /* the arm that holds this one, or NONE */
    uint32_t next;   /* in the same #if, or NONE */
    int32_t balance; /* brackets opened less brackets closed */
    bool never;      /* #if 0, and #ifdef __cplusplus in C */
};

/* Zero is ready for use, and buffers are kept from one file to the next. */
struct scan {
    token_vector code;   /* outside directives; TOKEN_END at both ends */
    token_vector macros; /* the bodies that hold names; TOKEN_END around each */
    VECTOR(struct arm) arms;
};

static inline struct occurrence *token_occurrence(const struct analysis *analysis,
                                                  const struct token *name)
{
    return &analysis->occurrences.items[name->link];
}

/* A name as it reads without line splices; any other token as written. */
static inline struct slice token_text(const struct analysis *analysis, const struct token *token)
{
    if (token->kind == TOKEN_NAME)
        return word_table_text(&analysis->words, token_occurrence(analysis, token)->word);
    return (struct slice){analysis->text.data + token->offset, token->length};
}

/* Whether `token` is the name `text`. */
static inline bool token_is_name(const struct analysis *analysis, const struct token *token,
                                 const char *text)
{
    return token->kind == TOKEN_NAME && slice_equal(token_text(analysis, token), slice_of(text));
}

#endif
