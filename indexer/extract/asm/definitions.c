/* Follows the statements of assembly in order: what each defines, and where functions and macros
 * end. Assembly need not mark its functions, so a label's kind is inferred from how it is used. */
#include "extract/asm/assembly.h"
#include "extract/scan/record.h"

#define BLOCK_DEPTH_MAX 256

/* A macro, a repetition or a structure. */
struct block {
    enum operation operation;
    uint32_t region; /* or NONE */
    size_t locals;
};

struct definition_walk {
    struct assembly *assembly;
    struct analysis *analysis;
    struct block blocks[BLOCK_DEPTH_MAX];
    size_t depth;         /* may be beyond what `blocks` holds */
    unsigned macro_depth; /* of those in `blocks` */
    struct {
        uint32_t region; /* NONE outside any */
        uint32_t word;
        unsigned macro_depth;
        size_t locals;
        bool has_marked_end;
    } function;
    struct {
        uint32_t region; /* NONE outside any */
        size_t depth;    /* of the blocks around its name */
    } data;
    const char *position; /* the end of the last statement that belongs to what is open */

    bool is_in_data, falls_through;
};

static struct occurrence *define(const struct definition_walk *walk, const struct token *name,
                                 enum kind kind)
{
    struct occurrence *fact = token_occurrence(walk->analysis, name);
    fact->role = ROLE_DEF;
    fact->kind = kind;
    return fact;
}

static uint32_t begin_region(const struct definition_walk *walk, const struct statement *statement,
                             const struct occurrence *name)
{
    return region_begin(walk->analysis, text_at(walk->analysis, statement->first->offset), name);
}

static const char *end_of(const struct definition_walk *walk, const struct statement *statement)
{
    return text_at(walk->analysis, statement->end[-1].offset + statement->end[-1].length);
}

static bool is_open_function(const struct definition_walk *walk, const struct token *name)
{
    return walk->function.region != NONE &&
           token_occurrence(walk->analysis, name)->word == walk->function.word;
}

/* A function that is open around the macro in hand is not this macro's to end. */
static bool owns_function(const struct definition_walk *walk)
{
    return walk->function.region == NONE || walk->function.macro_depth == walk->macro_depth;
}

static void close_function(struct definition_walk *walk)
{
    if (walk->function.region == NONE || !owns_function(walk))
        return;
    region_extend(walk->analysis, walk->function.region, walk->position);
    if (walk->assembly->dialect.is_intel)
        locals_close(&walk->assembly->locals, walk->function.locals);
    walk->function.region = NONE;
    walk->function.has_marked_end = false;
}

static void close_unmarked_function(struct definition_walk *walk)
{
    if (!walk->function.has_marked_end)
        close_function(walk);
}

static void open_function(struct definition_walk *walk, const struct statement *statement)
{
    const struct occurrence *name = define(walk, statement->name, KIND_FUNCTION);
    if (!owns_function(walk))
        return;
    close_function(walk);
    walk->data.region = NONE;
    assembly_start_label_scope(walk->assembly, statement->name->link);
    walk->function.region = begin_region(walk, statement, name);
    walk->function.word = name->word;
    walk->function.macro_depth = walk->macro_depth;
    walk->function.locals = walk->assembly->locals.open.count;
    walk->function.has_marked_end =
        assembly_symbol(walk->assembly, statement->name)->flags & SYMBOL_ENDED;
    walk->falls_through = true;
}

static bool names_data(const struct definition_walk *walk, const struct statement *statement)
{
    unsigned flags = assembly_symbol(walk->assembly, statement->name)->flags;
    if (flags & (SYMBOL_FUNCTION | SYMBOL_OBJECT | SYMBOL_CALLED))
        return flags & SYMBOL_OBJECT;
    return statement->leads_to == OP_DATA ||
           (walk->is_in_data && !operation_is_instruction(statement->leads_to));
}

static bool is_in_struct(const struct definition_walk *walk)
{
    return walk->depth && walk->depth <= BLOCK_DEPTH_MAX &&
           walk->blocks[walk->depth - 1].operation == OP_STRUCT;
}

static void define_member(struct definition_walk *walk, const struct token *name)
{
    struct occurrence *fact = define(walk, name, KIND_MEMBER);
    struct slice text = token_text(walk->analysis, name);
    if (text.data[0] != '.')
        return;
    /* NASM's field .next is used as node.next. */
    fact->offset++;
    fact->length--;
    fact->word =
        word_table_intern(&walk->analysis->words, (struct slice){text.data + 1, fact->length});
    while (walk->assembly->symbols.count <= fact->word)
        *vector_push(&walk->assembly->symbols) = (struct asm_symbol){NONE, NONE, 0, OP_UNKNOWN};
}

