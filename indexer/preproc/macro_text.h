/* Stored text as the preprocessor sees it: tokens, and the definitions of macros. */
#ifndef SEXTANT_PREPROC_MACRO_TEXT_H
#define SEXTANT_PREPROC_MACRO_TEXT_H

#include "extract/scan/token.h"
#include "snapshot/source.h"

/* A token. The text of a literal is "" or ''. */
struct piece {
    const char *text;        /* interned, so equal pieces have equal pointers */
    void *file;              /* the reader's own mark of where it was read from */
    uint32_t offset, length; /* in that file */
    uint32_t origin;         /* the expansion's own: the step that made it, or 0 */
    uint8_t kind;            /* an enum token_kind, perhaps with KEYWORD_CXX_ONLY */
    bool is_spaced;          /* a blank precedes it */
    bool starts_line;
    bool is_followed; /* the expansion is about it */
};

typedef VECTOR(struct piece) piece_vector;

static inline bool piece_is(const struct piece *piece, char punctuator)
{
    return piece->text[0] == punctuator && piece->text[1] == 0;
}

/* Also true of a keyword. */
bool piece_is_name(const struct piece *piece);

/* The kind of a piece that is a name, a keyword or a number. */
uint8_t word_kind(struct slice word);

/* The index of the partner of the parenthesis at `open`; `count` if it has none. */
size_t pieces_closer(const struct piece *pieces, size_t count, size_t open);

/* The name of the innermost call that has the piece at `at` as an argument, or `at`. */
size_t pieces_enclosing_call(const piece_vector *pieces, size_t at);

/* Appends the pieces that start from `start` to `end`, interning their text in `strings`. With
 * `is_directive`, it stops at the end of the logical line. Gives the offset at which it stopped. */
uint32_t pieces_read(struct source *source, uint32_t start, uint32_t end, bool is_directive,
                     GStringChunk *strings, piece_vector *pieces);

/* Whether an occurrence is the name in an #undef. */
bool source_undefines(struct source *source, const struct hit *hit);

struct macro {
    const char *name;
    bool has_parameters, is_variadic;
    VECTOR(const char *) parameters;
    piece_vector body;
    struct indexed_file file; /* its path is interned */
    uint32_t offset;          /* of its name */
};

/* The macro whose name is at `offset` of a loaded file. The caller owns it. */
struct macro *macro_read(struct source *source, const struct indexed_file *file, uint32_t offset,
                         GStringChunk *strings);
void macro_free(void *macro);

#endif
