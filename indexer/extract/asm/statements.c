/* Tells the statements of assembly by their form. */
#include "extract/asm/assembly.h"
#include "extract/scan/characters.h"

bool assembly_is_pasted(const struct assembly *assembly, const struct token *name)
{
    const char *after = assembly->analysis->text.data + name->offset + name->length;
    char before = assembly_before(assembly, name, 1);
    return before == '\\' || before == ')' || is_digit(before) ||
           (after[0] == '\\' && after[1] != '@' && skip_splices(after) == after) ||
           (after[0] == '%' && assembly->dialect.is_intel) || after[0] == '&';
}

/* The name in `name` or `WRAPPER(name)`, and the token after that; NULL for any other form. */
static const struct token *unwrap(const struct token *first, const struct token **after)
{
    if (first->kind != TOKEN_NAME)
        return NULL;
    bool is_wrapped = first[1].kind == TOKEN_OPEN_PAREN && first[2].kind == TOKEN_NAME &&
                      first[3].kind == TOKEN_CLOSE_PAREN;
    *after = first + (is_wrapped ? 4 : 1);
    return is_wrapped ? first + 2 : first;
}

/* The first operand, if it is a name and no more. */
static const struct token *leading_name(const struct token *first)
{
    const struct token *after = NULL;
    const struct token *name = unwrap(first, &after);
    return name && (after->kind == TOKEN_COMMA || after->kind == TOKEN_CLOSE_PAREN ||
                    assembly_ends_statement(after))
               ? name
               : NULL;
}

/* The end of the label at `first`, or NULL. One that is pasted together has a few tokens. */
static const struct token *label_end(const struct assembly *assembly, const struct token *first,
                                     const struct token **name)
{
    const unsigned pieces_max = 8;
    const struct token *at = first + 1;
    *name = unwrap(first, &at);
    for (; at->kind != TOKEN_COLON; at++, *name = NULL)
        if (at >= first + pieces_max || assembly_ends_statement(at) || at->kind == TOKEN_COMMA ||
            g_ascii_isspace(assembly_before(assembly, at, 1)) ||
            operation_is_instruction(assembly_operation(assembly, first)))
            return NULL;
    /* ldr x0, :lo12:name has a comma, but push :name does not. */
    if (g_ascii_isspace(assembly_before(assembly, at, 1)) &&
        assembly_operation(assembly, first) >= OP_INSTRUCTION)
        return NULL;
    return at + (at[1].kind == TOKEN_COLON ? 2 : 1);
}

static bool is_at_margin(const struct assembly *assembly, const struct token *token)
{
    char before = assembly_before(assembly, token, 1);
    return before != ' ' && before != '\t';
}

/* ENTRY(name), END(name), and the same without parentheses. */
static void read_macro_call(const struct assembly *assembly, struct statement *statement)
{
    const struct token *macro = statement->first;
    bool has_parentheses = macro[1].kind == TOKEN_OPEN_PAREN;
    const struct token *name = leading_name(macro + 1 + has_parentheses);
    bool is_alone = macro + 1 == statement->end;
    bool is_flush = is_at_margin(assembly, macro);
    if (assembly->dialect.is_linker_script ||
        (name ? assembly_operation(assembly, name) == OP_REGISTER : !is_alone || !is_flush))
        return;
    struct slice text = token_text(assembly->analysis, macro);
    enum operation operation = assembly_macro_operation(text, has_parentheses);
    if (operation == OP_END_FUNCTION) {
        /* With no name, END_SECTION may end anything, and only endfunc is sure. */
        if (!name && memchr(text.data, '_', text.length))
            return;
    } else if (!name || operation == OP_UNKNOWN) {
        return;
    } else if (!is_flush || (!has_parentheses && operation != OP_ENTRY)) {
        operation = has_parentheses || operation == OP_ENTRY ? OP_ENTRY_MAYBE : OP_UNKNOWN;
    }
    statement->operation = operation;
    statement->name = operation == OP_UNKNOWN ? NULL : name;
}