/* Returns its region, which keeps it from being taken for a part of the code around it. In a
 * structure it is a member, and has none. */
static uint32_t define_variable(struct definition_walk *walk, const struct statement *statement)
{
    if (is_in_struct(walk)) {
        define_member(walk, statement->name);
        return NONE;
    }
    uint32_t region = begin_region(walk, statement, define(walk, statement->name, KIND_VARIABLE));
    region_extend(walk->analysis, region, end_of(walk, statement));
    return region;
}

static void open_data(struct definition_walk *walk, const struct statement *statement)
{
    close_unmarked_function(walk);
    walk->data.region = define_variable(walk, statement);
    walk->data.depth = walk->depth;
}

/* Whether the data before a statement may go on after it, or end with it. */
static bool continues_data(const struct definition_walk *walk, const struct statement *statement)
{
    switch (statement->operation) {
    case OP_DATA:
    case OP_LABEL:
        return !statement->name;
    case OP_END_BLOCK:
        return walk->depth > walk->data.depth;
    case OP_END_FUNCTION:
        return statement->name && token_occurrence(walk->analysis, statement->name)->word ==
                                      walk->analysis->regions.items[walk->data.region].word;
    case OP_UNKNOWN:
    case OP_DIRECTIVE:
    case OP_EQUATE:
    case OP_EXPORT:
    case OP_TYPE:
    case OP_REPEAT:
    case OP_ENTRY_MAYBE:
        return true;
    default:
        return false;
    }
}

/* .Lname and $name, and NASM's .name and %%name. */
static bool is_spelt_local(const struct definition_walk *walk, const struct statement *statement)
{
    struct slice text = token_text(walk->analysis, statement->name);
    char sigil = assembly_before(walk->assembly, statement->name, 1);
    return text.data[0] == '.' || slice_starts_with(text, slice_of("L$")) || sigil == '%' ||
           sigil == '@' || sigil == '$';
}

static void read_label(struct definition_walk *walk, const struct statement *statement)
{
    const struct token *name = statement->name;
    unsigned flags = assembly_symbol(walk->assembly, name)->flags;
    bool is_intel = walk->assembly->dialect.is_intel;
    bool is_public = flags & (SYMBOL_EXPORTED | SYMBOL_FUNCTION | SYMBOL_OBJECT);
    bool is_in_function = walk->function.region != NONE;
    if (is_in_struct(walk)) {
        define_member(walk, name);
    } else if (!is_public && (is_spelt_local(walk, statement) || walk->macro_depth)) {
        assembly_define_label(walk->assembly, name, is_intel);
    } else if (names_data(walk, statement)) {
        if (is_in_function && !is_public && (flags & SYMBOL_JUMPED_TO)) {
            assembly_define_label(walk->assembly, name, false);
            return;
        }
        open_data(walk, statement);
    } else if (walk->function.has_marked_end && !(flags & SYMBOL_ENDED)) {
        if (is_public || (flags & SYMBOL_CALLED))
            define(walk, name, KIND_FUNCTION); /* a second way in */
        else
            assembly_define_label(walk->assembly, name, false);
    } else if (is_in_function && !is_public && !(flags & (SYMBOL_CALLED | SYMBOL_ENDED)) &&
               (walk->falls_through || (flags & SYMBOL_JUMPED_TO))) {
        assembly_define_label(walk->assembly, name, false);
    } else {
        open_function(walk, statement);
    }
    if (is_intel && !is_spelt_local(walk, statement) && !walk->function.has_marked_end)
        assembly_start_label_scope(walk->assembly, name->link);
}

/* Whether instructions follow that no open function runs into. */
static bool starts_code(const struct definition_walk *walk, const struct statement *statement)
{
    return operation_is_instruction(statement->leads_to) &&
           (walk->function.region == NONE || !walk->falls_through);
}

