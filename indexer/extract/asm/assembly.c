#include "extract/asm/assembly.h"

typedef VECTOR(struct statement) statement_vector;

static void start_symbols(struct assembly *assembly)
{
    const struct word_table *words = &assembly->analysis->words;
    do
        *vector_push(&assembly->symbols) = (struct asm_symbol){NONE, NONE, 0, OP_LABEL};
    while (assembly->symbols.count < words->words.count);
    VECTOR_FOREACH (const struct occurrence, name, &assembly->analysis->occurrences) {
        if (name->word == NONE)
            continue;
        struct asm_symbol *symbol = &assembly->symbols.items[name->word];
        if (symbol->operation == OP_LABEL) /* which no word has */
            symbol->operation = assembly_word_operation(word_table_text(words, name->word),
                                                        assembly->dialect.is_intel);
        if (name->role == ROLE_DEF && name->kind == KIND_MACRO)
            symbol->flags |= SYMBOL_MACRO | SYMBOL_DEFINED;
    }
}

static void cut_statements(const struct assembly *assembly, const token_vector *tokens,
                           statement_vector *statements)
{
    statements->count = 0;
    for (const struct token *at = tokens->items; at < vector_last(tokens);) {
        if (assembly_ends_statement(at)) {
            at++;
            continue;
        }
        *vector_push(statements) = assembly_statement(assembly, at);
        at = vector_last(statements)->end;
    }
}

/* .type name, @function */
static unsigned flags_of_type(const struct assembly *assembly, const struct statement *statement)
{
    const struct token *type = statement->end - 1;
    if (type == statement->name || type->kind != TOKEN_NAME)
        return 0;
    g_autofree char *text =
        g_ascii_strdown(assembly->analysis->text.data + type->offset, type->length);
    unsigned flags = strstr(text, "func")  ? SYMBOL_FUNCTION
                     : strstr(text, "obj") ? SYMBOL_OBJECT
                                           : 0;
    token_occurrence(assembly->analysis, type)->is_keyword = flags != 0;
    return flags;
}

/* C_ENTRY(name): */
static bool is_entry_label(const struct assembly *assembly, const struct statement *label)
{
    return label->name != label->first &&
           assembly_macro_operation(token_text(assembly->analysis, label->first), true) == OP_ENTRY;
}

static unsigned flags_of_name(const struct assembly *assembly, const struct statement *statement)
{
    switch (statement->operation) {
    case OP_LABEL:
        return SYMBOL_LABELLED | SYMBOL_DEFINED |
               (is_entry_label(assembly, statement) ? SYMBOL_EXPORTED : 0);
    case OP_ENTRY:
    case OP_ENTRY_DATA:
        return SYMBOL_ENTERED | SYMBOL_EXPORTED | SYMBOL_DEFINED;
    case OP_ENTRY_MAYBE:
    case OP_SECTION:
        return 0;
    case OP_END_FUNCTION:
        return SYMBOL_ENDED;
    case OP_TYPE:
        return flags_of_type(assembly, statement);
    case OP_MACRO:
        return SYMBOL_MACRO | SYMBOL_DEFINED;
    default:
        return SYMBOL_DEFINED;
    }
}

static void survey(struct assembly *assembly, statement_vector *statements)
{
    enum operation next = OP_UNKNOWN;
    for (size_t i = statements->count; i-- > 0;) {
        struct statement *statement = &statements->items[i];
        enum operation operation = statement->operation;
        statement->leads_to = next;
        statement->precedes_instruction =
            i + 1 < statements->count && operation_is_instruction(statement[1].operation);
        if (operation == OP_DATA || operation == OP_EQUATE)
            next = statement->name && operation == OP_EQUATE ? next : OP_DATA;
        else if (operation < OP_DIRECTIVE || operation == OP_SECTION ||
                 operation == OP_END_FUNCTION)
            next = operation;

        if (statement->name)
            assembly_symbol(assembly, statement->name)->flags |= flags_of_name(assembly, statement);
        const struct token *target =
            operation_has_target(operation)
                ? assembly_target(assembly, statement->keyword, statement->end)
                : NULL;
        if (target)
            assembly_symbol(assembly, target)->flags |=
                operation == OP_CALL ? SYMBOL_CALLED : SYMBOL_JUMPED_TO;
        for (const struct token *at = statement->first + 1;
             operation == OP_EXPORT && at < statement->end; at++)
            if (at->kind == TOKEN_NAME)
                assembly_symbol(assembly, at)->flags |= SYMBOL_EXPORTED;
    }
}

void assembly_scan(struct directives *directives)
{
    struct scan *scan = directives->scan;
    struct assembly assembly = {.analysis = directives->lexer->analysis};
    assembly.dialect = assembly_dialect_of(assembly.analysis->text);
    assembly_lex(directives, assembly.dialect);
    directives_finish(directives);
    *vector_push(&scan->code) = (struct token){.offset = (uint32_t)assembly.analysis->text.length};
    start_symbols(&assembly);

    statement_vector statements = {0};
    statement_vector bodies = {0};
    cut_statements(&assembly, &scan->code, &statements);
    survey(&assembly, &statements);
    /* The bodies of #define have uses, and define nothing until they are expanded. */
    cut_statements(&assembly, &scan->macros, &bodies);
    VECTOR_FOREACH (const struct statement, statement, &bodies)
        assembly_mark_uses(&assembly, statement);
    assembly_define(&assembly, statements.items, statements.count);

    vector_release(&bodies);
    vector_release(&statements);
    vector_release(&assembly.symbols);
    locals_release(&assembly.locals);
}
