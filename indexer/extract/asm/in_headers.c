/* The assembler's macros in a header that is read as C. */
#include "extract/asm/assembly.h"

static bool is_directive(const struct analysis *analysis, const struct token *dot, const char *name)
{
    return dot[1].offset == dot->offset + 1 && token_is_name(analysis, dot + 1, name);
}

bool assembly_take_macros(struct analysis *analysis, token_vector *tokens)
{
    struct token *open = NULL;
    bool has_absorbed = false;
    for (struct token *dot = tokens->items; dot < vector_last(tokens); dot++) {
        if (dot->kind != TOKEN_DOT)
            continue;
        const struct token *name = dot + 2;
        if ((dot->flags & TOKEN_STARTS_LINE) && is_directive(analysis, dot, "macro") &&
            name->kind == TOKEN_NAME && !(name->flags & TOKEN_STARTS_LINE)) {
            token_occurrence(analysis, dot + 1)->is_keyword = true;
            open = open ? open : dot;
            if (analysis->text.data[name->offset + name->length] != '\\') {
                token_occurrence(analysis, name)->role = ROLE_DEF;
                token_occurrence(analysis, name)->kind = KIND_MACRO;
            }
        } else if (open && is_directive(analysis, dot, "endm")) {
            token_occurrence(analysis, dot + 1)->is_keyword = true;
            for (; open < name; open++)
                *open = (struct token){.offset = open->offset, .kind = TOKEN_HASH};
            open = NULL;
            has_absorbed = true;
        }
    }
    return has_absorbed;
}