/* Whether a macro such as ENTRY(name) defines the name, or only says something of it. */
static bool entry_defines(const struct definition_walk *walk, const struct statement *statement)
{
    unsigned flags = assembly_symbol(walk->assembly, statement->name)->flags;
    if (statement->operation == OP_ENTRY_MAYBE)
        return (flags & (SYMBOL_ENDED | SYMBOL_ENTERED | SYMBOL_DEFINED)) == SYMBOL_ENDED;
    if (statement->operation == OP_ENTRY_ALIAS)
        return !(flags & (SYMBOL_LABELLED | SYMBOL_ENTERED));
    /* Where code follows with no label of its own, the name's label is in another arm of an #if. */
    bool follows_label = walk->falls_through && is_open_function(walk, statement->name);
    return !(flags & SYMBOL_LABELLED) || (statement->precedes_instruction && !follows_label);
}

static void read_entry(struct definition_walk *walk, const struct statement *statement)
{
    if (!entry_defines(walk, statement))
        return;
    struct asm_symbol *symbol = assembly_symbol(walk->assembly, statement->name);
    enum operation operation = statement->operation;
    symbol->flags |= operation == OP_ENTRY_ALIAS ? 0 : SYMBOL_ENTERED;
    if (operation == OP_ENTRY_DATA || names_data(walk, statement)) {
        open_data(walk, statement);
    } else if ((operation == OP_ENTRY_ALIAS && !starts_code(walk, statement)) ||
               (walk->function.has_marked_end && !(symbol->flags & SYMBOL_ENDED))) {
        define(walk, statement->name, KIND_FUNCTION);
    } else {
        open_function(walk, statement);
    }
}

/* Of `a b, c=1, d:req`, and of MASM's `uses esi, count:DWORD`. */
static bool is_listed(const struct assembly *assembly, const struct token *name, bool is_first)
{
    bool starts_item = is_first || name[-1].kind == TOKEN_COMMA;
    if (!assembly->dialect.is_intel)
        return (starts_item || name[-1].kind == TOKEN_NAME || name[-1].kind == TOKEN_NUMBER) &&
               !assembly_is_pasted(assembly, name);
    enum operation operation = assembly_operation(assembly, name);
    return operation != OP_MODIFIER &&
           (name[1].kind == TOKEN_COLON || (starts_item && operation != OP_EXPORT));
}

static void define_list(struct definition_walk *walk, const struct token *first,
                        const struct token *end, enum kind kind)
{
    for (const struct token *at = first; at < end; at++) {
        if (at->kind != TOKEN_NAME)
            continue;
        struct occurrence *name = token_occurrence(walk->analysis, at);
        if (is_listed(walk->assembly, at, at == first))
            locals_define(&walk->assembly->locals, name, kind);
        else if (at[-1].kind == TOKEN_COLON && !walk->assembly->dialect.is_intel)
            name->is_keyword = true;
    }
}

static void open_block(struct definition_walk *walk, const struct statement *statement)
{
    if (walk->depth++ >= BLOCK_DEPTH_MAX) {
        walk->analysis->limit = "a macro nested more than " G_STRINGIFY(
            BLOCK_DEPTH_MAX) " deep is indexed by name only";
        return;
    }
    if (statement->operation != OP_REPEAT)
        close_unmarked_function(walk);
    struct block *block = &walk->blocks[walk->depth - 1];
    *block = (struct block){statement->operation, NONE, walk->assembly->locals.open.count};
    walk->macro_depth += statement->operation == OP_MACRO;
    const struct token *name = statement->name;
    const struct token *operand = statement->keyword + 1;
    if (statement->operation == OP_REPEAT) {
        if (operand->kind == TOKEN_NAME &&
            (operand[1].kind == TOKEN_COMMA || operand[1].kind == TOKEN_NAME ||
             operand[1].kind == TOKEN_NUMBER))
            define_list(walk, operand, operand + 1, KIND_LOCAL);
    } else if (name && statement->operation == OP_STRUCT) {
        block->region = begin_region(walk, statement, define(walk, name, KIND_STRUCT));
    } else if (name) {
        if (!assembly_is_pasted(walk->assembly, name))
            block->region = begin_region(walk, statement, define(walk, name, KIND_MACRO));
        if (walk->function.region == NONE)
            assembly_start_label_scope(walk->assembly, name->link);
        /* NASM gives only the number of its arguments. */
        if (token_text(walk->analysis, statement->keyword).data[0] != '%')
            define_list(walk, MAX(name + 1, operand), statement->end, KIND_ARGUMENT);
    }
}