/* `name = 1`, `name .req r0`, and in the Intel dialects `name PROC` and the like. */
static enum operation operation_after_name(const struct assembly *assembly,
                                           const struct token *name)
{
    if (name[1].kind == TOKEN_ASSIGN)
        return name[2].kind == TOKEN_ASSIGN || assembly_operation(assembly, name) == OP_REGISTER
                   ? OP_UNKNOWN
                   : OP_EQUATE;
    enum operation first = assembly_operation(assembly, name);
    enum operation second = assembly_operation(assembly, name + 1);
    if (first >= OP_DIRECTIVE && token_text(assembly->analysis, name).data[0] != '.')
        return OP_UNKNOWN;
    if (!assembly->dialect.is_intel)
        return second == OP_EQUATE && first < OP_INSTRUCTION ? OP_EQUATE : OP_UNKNOWN;
    switch (second) {
    case OP_MODIFIER: /* count DWORD ? */
        return first == OP_UNKNOWN &&
                       (name[2].kind == TOKEN_NUMBER || name[2].kind == TOKEN_STRING ||
                        name[2].kind == TOKEN_QUESTION)
                   ? OP_DATA
                   : OP_UNKNOWN;
    case OP_DATA:
        return operation_is_instruction(first) ? OP_UNKNOWN : second;
    case OP_EQUATE:
    case OP_PROCEDURE:
    case OP_END_FUNCTION:
    case OP_MACRO:
    case OP_STRUCT:
    case OP_END_BLOCK:
    case OP_SECTION:
        return second;
    default:
        return OP_UNKNOWN;
    }
}

static void read_directive(const struct assembly *assembly, struct statement *statement)
{
    const struct token *operand = statement->keyword + 1;
    switch (statement->operation) {
    case OP_EQUATE:
        if (operand->kind == TOKEN_NAME && operand[1].kind == TOKEN_COMMA)
            statement->name = operand;
        else if (operand->kind == TOKEN_NAME && !assembly->dialect.is_intel &&
                 assembly_ends_statement(operand + 1))
            statement->operation = OP_OPTIONS; /* .set noreorder */
        break;
    case OP_COMMON:
    case OP_TYPE:
    case OP_END_FUNCTION:
        statement->name = leading_name(operand);
        G_GNUC_FALLTHROUGH;
    case OP_MACRO:
    case OP_STRUCT:
        if (!statement->name && operand->kind == TOKEN_NAME)
            statement->name = operand;
        break;
    default:
        break;
    }
}

struct statement assembly_statement(const struct assembly *assembly, const struct token *first)
{
    struct statement statement = {.first = first, .operation = OP_LABEL};
    statement.end =
        assembly->dialect.is_linker_script ? NULL : label_end(assembly, first, &statement.name);
    if (statement.end)
        return statement;
    statement = (struct statement){.first = first, .end = first + 1};
    while (!assembly_ends_statement(statement.end))
        statement.end++;
    /* [section .text], and a packet's { */
    const struct token *word = first + (token_opens(first->kind) && first[1].kind == TOKEN_NAME);
    if (word->kind != TOKEN_NAME)
        return statement;
    statement.operation = operation_after_name(assembly, word);
    if (statement.operation) {
        statement.name = word;
        statement.keyword = word + 1;
        return statement;
    }
    statement.keyword = word;
    statement.operation = assembly_operation(assembly, word);
    if (statement.operation == OP_UNKNOWN && word == first)
        read_macro_call(assembly, &statement);
    else
        read_directive(assembly, &statement);
    return statement;
}

/* Whether a name in an operand is no more than an offset from a register, or a macro around one. */
static bool is_beside_target(const struct assembly *assembly, const struct token *name)
{
    if (name[1].kind != TOKEN_OPEN_PAREN)
        return name[-1].kind == TOKEN_SIGN;
    return name[2].kind != TOKEN_COMMA && !token_is_name(assembly->analysis, name + 2, "rip");
}

const struct token *assembly_target(const struct assembly *assembly, const struct token *keyword,
                                    const struct token *end)
{
    const struct token *target = NULL;
    bool takes_first = assembly->dialect.is_intel; /* invoke name, arguments */
    unsigned depth = 0;
    for (const struct token *at = keyword + 1; at < end; at++) {
        enum operation operation = assembly_operation(assembly, at);
        if (token_closes(at->kind) && depth-- == 0)
            break;
        depth += token_opens(at->kind);
        if ((at->kind == TOKEN_COMMA || at->kind == TOKEN_ASSIGN) && depth == 0) {
            if (takes_first)
                break;
            target = at[1].kind == TOKEN_NUMBER && at[1].length == 1 ? target : NULL;
        } else if (!target && at->kind == TOKEN_NAME && operation != OP_REGISTER &&
                   operation != OP_MODIFIER && !is_beside_target(assembly, at) &&
                   (takes_first || assembly_before(assembly, at, 1) != '%')) {
            target = at;
        }
    }
    return target;
}
