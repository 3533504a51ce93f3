/* Tells references from the words of the assembler, and finds the calls. */
#include "extract/asm/assembly.h"

static bool is_defined(const struct assembly *assembly, const struct token *name)
{
    return assembly_symbol(assembly, name)->flags & SYMBOL_DEFINED;
}

static bool has_lower_case_only(struct slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_islower(text.data[i]) && !g_ascii_isdigit(text.data[i]))
            return false;
    return true;
}

static bool is_operand_keyword(const struct assembly *assembly, const struct token *name)
{
    enum operation operation = assembly_operation(assembly, name);
    struct slice text = token_text(assembly->analysis, name);
    char sigil = assembly_before(assembly, name, 1);
    if (!assembly->dialect.is_intel &&
        (sigil == '@' || (sigil == '%' && has_lower_case_only(text))))
        return true;
    if (is_defined(assembly, name))
        return false;
    if (text.data[0] == '.')
        return text.data[1] != 'L';
    /* :lo12:name. The register bl is a call on other targets. */
    return operation == OP_REGISTER || operation == OP_MODIFIER || sigil == '@' ||
           (sigil == ':' && name[1].kind == TOKEN_COLON) ||
           token_is_name(assembly->analysis, name, "bl") ||
           (assembly->dialect.is_intel && operation >= OP_DIRECTIVE);
}

/* The word that starts a statement is the assembler's own, unless it may be a macro. */
static void mark_mnemonic(const struct assembly *assembly, const struct token *word,
                          struct occurrence *use)
{
    const struct asm_symbol *symbol = assembly_symbol(assembly, word);
    struct slice text = token_text(assembly->analysis, word);
    bool is_macro = symbol->flags & SYMBOL_MACRO;
    if (!is_macro && (symbol->operation > OP_MODIFIER || memchr(text.data, '.', text.length)))
        use->is_keyword = true;
    else if (!is_macro && symbol->operation != OP_UNKNOWN)
        use->is_keyword = word[1].kind != TOKEN_OPEN_PAREN && !is_defined(assembly, word);
    else if (word[1].kind == TOKEN_OPEN_PAREN ||
             (word[-1].kind != TOKEN_END && (is_macro || memchr(text.data, '_', text.length))))
        use->access = ACCESS_CALL;
}

/* MACRO(x), against OFFSET(%rsp) and table(,%rax,8). */
static bool calls_macro(const struct assembly *assembly, const struct token *name)
{
    return name[1].kind == TOKEN_OPEN_PAREN && name[1].offset == name->offset + name->length &&
           name[2].kind != TOKEN_COMMA && assembly_operation(assembly, name + 2) != OP_REGISTER &&
           !strchr("%$\\", assembly_before(assembly, name + 2, 1));
}

/* A call or jump inside a macro's parentheses, or after a predicate: ARM(bl f), (p6) br f. */
static bool is_inner_instruction(const struct assembly *assembly, const struct token *word)
{
    return operation_has_target(assembly_operation(assembly, word)) && word[1].kind == TOKEN_NAME &&
           (word[-1].kind == TOKEN_OPEN_PAREN || word[-1].kind == TOKEN_CLOSE_PAREN);
}

/* A jump out of a function is a call that does not return. Those to labels are taken back later. */
static void mark_target(struct assembly *assembly, const struct token *keyword,
                        const struct token *end)
{
    const struct token *target = assembly_target(assembly, keyword, end);
    if (target && token_occurrence(assembly->analysis, target)->role == ROLE_REF)
        token_occurrence(assembly->analysis, target)->access = ACCESS_CALL;
}

void assembly_mark_uses(struct assembly *assembly, const struct statement *statement)
{
    const struct token *transfer = NULL;
    for (const struct token *at = statement->first; at < statement->end; at++) {
        struct occurrence *use =
            at->kind == TOKEN_NAME ? token_occurrence(assembly->analysis, at) : NULL;
        if (!use || use->role != ROLE_REF || use->binding != NONE || use->is_keyword)
            continue;
        bool may_be_local = assembly->dialect.is_intel || assembly_before(assembly, at, 1) == '\\';
        if (may_be_local && locals_refer(&assembly->locals, use))
            continue;
        if (at == statement->keyword || is_inner_instruction(assembly, at)) {
            mark_mnemonic(assembly, at, use);
            if (operation_has_target(assembly_operation(assembly, at)))
                transfer = at;
        } else if (statement->operation == OP_OPTIONS || is_operand_keyword(assembly, at)) {
            use->is_keyword = true;
        } else if (calls_macro(assembly, at)) {
            use->access = ACCESS_CALL;
        }
    }
    if (transfer)
        mark_target(assembly, transfer, statement->end);
}