/* `end` is that of the closing statement. */
static void close_block(struct definition_walk *walk, const char *end)
{
    if (walk->depth == 0 || walk->depth-- > BLOCK_DEPTH_MAX)
        return;
    const struct block *block = &walk->blocks[walk->depth];
    if (block->operation == OP_MACRO) {
        close_function(walk);
        walk->macro_depth--;
    }
    walk->position = end;
    region_extend(walk->analysis, block->region, end);
    locals_close(&walk->assembly->locals, block->locals);
}

static void read_section(struct definition_walk *walk, const struct statement *statement)
{
    static const char *const data_words[] = {"data", "bss", "const"};
    const struct token *last = statement->end - 1;
    const char *text = walk->analysis->text.data + statement->first->offset;
    g_autofree char *folded =
        g_ascii_strdown(text, last->offset - statement->first->offset + last->length);
    walk->is_in_data = false;
    for (size_t i = 0; i < G_N_ELEMENTS(data_words); i++)
        walk->is_in_data |= strstr(folded, data_words[i]) != NULL;
}

static void read_definition(struct definition_walk *walk, const struct statement *statement)
{
    switch (statement->operation) {
    case OP_LABEL:
        read_label(walk, statement);
        break;
    case OP_PROCEDURE:
        open_function(walk, statement);
        define_list(walk, statement->keyword + 1, statement->end, KIND_ARGUMENT);
        break;
    case OP_DATA:
        open_data(walk, statement);
        break;
    case OP_COMMON:
    case OP_EQUATE:
        define_variable(walk, statement);
        break;
    default:
        if (statement->operation >= OP_ENTRY)
            read_entry(walk, statement);
    }
}

/* A jump to the start of its own function is a loop, and no call. */
static void unmark_loop(const struct definition_walk *walk, const struct statement *jump)
{
    const struct token *target = assembly_target(walk->assembly, jump->keyword, jump->end);
    if (target && is_open_function(walk, target))
        token_occurrence(walk->analysis, target)->access = 0;
}

/* Extends the open function and the open data, and ends them where the statement says so. */
static void follow_extents(struct definition_walk *walk, const struct statement *statement)
{
    enum operation operation = statement->operation;
    /* Directives after a function's last instruction prepare for the next. */
    if (operation < OP_DIRECTIVE || operation == OP_DATA || operation == OP_PROCEDURE ||
        operation == OP_END_FUNCTION || operation >= OP_LABEL)
        walk->position = end_of(walk, statement);
    if (operation == OP_DATA || operation == OP_END_BLOCK || operation == OP_END_FUNCTION)
        region_extend(walk->analysis, walk->data.region, end_of(walk, statement));
    if (operation != OP_END_FUNCTION)
        return;
    walk->data.region = NONE;
    if (!statement->name)
        close_unmarked_function(walk);
    else if (is_open_function(walk, statement->name))
        close_function(walk);
}

static void read_statement(struct definition_walk *walk, const struct statement *statement)
{
    enum operation operation = statement->operation;
    if (walk->data.region != NONE && !continues_data(walk, statement))
        walk->data.region = NONE;
    if (operation == OP_MACRO || operation == OP_REPEAT || operation == OP_STRUCT)
        open_block(walk, statement);
    else if (operation == OP_END_BLOCK)
        close_block(walk, end_of(walk, statement));
    else if (operation == OP_SECTION)
        read_section(walk, statement);
    else if (operation == OP_LOCAL && walk->function.region != NONE)
        define_list(walk, statement->keyword + 1, statement->end, KIND_LOCAL);
    else if (statement->name && !assembly_is_pasted(walk->assembly, statement->name))
        read_definition(walk, statement);
    assembly_mark_uses(walk->assembly, statement);
    if (operation == OP_BRANCH || operation == OP_JUMP)
        unmark_loop(walk, statement);

    if (operation_is_instruction(operation)) {
        walk->is_in_data = false;
        walk->falls_through = operation < OP_JUMP;
    }
    follow_extents(walk, statement);
}

void assembly_define(struct assembly *assembly, const struct statement *first, size_t count)
{
    struct definition_walk walk = {.assembly = assembly,
                                   .analysis = assembly->analysis,
                                   .function.region = NONE,
                                   .data.region = NONE,
                                   .position = assembly->analysis->text.data};
    for (size_t i = 0; i < count; i++)
        read_statement(&walk, &first[i]);
    while (walk.depth)
        close_block(&walk, slice_end(walk.analysis->text));
    close_function(&walk);
    assembly_bind_remaining_labels(assembly);
}
